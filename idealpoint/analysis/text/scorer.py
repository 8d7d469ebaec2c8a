"""A fitted default model as plain arrays: all that prediction needs, and all that is saved."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from idealpoint.analysis.text.calibration import Calibration, LineFitter
from idealpoint.analysis.text.estimator import Floats
from idealpoint.analysis.text.rates import CentredRates, rate_ceiling, root_rates
from idealpoint.analysis.text.ridge import MOST_ROWS_FOR_A_GRAM, Ridge, fit_ridge, leave_one_out

# A quarter of a typical speaker's noise is put down to the sampling of their words.
_SAMPLING_SHARE = 0.25
_LABEL_SHARPNESS, _SECOND_OPINION_WEIGHT = 3.0, 0.6


def fit_weights(
    counts: sparse.csr_array, targets: Floats, group: NDArray[np.intp], fold: NDArray[np.intp]
) -> tuple[Floats, CentredRates, Ridge, Callable[[sparse.csr_array], Floats]]:
    """The cap on rates, the rates, their ridge, and a function that scores each row held out."""
    ceiling = rate_ceiling(counts)
    rates = CentredRates.of(root_rates(counts, ceiling), group)
    lengths = np.maximum(counts.sum(axis=1, dtype=np.float64), 1)
    noise = 1 - _SAMPLING_SHARE + _SAMPLING_SHARE * np.median(lengths) / lengths
    ridge = fit_ridge(rates, targets - targets.mean(axis=0), noise, fold)

    def held_out_scores(sample: sparse.csr_array) -> Floats:
        roots, scores = root_rates(sample, ceiling), np.empty_like(targets)
        for number, weights in enumerate(np.moveaxis(ridge.fold_weights, -1, 0)):
            held = fold == number
            scores[held] = roots[held] @ weights - (rates.centres @ weights)[group[held]]
        return scores

    return ceiling, rates, ridge, held_out_scores


@dataclass(frozen=True, eq=False)
class Scorer:
    """Weights on the terms' capped root rates, and the calibration of the scores they give."""

    penalty: float
    ceiling: Floats
    scale: Floats
    weights: Floats
    centre: Floats
    calibration: Calibration

    @classmethod
    def fit(
        cls,
        counts: sparse.csr_array,
        targets: Floats,
        group: NDArray[np.intp],
        fold: NDArray[np.intp],
        fit_line: LineFitter,
        seed: int,
    ) -> Self:
        """Fit `targets` from rates centred within each `group`, and calibrate on held-out folds."""
        ceiling, rates, ridge, held_out_scores = fit_weights(counts, targets, group, fold)
        calibration = Calibration.fit(counts, held_out_scores, fit_line, seed)
        centre = (rates.centres @ ridge.weights)[group].mean(axis=0)
        return cls(ridge.penalty, ceiling, rates.scale, ridge.weights, centre, calibration)

    def answers(self, counts: sparse.csr_array, chamber: NDArray[np.intp] | None) -> Floats:
        """Return log-odds or positions. Rows are judged alone, or within their `chamber`."""
        roots, lengths = root_rates(counts, self.ceiling), counts.sum(axis=1, dtype=np.float64)
        scores = roots @ self.weights - self.centre - self.calibration.drift(lengths)
        if chamber is not None:
            for number in np.unique(chamber[lengths > 0]):
                rows = (chamber == number) & (lengths > 0)
                scores[rows] = self._within_chamber(scores[rows], roots[rows])
        return self.calibration.answers(scores, lengths)

    def _within_chamber(self, scores: Floats, roots: sparse.csr_array) -> Floats:
        """Centre a chamber's scores; for parties, also learn the chamber's own partisan words.

        The first scores serve as labels, and each speaker gets a second opinion from a ridge
        fitted to the others. No true label of the chamber is used.
        """
        scores = scores - scores.mean(axis=0)
        spread = scores.std()
        if scores.shape[1] == 1 or spread == 0 or len(scores) > MOST_ROWS_FOR_A_GRAM:
            return scores
        gram = CentredRates.of(roots, np.zeros(len(scores), np.intp), self.scale).gram()
        labels = softmax(_LABEL_SHARPNESS * scores / spread, axis=1)
        second = leave_one_out(gram, labels - labels.mean(axis=0))
        both = scores / spread + _SECOND_OPINION_WEIGHT * second / (second.std() or 1.0)
        return np.asarray(both * spread / both.std())
