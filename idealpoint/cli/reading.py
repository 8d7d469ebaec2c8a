"""The flags that every command on votes shares: how to read them and how to group them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Group, Parameter

from idealpoint.cli.terminal import console
from idealpoint.errors import InputError

if TYPE_CHECKING:
    from idealpoint.data.votes import Votes

_LAYOUT = Parameter(group=Group("Reading the votes", sort_key=10))
_SELECTION = Parameter(group=Group("Selecting votes", sort_key=11))
_CODES = Parameter(allow_leading_hyphen=True)


@Parameter(name="*", negative="", show_default=False)
@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read votes, and which to keep.

    Parameters
    ----------
    legislator
        The column that identifies the legislator, or several with commas.
    motion
        The column that identifies the motion, or several with commas.
    vote
        The column of a long table that holds the vote.
    name
        The column that holds the legislator's name, or several with commas.
    party
        The column that holds the party.
    date
        The column that holds the date of each motion.
    bill
        The column that holds the bill of each motion.
    attributes
        Columns of a wide table that hold no votes, with commas.
    transpose
        The members are columns and the motions are rows.
    yea
        More codes that mean yea, with commas.
    nay
        More codes that mean nay, as in `--nay no,abstain`.
    abstain
        More codes for an abstention.
    missing
        More codes that mean no vote.
    not_in_office
        Codes for a member who was not in office.
    members
        A table of legislators' attributes, joined by id.
    motions
        A table of motions' attributes, joined by id.
    separate_files
        The same motion id in two files means two motions.
    day_first
        Whether 01/02/2003 is in February or January, where the dates do not show it.
    encoding
        A text encoding other than UTF-8, UTF-16 or Windows-1252.
    sheet
        The sheet of a workbook, or the object in an R file.
    join
        Ids that are one person, as in `--join 14240=94240`. May be repeated. `--join all` joins
        every set that the account names as likely.
    kind
        Fill the column `kind`, as in `--kind passage=pass,concur --kind "other=*"`. The first kind
        with a word that occurs in the text wins.
    kind_from
        The column that `--kind` reads; by default `vote_question`.
    same_motions
        A file with two columns of motion ids, or a column of the motions, that says which are the
        same question. They then share their parameters, which pins the scale across time.
    called
        What reports call a member, such as `justice`. By default `legislator`, unless the column of
        members is named for countries, justices or judges.
    where
        Keep what meets a condition, such as `chamber=House` or `"date>=2001-05-24"`. May be
        repeated.
    min_votes
        Drop legislators with fewer votes. By default 25, or fewer in a small file.
    min_minority
        Drop motions whose losing side has a smaller share, such as 0.025.
    min_voters
        Drop motions with fewer yeas and nays, such as those of committees.
    keep_president
        Keep the President's announced positions in Voteview's data.
    """

    legislator: Annotated[tuple[str, ...], _LAYOUT] = ()
    motion: Annotated[tuple[str, ...], _LAYOUT] = ()
    vote: Annotated[str | None, _LAYOUT] = None
    name: Annotated[tuple[str, ...], _LAYOUT] = ()
    party: Annotated[str | None, _LAYOUT] = None
    date: Annotated[str | None, _LAYOUT] = None
    bill: Annotated[str | None, _LAYOUT] = None
    attributes: Annotated[tuple[str, ...], _LAYOUT] = ()
    transpose: Annotated[bool, _LAYOUT] = False
    yea: Annotated[tuple[str, ...], _LAYOUT, _CODES] = ()
    nay: Annotated[tuple[str, ...], _LAYOUT, _CODES] = ()
    abstain: Annotated[tuple[str, ...], _LAYOUT, _CODES] = ()
    missing: Annotated[tuple[str, ...], _LAYOUT, _CODES] = ()
    not_in_office: Annotated[tuple[str, ...], _LAYOUT, _CODES] = ()
    members: Annotated[Path | None, _LAYOUT] = None
    motions: Annotated[Path | None, _LAYOUT] = None
    separate_files: Annotated[bool, _LAYOUT] = False
    day_first: Annotated[bool | None, _LAYOUT, Parameter(negative="--month-first")] = None
    encoding: Annotated[str | None, _LAYOUT] = None
    sheet: Annotated[str | None, _LAYOUT] = None
    join: Annotated[tuple[str, ...], _LAYOUT] = ()
    kind: Annotated[tuple[str, ...], _LAYOUT] = ()
    kind_from: Annotated[str, _LAYOUT] = "vote_question"
    same_motions: Annotated[str | None, _LAYOUT] = None
    called: Annotated[str | None, _LAYOUT] = None
    where: Annotated[tuple[str, ...], _SELECTION] = ()
    min_votes: Annotated[int | None, _SELECTION] = None
    min_minority: Annotated[float, _SELECTION] = 0.0
    min_voters: Annotated[int, _SELECTION] = 1
    keep_president: Annotated[bool, _SELECTION] = False

    def read(self, sources: Sequence[str | Path], *, large: bool = False) -> "Votes":
        """Read the votes that the command was given."""
        # Imported here so that --help need not wait for pandas.
        from idealpoint.data.rollcalls.read import read_votes

        options = {field.name: getattr(self, field.name) for field in fields(self)}
        kinds = _kinds(options.pop("kind"))
        return read_votes(*sources, kinds=kinds, large=large, **options)


@Parameter(name="*", negative="", show_default=False, group=Group("Groups of votes", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class Grouping:
    """How to put the motions in groups.

    Parameters
    ----------
    split
        The date or roll number that opens a later period. May be repeated.
    every
        One period for each month, quarter, year or Congress.
    over
        A column whose values are ordered periods, such as a court's terms.
    by
        A column whose values are unordered kinds of vote.
    """

    split: tuple[str, ...] = ()
    every: Literal["month", "quarter", "year", "congress"] | None = None
    over: str | None = None
    by: str | None = None

    def keywords(self, *, required: bool = False) -> dict[str, Any]:
        """The keyword arguments of `group_motions` that were given."""
        given = {
            field.name: value for field in fields(self) if (value := getattr(self, field.name))
        }
        if required and not given:
            raise InputError(
                "Say how to group the votes: --split DATE, --every year, --over COLUMN or "
                "--by COLUMN."
            )
        return given


def print_account(votes: "Votes") -> None:
    """Print in a few lines what was read, how the codes were taken and what was left out."""
    from idealpoint.data.account import as_text, decisions, headline, reworded

    lines = reworded(votes, decisions(votes.provenance))
    console.print(as_text(f"Read {headline(votes)}", lines), soft_wrap=True)


def _kinds(rules: Sequence[str]) -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for rule in rules:
        kind, _, words = rule.partition("=")
        if not (kind and words):
            raise InputError(
                f"--kind {rule}: write a kind and its words, as in passage=pass,concur."
            )
        kinds.setdefault(kind.strip(), []).extend(word.strip() for word in words.split(","))
    return kinds
