import numpy as np
import pytest

from idealpoint.data.votes import Votes
from idealpoint.errors import InputError


@pytest.fixture
def votes(read):
    return read(
        'id,name,party,state,a,b / S1,"SMITH, Ann Lee",R,NH,y,n / S2,"SMITH, Bo",R,NH,n,n / '
        'L1,"LEE, Cy",D,UT,y,y / V1,"VELÁZQUEZ, Di",D,NY,n,y'
    )


def test_labels_are_as_short_as_stays_unique(votes):
    assert votes.labels == ("Lee (D-UT)", "Ann Smith (R-NH)", "Bo Smith (R-NH)", "Velázquez (D-NY)")


@pytest.mark.parametrize(
    ("wanted", "found"),
    [("S2", "S2"), ("lee", "L1"), ("Bo Smith", "S2"), ("velazquez", "V1"), ("Lee (D-UT)", "L1")],
)
def test_a_legislator_is_found_by_id_or_name(votes, wanted, found):
    assert votes.legislators.index[votes.find(wanted)] == found


def test_an_ambiguous_or_misspelt_name_lists_the_candidates(votes):
    with pytest.raises(InputError, match=r"S1 for Ann Smith .* S2 for Bo Smith"):
        votes.find("Smith")
    with pytest.raises(InputError, match="closest are Velázquez"):
        votes.find("Velasquez")


def test_a_subset_keeps_votes_and_attributes_together(votes):
    part = votes.take(legislators=[3, 0], motions=[False, True])
    assert part.to_frame().to_dict() == {"b": {"V1": 1, "L1": 1}}
    assert part.legislators["state"].tolist() == ["NY", "UT"]


def test_other_countries_parties_keep_their_names(read):
    votes = read("name,party,a / Ann,DEM,y / Bo,PT,n / Cy,pt,n / Di,PT,n")
    assert votes.legislators["party"].tolist() == ["DEM", "PT", "PT", "PT"]


def test_names_stay_text_in_a_notebook(read):
    votes = read("name,<i>a / <b>Ann,y / =1+1,n")
    assert list(votes.legislators.index) == ["<b>Ann", "=1+1"]
    assert "&lt;b&gt;Ann" in votes._repr_html_()
    assert "<b>" not in votes._repr_html_()
    assert "<i>" not in votes._repr_html_()


def test_a_matrix_with_other_values_is_refused(votes):
    with pytest.raises(InputError, match="must be int8"):
        Votes(np.full((4, 2), 6, np.int8), votes.legislators, votes.motions)
