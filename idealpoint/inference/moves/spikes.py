"""Reversible jumps of discriminations between the spike at zero and the slab.

A jump into the slab draws the motion's whitened coordinate in that dimension from a unit normal,
and keeps the earlier ones, so the intercept and earlier discriminations make way. The jump back
is the inverse. Making way is a shear, so the Jacobian is that of the one coordinate.
"""

import numpy as np
from numpy.random import Generator

from idealpoint.inference.moves.calls import accepts, copy_point, fill, settle, update_prior
from idealpoint.inference.moves.metric import carry_roots
from idealpoint.inference.moves.state import VOTES, Point, State, Tuning
from idealpoint.models.kernel.jit import inlined, kernel
from idealpoint.models.kernel.lanes import WIDTH, load, store
from idealpoint.models.kernel.passes import (
    Floats,
    set_motions,
    set_positions,
    tile_log_likelihood,
)

_LOG_ROOT_TWO_PI = 0.5 * np.log(2 * np.pi)


@inlined
def _flip(
    root: Floats, centre: Floats, point: Point, where: tuple[int, int], rng: Generator
) -> float:
    """Flip one indicator in place. Return the log ratio of the reverse proposal to this one."""
    (term, motion), values = where, point.values.motions
    offset, slope = -centre[term, motion], root[term, term, motion]
    for later in range(term + 1, len(values)):
        offset += root[term, later, motion] * values[later, motion]
    leaves, old = point.relevant[term - 1, motion] == 1, values[term, motion]
    noise = offset + slope * old if leaves else rng.standard_normal()
    new = 0.0 if leaves else (noise - offset) / slope

    # The earlier coordinates are whitened with the old value, and coloured with the new one.
    for earlier in range(term):
        if earlier == 0 or point.relevant[earlier - 1, motion]:
            values[earlier, motion] *= root[earlier, earlier, motion]
            for between in range(earlier + 1, term + 1):
                values[earlier, motion] += root[earlier, between, motion] * values[between, motion]
    values[term, motion] = new
    for earlier in range(term - 1, -1, -1):
        if earlier == 0 or point.relevant[earlier - 1, motion]:
            for between in range(earlier + 1, term + 1):
                values[earlier, motion] -= root[earlier, between, motion] * values[between, motion]
            values[earlier, motion] /= root[earlier, earlier, motion]
    point.relevant[term - 1, motion] = not leaves
    log_proposal = np.log(slope) - _LOG_ROOT_TWO_PI - noise**2 / 2
    return float(log_proposal if leaves else -log_proposal)


@kernel
def _add_tile_fits(state: State, point: Point, sign: float) -> None:
    tiles, buffers, fits = state.tiles, state.buffers, state.work.tile_fit
    set_motions(tiles, buffers, point.values.motions)
    for tile in range(len(fits)):
        if state.work.tile_chosen[tile]:
            store(fits, tile, load(fits, tile) + sign * tile_log_likelihood(tiles, buffers, tile))


@kernel
def jump_spikes(state: State, tuning: Tuning, dim: int, rng: Generator) -> None:
    """Try to flip many motions' indicators in one dimension, each on its own terms."""
    current, proposal, work, place = state.current, state.proposal, state.work, state.tiles.place
    carry_roots(tuning.motion_root, state.frame, state.metric.root)
    copy_point(current, proposal)
    for tile in range(len(work.tile_chosen)):
        work.tile_chosen[tile] = rng.random() < tuning.tile_attention[dim, tile]
    for motion in range(len(place)):
        if work.tile_chosen[place[motion] // WIDTH]:
            work.log_ratio[motion] = _flip(
                state.metric.root, tuning.motion_centre, proposal, (dim + 1, motion), rng
            )

    update_prior(state.calls, proposal)
    set_positions(state.buffers, current.values.positions)
    fill(work.tile_fit, 0.0)
    _add_tile_fits(state, proposal, 1.0)
    _add_tile_fits(state, current, -1.0)
    for motion in range(len(place)):
        if not work.tile_chosen[place[motion] // WIDTH]:
            continue
        gain = work.tile_fit.flat[place[motion]]
        prior_gain = proposal.motion_prior[motion] - current.motion_prior[motion]
        if accepts(rng, gain + prior_gain + work.log_ratio[motion]):
            proposal.totals[VOTES] += gain
        else:
            proposal.relevant[dim, motion] = current.relevant[dim, motion]
            for term in range(dim + 2):
                proposal.values.motions[term, motion] = current.values.motions[term, motion]
    settle(state.calls, current, proposal, rng)
