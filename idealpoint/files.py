"""Writing results: all or nothing, and safe to open in a spreadsheet."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from idealpoint.errors import InputError

_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")


@contextmanager
def staged_folder(folder: str | Path) -> Iterator[Path]:
    """Yield a scratch folder whose files move into `folder` only if the block finishes.

    Enter it before long work: a folder that cannot be written is refused at once.
    """
    folder = Path(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(prefix=".unfinished-", dir=folder)
    except OSError as error:
        raise InputError(
            f"Cannot write to the folder {folder} ({error.strerror}). Choose another place."
        ) from error
    with scratch as name:
        yield Path(name)
        for path in sorted(Path(name).iterdir()):
            path.replace(folder / path.name)


@contextmanager
def staged_file(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    with staged_folder(path.parent) as scratch:
        yield scratch / path.name


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a table without its index, so that no spreadsheet runs a name as a formula."""
    table.map(_as_text).rename(columns=_as_text).to_csv(path, index=False, float_format="%.6g")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_START) else cell
