import io

import pandas as pd
import pytest

from idealpoint.data.speech.read import read_corpus
from idealpoint.errors import InputError

MEMBERS = pd.read_csv(
    io.StringIO(
        """congress,chamber,icpsr,state_abbrev,party_code,bioname,bioguide_id,nominate_dim1
107,President,99910,USA,200,"BUSH, George",,0.7
107,Senate,1.0,NE,100,"NELSON, Earl Benjamin (Ben)",N1,-0.03
107,Senate,2.0,FL,100,"NELSON, Clarence William (Bill)",N2,-0.19
107,Senate,3.0,MD,100,"VAN HOLLEN, Christopher",V1,-0.4
106,Senate,4.0,RI,200,"CHAFEE, John",C1,0.08
107,Senate,5.0,RI,200,"CHAFEE, Lincoln",C2,0.01
107,Senate,14240,VT,200,"JEFFORDS, James",J1,-0.01
107,Senate,94240,VT,328,"JEFFORDS, James",J1,-0.28
"""
    )
)


def joined(**columns):
    return read_corpus(pd.DataFrame({**columns, "text": "word"}), members=MEMBERS)


@pytest.mark.parametrize(
    ("columns", "speaker"),
    [
        ({"icpsr": [2]}, "N2"),
        ({"bioguide_id": ["V1"]}, "V1"),
        ({"speaker": ["Mr. NELSON of Nebraska"]}, "N1"),
        ({"speaker": ["nelson"], "state": "Florida"}, "N2"),
        ({"speaker": ["Bill Nelson"]}, "N2"),
        ({"speaker": ["Chris Van Hollen"]}, "V1"),
        ({"speaker": ["Chafee"], "congress": 106}, "C1"),
        ({"speaker": ["Chafee"], "year": 2002}, "C2"),
    ],
)
def test_a_speaker_is_found_by_id_or_by_name_state_and_congress(columns, speaker):
    row = joined(**columns).speakers.iloc[0]
    assert row["speaker"] == speaker
    assert row["nominate"] == MEMBERS.set_index("bioguide_id").loc[speaker, "nominate_dim1"]


def test_unmatched_and_ambiguous_speakers_are_listed_and_get_no_party():
    corpus = joined(speaker=["Mr. NELSON", "Mr. BUSH", "Mr. CHAFEE"], congress=107)
    assert corpus.speakers["party"].tolist() == ["Republican", "", ""]
    assert set(corpus.provenance.notes) == {
        "Several members match these speakers: Mr. NELSON (107).",
        "No member matches these speakers: Mr. BUSH (107).",
    }


def test_a_switcher_is_one_speaker_with_a_row_for_each_party_and_no_guess_between_them():
    rows = joined(icpsr=[14240, 94240], congress=107).speakers
    assert rows[["speaker", "party", "nominate"]].values.tolist() == [
        ["J1", "Independent", -0.28],
        ["J1", "Republican", -0.01],
    ]
    assert joined(speaker=["Jeffords"], congress=107).speakers["party"].tolist() == [""]


def test_the_members_of_another_chamber_are_refused():
    with pytest.raises(InputError, match="No speaker is among the members"):
        joined(icpsr=[777])


def test_a_table_of_speakers_that_contradicts_itself_is_refused():
    speakers = pd.DataFrame({"speaker": ["Ann", "Ann"], "party": ["Left", "Right"]})
    with pytest.raises(InputError, match="'Ann' that disagree"):
        read_corpus(pd.DataFrame({"speaker": ["Ann"], "text": "word"}), speakers=speakers)
