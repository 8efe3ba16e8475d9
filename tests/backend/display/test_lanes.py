from pathlib import Path

import inspector
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.structure import delete_words
from inspector.backend.display.lane_updates import updated_lanes
from inspector.backend.display.lanes import build_lanes
from inspector.backend.transcript.build.builder import build
from inspector.backend.transcript.build.draft import Draft, Segment, Token
from inspector.backend.transcript.tiers import TokenType
from tests.support import written


def test_notes_and_marks_have_no_lane_that_would_show_their_old_text(tmp_path):
    with inspector.open_review(written(tmp_path, "a.srt", "1\n00:00:01,000 --> 00:00:02,000\none two\n")) as review:
        review.set_note(0, "ft", "uno")
        review.mark(0, "doubtful")
    inspector.export_transcript(review.transcript, grid := tmp_path / "b.TextGrid")
    grid.write_text(grid.read_text("utf-8").replace('"words"', '"pieces"'), "utf-8")
    transcript = inspector.open_transcript(grid, tier="utterances")
    assert {"ft", "status"} < {tier.name for tier in transcript.tiers}
    assert [lane.owner for lane in build_lanes(transcript).lanes if lane.role == "tier"] == ["pieces"]


def test_the_tokens_of_a_segment_that_is_deleted_with_the_next_word_go_to_the_lane_of_their_new_segment():
    turns = [("Ana", [b" a"]), ("Ben", [b" b"]), ("Ben", [b" c", b" d"])]
    segments = [
        Segment(start=at, end=at + 1, speaker=name, tokens=[Token(TokenType(None, None, each)) for each in pieces])
        for at, (name, pieces) in enumerate(turns)
    ]
    before = Corrected.untouched(build(Draft.gather("test", segments), Path("talk.json")))
    after, splice = applied(before, delete_words(before, range(1, 3)))

    def tokens(lanes):
        return {lane.owner: lane.rows.tolist() for lane in lanes.lanes if lane.role == "tokens"}

    assert tokens(updated_lanes(build_lanes(before), after, splice)) == {"Ana": [0, 1], "Ben": [2, 3]}
    assert tokens(build_lanes(after)) == {"Ana": [0, 1], "Ben": [2, 3]}
