"""Long tables: one row for each vote of each legislator."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from idealpoint.data import columns as known
from idealpoint.data import limits
from idealpoint.data.ballots import Ballots
from idealpoint.data.columns import Columns, find_column, find_columns, first_known, joined_text
from idealpoint.data.provenance import LeftOut
from idealpoint.data.text import listing, name_key
from idealpoint.errors import InputError

# These may change during a career, or tell apart motions that share a number.
_PERSONAL = ("name", "party", "state")
_QUALIFYING = ("chamber", "congress", "session", "date")


def is_long(header: Sequence[str], named: Columns) -> bool:
    """Whether a header has one column for the votes, or columns for both who and what."""
    has_both = first_known(header, known.PERSONS) and first_known(header, known.MOTIONS)
    return bool(named.vote or first_known(header, known.VOTES) or has_both)


def read_long(name: str, stem: str, table: pd.DataFrame, named: Columns) -> Ballots:
    """Read a table of categorical text. With no column for the motion, the file is one motion."""
    who, what, vote = _key_columns(name, table, named)
    table, left_out = _without_remarks(name, table, who, what, vote)
    others = [column for column in table.columns if column not in (*who, *what, vote)]
    personal = _present(others, _PERSONAL)
    personal += [find_column(table.columns, named.party, "--party")] if named.party else []
    qualifying = _present(others, _QUALIFYING)
    rows, legislators = distinct_rows(table, list(dict.fromkeys([*who, *personal])))
    columns, motions = distinct_rows(table, [*what, *qualifying])
    limits.check_size(name, len(distinct_rows(legislators, who)[1]), limits.MAX_LEGISLATORS, "ids")
    unused = []
    for column in (other for other in others if other not in (*personal, *qualifying)):
        if (values := _value_of_each(table[column], columns, len(motions))) is not None:
            motions[column] = values
        elif (values := _value_of_each(table[column], rows, len(legislators))) is not None:
            legislators[column] = values
        else:
            unused.append(column)
    legislators["id"] = joined_text(legislators, who)
    motions["motion"] = joined_text(motions, what) if what else stem
    layout = (
        f"long table (legislator: {', '.join(who)}; "
        f"motion: {', '.join(what) or 'the file'}; vote: {vote})"
    )
    note = f"Columns that describe neither a legislator nor a motion are unused: {listing(unused)}."
    return Ballots(
        name,
        layout,
        legislators,
        motions,
        rows,
        columns,
        table[vote].cat.codes.to_numpy(np.int32),
        list(table[vote].cat.categories),
        left_out=left_out,
        notes=(note,) if unused else (),
    )


def distinct_rows(
    table: pd.DataFrame, columns: Sequence[str]
) -> tuple[NDArray[np.int32], pd.DataFrame]:
    """Number the distinct combinations of some columns, and list them as text."""
    numbers = np.zeros(len(table), np.int64)
    for column in columns:
        values = table[column].astype("category").cat
        numbers = pd.factorize(numbers * len(values.categories) + values.codes.to_numpy())[0]
    examples = np.zeros(numbers.max(initial=-1) + 1, np.int64)
    examples[numbers] = np.arange(len(table))
    distinct = table[list(columns)].iloc[examples].astype("str").reset_index(drop=True)
    return numbers.astype(np.int32), distinct


def _present(columns: Sequence[str], standard: Sequence[str]) -> list[str]:
    return [found for name in standard if (found := first_known(columns, known.STANDARD[name]))]


def _key_columns(
    name: str, table: pd.DataFrame, named: Columns
) -> tuple[list[str], list[str], str]:
    header = list(table.columns)
    # LegiScan's `vote` is a number in which 2 is nay; its `vote_desc` has the words.
    words = ["votedesc"] if first_known(header, ["peopleid"]) else []
    vote = named.vote or first_known(header, [*words, *known.VOTES])
    who = named.legislator or ((found,) if (found := known.person_column(table)) else ())
    for flag, value in (("vote", vote), ("legislator", who)):
        if not value:
            raise InputError(
                f"{name}: no column is known to hold the {flag}. "
                f"Name it with --{flag}; the columns are {listing(header, 30)}."
            )
    vote = find_column(header, str(vote), f"{name}, --vote")
    persons = find_columns(header, who, f"{name}, --legislator")
    free = [column for column in header if column not in (*persons, vote)]
    what = named.motion or ((found,) if (found := first_known(free, known.MOTIONS)) else ())
    if not what and table.duplicated(persons).mean() > 0.25:
        raise InputError(
            f"{name}: no column is known to hold the motion. "
            f"Name it with --motion; the columns are {listing(header, 30)}."
        )
    motions = find_columns(header, what, f"{name}, --motion")
    if len({*persons, *motions, vote}) <= len(persons) + len(motions):
        raise InputError(f"{name}: the legislator, motion and vote need a different column each.")
    return persons, motions, vote


def _without_remarks(
    name: str, table: pd.DataFrame, who: list[str], what: list[str], vote: str
) -> tuple[pd.DataFrame, tuple[LeftOut, ...]]:
    """Drop headings, totals and footnotes; refuse a vote that lacks its legislator or motion."""
    nobody = table[who].eq("").all(axis=1)
    nothing = table[what].eq("").all(axis=1) & bool(what)
    first = table.iloc[:, 0]
    totals = [text for text in first.cat.categories if name_key(text) in known.TOTALS]
    remark = ((nobody | nothing) & table[vote].eq("")) | (nobody & nothing) | first.isin(totals)
    for lacking, part in ((nobody & ~remark, "legislator"), (nothing & ~remark, "motion")):
        if lacking.any():
            raise InputError(
                f"{name}, row {lacking.idxmax()}: a vote has no {part}. "
                "Fill in the cell or delete the row."
            )
    if remark.all():
        raise InputError(f"{name} has a header but no votes.")
    if not remark.any():
        return table, ()
    rows = tuple(f"{name}, row {number}" for number in table.index[remark][:100])
    return table[~remark], (LeftOut("rows", int(remark.sum()), "not votes", rows),)


def _value_of_each(column: pd.Series, owners: NDArray[np.int32], count: int) -> pd.Index | None:
    """Each owner's one value in a column, or None if some owner has two. Blanks say nothing."""
    texts = column.cat.categories.append(pd.Index([""]))
    written = column.ne("").to_numpy()
    codes, owners = column.cat.codes.to_numpy()[written], owners[written]
    values = np.full(count, -1, np.int32)
    values[owners] = codes
    return texts[values] if np.array_equal(values[owners], codes) else None
