"""The diagnostics that referees ask for, beside those that decide convergence."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from idealpoint.analysis.changes import any_change_draws
from idealpoint.analysis.draws import once_per_fit, record_positions
from idealpoint.inference.convergence import gelman_rubin
from idealpoint.inference.posterior import Posterior
from idealpoint.models.dynamics.breaks import paths_of

_BLOCK = 64


@once_per_fit
def diagnostic_table(posterior: Posterior) -> pd.DataFrame:
    """The table of `Posterior.convergence`, with the classic Gelman-Rubin statistic added."""
    table = posterior.convergence.table.copy()
    classic = [
        _gelman_rubin(draws[..., start : start + _BLOCK])
        for draws in (monitored(posterior, name) for name in table["variable"].unique())
        for start in range(0, draws.shape[-1], _BLOCK)
    ]
    table.insert(table.columns.get_loc("r_hat") + 1, "gelman_rubin", np.concatenate(classic))
    return table


def worst_quantities(posterior: Posterior, count: int) -> pd.DataFrame:
    """Those that fail by the largest R-hat, then those with the fewest effective draws.

    `column` is each one's place in the result of `monitored`.
    """
    table = posterior.convergence.table
    table = table.assign(
        column=table.groupby("variable").cumcount(),
        excess=table["r_hat"].where(~table["passes"]),
        ess=table[["ess_bulk", "ess_tail"]].min(axis=1),
    )
    ranked = table.sort_values(["passes", "excess", "ess"], ascending=[True, False, True])
    # One of each variable shows more than several neighbours of one.
    return ranked.drop_duplicates("variable").head(count)


def monitored(posterior: Posterior, variable: str) -> NDArray[Any]:
    """Draws by chain, draw and quantity, in the order of that variable's rows of diagnostics."""
    values: NDArray[Any]
    if variable == "any_change":
        values = any_change_draws(posterior)
    elif variable == "ideal_point":
        values = record_positions(posterior).mT
    elif variable == "any_break":
        firsts = np.unique(paths_of(posterior.specification).steps.whose, return_index=True)[1]
        values = np.logical_or.reduceat(posterior.draws["is_break"].values, firsts, axis=2)
    elif variable in ("intercept", "discrimination", "abstention_width"):
        values, specification = posterior.draws[variable].values, posterior.specification
        if specification.items.has_repeats:
            values = values[:, :, np.unique(specification.votes.question, return_index=True)[1]]
        values = np.moveaxis(values, 2, -1)
    elif variable in ("absence_discrimination", "path"):
        values = posterior.draws[variable].values.mT
    elif variable in posterior.draws:
        values = posterior.draws[variable].values
    else:
        values = posterior.idata["sample_stats"].to_dataset()[variable].values
    return values.reshape(posterior.draws.sizes["chain"], posterior.draws.sizes["draw"], -1)


def _gelman_rubin(draws: NDArray[Any]) -> NDArray[np.float64]:
    if len(draws) == 1:
        return np.full(draws.shape[-1], np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        return gelman_rubin(np.moveaxis(draws, -1, 0).astype(float, order="C"))
