"""The break model's sweep, and the parts of it that warm-up needs, as Python calls them."""

from numpy.random import Generator

from idealpoint.inference.moves.breaks.breaks import Breaks, jump_breaks
from idealpoint.inference.moves.breaks.carrying import learn, move_drift
from idealpoint.inference.moves.breaks.cells import (
    CellVotes,
    fill_cells,
    motion_band,
    place,
    predictor_of,
    pull_back,
    set_multipliers,
    trace_paths,
)
from idealpoint.inference.moves.breaks.volatility import move_volatility
from idealpoint.inference.moves.frame import Frame
from idealpoint.inference.moves.metric import Metric, colour, scale, whiten
from idealpoint.inference.moves.state import Draws, Point, Points, Vector
from idealpoint.inference.moves.sweep import State, adopt, jump, sweep
from idealpoint.internals.jit import case, entry_point
from idealpoint.models.kernel.answers import curvatures
from idealpoint.models.kernel.lanes import load, store
from idealpoint.models.kernel.passes import Floats
from idealpoint.models.kernel.tiles import Rows


@case(jump, Breaks)
def _jump(jumps: Breaks, state: State, rng: Generator, gain: float) -> None:
    carrier, paths = jumps.carrier, state.metric.positions
    if gain > 0:
        learn(carrier, paths, state.points, state.votes, state.frame)
    if not jumps.rounds:
        return
    points, votes, frame = state.points, state.votes, state.frame
    jump_breaks(jumps, paths, points, votes, frame, rng)
    if len(jumps.volatility.steps):
        move_volatility(jumps.volatility, jumps, paths, points, votes, frame, rng, gain)
    if carrier.drift_place >= 0:
        move_drift(carrier, paths, points, votes, frame, rng, gain)


@entry_point
def run(state: State, rng: Generator, draws: Draws, thin: int, gain: float) -> None:
    sweep(state, rng, draws, thin, gain)


@entry_point
def adopt_proposal(points: Points, votes: CellVotes, frame: Frame) -> float:
    return adopt(points, votes, frame)


@entry_point
def vote_curvature(votes: CellVotes, proposal: Point, out: Rows) -> None:
    """Fill the cells; and `out`, unless it is empty, with each vote's `curvatures`."""
    place(votes, proposal)
    motions = proposal.values.motions
    for motion in range(motions.shape[1] if len(out) else 0):
        band = motion_band(motions, votes.ordered, motion)
        for row in range(votes.motion_start[motion], votes.motion_start[motion + 1]):
            at, cast = predictor_of(votes, motions, motion, row), load(votes.votes, row)
            found = curvatures(votes.probit, votes.ordered, cast, at, band)
            for which in range(len(out)):
                store(out[which], row, found[which])


@entry_point
def whitened_product(
    metric: Metric, votes: CellVotes, point: Point, axes: Floats, vector: Vector, back: bool
) -> None:
    """The two halves of a product with the whitened curvature, at the tuned scales.

    Colour `vector` and fill the cells from it; or, `back`, add `votes.sums` to it and whiten it.
    """
    if back:
        pull_back(votes, point, votes.own_gradient.positions)
        for index in range(vector.positions.size):
            vector.positions.flat[index] += votes.own_gradient.positions.flat[index]
        whiten(metric, axes, point.indicators, vector)
        return
    scale(metric, point)
    colour(metric, axes, point.indicators, vector)
    set_multipliers(votes.tree, metric.positions.scales, point.indicators, votes.multiplier)
    trace_paths(votes, vector.positions)
    fill_cells(votes, vector.positions)
