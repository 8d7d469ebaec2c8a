"""The one way in for votes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from idealpoint.data.people import likely_same_people
from idealpoint.data.provenance import Account
from idealpoint.data.rollcalls.assemble import assemble
from idealpoint.data.rollcalls.codes import Codes
from idealpoint.data.rollcalls.layouts import read_ballots
from idealpoint.data.rollcalls.options import Options
from idealpoint.data.rollcalls.sources import find_sources
from idealpoint.data.same_motions import with_same_motions
from idealpoint.data.selection import Where, select_votes
from idealpoint.data.tables.cells import cell_text, name_key
from idealpoint.data.tables.read import TableSource
from idealpoint.data.votes import Votes
from idealpoint.errors import option
from idealpoint.wording import LEGISLATOR, counted, listing

type Names = str | Sequence[str]
type CodeList = str | float | Sequence[str | float]

_CALLED = {"country": "country", "ccode": "country", "justice": "justice", "judge": "judge"}


def read_votes(
    *sources: TableSource | Iterable[TableSource],
    legislator: Names = (),
    motion: Names = (),
    vote: str | None = None,
    name: Names = (),
    party: str | None = None,
    date: str | None = None,
    bill: str | None = None,
    attributes: Names = (),
    transpose: bool = False,
    yea: CodeList = (),
    nay: CodeList = (),
    abstain: CodeList = (),
    missing: CodeList = (),
    not_in_office: CodeList = (),
    members: TableSource | None = None,
    motions: TableSource | None = None,
    separate_files: bool = False,
    day_first: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    join: str | Sequence[str | Sequence[str | int]] = (),
    kinds: Mapping[str, Names] | None = None,
    kind_from: str = "vote_question",
    same_motions: TableSource | None = None,
    called: str | None = None,
    keep_president: bool = False,
    where: Where = (),
    min_votes: int | None = None,
    min_minority: float = 0.0,
    min_voters: int = 1,
    large: bool = False,
) -> Votes:
    """Read roll-call votes from one or more files, as one data set joined on person.

    Parameters
    ----------
    *sources
        Voteview names such as `"S107"`, Voteview or `.ord` files, long or wide tables in any usual
        format, folders of such files, or DataFrames.
    legislator, motion, vote, name, party, date, bill
        The columns that hold these, where their names are not recognised. Several columns may
        together identify a legislator or a motion, or make a name.
    attributes
        Columns of a wide table that look like votes but are not.
    transpose
        Whether a wide table has members as columns and motions as rows.
    yea, nay, abstain, missing, not_in_office
        Codes to add to the known ones, or to give another meaning. Numbers that fit no known
        scheme must all be given.
    members, motions
        Tables of attributes to join by id. Publishers' own are found beside the votes.
    separate_files
        Whether the same motion id in two files means two motions.
    day_first
        Whether 01/02/2003 is in February. Needed only where the dates do not show it.
    encoding, sheet
        A text encoding other than UTF-8, UTF-16 or Windows-1252; a workbook's sheet.
    join
        Ids that are one person, as `[(14240, 94240)]` or `"14240=94240"`. The first id is kept.
        `"all"` joins every set that the account names as likely.
    kinds, kind_from
        Sort the motions into kinds by the words in a column, as `with_kinds` does.
    same_motions
        A table of pairs of motion ids, or a column, that says which motions are the same question,
        as for `with_same_motions`.
    called
        What reports call a member, such as `"justice"` or `"alderman/aldermen"`. By default a
        legislator, unless the column of members is named for countries, justices or judges.
    keep_president
        Whether to keep the President's announced positions in Voteview's data.
    where, min_votes, min_minority, min_voters
        What to keep, as in `select_votes`.
    large
        Whether to allow more pairs of a legislator and a motion than can be sampled, for
        `scale_mode`.

    Returns
    -------
    Votes
        Printing it shows how the sources were understood and what was left out.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"name": ["Bo", "Ann"], "v1": ["Yes", "No"], "v2": ["Absent", "Aye"]})
    >>> read_votes(table).matrix.tolist()
    [[-1, 1], [1, 0]]
    """
    codes = {
        "yea": yea,
        "nay": nay,
        "abstained": abstain,
        "missing": missing,
        "not in office": not_in_office,
    }
    joins = [
        _listed(ids.split("=") if isinstance(ids, str) else ids)
        for ids in ([join] if isinstance(join, str) else join)
    ]
    options = Options(
        legislator=_listed(legislator),
        motion=_listed(motion),
        vote=vote,
        name=_listed(name),
        party=party,
        date=date,
        bill=bill,
        attributes=_listed(attributes),
        transpose=transpose,
        codes=Codes.from_lists({meaning: _listed(own) for meaning, own in codes.items()}),
        members=members,
        motions=motions,
        separate_files=separate_files,
        day_first=day_first,
        encoding=encoding,
        sheet=sheet,
        joins=[ids for ids in joins if ids != ("all",)],
        kinds=kinds,
        kind_from=kind_from,
        keep_president=keep_president,
        where=where,
        large=large,
    )
    account = Account()
    files = read_ballots(find_sources(sources, account), options, account)
    if ("all",) in joins:
        apart = assemble(files, options, Account())
        likely = likely_same_people(apart.legislators, apart.matrix)
        options = replace(options, joins=[*options.joins, *likely])
    votes = assemble(files, options, account)
    account.notes += _hints(votes)
    called = _called(files[0].keyed_by) if called is None else called.strip()
    votes = replace(votes, provenance=account.provenance(), called=called)
    votes = select_votes(
        votes, min_votes=min_votes, min_minority=min_minority, min_voters=min_voters
    )
    return votes if same_motions is None else with_same_motions(votes, same_motions)


def _called(columns: Sequence[str]) -> str:
    fitting = (word for key, word in _CALLED.items() for name in columns if key in name_key(name))
    return next(fitting, LEGISLATOR)


def _hints(votes: Votes) -> Iterator[str]:
    if likely := likely_same_people(votes.legislators, votes.matrix):
        pairs = ["=".join(ids) for ids in likely]
        names = (f"{votes.legislators['name'][ids[0]]} ({'='.join(ids)})" for ids in likely)
        yield (
            f"{counted(len(likely), 'names')} with ids that never voted on the same motion: "
            f"{listing(names, 4)}. If each is one person, add {option('join', 'all')}; "
            f"{option('join', pairs[0])} joins one."
        )
    if votes.spells:
        yield (
            f"These change over time, and the table of legislators has the latest value: "
            f"{listing(votes.spells.table.columns[1:], 20)}. Votes.over_time gives them all."
        )


def _listed(values: object) -> tuple[str, ...]:
    """Text is left as it was typed: `6,0` is two codes, though in a cell it would be a number."""
    several = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return tuple(one.strip() if isinstance(one, str) else cell_text(one) for one in several)
