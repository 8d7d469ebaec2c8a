import numpy as np
import pytest

import idealpoint as ip
from idealpoint.analysis import prediction, predictive
from tests.chambers import tiny_model
from tests.fits import chamber, fitted


def test_observed_statistics_are_those_of_the_votes():
    votes, observed = fitted().votes.matrix, fitted().posterior_check(20)["observed"]
    yeas, nays = (votes == 1).sum(axis=0), (votes == -1).sum(axis=0)
    assert observed["share of yeas"] == pytest.approx(yeas.sum() / (yeas + nays).sum())
    assert observed["share of unanimous motions"] == pytest.approx((yeas * nays == 0).mean())
    opposed = votes[::2].sum(axis=0).astype(int) * votes[1::2].sum(axis=0) < 0
    assert observed["share of motions that divide the parties"] == pytest.approx(opposed.mean())


def test_a_right_model_passes():
    assert fitted().posterior_check()["p_above"].between(0.005, 0.995).all()


def test_a_missing_dimension_shows():
    made = chamber(dims=2)
    flat = ip.BridgeModel(made.votes, groups=made.groups).fit(seed=1, chains=1, draws=200)
    statistic = "variance in the second component"
    assert flat.posterior_check().at[statistic, "p_above"] == 0
    assert fitted(dims=2).posterior_check().at[statistic, "p_above"] > 0.01


def test_the_size_of_a_block_changes_nothing(monkeypatch):
    whole, elpd = fitted().posterior_check(20), fitted().loo(50).elpd
    for module in (prediction, predictive):
        monkeypatch.setattr(module, "BLOCK", 10_000)
    np.testing.assert_allclose(fitted().posterior_check(20), whole, rtol=1e-5)
    assert fitted().loo(50).elpd == pytest.approx(elpd)


@pytest.mark.parametrize("dims", [1, 2])
def test_a_prior_check_follows_the_priors(dims):
    def yeas(**priors):
        model = tiny_model(dims=dims, legislators=8, priors=priors)
        return predictive.prior_check(model.specification, 100).at["share of yeas", "simulated"]

    assert yeas() == pytest.approx(0.5, abs=0.08)
    assert yeas(intercept_mean=6.0) > 0.9


def test_a_prior_without_bridges_is_refused():
    model = tiny_model(priors={"share_changing": 0.9999})
    with pytest.raises(ip.InputError, match="hardly any chamber"):
        predictive.prior_check(model.specification, 10)
