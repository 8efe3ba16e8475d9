"""Moving a model's word edges onto the pauses in the sound, which Whisper's attention lets the words take in."""

from collections.abc import Sequence

import numpy as np

from inspector.backend.alignment.sound_costs import costs_of
from inspector.backend.alignment.sound_frames import STEP_US, sound_frames
from inspector.backend.alignment.timer import Span
from inspector.backend.audio.detector import runs_of
from inspector.backend.audio.samples import AudioReader, Recording
from inspector.backend.transcript.tiers import SECOND

_QUIET = 0.4  # on the scale from a pause to clear speech
_SHORTEST_PAUSE = SECOND // 10
_SHORTEST_WORD = SECOND // 25
_REACH = SECOND // 4  # how far from a pause the model may have put the edge that belongs there


def pauses_in(reader: AudioReader, recording: Recording, start_us: int, end_us: int) -> list[Span]:
    """The pauses between two times."""
    start_us = max(start_us, 0)
    count = (min(end_us, recording.end_us) - start_us) // STEP_US
    if count < 1:
        return []
    speech = costs_of(sound_frames(reader, recording, start_us, count)).speech
    quiet = start_us + runs_of(speech < _QUIET) * STEP_US
    return [(start, end) for start, end in quiet.tolist() if end - start >= _SHORTEST_PAUSE]


def around_pauses(spans: Sequence[Span], pauses: Sequence[Span]) -> list[Span]:
    """The words, with each pause put into the nearest gap between them, unless that would leave a word no time."""
    starts = np.array([*(start for start, _ in spans), np.inf])
    ends = np.array([-np.inf, *(end for _, end in spans)])
    # Gap n lies before word n, from ends[n] to starts[n].
    for start, end in sorted(pauses, key=lambda each: each[1] - each[0]):  # the longest has the last word
        distance = np.maximum(np.maximum(start - starts, ends - end), 0)
        gap = int(distance.argmin())
        leaves_before = gap == 0 or starts[gap - 1] + _SHORTEST_WORD <= start
        leaves_after = gap == len(spans) or end + _SHORTEST_WORD <= ends[gap + 1]
        if distance[gap] <= _REACH and leaves_before and leaves_after:
            if gap > 0:
                ends[gap] = start
            if gap < len(spans):
                starts[gap] = end
    return [(int(start), int(end)) for start, end in zip(starts[:-1], ends[1:], strict=True)]
