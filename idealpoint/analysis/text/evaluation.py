"""Every model under every protocol, and the tables that follow."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Integral

import pandas as pd

from idealpoint.analysis.text import drift, giveaway, scores, summary, words
from idealpoint.analysis.text.arguments import check_learning, names
from idealpoint.analysis.text.protocols import ALL, PROTOCOLS, splits
from idealpoint.analysis.text.sample import Sample, labelled_sample
from idealpoint.analysis.text.single.evaluation import judge_split, length_table, speech_splits
from idealpoint.analysis.text.terms import Cleaning
from idealpoint.analysis.text.trial import LASSO_BY_PARTY, MODELS, run_trial
from idealpoint.data.speech.corpus import Corpus
from idealpoint.data.speech.limits import MAX_PERIODS_EVALUATED
from idealpoint.errors import InputError, check_kind, option
from idealpoint.parallel import ALL_CORES, Workers, run_all
from idealpoint.wording import listing


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Held-out predictions of party and ideology from speech.

    Attributes
    ----------
    sample
        The speakers used; its corpus's provenance lists the others.
    predictions
        One row for each model, target, protocol, training period and test row. `row` is the place
        in `sample.corpus.speakers`, and `new` marks persons absent from training.
    majorities
        Each period's majority party.
    speeches
        Held-out judgements of single speeches, where the corpus kept their text.
    """

    sample: Sample
    predictions: pd.DataFrame
    majorities: pd.DataFrame
    folds: int
    min_count: float | None
    seed: int
    speeches: pd.DataFrame

    def __repr__(self) -> str:
        return f"Accuracy for party:\n{self.headline().to_string(float_format='{:.1%}'.format)}"

    def _repr_html_(self) -> str:
        return str(self.headline().to_html(float_format="{:.1%}".format))

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        """Accuracy in every cell, with 95% intervals; `_new` is for persons not in training."""
        return scores.accuracy_table(self.predictions)

    @cached_property
    def overall(self) -> pd.DataFrame:
        """Each protocol's overall row of `accuracy`, indexed by model, target and protocol."""
        rows = self.accuracy[(self.accuracy[["train", "test"]] == ALL).all(axis=1)]
        return rows.drop(columns=["train", "test"]).set_index(["model", "target", "protocol"])

    def headline(self, target: str = "party") -> pd.DataFrame:
        """Overall accuracy, models by protocols."""
        if target not in (targets := self.overall.index.unique("target")):
            raise InputError(f"There is no target {target!r}. Choose from {listing(targets)}.")
        return (
            self.overall["accuracy"].xs(target, level="target").unstack().dropna(axis=1, how="all")
        )

    def matrix(self, model: str, target: str = "party", value: str = "accuracy") -> pd.DataFrame:
        """Training periods by test periods, as in the paper's Tables 2 and 3.

        The diagonal and the row `all` come from folds that keep persons apart.
        """
        own = self.accuracy.query(
            "model == @model and target == @target and protocol == 'transfer'"
        )
        if own.empty:
            raise InputError(f"There is no matrix of {model} for {target}; it takes two periods.")
        labels = [ALL, *self.sample.corpus.periods]
        cells = own.astype({"train": "str", "test": "str"}).set_index(["train", "test"])[value]
        matrix = cells.unstack().reindex(index=labels, columns=labels)
        matrix.loc[ALL, ALL] = self.overall.loc[(model, target, "person"), value]
        return matrix

    @cached_property
    def matrices(self) -> dict[tuple[str, str], pd.DataFrame]:
        """Every matrix by model and target; `difference` is `nominate` less `party`."""
        pairs = self.overall.query("protocol == 'transfer'").index.droplevel("protocol")
        found = {(model, target): self.matrix(model, target) for model, target in pairs}
        return found | {
            (model, "difference"): matrix - found[model, "party"]
            for (model, target), matrix in found.items()
            if target == "nominate"
        }

    @cached_property
    def ideology(self) -> pd.DataFrame:
        """Correlation with DW-NOMINATE, root mean squared error, and within-party correlation."""
        return scores.ideology_table(self.predictions)

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """Stated probability against accuracy, in tenths."""
        return scores.calibration_table(self.predictions)

    @cached_property
    def by_length(self) -> pd.DataFrame:
        """Accuracy and calibration for single speeches, by protocol and number of words."""
        return length_table(self.speeches)

    @cached_property
    def giveaways(self) -> pd.DataFrame:
        """Words that alone tell a party from the others, and so may be part of the label."""
        return giveaway.giveaway_words(self.sample)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Accuracy for pairs of different periods, with distance and change of majority."""
        periods, parties = self.sample.corpus.periods, len(self.sample.parties)
        return drift.period_pairs(self.accuracy, periods, self.majorities["majority"], parties)

    @cached_property
    def drift(self) -> pd.DataFrame:
        """What distance and a change of majority cost each model."""
        return drift.drift_summary(self.pairs)

    @cached_property
    def baselines(self) -> pd.DataFrame:
        """Accuracy without speech: the largest party, and the sign of a DW-NOMINATE dimension."""
        return summary.vote_baselines(self.sample)

    @cached_property
    def slants(self) -> pd.DataFrame:
        """Each frequent word's slant, by period and party."""
        return words.word_slants(self.sample)

    @cached_property
    def partisan_words(self) -> pd.DataFrame:
        """Each party's most telling words in each period."""
        return words.partisan_words(self.slants)

    @cached_property
    def changed_sides(self) -> pd.DataFrame:
        """Words that marked one party in one period and another later."""
        return words.changed_sides(self.slants)


