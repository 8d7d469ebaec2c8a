"""The declared model is the paper's: its density is written out here with SciPy."""

from collections import Counter
from itertools import product

import numpy as np
import pymc as pm
import pytest
from scipy import special, stats

import idealpoint as ip
from tests.chambers import tiny_model


def function(model, outputs):
    graphs = model.replace_rvs_by_values(outputs)
    return model.compile_fn(
        graphs, inputs=model.value_vars, mode="FAST_COMPILE", on_unused_input="ignore"
    )


def log_density(model):
    return function(model, [model.logp(jacobian=False)])


def random_point(model, seed):
    rng, point = np.random.default_rng(seed), model.initial_point()
    for name, value in point.items():
        continuous = value.dtype.kind == "f"
        point[name] = (
            rng.normal(size=value.shape) if continuous else rng.integers(2, size=value.shape)
        )
    return point


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_density_is_that_of_the_paper(link):
    chamber = ip.simulate_chamber(6, 10, seed=1)
    model = ip.BridgeModel(chamber.votes, groups=chamber.groups, link=link).build()
    point = random_point(model, 1) | {"is_bridge": np.array([1, 0, 1, 1, 0, 1])}
    variance = {
        name: np.exp(point[f"{name}_variance_log__"])
        for name in ("intercept", "discrimination", "ideal_point")
    }
    relevant, changing = (
        special.expit(point[f"share_{x}_logodds__"]) for x in ("relevant", "changing")
    )
    position = point["position"].reshape(6, 2).copy()
    position[:, 1] = np.where(point["is_bridge"], position[:, 0], position[:, 1])
    slope = (point["slab"] * point["is_relevant"])[:, 0]
    margin = chamber.votes.matrix * (
        point["intercept"] + slope * position[:, chamber.groups.of_motion]
    )
    terms = [
        (stats.norm if link == "probit" else stats.logistic).logcdf(margin)[
            chamber.votes.matrix != 0
        ],
        stats.norm.logpdf(
            point["intercept"], point["intercept_mean"], variance["intercept"] ** 0.5
        ),
        stats.norm.logpdf(point["slab"], 0, variance["discrimination"] ** 0.5),
        stats.norm.logpdf(
            point["position"], point["ideal_point_mean"], variance["ideal_point"] ** 0.5
        ),
        stats.norm.logpdf([point["intercept_mean"], *point["ideal_point_mean"]]),
        *(stats.invgamma.logpdf(value, 2) for value in variance.values()),
        stats.bernoulli.logpmf(point["is_relevant"], relevant),
        stats.bernoulli.logpmf(1 - point["is_bridge"], changing),
        stats.beta.logpdf(changing, 1, 9),
    ]
    assert log_density(model)(point)[0] == pytest.approx(sum(map(np.sum, terms)), rel=1e-6)


def test_two_dimensions_have_the_inverse_wishart_prior_with_mean_one():
    model = tiny_model(dims=2, legislators=6).build()
    point = random_point(model, 2)
    terms = model.logp(
        [model["ideal_point_precision"], model["position"]], jacobian=False, sum=False
    )
    precision, own, of_positions = function(model, [model["ideal_point_precision"], *terms])(point)
    assert own == pytest.approx(stats.wishart.logpdf(precision, 5, np.eye(2) / 2))
    normal = stats.multivariate_normal(point["ideal_point_mean"], np.linalg.inv(precision))
    np.testing.assert_allclose(of_positions, normal.logpdf(point["position"]))


def test_gradient_serves_pymc_gradient_samplers():
    model = tiny_model().build()
    point = random_point(model, 3) | {"is_bridge": np.array([1, 1, 0, 1])}
    gradient = function(model, [model.dlogp([model["position"]], jacobian=False)])(point)[0]
    density, steps = log_density(model), 0.01 * np.eye(len(gradient))[..., None]
    differences = [
        density(point | {"position": point["position"] + step})[0]
        - density(point | {"position": point["position"] - step})[0]
        for step in steps
    ]
    np.testing.assert_allclose(gradient, np.array(differences) / 0.02, atol=2e-3)


def test_each_pair_of_periods_needs_two_bridges_who_voted_in_both():
    model = tiny_model(3, legislators=4).build()
    allowed = function(model, [model["enough_bridges"]])
    # Legislator 0 missed the middle period, so has one transition; the others have two each.
    for bridges, enough in [
        ([0, 1, 1, 1, 1, 0, 0], True),
        ([0, 1, 0, 1, 1, 0, 1], True),
        ([1, 1, 1, 1, 0, 0, 0], False),
    ]:
        point = model.initial_point() | {"is_bridge": np.array(bridges)}
        assert np.isfinite(allowed(point)[0]) == enough


def test_kinds_of_vote_need_only_be_connected():
    model = tiny_model(3, ordered=False, legislators=5).build()
    allowed = function(model, [model["enough_bridges"]])
    first_with_second, first_with_third = [1, 0], [0, 1]
    for last, enough in [(first_with_third, True), (first_with_second, False)]:
        bridges = [0, *first_with_second, *first_with_second, *first_with_third, *last]
        point = model.initial_point() | {
            "is_bridge": np.array(bridges),
            "follows": np.zeros(9, int),
        }
        assert np.isfinite(allowed(point)[0]) == enough


def test_the_order_of_kinds_does_not_matter_to_the_prior():
    model = tiny_model(3, ordered=False, priors={"share_changing": 0.3}).build()
    terms = model.logp([model["is_bridge"], model["follows"]], sum=False)
    evaluate, chances = function(model, [model["ideal_point"], *terms]), Counter()
    for second, third, follows in product((0, 1), repeat=3):
        point = random_point(model, 4) | {"follows": np.zeros(9, int)}
        point["is_bridge"][1:3], point["follows"][2] = (second, third), follows
        points, *logps = evaluate(point)
        a, b, c = points[1, :, 0]
        chances[a == b, a == c, b == c] += np.exp(sum(logp[1:3].sum() for logp in logps))
    one_apart = [chance for same, chance in chances.items() if sum(same) == 1]
    assert one_apart == pytest.approx([one_apart[0]] * 3)
    assert sum(chance for same, chance in chances.items() if not same[2]) == pytest.approx(0.3)


def test_prior_draws_of_votes_keep_the_absences():
    bridge = tiny_model()
    votes = pm.draw(bridge.build()["votes"], 5, random_seed=1, mode="FAST_COMPILE")
    assert (np.abs(votes) == np.abs(bridge.specification.votes.matrix)).all()
    assert (votes != votes[0]).any()
