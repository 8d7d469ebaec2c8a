"""How compiled functions are declared, and how they are cached between runs."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any, cast

import numba
import numba.extending

_PACKAGE = Path(__file__).parents[2]
_COMPILED_FOLDERS = ("models/kernel", "inference/moves")
FINGERPRINT = sha256(
    b"".join(
        path.read_bytes()
        for folder in _COMPILED_FOLDERS
        for path in sorted((_PACKAGE / folder).glob("*.py"))
    )
).hexdigest()[:12]

# Kernels work in arrays that their callers own, so they run without reference counting.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _compile[F: Callable[..., Any]](function: F, **options: Any) -> F:
    return cast(F, numba.njit(**_OPTIONS, **options)(function))


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that only compiled code calls. NaN and infinity keep their meaning."""
    return _compile(function, no_cpython_wrapper=True)


def inlined[F: Callable[..., Any]](function: F) -> F:
    """Compile a function into its callers, where constant arguments unroll its loops."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)


def pasted[F: Callable[..., Any]](function: F) -> F:
    """Paste a function into its one caller. Numba would otherwise optimise all it calls again."""
    return _compile(function, inline="always")


def vectorised[F: Callable[..., Any]](function: F) -> F:
    """Compile a function whose sums may be reordered."""
    return _compile(function, no_cpython_wrapper=True, fastmath={"reassoc", "contract"})


def intrinsic(typer: Callable[..., Any]) -> Callable[..., Any]:
    """Define a function by its LLVM code: `typer` returns a signature and a code generator."""
    return cast(Callable[..., Any], numba.extending.intrinsic(typer))


def entry_point[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that Python calls, from any thread, and keep it on disk."""
    # Numba's cache notices changes to this function's file alone, not to what it calls.
    function.__qualname__ += f"_{FINGERPRINT}"
    return _compile(function, cache=True, nogil=True)
