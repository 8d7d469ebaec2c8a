"""Warm-up: windows of growing length, each ending in a tuning from the states that it visited."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from threadpoolctl import ThreadpoolController

from idealpoint.inference.compound.chain import Chain, empty_draws
from idealpoint.inference.compound.curvature import Curvature
from idealpoint.inference.moves.state import Draws

# Shares of the warm-up. Indicators wait until the chain has found the scale, since a period that
# had come loose from its neighbours could settle upside down.
_WINDOW_ENDS = (0.01, 0.02, 0.04, 0.07, 0.12, 0.2, 0.4, 0.85)
JUMPS_FROM, _TURN_UNTIL, _DIRECTIONS_FROM, LAST_TUNING = 0.07, 0.07, 0.2, 0.85
_SWEEPS_PER_LOOK = 8

# A unanimous motion roams on its prior until it meets a wall, where it would surprise a voter. The
# curvature there, far above its mean, would set the step size for everything.
_WALL, _MOST_WEIGHT = 1.2, 4.0
_CONCENTRATION, _LEAST_INFORMATION = 1 / 0.15**2, 50

# The draws must not depend on how many threads the linear algebra would use.
THREADS = ThreadpoolController()


def warm_up(chain: Chain, sweeps: int) -> Iterator[Draws]:
    """Tune `chain` at its current point, then yield after each of `sweeps` adapting sweeps."""
    curvature = chain.curvature()
    with THREADS.limit(limits=1):
        curvature.observe()
    _tune(chain, curvature, done=JUMPS_FROM if sweeps * JUMPS_FROM < 1 else 0)
    if sweeps * JUMPS_FROM >= 1:
        _hold_effects(chain)
    return _windows(chain, sweeps)


def _hold_effects(chain: Chain) -> None:
    """Covariates wait until the indicators have settled. Otherwise they learn from the start that
    all of one party changed, and that party comes loose from the scale for good."""
    for name in ("change_effect", "shift_effect"):
        chain.state.metric.hyper_scale[chain.target.coordinates.slices.get(name, slice(0))] = 0


def _windows(chain: Chain, sweeps: int) -> Iterator[Draws]:
    draws = empty_draws(chain.target, 1)
    for start, end in pairwise((0, *_WINDOW_ENDS, 1)):
        length = round(end * sweeps) - round(start * sweeps)
        directions = end >= _DIRECTIONS_FROM and not chain.target.bounded
        curvature = chain.curvature()
        for sweep in range(length):
            chain.advance(draws, gain=0.7 / (1 + sweep) ** 0.6)
            left = length - 1 - sweep
            if end < 1 and left % _SWEEPS_PER_LOOK == 0 and left < 0.9 * length:
                with THREADS.limit(limits=1):
                    curvature.observe()
                    if left == 0:
                        _retune(chain, curvature, end, directions=directions)
            yield draws


def _retune(chain: Chain, curvature: Curvature, done: float, *, directions: bool) -> None:
    turns = chain.target.dims > 1 and not chain.target.bounded
    if turns and done <= _TURN_UNTIL:
        _turn_frame(chain)
        curvature = chain.curvature()
        curvature.observe()
    _tune(chain, curvature, done)
    if done < _DIRECTIONS_FROM:
        _hold_effects(chain)
    if directions:
        chain.set_directions(chain.slow_directions(curvature))
    if turns and done >= _TURN_UNTIL:
        # From now on, hold the frame to the tuned positions in the dimensions that votes determine.
        frame = chain.state.frame
        frame.reference[:] = curvature["reference"]
        least = max(1, _LEAST_INFORMATION / len(chain.current.legislator_prior))
        is_held = np.logical_and.accumulate(curvature["strength"] > least)
        frame.concentration[:] = _CONCENTRATION * is_held
        frame.residual[:] = np.eye(chain.target.dims)


def _turn_frame(chain: Chain) -> None:
    """Put the frame on the principal axes of the discriminations, the strongest first."""
    frame = chain.state.frame
    slopes = frame.colouring.T @ chain.current.values.motions[chain.target.slopes]
    frame.orientation[:] = np.linalg.eigh(slopes @ slopes.T)[1][:, ::-1]
    frame.axes[:] = frame.colouring @ frame.orientation
    frame.inverse[:] = np.linalg.inv(frame.axes)


def _tune(chain: Chain, curvature: Curvature, done: float) -> None:
    target, metric, of_motions = chain.target, chain.state.metric, curvature["motion"]
    if target.bounded:
        of_motions = of_motions * np.eye(target.terms)
    metric.tuned.root[:] = np.linalg.cholesky(of_motions, upper=True).transpose(1, 2, 0)
    metric.damping[:] = np.sqrt(np.minimum(1 + _WALL / of_motions[:, 0, 0], _MOST_WEIGHT))
    metric.hyper_scale[:] = target.hyper_mask(frame=False) / np.sqrt(curvature["hyper"] + 1e-8)
    chain.tune(curvature, done)
