"""The times that are estimated where a file gives none."""

from pathlib import Path

from inspector.backend.transcript.build.builder import build
from inspector.backend.transcript.build.draft import Draft, Segment, Word


def built(*segments, **facts):
    return build(Draft.gather("test", segments, **facts), Path("talk.json"))


def seconds(tier):
    return [tier.seconds(row) for row in range(len(tier))]


def test_words_share_their_segment_by_their_length():
    assert seconds(built(Segment("a bcd", 0, 2)).words) == [(0, 0.5), (0.5, 2)]


def test_an_untimed_word_fills_the_gap_between_its_neighbours():
    transcript = built(Segment(words=[Word("a", 1, 2), Word("12"), Word("b", 5, 6)]))
    assert seconds(transcript.words) == [(1, 2), (2, 5), (5, 6)]
    assert seconds(transcript.segments) == [(1, 6)]


def test_untimed_segments_share_the_time_up_to_the_next_timed_one():
    transcript = built(Segment("a", 0, 1), Segment("b" * 10), Segment("c" * 30), Segment("d", 9, 10))
    assert seconds(transcript.segments) == [(0, 1), (1, 3), (3, 9), (9, 10)]


def test_the_last_segment_ends_with_the_recording():
    assert seconds(built(Segment("a", 1), duration=4).segments) == [(1, 4)]


def test_an_untimed_recording_stays_untimed_beside_a_timed_one():
    transcript = built(Segment("a", 0, 1, recording="one"), Segment("b", recording="two"))
    assert seconds(transcript.segments) == [(0, 1), None]
