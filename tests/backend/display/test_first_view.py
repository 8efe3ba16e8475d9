import pytest

import inspector
from inspector.backend.display.first_view import readable_length
from inspector.backend.display.lanes import build_lanes
from inspector.backend.transcript.tiers import SECOND
from tests.support import written


@pytest.mark.parametrize(("word_seconds", "view_seconds"), [(1, 8), (0.25, 4.5), (0.05, 3), (0, 8)])
def test_faster_speech_opens_on_a_shorter_view(tmp_path, word_seconds, view_seconds):
    transcript = inspector.open_transcript(
        written(tmp_path, "a.ctm", "".join(f"r 1 {at} {word_seconds} word\n" for at in range(20)))
    )
    assert readable_length(transcript, build_lanes(transcript)) == view_seconds * SECOND
