"""A move of every legislator's volatility. A long path pins it, but only until the path adapts.

Each legislator is decided on their own terms, which here include their volatility's prior. One more
test on all other terms makes the batch exact, as in `moves.batches`.
"""

from typing import NamedTuple

from numpy.random import Generator

from idealpoint.inference.moves.arrays import copy
from idealpoint.inference.moves.breaks.breaks import Breaks, decide, log_jacobian
from idealpoint.inference.moves.breaks.carrying import begin, carry_paths
from idealpoint.inference.moves.breaks.cells import CellVotes
from idealpoint.inference.moves.breaks.paths import Paths
from idealpoint.inference.moves.frame import Frame, measure_residual
from idealpoint.inference.moves.state import (
    RANDOM_WALK_TARGET,
    Points,
    accepts,
    adapted,
    copy_point,
    update_prior,
)
from idealpoint.internals.jit import kernel
from idealpoint.internals.native import call
from idealpoint.models.kernel.passes import Floats
from idealpoint.models.kernel.tiles import Integers


class Volatility(NamedTuple):
    """Arrays run over the legislators, and are empty if the move is not made."""

    first: int  # of their places in `hypers`
    steps: Floats
    old_prior: Floats
    prior: Floats
    prior_call: Integers  # from the proposal to that


@kernel
def move_volatility(
    move: Volatility,
    batch: Breaks,
    paths: Paths,
    points: Points,
    votes: CellVotes,
    frame: Frame,
    rng: Generator,
    gain: float,
) -> None:
    """It follows `jump_breaks`, which leaves each legislator's fit in `batch`."""
    current, proposal, carrier = points.current, points.proposal, batch.carrier
    begin(carrier, points, votes)
    call(move.prior_call)
    copy(move.prior, move.old_prior)
    for who in range(len(move.steps)):
        proposal.values.hypers[move.first + who] += move.steps[who] * rng.standard_normal()
    call(move.prior_call)
    call(votes.scale_call)
    copy(votes.scales, carrier.new_scales)
    carry_paths(carrier, paths, points, frame)
    for who in range(len(move.steps)):
        batch.log_ratio[who] = move.prior[who] - move.old_prior[who] + log_jacobian(batch, who)
    decide(batch, points, votes, rng)

    log_ratio = measure_residual(frame, proposal.values.positions)
    log_ratio -= measure_residual(frame, current.values.positions)
    for who in range(len(move.steps)):
        move.steps[who] = adapted(move.steps[who], gain, batch.accepted[who] - RANDOM_WALK_TARGET)
        if batch.accepted[who]:
            log_ratio -= move.prior[who] - move.old_prior[who]
        else:
            proposal.values.hypers[move.first + who] = current.values.hypers[move.first + who]
    update_prior(points)
    if accepts(rng, log_ratio + proposal.other_terms[0] - current.other_terms[0]):
        copy_point(proposal, current)
