"""Applying a diariser's turns."""

from random import Random

import pytest

from inspector import InspectorError, open_transcript
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import Document
from inspector.backend.corrections.edits import marks
from inspector.backend.corrections.edits.turns import apply_turns
from inspector.backend.corrections.entries import Corrections
from inspector.backend.formats.exchange.rttm import read_turns
from tests.backend.robustness.mutants import mutated
from tests.support import written

CTM = "talk 1 1 1 one\ntalk 1 2 1 two\ntalk 1 3.4 0.6 three\ntalk 1 10 1 four\n"


def rttm(*turns, recording="talk"):
    return "".join(
        f"SPEAKER {recording} 1 {start} {end - start:.3f} <NA> <NA> {name} <NA> <NA>\n" for name, start, end in turns
    )


def document_of(tmp_path, name="talk.ctm", content=CTM):
    return Document(Corrected.untouched(open_transcript(written(tmp_path, name, content))), Corrections())


def apply(document, tmp_path, turns):
    change, report = apply_turns(document.transcript, read_turns(written(tmp_path, "a.rttm", turns)))
    document.edit("turns", lambda _: change)
    return report


def said(document):
    return [(each["speaker"], each["text"]) for each in document.transcript.to_dict()["segments"]]


def test_a_segment_is_split_where_the_speaker_changes_and_undone_in_one_step(tmp_path):
    document = document_of(tmp_path)
    document.edit("mark", lambda transcript: marks.set_status(transcript, [0], "checked"))
    before = document.transcript.to_dict()
    report = apply(document, tmp_path, rttm(("Ana", 0.9, 2.1), ("Bo", 2.1, 3.2), ("Ana", 3.3, 4)))
    after = document.transcript.to_dict()
    assert said(document) == [("Ana", "one"), ("Bo", "two"), ("Ana", "three"), (None, "four")]
    assert [(each["start"], each["end"]) for each in after["segments"]] == [(1, 2), (2, 3), (3.4, 4), (10, 11)]
    assert [each["status"] for each in after["segments"]] == ["checked"] * 3 + [None]
    assert not any(word["corrected"] for word in after["words"])
    assert report == [
        "a.rttm gave 2 speakers to 1 segment, and split 1 where the speaker changes.",
        "No turn reaches 1 segment, where nothing was changed.",
    ]
    document.undo()
    assert document.transcript.to_dict() == before


def test_applying_them_again_changes_nothing(tmp_path):
    document = document_of(tmp_path)
    for _ in range(2):
        apply(document, tmp_path, rttm(("Ana", 1, 3), ("Bo", 3, 11)))
    assert len(document.done) == 1


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ([("Bo", 1, 4), ("Ana", 2, 3)], [("Bo", "one two three")]),
        ([("Ana", 1, 2), ("Bo", 3.5, 4)], [("Ana", "one two"), ("Bo", "three")]),
        ([("Ana", 1, 2.4), ("Ana", 2, 2.4), ("Bo", 2.4, 4)], [("Ana", "one"), ("Bo", "two three")]),
        ([("SPEECH", 0, 5), ("FEM", 1, 3), ("KCHI", 3.5, 4)], [("FEM", "one two"), ("KCHI", "three")]),
        ([("Ana Moss", 2, 3)], [("Ana Moss", "one two three")]),
    ],
    ids=["overlap", "gap", "a turn given twice", "voice types", "a name with a space"],
)
def test_whose_a_word_is(tmp_path, turns, expected):
    document = document_of(tmp_path)
    apply(document, tmp_path, rttm(*turns))
    assert said(document)[:-1] == expected


def test_estimated_times_cut_off_no_short_word(tmp_path):
    document = document_of(tmp_path, "talk.srt", "1.0 --> 5.0\nI aaaaaaaaa bbbbbbbbb\n")
    report = apply(document, tmp_path, rttm(("Bo", 0, 1.2), ("Ana", 1.2, 3.1), ("Bo", 3.1, 5)))
    assert said(document) == [("Ana", "I aaaaaaaaa"), ("Bo", "bbbbbbbbb")]
    assert "estimated" in report[1]


def test_of_several_recordings_the_matching_one_is_used(tmp_path):
    turns = rttm(("Ana", 0, 20), recording="other") + rttm(("Bo", 0, 20), recording="Day 2")
    one = document_of(tmp_path, "day 2.tiny.srt", "1.0 --> 2.0\na\n")
    apply(one, tmp_path, turns)
    assert said(one) == [("Bo", "a")]
    both = document_of(tmp_path, content="other.wav 1 1.5 1 a\nthird 1 1.5 1 b\n")
    apply(both, tmp_path, turns)
    assert said(both) == [("Ana", "a"), (None, "b")]


@pytest.mark.parametrize(
    ("turns", "message"),
    [
        (rttm(("A", 0, 9), recording="x") + rttm(("A", 0, 9), recording="y"), "“x” and “y”, and none for “talk”"),
        (rttm(("A", 60, 70)), "run from 1:00.00 to 1:10.00, and meet no word"),
        (rttm(("A", 0, 9)) + "SPEAKER talk 1 soon 2 <NA> <NA> A <NA> <NA>\n", "line 2: .* not a line of RTTM"),
        (rttm(("A", 1e18, 1e18)), "past the limit"),
        (";; nothing\n", "holds no speaker turns"),
    ],
)
def test_turns_that_cannot_be_applied_say_why(tmp_path, turns, message):
    with pytest.raises(InspectorError, match=message):
        apply(document_of(tmp_path), tmp_path, turns)


def test_an_untimed_transcript_takes_no_turns(tmp_path):
    with pytest.raises(InspectorError, match="has no timed words"):
        apply(document_of(tmp_path, "talk.txt", "one two"), tmp_path, rttm(("A", 0, 9)))


def test_damaged_turns_are_refused_or_work(tmp_path):
    sample = rttm(("Ana", 0.9, 2.1), ("Bo", 2.1, 3.2), ("Ana", 3.3, 11)).encode()
    refused = 0
    for seed in range(60):
        document = document_of(tmp_path)
        try:
            apply(document, tmp_path, mutated(sample, Random(seed)))
        except InspectorError:
            refused += 1
        assert " ".join(document.transcript.segments.texts()) == "one two three four"
    assert 0 < refused < 60
