from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import idealpoint as ip
from idealpoint.inference.compound.modes import strays

ITEMS = 100


def apart(moved=(), opposed=False, dims=1, draws=200):
    """Three chains, each on its own scale and axes. The last fits worse, and has `moved` items."""
    rng = np.random.default_rng(1)
    slopes = rng.normal(0, 3, (dims, ITEMS)) + rng.normal(0, 0.5, (3, draws, dims, ITEMS))
    slopes[2, :, 0, list(moved)] += 4
    turns = np.linalg.qr(rng.normal(size=(3, 1, dims, dims)))[0] * [[[[1]]], [[[1.3]]], [[[0.8]]]]
    bridged = np.ones((3, draws, 5), bool)
    bridged[2, :, 0] = not opposed
    sample = SimpleNamespace(
        motions=np.concatenate([np.zeros((3, draws, 1, ITEMS)), turns @ slopes], axis=2),
        statistics={"total_log_likelihood": np.outer([-10, 0, -50], np.ones(draws))},
        positions=None,
        variables=None,
    )
    model = SimpleNamespace(dims=dims, dynamics=SimpleNamespace(bridged=lambda *_: bridged))
    best, found = strays(model, sample)
    assert best == 1
    return np.argwhere(found).tolist()


@pytest.mark.parametrize("dims", [1, 2])
def test_a_chain_strays_if_it_differs_on_a_few_motions_whatever_its_scale(dims):
    assert apart(dims=dims) == []
    assert apart([7, 8], dims=dims) == [[2, 7], [2, 8]]


def test_a_disagreement_that_bears_on_the_finding_is_left_to_be_reported():
    assert apart(range(30)) == apart([7, 8], opposed=True) == apart([7, 8], draws=100) == []


@pytest.mark.slow
def test_chains_that_follow_different_votes_on_a_bill_are_reunited_and_the_fit_says_so(monkeypatch):
    monkeypatch.setattr("idealpoint.inference.compound.rounds.MOST_SWEEPS", 1000)
    votes, rng = ip.simulate_chamber(50, 160, seed=1).votes, np.random.default_rng(1)
    matrix, bill = votes.matrix.copy(), (np.arange(160) // 4).astype(str)
    # One bill has two questions, each put five times, that have nothing to do with each other.
    matrix[:, :10], bill[:10] = rng.choice([-1, 1], (50, 2)).repeat(5, axis=1), "both"
    votes = replace(votes, matrix=matrix, motions=votes.motions.assign(bill=bill))
    fit = ip.BreakModel(votes, split="2002-01-01", dims=1).fit(seed=1, progress=False)
    assert "different accounts of a few motions" in fit.draws.attrs["restarts"]
    slopes = fit.draws["discrimination"].mean("draw").values[:, :10, 0]
    assert np.corrcoef(slopes).min() > 0.9
