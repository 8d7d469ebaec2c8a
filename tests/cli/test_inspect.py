import os
import subprocess
import sys

import pytest

from idealpoint.cli import main

TABLE = """who,what,how,date,about,party
Ann,1,2,01/02/2003,To pass,D
[red]Bo,1,-1,01/02/2003,To pass,R
Ann,2,-1,01/03/2003,To adjourn,D
[red]Bo,2,2,01/03/2003,To adjourn,R
Cy,2,2,01/03/2003,To adjourn,I
"""
FLAGS = ["--legislator", "who", "--motion", "what", "--vote", "how", "--yea", "2", "--nay", "-1"]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.csv").write_text(TABLE)
    return str(tmp_path / "a.csv")


def test_it_shows_how_the_file_was_understood(path, capsys):
    assert main(["inspect", path, *FLAGS, "--day-first", "--where", "party!=I"]) == 0
    shown = capsys.readouterr().out
    for expected in (
        "2 legislators x 2 motions, 2003-02-01 to 2003-03-01",
        "long table (legislator: who; motion: what; vote: how)",
        "yea = 2; nay = -1",
        "Democrat 1, Republican 1",
        "[red]Bo (R)",
        "1 legislator (not party!=I): Cy (I)",
    ):
        assert expected in shown


def test_kinds_can_be_defined_and_grouped_by(path, capsys):
    kinds = ["--kind-from", "about", "--kind", "final=pass,concur", "--kind", "other=*"]
    assert main(["inspect", path, *FLAGS, "--month-first", *kinds, "--by", "kind"]) == 0
    shown = capsys.readouterr().out
    assert "2003-01-02 to 2003-01-03" in shown
    assert "final  1 motion, 2 legislators" in shown


def test_bad_input_gets_one_message_and_status_2(path, capsys):
    assert main(["inspect", path, *FLAGS]) == 2
    shown = capsys.readouterr()
    assert shown.out == ""
    assert "a.csv, date: in 01/02/2003" in shown.err


def test_it_imports_no_modelling_library_and_does_not_depend_on_the_hash_seed(path):
    script = (
        "import sys; from idealpoint.cli import main; status = main(sys.argv[1:]); "
        "print(status, sys.modules.keys() & {'pymc', 'pytensor', 'numba', 'scipy', 'matplotlib'})"
    )
    command = [sys.executable, "-c", script, "inspect", path, *FLAGS, "--day-first"]
    first, second = (
        subprocess.check_output(command, text=True, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first.endswith("0 set()\n")
    assert first == second
