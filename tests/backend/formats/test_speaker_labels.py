"""Labels that open cues and lines, and colons that are speech."""

import pytest

from tests.support import read, written

SAID = ["the river rose", "which year", "it was: long ago", "I remember"]


def as_srt(cues):
    return "".join(f"{at}\n00:00:{at:02},000 --> 00:00:{at:02},900\n{cue}\n\n" for at, cue in enumerate(cues, 1))


def turns(tmp_path, name, cues):
    content = as_srt(cues) if name.endswith(".srt") else "\n".join(cues)
    return [(each["speaker"], each["text"]) for each in read(written(tmp_path, name, content))["segments"]]


@pytest.mark.parametrize("name", ["a.srt", "a.txt"])
@pytest.mark.parametrize(
    ("label", "speakers"),
    [
        ("{}: ", ["Ana de Souza", "Moss, Ben (he/him)"]),
        ("{}: ", ["ana", "ben's iPhone"]),
        ("{}: ", ["SPEAKER_00", "SPEAKER_01"]),
        ("{} : ", ["Élise", "Dr. Roux"]),
        ("{}：", ["王芳", "李明"]),
        ("{}: ", ["سارة", "علي"]),
        ("[{}] ", ["Speaker 1", "Speaker 2"]),
        ("[{}] ", ["Sprecher 1", "Sprecher 2"]),
        ("[{}]: ", ["Ana", "Ben"]),
        (">> {}: ", ["ANA", "BEN"]),
    ],
)
def test_a_label_that_opens_most_cues_is_a_speaker(tmp_path, name, label, speakers):
    expected = list(zip(speakers * 2, SAID, strict=True))
    assert turns(tmp_path, name, [label.format(speaker) + text for speaker, text in expected]) == expected


@pytest.mark.parametrize("name", ["a.srt", "a.txt"])
@pytest.mark.parametrize(
    "cues",
    [
        ["Note: this is one", "and this another", "and a third"],
        ["He said: go", "She said: no"],
        ["ka:ta mo", "ka:ta ni", "ka:ta su", "ka:ta le"],
        ["ta: mo", "ni: su", "ko: le", "pa: ti"],
        ["[Music] la la", "[Music] la", "[Applause] thank you"],
        [f"Utt{number}: one two" for number in range(6)],
        ["At 10:30 we left", "At 11:30 we came"],
    ],
)
def test_a_colon_or_a_bracket_in_speech_stays(tmp_path, name, cues):
    assert turns(tmp_path, name, cues) == [(None, cue) for cue in cues]


def test_a_name_is_the_same_with_a_no_break_space(tmp_path):
    cues = ["Ana\u00a0Moss: a", "Ana Moss: b", "[Speaker\u00a01] c"]
    assert turns(tmp_path, "a.srt", cues) == [("Ana Moss", "a"), ("Ana Moss", "b"), ("Speaker 1", "c")]


def test_an_unlabelled_cue_keeps_its_colon(tmp_path):
    cues = ["Ana: a", "Ben: b", "Ana: c", "the thing is: d"]
    assert turns(tmp_path, "a.srt", cues)[2:] == [("Ana", "c"), ("Ana", "the thing is: d")]


def test_two_speakers_in_one_cue_and_a_label_in_bold(tmp_path):
    cues = ["Ana: a\nb\nBen: c", "<b>Ben:</b> d", "Ana: e"]
    assert turns(tmp_path, "a.srt", cues) == [("Ana", "a b"), ("Ben", "c"), ("Ben", "d"), ("Ana", "e")]


def test_a_label_alone_heads_the_lines_below_it(tmp_path):
    lines = ["Speaker 1:", "a", "b", "", "Speaker 2:", "c"]
    assert turns(tmp_path, "a.txt", lines) == [("Speaker 1", "a"), ("Speaker 1", "b"), ("Speaker 2", "c")]


def test_labels_that_never_come_again_are_mentioned(tmp_path):
    got = read(written(tmp_path, "a.txt", "Ana: a\nBen: b\n"))
    assert got["warnings"] == ["The labels “Ana” and “Ben” were read as speakers."]


@pytest.mark.parametrize("name", ["a.srt", "a.txt"])
def test_speakers_who_are_named_only_when_they_change(tmp_path, name):
    cues = ["Ana: a", "b", "he said: c", "Ben: d", "e", "Ana: f"]
    assert turns(tmp_path, name, cues) == [
        ("Ana", "a"), ("Ana", "b"), ("Ana", "he said: c"), ("Ben", "d"), ("Ben", "e"), ("Ana", "f"),
    ]  # fmt: skip
    assert read(tmp_path / name)["warnings"] == [
        "The labels “Ana” and “Ben” were read as speakers, each up to the next label."
    ]


def test_among_turns_a_label_that_comes_once_is_a_speaker_only_if_it_interrupts(tmp_path):
    labelled = ["Ana: a", "Remember: b", "Ben: c", "Cy: d", "Ben: e", "Ana: f"]
    found = turns(tmp_path, "a.srt", [cue for each in labelled for cue in (each, "more")])[::2]
    assert found == [("Ana", "a"), ("Ana", "Remember: b"), ("Ben", "c"), ("Cy", "d"), ("Ben", "e"), ("Ana", "f")]
    assert "1 label that may name a speaker (“Remember”)" in read(tmp_path / "a.srt")["warnings"][1]


@pytest.mark.parametrize(
    "cues",
    [
        ["Ana: a", "b", "c", "Ben: d", "e"],
        ["Note: a", "b", "c", "Note: d", "e"],
        ["a", "b", "c", "d", "Problem: e", "Answer: f", "Problem: g"],
    ],
)
def test_labels_that_are_not_clearly_speakers_stay_words_with_a_warning(tmp_path, cues):
    assert turns(tmp_path, "a.srt", cues) == [(None, cue) for cue in cues]
    [warning] = read(tmp_path / "a.srt")["warnings"]
    assert warning.startswith("Read as words")


def test_an_unlabelled_cue_stands_by_itself_where_each_cue_is_named(tmp_path):
    assert turns(tmp_path, "a.srt", ["Ana: a", "Ana: b", "c", "Ben: d"])[2] == (None, "c")
