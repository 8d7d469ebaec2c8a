"""Each set of priors is compiled, so these tests keep to three."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import block_diag

import idealpoint as ip
from idealpoint.cli import main
from idealpoint.data import limits
from idealpoint.inference.mode import approximation, ascent
from idealpoint.inference.mode.careers import smooth
from idealpoint.models.records import Records
from tests.cli.test_shift import write_long


@cache
def chamber(periods=1):
    return ip.simulate_chamber(40, 200 * periods, periods=periods, changers=1, shift=(2, 2), seed=1)


def run(command, source, out, *flags):
    return main([command, str(source), "--method", "mode", "--out", str(out), *flags])


@pytest.mark.slow
@pytest.mark.parametrize("link", ["logit", "probit"])
def test_positions_and_intervals_agree_with_the_posterior_on_either_scale(link):
    votes = chamber().votes
    fit = ip.BridgeModel(votes, link=link).fit(chains=2, draws=400, seed=1, progress=False)
    order = fit.positions().sort_values("rank")["id"]
    anchors = [order.iloc[-8], order.iloc[8]]  # and they turn the scale round
    for sampled, choice in ((fit, None), (fit.anchored(anchors), anchors)):
        exact, mode = (
            sampled.positions(),
            ip.scale_mode(votes, link=link, anchors=choice).positions(),
        )
        assert mode["ideal_point"].corr(exact["ideal_point"]) > 0.999
        assert (mode["ideal_point"] - exact["ideal_point"]).abs().max() < 0.15
        assert 0.85 < (mode["sd"] / exact["sd"].where(exact["sd"] > 1e-3)).median() < 1.1
    assert mode.set_index("id").loc[anchors, "high"].tolist() == pytest.approx([-1, 1])


def test_right_turns_positions_and_motions_together():
    party = chamber().votes.legislators["party"]
    one, other = (ip.scale_mode(chamber().votes, right=each) for each in party.unique())
    assert one.positions()["ideal_point"][(party == party.iloc[0]).to_numpy()].mean() > 0.5
    np.testing.assert_allclose(one.ideal_point, -other.ideal_point)
    np.testing.assert_allclose(one.motions()["cut_point"], -other.motions()["cut_point"])


def test_a_path_follows_a_planted_jump():
    truth, fit = chamber(3).truth, ip.scale_mode(chamber(3).votes, every="year")
    paths = fit.ideal_point.reshape(40, 3)
    assert abs(np.corrcoef(paths.ravel(), truth.ideal_point.ravel())[0, 1]) > 0.99
    assert np.ptp(paths, axis=1).argmax() == truth.changed.any(axis=1).argmax()


def test_repeated_questions_show_a_move_of_the_whole_chamber():
    moved = ip.simulate_chamber(40, 400, changers=0, repeats=60, chamber_move=0.5, seed=1)
    paths = ip.scale_mode(moved.votes, every="year").ideal_point.reshape(40, 2)
    assert abs(np.diff(paths).mean()) == pytest.approx(0.5, abs=0.15)


def test_a_swapped_prior_takes_effect_in_two_dimensions_with_abstentions():
    drawn = ip.simulate_chamber(40, 300, periods=1, dims=2, abstention=0.5, seed=1)
    wide, tight = ip.Prior("Normal", mu=0, sigma=2), ip.Prior("Normal", mu=1, sigma=0.01)
    priors = dict.fromkeys(["ideal_point", "intercept", "discrimination"], wide)
    fit = ip.scale_mode(
        drawn.votes, dims=2, abstentions="middle", priors=priors | {"abstention": tight}
    )
    np.testing.assert_allclose(fit.motions()["abstention_width"], np.logaddexp(0, 1), atol=0.01)
    for found, true in zip(fit.ideal_point.T, drawn.truth.ideal_point[:, 0].T, strict=True):
        assert abs(np.corrcoef(found, true)[0, 1]) > 0.95


def test_pure_party_votes_settle_at_two_points():
    votes, side = chamber().votes, np.resize(np.int8([-1, 1]), 40)
    matrix = side[:, None] * np.resize(np.int8([1, -1]), 200)
    fit = ip.scale_mode(replace(votes, matrix=matrix))
    assert fit.converged
    assert np.ptp(fit.ideal_point[:, 0] * side) < 0.01 < 0.8 < abs(fit.ideal_point).min()


def test_unanimous_votes_are_said_to_show_no_dimension():
    fit = ip.scale_mode(replace(chamber().votes, matrix=np.ones((40, 200), np.int8)))
    assert "hardly show dimension 1" in repr(fit)
    assert fit.motions()["cut_point"].isna().all()


def test_a_history_that_starts_in_windows_keeps_left_and_right_throughout(monkeypatch):
    drawn = ip.simulate_chamber(120, 900, periods=1, seed=1)
    serves = np.abs(np.arange(120)[:, None] - np.arange(900) * 120 / 900) < 15
    votes = replace(drawn.votes, matrix=drawn.votes.matrix * serves)
    monkeypatch.setattr(approximation, "_WINDOW", 12_000)
    found = ip.scale_mode(votes).ideal_point[:, 0]
    assert abs(np.corrcoef(found, drawn.truth.ideal_point.ravel())[0, 1]) > 0.97


def test_smoothing_careers_is_inverting_their_precision():
    rng, records = np.random.default_rng(1), Records(np.array([[1, 0, 1, 1], [0, 1, 0, 0]], bool))
    roots, gradient = rng.standard_normal((2, 4, 2, 3)), rng.standard_normal((4, 2))
    of_votes, of_steps = roots @ roots.mT
    to_steps = np.kron(np.eye(4) - np.diag([1, 1, 0], -1), np.eye(2))
    whole = np.linalg.inv(block_diag(*of_votes) + to_steps.T @ block_diag(*of_steps) @ to_steps)
    move, *covariances = smooth(records, gradient, of_votes, of_steps)
    np.testing.assert_allclose(move.ravel(), whole @ gradient.ravel())
    for found, dense in zip(covariances, (whole, to_steps @ whole @ to_steps.T), strict=True):
        np.testing.assert_allclose(found, np.einsum("rkrl->rkl", dense.reshape(4, 2, 4, 2)))


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"priors": {"share_relevant": 0.5}}, "A prior on share_relevant"),
        ({"priors": {"ideal_point": ip.Prior("Uniform", lower=-1, upper=1)}}, "covers all numbers"),
        ({"link": ip.Prior("Laplace", mu=0, b=1)}, "A link other than"),
        ({"groups": ip.Groups(("a", "b"), np.arange(200) % 2, ordered=False)}, "Kinds of vote"),
    ],
)
def test_what_the_mode_cannot_follow_is_refused(choice, message):
    with pytest.raises(ip.InputError, match=message):
        ip.scale_mode(chamber().votes, **choice)


@pytest.mark.parametrize(("command", "flags"), [("scale", []), ("shift", ["--every", "year"])])
def test_the_command_labels_intervals_and_gives_no_probabilities(command, flags, tmp_path, capsys):
    assert run(command, write_long(chamber(3).votes, tmp_path / "v.csv"), tmp_path, *flags) == 0
    for name, rows in {
        "legislators": 40,
        "positions": 120 if flags else 40,
        "motions": 600,
    }.items():
        table = pd.read_csv(tmp_path / f"{name}.csv")
        assert table["interval"].tolist() == ["approximate"] * rows
        assert table.filter(regex="^p_").columns.empty
    for text in (capsys.readouterr().out, (tmp_path / "report.html").read_text()):
        assert "The intervals are approximate." in text
        assert ("There are no probabilities of change." in text) == bool(flags)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("scale --method mode --absence strategic", "--absence cannot be used"),
        ("scale --method mode --explain party", "--explain cannot be used"),
        ("shift --method mode --by kind", "--by cannot be used"),
        ("shift --method mode --every year --model break", "--model break cannot be used"),
        ("breaks --method mode", "finds no breaks"),
        ("scale --every year", "only with --method mode"),
    ],
)
def test_flags_that_do_not_go_together_are_refused_before_reading(words, message, tmp_path, capsys):
    assert main([*words.split(), "unread.csv", "--out", str(tmp_path)]) == 2
    assert message in capsys.readouterr().err


def test_only_the_mode_reads_past_the_limit_and_it_says_if_unsettled(tmp_path, monkeypatch, capsys):
    serves = np.abs(np.arange(120)[:, None] - np.arange(600) / 5) < 8
    votes = ip.simulate_chamber(120, 600, periods=1, seed=1).votes
    source = write_long(replace(votes, matrix=votes.matrix * serves), tmp_path / "v.csv")
    monkeypatch.setattr(limits, "MAX_CELLS", 120 * 600 - 1)
    assert main(["scale", source, "--out", str(tmp_path)]) == 2
    assert "--method mode" in capsys.readouterr().err
    monkeypatch.setattr(ascent, "MOST_ITERATIONS", 5)
    assert run("scale", source, tmp_path) == 3
    assert "Not converged." in capsys.readouterr().out
