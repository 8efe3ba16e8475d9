"""Whether a recording can be the one that a transcript was made from."""

from inspector.backend.display.lanes import Lanes
from inspector.backend.text.wording import clock
from inspector.backend.transcript.tiers import SECOND

_SLACK = 2 * SECOND
_SHARE_BEYOND = 0.2  # Whisper often invents a few words after the end
_LONG_TAIL = 120 * SECOND
_WORTH_TELLING = SECOND


def cut_off(name: str, missing_us: int) -> str | None:
    """A warning for a recording that holds less than its header promises."""
    if missing_us < _WORTH_TELLING:
        return None
    return f"{name} is cut off, and lacks its last {clock(missing_us / SECOND, 0)}. Use another copy if you have one."


def mismatch(lanes: Lanes, stated_us: int | None, length_us: int) -> str | None:
    """The evidence that they do not belong together, as a clause. `stated_us` is the length that the file gives."""
    lasts = f"it lasts {clock(length_us / SECOND, 0)}"
    if stated_us and abs(stated_us - length_us) > max(_SLACK, length_us // 50):
        return f"{lasts}, and the transcript was made from a recording of {clock(stated_us / SECOND, 0)}"
    words = [lane for lane in lanes.lanes if lane.role == "words"]
    if not lanes.timed or not words:
        return None
    end = max(int(lane.reach[-1]) for lane in words)
    if sum(lane.count_starting(length_us + _SLACK, end) for lane in words) > _SHARE_BEYOND * sum(map(len, words)):
        return f"{lasts}, and the text goes on until {clock(end / SECOND, 0)}"
    if not stated_us and length_us > max(4 * end, end + _LONG_TAIL):
        return f"{lasts}, and the text ends at {clock(end / SECOND, 0)}"
    return None
