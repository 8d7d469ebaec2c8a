"""Groups of motions: ordered periods or unordered kinds of vote."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from idealpoint.data.votes import Votes


@dataclass(frozen=True, eq=False, repr=False)
class Groups:
    """Each motion's group.

    Attributes
    ----------
    labels
        One unique name per group, in time order if `ordered`.
    of_motion
        For each motion, its position in `labels`.
    ordered
        Whether the groups are periods that follow each other.
    """

    labels: tuple[str, ...]
    of_motion: NDArray[np.int64]
    ordered: bool = True

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        sizes = zip(self.labels, np.bincount(self.of_motion, minlength=len(self)), strict=True)
        kind = "Periods" if self.ordered else "Kinds of vote"
        return f"{kind}, with their motions: " + ", ".join(f"{name} ({n:,})" for name, n in sizes)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The pairs of groups that are compared: neighbours if ordered, otherwise all."""
        count = len(self)
        if self.ordered:
            return [(first, first + 1) for first in range(count - 1)]
        return [(first, second) for first in range(count) for second in range(first + 1, count)]

    def votes_cast(self, votes: Votes) -> NDArray[np.int64]:
        """Count each legislator's yeas and nays in each group."""
        counts = [
            np.count_nonzero(votes.matrix[:, self.of_motion == group], axis=1)
            for group in range(len(self))
        ]
        return np.stack(counts, axis=1)
