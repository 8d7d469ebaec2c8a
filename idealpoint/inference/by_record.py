"""Ideal points by legislator and group, held by record where most of that grid is empty."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

from idealpoint.models.records import Records

DIMS = ("chain", "draw", "legislator", "group", "dim")


def is_sparse(records: Records) -> bool:
    """Whether legislators by groups is mostly empty, as over a long history."""
    return 2 * len(records) < records.occupied.size


def on_grid(draws: NDArray[np.float32], records: Records) -> Any:
    """`ideal_point`, from draws by chain, draw, record and dim.

    A sparse one is like a variable in a file: xarray fills in only the part that is asked for.
    """
    if is_sparse(records):
        return xr.Variable(DIMS, indexing.LazilyIndexedArray(_Grid(draws, records)))
    grid = draws.take(records.of, axis=2)
    grid[:, :, ~records.occupied] = np.nan
    return xr.Variable(DIMS, grid)


def by_record(ideal_point: Any, records: Records) -> NDArray[np.float32]:
    """The inverse of `on_grid`, for any of its chains and draws. It fills no sparse grid."""
    if not is_sparse(records):
        return np.asarray(ideal_point.values[..., records.legislator, records.group, :])
    *samples, _, _, dims = ideal_point.shape
    found = np.empty((*samples, len(records), dims), ideal_point.dtype)
    for group in np.unique(records.group):
        own = np.flatnonzero(records.group == group)
        found[..., own, :] = ideal_point[..., records.legislator[own], group, :].values
    return found


class _Grid(BackendArray):
    """As xarray's guide "How to add a new backend" describes lazy arrays."""

    def __init__(self, draws: NDArray[np.float32], records: Records) -> None:
        self._draws, self._record = draws, np.where(records.occupied, records.of, -1)
        self.shape = (*draws.shape[:2], *records.occupied.shape, draws.shape[-1])
        self.dtype = draws.dtype

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        support = indexing.IndexingSupport.OUTER
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._select)

    def _select(self, key: tuple[Any, ...]) -> NDArray[np.float32]:
        places = [np.arange(size)[at] for size, at in zip(self.shape, key, strict=True)]
        chain, draw, legislator, group, dim = map(np.atleast_1d, places)
        record = self._record[np.ix_(legislator, group)].ravel()
        values = self._draws[np.ix_(chain, draw, record, dim)]
        values[:, :, record < 0] = np.nan
        return np.asarray(values.reshape([len(each) for each in places if each.ndim]))
