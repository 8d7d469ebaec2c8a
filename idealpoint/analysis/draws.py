"""Draws as plain arrays, and the summaries that every table takes of them."""

from collections.abc import Callable
from copy import copy
from functools import wraps
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from idealpoint.data.grouping.stretches import Stretches
from idealpoint.data.people import relabelled
from idealpoint.inference.by_record import by_record
from idealpoint.inference.posterior import Posterior
from idealpoint.models.specification import Specification

type Floats = NDArray[np.floating[Any]]

_QUANTILES = (0.025, 0.975, 0.5)
_FEWEST = 10
_AT_ONCE = 1024  # quantities, which bounds memory


class Estimate(NamedTuple):
    """Posterior means, the ends of central 95% intervals, medians and standard deviations."""

    mean: Floats
    low: Floats
    high: Floats
    median: Floats
    sd: Floats

    def columns(self, name: str) -> dict[str, Floats]:
        """The mean and the interval, as `name`, `name_low` and `name_high`."""
        return {name: self.mean, f"{name}_low": self.low, f"{name}_high": self.high}


def is_break_model(specification: Specification) -> bool:
    """Whether its fits have paths and stances."""
    return specification.change_prior == "break"


def pooled(posterior: Posterior, name: str, most: int | None = None) -> NDArray[Any]:
    """A variable with its chains joined into one first axis; at `most` so many, evenly spaced."""
    values = posterior.draws[name].values
    chains, draws = values.shape[:2]
    if most is None or most >= chains * draws:
        return values.reshape(chains * draws, *values.shape[2:])
    return values[_evenly(chains, draws, most)]


def _evenly(chains: int, draws: int, count: int) -> tuple[NDArray[np.int64], ...]:
    return np.divmod(np.linspace(0, chains * draws - 1, count).astype(int), draws)


def variable(posterior: Posterior, name: str) -> xr.DataArray:
    """A variable's draws. Stances stand in a group of their own, since few of them are kept."""
    return (posterior.idata["stances"].to_dataset() if name == "stance" else posterior.draws)[name]


def posterior_mean(posterior: Posterior, name: str) -> Floats:
    """A variable's mean over chains and draws."""
    if name == "ideal_point":
        records, means = posterior.specification.records, record_means(posterior)
        return np.where(records.occupied[..., None], means[records.of], np.nan)
    return np.asarray(variable(posterior, name).values.mean(axis=(0, 1), dtype=float))


def record_positions(posterior: Posterior, most: int | None = None) -> Floats:
    """Ideal points by draw, record and dimension. Read them so: `pooled` fills the whole grid."""
    records, points = posterior.specification.records, posterior.draws["ideal_point"].variable
    chains, draws = points.shape[:2]
    if most is None or most >= chains * draws:
        return by_record(points, records).reshape(chains * draws, len(records), -1)
    chain, draw = _evenly(chains, draws, most)
    return np.concatenate(
        [by_record(points[at, draw[chain == at]], records) for at in range(chains)]
    )


def record_means(posterior: Posterior) -> Floats:
    """The mean ideal points, by record and dimension."""
    return np.asarray(record_positions(posterior).mean(axis=0, dtype=float))


def chamber_spread(posterior: Posterior) -> Floats:
    """The mean ideal points' standard deviation in each dimension: about 1, unless anchored."""
    return np.asarray(record_means(posterior).std(axis=0))


def estimate(draws: NDArray[Any]) -> Estimate:
    """Summarise along the first axis, passing over NaN. Fewer than ten draws give no estimate.

    Examples
    --------
    >>> [round(float(value), 1) for value in estimate(np.append(np.arange(101.0), np.nan))]
    [50.0, 2.5, 97.5, 50.0, 29.3]
    """
    if draws.ndim > 1 and draws.shape[1] > _AT_ONCE:
        return estimate_in_parts(lambda part: draws[:, part], draws.shape[1])
    # Sorting contiguous rows is several times quicker than np.nanquantile, and puts NaN last.
    ordered = np.array(np.moveaxis(draws, 0, -1), np.result_type(draws, np.float32), order="C")
    ordered.sort(axis=-1)
    known = ~np.isnan(ordered)
    count = known.sum(axis=-1)
    last = np.maximum(count - 1, 0)

    def at(place: Floats) -> Floats:
        return np.take_along_axis(ordered, place.astype(int)[..., None], -1)[..., 0].astype(float)

    values = [ordered.sum(axis=-1, where=known, dtype=float) / np.maximum(count, 1)]
    for quantile in _QUANTILES:
        weight, below = np.modf(np.asarray(quantile * last))
        values.append((1 - weight) * at(below) + weight * at(np.minimum(below + 1, last)))
    ordered -= values[0][..., None].astype(ordered.dtype)
    squares = np.square(ordered, out=ordered).sum(axis=-1, where=known, dtype=float)
    values.append(np.sqrt(squares / np.maximum(last, 1)))
    return Estimate(*(np.where(count < _FEWEST, np.nan, value) for value in values))


