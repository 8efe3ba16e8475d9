"""Tokens' alternatives and segments' other readings stay with what they belong to."""

import json
from pathlib import Path

import numpy as np
import pytest

import inspector
from inspector.backend.transcript.alternatives import Reading, TokenAlternatives
from inspector.backend.transcript.build.builder import build
from inspector.backend.transcript.build.draft import Draft, Segment, Token
from inspector.backend.transcript.tiers import TokenType

ONE, WON, ON, TWO, TOO = (
    TokenType(id, text, text.encode()) for id, text in enumerate([" one", " won", " on", " two", " too"])
)


@pytest.fixture
def transcript():
    others = [(ON, 0.1), (ONE, 0.6), (WON, 0.3), (TOO, float("nan"))]
    segments = [
        Segment("", readings=[Reading("dropped")]),
        Segment("one two", 0, 1, tokens=[Token(ONE, alternatives=others), Token(TWO)], recording="a",
                readings=[Reading("one two"), Reading(" won two", 0.5, 0.25)]),
        Segment("#", 1, 2, ids=[9], recording="a"),
        Segment("two", 2, 3, tokens=[Token(TWO, alternatives=[(TOO, 0.2)])], recording="b", readings=[Reading("too")]),
    ]  # fmt: skip
    return build(Draft.gather("test", segments), Path("talk.json"))


def weighed(transcript):
    found = transcript.to_dict()
    tokens = [[(each["piece"], each["probability"]) for each in t.get("alternatives", [])] for t in found["tokens"]]
    return tokens, [[each["text"] for each in segment.get("alternatives", [])] for segment in found["segments"]]


def test_they_are_listed_best_first_without_what_was_written(transcript):
    assert weighed(transcript) == ([[(" won", 0.3), (" on", 0.1)], [], [], [(" too", 0.2)]], [["won two"], [], ["too"]])
    assert transcript.readings_of(0) == [Reading("won two", 0.5, 0.25)]
    assert weighed(transcript.only_recording(1)) == ([[(" too", 0.2)]], [["too"]])


def test_a_table_is_made_from_arrays():
    table = TokenAlternatives.from_ids(
        np.array([[7, 5, 9], [5, 7, 8]]), np.array([[0.1, 0.7, 0.2], [0.3, 0.6, 0]]), np.array([5, 7])
    )
    assert [[(each.type.id, each.probability) for each in table.at(row)] for row in (0, 1)] == [
        [(9, 0.2), (7, 0.1)],
        [(5, 0.3)],
    ]


def test_they_survive_our_json_corrections_and_the_review_file(transcript, tmp_path):
    path = tmp_path / "talk.json"
    path.write_text(json.dumps(transcript.to_dict()))
    with inspector.open_review(path) as review:
        review.delete(1)
        review.split(0, 1)
        review.set_text(2, "to")
    path.unlink()
    saved = inspector.open_transcript(tmp_path / "talk.review.json")
    assert weighed(saved.original) == weighed(transcript)
    assert weighed(saved) == (weighed(transcript)[0][:3], [[], [], ["too"]])  # less the token that was replaced
