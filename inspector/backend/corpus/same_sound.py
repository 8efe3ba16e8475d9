"""Which transcripts only repeat another of the same recording, so that a listening plan plays that sound once."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inspector.backend.audio.speech import Stretches
from inspector.backend.base.files import name_key
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.transcript.model import Transcript

_MOSTLY = 0.8  # of a transcript's time; one speaker's file, or one part's, shares far less with the others


class Coverage(NamedTuple):
    """The part of a recording that a transcript has text for."""

    recording: bytes  # its path, which need not be valid Unicode
    spans: bytes  # the segments' starts and then their ends, as a cache can hold them
    is_named_after_it: bool
    checked: int  # segments
    has_scores: bool

    def stretches(self) -> Stretches:
        return Stretches.of(*np.frombuffer(self.spans, np.int64).reshape(2, -1))


def coverage_of(transcript: Transcript, recording: Path | None, has_scores: bool) -> Coverage | None:
    """None unless the transcript is timed, and of just this recording."""
    if not recording or not transcript.is_timed or len(transcript.recordings) > 1:
        return None
    spans = np.array([transcript.segments.start, transcript.segments.end], np.int64)
    name = name_key(transcript.path.name)
    stem = name_key(recording.stem)
    is_named = name.startswith(stem) and not name.removeprefix(stem)[:1].isalnum()
    checked = transcript.count("checked") if isinstance(transcript, Corrected) else 0
    return Coverage(os.fsencode(os.path.realpath(recording)), spans.tobytes(), is_named, checked, has_scores)


def repeats(coverages: Sequence[Coverage | None]) -> dict[int, int]:
    """For the place of each transcript that repeats another, the place of that other.

    The one that stays is the one that the user has checked most of, or else one with scores.
    """
    by_recording: dict[bytes, dict[int, Coverage]] = {}
    for place, each in enumerate(coverages):
        if each:
            by_recording.setdefault(each.recording, {})[place] = each
    found: dict[int, int] = {}
    for own in by_recording.values():
        # A folder's only recording is tried for all its transcripts. If some have its name, it is not the others'.
        places = [place for place, each in own.items() if each.is_named_after_it] or list(own)
        best = max(places, key=lambda place: (own[place].checked, own[place].has_scores))
        found |= {place: best for place in places if place != best and _lies_in(own[place], own[best])}
    return found


def _lies_in(one: Coverage, other: Coverage) -> bool:
    own = one.stretches()
    return bool(other.stretches().within(own.start, own.end).sum() > _MOSTLY * (own.end - own.start).sum())
