"""The attributes of legislators and of motions, as netCDF variables."""

import numpy as np
import pandas as pd
import xarray as xr


def table_to_dataset(table: pd.DataFrame, dim: str) -> xr.Dataset:
    """One variable for each column, which records the column's exact name and type."""
    variables = {}
    for position, (column, values) in enumerate(table.items()):
        name = str(column)
        # netCDF gives `/` and some other characters a meaning.
        key = name if name.isidentifier() and name != dim else f"column {position}"
        array, dtype = _storable(values)
        variables[key] = xr.Variable(dim, array, {"column": name, "type": dtype})
    about = {"index": table.index.name or ""}
    return xr.Dataset(variables, {dim: table.index.to_numpy(object)}, about)


def dataset_to_table(dataset: xr.Dataset, dim: str) -> pd.DataFrame:
    """The inverse of `table_to_dataset`."""
    index = pd.Index(dataset[dim].values, dtype="str", name=dataset.attrs["index"] or None)
    columns = {
        variable.attrs["column"]: pd.Series(variable.values, index).astype(variable.attrs["type"])
        for variable in dataset.values()
    }
    return pd.DataFrame(columns, index)


def _storable(values: pd.Series) -> tuple[np.ndarray, str]:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "biufM":
        return values.to_numpy(), str(values.dtype)
    if pd.api.types.is_numeric_dtype(values):
        return values.to_numpy(float, na_value=np.nan), str(values.dtype)
    return values.astype("str").fillna("").to_numpy(object), "str"
