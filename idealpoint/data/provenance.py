"""Where data came from, how it was understood, and what was left out."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Source:
    """One file that was read: its name without folders, its layout and its checksum."""

    name: str
    layout: str
    sha256: str = ""


@dataclass(frozen=True)
class LeftOut:
    """`count` of `what` (legislators, motions, rows, ...) were dropped for one reason."""

    what: str
    count: int
    reason: str
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Provenance:
    """The account that a reader gives. Plain values only, so that it is stored with a fit.

    Attributes
    ----------
    codes
        Each vote code as written in the source, and its meaning: yea, nay or missing.
    notes
        Other decisions in plain words, such as two ids that were joined.
    """

    sources: tuple[Source, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    codes: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def merged(entries: Iterable[LeftOut]) -> tuple[LeftOut, ...]:
    """Add up the entries that dropped the same sort of thing for the same reason."""
    alike: dict[tuple[str, str], list[LeftOut]] = {}
    for entry in entries:
        alike.setdefault((entry.what, entry.reason), []).append(entry)
    return tuple(
        LeftOut(
            what,
            sum(entry.count for entry in own),
            reason,
            tuple(name for entry in own for name in entry.names),
        )
        for (what, reason), own in alike.items()
    )
