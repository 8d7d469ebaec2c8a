"""What "converged" means, by the statistics that ArviZ gives."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import batched, islice
from typing import Any

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats
from numpy.typing import NDArray
from scipy.special import ndtri

MAX_R_HAT, MAX_LOOSE_R_HAT, MIN_ESS, MAX_MCSE = 1.01, 1.05, 400, 0.015
MIN_DRAWS = 10
_BLOCK = 64  # quantities at a time, which bounds memory


class Kind(StrEnum):
    """The kinds of quantity, each with its own standard."""

    CHAMBER = "hyperparameters and counts"
    PROBABILITY = "probabilities of change"
    IDEAL_POINT = "ideal points"
    MOTION = "motions"
    SCALE = "scales of bills and legislators"
    PATH = "points of paths"


@dataclass(frozen=True)
class Quantities:
    """Draws of shape (chain, draw, quantity), with a label for each quantity.

    Attributes
    ----------
    untried
        The quantities that fail if they are constant, since nothing shows that they could move.
    """

    kind: Kind
    variable: str
    labels: Sequence[str]
    draws: NDArray[Any]
    untried: NDArray[np.bool_] | None = None
    most_error: float = MAX_MCSE


@dataclass(frozen=True, eq=False, repr=False)
class Convergence:
    """The diagnostics of a fit.

    Attributes
    ----------
    table
        One row per quantity: `kind`, `variable`, `label`, `r_hat`, `ess_bulk`, `ess_tail`, `mcse`
        and `passes`. A statistic is NaN where it is not asked for, or the quantity is constant.
    """

    table: pd.DataFrame

    @property
    def converged(self) -> bool:
        """Whether every quantity meets its standard."""
        return bool(self.table["passes"].all())

    def problems(self) -> list[str]:
        """What falls short, in words."""
        failing, problems = self.table[~self.table["passes"]], []
        if (still := _stood_still(failing)).any():
            problems.append(
                f"{still.sum()} of the {Kind.PROBABILITY} never moved, and no two chains started "
                f"on opposite sides of them, as for {failing[still]['label'].iloc[0]}. Run four or "
                "more chains, and check that any added term allows both sides."
            )
        for kind, rows in failing[~still].groupby("kind", sort=False):
            worst = rows.loc[rows["r_hat"].fillna(0).idxmax()]
            figures = [f"R-hat up to {rows['r_hat'].max():.3f}"]
            if kind == Kind.PROBABILITY:
                figures.append(f"Monte Carlo error up to {rows['mcse'].max():.3f}")
            elif kind in (Kind.CHAMBER, Kind.IDEAL_POINT):
                figures.append(f"ESS down to {rows[['ess_bulk', 'ess_tail']].min(axis=None):.0f}")
            name = f"{worst['variable']} {worst['label']}".strip()
            summary = f"{len(rows)} of the {kind}: {', '.join(figures)}."
            problems.append(f"{summary} The highest R-hat is that of {name}.")
        if (self.table[self.table["variable"] == "total_log_likelihood"]["r_hat"] > 1.3).any():
            problems.append(
                "The chains settled on different accounts of the votes, which often means that a "
                "dimension is missing."
            )
        counts = self.table[self.table["variable"] == "n_relevant"]
        if len(counts) > 1 and counts["r_hat"].max() > 1.1:
            problems.append(
                "The chains settled on different axes: they disagree on how many motions each "
                "dimension matters for. Distances between legislators may still agree."
            )
        return problems

    def __repr__(self) -> str:
        if not self.converged:
            return " ".join(["Not converged.", *self.problems()])
        strict = self.table[self.table["kind"].isin([Kind.CHAMBER, Kind.IDEAL_POINT])]
        least = strict[["ess_bulk", "ess_tail"]].min(axis=None)
        return f"Converged: R-hat at most {strict['r_hat'].max():.3f}, ESS at least {least:.0f}."


class Judge:
    """Judges ever longer samples, on so many `cores`."""

    def __init__(self, cores: int = 1) -> None:
        self._cores, self._failed = cores, -1

    def __call__(
        self, quantities: Callable[[], Iterable[Quantities]], *, is_last: bool
    ) -> Convergence | None:
        """The verdict; or None if more draws are needed, and can be had."""
        # What failed last time probably fails again, and then nothing else need be looked at.
        suspects = islice(_blocks(quantities()), max(self._failed, 0), self._failed + 1)
        if not is_last and any(_needs_more(_table(block)) for block in suspects):
            return None
        tables: list[pd.DataFrame] = []
        with ThreadPoolExecutor(self._cores) as pool:
            for blocks in batched(_blocks(quantities()), 2 * self._cores):
                for table in pool.map(_table, blocks):
                    if not is_last and _needs_more(table):
                        self._failed = len(tables)
                        return None
                    tables.append(table)
        return Convergence(pd.concat(tables, ignore_index=True))


def gelman_rubin(values: NDArray[Any]) -> NDArray[np.float64]:
    """Of (quantity, chain, draw). ArviZ takes one quantity at a time, which outlasts sampling."""
    within = values.var(axis=2, ddof=1).mean(axis=1)
    between = values.mean(axis=2).var(axis=1, ddof=1)
    return np.asarray(np.sqrt(between / within + 1 - 1 / values.shape[2]))


def _split_r_hat(values: NDArray[Any]) -> NDArray[np.float64]:
    half = values.shape[2] // 2
    return gelman_rubin(np.concatenate([values[..., :half], values[..., -half:]], axis=1))


def _blocks(quantities: Iterable[Quantities]) -> Iterator[Quantities]:
    for each in quantities:
        for start in range(0, len(each.labels), _BLOCK):
            at = slice(start, start + _BLOCK)
            untried = None if each.untried is None else each.untried[at]
            yield replace(each, labels=each.labels[at], draws=each.draws[..., at], untried=untried)


def _table(block: Quantities) -> pd.DataFrame:
    names = {"kind": str(block.kind), "variable": block.variable, "label": block.labels}
    table = pd.DataFrame(names | _statistics(block.kind, block.draws, block.most_error))
    if block.untried is not None:
        table["passes"] &= ~(block.untried & _stood_still(table))
    return table


def _needs_more(table: pd.DataFrame) -> bool:
    return not (table["passes"] | _stood_still(table)).all()


def _stood_still(table: pd.DataFrame) -> pd.Series:
    return (table["kind"] == Kind.PROBABILITY) & table["r_hat"].isna() & table["mcse"].isna()


def _statistics(kind: Kind, draws: NDArray[Any], most_error: float) -> dict[str, NDArray[Any]]:
    if len(draws) == 1:  # a lone chain is compared with itself
        draws = draws[0, : draws.shape[1] // 2 * 2].reshape(2, -1, draws.shape[-1])
    varies = (draws != draws[:1, :1]).any(axis=(0, 1))
    r_hat, bulk, tail, mcse = np.full((4, len(varies)), np.nan)
    if varies.any():
        values = np.ascontiguousarray(np.moveaxis(draws, -1, 0)[varies], float)
        with np.errstate(divide="ignore", invalid="ignore"):
            if kind == Kind.PROBABILITY:
                r_hat[varies] = _split_r_hat(values)
                mcse[varies] = array_stats.mcse(values, method="mean")
            else:
                scores = _normal_scores(values)
                folded = _normal_scores(np.abs(values - np.median(values, (1, 2), keepdims=True)))
                r_hat[varies] = np.fmax(_split_r_hat(scores), _split_r_hat(folded))
            if kind in (Kind.CHAMBER, Kind.IDEAL_POINT):
                bulk[varies] = array_stats.ess(scores, method="mean")
                tail[varies] = array_stats.ess(values, method="tail", prob=(0.05, 0.95))
        # Chains that are each constant, at different values, have no variance to compare with.
        r_hat[varies & (draws == draws[:, :1]).all(axis=(0, 1))] = np.inf
    limit = MAX_R_HAT if kind in (Kind.CHAMBER, Kind.IDEAL_POINT) else MAX_LOOSE_R_HAT
    fails = (r_hat >= limit) | (bulk < MIN_ESS) | (tail < MIN_ESS) | (mcse >= most_error)
    fails |= ~np.isfinite(draws).all(axis=(0, 1))
    return {"r_hat": r_hat, "ess_bulk": bulk, "ess_tail": tail, "mcse": mcse, "passes": ~fails}


def _normal_scores(values: NDArray[Any]) -> NDArray[np.float64]:
    """ArviZ's rank normalisation, also for all quantities at once."""
    flat = values.reshape(len(values), -1)
    size, order = flat.shape[1], flat.argsort(axis=1)
    ordered = np.take_along_axis(flat, order, 1)
    # Tied values share the mean of their first and last place.
    starts = np.ones(flat.shape, bool)
    starts[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    first = np.flatnonzero(starts)
    lengths = np.diff(first, append=flat.size)
    by_twice_the_place = ndtri((np.arange(2 * size - 1) / 2 + 5 / 8) / (size + 1 / 4))
    in_order = np.repeat(by_twice_the_place[2 * (first % size) + lengths - 1], lengths)
    scores = np.empty(flat.shape)
    np.put_along_axis(scores, order, in_order.reshape(flat.shape), 1)
    return scores.reshape(values.shape)
