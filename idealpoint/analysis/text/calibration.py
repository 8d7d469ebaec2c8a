"""Turning scores into probabilities or positions, with less trust in speakers of few words.

Held-out speakers are scored again on random samples of their words, ever smaller. That shows, for
each length of text, how far scores drift and how much they can still be believed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import optimize, sparse
from scipy.special import log_softmax

from idealpoint.analysis.text.estimator import Floats

type LineFitter = Callable[[Floats], tuple[float, Floats]]

_SHORTENING, _SHORTEST = 4, 4


@dataclass(frozen=True, eq=False)
class Calibration:
    """For each of some rising `lengths`: the scores' drift, and a line from scores to answers."""

    lengths: Floats
    drifts: Floats
    slopes: Floats
    intercepts: Floats

    @classmethod
    def fit(
        cls,
        counts: sparse.csr_array,
        held_out_scores: Callable[[sparse.csr_array], Floats],
        fit_line: LineFitter,
        seed: int,
    ) -> Self:
        """Calibrate at the speakers' usual length, and at shorter ones down to no words."""
        knots = []
        for length, sample in _shortened(counts, np.random.default_rng(seed)):
            scores = held_out_scores(sample)
            drift = scores.mean(axis=0)
            knots.append((length, drift, *fit_line(scores - drift)))
        knots.append((0.0, drift, 0.0, fit_line(np.zeros_like(scores))[1]))
        return cls(*(np.array(values) for values in zip(*reversed(knots), strict=True)))

    def drift(self, lengths: Floats) -> Floats:
        """The mean score of texts of each length, whoever speaks."""
        return self._at(lengths, self.drifts)

    def answers(self, scores: Floats, lengths: Floats) -> Floats:
        """Turn scores, less their drift, into log-odds or positions."""
        return scores * self._at(lengths, self.slopes[:, None]) + self._at(lengths, self.intercepts)

    def _at(self, lengths: Floats, values: Floats) -> Floats:
        at, knots = np.log1p(lengths), np.log1p(self.lengths)
        return np.column_stack([np.interp(at, knots, column) for column in values.T])


def _shortened(
    counts: sparse.csr_array, random: np.random.Generator
) -> Iterator[tuple[float, sparse.csr_array]]:
    length = max(float(np.median(counts.sum(axis=1))), 1.0)
    yield length, counts
    while (length := length / _SHORTENING) >= _SHORTEST:
        chance = np.repeat(length / np.maximum(counts.sum(axis=1), length), np.diff(counts.indptr))
        kept = random.binomial(np.ceil(counts.data).astype(np.int64), chance).astype(np.float32)
        counts = sparse.csr_array((kept, counts.indices, counts.indptr), counts.shape, copy=True)
        counts.eliminate_zeros()
        yield length, counts


def logistic_line(is_party: Floats, scores: Floats) -> tuple[float, Floats]:
    """Platt's scaling for any number of parties: one slope, and an intercept for each."""
    sizes = is_party.sum(axis=0)
    # Softened labels keep the slope finite when the scores part the parties perfectly.
    doubt = (is_party @ (1 / (sizes + len(sizes))))[:, None]
    labels = is_party * (1 - len(sizes) * doubt) + doubt
    spread = float(scores.std()) or 1.0

    def loss(line: Floats) -> tuple[float, Floats]:
        logs = log_softmax(line[0] * scores / spread + line[1:], axis=1)
        errors = np.exp(logs) - labels
        return -(labels * logs).sum(), np.append(
            (errors * scores).sum() / spread, errors.sum(axis=0)
        )

    bounds = [(0, None)] + [(None, None)] * len(sizes)
    line = optimize.minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    return line[0] / spread, line[1:] - line[1:].mean()


def straight_line(positions: Floats, scores: Floats) -> tuple[float, Floats]:
    """Least squares on centred scores, with a slope that cannot turn them round."""
    slope = float(scores[:, 0] @ positions) / (float((scores**2).sum()) or 1.0)
    return max(slope, 0.0), np.array([positions.mean()])
