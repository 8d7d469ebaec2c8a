"""Which words mark a party in each period, and which changed sides."""

import numpy as np
import pandas as pd
from scipy import stats

from idealpoint.analysis.text.estimator import moments, scaled_cut_off
from idealpoint.analysis.text.rates import root_rates
from idealpoint.analysis.text.sample import FEWEST_PERSONS, Sample

FALSE_DISCOVERY_RATE = 0.05


def word_slants(sample: Sample) -> pd.DataFrame:
    """How much more each party used each frequent term than the others did, period by period.

    `t` compares the speakers' root rates, so one member's pet word does not count as a party's.
    It is the more cautious of Welch's and Student's, since each overstates a small party's words
    in its own way. `clear` marks those that hold at a false discovery rate of 5% over the whole
    table. `rate` and `rate_others` are uses per 10,000 words.
    """
    rows, terms = sample.rows(), sample.terms
    uses = terms.counts.sum(axis=0)
    frequent = np.flatnonzero(uses > scaled_cut_off(uses.sum()))
    counts, lengths = terms.counts[:, frequent], terms.counts.sum(axis=1)
    roots = root_rates(rows.counts)[:, frequent]
    parts = []
    for period, party in np.ndindex(len(sample.corpus.periods), len(sample.parties)):
        sides = [
            (rows.period == period) & side for side in (rows.party == party, rows.party != party)
        ]
        if min(side.sum() for side in sides) < FEWEST_PERSONS:
            continue
        summaries = []
        for side in sides:
            (mean, variance), size = moments(roots[side]), side.sum()
            summaries += [mean, np.sqrt(variance * size / (size - 1)), size]
        welch, student = (
            stats.ttest_ind_from_stats(*summaries, equal_var=equal) for equal in (False, True)
        )
        t = np.sign(welch.statistic) * np.minimum(abs(welch.statistic), abs(student.statistic))
        p = np.maximum(welch.pvalue, student.pvalue)
        rate, others = (1e4 * counts[side].sum(axis=0) / lengths[side].sum() for side in sides)
        labels = {"period": sample.corpus.periods[period], "party": sample.parties[party]}
        found = {"t": t, "rate": rate, "rate_others": others, "p": p}
        parts.append(pd.DataFrame({**labels, "word": terms.words[frequent], **found}))
    table = pd.concat(parts, ignore_index=True)
    table = table[np.isfinite(table["t"])]
    clear = stats.false_discovery_control(table["p"]) <= FALSE_DISCOVERY_RATE
    return table.drop(columns="p").assign(clear=clear)


def partisan_words(slants: pd.DataFrame, most: int = 25) -> pd.DataFrame:
    """Each party's most telling words in each period, strongest first."""
    favoured = slants[slants["t"] > 0]
    place = favoured.groupby(["period", "party"], sort=False).ngroup()
    ordered = favoured.iloc[np.lexsort((-favoured["t"], place))]
    return ordered.groupby(["period", "party"]).head(most).reset_index(drop=True)


def changed_sides(slants: pd.DataFrame) -> pd.DataFrame:
    """Words that clearly marked one party in one period and another party in another.

    Each word is given once, with the two periods where the weaker of its two slants is strongest.
    """
    marks = slants.loc[slants["clear"] & (slants["t"] > 0), ["word", "period", "party", "t"]]
    marks = marks.assign(
        place=pd.factorize(slants["period"])[0][slants.index.get_indexer(marks.index)]
    )
    both = marks.merge(marks, on="word", suffixes=("_before", "_after"))
    moved = both[
        (both["place_before"] < both["place_after"]) & (both["party_before"] != both["party_after"])
    ]
    # With three parties or more, two can share a word for good. That is no change of sides.
    held = pd.MultiIndex.from_frame(marks[["word", "period", "party"]])
    for period, party in (("period_after", "party_before"), ("period_before", "party_after")):
        moved = moved[~pd.MultiIndex.from_frame(moved[["word", period, party]]).isin(held)]
    moved = moved.assign(strength=np.minimum(moved["t_before"], moved["t_after"]))
    best = moved.sort_values("strength", ascending=False, kind="stable").drop_duplicates("word")
    return best.drop(columns=["place_before", "place_after"]).reset_index(drop=True)
