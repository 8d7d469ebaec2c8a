"""Covariates as they are read and declared. Nothing here samples."""

from dataclasses import replace
from functools import partial

import numpy as np
import pymc as pm
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit, logit

import idealpoint as ip
from idealpoint.analysis.checks.derived import standard_model
from idealpoint.analysis.checks.store import _described
from idealpoint.analysis.checks.variants import variants
from idealpoint.inference.fresh_shifts import draw_coefficients

SIZE, SPLIT = 12, "2002-01-01"
AGE = np.arange(SIZE) ** 1.5 + 30
INCREMENTS = partial(ip.BridgeModel, change_prior="increment")
RETIRING = np.arange(SIZE) % 3 == 0


def votes(**columns):
    made = ip.simulate_chamber(SIZE, 100, seed=1).votes
    people = made.legislators.assign(**{"age": AGE, "retiring": RETIRING} | columns)
    return replace(made, legislators=people)


def design(model, target="change"):
    return model.specification.dynamics.regression.designs[target]


@pytest.mark.parametrize("kind", [INCREMENTS, ip.BreakModel])
def test_the_declared_priors_are_a_logistic_and_a_linear_regression(kind):
    declared = kind(votes(), split=SPLIT, dims=1, explain="retiring,age")
    model = declared.with_priors(share_changing=0.2, increment_variance=0.25).build()
    x = np.column_stack([RETIRING - RETIRING.mean(), (AGE - AGE.mean()) / (2 * AGE.std())])
    odds, shifts = np.array([1.0, -2.0]), np.array([0.1, 0.5, -0.3])
    given = {model["change_effect"]: odds, model["shift_effect"]: shifts[:, None]}
    at = declared.specification.dynamics.regression.occasions.entries
    if kind is ip.BreakModel:
        given[model["break_rate"]] = 0.01
        chance = (
            model["is_break"]
            .owner.inputs[-1]
            .eval(given, mode="FAST_COMPILE", on_unused_input="ignore")
        )
        assert len(at) < len(chance) and np.allclose(np.delete(chance, at), 0.01)
    else:
        chance = 1 - model["is_bridge"].owner.inputs[-1].eval(
            given, mode="FAST_COMPILE", on_unused_input="ignore"
        )
    assert np.allclose(chance[at], expit(logit(0.2) + x @ odds))
    found = pm.logp(model["increment"], np.ones((len(chance), 1)), warn_rvs=False)
    found = found.eval(given, mode="FAST_COMPILE", on_unused_input="ignore")
    assert np.allclose(found[at, 0], stats.norm(shifts[0] + x @ shifts[1:], 0.5).logpdf(1))


@given(st.floats(1e-6, 1e6), st.floats(-100, 100))
def test_no_prior_depends_on_the_units_of_a_covariate(unit, origin):
    other = votes(age=unit * (AGE + origin), retiring=unit * (RETIRING + origin))
    one, two = (
        design(ip.BridgeModel(each, split=SPLIT, explain=["age", "retiring"]))
        for each in (votes(), other)
    )
    assert np.allclose(one.standard, two.standard) and np.allclose(
        one.contrast * unit, two.contrast
    )


def test_categories_are_set_against_the_commonest_and_yes_is_one():
    chamber = votes(region=[*"bbbbbbaaaccc"], up=np.where(RETIRING, "Yes", "no"))
    listed, written = (
        ip.BridgeModel(chamber, split=SPLIT, explain=terms)
        for terms in ("Region,up", "region + up")
    )
    for model in (listed, written):
        assert design(model).terms == ["region[a]", "region[c]", "up"]
        assert model.specification.covariates.against == {"region[a]": "b", "region[c]": "b"}
        assert design(model).values[:, 2].tolist() == RETIRING.tolist()


def test_a_formula_transforms_and_crosses_and_each_target_may_have_its_own():
    terms = {"change": "~ retiring * log(age)", "shift": "party"}
    model = ip.BridgeModel(votes(), split=SPLIT, explain=terms)
    assert np.allclose(design(model).values[:, 2], RETIRING * np.log(AGE))
    assert design(model, "shift").terms == ["(Intercept)", "party[Republican]"]


@pytest.mark.parametrize("source", ["votes", "members"])
def test_a_covariate_may_vary_by_period(source):
    made = ip.simulate_chamber(SIZE, 120, periods=3, seed=1).votes
    long = made.to_frame().stack().rename("vote").reset_index().query("vote != 0")
    long["date"] = long["motion"].map(made.motions["date"])
    long["year"] = long["date"].dt.year
    long["margin"] = long["id"].str[1:].astype(int) + (long["year"] - 2000) * 100
    long = long.rename(columns={"id": "legislator"})
    members = long[["legislator", "year", "margin"]].drop_duplicates()
    if source == "votes":
        read = ip.read_votes(long)
    else:
        read = ip.read_votes(long.drop(columns=["year", "margin"]), members=members)
    assert np.array_equal(read.matrix, made.matrix)
    expected = [who + year for who in range(1, SIZE + 1) for year in (200, 300)]
    for kind in (ip.BridgeModel, ip.BreakModel):
        model = kind(read, every="year", dims=1, explain="margin")
        assert design(model).values[:, 0].tolist() == expected


