"""A normal approximation to the posterior, and the points at which it is averaged over."""

from typing import NamedTuple

import numpy as np

from idealpoint.models.kernel.passes import Floats


class State(NamedTuple):
    """Means are by term and item, or by dimension and record.

    A *root* lists, along one more leading axis, the axes of each distribution: the covariance is
    the sum of their outer products. A *step* leads to a position from the one before it in the
    career, or else from the origin.
    """

    items: Floats
    item_root: Floats
    positions: Floats
    position_root: Floats
    step_root: Floats
    hypers: Floats

    def mapped(self, matrix: Floats, shift: Floats) -> "State":
        """With positions at ``matrix @ position + shift``, and every vote as probable as before."""
        of_items, slopes = np.eye(len(self.items)), slice(1, len(shift) + 1)
        of_items[slopes, slopes] = np.linalg.inv(matrix).T
        of_items[0, slopes] = -shift @ of_items[slopes, slopes]
        return State(
            of_items @ self.items,
            of_items @ self.item_root,
            matrix @ self.positions + shift[:, None],
            matrix @ self.position_root,
            matrix @ self.step_root,
            self.hypers,
        )


def combined(weights: Floats, arrays: Floats) -> Floats:
    """For each row of `weights`, that combination of the arrays along the first axis."""
    return (weights @ arrays.reshape(len(arrays), -1)).reshape(len(weights), *arrays.shape[1:])
