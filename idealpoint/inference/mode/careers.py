"""Each career as one normal distribution, by a pass back over its records and a pass forward."""

import numpy as np

from idealpoint.models.kernel.passes import Floats
from idealpoint.models.records import Records


def smooth(
    records: Records, gradient: Floats, of_votes: Floats, of_steps: Floats
) -> tuple[Floats, Floats, Floats]:
    """Newton's move of each position, its covariance, and the covariance of the step to it.

    All arrays are by record. The precisions are those that the votes give a position, and that the
    prior gives the step to it. A first position is a step from the origin.
    """
    precision, pull = of_votes + of_steps, gradient[..., None].copy()
    ranks = [np.flatnonzero(records.rank == rank) for rank in range(records.rank.max() + 1)]
    given, carried = np.empty_like(precision), np.empty_like(precision)
    for own in ranks[:0:-1]:
        given[own] = np.linalg.inv(precision[own])  # the covariance, given the position before
        carried[own] = given[own] @ of_steps[own]
        precision[own - 1] += of_steps[own] - of_steps[own] @ carried[own]
        pull[own - 1] += carried[own].mT @ pull[own]
    given[ranks[0]] = np.linalg.inv(precision[ranks[0]])
    move, of_position, of_step = given @ pull, given.copy(), given.copy()
    for own in ranks[1:]:
        follows, before = carried[own], of_position[own - 1]
        lags = follows - np.eye(gradient.shape[1])
        move[own] += follows @ move[own - 1]
        of_position[own] += follows @ before @ follows.mT
        of_step[own] += lags @ before @ lags.mT
    return move[..., 0], of_position, of_step