def evaluate_speech(
    corpus: Corpus,
    *,
    models: Collection[str] = MODELS,
    parties: Collection[str] = (),
    cleaning: Cleaning | None = None,
    majority: Mapping[str, str] | None = None,
    min_count: float | None = None,
    folds: int = 10,
    seed: int = 0,
    workers: Workers = ALL_CORES,
) -> Evaluation:
    """Measure how well words reveal party and DW-NOMINATE, on rows that no model has seen.

    With a default model, and a corpus read with `each_speech=True`, single speeches are judged too.

    Parameters
    ----------
    models
        Some of `tree`, `naive_bayes`, `svm` and `lasso`, which are the paper's; `default`, which
        compares a speaker with the rest of the period's chamber; and `default_alone`.
    parties
        The parties to tell apart. By default all but independents.
    cleaning
        The language and stop words. By default English.
    majority
        The majority party of some periods, where it is not the one with most speakers. Those of
        the US Congress are known.
    min_count
        Terms used no more often in training are dropped. By default it follows the corpus's size.
    folds
        How many folds; fewer are used where there are fewer persons.

    Examples
    --------
    >>> from idealpoint.data.speech.read import read_corpus
    >>> from idealpoint.data.speech.simulate import simulate_speeches
    >>> from idealpoint.parallel import Workers
    >>> corpus = read_corpus(simulate_speeches(periods=2))
    >>> result = evaluate_speech(corpus, models=["svm"], folds=3, workers=Workers(cores=1))
    >>> result.headline().columns.tolist()
    ['rows', 'person', 'transfer', 'forward']
    """
    models = names("models", models)
    check_settings(models, folds)
    check_learning(min_count, seed)
    check_kind("majority", majority, Mapping | None, "a dict such as {2009: 'Labour'}")
    check_kind("workers", workers, Workers, "one such as idealpoint.Workers(cores=2)")
    sample = labelled_sample(corpus, parties, cleaning)
    _check_periods(sample.corpus.periods)
    given = {str(period): str(party) for period, party in (majority or {}).items()}
    majorities = drift.majorities(sample.corpus.speakers, given).loc[sample.corpus.periods]
    rows = sample.rows()
    trial = partial(run_trial, rows, tuple(models), min_count, seed)
    trials = run_all(trial, splits(rows, folds, seed), "Fitting and testing", workers)
    predictions = _described(pd.concat(trials, ignore_index=True), sample)
    judged = [pd.DataFrame()]
    if sample.has_text and {"default", "default_alone"} & set(models):
        judge, some = partial(judge_split, sample, seed), speech_splits(rows, folds, seed)
        judged = run_all(judge, some, "Judging single speeches", workers)
    speeches = pd.concat(judged, ignore_index=True)
    return Evaluation(sample, predictions, majorities, folds, min_count, seed, speeches)


def check_settings(models: Collection[str], folds: int) -> None:
    """Refuse settings that cannot work, before any text is read."""
    if not models or not set(models) <= set(MODELS):
        raise InputError(f"Choose models from {listing(MODELS)}, not {listing(models) or 'none'}.")
    check_kind("folds", folds, Integral, "a whole number")
    if folds < 2:
        raise InputError(f"Cross-validation takes 2 folds or more, not {folds}.")


def _check_periods(periods: list[str]) -> None:
    if ALL in periods:
        raise InputError(f"A period is named {ALL!r}, which stands for every period. Rename it.")
    if len(periods) > MAX_PERIODS_EVALUATED:
        raise InputError(
            f"There are {len(periods):,} periods, and the limit is {MAX_PERIODS_EVALUATED}, since "
            f"each pair is tested. Name a coarser column with {option('period')}, or select with "
            f"{option('where')}."
        )


def _described(table: pd.DataFrame, sample: Sample) -> pd.DataFrame:
    """Replace numbers by names, and add the truth."""
    rows, row = sample.rows(), table["row"].to_numpy()
    periods = [ALL, *sample.corpus.periods]
    columns = {
        "model": pd.Categorical(table["model"], [*MODELS, LASSO_BY_PARTY]),
        "target": pd.Categorical(table["target"], ["party", "nominate"]),
        "protocol": pd.Categorical(table["protocol"], PROTOCOLS),
        "train": pd.Categorical.from_codes(table["train"] + 1, periods),
        "test": pd.Categorical.from_codes(rows.period[row] + 1, periods),
        "row": row,
        "person": rows.person[row],
        "new": table["new"],
        "party": pd.Categorical.from_codes(rows.party[row], sample.parties),
        "predicted": pd.Categorical.from_codes(table["predicted"], sample.parties),
        "correct": table["predicted"] == rows.party[row],
        "nominate": rows.nominate[row],
    }
    return pd.DataFrame(columns).join(table.reindex(columns=["score", "probability", "brier"]))
