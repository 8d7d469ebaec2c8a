import re

import numpy as np
import pandas as pd
import pytest

import idealpoint as ip
from idealpoint.cli import main
from tests.fits import ABSENT, HOSTILE, chamber, planted

QUICK = ["--chains", "2", "--draws", "100", "--seed", "1"]
BRIDGE = ["--model", "bridge"]
SPLIT = ["--split", "2002-01-01"]
THE_PAPERS_14 = (
    "Daschle, Jeffords, Torricelli, McCain, Baucus, Gregg, Miller, Enzi, Shelby, Smith NH, Lott, "
    "Cochran, Smith OR, Ensign"
)


def write_long(votes, path):
    cells = votes.to_frame().stack().rename("vote").reset_index().query("vote != 0")
    table = cells.join(votes.legislators, on="id").join(votes.motions[["date"]], on="motion")
    table.rename(columns={"id": "legislator"}).to_csv(path, index=False)
    return str(path)


@pytest.fixture
def votes(tmp_path):
    return write_long(chamber().votes, tmp_path / "votes.csv")


@pytest.fixture
def no_sampling(monkeypatch):
    monkeypatch.setattr(
        "idealpoint.api.bridge_model.sample", lambda *_: pytest.fail("It began to sample.")
    )


def test_scale_turns_to_a_bloc_named_right_and_takes_pivots_and_scores(votes, tmp_path, capsys):
    scores, out = tmp_path / "scores.csv", tmp_path / "out"
    truth = chamber().truth.ideal_point.mean(axis=(1, 2))
    pd.DataFrame({"id": chamber().votes.legislators.index, "mine": truth}).to_csv(scores)
    flags = ["--bloc", "Left=Republican", "--bloc", "Right=Democrat", "--pivot", "2/3"]
    main(["scale", votes, *QUICK, *flags, "--scores", str(scores), "--out", str(out)])
    assert "runs the other way; --right sets" in " ".join(capsys.readouterr().out.split())
    parties = pd.read_csv(out / "party_positions.csv", index_col="party")
    assert parties["low"]["Right"] > 0 > parties["high"]["Republican"]
    assert "2/3 from the left" in set(pd.read_csv(out / "pivots.csv")["pivot"])
    assert len(pd.read_csv(out / "known_scores.csv")) == 30


@pytest.mark.parametrize("link", ["probit", "logit"])
def test_the_107th_senate_matches_the_paper_and_the_reference(link, real_data, tmp_path, capsys):
    source = real_data / "votes" / "voteview" / "S107_votes.csv"
    flags = ["--split", "2001-05-24", "--link", link, "--seed", "1", "--out", str(tmp_path)]
    assert main(["shift", str(source), *flags, *BRIDGE]) == 0
    assert "100 legislators, 166 + 467 motions" in capsys.readouterr().out

    table = pd.read_csv(tmp_path / "legislators.csv", index_col="id")
    reference = pd.read_csv(real_data.parent / "reference" / f"S107_{link}.csv", index_col=0)
    columns = ["p_change", "before", "after"]
    np.testing.assert_allclose(table.loc[reference.index, columns], reference[columns], atol=0.06)

    senate = ip.load_fit(tmp_path).votes
    ids = {name: senate.legislators.index[senate.find(name)] for name in THE_PAPERS_14.split(", ")}
    if link == "logit":  # the paper's twelve
        assert table.at[ids.pop("Lott"), "p_change"] < 0.5
        del ids["Smith NH"]
        assert set(ids.values()) <= set(table.index[:13])
    else:
        assert set(table.index[:14]) == set(ids.values())


def test_the_bridge_model_writes_every_file_and_says_when_it_did_not_converge(
    votes, tmp_path, capsys
):
    out = tmp_path / "new" / "out"
    assert main(["shift", votes, *SPLIT, *QUICK, *BRIDGE, "--out", str(out)]) == 3
    printed = capsys.readouterr()
    assert "Not converged" in printed.err and "Not testable (1)" in printed.out
    assert HOSTILE in printed.out and "idealpoint placebo" in " ".join(printed.out.split())
    assert {path.name for path in out.iterdir()} == {
        *("report.html", "posterior.nc"),
        *("legislators.csv", "changes.csv", "positions.csv", "motions.csv", "polarisation.csv"),
        *("party_positions.csv", "pivots.csv"),
    }
    table, changes = (pd.read_csv(out / f"{name}.csv") for name in ("legislators", "changes"))
    assert ",".join(table.columns).startswith(
        "id,name,party,p_change,before,after,shift,shift_low,shift_high"
    )
    assert list(changes.columns[:5]) == ["id", "from", "to", "p_change", "shift"]
    assert set(table["id"][:3]) == set(planted()) and f"'{HOSTILE}" in set(table["name"])
    assert list(table["id"][table["p_change"].isna()]) == [
        chamber().votes.legislators.index[ABSENT]
    ]