@pytest.mark.parametrize(
    ("columns", "terms", "message"),
    [
        ({"x": [np.nan, *AGE[1:]]}, "x", r"x is missing .* for 1 of .*: Member 01"),
        ({"x": ["", *"aaaaabbbbbb"]}, "~ x + age", "x is missing"),
        ({"x": AGE - 30}, "~ log(x)", r"log\(x\) is missing or infinite"),
        ({"x": 3}, "x", "x is the same for all"),
        ({"x": "a"}, "age,x", r"x\[a\] is the same for all"),
        ({"x": 2 * AGE + RETIRING}, "party,age,retiring,x", "x is collinear with age, retiring:"),
        ({"x": [f"{age:.0f}%" for age in AGE]}, "x", "looks like numbers, but M01 has '30%'"),
        ({}, "name", "too many"),
        ({}, "agee", "no column 'agee'"),
        ({}, "date", "describes the motions"),
        ({}, "~ agee + age", "cannot be used"),
        ({}, "~ age +", "cannot be used"),
        ({}, "y ~ age", "one side only"),
        ({}, "~ party - 1", "always has an intercept"),
        ({}, {"position": "age"}, "change or shift"),
    ],
)
def test_covariates_that_cannot_serve_are_refused_by_name(columns, terms, message):
    with pytest.raises(ip.InputError, match=message):
        ip.BridgeModel(votes(**columns), split=SPLIT, explain=terms)


def test_one_who_cannot_be_compared_needs_no_covariate():
    chamber = votes(age=[np.nan, *AGE[1:]])
    matrix = chamber.matrix.copy()
    matrix[0, 50:] = 0
    chamber = replace(chamber, matrix=matrix)
    assert len(design(ip.BridgeModel(chamber, split=SPLIT, explain="age")).values) == SIZE - 1


def test_a_prior_whose_location_cannot_move_is_refused():
    model = ip.BridgeModel(votes(), explain="age")
    model.with_priors(ideal_point=ip.Prior("StudentT", nu=4, mu=0)).build()
    with pytest.raises(ip.InputError, match="has none to move"):
        model.with_priors(ideal_point=ip.Prior("Uniform", lower=-3, upper=3))
    with pytest.raises(ip.InputError, match="must be Normal"):
        heavy = {"shift_effect": ip.Prior("Laplace", mu=0, b=1)}
        ip.BridgeModel(votes(), split=SPLIT, explain="age", priors=heavy)


def test_shifts_of_fresh_draws_get_the_posterior_of_their_regression():
    model = ip.BridgeModel(votes(), split=SPLIT, explain="age")
    priors = model.with_priors(shift_effect=ip.Prior("Normal", mu=0.3, sigma=0.5)).priors.priors
    own, rng, changed = design(model, "shift"), np.random.default_rng(1), np.arange(SIZE) % 4 > 0
    # Each new position is seen with an error. The chain's draws are under the chamber's prior.
    old, error, count = rng.normal(-1.5, 0.3, SIZE), 0.25, 8000
    seen = old + rng.normal(AGE / 30, 0.7)
    new = rng.normal(seen / (1 + error), (error / (1 + error)) ** 0.5, (count, SIZE))[..., None]
    tiled = np.tile(old[:, None], (count, 1, 1)), new, np.tile(changed, (count, 1))
    found = draw_coefficients(own, *tiled, priors, rng)[..., 0] * own.contrast
    # The joint model on a grid, with the positions integrated out.
    grid, variance = np.mgrid[-2:4:150j, -2:4:150j].reshape(2, -1).T, np.geomspace(0.01, 9, 80)
    squares = ((seen - old - grid @ own.standard.T)[:, changed] ** 2).sum(axis=1, keepdims=True)
    weights = np.exp(-squares / 2 / (variance + error)) * (variance + error) ** -(changed.sum() / 2)
    weights = weights @ (stats.invgamma(2, scale=0.25).pdf(variance) * variance)
    weights *= stats.norm(0.3, 0.5).pdf(grid).prod(axis=1)
    assert np.allclose(found.mean(axis=0), np.average(grid, 0, weights), atol=0.015)
    assert np.allclose(np.cov(found.T), np.cov(grid.T, aweights=weights), atol=0.004)


def test_checks_derive_their_models_with_the_covariates():
    own = ip.BridgeModel(votes(), split=SPLIT, explain="age").specification
    others = variants(own)[0]
    assert others["wide priors on covariates"].priors["change_effect"].parameters["sigma"] == 5
    assert list(others["increments"].dynamics.regression.designs) == ["change", "shift"]
    assert standard_model(own, np.arange(50)).covariates is None
    changed = ip.BridgeModel(votes(age=AGE[::-1]), split=SPLIT, explain="age").specification
    assert str(_described(own)) != str(_described(changed))
