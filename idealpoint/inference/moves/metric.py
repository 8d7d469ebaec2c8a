"""The linear map from whitened momenta to velocities, and its transpose for forces.

Any such map gives a valid trajectory, provided that it does not depend on what the trajectory
moves. This one depends on the tuning, the frame and the indicators.
"""

import numpy as np

from idealpoint.inference.moves.calls import fill
from idealpoint.inference.moves.state import Frame, Metric, Point, Tuning, Vector
from idealpoint.models.kernel.jit import kernel
from idealpoint.models.kernel.passes import Floats
from idealpoint.models.kernel.tiles import Integers


@kernel
def carry_roots(tuned: Floats, frame: Frame, root: Floats) -> None:
    """Express each motion's curvature factor in the current origin and units."""
    terms, _, motions = root.shape
    for row in range(terms):
        for column in range(row, terms):
            for motion in range(motions):
                root[row, column, motion] = 0.0
            for inner in range(row, column + 1):
                if inner > 0:
                    weight = frame.axes[column - 1, inner - 1]
                else:
                    weight = frame.centre[column - 1] if column > 0 else 1.0
                for motion in range(motions):
                    root[row, column, motion] += weight * tuned[row, inner, motion]


@kernel
def scale_motions(metric: Metric, point: Point) -> None:
    root, inverse = metric.root, metric.inverse_diagonal
    terms, _, motions = root.shape
    for motion in range(motions):
        inverse[0, motion] = 1 / root[0, 0, motion]
    for term in range(1, terms):
        for motion in range(motions):
            inverse[term, motion] = root[term, term, motion] ** 2
        # Curvature that an earlier dimension would absorb stays here if that one is in the spike.
        for earlier in range(1, term):
            for motion in range(motions):
                idle = 1 - point.relevant[earlier - 1, motion]
                inverse[term, motion] += idle * root[earlier, term, motion] ** 2
        for motion in range(motions):
            inverse[term, motion] = point.relevant[term - 1, motion] / np.sqrt(
                inverse[term, motion]
            )


@kernel
def scale_positions(
    metric: Metric, tuning: Tuning, leader: Integers, career_start: Integers, increments: bool
) -> None:
    fill(metric.block_sums, 0.0)
    for dim in range(len(metric.block_sums)):
        of_position, of_increment = tuning.prior_precision[0, dim], tuning.prior_precision[1, dim]
        for seat in range(len(leader)):
            metric.block_sums[dim, leader[seat]] += tuning.seat_precision[dim, seat]
            metric.seat_root[dim, seat] = np.sqrt(tuning.seat_precision[dim, seat])
        for legislator in range(len(career_start) - 1):
            first, last = career_start[legislator], career_start[legislator + 1] - 1
            for seat in range(first, last + 1):
                block, prior = leader[seat], of_position
                if increments:
                    prior = of_position if block == first else of_increment
                    prior += of_increment * (block != leader[last])
                of_votes = metric.block_sums[dim, block]
                metric.block_scale[dim, seat] = 1 / np.sqrt(of_votes * (of_votes + prior))


@kernel
def colour_motions(metric: Metric, values: Floats) -> None:
    """From whitened momenta to velocities, in place."""
    terms, motions = values.shape
    for term in range(terms - 1, -1, -1):
        for later in range(term + 1, terms):
            for motion in range(motions):
                values[term, motion] -= metric.root[term, later, motion] * values[later, motion]
        for motion in range(motions):
            values[term, motion] *= metric.inverse_diagonal[term, motion]


@kernel
def whiten_motions(metric: Metric, values: Floats) -> None:
    """The transpose of `colour_motions`."""
    terms, motions = values.shape
    for term in range(terms):
        for earlier in range(term):
            for motion in range(motions):
                values[term, motion] -= metric.root[earlier, term, motion] * values[earlier, motion]
        for motion in range(motions):
            values[term, motion] *= metric.inverse_diagonal[term, motion]


@kernel
def _share(metric: Metric, leader: Integers, values: Floats) -> None:
    """Give every seat the scaled sum over the seats with which it shares a position."""
    for dim in range(len(values)):
        for seat in range(len(leader)):
            if leader[seat] != seat:
                values[dim, np.uint64(leader[seat])] += values[dim, seat]
        for seat in range(len(leader) - 1, -1, -1):
            values[dim, seat] = values[dim, np.uint64(leader[seat])] * metric.block_scale[dim, seat]


@kernel
def colour(metric: Metric, axes: Floats, leader: Integers, scale: Floats, vector: Vector) -> None:
    """From whitened momenta to velocities, in place. `scale` is that of the hyperparameters."""
    colour_motions(metric, vector.motions)
    values = vector.positions
    for index in range(values.size):
        values.flat[index] *= metric.seat_root.flat[index]
    _share(metric, leader, values)
    for dim in range(len(values) - 1, -1, -1):
        for seat in range(len(leader)):
            values[dim, seat] *= axes[dim, dim]
        for earlier in range(dim):
            for seat in range(len(leader)):
                values[dim, seat] += axes[dim, earlier] * values[earlier, seat]
    for index in range(len(scale)):
        vector.hypers[index] *= scale[index]


@kernel
def whiten(metric: Metric, axes: Floats, leader: Integers, scale: Floats, vector: Vector) -> None:
    """The transpose of `colour`: from forces to changes of the whitened momenta."""
    whiten_motions(metric, vector.motions)
    values = vector.positions
    for dim in range(len(values)):
        for seat in range(len(leader)):
            values[dim, seat] *= axes[dim, dim]
        for later in range(dim + 1, len(values)):
            for seat in range(len(leader)):
                values[dim, seat] += axes[later, dim] * values[later, seat]
    _share(metric, leader, values)
    for index in range(values.size):
        values.flat[index] *= metric.seat_root.flat[index]
    for index in range(len(scale)):
        vector.hypers[index] = vector.hypers[index] * scale[index] if scale[index] else 0.0
