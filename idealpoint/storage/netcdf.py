"""Saving and loading a fit. docs/results.md describes the format."""

import json
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from typing import Any

import h5netcdf  # type: ignore[import-untyped]
import numpy as np
import xarray as xr

from idealpoint.data.groups import Groups
from idealpoint.data.provenance import LeftOut, Provenance, Source
from idealpoint.data.votes import Votes
from idealpoint.errors import InputError
from idealpoint.files import staged_file, user_path
from idealpoint.inference.by_record import is_sparse
from idealpoint.inference.posterior import Posterior
from idealpoint.models.dynamics.breaks import paths_of
from idealpoint.models.links import LINKS, as_link
from idealpoint.models.specification import Specification
from idealpoint.storage.draws import loaded, packed, write_records
from idealpoint.storage.priors import priors_to_values, specification_with
from idealpoint.storage.tables import (
    OPTIONAL_GROUPS,
    covariates_group,
    dataset_to_table,
    optional_groups,
    stored_covariates,
    table_to_dataset,
    with_optional_groups,
)
from idealpoint.wording import LEGISLATOR

FORMAT, VERSION = "idealpoint fit", 2
FILE_NAME, BREAKS_NAME = "posterior.nc", "breaks.nc"
_INPUTS = ("legislators", "motions", "grouping", *OPTIONAL_GROUPS)


def save_posterior(posterior: Posterior, path: str | Path) -> None:
    """Write a fit, with its votes, groups and priors, to one netCDF file."""
    specification = posterior.specification
    votes, groups, link = specification.votes, specification.groups, specification.link
    model = {
        "link": link.name if link.name in LINKS else link.shock.to_dict(),
        "abstentions": specification.abstentions,
        "absence": specification.absence,
        "called": votes.called,
        "dims": int(specification.dims),
        "change_prior": specification.change_prior,
        "bridges": specification.bridges,
        "changers": specification.changers,
        "any_time": specification.any_time,
        "right": specification.right,
        "priors": priors_to_values(specification),
    }
    about = {
        "format": FORMAT,
        "format_version": VERSION,
        "model": json.dumps(model),
        "provenance": json.dumps(asdict(votes.provenance), default=int),
    }
    tree = posterior.idata.to_dict() | {
        "/": xr.Dataset(attrs=posterior.idata.attrs | about),
        "/legislators": table_to_dataset(votes.legislators, "legislator"),
        "/motions": table_to_dataset(votes.motions, "motion"),
        **optional_groups(votes),
        **covariates_group(specification.covariates),
        "/grouping": xr.Dataset(
            {"of_motion": ("motion", groups.of_motion)},
            {"group": list(groups.labels)},
            {"ordered": int(groups.ordered)},
        ),
    }
    # HDF5 crashes the process if a write fails, as on a full disk, so it writes to memory.
    # DataTree.to_netcdf would spend a second importing Dask, wherever that is installed.
    if by_record := is_sparse(specification.records):
        tree["/posterior"] = tree["/posterior"].drop_vars("ideal_point")
    with h5netcdf.File(image := BytesIO(), "w") as file:
        for group, dataset in tree.items():
            store = xr.backends.H5NetCDFStore(file, group, mode="w", lock=False)
            packed(dataset).dump_to_store(store)
    if by_record:
        write_records(image, posterior)
    with staged_file(path) as scratch:
        scratch.write_bytes(image.getvalue())


def load_posterior(path: str | Path) -> Posterior:
    """Read a saved fit. In a command's folder it is the bridge model's, if there is one."""
    if (path := user_path(path)).is_dir():
        saved = (path / name for name in (FILE_NAME, BREAKS_NAME) if (path / name).exists())
        path = next(saved, path / FILE_NAME)
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give a saved fit, such as {FILE_NAME}.")
    try:
        with xr.open_datatree(path, engine="h5netcdf", phony_dims="access") as tree:
            _check_format(path, tree.attrs)
            specification = _specification(tree)
            _check_draws(specification, tree)
            results = {
                name: tree[name].to_dataset() for name in tree.children if name not in _INPUTS
            }
            draws = results.pop("posterior")
            results = {name: dataset.load() for name, dataset in results.items()}
            results["posterior"] = loaded(path, draws, specification.records)
        if tree.attrs["format_version"] == 1:
            results |= _from_version_1(results["posterior"])
        posterior = Posterior(specification, xr.DataTree.from_dict(results))
        if posterior.convergence.table.empty:
            raise ValueError("it has no diagnostics")
        if specification.change_prior == "break":
            _check_layout(path, posterior)
    except InputError:
        raise
    except (OSError, KeyError, ValueError, RuntimeError) as error:
        raise InputError(
            f"{path} is not a saved fit, or is cut short or damaged ({error}). Copy it again, or "
            "fit again."
        ) from error
    return posterior


