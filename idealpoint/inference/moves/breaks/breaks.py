"""Jumps that add a break, remove one, or move one to another date.

One of a legislator's breaks, or none, is taken out. Then another, or none, is put in, by its odds
under a normal approximation. The path is carried along. A round costs the same however many
legislators jump, so each is always offered a change.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from idealpoint.inference.moves.arrays import fill
from idealpoint.inference.moves.batches import conclude, prior_gain
from idealpoint.inference.moves.breaks.carrying import Carrier, begin, carry_paths
from idealpoint.inference.moves.breaks.cells import CellVotes, fit_cells, place
from idealpoint.inference.moves.breaks.filtering import run_filter, weigh_breaks
from idealpoint.inference.moves.breaks.paths import Paths
from idealpoint.inference.moves.frame import Frame
from idealpoint.inference.moves.state import Point, Points, accepts, copy_point, update_prior
from idealpoint.internals.jit import inlined, kernel, pasted
from idealpoint.internals.native import call
from idealpoint.models.kernel.lanes import WIDTH, load, minimum, store
from idealpoint.models.kernel.passes import Floats
from idealpoint.models.kernel.tiles import Integers, Rows

_NO_PROPOSAL = -np.inf
# The approximation may be wrong, and knows nothing of a user's terms: no choice is left too rare.
_LEAST_CHANCE, _MOST_ODDS, _LARGEST_EXPONENT, _SQUARINGS = 1e-3, 10.0, 25.0, 6


class Breaks(NamedTuple):
    """The move's tuning and scratch arrays."""

    coupled: bool  # whether a user's term reads the legislators
    rounds: int
    volatility: Any  # that move's own arrays
    carrier: Carrier
    careers: Integers  # each legislator's first node, one past their last, and their lane
    owner: Integers  # each place's legislator, or -1
    cell_tile: Integers
    tile_fit: Floats  # tile by lane
    chance: Floats  # of a break at each place
    chance_call: Integers
    odds: Rows  # by node, as is the next
    exponent: Rows
    removed: Integers  # each legislator's node, or -1
    kept: Integers  # how many other breaks they have
    log_ratio: Floats  # by legislator, as are the rest
    current_fit: Floats
    proposed_fit: Floats
    accepted: NDArray[np.bool_]


@kernel
def _fit_legislators(move: Breaks, votes: CellVotes, point: Point, out: Floats) -> None:
    place(votes, point)
    fit_cells(votes, point.values.motions)
    fill(move.tile_fit, 0.0)
    for cell in range(len(move.cell_tile)):
        of_tile, of_cell = move.tile_fit[move.cell_tile[cell]], votes.fits[cell]
        for lane in range(WIDTH):
            of_tile[lane] += of_cell[lane]
    for who in range(len(out)):
        out[who] = move.tile_fit[move.carrier.row_tile[move.careers[who, 0]], move.careers[who, 2]]


@pasted
def _take_out(move: Breaks, broke: Integers, who: int, rng: Generator) -> None:
    first, end, lane = move.careers[who, 0], move.careers[who, 1], move.careers[who, 2]
    move.kept[who], move.removed[who] = 0, -1
    for node in range(first, end):
        move.kept[who] += broke[node * WIDTH + lane]
    turn = int(rng.random() * (move.kept[who] + 1))
    for node in range(first, end if turn < move.kept[who] else first):
        turn -= broke[node * WIDTH + lane]
        if turn < 0:
            broke[node * WIDTH + lane], move.removed[who] = 0, node
            move.kept[who] -= 1
            break


@kernel
def _set_odds(move: Breaks, paths: Paths, broke: Integers) -> None:
    """Of one more break at each place."""
    kalman, nodes = move.carrier.new, paths.normal.tree.own_nodes
    for at in range(nodes * WIDTH):
        chance = min(max(move.chance[at], _LEAST_CHANCE), 1 - _LEAST_CHANCE)
        move.odds.flat[at] = chance / (1 - chance) * (move.chance[at] > 0) * (1 - broke[at])
    fill(move.exponent, 0.0)
    for axis in range(len(paths.size)):
        run_filter(kalman, paths.normal, move.carrier.old_scales, broke, axis)
        weigh_breaks(kalman, paths.normal, axis, move.odds, move.exponent)
    for node in range(nodes):  # a rough exponential will do
        small = minimum(_LARGEST_EXPONENT, load(move.exponent, node)) * 0.5**_SQUARINGS
        power = 1.0 + small * (1.0 + 0.5 * small)
        for _ in range(_SQUARINGS):
            power = power * power
        store(move.odds, node, load(move.odds, node) * minimum(1e12, power))


