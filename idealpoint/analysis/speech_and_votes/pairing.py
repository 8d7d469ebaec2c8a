"""Speeches pooled by record: a legislator in a group of motions in which they voted."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from idealpoint.analysis.checks.runner import check_count
from idealpoint.analysis.speech_and_votes.periods import NO_GROUP, groups_of_periods
from idealpoint.analysis.speech_and_votes.speakers import NOBODY, legislators_of
from idealpoint.analysis.text.arguments import check_corpus
from idealpoint.analysis.text.default import SHARE_OF_CUT_OFF
from idealpoint.analysis.text.estimator import scaled_cut_off
from idealpoint.analysis.text.terms import Cleaning, count_terms
from idealpoint.data.provenance import LeftOut, Provenance
from idealpoint.data.speech.corpus import Corpus, regrouping
from idealpoint.errors import InputError, option
from idealpoint.models.specification import Specification
from idealpoint.wording import listing

FEWEST_SPEAKERS = 12
MIN_WORDS = 200
_NO_RECORD = -1


@dataclass(frozen=True, eq=False)
class Pairing:
    """The records that have both votes and enough speech.

    Attributes
    ----------
    records
        Their rising numbers among the specification's records.
    counts
        Their uses of each frequent stem.
    words
        How many words each spoke, before cleaning.
    provenance
        The corpus's account, with who and what had no match.
    """

    records: NDArray[np.int64]
    counts: sparse.csr_array
    words: NDArray[np.int64]
    provenance: Provenance


def pair(
    corpus: Corpus,
    specification: Specification,
    *,
    cleaning: Cleaning | None = None,
    min_words: int = MIN_WORDS,
    min_count: int | None = None,
) -> Pairing:
    """Join speeches to records, or refuse them. It needs no fit, so it can come before sampling."""
    if not isinstance(corpus, Corpus):
        raise InputError("Read the speeches first, with idealpoint.read_corpus(..., by_day=True).")
    check_corpus(corpus, cleaning)
    check_count("min_words", min_words, 1, 10**9)
    record, unmatched = _record_of_rows(corpus, specification)
    pooling = regrouping(record, len(specification.records)).T.tocsr()
    counts = pooling @ count_terms(corpus, cleaning).counts
    words = pooling @ corpus.counts.sum(axis=1)
    counts = _frequent(counts, min_count)
    spoke = (words >= min_words) & (counts.sum(axis=1) > 0)
    records, silent = _usable_records(specification, spoke, min_words)
    gone = tuple(entry for entry in (*unmatched, *silent) if entry.count)
    provenance = replace(corpus.provenance, left_out=corpus.provenance.left_out + gone)
    return Pairing(records, counts[records].sorted_indices(), words[records], provenance)


def _record_of_rows(
    corpus: Corpus, specification: Specification
) -> tuple[NDArray[np.int64], list[LeftOut]]:
    speakers, votes, records = corpus.speakers, specification.votes, specification.records
    groups = groups_of_periods(corpus.periods, votes, specification.groups)
    group = speakers["period"].map(groups).to_numpy(np.int64)
    legislator = legislators_of(speakers, votes.legislators)
    in_time, known = group != NO_GROUP, legislator != NOBODY
    if not (in_time & known).any():
        raise InputError(
            f"No speaker ({listing(speakers['speaker'][in_time].unique(), 3)}) is among the "
            f"legislators ({listing(votes.legislators.index, 3)}). Give speeches and votes of one "
            f"chamber with the same ids: name the speakers' column with {option('speaker')}, or "
            f"add Voteview's ids with {option('members')}."
        )
    voted = in_time & known & records.occupied[legislator, group]

    def speeches(rows: NDArray[np.bool_], reason: str, named_by: str) -> LeftOut:
        names = tuple(speakers.loc[rows, named_by].unique())
        return LeftOut("speeches", int(speakers["speeches"][rows].sum()), reason, names)

    return np.where(voted, records.of[legislator, group], _NO_RECORD), [
        speeches(~in_time, "from a time that belongs to no one group of votes", "period"),
        speeches(in_time & ~known, "by speakers who match no legislator", "name"),
        speeches(in_time & known & ~voted, "by legislators with no vote in that period", "name"),
    ]


def _frequent(counts: sparse.csr_array, min_count: int | None) -> sparse.csr_array:
    uses = counts.sum(axis=0)
    cut_off = SHARE_OF_CUT_OFF * scaled_cut_off(uses.sum()) if min_count is None else min_count
    if (uses > cut_off).sum() < 2:
        raise InputError(
            f"Fewer than two stems are used more than {cut_off:g} times. Lower "
            f"{option('min_count')}, or give more speech."
        )
    return counts[:, uses > cut_off]


def _usable_records(
    specification: Specification, spoke: NDArray[np.bool_], min_words: int
) -> tuple[NDArray[np.int64], list[LeftOut]]:
    records, groups = specification.records, specification.groups.labels
    speakers = np.bincount(records.group[spoke], minlength=len(groups))
    enough = speakers >= FEWEST_SPEAKERS
    if not enough.any():
        raise InputError(
            f"No period has {FEWEST_SPEAKERS} legislators who spoke {min_words:,} words or more; "
            f"the most is {speakers.max()}. Give more speech or longer periods, or lower "
            f"{option('min_words')}."
        )
    silent = np.flatnonzero(~spoke & enough[records.group])
    names = [
        specification.votes.labels[legislator] + (f", {groups[group]}" if len(groups) > 1 else "")
        for legislator, group in zip(records.legislator[silent], records.group[silent], strict=True)
    ]
    thin = tuple(np.array(groups, object)[~enough])
    return np.flatnonzero(spoke & enough[records.group]), [
        LeftOut("legislator-periods", len(names), f"with under {min_words:,} words", tuple(names)),
        LeftOut("periods", len(thin), f"with under {FEWEST_SPEAKERS} speakers", thin),
    ]