def _from_version_1(posterior: xr.Dataset) -> dict[str, xr.Dataset]:
    """It held what each comparison compares as coordinates, on which ArviZ's summary fails."""
    about = [name for name in posterior.coords if name not in posterior.dims]
    if not about:
        return {}
    return {
        "posterior": posterior.drop_vars(about),
        "constant_data": posterior.reset_coords()[about],
    }


def _check_format(path: Path, about: dict[Any, Any]) -> None:
    if about.get("format") != FORMAT:
        raise InputError(
            f"{path} is a netCDF file, but not a fit that idealpoint saved. Write one with "
            "Fit.save; arviz.from_netcdf opens other files of draws."
        )
    if about["format_version"] > VERSION:
        raise InputError(
            f"{path} has format version {about['format_version']}, and this release reads up to "
            f"{VERSION}. Upgrade idealpoint."
        )


def _check_draws(specification: Specification, tree: xr.DataTree) -> None:
    shape = (*specification.records.occupied.shape, specification.dims)
    if tree["posterior"].to_dataset()["ideal_point"].shape[2:] != shape:
        raise ValueError("its draws do not belong to its votes")


def _check_layout(path: Path, posterior: Posterior) -> None:
    """Paths and stances mean nothing unless the votes fall into the same stretches and bills."""
    paths, stored = paths_of(posterior.specification), posterior.idata["layout"].to_dataset()
    sizes = {**posterior.draws.sizes, **posterior.idata["stances"].sizes}
    expected = len(paths.steps), len(paths.parties), len(paths.stances[0])
    if not (
        np.array_equal(stored["stretch_of_motion"], paths.stretches.of_motion)
        and np.array_equal(stored["bill_of_motion"], paths.bills.of_motion)
        and (sizes["step"], sizes["party"], sizes["legislator_bill"]) == expected
    ):
        raise InputError(
            f"The draws in {path} are for other stretches, bills or parties than its votes give. "
            f"It was edited, or saved by another release ({posterior.versions}). Fit again; "
            "arviz.from_netcdf still opens the draws."
        )


def _specification(tree: xr.DataTree) -> Specification:
    model, grouping = json.loads(tree.attrs["model"]), tree["grouping"].to_dataset()
    votes = Votes(
        tree["observed_data"].to_dataset()["votes"].values,
        dataset_to_table(tree["legislators"].to_dataset(), "legislator"),
        dataset_to_table(tree["motions"].to_dataset(), "motion"),
        _provenance(json.loads(tree.attrs["provenance"])),
        called=model.get("called", LEGISLATOR),
    )
    labels = tuple(map(str, grouping["group"].values))
    return specification_with(
        model["priors"],
        votes=with_optional_groups(votes, tree),
        groups=Groups(labels, grouping["of_motion"].values, bool(grouping.attrs["ordered"])),
        link=as_link(model["link"]),
        **{name: model[name] for name in ("abstentions", "absence") if name in model},
        dims=model["dims"],
        change_prior=model["change_prior"],
        bridges=tuple(model["bridges"]),
        changers=tuple(model["changers"]),
        any_time=model.get("any_time", False),
        covariates=stored_covariates(tree),
        right=tuple(model.get("right", ())),
    )


def _provenance(stored: dict[str, Any]) -> Provenance:
    return Provenance(
        tuple(Source(**source) for source in stored["sources"]),
        tuple(LeftOut(**gone | {"names": tuple(gone["names"])}) for gone in stored["left_out"]),
        stored["codes"],
        tuple(stored["notes"]),
    )
