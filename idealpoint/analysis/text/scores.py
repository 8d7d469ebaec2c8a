"""From held-out predictions to accuracy, calibration and correlation."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import norm

from idealpoint.analysis.text.protocols import ALL
from idealpoint.analysis.text.trial import LASSO_BY_PARTY

_Z = norm.ppf(0.975)
_RUN = ["model", "target", "protocol"]
_CELL = [*_RUN, "train", "test"]
_BINS = np.linspace(0, 1, 11)


def accuracy_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """Score every cell of every protocol, on all test rows and on persons absent from training."""
    parts = []
    for _, own in predictions[predictions["model"] != LASSO_BY_PARTY].groupby(["model", "target"]):
        cells = _in_cells(own)
        everyone, new = accuracy_by(cells, _CELL), accuracy_by(cells[cells["new"]], _CELL)
        table = everyone.join(new.add_suffix("_new")).fillna({"n_new": 0}).astype({"n_new": int})
        parts.append(table.assign(brier=cells.groupby(_CELL)["brier"].mean()))
    first = ["accuracy", "n", "accuracy_new", "n_new"]
    table = pd.concat(parts).sort_index()
    return table[[*first, *table.columns.drop(first)]].reset_index()


def _in_cells(predictions: pd.DataFrame) -> pd.DataFrame:
    """Repeat each prediction for every cell that it counts in. Each `part` weighs the same."""

    def relabelled(table: pd.DataFrame, **labels: str) -> pd.DataFrame:
        kinds = {column: table[column].dtype for column in labels}
        return table.assign(**labels).astype(kinds)

    table = predictions.assign(part=0)
    transfer = table[table["protocol"] == "transfer"]
    pairs = transfer[transfer["train"] != transfer["test"]]
    pairs = pairs.assign(part=pairs.groupby(["train", "test"]).ngroup())
    # Trained on all periods and tested on one: the folds over persons have done just that.
    whole = relabelled(table[table["protocol"] == "person"], protocol="transfer")
    overall = relabelled(pairs, train=ALL, test=ALL)
    return pd.concat(
        [table, relabelled(table, test=ALL), overall, whole if len(pairs) else None],
        ignore_index=True,
    )


def accuracy_by(predictions: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """The share `correct` in each group, with a 95% interval that allows for recurring persons.

    It is Wilson's interval, at the number of independent rows that would have the variance found
    between persons. Where there is a column `part`, a group's share is the mean over its parts.
    """
    keys = list(keys)
    table = predictions.assign(part=predictions.get("part", 0))
    weight = 1 / table.groupby([*keys, "part"])["correct"].transform("size")
    table = table.assign(weight=weight, hits=weight * table["correct"], n=1)
    persons = table.groupby([*keys, "person"])[["weight", "hits", "n"]].sum()
    totals, number = persons.groupby(keys).transform("sum"), persons.groupby(keys).size()
    errors = (persons["hits"] - persons["weight"] * totals["hits"] / totals["weight"]) / totals[
        "weight"
    ]
    variance = (errors**2).groupby(keys).sum() * number / (number - 1)
    groups = persons.groupby(keys).sum()
    share = (groups["hits"] / groups["weight"]).clip(0, 1)
    size = (share * (1 - share) / variance).where(variance > 1e-12, number).clip(upper=groups["n"])
    centre = (share + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    reach = _Z * np.sqrt(share * (1 - share) / size + (_Z / (2 * size)) ** 2) / (1 + _Z**2 / size)
    low, high = (centre - reach).clip(0, share), (centre + reach).clip(share, 1)
    return pd.DataFrame({"accuracy": share, "n": groups["n"], "low": low, "high": high})


def ideology_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """Compare predicted scores with DW-NOMINATE: overall, and within parties."""
    scored = _overall(predictions).dropna(subset=["score", "nominate"])
    records = []
    for (model, protocol), own in scored.groupby(["model", "protocol"]):
        pair = own[["score", "nominate"]]
        within = pair - pair.groupby(own["party"]).transform("mean")
        overall = [pair.corr().iloc[0, 1], np.sqrt(((own["score"] - own["nominate"]) ** 2).mean())]
        if model == LASSO_BY_PARTY:
            overall = [np.nan, np.nan]
        records.append((model, protocol, *overall, within.corr().iloc[0, 1], len(own)))
    columns = ["model", "protocol", "correlation", "rmse", "within_party_correlation", "n"]
    return pd.DataFrame(records, columns=columns)


def calibration_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """Set the probability given to the predicted party beside how often it was right."""
    rated = _overall(predictions).dropna(subset=["probability"])
    tenth = np.clip(np.digitize(rated["probability"], _BINS), 1, len(_BINS) - 1)
    keys = ["model", "protocol", "up_to"]
    rated = rated.assign(up_to=_BINS[tenth].round(1))
    stated = rated.groupby(keys)["probability"].mean()
    return stated.to_frame().join(accuracy_by(rated, keys)).reset_index()


def calibration_error(calibration: pd.DataFrame) -> pd.Series:
    """The mean gap between stated probability and accuracy, by model and protocol."""
    gaps = (calibration["probability"] - calibration["accuracy"]).abs() * calibration["n"]
    sums = calibration.assign(gap=gaps).groupby(["model", "protocol"])[["gap", "n"]].sum()
    return (sums["gap"] / sums["n"]).rename("calibration_error")


def _overall(predictions: pd.DataFrame) -> pd.DataFrame:
    """The predictions behind each protocol's overall figure."""
    return predictions[predictions["train"] != predictions["test"]]
