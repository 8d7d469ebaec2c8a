"""The frame's orientation: an auxiliary variable that lets tuning follow a turning posterior.

The hyperparameters give the frame an origin and units, but with several dimensions the chamber also
turns. Its `bearing` is the orthogonal matrix from the whitened positions to those of warm-up. The
frame cannot be the bearing itself, since a trajectory changes that, and its metric must not. So the
frame's `orientation` is ``bearing @ slip``, where `slip` is an orthogonal matrix near the identity,
independent of everything else under the target. Affine moves hold the slip; the other moves hold
the orientation, and answer for the slip's density.
"""

import numpy as np
from numpy.random import Generator

from idealpoint.inference.moves.calls import accepts, dot, multiply
from idealpoint.inference.moves.state import Frame
from idealpoint.models.kernel.jit import inlined, kernel
from idealpoint.models.kernel.passes import Floats

_SLIP_STEP = 0.25


@kernel
def _take_bearing(frame: Frame, positions: Floats) -> None:
    """Orthonormalise the whitened positions' covariances with the reference, column by column."""
    dims, bearing = len(positions), frame.bearing
    for axis in range(dims):
        for dim in range(dims):
            bearing[dim, axis] = dot(positions[dim], frame.reference[axis])
        for dim in range(dims - 1, -1, -1):
            bearing[dim, axis] *= frame.whitening[dim, dim]
            for earlier in range(dim):
                bearing[dim, axis] += frame.whitening[dim, earlier] * bearing[earlier, axis]
        for earlier in range(axis + 1):
            overlap = 0.0
            for dim in range(dims):
                overlap += bearing[dim, earlier] * bearing[dim, axis]
            for dim in range(dims):
                if earlier < axis:
                    bearing[dim, axis] -= overlap * bearing[dim, earlier]
                else:
                    bearing[dim, axis] /= np.sqrt(overlap)


@inlined
def _log_slip_density(frame: Frame) -> float:
    result = 0.0
    for axis in range(len(frame.firmness)):
        result += frame.firmness[axis] * frame.slip[axis, axis]
    return result


@kernel
def measure_slip(frame: Frame, positions: Floats) -> float:
    """Set the slip that the held orientation implies at `positions`; return its log density."""
    if frame.firmness[0] == 0:
        return 0.0
    _take_bearing(frame, positions)
    multiply(frame.bearing, frame.orientation, frame.slip, True)
    return _log_slip_density(frame)


@kernel
def orient(frame: Frame, positions: Floats) -> None:
    """Set the orientation, and the frame's axes, that the held slip implies at `positions`."""
    if frame.firmness[0] > 0:
        _take_bearing(frame, positions)
        multiply(frame.bearing, frame.slip, frame.orientation, False)
    multiply(frame.colouring, frame.orientation, frame.axes, False)
    multiply(frame.orientation, frame.whitening, frame.inverse, True)


@inlined
def _turn(matrix: Floats, one: int, other: int, angle: float) -> None:
    for row in range(len(matrix)):
        first, second = matrix[row, one], matrix[row, other]
        matrix[row, one] = np.cos(angle) * first + np.sin(angle) * second
        matrix[row, other] = np.cos(angle) * second - np.sin(angle) * first


@kernel
def move_slip(frame: Frame, rng: Generator) -> None:
    """A random-walk turn in each plane that holds a dimension with a bearing."""
    for one in range(len(frame.firmness)):
        for other in range(one + 1, len(frame.firmness) if frame.firmness[one] > 0 else 0):
            angle, before = _SLIP_STEP * rng.standard_normal(), _log_slip_density(frame)
            _turn(frame.slip, one, other, angle)
            if not accepts(rng, _log_slip_density(frame) - before):
                _turn(frame.slip, one, other, -angle)
