"""The corpus in figures, and what votes alone reveal of party."""

import numpy as np
import pandas as pd

from idealpoint.analysis.text.protocols import ALL
from idealpoint.analysis.text.sample import Sample
from idealpoint.analysis.text.scores import accuracy_by
from idealpoint.analysis.text.trial import party_of_score


def corpus_summary(sample: Sample) -> pd.DataFrame:
    """Speakers, speeches, words before and after cleaning, and distinct stems, by period."""
    corpus, records = sample.corpus, []
    for period in [*corpus.periods, ALL]:
        rows = (corpus.speakers["period"] == period).to_numpy() | (period == ALL)
        speakers, uses = corpus.speakers[rows], sample.terms.counts[rows].sum(axis=0)
        sizes = [speakers["speeches"].sum(), corpus.counts[rows].sum(), uses.sum()]
        records.append((period, speakers["speaker"].nunique(), *sizes, np.count_nonzero(uses)))
    columns = ["period", "speakers", "speeches", "words", "words_kept", "stems"]
    return pd.DataFrame(records, columns=columns)


def top_words(sample: Sample, most: int = 10) -> pd.DataFrame:
    """The commonest terms of each period, overall and in each party: the paper's Table 1."""
    speakers, terms, parts = sample.corpus.speakers, sample.terms, []
    for period in sample.corpus.periods:
        for party in [ALL, *sample.parties]:
            rows = (speakers["period"] == period) & ((speakers["party"] == party) | (party == ALL))
            uses = terms.counts[rows.to_numpy()].sum(axis=0)
            top = np.argsort(-uses, kind="stable")[: min(most, np.count_nonzero(uses))]
            found = {"word": terms.words[top], "stem": terms.stems[top], "uses": uses[top]}
            ranks = np.arange(len(top)) + 1
            parts.append(pd.DataFrame({"period": period, "party": party, "rank": ranks, **found}))
    return pd.concat(parts, ignore_index=True)


def vote_baselines(sample: Sample) -> pd.DataFrame:
    """Accuracy with no speech: the largest party, and each DW-NOMINATE dimension's sign.

    As in the paper, a positive score in either dimension stands for the party of the right.
    """
    rows, speakers = sample.rows(), sample.corpus.speakers
    guesses = {"largest_party": pd.Series(np.bincount(rows.party).argmax(), speakers.index)}
    if np.isfinite(rows.nominate).any():
        # The second dimension's sign has a meaning only between two parties.
        for column in ("nominate", "nominate_2")[: 2 if len(sample.parties) == 2 else 1]:
            score = speakers[column].dropna()
            guess = party_of_score(score.to_numpy(), rows.nominate, rows.party)
            guesses[column] = pd.Series(guess, score.index)
    table = pd.concat(guesses, names=["baseline", "row"]).rename("guess").reset_index()
    table = table.assign(
        correct=table["guess"] == rows.party[table["row"]], person=rows.person[table["row"]]
    )
    return accuracy_by(table, ["baseline"]).reset_index()
