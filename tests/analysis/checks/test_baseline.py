import numpy as np
import pandas as pd
import pytest
from scipy.stats import ortho_group

import idealpoint as ip
from idealpoint.analysis.checks.baseline import Positions, _compare


def test_large_moves_are_flagged_in_their_direction(model, chamber, planted, quick):
    check = ip.separate_fits(model, **quick)
    assert planted <= set(check.flagged("position")["id"])
    assert len(check.flagged("position")) <= len(planted) + 4
    moved = chamber.truth.changed[:, 0]
    true = np.diff(chamber.truth.ideal_point[moved, :, 0])[:, 0]
    table = check.table[moved]
    assert (np.sign(table["rank_after"] - table["rank_before"]) == np.sign(true)).all()
    with pytest.raises(ip.InputError, match="two groups that are compared"):
        check.plot(between=("a", "b"))


@pytest.mark.parametrize("dims", [1, 2])
def test_a_mirror_a_turn_and_a_newcomer_are_no_change(dims):
    rng = np.random.default_rng(dims)
    points = rng.normal(size=(30, dims))
    points = np.linalg.qr(points - points.mean(axis=0))[0] * 5
    turn = -np.eye(1) if dims == 1 else ortho_group.rvs(dims, random_state=rng)
    later = np.vstack([np.full((1, dims), -9), 3 * points @ turn + 1])
    first, second = (
        Positions(pd.Index(ids), truth + rng.normal(0, 0.02, (500, *truth.shape)))
        for ids, truth in ((range(30), points), (range(-1, 30), later))
    )
    table = _compare(first, second)
    assert len(table) == 30 * dims
    assert np.allclose(table["position_before"], table["position_after"], atol=0.01)
    assert table["rank_certainty"].max() < 0.7
