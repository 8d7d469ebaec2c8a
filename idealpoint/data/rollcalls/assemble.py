"""From the ballots of one or more files to one vote matrix, joined on person."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from idealpoint.data import limits
from idealpoint.data.answers import Answer, spanned
from idealpoint.data.grouping.kinds import with_kinds
from idealpoint.data.people import PRESIDENT
from idealpoint.data.provenance import Account
from idealpoint.data.rollcalls.ballots import Ballots
from idealpoint.data.rollcalls.codes import MEANINGS, SIDES, Codes, abstention_note, unknown_codes
from idealpoint.data.rollcalls.options import Options
from idealpoint.data.rollcalls.registers import (
    all_legislators,
    check_ids_recur,
    motion_register,
    person_register,
    spells_of,
)
from idealpoint.data.selection import drop, meeting
from idealpoint.data.tables.cells import natural_key
from idealpoint.data.votes import Votes
from idealpoint.errors import InputError, option
from idealpoint.wording import listing

type Positions = NDArray[np.int32]

# A cell with no ballot has the rank 0.
_RANKS = {meaning: rank for rank, meaning in enumerate(MEANINGS, start=1)}
_ANSWER_OF_RANK = np.array(
    [*[Answer.NOT_IN_OFFICE] * 3, Answer.ABSENT, Answer.ABSTAINED, Answer.NAY, Answer.YEA], np.int8
)


def assemble(files: Sequence[Ballots], options: Options, account: Account) -> Votes:
    """Decode the ballots and put them in a matrix whose order does not depend on the files'.

    Motions and legislators are selected first, so that a part of a very large file can be read.
    """
    name = listing((file.name for file in files), 3)
    rows, columns, ranks = _decoded(files, options.codes, account)
    check_ids_recur(files)
    people = all_legislators(files)
    motions, motion_of = _selected_motions(*motion_register(name, files, options), options, account)
    columns = motion_of[columns]
    rows, columns, ranks = _only(columns >= 0, rows, columns, ranks)
    last_votes = np.full(len(people), -1, np.int32)
    np.maximum.at(last_votes, rows, np.where(ranks >= _RANKS["nay"], columns, -1))
    persons, ids = person_register(people, options.joins, last_votes, account)
    voted = persons.index.isin(ids[last_votes >= 0])
    persons = _selected_persons(persons, voted, motions, options, account)
    limits.check_chamber_size(name, len(persons), len(motions), large=options.large)
    person_of = persons.index.get_indexer(ids).astype(np.int32)
    rows, columns, ranks = _only((person_of >= 0)[rows], rows, columns, ranks)
    cells = np.zeros((len(persons), len(motions)), np.int8)
    places = person_of[rows] * np.int32(len(motions)) + columns  # within the limit on cells
    np.maximum.at(cells.ravel(), places, ranks)
    stands = cells.ravel()[places] == ranks
    del places
    recorded = ranks >= _RANKS["absent"]
    for column in np.unique(columns[recorded & ~stands]):
        own = recorded & (columns == column)
        ballots = people.iloc[rows[own]].assign(person=ids, rank=ranks[own])
        _check_one_vote(name, ballots, motions.index[column], several_files=len(files) > 1)
    recorded &= stands
    repeats = recorded.sum() - np.count_nonzero(cells >= _RANKS["absent"])
    account.leave_out("votes", "repeated exactly, so counted once", count=int(repeats))
    # Where each party spell has a row, an absence may only mean that the spell had not begun.
    shows_spell = recorded & ((ranks > _RANKS["absent"]) | files[0].is_voteview)
    spells = spells_of(people.set_axis(ids), rows[shows_spell], columns[shows_spell], motions.index)
    answers = _answers(cells, set(account.codes.values()))
    matrix = answers * (cells >= _RANKS["nay"])
    return Votes(matrix, persons, motions, answers=answers, spells=spells)


def _only(
    kept: NDArray[np.bool_], rows: Positions, columns: Positions, ranks: NDArray[np.int8]
) -> tuple[Positions, Positions, NDArray[np.int8]]:
    return (rows, columns, ranks) if kept.all() else (rows[kept], columns[kept], ranks[kept])


def _answers(cells: NDArray[np.int8], meanings: set[str]) -> NDArray[np.int8]:
    """Where the data give no reason for a gap, it is an absence if the legislator was serving."""
    unexplained = cells == _RANKS["missing"]
    if "absent" not in meanings:
        unexplained |= cells == 0
    answers: NDArray[np.int8] = _ANSWER_OF_RANK[cells]
    answers[unexplained & spanned(cells >= _RANKS["absent"])] = Answer.ABSENT
    return answers


def _decoded(
    files: Sequence[Ballots], codes: Codes, account: Account
) -> tuple[Positions, Positions, NDArray[np.int8]]:
    """Each ballot's places among all files' legislators and motions, and its rank."""
    counts = [file.code_counts() for file in files]
    # Files are judged together, since a file of one vote shows too few of the codes.
    schemes = [frozenset(file.published.items()) for file in files]
    totals = {scheme: Counter[str]() for scheme in schemes}
    for scheme, own in zip(schemes, counts, strict=True):
        totals[scheme] += own
    meanings = {scheme: codes.meanings(own, dict(scheme)) for scheme, own in totals.items()}
    rows, columns, ranks = [], [], []
    first_row = first_column = 0
    for file, scheme, own in zip(files, schemes, counts, strict=True):
        if own.keys() - meanings[scheme].keys():
            unknown = {c: count for c, count in totals[scheme].items() if c not in meanings[scheme]}
            raise _unknown(file, [code for code in own if code in unknown], unknown, codes)
        rank_of = [_RANKS.get(meanings[scheme].get(code, ""), 0) for code in file.code_texts]
        ranks.append(np.array(rank_of, np.int8)[file.codes])
        rows.append(file.rows + first_row)
        columns.append(file.columns + first_column)
        first_row += len(file.legislators)
        first_column += len(file.motions)
    found = {code: meaning for own in meanings.values() for code, meaning in own.items()}
    if meaning := next((side for side in SIDES if side not in found.values()), None):
        raise InputError(
            f"{files[0].name}: none of the codes ({listing(map(repr, found))}) is known to mean "
            f"{meaning}. Say which does with {option(meaning)}."
        )
    shown = sorted(found, key=lambda code: (-_RANKS[found[code]], natural_key(code)))
    account.codes = {code: found[code] for code in shown}
    account.notes += abstention_note(sum(totals.values(), Counter()), found)
    return np.concatenate(rows), np.concatenate(columns), np.concatenate(ranks)


def _unknown(file: Ballots, own: list[str], unknown: dict[str, int], codes: Codes) -> InputError:
    hint = ""
    if "wide" in file.layout:
        columns, others = file.odd_columns(own)
        hint = f" Name a column that holds no votes with {option('attributes')}."
        if columns and len(codes.meanings(others, file.published)) == len(others):
            hint = f" Or, for columns that hold no votes, add: {option('attributes', columns)}"
    return unknown_codes(file.first_place(min(own, key=unknown.__getitem__)), unknown, hint)


def _selected_motions(
    motions: pd.DataFrame, ids: pd.Series, options: Options, account: Account
) -> tuple[pd.DataFrame, Positions]:
    """The motions to keep, and the place among them of each of `ids`, or -1."""
    listed = Votes(np.zeros((0, len(motions)), np.int8), pd.DataFrame(), motions)
    if options.kinds:
        listed = with_kinds(listed, options.kind_from, options.kinds)
    listed = meeting(listed, options.where, only="motions")
    account.include(listed.provenance)
    return listed.motions, listed.motions.index.get_indexer(ids).astype(np.int32)


def _selected_persons(
    persons: pd.DataFrame,
    voted: NDArray[np.bool_],
    motions: pd.DataFrame,
    options: Options,
    account: Account,
) -> pd.DataFrame:
    listed = Votes(np.zeros((len(persons), 0), np.int8), persons, motions[:0])
    listed = drop(listed, "legislators", ~voted, "no votes")
    if not options.keep_president and "chamber" in persons:
        presidents = listed.legislators["chamber"].eq(PRESIDENT).to_numpy()
        listed = drop(listed, "legislators", presidents, "the President")
    listed = meeting(listed, options.where, only="legislators")
    account.include(listed.provenance)
    return listed.legislators


def _check_one_vote(name: str, ballots: pd.DataFrame, motion: str, *, several_files: bool) -> None:
    """Refuse a yea beside a nay, or a vote beside an absence in rows that are otherwise alike."""
    ballots = ballots.drop_duplicates()
    cast = ballots[ballots["rank"] >= _RANKS["nay"]].drop_duplicates(["person", "rank"])
    opposed = cast[cast.duplicated("person", keep=False)]
    if len(opposed) and opposed["id"].is_unique:
        raise InputError(
            f"The ids joined as {opposed['person'].iloc[0]} voted on opposite sides of motion "
            f"{motion}, so they are not one person."
        )
    twice = pd.concat([opposed, ballots[ballots.drop(columns="rank").duplicated()]])
    if len(twice):
        across = f" If each file numbers its motions anew, add {option('separate_files', True)}."
        raise InputError(
            f"{name}: {twice['name'].iloc[0] or twice['id'].iloc[0]} has two different votes on "
            f"motion {motion}. Delete the wrong one. If these are two members or two motions, name "
            f"the columns that tell them apart, as in {option('legislator', 'name,district')} or "
            f"{option('motion', 'bill,date')}. A code for time out of office is named "
            f"with {option('not_in_office')}.{across * several_files}"
        )
