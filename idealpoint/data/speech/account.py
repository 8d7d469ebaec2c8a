"""A provenance that is filled in while a stream is read."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from idealpoint.data.provenance import LeftOut, Provenance, Source

_NAMES_KEPT = 1000


@dataclass
class Account:
    """What has been read, decided and left out so far."""

    sources: list[Source] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    _names: dict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))

    def leave_out(self, what: str, reason: str, name: str = "", count: int = 1) -> None:
        """Record that `count` of `what`, known as `name`, were not used."""
        self._counts[what, reason] += count
        if name and len(self._names[what, reason]) < _NAMES_KEPT:
            self._names[what, reason].add(name)

    def include(self, other: "Account") -> None:
        """Take in another file's account."""
        self.sources += other.sources
        self.notes += other.notes
        self._counts += other._counts
        for key, names in other._names.items():
            self._names[key] |= names

    def provenance(self) -> Provenance:
        """Return the finished account."""
        left_out = tuple(
            LeftOut(what, count, reason, tuple(sorted(self._names[what, reason])))
            for (what, reason), count in self._counts.items()
        )
        sources, notes = dict.fromkeys(self.sources), dict.fromkeys(self.notes)
        return Provenance(tuple(sources), left_out, notes=tuple(notes))
