"""A word's other readings: how they are found, shown and taken."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inspector
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.other_readings import readings_of_word, take_reading
from inspector.backend.display import weighed
from inspector.backend.text.characters import spans_in, without_isolates
from inspector.backend.transcript.alternatives import Reading
from inspector.backend.transcript.build.builder import build
from inspector.backend.transcript.build.draft import Draft, Segment, Token
from inspector.backend.transcript.differences import differences
from inspector.backend.transcript.respelling import respelt
from inspector.backend.transcript.selection import WORDS, Selection
from inspector.backend.transcript.tiers import TokenKind, TokenType
from tests.logits import letters_tokenizer, posteriors


def piece(data):
    return TokenType(None, None, data if isinstance(data, bytes) else data.encode())


def corrected(*segments):
    return Corrected.untouched(build(Draft.gather("test", segments), Path("talk.json")))


@pytest.mark.parametrize(
    ("pieces", "at", "other", "expected"),
    [
        ([b" so", b"es"], 1, piece("ws"), "sows"),
        ([b" so", b"es", b"."], 0, piece(" sews"), "sews."),
        ([b" so", b"es"], 0, piece("ing"), None),
        ([b" so", b","], 1, piece(" then"), "so"),
        ([b" so"], 0, piece(" ("), None),
        ([b"A", b"B", b"E"], 0, piece("B"), "BBE"),
        ([b"A", b"B", b"E"], 1, TokenType(0, "<pad>", b"", TokenKind.SPECIAL), "AE"),
        ([b"A", b"B", b"E"], 1, piece(" "), "A E"),
        ([b" t", b"\xca", b"\xb0"], 2, piece(b"\xbc"), "tʼ"),
        ([b" t", b"\xca", b"\xb0"], 1, piece("'"), "t'"),
        ([b" t", b"\xca", b"\xb0"], 2, piece("a"), None),
    ],
)
def test_an_alternative_respells_its_word(pieces, at, other, expected):
    assert respelt(pieces, at, other) == expected


@pytest.mark.parametrize(("between", "expected"), [("", "TO"), ("_", "TOO")])
def test_a_ctc_runner_up_doubles_a_letter_only_past_a_blank(tmp_path, between, expected):
    np.save(tmp_path / "a.npy", posteriors(*"_TO", *between, {"P": 0.6, "O": 0.4}, "_"))
    transcript = Corrected.untouched(inspector.open_transcript(tmp_path / "a.npy", letters_tokenizer(tmp_path)))
    assert [each.text for each in readings_of_word(transcript, 0)] == [expected]
    [section] = weighed.sections(transcript, Selection.of(WORDS, 0))
    assert (section.parts[1].label, without_isolates(section.parts[1].value)) == ("O", f"40% · gives {expected}")


def test_details_show_half_a_character_as_the_letter_that_it_makes():
    halves = [
        Token(piece(b"\xca"), confidence=0.9),
        Token(piece(b"\xb0"), confidence=0.3, alternatives=[(piece(b"\xbc"), 0.6)]),
    ]
    transcript = corrected(Segment(tokens=[Token(piece(" t"), confidence=1), *halves]))
    [section] = weighed.sections(transcript, Selection.of(WORDS, 0))
    assert section.label == "Weakest token (3 of 3)"
    assert [(without_isolates(each.label), without_isolates(each.value), each.bar) for each in section.parts] == [
        ("ʼ (part)", "60% · gives tʼ", 0.6),
        ("ʰ (part)", "30% · written", 0.3),
    ]


def test_a_reading_of_several_words_is_taken_and_can_be_taken_back():
    readings = [Reading("So, I scream now", None, 0.2), Reading("so I scream", None, 0.1)]
    transcript = corrected(Segment("So, ice cream now.", 0, 2, readings=readings))
    [reading] = readings_of_word(transcript, 2)[:1]
    assert (reading.text, reading.words, reading.probability) == ("I scream", range(1, 3), 0.2)
    transcript, _ = applied(transcript, take_reading(transcript, reading))
    assert transcript.segments.text(0) == "So, I scream now."
    back = readings_of_word(transcript, 1)[0]
    assert (back.text, back.origin) == ("ice cream", "written")
    assert applied(transcript, take_reading(transcript, back))[0].segments.text(0) == "So, ice cream now."


def test_a_script_without_spaces_is_compared_by_its_characters():
    text = "今日は晴れです"
    assert list(differences(text, spans_in(text, ["今日", "は", "晴れ", "です"]), "今日は腫れです")) == [
        (range(2, 3), "腫れ")
    ]


SENTENCES = st.lists(st.sampled_from(["a", "b", "cd", "ɛ̃"]), min_size=1, max_size=8)


@settings(max_examples=60)
@given(SENTENCES, SENTENCES)
def test_all_the_differences_together_give_the_other_reading(words, other):
    text = " ".join(words)
    result = list(words)
    for rows, new in reversed(list(differences(text, spans_in(text, words), " ".join(other)))):
        result[rows.start : rows.stop] = new.split()
    assert result == other
