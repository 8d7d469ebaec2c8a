"""Ridge regression on centred rates, fitted to all rows and to all but each fold."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.sparse.linalg import LinearOperator, cg

from idealpoint.analysis.text.estimator import Floats
from idealpoint.analysis.text.rates import CentredRates

MOST_ROWS_FOR_A_GRAM = 6000
_PENALTIES = 0.06 * 4.0 ** np.arange(8)
# Accuracy is flat over small penalties, and those carry best to other periods.
_GAIN_FOR_A_LARGER_PENALTY = 0.02
# A wide prior on each group's intercept. Without one, a held-out row would be given away by the
# rest of its group, since their centred rates add up to zero.
_INTERCEPT_VARIANCE = 30.0


@dataclass(frozen=True, eq=False)
class Ridge:
    """Weights on terms (terms by targets), and those fitted without each fold (a last axis)."""

    penalty: float
    weights: Floats
    fold_weights: Floats


def fit_ridge(rates: CentredRates, targets: Floats, noise: Floats, fold: NDArray[np.intp]) -> Ridge:
    """Raise the penalty while held-out error falls. A row's `noise` multiplies its penalty."""
    solve: Callable[[Floats], tuple[Floats, Floats]]
    if len(fold) <= MOST_ROWS_FOR_A_GRAM:
        same_group = rates.group[:, None] == rates.group
        solve = partial(_by_inverse, rates.gram() + _INTERCEPT_VARIANCE * same_group, targets, fold)
    else:
        solve = partial(_by_iteration, rates, targets, fold)
    least = np.inf
    for candidate in _PENALTIES:
        found, residuals = solve(candidate * noise)
        error = float((residuals**2 / noise[:, None]).sum())
        if error >= (1 - _GAIN_FOR_A_LARGER_PENALTY) * least:
            break
        least, penalty, duals = error, candidate, found
    weights = rates.weights(duals.reshape(len(fold), -1)).reshape(-1, *duals.shape[1:])
    return Ridge(float(penalty), weights[..., -1], weights[..., :-1])


def leave_one_out(gram: Floats, targets: Floats) -> Floats:
    """Score each row by a lightly penalised ridge on the others, without its intercept."""
    inverse = _inverse(gram + _INTERCEPT_VARIANCE, np.full(len(gram), _PENALTIES[0]))
    duals = inverse @ targets
    own = (gram * inverse).sum(axis=1) / np.diag(inverse)
    return np.asarray(gram @ duals - own[:, None] * duals)


def _inverse(kernel: Floats, penalties: Floats) -> Floats:
    system = kernel.copy()
    system.flat[:: len(system) + 1] += penalties
    return np.asarray(linalg.inv(system, overwrite_a=True, check_finite=False, assume_a="pos"))


def _by_inverse(
    kernel: Floats, targets: Floats, fold: NDArray[np.intp], penalties: Floats
) -> tuple[Floats, Floats]:
    """Each fold's duals, then all rows'; and held-out residuals. One inverse yields them all."""
    inverse = _inverse(kernel, penalties)
    whole = inverse @ targets
    duals, residuals = [], np.empty_like(targets)
    for number in range(fold.max() + 1):
        held = fold == number
        residuals[held] = np.linalg.solve(inverse[np.ix_(held, held)], whole[held])
        duals.append(whole - inverse[held].T @ residuals[held])
    return np.stack([*duals, whole], axis=-1), residuals


def _by_iteration(
    rates: CentredRates, targets: Floats, fold: NDArray[np.intp], penalties: Floats
) -> tuple[Floats, Floats]:
    """The same by conjugate gradients, in memory that follows the counts above zero."""

    def fitted(duals: Floats) -> Floats:
        intercepts = _INTERCEPT_VARIANCE * np.bincount(rates.group, duals)[rates.group]
        return np.asarray(rates.scores(rates.weights(duals[:, None]))[:, 0] + intercepts)

    def system(used: NDArray[np.bool_], duals: Floats) -> Floats:
        return used * fitted(used * duals) + penalties * duals

    duals, residuals = np.zeros((*targets.shape, fold.max() + 2)), np.empty_like(targets)
    for column, number in np.ndindex(duals.shape[1:]):
        used, target = fold != number, targets[:, column]
        operator = LinearOperator((len(fold),) * 2, partial(system, used), dtype=np.float64)
        duals[:, column, number] = cg(operator, used * target, rtol=1e-4)[0]
        residuals[~used, column] = (target - fitted(duals[:, column, number]))[~used]
    return duals, residuals
