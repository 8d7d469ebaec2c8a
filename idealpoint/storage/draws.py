"""Draws in a file whose size follows the votes cast, and which any netCDF reader opens."""

from io import BytesIO
from pathlib import Path

import h5netcdf  # type: ignore[import-untyped]
import h5py  # type: ignore[import-untyped]
import numpy as np
import xarray as xr

from idealpoint.inference.by_record import DIMS, by_record, is_sparse, on_grid
from idealpoint.inference.posterior import Posterior
from idealpoint.models.records import Records

_WORTH_PACKING = 1_000_000  # bytes
_NAME = "ideal_point"


def packed(dataset: xr.Dataset) -> xr.Dataset:
    """Ask for large arrays of indicators and votes to be compressed. Floats would not shrink."""
    dataset = dataset.copy()
    for variable in dataset.variables.values():
        if variable.dtype == np.int8 and variable.size > _WORTH_PACKING:
            variable.encoding = {"zlib": True, "complevel": 1}
    return dataset


def write_records(image: BytesIO, posterior: Posterior) -> None:
    """Add `ideal_point` with a chunk for each record. The rest takes no room, and reads as NaN."""
    records, points = posterior.specification.records, posterior.draws[_NAME].variable
    chunks, empty = (*points.shape[:2], 1, 1, points.shape[-1]), points.dtype.type(np.nan)
    with h5netcdf.File(image, "a") as file:
        group = file["posterior"]
        group.create_variable(_NAME, DIMS, points.dtype, fillvalue=empty, chunks=chunks)
    draws = by_record(points, records)
    with h5py.File(image, "r+") as file:  # h5netcdf looks up every dim again at each write
        stored = file["posterior"][_NAME]
        for record, place in enumerate(zip(records.legislator, records.group, strict=True)):
            stored[:, :, *place] = draws[:, :, record]


def loaded(path: Path, draws: xr.Dataset, records: Records) -> xr.Dataset:
    """The `posterior` group of an open file, in memory as a new fit holds it."""
    if not is_sparse(records):
        return draws.load()
    chains, kept, *_, dims = draws[_NAME].shape
    found = np.empty((chains, kept, len(records), dims), draws[_NAME].dtype)
    with h5py.File(path) as file:
        stored = file["posterior"][_NAME]
        if stored.chunks is None:  # earlier releases wrote the whole grid, draw after draw
            for at in np.ndindex(chains, kept):
                found[at] = stored[at][records.occupied]
        else:
            for record, place in enumerate(zip(records.legislator, records.group, strict=True)):
                found[:, :, record] = stored[:, :, *place]
    others = draws.drop_vars(_NAME).load()
    return xr.Dataset({_NAME: on_grid(found, records)}, others.coords, draws.attrs).assign(others)