def test_blocs_reach_the_report_and_a_tilde_is_the_home_folder(votes, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "priors.toml").write_text("share_changing = 0.1")
    blocs = ["--bloc", "Left=Democrat", "--bloc", "Right=Republican"]
    main(
        [
            "shift",
            "~/votes.csv",
            *SPLIT,
            *QUICK,
            *BRIDGE,
            *blocs,
            "--priors=~/priors.toml",
            "--out=~/out",
        ]
    )
    assert "Left (Democrat), Right (Republican)" in (tmp_path / "out/report.html").read_text(
        "utf-8"
    )


def test_scale_writes_positions_and_ranks(votes, tmp_path):
    assert main(["scale", votes, "--seed", "1", "--out", str(tmp_path)]) == 0
    table = pd.read_csv(tmp_path / "legislators.csv")
    assert ",".join(table.columns).startswith("id,name,party,ideal_point,low,high,rank")
    assert list(table["rank"]) == list(range(1, 31))
    assert table["ideal_point"].is_monotonic_increasing
    assert table.groupby("party")["ideal_point"].mean().diff()["Republican"] > 1


@pytest.mark.slow
def test_two_dimensions_fitted_to_one_report_that_one_is_enough(tmp_path, capsys):
    flat = write_long(ip.simulate_chamber(40, 200, periods=1, seed=1).votes, tmp_path / "flat.csv")
    main(["scale", flat, "--dims", "2", "--draws", "300", "--seed", "1", "--out", str(tmp_path)])
    assert "One dimension is enough." in (tmp_path / "report.html").read_text("utf-8")
    assert "One dimension is enough." in capsys.readouterr().out
    assert {"ideal_point_1", "ideal_point_2"} < set(pd.read_csv(tmp_path / "legislators.csv"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "Say how to group"),
        (["--split", "1999-01-01"], "1999-01-01"),
        ([*SPLIT, "--draws", "0"], "--draws 0"),
        ([*SPLIT, "--anchor", "Nobody", "--anchor", "M01"], "Nobody"),
        ([*SPLIT, "--bloc", "Democrat"], "--bloc Left=PS,PC"),
        ([*SPLIT, "--bloc", "L=Democrat", "--bloc", "R=Whig"], "(--bloc) names 'Whig'"),
        ([*SPLIT, "--priors", "missing.toml"], "missing.toml"),
        ([*SPLIT, "--event", "2002-01-01"], "needs a time and a name"),
        ([*SPLIT, "--event", "1999-01-01=Early"], "The event 'Early' at 1999-01-01 leaves no"),
        ([*SPLIT, "--explain", "party,margin"], "no column 'margin'"),
        ([*SPLIT, "--right", "Whig"], "names no party"),
        ([*SPLIT, "--pivot", "1/3"], "above a half"),
        ([*SPLIT, "--score", "party"], "plain numbers"),
        ([*SPLIT, "--model", "break", "--change-prior", "increment"], "is the bridge model's"),
    ],
)
def test_bad_input_is_refused_before_sampling(flags, message, votes, tmp_path, capsys, no_sampling):
    assert main(["shift", votes, *flags, "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_place_that_cannot_be_written_is_refused_first(votes, tmp_path, capsys, no_sampling):
    (tmp_path / "report.html").mkdir()
    for out, message in ((votes, "Cannot write"), (tmp_path, "is a folder")):
        assert main(["scale", votes, "--out", str(out)]) == 2
        assert message in capsys.readouterr().err


def test_results_never_replace_the_votes(tmp_path, capsys, no_sampling):
    source = write_long(chamber().votes, tmp_path / "motions.csv")
    assert main(["scale", source, "--out", str(tmp_path)]) == 2
    assert "an input" in capsys.readouterr().err


def test_an_interrupted_run_leaves_earlier_results_whole(votes, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    (out := tmp_path / "out").mkdir()
    (out / "legislators.csv").write_text("earlier")
    monkeypatch.setattr("idealpoint.reports.votes.output.fit_page", interrupt)
    assert main(["shift", votes, *SPLIT, *QUICK, *BRIDGE, "--out", str(out)]) == 130
    assert [path.read_text() for path in out.iterdir()] == ["earlier"]


@pytest.mark.slow
def test_the_demo_says_it_is_simulated_and_finds_what_was_planted(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["demo"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "simulated" in printed and re.search("break model finds 6, with [01] false", printed)
    assert "names 0 more" not in printed
    for report in ("report.html", "speech/report.html"):
        assert "are simulated" in (tmp_path / "idealpoint-demo" / report).read_text("utf-8")
