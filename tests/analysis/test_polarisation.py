from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import idealpoint as ip
from idealpoint.reports.votes.polarisation import polarisation_section
from tests.break_fits import break_fit
from tests.fits import all_draws, fitted

CENTRES = {"A": 1.0, "B": 0.9, "C": -1.2, "D": -0.8, "": 0.0}
BLOCS = {"Government": ["A", "B"], "Opposition": ["C", "D"]}


@cache
def many_parties(outward=0.0, parties=("A",) * 16 + ("B",) * 14 + ("C", "D") * 12 + ("",) * 2):
    """The two largest parties are allies. In the second period both move `outward`."""
    made, rng = ip.simulate_chamber(len(parties), 400, seed=1), np.random.default_rng(1)
    start = np.array([CENTRES[party] for party in parties]) + rng.normal(0, 0.4, len(parties))
    positions = np.column_stack([start, start + outward * np.isin(parties, ["A", "B"])])
    votes = replace(made.votes, legislators=made.votes.legislators.assign(party=parties))
    truth = replace(made.truth, ideal_point=positions[..., None])
    predictor = truth.predictor(made.groups)
    matrix = np.sign(predictor + rng.logistic(size=predictor.shape)).astype(np.int8)
    model = ip.BridgeModel(replace(votes, matrix=matrix), every="year")
    return model.fit(seed=1, chains=2, draws=200, cores=1)


def last(table):
    return table[table["group"] == "2002"].set_index("measure")


def test_for_two_parties_separation_is_distance_over_pooled_spread_in_each_draw():
    fit = fitted()
    positions, right = all_draws(fit, "ideal_point")[..., 0], fit.votes.legislators["party"] > "E"
    sides = positions[:, right], positions[:, ~right]
    gap = np.nanmean(sides[0], axis=1) - np.nanmean(sides[1], axis=1)
    squares = sum(np.nansum((x - np.nanmean(x, 1, keepdims=True)) ** 2, axis=1) for x in sides)
    ratio = gap / np.sqrt(squares / (np.isfinite(positions).sum(axis=1) - 2))
    table = fit.polarisation().set_index("measure")
    assert table.index[0] == "separation"
    for name, draws in {
        "separation": ratio,
        "distance between parties": gap,
        "spread of chamber": np.nanstd(positions, axis=1),
    }.items():
        np.testing.assert_allclose(table.loc[name, "value"], draws.mean(axis=0), atol=1e-4)
    change = table.loc["separation", ["change_low", "change_high"]].iloc[1]
    np.testing.assert_allclose(change, np.quantile(np.diff(ratio), [0.025, 0.975]), atol=1e-4)


@settings(max_examples=5)
@given(st.floats(0.2, 5), st.floats(-2, 2), st.floats(-3, 3))
def test_no_reported_change_depends_on_one_groups_scale(stretch, shear, offset):
    fit = fitted(dims=2)
    other = replace(fit, idata=fit.idata.copy(deep=True))
    later = other.idata["posterior"]["ideal_point"].values[:, :, :, 1]
    later[:] = later @ np.array([[stretch, shear], [0, -1]]) + offset
    changes = [each.polarisation()["change"].dropna() for each in (fit, other)]
    assert len(changes[0]) == 1
    np.testing.assert_allclose(*changes, atol=1e-3)


def test_the_leading_measure_sees_a_side_move_outward_and_covers_every_party():
    moved, still = (last(many_parties(outward).polarisation()).iloc[0] for outward in (1.0, 0.0))
    assert moved["change_low"] > 0.2
    assert still["value"] > 3  # the two largest parties are about 0.1 apart


def test_no_spread_is_said_to_fall_when_a_side_moves_outward():
    assert not (last(many_parties(1.0).polarisation())["change_high"] < 0).filter(like="spr").any()


def test_a_side_that_moves_outward_raises_the_separation_of_blocs():
    moved, still = (last(many_parties(outward).polarisation(BLOCS)) for outward in (1.0, 0.0))
    assert moved.at["separation", "change_low"] > 0.2
    assert list(moved["change"].dropna().index) == ["separation"]
    assert still.at["separation", "change_low"] <= 0 <= still.at["separation", "change_high"]


def test_only_the_break_model_draws_a_conclusion():
    assert (
        "clearly changes in: from 2002-01-01, by -" in polarisation_section(break_fit()).blocks[1]
    )
    assert "clearly" not in polarisation_section(many_parties(1.0), BLOCS).blocks[1]


@pytest.mark.slow
def test_a_real_agenda_neither_fakes_a_change_nor_hides_one(real_data):
    """The Senate's own motions turn from party-line budget votes to unanimous ones."""
    votes = ip.read_votes(real_data / "votes" / "voteview" / "S107_votes.csv")
    quick = {"seed": 1, "chains": 1, "draws": 300, "progress": False}
    still = ip.BridgeModel(votes).fit(**quick).draws.isel(chain=0, draw=-1, dim=0)
    later = ip.group_motions(votes, split="2001-05-24").of_motion
    inward = np.outer(votes.legislators["party"] == "Republican", -0.5 * later)
    changes = []
    for positions in (still["ideal_point"].values + move for move in (0, inward)):
        predictor = still["intercept"].values + still["discrimination"].values * positions
        matrix = np.sign(predictor + np.random.default_rng(1).logistic(size=predictor.shape))
        made = replace(votes, matrix=(matrix * (votes.matrix != 0)).astype(np.int8))
        changes.append(ip.shift(made, split="2001-05-24", **quick).polarisation().iloc[1])
    assert changes[0]["change_low"] < 0 < changes[0]["change_high"]
    assert changes[1]["change_high"] < 0 and -2.4 < changes[1]["change"] < -0.6  # truly about -1.2


def test_allies_do_not_stand_for_the_chamber():
    fit = many_parties(0.0)
    parties, blocs = (last(fit.polarisation(each))["value"] for each in (None, BLOCS))
    assert parties["separation of A and B"] < 1 < 3 < parties["separation"] < blocs["separation"]
    assert parties.index.str.startswith("separation of").sum() == 6
    assert fit.plot_polarisation(BLOCS).axes[0].lines[0].get_ydata()[1] == blocs["separation"]
    said = polarisation_section(fit, BLOCS).blocks[0]
    assert "Government (A, B); Opposition (C, D)" in said and "left out: 2" in said


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("parties", [("",) * 12, ("A", "C", *[""] * 10)])
def test_without_parties_to_compare_nothing_is_claimed(parties):
    fit = many_parties(0.0, parties)
    assert fit.polarisation()["change"].isna().all()
    assert "needs two parties" in polarisation_section(fit).blocks[0]
    with pytest.raises(ip.InputError, match="two parties"):
        fit.plot_polarisation()


@pytest.mark.parametrize(
    ("blocs", "message"),
    [
        ({"Left": ["Democrat"]}, "blocs= name two"),
        (["Democrat", "Republican"], "blocs= name two"),
        ({"Left": "Democrat", "Right": "Whig"}, "The parties: Democrat, Republican"),
        ({"Left": "Democrat", "Right": ["Republican", "Democrat"]}, "in both"),
    ],
)
def test_bad_blocs_are_refused(blocs, message):
    with pytest.raises(ip.InputError, match=message):
        fitted().polarisation(blocs)
