"""Groups of motions: ordered periods or unordered kinds of vote."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from idealpoint.data.votes import Votes
from idealpoint.errors import InputError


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

    def __post_init__(self) -> None:
        labels = (self.labels,) if isinstance(self.labels, str) else tuple(map(str, self.labels))
        if len(set(labels)) != len(labels) or not labels:
            raise InputError(f"The groups need different labels; they are {list(labels)}.")
        codes = np.asarray(self.of_motion)
        allowed = f"a list of whole numbers from 0 to {len(labels) - 1}, each a place in labels"
        if codes.ndim != 1 or codes.dtype.kind not in "biuf":
            raise InputError(f"of_motion must be {allowed}.")
        if (stray := ~np.isin(codes, range(len(labels)))).any():
            raise InputError(
                f"of_motion[{stray.argmax()}] is {codes[stray][0]}, but it must be {allowed}. "
                "Leave out the motions that have no group, with Votes.take."
            )
        if empty := [label for code, label in enumerate(labels) if code not in codes]:
            raise InputError(f"No motion is in the group {empty[0]!r}. Leave its label out.")
        object.__setattr__(self, "labels", labels)
        object.__setattr__(self, "of_motion", codes.astype(np.int64))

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
        """Count each legislator's votes in each group."""
        voted = votes.voted
        own = (voted.compress(self.of_motion == group, axis=1) for group in range(len(self)))
        return np.stack([each.sum(axis=1) for each in own], axis=1)

    def shared_questions(self, votes: Votes) -> NDArray[np.int64]:
        """For each two groups, the number of questions that were put in both."""
        asked = np.zeros((len(self), len(self.of_motion)), np.float32)
        asked[self.of_motion, votes.question] = 1
        return np.asarray(asked @ asked.T, np.int64)
