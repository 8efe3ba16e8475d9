"""Tokens whose word gets other times."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import Document
from inspector.backend.corrections.entries import Corrections
from inspector.backend.display.lane_updates import updated_lanes
from inspector.backend.display.lanes import build_lanes
from inspector.backend.transcript.build.builder import build
from inspector.backend.transcript.build.draft import Draft, Segment, Token, Word
from inspector.backend.transcript.tiers import SECOND, TokenType


def moved_to_2_4(transcript):
    entry = transcript.full_entry(0)
    word = replace(entry.words[0], start_us=2 * SECOND, end_us=4 * SECOND, timing="estimated")
    return transcript.revised({0: replace(entry, words=(word,))})


def seconds(tokens):
    return list(zip((tokens.start / SECOND).tolist(), (tokens.end / SECOND).tolist(), strict=True))


@pytest.mark.parametrize(
    ("word_end", "token_times", "expected"),
    [
        (1, [(), ()], [(2, 2.5), (2.5, 4)]),
        (0, [(), ()], [(2, 3), (3, 4)]),
        (1, [(0, 0.5), (0.5, 1)], [(0, 0.5), (0.5, 1)]),  # the recogniser's own stay
    ],
)
def test_estimated_tokens_follow_their_word_and_come_back_on_undo(word_end, token_times, expected):
    pieces = zip((b"a", b"bcd"), token_times, strict=True)
    tokens = [Token(TokenType(None, None, data), *times) for data, times in pieces]
    segment = Segment(text="abcd", start=0, end=5, words=[Word("abcd", 0, word_end)], tokens=tokens)
    before = Corrected.untouched(build(Draft.gather("test", [segment]), Path("talk.json")))
    document = Document(before, Corrections())

    outcome = document.edit("timing", moved_to_2_4)
    assert seconds(document.transcript.tokens) == expected
    lanes = updated_lanes(build_lanes(before), document.transcript, outcome.splice)
    assert [seconds(lane) for lane in lanes.lanes if lane.role == "tokens"] == [expected]
    document.undo()
    assert seconds(document.transcript.tokens) == seconds(before.tokens)
