"""Draws as a table in the layout of R's package posterior."""

from collections.abc import Sequence
from itertools import compress, product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import xarray as xr

from idealpoint.analysis.draws import record_positions
from idealpoint.errors import InputError
from idealpoint.files import staged_file
from idealpoint.inference.posterior import Posterior
from idealpoint.wording import listing

ALL = "all"
# What has one of these dims runs to thousands of columns, and is written only on request.
_LARGE = {"motion", "point", "step"}
_INDEX = str.maketrans({",": ";", "[": "(", "]": ")"})


def write_draws(posterior: Posterior, path: str | Path, variables: Sequence[str] = ()) -> None:
    """A row for each draw, with `.chain`, `.iteration`, `.draw` and a column for each quantity."""
    if not str(path).lower().endswith((".csv", ".csv.gz")):
        raise InputError(f"{path} must end in .csv or .csv.gz.")
    known = {str(name): values for name, values in posterior.draws.items()}
    known["total_log_likelihood"] = posterior.idata["sample_stats"].to_dataset()[
        "total_log_likelihood"
    ]
    names = [variables] if isinstance(variables, str) else list(variables)
    if names in ([], [ALL]):
        names = [name for name, values in known.items() if names or not _LARGE & set(values.dims)]
    for name in (name for name in names if name not in known):
        raise InputError(f"The fit has no variable {name!r}. It has {listing(known, 60)}.")
    chains, draws = posterior.draws.sizes["chain"], posterior.draws.sizes["draw"]
    chain, iteration = np.divmod(every := np.arange(chains * draws), draws)
    columns = {".chain": chain + 1, ".iteration": iteration + 1, ".draw": every + 1}
    for name in names:
        labels = _labels(name, known[name])
        if name == "ideal_point":  # only in the groups in which a legislator cast a vote
            specification, values = posterior.specification, record_positions(posterior)
            labels = list(
                compress(labels, specification.records.occupied.repeat(specification.dims))
            )
        else:
            values = known[name].values
        values = np.ascontiguousarray(values.reshape(len(every), -1).T)
        for label, own in zip(labels, values, strict=True):
            if not np.isnan(own).all():
                columns[label] = own.astype(float)  # with every digit, so that ties stay ties
    with staged_file(path) as scratch, pa.output_stream(scratch) as file:
        pyarrow.csv.write_csv(pa.table(columns), file)


def _labels(name: str, values: xr.DataArray) -> list[str]:
    """Such as `ideal_point[D000064,2001,1]`: an index for each further dim."""
    indices = []
    for dim in values.dims[2:]:
        parts = ("compared_legislator", "from_group", "to_group") if dim == "comparison" else [dim]
        texts = ([str(each).translate(_INDEX) for each in values[part].values] for part in parts)
        indices.append([": ".join(each) for each in zip(*texts, strict=True)])
    return [f"{name}[{','.join(index)}]" if index else name for index in product(*indices)]
