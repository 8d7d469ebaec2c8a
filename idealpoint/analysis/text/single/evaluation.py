"""How well single speeches are judged, by their length."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from idealpoint.analysis.text.protocols import ALL, ALL_PERIODS, Split, splits
from idealpoint.analysis.text.sample import Rows, Sample
from idealpoint.analysis.text.scores import accuracy_by
from idealpoint.analysis.text.single.answers import LENGTH_BANDS, SHORT
from idealpoint.analysis.text.single.model import SingleSpeechModel
from idealpoint.analysis.text.usage import Usage

LONG = f"{SHORT} or more"
_MOST_FOLDS = 5
_BANDS = [
    *(f"{low} to {high - 1}" for low, high in pairwise(LENGTH_BANDS)),
    f"{LENGTH_BANDS[-1]} or more",
]
_COLUMNS = """protocol words speeches answered accuracy low high balanced_accuracy probability
calibration_error error_by_chance interval_covers""".split()  # noqa: SIM905


def speech_splits(rows: Rows, folds: int, seed: int) -> Iterator[Split]:
    """Folds of persons, and each period against the others."""
    for split in splits(rows, min(folds, _MOST_FOLDS), seed):
        is_pair = split.period != ALL_PERIODS and rows.period[split.test[0]] != split.period
        if split.protocol == "person" or is_pair:
            yield split


def judge_split(sample: Sample, seed: int, split: Split) -> pd.DataFrame:
    """Train on the speeches of a split's training rows, and judge those of its test rows."""
    model = SingleSpeechModel.fit(sample, split.train, seed)
    speeches = sample.corpus.single_speeches()
    speeches = speeches.only(np.isin(speeches.rows, split.test))
    if model is None or not len(speeches):
        return pd.DataFrame()
    own = sample.corpus.speakers.iloc[speeches.rows].reset_index(names="row")
    usage = Usage.of(sample.terms.counts[split.train], sample.terms.stems)
    judged = model.judge(speeches, own, sample.cleaning, usage, explain=False)
    train = [*sample.corpus.periods, ALL][split.period]
    truth = own[["row", "person", "period", "party", "nominate"]]
    return truth.assign(protocol=split.protocol, train=train).join(judged)


def length_table(judged: pd.DataFrame) -> pd.DataFrame:
    """Accuracy and calibration in each band of length, and for all speeches that are not short.

    All but `speeches` and `answered` describe the speeches that got an answer. `error_by_chance` is
    the calibration error that true probabilities would show on average, with these few speakers.
    """
    if judged.empty or judged["probability"].isna().all():
        return pd.DataFrame(columns=_COLUMNS)
    band = pd.cut(judged["words"], [*LENGTH_BANDS, np.inf], right=False, labels=_BANDS)
    long = judged[judged["words"] >= SHORT].assign(words=LONG)
    every = pd.concat([judged.assign(words=band.astype("str")), long], ignore_index=True)
    every["words"] = pd.Categorical(every["words"], [*_BANDS, LONG])
    keys, table = ["protocol", "words"], every.dropna(subset="probability")
    ends = table.reindex(columns=["nominate_low", "nominate_high"])
    covers = table["nominate"].between(ends["nominate_low"], ends["nominate_high"])
    table = table.assign(
        correct=table["predicted_party"] == table["party"],
        tenth=(10 * table["probability"]).astype(int).clip(upper=9),
        covers=covers.astype(float).where((table["nominate"] + ends["nominate_low"]).notna()),
    )
    groups = table.groupby(keys)
    tenths = [*keys, "tenth"]
    table["gap"] = table["probability"] - table["correct"]
    gaps = table.groupby(tenths)["gap"]
    # A person's speeches err together, so the noise of a tenth's gap is found between persons.
    persons = table.assign(gap=table["gap"] - gaps.transform("mean")).groupby([*tenths, "person"])
    noise = np.sqrt(2 / np.pi * (persons["gap"].sum() ** 2).groupby(tenths).sum())
    found = accuracy_by(table, keys).assign(
        balanced_accuracy=table.groupby([*keys, "party"])["correct"].mean().groupby(keys).mean(),
        probability=groups["probability"].mean(),
        calibration_error=gaps.sum().abs().groupby(keys).sum() / groups.size(),
        error_by_chance=noise.groupby(keys).sum() / groups.size(),
        interval_covers=groups["covers"].mean(),
    )
    found = every.groupby(keys).size().to_frame("speeches").join(found)
    return found.assign(answered=found["n"].fillna(0) / found["speeches"]).reset_index()[_COLUMNS]
