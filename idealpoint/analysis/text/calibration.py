"""Turning scores into probabilities or positions, with less trust in speakers of few words.

Held-out speakers are scored again on random samples of their words, ever smaller. That shows, for
each length of text, how far scores drift and how much they can still be believed.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, sparse
from scipy.special import log_softmax

from idealpoint.analysis.text.estimator import Floats

type LineFitter = Callable[[Floats], tuple[float, Floats]]

_SHORTENING, _SHORTEST = 4, 4
_DOUBT_OF_ONE_PERIOD = 0.55


@dataclass(frozen=True, eq=False)
class Calibration:
    """For each of some rising `lengths`: the scores' drift, and a line from scores to answers."""

    lengths: Floats
    drifts: Floats
    slopes: Floats
    intercepts: Floats

    @classmethod
    def fit(cls, scores: Mapping[float, Floats], fit_line: LineFitter) -> Self:
        """Calibrate held-out `scores` at each of their lengths, and on down to no words."""
        lengths = sorted(scores)
        drifts = [scores[length].mean(axis=0) for length in lengths]
        knots = [(0.0, drifts[0], 0.0, fit_line(np.zeros_like(scores[lengths[0]]))[1])]
        for length, drift in zip(lengths, drifts, strict=True):
            knots.append((length, drift, *fit_line(scores[length] - drift)))
        line = cls.of_knots(knots)
        # Noise can hide the faint signal of a few words, which grows with their number.
        for knot in range(len(knots) - 2, 0, -1):
            if line.slopes[knot] == 0:
                line.slopes[knot] = line.slopes[knot + 1] / _SHORTENING
        return line

    @classmethod
    def of_knots(cls, knots: Iterable[tuple[float, Floats, float, Floats]]) -> Self:
        """Gather a length, a drift, a slope and intercepts for each knot."""
        return cls(*(np.array(values) for values in zip(*knots, strict=True)))

    def drift(self, lengths: Floats) -> Floats:
        """The mean score of texts of each length, whoever speaks."""
        return self.at(lengths, self.drifts)

    def answers(self, scores: Floats, lengths: Floats) -> Floats:
        """Turn scores, less their drift, into log-odds or positions."""
        return scores * self.at(lengths, self.slopes[:, None]) + self.at(lengths, self.intercepts)

    def at(self, lengths: Floats, values: Floats) -> Floats:
        """Interpolate columns of `values`, which have a row for each of our lengths."""
        at, knots = np.log1p(lengths), np.log1p(self.lengths)
        return np.column_stack([np.interp(at, knots, column) for column in values.T])


def shortened(
    counts: sparse.csr_array, random: np.random.Generator
) -> Iterator[tuple[float, sparse.csr_array]]:
    """Yield the usual length and the counts, then ever smaller samples of each row's words."""
    length = max(float(np.median(counts.sum(axis=1))), 1.0)
    yield length, counts
    while (length := length / _SHORTENING) >= _SHORTEST:
        chance = np.repeat(length / np.maximum(counts.sum(axis=1), length), np.diff(counts.indptr))
        kept = random.binomial(np.ceil(counts.data).astype(np.int64), chance).astype(np.float32)
        counts = sparse.csr_array((kept, counts.indices, counts.indptr), counts.shape, copy=True)
        counts.eliminate_zeros()
        yield length, counts


def period_trust(periods: ArrayLike, trained_on: ArrayLike) -> Floats:
    """The share of a score that holds in each period: all of it in those of training.

    Some of what marks a party in one period is that period's own. More periods average it out.

    Examples
    --------
    >>> period_trust(["107", "108"], ["107"]).round(2).tolist()
    [1.0, 0.65]
    """
    seen = np.size(trained_on)
    elsewhere = 1 / (1 + _DOUBT_OF_ONE_PERIOD / seen) if seen else 1.0
    return np.where(np.isin(periods, trained_on), 1.0, elsewhere)


def logistic_line(
    is_party: Floats, scores: Floats, weights: Floats | None = None
) -> tuple[float, Floats]:
    """Platt's scaling for any number of parties: one slope, and an intercept for each."""
    sizes = is_party.sum(axis=0)
    # Softened labels keep the slope finite when the scores part the parties perfectly.
    doubt = (is_party @ (1 / (sizes + len(sizes))))[:, None]
    labels = is_party * (1 - len(sizes) * doubt) + doubt
    spread, weight = float(scores.std()) or 1.0, 1.0 if weights is None else weights[:, None]

    def loss(line: Floats) -> tuple[float, Floats]:
        logs = log_softmax(line[0] * scores / spread + line[1:], axis=1)
        errors = weight * (np.exp(logs) - labels)
        return -(weight * labels * logs).sum(), np.append(
            (errors * scores).sum() / spread, errors.sum(axis=0)
        )

    bounds = [(0, None)] + [(None, None)] * len(sizes)
    line = optimize.minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    return line[0] / spread, line[1:] - line[1:].mean()


def straight_line(positions: Floats, scores: Floats) -> tuple[float, Floats]:
    """Least squares on centred scores, with a slope that cannot turn them round."""
    slope = float(scores[:, 0] @ positions) / (float((scores**2).sum()) or 1.0)
    return max(slope, 0.0), np.array([positions.mean()])
