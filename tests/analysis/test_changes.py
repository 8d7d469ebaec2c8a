from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import idealpoint as ip
from idealpoint.analysis.changes import false_discovery_rates, number_of_changers
from tests.fits import ABSENT, all_draws, chamber, declared, fitted, planted, steady


@pytest.mark.parametrize(("periods", "dims"), [(2, 1), (4, 1), (2, 2)])
def test_planted_changers_come_first(periods, dims):
    table = fitted(periods, dims=dims).changes()
    assert set(table.index[:3]) == set(planted(periods, dims))
    # The third may be the most extreme member moving outward, which few motions can show.
    assert table["evidence"].iloc[0] == "very strong" and table["p_change"].iloc[1] > 0.97
    assert table["p_change"].dropna().is_monotonic_decreasing


def test_probabilities_and_shifts_are_those_of_the_draws():
    fit = fitted()
    positions = all_draws(fit, "ideal_point")[..., 0]
    table = fit.changes().loc[fit.votes.legislators.index]
    for row in np.flatnonzero(table["p_change"] > 0.05):
        shifts = positions[:, row, 1] - positions[:, row, 0]
        given_change = shifts[shifts != 0]
        expected = [
            len(given_change) / len(shifts),
            *positions[:, row].mean(axis=0),
            given_change.mean(),
            *np.quantile(given_change, [0.025, 0.975]),
        ]
        columns = ["p_change", "before", "after", "shift", "shift_low", "shift_high"]
        np.testing.assert_allclose(table[columns].iloc[row], expected, atol=1e-4)


def test_shifts_cover_the_planted_ones():
    truth = chamber().truth
    table = fitted().changes().loc[planted()]
    shifts = np.diff(truth.ideal_point[truth.changed[:, 0], :, 0])[:, 0] / truth.ideal_point.std()
    errors = (table["shift_high"] - table["shift_low"]) / 4
    assert (np.abs(table["shift"] - shifts) < 3.5 * errors).all()


def test_one_group_of_votes_is_not_testable_and_never_a_probability():
    fit = fitted()
    row = fit.changes().loc[fit.votes.legislators.index[ABSENT]]
    assert row["evidence"] == "not testable"
    assert row[["p_change", "prior_p_change", "mcse", "fdr", "after", "shift"]].isna().all()
    assert np.isfinite(row["before"])
    assert row.name not in set(fit.comparisons()["id"])


def test_declared_legislators_are_no_findings():
    fit = declared()
    table = fit.changes().loc[[planted()[1], steady()]]
    assert list(table["evidence"]) == ["declared bridge", "declared changer"]
    assert table["p_change"].isna().all() and np.isfinite(table["shift"].iloc[1])
    assert steady() not in fit.changers().index.union(fit.changers(fdr=0.5).index)
    assert number_of_changers(fit).mean == pytest.approx(fit.changes()["p_change"].sum())
    assert fit.group_differences()["legislators"].item() == 27


def test_those_whom_the_scale_needs_as_bridges_are_not_testable():
    made = chamber()
    matrix = made.votes.matrix.copy()
    matrix[4:17, made.groups.of_motion == 0] = matrix[17:, made.groups.of_motion == 1] = 0
    matrix[0, made.groups.of_motion == 1] = 0
    model = ip.BridgeModel(replace(made.votes, matrix=matrix), groups=made.groups)
    fit = model.fit(seed=1, chains=1, draws=20)
    assert len(fit.comparisons()) == 2
    assert set(fit.changes()["evidence"]) == {"not testable"}
    assert "No legislator's change can be tested" in repr(fit)


def test_changes_are_dated_to_their_boundary():
    made, table = chamber(4), fitted(4).changes().loc[planted(4)]
    boundaries = made.truth.changed[made.truth.changed.any(axis=1)].argmax(axis=1)
    assert list(table["from"]) == [made.groups.labels[at] for at in boundaries]
    net = (made.truth.ideal_point[:, -1] - made.truth.ideal_point[:, 0]).ravel()
    errors = (table["net_shift_high"] - table["net_shift_low"]) / 4
    assert (np.abs(table["net_shift"] - net[net != 0]) < 3.5 * errors).all()
    assert (table["net_shift"] * net[net != 0] > 0).all()


def test_an_absence_is_spanned_by_one_interval():
    fit = fitted(4)
    own = fit.comparisons().query("id == @fit.votes.legislators.index[@ABSENT]")
    assert list(zip(own["from"], own["to"], strict=True)) == [("2001", "2003"), ("2003", "2004")]


@pytest.mark.parametrize("ordered", [True, False])
def test_any_change_lies_between_the_likeliest_and_the_sum(ordered):
    fit = fitted(4, ordered=ordered)
    single = fit.comparisons().groupby("id")["p_change"]
    table = fit.changes().sort_index()
    np.testing.assert_array_equal(table["p_between"], single.max())
    assert table["p_change"].between(single.max() - 1e-9, single.sum() + 1e-9).all()


def test_kinds_that_a_changer_straddles_differ_most():
    fit, changed = fitted(4, ordered=False), chamber(4).truth.changed.sum(axis=0)
    table = fit.group_differences()
    truth = [changed[one:other].sum() for one, other in fit.groups.pairs]
    assert len(table) == 6 and np.abs(table["changers"] - truth).max() <= 1
    expected = fit.comparisons().groupby(["from", "to"])["p_change"].mean()
    np.testing.assert_allclose(table["share"], expected)


def test_in_two_dimensions_the_shift_is_a_distance():
    table = fitted(dims=2).changers()
    assert (table["shift"] >= np.hypot(table["shift_1"], table["shift_2"])).all()


@given(st.lists(st.sampled_from([0, 0.2, 0.6, 0.9, 0.97, 1, np.nan]), min_size=1), st.floats(0, 1))
def test_a_list_keeps_its_false_discovery_rate_and_never_splits_a_tie(values, rate):
    probabilities = pd.Series(values, dtype=float)
    listed = false_discovery_rates(probabilities) <= rate
    assert (1 - probabilities[listed]).sum() <= rate * listed.sum() + 1e-9
    rest = probabilities[~listed].dropna()
    if len(rest):
        assert (probabilities[listed] > rest.max()).all()
        assert (1 - probabilities[probabilities >= rest.max()]).mean() > rate - 1e-9


def test_bad_requests_say_what_to_do():
    with pytest.raises(ip.InputError, match="split, every, over or by"):
        fitted(1).changes()
    with pytest.raises(ip.InputError, match=r"such as 0\.05"):
        fitted().changers(fdr=5)
