import runpy
from dataclasses import replace

import numpy as np
import pymc as pm
import pytest

import idealpoint as ip
from idealpoint.models.dynamics.breaks import paths_of

QUIET = {"seed": 1, "progress": False, "cores": 1}


@pytest.fixture(scope="module")
def awkward(real_data):
    makers = runpy.run_path(str(real_data.parent / "cases" / "chambers.py"))

    def model(name, seed=1):
        table, broke = makers[name](np.random.default_rng(seed))
        return ip.BreakModel(ip.read_votes(table), split="2002-01-01"), broke

    return model


def test_a_position_is_the_own_path_plus_the_partys_plus_the_stance():
    model = ip.BreakModel(ip.simulate_chamber(8, 120, seed=1).votes, split="2002-01-01")
    declared, paths = model.with_priors(break_rate=0.3).build(), paths_of(model.specification)
    wanted = [*declared.free_RVs, *declared.deterministics]
    drawn = pm.draw(wanted, random_seed=1, mode="FAST_COMPILE")
    at = {variable.name: np.squeeze(value) for variable, value in zip(wanted, drawn, strict=True)}

    years = np.diff(paths.stretches.years)
    drift = at["drift_scale"] * np.sqrt(years) * at["standard_drift"].reshape(8, -1)
    drift *= at["volatility"][:, None]
    steps = np.where(at["is_break"].reshape(8, -1), at["increment"].reshape(8, -1), drift)
    party = np.insert(at["party_drift"].reshape(2, -1), 3, 0, axis=1) * np.sqrt(years)
    party[:, 3] = at["party_step"]
    path = np.column_stack([at["position"], steps + party[np.arange(8) % 2]]).cumsum(axis=1)
    stance = np.outer(at["volatility"], np.exp(at["stance_log_sd"])) * at[
        "standard_stance"
    ].reshape(8, -1)
    stance += at["party_stance"].reshape(2, -1)[np.arange(8) % 2]
    expected = path[:, paths.stretches.of_motion] + stance[:, paths.bills.of_motion]
    np.testing.assert_allclose(at["voting_position"][:, paths.columns[2]], expected, atol=1e-6)


def test_a_prior_that_sets_its_own_scale_replaces_the_learned_one():
    model = ip.BreakModel(ip.simulate_chamber(8, 120, seed=1).votes, split="2002-01-01")
    own = model.with_priors(stance=ip.Prior("Laplace", b=0.1), drift=ip.Prior("Laplace"))
    described = own.priors.descriptions()
    assert described["drift"] == "Laplace(mu=0, b=drift_scale * sqrt(years))"
    assert "stance_log_sd" not in described and "stance_log_sd" not in own.build().named_vars
    assert model.priors.descriptions()["drift"].endswith("sqrt(years) * volatility)")
    assert "volatility" not in model.with_priors(volatility=1).build().named_vars
    with pytest.raises(ip.InputError, match="would have no effect"):
        own.with_priors(stance_log_sd_mean=-1)


@pytest.mark.parametrize(
    ("name", "dims"), [("agenda_turns", 2), ("repeated_questions", 1), ("majority_moves", 1)]
)
def test_a_second_dimension_is_added_only_where_the_votes_have_one(awkward, name, dims):
    assert [awkward(name, seed)[0].specification.dims for seed in (1, 2, 3)] == [dims] * 3


@pytest.mark.slow
def test_without_stances_drift_or_parties_it_is_the_bridge_model_with_increments():
    chamber = ip.simulate_chamber(20, 44, changers=8, shift=(2, 3), seed=2)
    votes = replace(chamber.votes, legislators=chamber.votes.legislators.assign(party=""))
    shared = {"ideal_point_mean": 0, "ideal_point_variance": 1, "increment_variance": 1}
    shared["discrimination_variance"] = ip.Prior("InverseGamma", alpha=2, beta=1)
    bridge = ip.BridgeModel(votes, groups=chamber.groups, change_prior="increment")
    breaks = ip.BreakModel(votes, groups=chamber.groups, dims=1)
    one = bridge.with_priors(share_relevant=1 - 1e-9, **shared).fit(draws=3000, **QUIET)
    still = {"drift_scale": 1e-6, "stance_log_sd_mean": -14}
    other = breaks.with_priors(**still, **shared).fit(draws=3000, **QUIET)
    one, other = (fit.changes().sort_index() for fit in (one, other))
    errors = np.hypot(one["mcse"], other["mcse"])
    assert one["p_change"].max() > 0.5 and errors.max() < 0.03
    assert ((one["p_change"] - other["p_change"]).abs() <= 4.5 * errors).all()


@pytest.mark.slow
def test_planted_breaks_are_told_from_stances_and_drift(awkward):
    model, broke = awkward("breaks_among_noise")
    assert len(set(model.fit(chains=2, draws=300, **QUIET).changers().index) ^ broke) <= 1


@pytest.mark.slow
def test_a_partys_move_is_its_own_and_no_members(awkward):
    fit = awkward("majority_moves")[0].fit(chains=2, draws=300, **QUIET)
    points = fit.draws["ideal_point"].mean(["chain", "draw"]).values[..., 0]
    shift = points[:, 1] - points[:, 0]
    assert fit.changers().empty and shift[:60].mean() - shift[60:].mean() == pytest.approx(
        1.03, abs=0.2
    )
