"""What a user has said about some files of votes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from idealpoint.data.rollcalls.codes import Codes, Scheme
from idealpoint.data.selection import Where
from idealpoint.data.tables.read import TableSource


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `read_votes` that reading needs, and a publisher's codes."""

    legislator: tuple[str, ...] = ()
    motion: tuple[str, ...] = ()
    vote: str | None = None
    name: tuple[str, ...] = ()
    party: str | None = None
    date: str | None = None
    bill: str | None = None
    attributes: tuple[str, ...] = ()
    transpose: bool = False
    codes: Codes = field(default_factory=Codes)
    published: Scheme = field(default_factory=dict)
    members: TableSource | None = None
    motions: TableSource | None = None
    separate_files: bool = False
    day_first: bool | None = None
    encoding: str | None = None
    sheet: str | None = None
    joins: Sequence[Sequence[str]] = ()
    kinds: Mapping[str, str | Sequence[str]] | None = None
    kind_from: str = "vote_question"
    keep_president: bool = False
    where: Where = ()
    large: bool = False
