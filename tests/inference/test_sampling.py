import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pymc as pm
import pytest
import xarray as xr
from scipy.special import log_expit

import idealpoint as ip
from idealpoint.inference.compound import rounds
from idealpoint.inference.compound.target import Target
from tests.chambers import add_a_rating

QUICK = {"chains": 2, "draws": 100, "seed": 1, "progress": False}


@pytest.fixture(scope="module")
def chamber():
    return ip.simulate_chamber(30, 200, shift=(1.5, 2), seed=4)


@pytest.fixture(scope="module")
def model(chamber):
    return ip.BridgeModel(chamber.votes, groups=chamber.groups)


@pytest.fixture(scope="module")
def fit(model):
    return model.fit(seed=1, progress=False)


def changed(fit):
    return 1 - fit.draws["is_bridge"].mean(["chain", "draw"]).values


def assert_finds_the_changers(fit, truth):
    """But for any who moved on beyond the end of the chamber, where no motion cuts."""
    planted, inside = truth.changed[:, 0], np.abs(truth.ideal_point).max(axis=(1, 2)) < 2.5
    assert (planted & inside).sum() >= 2
    assert changed(fit)[planted & inside].min() > 0.95
    assert changed(fit)[~planted].max() < 0.5


def total_log_likelihood(fit, chain, draw):
    at, groups = fit.draws.isel(chain=chain, draw=draw), fit.specification.groups
    positions = at["ideal_point"].values[:, groups.of_motion]
    predictor = at["intercept"].values + (positions * at["discrimination"].values).sum(axis=-1)
    matrix = fit.specification.votes.matrix
    return log_expit(matrix * predictor.astype(float))[matrix != 0].sum()


def test_sampling_goes_on_until_converged_and_finds_the_planted_changers(chamber, fit):
    assert fit.convergence.converged
    assert_finds_the_changers(fit, chamber.truth)


def test_draws_are_standardised_with_republicans_on_the_right(chamber, fit):
    points = fit.draws["ideal_point"]
    assert points.dims == ("chain", "draw", "legislator", "group", "dim")
    np.testing.assert_allclose(points.mean(["legislator", "group"]), 0, atol=1e-5)
    np.testing.assert_allclose(points.std(["legislator", "group"]), 1, atol=1e-5)
    republican = (chamber.votes.legislators["party"] == "Republican").to_numpy()
    assert (points.isel(legislator=republican).mean(["legislator", "group"]) > 0).all()


def test_bridges_and_spikes_are_exact(fit):
    points = fit.draws["ideal_point"].values[..., 0]
    assert ((points[..., 0] == points[..., 1]) == fit.draws["is_bridge"]).all()
    assert ((fit.draws["discrimination"] != 0) == fit.draws["is_relevant"]).all()


@pytest.mark.parametrize("anchors", [None, ["M01", "M02"], {"M01": -3, "M02": 0.5}])
def test_identification_changes_no_probability(chamber, anchors):
    fit = ip.BridgeModel(chamber.votes, groups=chamber.groups, anchors=anchors).fit(**QUICK)
    recorded = fit.idata["sample_stats"]["total_log_likelihood"].values[1, 7]
    assert total_log_likelihood(fit, 1, 7) == pytest.approx(recorded, abs=0.02)
    if anchors:
        places = list(anchors.values()) if isinstance(anchors, dict) else [-1, 1]
        fixed = fit.draws["ideal_point"].sel(legislator=list(anchors)).values[..., 0, 0]
        np.testing.assert_allclose(fixed, np.broadcast_to(places, fixed.shape), atol=1e-5)


def test_without_parties_the_direction_does_not_depend_on_the_seed(chamber):
    votes = replace(chamber.votes, legislators=chamber.votes.legislators.assign(party=""))
    fits = [ip.BridgeModel(votes).fit(**QUICK | {"seed": seed}) for seed in range(3)]
    means = [fit.draws["ideal_point"].mean(["chain", "draw"]).values.ravel() for fit in fits]
    assert np.corrcoef(means).min() > 0.99


def test_the_same_seed_gives_the_same_draws_on_one_core_or_two(model):
    one, two = (model.fit(**QUICK, cores=cores).draws for cores in (1, 2))
    xr.testing.assert_equal(one, two)
    assert not one.equals(model.fit(**QUICK | {"seed": 2}).draws)


def test_a_run_that_reaches_the_cap_is_thinned_and_says_that_it_has_not_converged(
    monkeypatch, model
):
    for name in ("first_look", "round"):
        monkeypatch.setattr(Target, name, 10)
    monkeypatch.setattr(rounds, "MOST_KEPT", 20)
    monkeypatch.setattr(rounds, "MOST_SWEEPS", 80)
    fit = model.fit(seed=1, progress=False)
    assert "Not converged" in repr(fit.convergence)
    every_sweep = model.fit(seed=1, draws=80, progress=False).draws
    np.testing.assert_array_equal(fit.draws["n_relevant"], every_sweep["n_relevant"][:, 3::4])


