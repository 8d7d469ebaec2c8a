"""The tables of a fit at the mode, whose columns are named as a sampled fit's are."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtri

from idealpoint.analysis.attributes import with_attributes
from idealpoint.analysis.draws import by_dimension, record_members
from idealpoint.analysis.motions import describe_motions
from idealpoint.inference.mode.approximation import Approximation
from idealpoint.inference.posterior import Posterior

APPROXIMATE = "approximate"
_REACH = ndtri(0.975)


def position_table(fit: Approximation) -> pd.DataFrame:
    """One row for each legislator and group in which they voted."""
    specification, mode, sd = fit.specification, fit.ideal_point, fit.ideal_point_sd
    records, groups = specification.records, specification.groups
    table = record_members(Posterior(specification, xr.DataTree())).reset_index()
    table = table.assign(
        group=np.array(groups.labels)[records.group],
        **by_dimension(ideal_point=mode, low=mode - _REACH * sd, high=mode + _REACH * sd),
        rank=pd.Series(mode[:, 0]).groupby(records.group).rank(method="first").astype(int),
        interval=APPROXIMATE,
        votes=groups.votes_cast(specification.votes)[records.occupied],
        **by_dimension(sd=sd),
    )
    return with_attributes(table.assign(label=table.pop("label")), specification)


def motion_table(fit: Approximation) -> pd.DataFrame:
    """One row for each motion. A cut point needs a split vote, and an interval that excludes 0."""
    items, slopes = fit.specification.items, slice(1, fit.specification.dims + 1)
    mode, reach = items.by_motion(fit.items), _REACH * items.by_motion(fit.items_sd)[:, slopes]
    slope, table = mode[:, slopes], describe_motions(fit.specification)
    ends = {"discrimination_low": slope - reach, "discrimination_high": slope + reach}
    columns = by_dimension(discrimination=slope, **ends)
    table = table.assign(intercept=mode[:, 0], **columns, interval=APPROXIMATE)
    if items.ordered:
        table["abstention_width"] = np.logaddexp(0, mode[:, -1])
    if fit.specification.dims == 1:
        is_split = table.filter(["yeas", "nays", "abstentions"]).gt(0).sum(axis=1) > 1
        divides = is_split & (np.abs(slope) > reach)[:, 0]
        table["cut_point"] = -table["intercept"] / table["discrimination"].where(divides)
    return table
