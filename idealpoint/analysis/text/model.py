"""A trained model that goes from words to predictions."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from idealpoint.analysis.text import storage
from idealpoint.analysis.text.arguments import check_corpus, check_learning
from idealpoint.analysis.text.calibration import period_trust
from idealpoint.analysis.text.sample import Sample, labelled_sample
from idealpoint.analysis.text.scorer import Scorer
from idealpoint.analysis.text.single.model import SingleSpeechModel
from idealpoint.analysis.text.terms import Cleaning
from idealpoint.analysis.text.trial import fit_models
from idealpoint.analysis.text.usage import UNLIKE, Usage
from idealpoint.data.speech.corpus import Corpus, regrouping
from idealpoint.data.speech.loose import loose_speeches
from idealpoint.data.speech.read import read_corpus
from idealpoint.errors import InputError, option
from idealpoint.wording import listing

FEWEST_IN_A_CHAMBER = 10
_Z = 1.96
_MODES = {"default": "chamber", "default_alone": "alone"}


@dataclass(frozen=True, eq=False, repr=False)
class SpeechModel:
    """The default model, with its vocabulary. `train_speech` makes one.

    Attributes
    ----------
    parties, periods
        Those of the training corpus.
    stems
        The vocabulary.
    scorers
        By target and mode, such as `party.alone`, each with the places in `stems` that it reads.
    usage
        What tells a text that is unlike those of training. A file of format version 1 has none,
        and predicts as it did then: for any text, and for any period alike.
    single
        The model of single speeches, if training had their raw text.
    """

    cleaning: Cleaning
    parties: tuple[str, ...]
    periods: tuple[str, ...]
    stems: tuple[str, ...]
    scorers: dict[str, tuple[NDArray[np.intp], Scorer]]
    usage: Usage | None = None
    single: SingleSpeechModel | None = None

    def __repr__(self) -> str:
        return (
            f"<SpeechModel of {listing(self.parties)} in {listing(self.periods)}: "
            f"{len(self.stems):,} stems, {self.cleaning.language}>"
        )

    @classmethod
    def fit(cls, sample: Sample, min_count: float | None = None, seed: int = 0) -> Self:
        """Fit both modes to party and, where there are scores, to DW-NOMINATE.

        Single speeches are learned too, where the corpus has kept their text.
        """
        fitted = fit_models(sample.rows(), _MODES, min_count, seed)
        used = np.unique(np.concatenate([estimator.terms_ for estimator in fitted.values()]))
        scorers = {
            f"{target}.{_MODES[model]}": (
                np.searchsorted(used, estimator.terms_),
                estimator.scorer_,
            )
            for (model, target), estimator in fitted.items()
        }
        stems, periods = tuple(sample.terms.stems[used]), tuple(sample.corpus.periods)
        usage, single = Usage.of(sample.terms.counts, sample.terms.stems), None
        if sample.has_text:
            single = SingleSpeechModel.fit(sample, np.arange(len(sample.corpus.speakers)), seed)
        return cls(sample.cleaning, tuple(sample.parties), periods, stems, scorers, usage, single)

    def predict(self, corpus: Corpus, *, whole_chamber: bool = False) -> pd.DataFrame:
        """Predict each row of `corpus.speakers`. Text that is no evidence gets a `reason` instead.

        By default a row's prediction depends on its own words alone. Set `whole_chamber` only if
        each period holds a whole chamber, with its parties in roughly their usual shares.
        """
        check_corpus(corpus)
        mode = "chamber" if whole_chamber else "alone"
        stems = self.cleaning.stems(corpus.words)
        counts = self._counts(corpus, stems)
        known = counts[:, self.scorers[f"party.{mode}"][0]].sum(axis=1).astype(int)
        periods = corpus.speakers["period"]
        unlike = self.usage is not None and self.usage.is_unlike(corpus.counts, stems)
        reason = np.select(
            [corpus.counts.sum(axis=1) == 0, known == 0, unlike],
            ["no text", "no word that the model knows", UNLIKE],
            "",
        )
        rows, chamber, trust = np.flatnonzero(reason == ""), None, None
        if whole_chamber:
            _check_chambers(periods[rows])
            chamber = pd.factorize(periods[rows])[0]
        elif self.usage is not None:
            trust = period_trust(periods[rows].to_numpy(), np.array(self.periods, object))
        terms, scorer = self.scorers[f"party.{mode}"]
        chances = softmax(scorer.answers(counts[rows][:, terms], chamber, trust), axis=1)
        predicted = {
            "predicted_party": np.array(self.parties)[chances.argmax(axis=1)],
            "probability": chances.max(axis=1),
            **{f"p_{party}": chances[:, place] for place, party in enumerate(self.parties)},
        }
        if f"nominate.{mode}" in self.scorers:
            terms, scorer = self.scorers[f"nominate.{mode}"]
            position = scorer.answers(counts[rows][:, terms], chamber)[:, 0]
            predicted["predicted_nominate"] = position
            if scorer.errors is not None:
                reach = _Z * scorer.calibration.at(known[rows], scorer.errors[:, None])[:, 0]
                predicted |= {"nominate_low": position - reach, "nominate_high": position + reach}
        table = corpus.speakers[["speaker", "period"]].join(pd.DataFrame(predicted, rows))
        return table.assign(
            name=corpus.speakers["name"], known_words=known, mode=mode, reason=reason
        )

    def predict_each(self, speeches: Corpus | str | Iterable[str]) -> pd.DataFrame:
        """Judge every speech on its own, in the order given.

        The words of a speaker whom training has met tell more, so their speeches get surer
        probabilities. Who spoke never decides which party is named.

        Parameters
        ----------
        speeches
            One text, several, or a corpus that was read with `each_speech=True`.

        Examples
        --------
        >>> from idealpoint.data.speech.simulate import simulate_speeches
        >>> model = train_speech(read_corpus(simulate_speeches(), each_speech=True))
        >>> model.predict_each("Liberty for taxpayers! " * 2)["predicted_party"].tolist()
        ['Republican']
        """
        model, usage = self.check_single()
        if not isinstance(speeches, Corpus):
            speeches = read_corpus(loose_speeches(speeches), each_speech=True, progress=False)
        single = speeches.single_speeches()
        if single.uses is not None:
            raise InputError("A single speech is judged by its phrases. Give text, not counts.")
        who = speeches.speakers[["speaker", "period", "name"]].reindex(single.rows)
        written = single.table.assign(speaker=single.table["name"])
        who = who.reset_index(drop=True).fillna(written[list(who)])
        table = model.judge(single, who, self.cleaning, usage)
        reason = table.pop("reason").mask(single.table["officer"], "by a presiding officer")
        table = who[["speaker", "period"]].join(table)
        return table.assign(name=who["name"], mode="speech", reason=reason)

    def check_single(self) -> tuple[SingleSpeechModel, Usage]:
        """Return the parts that judge single speeches, or refuse if there are none."""
        if self.single is None or self.usage is None:
            raise InputError(
                "This model cannot judge single speeches, since it did not learn from their text. "
                "Train one on raw text; in Python, read that with each_speech=True."
            )
        return self.single, self.usage

    def _counts(self, corpus: Corpus, stems: list[str]) -> sparse.csr_array:
        places = pd.Index(self.stems).get_indexer(stems)
        counts = corpus.counts @ regrouping(places, len(self.stems))
        counts.sort_indices()
        return counts.astype(np.float32)

    def save(self, path: str | Path) -> None:
        """Write the model as plain arrays and text."""
        storage.write_model(Path(path), vars(self))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a saved model. No code in the file is run."""
        return cls(**storage.read_model(Path(path)))