@pasted
def _put_in(move: Breaks, broke: Integers, who: int, rng: Generator) -> float:
    """Choose anything but what was taken out. Return the log ratio of the reverse choice to it."""
    first, end, lane = move.careers[who, 0], move.careers[who, 1], move.careers[who, 2]
    old, odds, total = move.removed[who], move.odds, 0.0
    for node in range(first, end):
        total += odds[node, lane]
    # With one more break, the chance of taking out a given one falls by this factor.
    fewer = (move.kept[who] + 1) / (move.kept[who] + 2)
    none = max(1 / fewer, total / _MOST_ODDS)
    others = total if old < 0 else total - odds[old, lane] + none
    new, left = -1, rng.random() * others - (old >= 0) * none
    for node in range(first, end):
        if left >= 0 and node != old and odds[node, lane] > 0:
            new, left = node, left - odds[node, lane]
    if new >= 0:
        broke[new * WIDTH + lane] = 1
    if new == old:
        return _NO_PROPOSAL
    forward = (none if new < 0 else odds[new, lane] / fewer) / others
    backward = none if old < 0 else odds[old, lane] / fewer
    backward /= total if new < 0 else total - odds[new, lane] + none
    return float(np.log(backward / forward))


@inlined
def log_jacobian(move: Breaks, who: int) -> float:
    """Of carrying this legislator's path."""
    tile = move.carrier.row_tile[move.careers[who, 0]]
    return float(np.log(move.carrier.jacobian[tile, move.careers[who, 2]]))


@kernel
def decide(move: Breaks, points: Points, votes: CellVotes, rng: Generator) -> bool:
    """Accept each jump or take it back. Return whether any was accepted."""
    current, proposal, any_accepted = points.current, points.proposal, False
    update_prior(points)
    _fit_legislators(move, votes, proposal, move.proposed_fit)
    for who in range(len(move.log_ratio)):
        gain, log_ratio = move.proposed_fit[who] - move.current_fit[who], move.log_ratio[who]
        move.accepted[who] = log_ratio != _NO_PROPOSAL and accepts(
            rng, log_ratio + gain + prior_gain(points, who, move.coupled)
        )
        proposal.log_likelihood[0] += gain if move.accepted[who] else 0.0
        any_accepted |= move.accepted[who]
        if not move.accepted[who]:
            proposal.legislator_prior[who] = current.legislator_prior[who]
    for at in range(len(move.owner)):
        if move.owner[at] >= 0 and not move.accepted[move.owner[at]]:
            for dim in range(len(current.values.positions)):
                proposal.values.positions[dim, at] = current.values.positions[dim, at]
            if at < len(current.indicators):
                proposal.indicators[at] = current.indicators[at]
    return any_accepted


@kernel
def jump_breaks(
    move: Breaks, paths: Paths, points: Points, votes: CellVotes, frame: Frame, rng: Generator
) -> None:
    """In each round, give every legislator a choice."""
    legislators, proposal, carrier = len(move.log_ratio), points.proposal, move.carrier
    size = 1 if move.coupled else legislators
    copy_point(points.current, proposal)
    call(move.chance_call)
    _fit_legislators(move, votes, proposal, move.current_fit)
    for turn in range(0, move.rounds * legislators, size):
        begin(carrier, points, votes)
        fill(move.log_ratio, _NO_PROPOSAL)
        batch = range(turn % legislators, turn % legislators + size)
        for who in batch:
            _take_out(move, proposal.indicators, who, rng)
        _set_odds(move, paths, proposal.indicators)
        for who in batch:
            move.log_ratio[who] = _put_in(move, proposal.indicators, who, rng)
        carry_paths(carrier, paths, points, frame)
        for who in batch:
            move.log_ratio[who] += log_jacobian(move, who)
        # The model has no constraint, so no term is left for a second test.
        if decide(move, points, votes, rng) and conclude(points, frame, True, rng):
            for who in range(legislators):
                if move.accepted[who]:
                    move.current_fit[who] = move.proposed_fit[who]
