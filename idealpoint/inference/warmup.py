"""Warm-up: windows of growing length, each ending in a tuning from the states that it visited."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from threadpoolctl import ThreadpoolController

from idealpoint.inference.chain import Chain, empty_draws
from idealpoint.inference.curvature import Curvature
from idealpoint.inference.directions import slow_directions
from idealpoint.inference.moves.state import Tuning
from idealpoint.inference.moves.sweep import Draws
from idealpoint.models.kernel.lanes import WIDTH
from idealpoint.models.kernel.passes import Floats

SWEEPS = 600

# Shares of the warm-up. Indicators wait until the chain has found the scale, since a period that
# had come loose from its neighbours could settle upside down.
_WINDOW_ENDS = (0.01, 0.02, 0.04, 0.07, 0.12, 0.2, 0.4, 0.85)
_JUMPS_FROM, _SORT_AT, _DIRECTIONS_FROM = 0.07, 0.12, 0.4
_SWEEPS_PER_LOOK = 8

_DURATION = 2.2
_SEAT_FLOOR = 1e-3
_CERTAIN, _SELDOM = 6.0, 0.05
_MOST_ROUNDS = 24

# The draws must not depend on how many threads the linear algebra would use.
THREADS = ThreadpoolController()


def warm_up(chain: Chain, sweeps: int) -> Iterator[Draws]:
    """Tune `chain` at its current point, then yield after each of `sweeps` adapting sweeps."""
    tune_here(chain, jumps=sweeps * _JUMPS_FROM < 1)
    return _windows(chain, sweeps)


def tune_here(chain: Chain, *, jumps: bool = True) -> None:
    """Tune from the current point alone."""
    curvature = Curvature(chain)
    with THREADS.limit(limits=1):
        curvature.observe()
    steps = np.array([0.5, *[0.1] * len(chain.target.layout.affine_moves)])
    chain.tuning = _tuning(chain, curvature, steps, jumps=jumps)


def _windows(chain: Chain, sweeps: int) -> Iterator[Draws]:
    draws = empty_draws(chain.target, 1)
    for start, end in pairwise((0, *_WINDOW_ENDS, 1)):
        length = round(end * sweeps) - round(start * sweeps)
        directions = end >= _DIRECTIONS_FROM and not chain.target.bounded
        curvature = Curvature(chain, cross=directions)
        for sweep in range(length):
            chain.record(draws, gain=0.7 / (1 + sweep) ** 0.6)
            left = length - 1 - sweep
            if end < 1 and left % _SWEEPS_PER_LOOK == 0 and left < 0.9 * length:
                with THREADS.limit(limits=1):
                    curvature.observe()
                    if left == 0:
                        _retune(chain, curvature, end, directions=directions)
            yield draws


def _retune(chain: Chain, curvature: Curvature, done: float, *, directions: bool) -> None:
    if done == _SORT_AT and _put_strongest_first(chain):
        curvature = Curvature(chain)
        curvature.observe()
    tuning = _tuning(chain, curvature, chain.tuning.steps, jumps=done >= _JUMPS_FROM)
    if directions:
        found = slow_directions(chain, curvature, tuning)
        tuning = tuning._replace(directions=found, extra_momentum=np.zeros(len(found)))
    chain.tuning = tuning


def _put_strongest_first(chain: Chain) -> bool:
    """Order the dimensions by how much they matter: the frame is steadiest that way."""
    current, proposal = chain.state.current, chain.state.proposal
    strength = (current.values.motions[1:] ** 2).sum(axis=1) * current.values.positions.var(axis=1)
    order, before = np.argsort(-strength), np.copy(current.values.flat)
    if (np.diff(order) > 0).all():
        return False
    relevant = current.relevant.copy()
    for rows in (order, np.sort(order)):
        proposal.values.flat[:], proposal.leader[:] = before, current.leader
        proposal.values.motions[1:] = proposal.values.motions[1:][rows]
        proposal.values.positions[:], proposal.relevant[:] = (
            proposal.values.positions[rows],
            relevant[rows],
        )
        if np.isfinite(chain.adopt()):  # priors that differ by dimension may forbid the new order
            break
    return True


def _tuning(chain: Chain, curvature: Curvature, steps: Floats, *, jumps: bool) -> Tuning:
    target, of_motions = chain.target, curvature["motion"]
    typical = curvature["motion_mean"][..., None]
    typical += np.linalg.solve(of_motions, curvature["motion_force"][..., None])
    if target.bounded:
        of_motions = of_motions * np.eye(target.dims + 1)
    root = np.linalg.cholesky(of_motions, upper=True)
    centre = np.ascontiguousarray((root @ typical)[..., 0].T)
    rounds, attention = _bridge_attention(chain)
    return Tuning(
        motion_root=np.ascontiguousarray(root.transpose(1, 2, 0)),
        motion_centre=centre,
        tile_attention=_tile_attention(chain, centre) * jumps,
        seat_precision=np.maximum(curvature["seat"], _SEAT_FLOOR),
        seat_centre=curvature["seat_mean"],
        prior_precision=curvature["prior"],
        legislator_attention=attention,
        hyper_scale=target.hyper_mask(frame=False) / np.sqrt(curvature["hyper"] + 1e-8),
        directions=np.zeros((0, target.size), np.float32),
        extra_momentum=np.zeros(0),
        steps=steps,
        duration=_DURATION,
        bridge_rounds=rounds * jumps,
    )


def _tile_attention(chain: Chain, centre: Floats) -> Floats:
    """Seldom try a tile whose discriminations are all many standard errors from zero."""
    tiles = chain.state.tiles
    doubtful = np.zeros((len(centre) - 1, (len(tiles.tile_start) - 1) * WIDTH), bool)
    doubtful[:, tiles.place] = (np.abs(centre[1:]) < _CERTAIN) | (chain.state.current.relevant == 0)
    return np.where(doubtful.reshape(len(doubtful), -1, WIDTH).any(axis=2), 1.0, _SELDOM)


def _bridge_attention(chain: Chain) -> tuple[int, Floats]:
    """Rounds of proposals per sweep, and each legislator's chance of one: more where in doubt."""
    work, transitions = chain.state.work, np.diff(chain.target.layout.career_start) - 1
    success = (work.jumps_made + 1) / (work.jumps_tried + 2)
    wanted = (
        np.clip(6 * success * transitions, 0.3, 1 + 1 / np.maximum(transitions, 1)) * transitions
    )
    rounds = min(int(np.ceil(wanted.max())), _MOST_ROUNDS)
    return rounds, np.minimum(wanted / max(rounds, 1), 1)
