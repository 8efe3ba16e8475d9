import inspector
from inspector.backend.display.lanes import build_lanes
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
