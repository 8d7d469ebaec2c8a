"""From a speech's raw scores to probabilities, and to a position with an interval."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from idealpoint.analysis.text.calibration import Calibration, logistic_line, straight_line
from idealpoint.analysis.text.estimator import Floats

SHORT = 150
LENGTH_BANDS = (0, 20, 50, SHORT, 400, 1000)
FEWEST_IN_A_BAND, _MOST_BINS = 300, 12
# A new speaker can be more extreme than any in training, so these hold about 95% of new ones.
_TAILS = (0.01, 0.99)
# The spread of log-odds that lasts, and the number of Congresses in which any more fades.
_LASTING_SPREAD, _FADING = 1.6, 7
# In the 73rd to 106th Senates, a party's edge moved this far times the root of the Congresses.
_DRIFT_OF_EDGES = 0.033
_TALK_POWER, _MOST_FAMILIARITY = 0.25, 3.0


def tempered(weights: Floats, person: NDArray[np.intp]) -> Floats:
    """Lower the weights of talkative persons' speeches, which repeat one person's habits."""
    return np.asarray(weights / np.bincount(person, weights)[person] ** _TALK_POWER)


def familiarity(log_odds: Floats, is_party: Floats, person: NDArray[np.intp]) -> float:
    """The factor on `log_odds`, made for strangers, that suits new speeches of known persons."""
    if len(person) < FEWEST_IN_A_BAND:
        return 1.0
    labels = is_party * tempered(np.ones(len(person)), person)[:, None]
    found = minimize_scalar(
        lambda factor: -(labels * log_softmax(factor * log_odds, axis=1)).sum(),
        bounds=(1, _MOST_FAMILIARITY),
    )
    return float(found.x)


@dataclass(frozen=True, eq=False)
class Chances:
    """The evidence in a score, and the parties' odds beforehand, at each of some lengths.

    Attributes
    ----------
    spoken, seats
        The logarithm of each party's share of the speeches of each length, and of the speakers.
    lasting
        The share of the evidence that holds after `_FADING` Congresses.
    """

    calibration: Calibration
    spoken: Floats
    seats: Floats
    lasting: float

    @classmethod
    def fit(
        cls,
        scores: Floats,
        lengths: Floats,
        is_party: Floats,
        person: NDArray[np.intp],
        seats: Floats,
    ) -> Self:
        """Calibrate held-out `scores`. `seats` holds each party's share of the speakers."""
        knots, spoken = [(0.0, 0 * seats, 0.0, 0 * seats)], []
        for length, rows in _bands(lengths):
            # One floor leader may take a third of the short turns, and the next has other habits.
            weights = tempered(np.ones(rows.sum()), person[rows])
            weights /= weights.mean()
            slope, intercepts = logistic_line(is_party[rows], scores[rows], weights)
            spoken.append(log_softmax(np.log1p(weights @ is_party[rows])))
            knots.append((length, 0 * seats, slope, intercepts - spoken[-1]))
        line, long = Calibration.of_knots(knots), lengths >= min(SHORT, float(lengths.max()))
        evidence = line.answers(scores[long], lengths[long])
        spread = np.sqrt(np.mean((evidence.max(axis=1) - np.sort(evidence)[:, -2]) ** 2))
        lasting = _LASTING_SPREAD / max(float(spread), _LASTING_SPREAD)
        return cls(line, np.array([spoken[0], *spoken]), np.log(seats), lasting)

    def log_odds(
        self, scores: Floats, lengths: Floats, same_majority: NDArray[np.bool_], distance: Floats
    ) -> Floats:
        """Each party's log-odds, for speeches made `distance` Congresses from training.

        Short turns mark the majority, for as long as it is in power. Otherwise, where words part
        the parties unusually well, much of that is the quarrels of the day, and fades.
        """
        evidence = self.calibration.answers(scores, lengths)
        return np.where(
            (same_majority & (lengths < SHORT))[:, None],
            evidence + self.calibration.at(lengths, self.spoken),
            evidence * self.lasting ** (distance[:, None] / _FADING) + self.seats,
        )


@dataclass(frozen=True, eq=False)
class Positions:
    """A line from scores to positions, and the range of true positions at some rising estimates."""

    calibration: Calibration
    estimates: Floats
    ranges: Floats

    @classmethod
    def fit(cls, scores: Floats, lengths: Floats, positions: Floats) -> Self:
        """Calibrate a column of held-out `scores` on the speakers' `positions`."""
        knots = []
        for length, rows in _bands(lengths):
            drift = scores[rows].mean(axis=0)
            knots.append((length, drift, *straight_line(positions[rows], scores[rows] - drift)))
        line = Calibration.of_knots([(0.0, knots[0][1], 0.0, knots[0][3]), *knots])
        estimates = line.answers(scores - line.drift(lengths), lengths)[:, 0]
        count = int(np.clip(len(estimates) // FEWEST_IN_A_BAND, 1, _MOST_BINS))
        bins = np.array_split(np.argsort(estimates, kind="stable"), count)
        ranges = np.array([np.quantile(positions[rows], _TAILS, method="weibull") for rows in bins])
        return cls(line, np.array([estimates[rows].mean() for rows in bins]), ranges)

    def of(self, scores: Floats, lengths: Floats, distance: Floats) -> Floats:
        """Three columns: the position, and the ends of a 95% interval for the speaker's own.

        The parties move, so it widens with the `distance` from training, as far as -1 and 1.
        """
        found = self.calibration.answers(scores - self.calibration.drift(lengths), lengths)[:, 0]
        low, high = (np.interp(found, self.estimates, ends) for ends in self.ranges.T)
        drift = _DRIFT_OF_EDGES * np.sqrt(distance)
        wider = low - (low + 1).clip(0, drift), high + (1 - high).clip(0, drift)
        return np.column_stack([found.clip(low, high), *wider])


def _bands(lengths: Floats) -> list[tuple[float, NDArray[np.bool_]]]:
    """The median length and the rows of each band, once small bands are merged."""
    edges = [0.0]
    for edge in LENGTH_BANDS[1:]:
        below = np.count_nonzero((lengths >= edges[-1]) & (lengths < edge))
        if min(below, np.count_nonzero(lengths >= edge)) >= FEWEST_IN_A_BAND:
            edges.append(edge)
    bands = [(lengths >= low) & (lengths < high) for low, high in pairwise([*edges, np.inf])]
    return [(float(np.median(lengths[rows])), rows) for rows in bands]
