"""Scaling every period of a corpus, and turning each so that right is right."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
import pymc as pm
from scipy import stats
from threadpoolctl import threadpool_limits

from idealpoint.analysis.text.arguments import check_corpus, check_whole
from idealpoint.analysis.text.terms import Cleaning, check_segmented
from idealpoint.analysis.text_scaling.period import HALVINGS, Period, Placing, Unscalable
from idealpoint.analysis.text_scaling.topics import place_beyond_topics
from idealpoint.analysis.text_scaling.wordfish import place_by_wordfish
from idealpoint.analysis.text_scaling.wordshoal import place_by_wordshoal
from idealpoint.data.limits import check_size
from idealpoint.data.speech.congress import DEMOCRAT, REPUBLICAN
from idealpoint.data.speech.corpus import Corpus
from idealpoint.data.speech.spelling import party_key
from idealpoint.errors import InputError, check_kind, option
from idealpoint.models.text_scaling.priors import Priors, resolved
from idealpoint.progress import progress_bar
from idealpoint.wording import listing

MAX_SPEAKERS_SCALED, MAX_TOPICS = 3000, 500
# A deviation is itself estimated, from about so many degrees of freedom.
_REACH = stats.t.ppf(0.975, HALVINGS)
# A position that says nothing of the truth misses it by this much, in standard deviations.
_WIDEST = 2**0.5


@dataclass(frozen=True, eq=False, repr=False)
class Scaling:
    """Positions from words alone. Each period has its own scale, of mean 0 and deviation 1.

    Attributes
    ----------
    speakers
        `speaker`, `name`, `party`, `period`, and `position` with its 95% interval `low` to `high`.
        They are empty for a speaker who could not be placed.
    words
        Each period's words from left to right, by `z`. `slant` is how fast use rises with position.
    periods
        Each period's `speakers` placed; `reliability`, the share of the positions' variance that
        is not noise; whether its fit `converged`; what set the `sign`; and a `note`.
    models
        Each period's PyMC models: one, or Wordshoal's two.
    """

    corpus: Corpus
    method: str
    priors: Priors
    seed: int
    speakers: pd.DataFrame
    words: pd.DataFrame
    periods: pd.DataFrame
    models: dict[str, tuple[pm.Model, ...]]

    @property
    def converged(self) -> bool:
        """Whether every period's fit converged."""
        return bool(self.periods["converged"].all())

    def ends(self, most: int = 15) -> pd.DataFrame:
        """The words that most surely mark each `end` of each period, strongest first."""
        words = self.words.assign(end=np.where(self.words["z"] < 0, "left", "right"))
        group = words.groupby(["period", "end"], sort=False).ngroup()
        ordered = words.iloc[np.lexsort((-words["z"].abs(), group))]
        return ordered.groupby(["period", "end"]).head(most).reset_index(drop=True)


def check_settings(method: str, priors: Mapping[str, Any], topics: int | None, seed: int) -> Priors:
    """Refuse settings that cannot work, before any text is read. Return the priors in force."""
    check_kind("priors", priors, Mapping, "a dict of priors by name")
    check_kind("topics", topics, Integral | None, "a whole number")
    in_force = resolved(method, priors)
    if topics is not None and (method != "topics" or not 1 <= topics <= MAX_TOPICS):
        raise InputError(
            f"{option('topics')} takes 1 to {MAX_TOPICS}, with the method topics only."
        )
    check_whole("seed", seed, 0)
    return in_force


def scale_speech(
    corpus: Corpus,
    *,
    method: str = "topics",
    priors: Mapping[str, Any] | None = None,
    topics: int | None = None,
    right: str | None = None,
    cleaning: Cleaning | None = None,
    seed: int = 0,
    progress: bool = True,
) -> Scaling:
    """Place each period's speakers on one dimension, from their words alone.

    Parameters
    ----------
    corpus
        Read with `each_speech=True`. Parties, if it has any, set the sign and nothing else.
    method
        `topics`, which first takes out what each speaker talks about; `wordfish`; or `wordshoal`.
    priors
        Replacements by name, such as ``{"slant": Prior("Laplace", mu=0, b=0.1)}``.
    topics
        How many topics to take out. By default as many as the speeches show, up to 64.
    right
        The party to put on the right. By default the Republicans, or else the largest party.
    cleaning
        The language and stop words. By default English.

    Examples
    --------
    >>> from idealpoint import read_corpus, simulate_debates
    >>> corpus = read_corpus(simulate_debates(), each_speech=True)
    >>> scale_speech(corpus).speakers.columns.tolist()  # doctest: +SKIP
    ['speaker', 'name', 'party', 'period', 'position', 'low', 'high', 'words']
    """
    check_corpus(corpus, cleaning)
    in_force, speeches = (
        check_settings(method, priors or {}, topics, seed),
        corpus.single_speeches(),
    )
    methods: dict[str, Callable[[Period, Priors], Placing]] = {
        "topics": partial(place_beyond_topics, seed=seed, topics=topics),
        "wordfish": place_by_wordfish,
        "wordshoal": place_by_wordshoal,
    }
    check_segmented(corpus)
    roster, placings, faults = _roster(corpus), {}, {}
    check_size("A period", roster["period"].value_counts().max(), MAX_SPEAKERS_SCALED, "speakers")
    right = _right_party(roster["party"], None if right is None else str(right))
    with (
        progress_bar("Scaling", len(corpus.periods), show=progress) as advance,
        threadpool_limits(1),
    ):
        for name in corpus.periods:
            rows = np.flatnonzero(corpus.speakers["period"] == name)
            own = speeches.only(np.isin(speeches.rows, rows))
            ids = corpus.speakers["speaker"][own.rows]
            try:
                period = Period.of(own, ids, cleaning or Cleaning(), pairs=method == "topics")
                placings[name] = methods[method](period, in_force)
            except Unscalable as fault:
                faults[name] = f"period {name} {fault}"
            advance()
    if not placings:
        raise InputError(f"No period can be used: {'; '.join(list(faults.values())[:3])}.")
    for name, cause in faults.items():
        corpus = corpus.without(corpus.speakers["period"] == name, f"because {cause}")
    tables = _tables(placings, roster, right)
    placed = tables[0].dropna(subset="position").set_index(["speaker", "period"]).index
    unplaced = ~corpus.speakers.set_index(["speaker", "period"]).index.isin(placed)
    corpus = corpus.without(unplaced, "with too little speech to place")
    models = {name: placing.models for name, placing in placings.items()}
    return Scaling(corpus, method, in_force, seed, *tables, models)


