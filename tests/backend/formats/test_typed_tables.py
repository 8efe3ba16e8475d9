"""Tables as people type them in a spreadsheet."""

import pytest

from inspector import InspectorError
from tests.support import read, spans, written

SIX_WORDS = "ŋa tʰa mi ko sa lo"


def timed(tmp_path, *times, header="Start;End;Text"):
    return read(written(tmp_path, "a.csv", "\n".join([header, *(f"{each};{SIX_WORDS}" for each in times)])))


@pytest.mark.parametrize("times", [("0.05;0.12", "1.00;1.10"), ("0,05;0,12", "1;1,1")])
def test_minutes_and_seconds_with_a_point(tmp_path, times):
    found = timed(tmp_path, *times)
    assert spans(found["segments"]) == [(SIX_WORDS, 5, 12), (SIX_WORDS, 60, 70)]
    assert "read as minutes and seconds" in found["warnings"][0]


def test_seconds_stay_seconds_at_a_likely_pace_or_if_the_header_says_so(tmp_path):
    likely = timed(tmp_path, "0.05;1.12", "2.00;3.10")
    named = timed(tmp_path, "0.05;0.12", "1.00;1.10", header="start_s;end_s;text")
    assert [(each["segments"][1]["end"], each["warnings"]) for each in (likely, named)] == [(3.1, []), (1.1, [])]


@pytest.mark.parametrize(
    ("times", "warning"),
    [(("0.70;0.85", "0.90;0.99"), "too short for the text"), (("00:05:00;00:12:00", "00:12:00;00:20:00"), "very slow")],
)
def test_an_unlikely_pace_is_mentioned(tmp_path, times, warning):
    assert warning in timed(tmp_path, *times)["warnings"][0]


@pytest.mark.parametrize("speech", ["Text", "Transcription", "UTTERANCE"])
def test_further_columns_of_text_are_notes(tmp_path, speech):
    table = f"Start,End,Free translation,{speech},Take\n1.5,3,the river,ŋa mi,2\n4,6,,kwa,1\n7,8,birds,,1\n"
    found = read(written(tmp_path, "a.csv", table))
    assert spans(found["segments"]) == [("ŋa mi", 1.5, 3), ("kwa", 4, 6)]
    assert found["segments"][0]["notes"] == {"Free translation": "the river"}
    assert found["warnings"][-2:] == [
        "Left out: the notes of 1 row with no speech.",
        "Left out: the column “take”. To read a column as notes, head it “tier: NAME”.",
    ]


@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
def test_a_table_with_no_known_column_of_speech_says_which_to_rename(tmp_path, name):
    table = "Speaker\tStart\tEnd\tLimbu\tEnglish\n" + "Ana\t1.5\t3.5\tŋa mi\tthe river\n" * 4
    with pytest.raises(InspectorError, match=r"no column called “text”.*: “Limbu” or “English”\.$"):
        read(written(tmp_path, name, table))
