import arviz as az
import numpy as np
import pytest
from scipy.special import log_expit, log_ndtr

import idealpoint as ip
from tests.fits import chamber, fitted, predictor


@pytest.mark.filterwarnings("ignore:Estimated shape parameter")
@pytest.mark.parametrize(("link", "log_chance"), [("logit", log_expit), ("probit", log_ndtr)])
def test_each_vote_gets_what_arviz_gives_it(link, log_chance):
    fit = fitted(link=link) if link == "probit" else fitted()
    votes, ours = fit.votes.matrix, fit.loo().pointwise.to_numpy()
    assert (np.isnan(ours) == (votes == 0)).all()
    terms = log_chance(predictor(fit) * votes)[:, votes != 0][:, ::7]
    tree = az.from_dict({"log_likelihood": {"vote": terms[None]}})
    theirs = az.loo(tree, pointwise=True, reff=1.0)
    np.testing.assert_allclose(ours[votes != 0][::7], theirs.elpd_i, atol=0.01)
    assert ours[votes != 0][::7].sum() == pytest.approx(theirs.elpd, abs=0.01 * theirs.se)


def test_a_model_with_changes_beats_one_without():
    still = ip.BridgeModel(chamber().votes).fit(seed=1, chains=2, draws=200)
    table = ip.compare_fits({"still": still, "moving": fitted()})
    assert list(table.index) == ["moving", "still"]
    assert table.at["still", "elpd_diff"] > 2 * table.at["still", "diff_se"] > 0


def test_fits_of_different_votes_are_not_compared():
    with pytest.raises(ip.InputError, match="different votes"):
        ip.compare_fits({"one": fitted(1), "other": fitted(2)})


def test_two_dimensions_are_found_where_there_are_two(tmp_path):
    fit = fitted(dims=2)
    check = fit.compare_dimensions(draws=300)
    assert check.headline == "One dimension is not enough."
    assert fit.dimensions()["motions"].is_monotonic_decreasing
    fit.save(tmp_path / "fit.nc")
    assert "One dimension is not enough" in repr(ip.load_fit(tmp_path / "fit.nc"))
