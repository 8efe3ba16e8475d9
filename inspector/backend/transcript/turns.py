"""Who speaks when, as a diariser found it."""

from typing import NamedTuple


class Turn(NamedTuple):
    """One speaker's stretch of one recording."""

    recording: str
    start_us: int
    end_us: int
    speaker: str


class Turns(NamedTuple):
    """The turns of one file, with its name and what its reader had to say."""

    file: str
    turns: list[Turn]
    warnings: list[str]
