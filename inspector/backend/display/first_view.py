"""How much of a recording the timeline shows at first."""

from inspector.backend.display.lanes import Lanes
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND

SHORTEST = 3 * SECOND
LONGEST = 8 * SECOND
_LETTERS_ACROSS = 90  # the timeline of a small laptop
_FRAME = 1  # the room that a word's box takes, in letters
_CUT_SHORT = 0.2  # the share of the words that need not fit
_SAMPLE = 200  # words of each speaker


def readable_length(transcript: Transcript, lanes: Lanes) -> int:
    """The longest view in which most words fit their boxes. The faster the speech, the shorter it is."""
    time_per_letter = [
        int(end - start) / (len(transcript.words.text(row)) + _FRAME)
        for lane in lanes.lanes
        if lane.role == "words"
        for row, start, end in zip(lane.rows[:_SAMPLE], lane.start, lane.end, strict=False)
        if end > start
    ]
    if not time_per_letter:
        return LONGEST
    tightest = sorted(time_per_letter)[int(_CUT_SHORT * len(time_per_letter))]
    return int(min(max(tightest * _LETTERS_ACROSS, SHORTEST), LONGEST))
