import arviz as az
import numpy as np
import pytest
import xarray as xr

from idealpoint.inference.convergence import Judge, Kind, Quantities


def judge(kind, draws, variable="x"):
    quantities = Quantities(kind, variable, [""] * draws.shape[-1], draws)
    return Judge()(lambda: [quantities], is_last=True)


@pytest.fixture
def noise():
    return np.random.default_rng(1).standard_normal((4, 1000, 3))


def test_independent_draws_pass_with_the_figures_of_arviz(noise):
    noise[..., 1] = np.maximum(noise[..., 1], 0)  # ties, as in a spike
    noise[..., 2] = noise[..., 2].round()
    convergence, labelled = (
        judge(Kind.IDEAL_POINT, noise),
        xr.DataArray(noise, dims=("chain", "draw", "x")),
    )
    assert convergence.converged
    np.testing.assert_allclose(convergence.table["r_hat"], az.rhat(labelled))
    np.testing.assert_allclose(convergence.table["ess_bulk"], az.ess(labelled))


def test_a_small_disagreement_fails_ideal_points_but_not_motions(noise):
    noise[0] += 0.45
    assert not judge(Kind.IDEAL_POINT, noise).converged
    assert judge(Kind.MOTION, noise).converged


def test_too_few_effective_draws_fail(noise):
    assert "ESS down to" in repr(judge(Kind.CHAMBER, np.repeat(noise[:, :50], 20, axis=1)))


def test_a_probability_needs_a_small_monte_carlo_error(noise):
    assert judge(Kind.PROBABILITY, noise > 0).converged
    assert not judge(Kind.PROBABILITY, noise[:, :200] > 0).converged


@pytest.mark.parametrize("kind", list(Kind))
def test_constant_indicators_pass_only_if_the_chains_agree(kind):
    draws = np.ones((4, 1000, 1), np.int8)
    assert judge(kind, draws).converged
    draws[0] = 0
    assert not judge(kind, draws).converged


def test_a_lone_chain_is_compared_with_itself(noise):
    assert judge(Kind.IDEAL_POINT, noise[:1]).converged
    assert not judge(Kind.IDEAL_POINT, noise[:1].cumsum(axis=1)).converged


def test_chains_on_different_axes_are_reported_as_such(noise):
    noise[:2] += 5
    assert "different axes" in repr(judge(Kind.CHAMBER, noise, "n_relevant"))


def test_a_mended_failure_does_not_excuse_a_new_one():
    draws, judge = np.random.default_rng(1).standard_normal((4, 200, 300)), Judge(cores=2)

    def verdict(apart, is_last=False):
        moved = draws + 3 * np.outer(np.arange(4) == 0, np.isin(range(300), apart))[:, None]
        quantities = Quantities(Kind.MOTION, "x", list(map(str, range(300))), moved)
        return judge(lambda: [quantities], is_last=is_last)

    assert [verdict(apart) for apart in ([299], [299], [0], [150])] == [None] * 4
    table = verdict([0, 299], is_last=True).table
    assert list(table["label"][~table["passes"]]) == ["0", "299"]
    assert verdict([]).converged
