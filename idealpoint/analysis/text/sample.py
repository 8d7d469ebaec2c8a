"""The speakers that a model can learn from, and the rules that leave the others out."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from idealpoint.analysis.text.arguments import check_corpus, names
from idealpoint.analysis.text.estimator import Floats
from idealpoint.analysis.text.terms import Cleaning, Terms, check_segmented, count_terms
from idealpoint.data.limits import check_size
from idealpoint.data.speech.congress import INDEPENDENT
from idealpoint.data.speech.corpus import Corpus
from idealpoint.data.speech.limits import MAX_PARTIES
from idealpoint.data.speech.spelling import party_key
from idealpoint.errors import InputError, option
from idealpoint.wording import listing

FEWEST_PERSONS = 3


@dataclass(frozen=True, eq=False)
class Rows:
    """What the models see, as plain arrays. Parties, persons and periods are numbered."""

    counts: sparse.csr_array
    party: NDArray[np.intp]
    person: NDArray[np.intp]
    period: NDArray[np.intp]
    nominate: Floats

    def __getitem__(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "Rows":
        return Rows(**{name: values[rows] for name, values in vars(self).items()})


@dataclass(frozen=True, eq=False)
class Sample:
    """A corpus in which every row has a party and some words, with its terms."""

    corpus: Corpus
    cleaning: Cleaning
    terms: Terms

    @property
    def parties(self) -> list[str]:
        """The parties, in the order that numbers them."""
        return sorted(self.corpus.speakers["party"].unique())

    @property
    def has_text(self) -> bool:
        """Whether the corpus has kept single speeches with their words in order."""
        return self.corpus.speeches is not None and self.corpus.speeches.uses is None

    def rows(self) -> Rows:
        """Return the arrays to fit models on."""
        speakers = self.corpus.speakers
        return Rows(
            self.terms.counts.astype(np.float32),
            pd.Index(self.parties).get_indexer(speakers["party"]),
            pd.factorize(speakers["person"], sort=True)[0],
            pd.Index(self.corpus.periods).get_indexer(speakers["period"]),
            speakers["nominate"].to_numpy(float),
        )


def labelled_sample(
    corpus: Corpus, parties: Collection[str] = (), cleaning: Cleaning | None = None
) -> Sample:
    """Keep the speakers that a model can learn from. The provenance lists the others.

    Those go who have no words, no party, or a party of under three persons; independents, unless
    they are among `parties`; and periods without three persons in each of two parties.

    Examples
    --------
    >>> from idealpoint.data.speech.read import read_corpus
    >>> from idealpoint.data.speech.simulate import simulate_speeches
    >>> labelled_sample(read_corpus(simulate_speeches())).parties
    ['Democrat', 'Republican']
    """
    check_corpus(corpus, cleaning)
    cleaning, parties = cleaning or Cleaning(), names("parties", parties)
    if (corpus.speakers["party"] == "").all():
        raise InputError(
            f"No speaker has a party. Name its column with {option('party')}, or add parties with "
            f"{option('members')} (Voteview's file) or {option('speakers')} (a table of your own)."
        )
    check_segmented(corpus)
    is_term = np.array(cleaning.stems(corpus.words), object) != ""
    corpus = corpus.without(corpus.counts @ is_term == 0, "with no words after cleaning")
    corpus = corpus.without(corpus.speakers["party"] == "", "with no party, or no single one")
    corpus = _in_parties(corpus, parties)
    # Dropping a period can leave a party too small, but not the other way round.
    corpus = _in_usable_periods(corpus)
    size = corpus.speakers.groupby("party")["person"].transform("nunique")
    corpus = corpus.without(size < FEWEST_PERSONS, f"in parties of under {FEWEST_PERSONS} persons")
    check_size("The corpus", corpus.speakers["party"].nunique(), MAX_PARTIES, "parties")
    return Sample(corpus, cleaning, count_terms(corpus, cleaning))


def _in_parties(corpus: Corpus, parties: Collection[str]) -> Corpus:
    keys = corpus.speakers["party"].map(party_key)
    if not parties:
        return corpus.without(
            keys == INDEPENDENT, f"independent ({option('parties')} can include them)"
        )
    unknown = [party for party in parties if party_key(party) not in set(keys)]
    if unknown:
        known = sorted(corpus.speakers["party"].unique())
        raise InputError(
            f"No speaker is in {listing(unknown)}. The parties are {listing(known, 40)}."
        )
    return corpus.without(~keys.isin(map(party_key, parties)), "not in the parties chosen")


def _in_usable_periods(corpus: Corpus) -> Corpus:
    sizes = corpus.speakers.groupby(["period", "party"])["person"].nunique()
    faults = {}
    for period in corpus.periods:
        if len(sizes[period]) == 1:
            faults[period] = f"period {period} has only one party, {sizes[period].index[0]}"
        elif (sizes[period] >= FEWEST_PERSONS).sum() < 2:
            found = listing(f"{size} {party}" for party, size in sizes[period].items())
            faults[period] = f"period {period} has too few speakers for the folds ({found})"
    if len(faults) == len(corpus.periods):
        causes = listing(faults.values()) or "no speaker has both words and a party"
        raise InputError(
            f"No period can be used: {causes}. "
            f"A period needs {FEWEST_PERSONS} persons in each of two parties. Give more speakers, "
            f"or longer periods with {option('period')}."
        )
    for period, fault in faults.items():
        corpus = corpus.without(corpus.speakers["period"] == period, f"because {fault}")
    return corpus