def estimate_in_parts(draws: Callable[[slice], NDArray[Any]], count: int) -> Estimate:
    """`estimate` of `count` quantities, whose `draws` are asked for a few columns at a time."""
    parts = (estimate(draws(slice(at, at + _AT_ONCE))) for at in range(0, count or 1, _AT_ONCE))
    return Estimate(*map(np.concatenate, zip(*parts, strict=True)))


def by_dimension(**columns: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """Columns from arrays whose last axis is the dimension, numbered if there are several.

    Examples
    --------
    >>> list(by_dimension(low=np.zeros((5, 1)))), list(by_dimension(low=np.zeros((5, 2))))
    (['low'], ['low_1', 'low_2'])
    """
    dims = next(iter(columns.values())).shape[-1]
    return {
        f"{name}_{dim + 1}" if dims > 1 else name: values[..., dim]
        for dim in range(dims)
        for name, values in columns.items()
    }


def first_and_each(**columns: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """As `by_dimension`, but the plain names always stand, for the first dimension.

    The break model chooses its dimensions, and its columns must not come and go with them.

    Examples
    --------
    >>> list(first_and_each(low=np.zeros((5, 2))))
    ['low', 'low_1', 'low_2']
    """
    return {name: values[..., 0] for name, values in columns.items()} | by_dimension(**columns)


def along(table: pd.DataFrame, dim: int) -> pd.DataFrame:
    """Give the columns of one dimension, counted from 1, the names they have when it is alone."""
    own = {name.removesuffix(f"_{dim}"): table[name] for name in table if name.endswith(f"_{dim}")}
    return table.assign(**own)


def longest_first(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Sort by the length, over all dimensions, of what `first_and_each` wrote under `name`."""
    parts = table.filter(regex=rf"^{name}_\d+$" if f"{name}_1" in table else f"^{name}$")
    return table.iloc[np.argsort(-np.linalg.norm(parts, axis=1), kind="stable")]


def members(posterior: Posterior) -> pd.DataFrame:
    """Each legislator's `name`, `party` and short `label`, indexed by id."""
    votes = posterior.specification.votes
    about = votes.legislators.reindex(columns=["name", "party"], fill_value="")
    return about.assign(label=list(votes.labels)).rename_axis("id")


def members_at(posterior: Posterior, rows: NDArray[Any], motions: NDArray[Any]) -> pd.DataFrame:
    """Those rows of `members`, each in the party that they had at one motion."""
    table, votes = members(posterior).iloc[rows], posterior.specification.votes
    if votes.spells is None or "party" not in votes.spells.table:
        return table
    then = votes.legislators_at(rows, motions)["party"].fillna("").to_numpy()
    labels = list(map(relabelled, table["label"], table["party"], then))
    return table.assign(party=then, label=labels)


def middle_motions(specification: Specification) -> NDArray[np.int64]:
    """The column of the middle vote of each record."""
    votes, records = specification.votes, specification.records
    order = Stretches.cut(votes, specification.groups).order
    cast = specification.groups.votes_cast(votes)[records.occupied]
    return np.asarray(
        order[np.nonzero(votes.matrix[:, order])[1][cast.cumsum() - cast + cast // 2]]
    )


def record_members(posterior: Posterior) -> pd.DataFrame:
    """`members` for each record, in the party that they had at its middle vote."""
    specification = posterior.specification
    return members_at(posterior, specification.records.legislator, middle_motions(specification))


def largest_parties(parties: pd.Series) -> list[str]:
    """The two parties with the most members, or nothing if there are not two."""
    sizes = parties[parties != ""].value_counts().sort_index()
    largest = list(sizes.sort_values(ascending=False, kind="stable").index[:2])
    return sorted(largest) if len(largest) == 2 else []


def once_per_fit[T](make: Callable[[Posterior], T]) -> Callable[[Posterior], T]:
    """Keep a table or an array for as long as its fit lives, since figures and reports share it."""
    tables: WeakKeyDictionary[Posterior, T] = WeakKeyDictionary()

    @wraps(make)
    def look_up(posterior: Posterior) -> T:
        if posterior not in tables:
            tables[posterior] = make(posterior)
        return copy(tables[posterior])

    return look_up