def _check_chambers(periods: pd.Series) -> None:
    sizes = periods.value_counts(sort=False)
    small = [
        f"period {period} has {size}"
        for period, size in sizes.items()
        if size < FEWEST_IN_A_CHAMBER
    ]
    if small:
        raise InputError(
            f"A whole chamber has {FEWEST_IN_A_CHAMBER} speakers or more, but {listing(small)}. "
            f"Leave out {option('whole_chamber', True)} to judge each speaker alone."
        )


def train_speech(
    corpus: Corpus,
    *,
    parties: Collection[str] = (),
    cleaning: Cleaning | None = None,
    min_count: float | None = None,
    seed: int = 0,
) -> SpeechModel:
    """Train the default model. The parameters are those of `evaluate_speech`.

    Read the corpus with `each_speech=True` to include the model of single speeches.

    Examples
    --------
    >>> from idealpoint.data.speech.read import read_corpus
    >>> from idealpoint.data.speech.simulate import simulate_speeches
    >>> model = train_speech(read_corpus(simulate_speeches()))
    >>> speeches = pd.DataFrame({"speaker": ["Ann", "Bo"], "text": ["Wages and unions!", "Hm."]})
    >>> model.predict(read_corpus(speeches))["reason"].tolist()
    ['', 'no word that the model knows']
    """
    check_learning(min_count, seed)
    return SpeechModel.fit(labelled_sample(corpus, parties, cleaning), min_count, seed)
