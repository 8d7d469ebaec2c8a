import sys

import numpy as np
import pandas as pd
import pytest
import rdata

from idealpoint.data.rollcalls.read import read_votes
from idealpoint.data.tables import r
from idealpoint.data.tables.read import read_table
from idealpoint.errors import InputError

MATRIX = [[1, -1, 1], [-1, -1, 1]]
BITS = np.array([[1.0, 0, 1], [0, 0, 1]])


def frame(**columns):
    table = pd.DataFrame(columns, pd.RangeIndex(1, len(next(iter(columns.values()))) + 1))
    return table.astype(dict.fromkeys(table.select_dtypes("str"), pd.StringDtype("python")))


@pytest.fixture
def saved(tmp_path):
    def saved(value):
        rdata.write_rds(tmp_path / "a.rds", value)
        return tmp_path / "a.rds"

    return saved


def test_a_matrix_without_names_is_numbered_or_takes_the_members_beside_it(saved):
    assert read_votes(saved(BITS)).matrix.tolist() == MATRIX
    assert read_votes(saved(BITS.T), transpose=True).matrix.tolist() == MATRIX
    votes = read_votes(saved({"members": frame(name=["Ann", "Bo"]), "y": BITS}), sheet="y")
    assert (votes.labels, votes.matrix.tolist()) == (("Ann", "Bo"), MATRIX)


def test_a_list_of_like_tables_is_one_data_set(saved):
    tables = [frame(name=["Ann", "Bo"], v1=own) for own in ([1, 0], [0, 0])]
    assert read_votes(saved(tables)).matrix.tolist() == [[1, -1], [-1, -1]]
    assert read_votes(saved(tables), sheet="1").matrix.tolist() == [[1], [-1]]


def test_a_list_of_unlike_tables_is_listed(saved):
    path = saved(
        {"house": frame(name=["Ann", "Bo"], a=[1, 0]), "mayors": frame(x=[1, 2], y=[1, 2])}
    )
    with pytest.raises(InputError, match=r"house, mayors.*--sheet house"):
        read_votes(path)


def test_a_rollcall_object_keeps_its_data_on_members_and_votes(saved):
    rollcall = {
        "votes": np.array([[1.0, 2, 8], [2, 1, 1]]),
        "codes": {"yea": 2, "nay": 1, "notInLegis": 8},
        "legis.data": frame(icpsrLegis=[11, 12], ward=[5, 6]),
        "vote.data": frame(topic=["tax", "war", "tax"]),
    }
    votes = read_votes(saved(rollcall))
    assert votes.answers.tolist() == [[-1, 1, 0], [1, -1, -1]]
    assert votes.legislators[["icpsr", "ward"]].values.tolist() == [[11, 5], [12, 6]]
    assert votes.motions["topic"].tolist() == ["tax", "war", "tax"]


def test_the_two_parsers_agree(saved, monkeypatch):
    table = frame(a=["Zoë", None, "NA"], b=[1.5, np.nan, 2], c=[True, False, True])
    path = saved(table.assign(d=pd.Categorical(["x", None, "y"], pd.Index(["x", "y"], object))))
    slow = read_table(path)
    monkeypatch.setattr(r, "_LARGE_BYTES", 0)
    with monkeypatch.context() as other_platform:
        other_platform.setitem(sys.modules, "rds2py", None)
        pd.testing.assert_frame_equal(read_table(path), slow)
    monkeypatch.delattr(r, "_any_objects")
    pd.testing.assert_frame_equal(read_table(path), slow)
    assert slow["a"].tolist() == ["Zoë", "", "NA"]


def test_a_function_in_a_workspace_is_passed_over(write):
    # In R's text format: `f <- function() NULL` and `m <- matrix(c(1, 0, 0, 0, 1, 1), 2)`.
    name = "1 262153 {} {}".format
    function = f"1026 {name(1, 'f')} 1027 253 254 254"
    matrix = f"1026 {name(1, 'm')} 526 6 1 0 0 0 1 1 1026 {name(3, 'dim')} 13 2 2 3 254"
    workspace = f"RDA2 A 2 263168 131840 {function} {matrix} 254 ".replace(" ", "\n")
    assert read_votes(write(workspace, "a.RData")).matrix.tolist() == MATRIX
