import numpy as np
import pytest

import idealpoint as ip
from idealpoint.inference.rough import rough_positions


@pytest.mark.parametrize("shape", [(60, 300), (1200, 80)])
def test_rough_positions_are_near_the_truth(shape):
    chamber = ip.simulate_chamber(*shape, periods=1, seed=1)
    found = rough_positions(chamber.votes.matrix, 1)[:, 0]
    assert abs(np.corrcoef(found, chamber.truth.ideal_point[:, 0, 0])[0, 1]) > 0.95


def test_cohorts_that_never_overlap_agree_on_left_and_right():
    chamber = ip.simulate_chamber(40, 3100, periods=1, seed=1)
    arrival = np.arange(40)[:, None] - np.arange(3100) // 100
    found = rough_positions(chamber.votes.matrix * ((arrival >= 0) & (arrival < 10)), 1)[:, 0]
    assert abs(np.corrcoef(found, chamber.truth.ideal_point[:, 0, 0])[0, 1]) > 0.9


def test_votes_that_tell_nobody_apart_still_give_finite_positions():
    assert np.isfinite(rough_positions(np.ones((5, 3), np.int8), 2)).all()
