"""Over many periods with turnover, memory and files follow the votes cast."""

import pickle
from functools import cache

import arviz as az
import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import idealpoint as ip
from idealpoint.inference import by_record, sampling
from idealpoint.inference.compound import rounds
from idealpoint.inference.compound.bridge import directions
from idealpoint.inference.compound.families import compile_target
from idealpoint.inference.compound.requirements import movable
from idealpoint.inference.engine import Settings
from idealpoint.inference.structure import Structure
from idealpoint.models.bridge import declare
from idealpoint.storage import draws as stored_draws
from idealpoint.storage import netcdf


@cache
def history(legislators=44, periods=10, each=40, terms=3):
    """Everybody serves at most so many `terms` in a row."""
    made = ip.simulate_chamber(legislators, each * periods, periods=periods, changers=3, seed=3)
    first = np.arange(legislators)[:, None] % (periods + 1) - 1
    serves = (made.groups.of_motion >= first) & (made.groups.of_motion < first + terms)
    votes = ip.Votes(made.votes.matrix * serves, made.votes.legislators, made.votes.motions)
    return ip.BridgeModel(votes, groups=made.groups)


@cache
def fitted():
    return history().fit(seed=1, chains=2, draws=150, cores=1, progress=False)


def as_whole_grid(monkeypatch):
    """The same fit, held and saved as those of short histories are."""
    fit = fitted()
    for module in (by_record, netcdf, stored_draws):
        monkeypatch.setattr(module, "is_sparse", lambda records: False)
    return ip.Fit(fit.specification, fit.idata.copy(deep=True).load())


def test_ideal_points_keep_their_dims_and_are_selected_as_an_array_would_be():
    lazy = fitted().idata["posterior"]["ideal_point"]
    whole = lazy.compute()
    assert lazy.dims == ("chain", "draw", "legislator", "group", "dim")
    assert (whole.notnull().values == fitted().specification.records.occupied[..., None]).all()
    pairs = {"legislator": xr.Variable("pair", [5, 2]), "group": xr.Variable("pair", [4, 1])}
    for where in (
        {"chain": 1, "draw": -1, "legislator": 2, "group": 1, "dim": 0},
        {"draw": slice(None, None, -7), "legislator": [9, 2, 2], "group": [3, 1]},
        {"legislator": []},
        pairs,
    ):
        xr.testing.assert_identical(lazy.isel(where), whole.isel(where))
    xr.testing.assert_identical(lazy.T, whole.T)
    xr.testing.assert_identical(pickle.loads(pickle.dumps(lazy)), whole)
    assert len(az.summary(fitted().idata, var_names=["ideal_point"], kind="stats")) == 440


def test_no_result_fills_the_whole_grid(monkeypatch, tmp_path):
    def select(grid, key, select=by_record._Grid._select):
        values = select(grid, key)
        assert values.shape[-3:-1] != grid.shape[2:4]
        return values

    monkeypatch.setattr(by_record._Grid, "_select", select)
    ends = fitted().positions().query("group == group.iloc[0]").sort_values("ideal_point")["id"]
    fit = fitted().anchored([ends.iloc[0], ends.iloc[-1]])
    ip.Shift(fit, None).write(tmp_path)
    again = ip.load_fit(tmp_path)
    again.write_draws(tmp_path / "draws.csv")
    assert again.positions().equals(fit.positions())
    assert len(pd.read_csv(tmp_path / "draws.csv").filter(like="ideal_point[").columns) == len(
        fit.specification.records
    )


def test_tables_are_those_of_the_whole_grid(monkeypatch):
    def tables(fit):
        named = ("changes", "comparisons", "positions", "misfits", "fit_statistics", "diagnostics")
        return [*(getattr(fit, name)() for name in named), fit.drivers(fit.changes().index[0])]

    for ours, theirs in zip(tables(fitted()), tables(as_whole_grid(monkeypatch)), strict=True):
        pd.testing.assert_frame_equal(ours, theirs)


def test_the_file_holds_only_the_records_and_plain_arviz_reads_the_grid(tmp_path):
    fitted().save(path := tmp_path / "fit.nc")
    with h5py.File(path) as file:
        size = file["posterior/ideal_point"].id.get_storage_size()
    assert size == 4 * 300 * len(fitted().specification.records)
    with az.from_netcdf(path) as tree:
        xr.testing.assert_identical(
            tree["posterior"].to_dataset(), fitted().idata["posterior"].to_dataset()
        )
    again = ip.load_fit(path)
    path.unlink()
    assert again.idata.identical(fitted().idata) and list(again.draws) == list(fitted().draws)


def test_a_file_that_holds_the_whole_grid_opens(monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        as_whole_grid(patch).save(path := tmp_path / "fit.nc")
    with h5py.File(path) as file:
        assert file["posterior/ideal_point"].chunks is None
    assert ip.load_fit(path).idata.identical(fitted().idata)


def test_250_periods_of_3834_members_are_allowed_8_gigabytes(monkeypatch):
    specification = history(3834, 250, 15, 6).specification
    monkeypatch.setattr(sampling, "available_memory", lambda: 8e9)
    sampling._check_memory(specification, Settings())
    with pytest.raises(ip.InputError, match="The draws would need"):
        sampling._check_memory(specification, Settings(draws=20_000))


def test_slow_directions_found_in_pieces_are_those_found_at_once(monkeypatch):
    structure = Structure(declare(history().specification))
    target = compile_target(structure, movable(structure))
    chain = target.chain(target, np.random.default_rng(1))
    chain.disperse(1)
    for _ in rounds.warm_up(chain, 100):
        pass
    (curvature := chain.curvature()).observe()
    whole = chain.slow_directions(curvature)
    for name, value in {"_ENTRIES_AT_ONCE": 0, "_FEWEST_AT_ONCE": 33, "_LARGEST_DENSE": 0}.items():
        monkeypatch.setattr(directions, name, value)
    pieces = chain.slow_directions(curvature)
    assert len(whole) > 5
    np.testing.assert_allclose(pieces.T @ pieces, whole.T @ whole, atol=2e-3)