def test_declared_bridges_and_changers_stay_so(chamber):
    changer = chamber.votes.legislators.index[chamber.truth.changed[:, 0]][0]
    bridge = chamber.votes.legislators.index[~chamber.truth.changed[:, 0]][0]
    fit = ip.BridgeModel(
        chamber.votes, groups=chamber.groups, bridges=[changer], changers=[bridge]
    ).fit(**QUICK)
    chances = pd.Series(changed(fit), fit.draws["compared_legislator"].values)
    assert (chances[changer], chances[bridge]) == (0, 1)


def test_a_legislator_absent_from_a_group_has_no_position_there_and_no_test(chamber):
    matrix = chamber.votes.matrix.copy()
    matrix[3, chamber.groups.of_motion == 0] = 0
    fit = ip.BridgeModel(replace(chamber.votes, matrix=matrix), groups=chamber.groups).fit(**QUICK)
    missing = fit.draws["ideal_point"].isnull().any(["chain", "draw", "dim"]).values
    assert np.argwhere(missing).tolist() == [[3, 0]]
    assert "M04" not in fit.draws["compared_legislator"]


def test_an_added_variable_is_sampled_and_diagnosed(model):
    with add_a_rating(model.build()) as extended:
        points = extended["ideal_point"]
        pm.Deterministic("gap", (points[1] - points[0]) / points.std(), dims=("group", "dim"))
    fit = model.fit(extended, **QUICK)
    points = fit.draws["ideal_point"].values
    np.testing.assert_allclose(fit.draws["gap"], points[:, :, 1] - points[:, :, 0], atol=1e-5)
    assert fit.draws["slope"].std() > 0.01
    assert fit.draws.attrs["added"] == "gap, rating, slope"
    assert "slope" in set(fit.convergence.table["variable"])


@pytest.mark.slow
def test_two_dimensions_are_recovered_with_their_changers():
    chamber = ip.simulate_chamber(60, 400, dims=2, shift=(1.2, 1.6), seed=1)
    fit = ip.BridgeModel(chamber.votes, groups=chamber.groups, dims=2).fit(seed=1, progress=False)
    assert fit.convergence.converged
    found = fit.draws["ideal_point"].mean(["chain", "draw"]).values.reshape(-1, 2)
    truth, design = chamber.truth.ideal_point.reshape(-1, 2), np.c_[found, np.ones(120)]
    mapped = design @ np.linalg.lstsq(design, truth)[0]
    assert np.diag(np.corrcoef(mapped.T, truth.T)[:2, 2:]).min() > 0.95
    assert_finds_the_changers(fit, chamber.truth)
    recorded = fit.idata["sample_stats"]["total_log_likelihood"].values[2, 5]
    assert total_log_likelihood(fit, 2, 5) == pytest.approx(recorded, abs=0.05)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"draws": 10**10}, "would need"),
        ({"chains": 0}, "chains=0"),
        ({"seed": -1}, "seed=-1"),
    ],
)
def test_impossible_settings_are_refused(model, options, message):
    with pytest.raises(ip.InputError, match=message):
        model.fit(**options)


SECOND_PROCESS = """
import json, numba.core.event as events, idealpoint as ip
votes, means = ip.simulate_chamber({legislators}, {motions}, seed=1).votes, []
with events.install_recorder("numba:compile") as compiled:
    for alpha in {alphas}:
        prior = ip.Prior("Beta", alpha=alpha, beta=5000)
        model = ip.BridgeModel(votes).with_priors(share_relevant=prior)
        fit = model.fit(chains=1, draws=50, seed=1, progress=False)
        means.append(float(fit.draws["share_relevant"].mean()))
    votes = ip.simulate_chamber(2 * {legislators}, 5 * {motions}, seed=1).votes
    ip.BreakModel(votes, split="2002-01-01").fit(chains=1, draws=10, seed=1, progress=False)
print(json.dumps([means, len(compiled.buffer)]))
"""


@pytest.mark.slow
def test_a_second_process_compiles_nothing_and_still_gets_each_prior():
    def run(**values):
        command = [sys.executable, "-c", SECOND_PROCESS.format(**values)]
        environment = os.environ | {"PYTHONHASHSEED": str(values["legislators"])}
        return json.loads(
            subprocess.run(command, capture_output=True, check=True, env=environment).stdout
        )

    first, _ = run(legislators=8, motions=20, alphas=[5000, 15000])
    assert run(legislators=8, motions=20, alphas=[5000, 15000])[0] == first
    means, compilations = run(legislators=11, motions=35, alphas=[15000, 5000])
    assert means == pytest.approx([0.75, 0.5], abs=0.02)
    assert compilations == 0
