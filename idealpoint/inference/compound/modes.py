"""Chains that settled on different accounts of a few motions.

A bill can hold two sets of votes that each scatter the chamber, and the members' stances on it can
follow only one. A chain keeps to the set that it found first.
"""

import numpy as np
from numpy.typing import NDArray

from idealpoint.inference.engine import Sample
from idealpoint.models.specification import Specification

_FEWEST_DRAWS = 100
_APART = 2.5  # standard deviations of the difference between two chains' draws
_FEW, _OPPOSED = 0.1, 0.9  # a share of the motions; a difference in probability


def strays(specification: Specification, sample: Sample) -> tuple[int, NDArray[np.bool_]]:
    """The chain that fits best, and by chain and item whether it has lately kept apart from that.

    A chain does not count if it differs on many items, or on who changed. Such a disagreement
    bears on the finding, and must be reported.
    """
    chains, draws, _, items = sample.motions.shape
    late, apart = slice(draws // 2, None), np.zeros((chains, items), bool)
    best = int(sample.statistics["total_log_likelihood"][:, late].mean(axis=1).argmax())
    slopes = sample.motions[:, late, 1 : specification.dims + 1]
    means, variances = slopes.mean(axis=1).mT, slopes.var(axis=1).mT
    bridged = specification.dynamics.bridged(sample.positions, sample.variables)[:, late].mean(1)
    for chain in range(chains if draws >= 2 * _FEWEST_DRAWS else 0):
        turn = np.linalg.lstsq(means[chain], means[best])[0]  # each has its own scale and axes
        squares = (means[chain] @ turn - means[best]) ** 2
        own = (squares > _APART**2 * (variances[chain] @ turn**2 + variances[best])).any(axis=1)
        is_opposed = (np.abs(bridged[chain] - bridged[best]) > _OPPOSED).any()
        apart[chain] = own & (own.mean() < _FEW) & ~is_opposed
    return best, apart
