"""Weights on phrases, fitted to all speeches and to all but each fold of persons.

A phrase enters scaled by how unevenly the two sides use it, as in Wang and Manning's (2012) NBSVM,
so the penalty falls hardest on phrases that both sides share.

A ridge's slope is what a phrase adds to those that usually come with it. A few words come with
none, so the score also has their mean slant, as in naive Bayes, whose part fades with length
and is gone where a speech is no longer short.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from idealpoint.analysis.text.estimator import Floats
from idealpoint.analysis.text.single.answers import SHORT

type Compressed = sparse.csr_array | sparse.csc_array

_PRIOR_SPEECHES, _LEAST_SLANT, _RARITY_POWER = 5.0, 0.6, 0.3
_PENALTY, _TOLERANCE, _MOST_STEPS = 1.5, 0.04, 100
_SUBJECT_PENALTY, _A_SENATE = 120.0, 20_000
_SLANT_WEIGHT = 4.0


@dataclass(frozen=True, eq=False)
class Weights:
    """Linear scores of speeches. Each array has a column for each score."""

    scale: Floats
    slopes: Floats
    slants: Floats
    centre: Floats

    @classmethod
    def of_last_columns(cls, fits: Sequence[Self]) -> Self:
        """Put the last column of each fit side by side."""
        parts = ([values[..., -1] for values in vars(fit).values()] for fit in fits)
        return cls(*(np.stack(values, axis=-1) for values in zip(*parts, strict=True)))

    def scores(self, values: Compressed, lengths: Floats) -> Floats:
        """Score speeches from their `damped` counts.

        Dividing by the root of the length, not by the norm, keeps a score small where a speech
        has few of the phrases that parted the sides in training.
        """
        sums = values @ self.slopes - self.centre * _norms(values, self.scale)
        sums = sums + values @ self.slants * _part_of_slants(lengths)[:, None]
        return np.asarray(sums / np.sqrt(np.maximum(lengths, 1))[:, None])

    def pulls(self, phrases: NDArray[np.int32], length: float) -> Floats:
        """What one use of each of some phrases adds to the sum of a speech of this length."""
        return np.asarray(self.slopes[phrases] + self.slants[phrases] * _part_of_slants(length))


def damped(counts: Compressed) -> Compressed:
    """One plus the logarithm of each count above zero: saying a thing again adds little."""
    values = np.log(counts.data)
    values += 1
    return _with_values(counts, values)


def fit_weights(values: Compressed, lengths: Floats, target: Floats, importance: Floats) -> Weights:
    """Fit `target`, whose sign is the side, once for each column of the speeches' `importance`."""
    is_used, present = importance > 0, _with_values(values, np.ones_like(values.data))
    sides = np.hstack([is_used & (target[:, None] > 0), is_used & (target[:, None] <= 0)])
    right, left = np.hsplit(present.T @ sides.astype(np.float32), 2)
    scale = _scale(right, left, is_used.sum(axis=0)).astype(np.float32)
    # Slants come from the longer speeches, since those of short turns are the slants of procedure.
    longer = (sides & (lengths >= lengths.mean())[:, None]).astype(np.float32)
    slants = _SLANT_WEIGHT * _slants(*np.hsplit(present.T @ longer, 2))
    norms = _norms(values, scale)
    shrink = np.divide(1, norms, out=np.zeros_like(norms), where=norms > 0)
    importance = importance.astype(np.float32)
    share = importance / np.maximum(importance.sum(axis=0), 1e-30)

    def pulled(residuals: Floats) -> Floats:
        centred = residuals - (share * residuals).sum(axis=0)
        return np.asarray(values.T @ (importance * shrink * centred) * scale)

    # Speeches vary most by subject, and a subject's slant rests on the few persons who own it. So
    # the slopes lose those of a heavily penalised ridge, which sees little but subjects.
    heavy = _SUBJECT_PENALTY * max(float(importance.sum(axis=0).max()) / _A_SENATE, 1)
    slopes, of_subjects = _ridges(
        lambda slopes: pulled(values @ (scale * slopes) * shrink) + _PENALTY * slopes,
        pulled(target[:, None].astype(np.float32)),
        heavy,
    )
    slopes = (slopes - of_subjects) * scale
    return Weights(scale, slopes, slants, (share * (values @ slopes) * shrink).sum(axis=0))


def _ridges(
    product: Callable[[Floats], Floats], goal: Floats, extra: float
) -> tuple[Floats, Floats]:
    """Solve `product(x) = goal` and `product(x) + extra * x = goal`, for each column apart.

    One run of conjugate gradients serves both, since the second's residual is `share` times the
    first's.
    """
    found, other = np.zeros((2, *goal.shape), goal.dtype)
    residual, direction, other_direction = goal.copy(), goal, goal
    size = _dots(goal, goal)
    enough, (share, ratio, last_step) = _TOLERANCE**2 * size, np.ones((3, len(size)), size.dtype)
    turn = np.zeros_like(size)
    for _ in range(_MOST_STEPS):
        if not (active := size > enough).any():
            break
        pushed = product(direction)
        step = size / np.where(active, _dots(direction, pushed), np.inf)
        ratio = 1 / (1 + step * extra + step * turn / last_step * (1 - ratio))
        found += step * direction
        other += step * ratio * other_direction
        residual -= step * pushed
        before, size, share = size, _dots(residual, residual), share * ratio
        turn, last_step = size / np.where(active, before, np.inf), np.where(active, step, 1)
        direction = residual + turn * direction
        other_direction = share * residual + turn * ratio**2 * other_direction
    return found, other


def _part_of_slants(lengths: Floats | float) -> Floats:
    return np.asarray(np.maximum(1 - lengths / SHORT, 0) / np.sqrt(np.maximum(lengths, 1)))


def _slants(right: Floats, left: Floats) -> Floats:
    """Each phrase's log ratio of use, from how many speeches on each side hold it."""
    half = (right.sum(axis=0) + left.sum(axis=0)) / 2
    rates = (
        side * (half / np.maximum(side.sum(axis=0), 1)) + _PRIOR_SPEECHES for side in (right, left)
    )
    return np.asarray(np.log(next(rates) / next(rates)))


def _scale(right: Floats, left: Floats, speeches: NDArray[np.intp]) -> Floats:
    both, slant = right + left, np.abs(_slants(right, left))
    usual = slant.sum(axis=0) / np.maximum((both > 0).sum(axis=0), 1)
    rarity = 1 + np.log(np.maximum(speeches, 1).astype(np.float32) / np.maximum(both, 1))
    return np.asarray((slant / (usual + 1e-9) + _LEAST_SLANT) * rarity**_RARITY_POWER * (both > 0))


def _norms(values: Compressed, scale: Floats) -> Floats:
    return np.asarray(np.sqrt(_with_values(values, values.data**2) @ scale**2))


def _with_values(matrix: Compressed, values: Floats) -> Compressed:
    return type(matrix)((values, matrix.indices, matrix.indptr), matrix.shape)


def _dots(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", first, second))
