"""Rational approximations, fitted at import so that no table of constants needs trusting."""

import numpy as np
from numpy.polynomial.polynomial import polyval, polyvander
from numpy.typing import NDArray

type Coefficients = tuple[float, ...]

_PASSES = 8


def fit_rational(
    x: NDArray[np.float64],
    target: NDArray[np.float64],
    *,
    factor: NDArray[np.float64],
    tolerance: NDArray[np.float64],
    degrees: tuple[int, int],
) -> tuple[Coefficients, Coefficients]:
    """Fit ``factor * P(x) / Q(x)`` to `target`; return P and Q, highest power first.

    The problem is linear once multiplied by Q, so each pass divides by the previous Q.
    """
    top, bottom = degrees
    design = np.hstack(
        [factor[:, None] * polyvander(x, top), -target[:, None] * polyvander(x, bottom)[:, 1:]]
    )
    denominator = np.ones(1)
    for _ in range(_PASSES):
        weight = 1 / (tolerance * np.abs(polyval(x, denominator)))
        weighted = design * weight[:, None]
        norms = np.linalg.norm(weighted, axis=0)
        solution = np.linalg.lstsq(weighted / norms, target * weight)[0] / norms
        numerator, denominator = solution[: top + 1], np.r_[1, solution[top + 1 :]]
    return tuple(numerator[::-1].tolist()), tuple(denominator[::-1].tolist())