def _roster(corpus: Corpus) -> pd.DataFrame:
    """A row for each speaker and period. One who switched is given the party they spoke most in."""
    table = corpus.speakers.assign(words=corpus.counts.sum(axis=1))
    keys = [table["speaker"], table["period"]]
    main = table["words"].groupby(keys, sort=False).idxmax()
    table = table.assign(words=table["words"].groupby(keys).transform("sum"))
    return table.loc[main, ["speaker", "name", "party", "period", "words"]].reset_index(drop=True)


def _right_party(parties: pd.Series, right: str | None) -> str:
    """The party that goes on the right, or empty text if there is none."""
    known = parties[parties != ""].sort_values()
    spelling = {party_key(party): party for party in known.unique()}
    if right is not None and party_key(right) not in spelling:
        found = listing(spelling.values(), 40) or "not given"
        raise InputError(f"No speaker is in {right}. The parties are {found}.")
    if right is not None:
        return str(spelling[party_key(right)])
    if {REPUBLICAN, DEMOCRAT} <= spelling.keys():
        return str(spelling[REPUBLICAN])
    return str(known.value_counts(sort=False).idxmax()) if len(spelling) > 1 else ""


def _tables(
    placings: Mapping[str, Placing], roster: pd.DataFrame, right: str
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The speakers, words and periods, standardised and turned."""
    speakers, words, periods = [], [], []
    earlier = pd.Series(dtype=float)
    for name, placing in placings.items():
        raw, unit = (
            placing.speakers["position"],
            max(placing.speakers["position"].std(ddof=0), 1e-9),
        )
        position, sd = (raw - raw.mean()) / unit, _widened(placing.speakers["sd"] / unit)
        party = roster[roster["period"] == name].set_index("speaker")["party"]
        sign, rule = _sign(position, party, right, earlier)
        position *= sign
        earlier = position.combine_first(earlier)
        ends = {"position": position, "low": position - _REACH * sd, "high": position + _REACH * sd}
        speakers.append(pd.DataFrame(ends).assign(period=name).reset_index(names="speaker"))
        own = placing.words.assign(
            slant=sign * unit * placing.words["slant"], z=sign * placing.words["z"]
        )
        words.append(own.sort_values(["z", "word"]).assign(period=name))
        reliability = max(0.0, 1 - float((sd**2).mean()) / 2) ** 2
        periods.append((name, len(raw), reliability, placing.converged, rule, placing.note))
    table = roster.merge(pd.concat(speakers), "left", on=["speaker", "period"])
    return (
        table[[*table.columns.drop("words"), "words"]],
        pd.concat(words, ignore_index=True)[["period", "word", "slant", "z"]],
        pd.DataFrame(
            periods, columns=["period", "speakers", "reliability", "converged", "sign", "note"]
        ),
    )


def _widened(sd: pd.Series) -> pd.Series:
    """Allow for the noise that standardising has spread over the scale.

    Two halves of pure noise differ as if each position's variance were a half, yet miss the truth
    with a variance of two. The Spearman-Brown formula leads from the one to the other.
    """
    noise = float(np.clip((sd**2).median(), 1e-6, 0.5))
    agreement = 1 - 2 * noise
    missed = 2 * (1 - np.sqrt(2 * agreement / (1 + agreement)))
    return (sd * np.sqrt(missed / noise)).clip(upper=_WIDEST)


def _sign(position: pd.Series, party: pd.Series, right: str, earlier: pd.Series) -> tuple[int, str]:
    """Which way to turn a period, by the first rule that decides it."""
    rules = {
        f"{right} on the right": (position * (party == right)).sum() if right else 0,
        "as in earlier periods": (position * earlier).sum(),
        "the longer tail on the right": (position**3).sum(),
    }
    rule = next((rule for rule, lean in rules.items() if abs(lean) > 1e-9), "arbitrary")
    return (-1 if rules.get(rule, 0) < 0 else 1), rule
