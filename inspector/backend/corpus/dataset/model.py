"""The clips of a dataset, and the segments that did not become one."""

from enum import StrEnum
from typing import NamedTuple


class Reason(StrEnum):
    """Why a segment is left out."""

    UNCHECKED = "not checked"
    DOUBTFUL = "marked as doubtful"
    CONFLICT = "in a conflict that is not settled"
    NO_TEXT = "no text"
    BROKEN_TEXT = "a broken or control character in the text"
    UNTIMED = "no times"
    TOO_SHORT = "too short"
    TOO_LONG = "too long"
    OVERLAP = "overlapping other speech"
    NO_RECORDING = "no recording found"
    UNREADABLE = "the recording cannot be read"
    NO_CHANNEL = "the recording lacks the chosen channel"
    OUTSIDE = "running past the recording"
    SILENT = "silent"
    CANCELLED = "the channels cancel out when mixed"
    DUPLICATE = "already taken from another transcript"


class Excerpt(NamedTuple):
    """A segment, as far as a dataset is concerned with it. Its times are on the transcript's clock."""

    transcript: str  # the name of its file
    row: int
    start_us: int
    end_us: int
    text: str
    speaker: str | None

    @property
    def length_us(self) -> int:
        return max(self.end_us - self.start_us, 0)


class LeftOut(NamedTuple):
    """A segment that is not in the dataset."""

    excerpt: Excerpt
    reason: Reason


class Clip(NamedTuple):
    """A sound file of the dataset, and what is said in it."""

    file_name: str
    text: str
    speaker: str | None
    recording: str  # a name that no other recording of the dataset has
    start: float  # in seconds of that recording
    seconds: float
