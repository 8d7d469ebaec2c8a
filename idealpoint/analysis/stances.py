"""From a break fit: the bills on which legislators left their usual places."""

import numpy as np
import pandas as pd

from idealpoint.analysis.draws import (
    Floats,
    estimate,
    first_and_each,
    members,
    once_per_fit,
    variable,
)
from idealpoint.inference.posterior import Posterior
from idealpoint.models.dynamics.breaks import paths_of
from idealpoint.wording import listing

_NAMED = 3


@once_per_fit
def relative_stances(breaks: Posterior) -> Floats:
    """By draw, stance and dimension, less the mean on the bill, which its motions could absorb."""
    bill = paths_of(breaks.specification).stances[1]
    draws, counts = np.concatenate(variable(breaks, "stance").values), np.bincount(bill)
    order = bill.argsort(kind="stable")
    means = np.add.reduceat(draws[:, order], counts.cumsum() - counts, axis=1) / counts[:, None]
    return np.asarray(draws - means[:, bill])


@once_per_fit
def stance_table(breaks: Posterior) -> pd.DataFrame:
    """One row for each legislator and bill: how far from their path they stood. Longest first."""
    paths, stance = paths_of(breaks.specification), estimate(relative_stances(breaks))
    holder, bill = paths.stances
    table = members(breaks).iloc[holder].reset_index()
    table = table.assign(
        bill=np.array(paths.bills.labels, str)[bill],
        **first_and_each(**stance.columns("stance"), stance_sd=stance.sd),
    )
    order = np.argsort(-np.linalg.norm(stance.mean, axis=-1), kind="stable")
    return table.iloc[order].reset_index(drop=True)


@once_per_fit
def bill_table(breaks: Posterior) -> pd.DataFrame:
    """One row for each bill with stances, the one that most scatters the chamber first.

    `scatter` is the mean length of the stances on it, and `furthest` names the longest.
    """
    paths, labels = paths_of(breaks.specification), np.array(breaks.specification.votes.labels)
    (holder, bill), draws = paths.stances, relative_stances(breaks)
    count, of_motion = len(paths.bills), paths.bills.of_motion
    sums = np.array([np.bincount(bill, np.linalg.norm(one, axis=-1), count) for one in draws])
    scatter = sums / np.bincount(bill, minlength=count)
    order = np.lexsort((-np.linalg.norm(draws.mean(axis=0), axis=-1), bill))
    starts = np.searchsorted(bill[order], np.arange(count + 1))
    furthest = [labels[holder[own[:_NAMED]]] for own in np.split(order, starts)[1:-1]]
    table = pd.DataFrame(
        {
            "bill": np.array(paths.bills.labels, str),
            "motions": np.bincount(of_motion),
            **estimate(scatter).columns("scatter"),
            "furthest": list(map(listing, furthest)),
        }
    )
    return table.sort_values("scatter", ascending=False, kind="stable", ignore_index=True)
