"""One file's part of a sample: its stretches, and the errors in those that are checked."""

from typing import NamedTuple

import numpy as np

from inspector.backend.analysis.sample.membership import Membership
from inspector.backend.analysis.sample.stretches import (
    SoundEnd,
    Stretch,
    has_times,
    place_of,
    segments_by_recording,
    stretches_of,
)
from inspector.backend.analysis.scoring.parts import score_parts
from inspector.backend.analysis.scoring.score import Score
from inspector.backend.audio.length import sound_end_us
from inspector.backend.corrections.corrected import STATUSES, Corrected
from inspector.backend.transcript.tiers import NO_ROW

_MOST_RECORDINGS = 500  # of one file, whose sound is looked for. Each search lists the folder


class Counts(NamedTuple):
    """The recogniser's errors in one checked stretch."""

    words: Score
    characters: Score
    is_doubtful: bool = False  # a segment in it is marked so


class Tally(NamedTuple):
    """A file's stretches, and for each its counts, or None until it is checked."""

    name: str
    stretches: list[Stretch]
    counts: list[Counts | None]
    lacks_sound: bool = False  # so it is not known what follows its last text
    warnings: tuple[str, ...] = ()


def cut_up(transcript: Corrected) -> tuple[list[Stretch], bool]:
    """A file's stretches, and whether the length of any of its recordings is unknown."""
    ends = _sound_ends(transcript)
    stretches = stretches_of(transcript.original, transcript.path, ends)
    return stretches, not all(each.is_known for each in ends.values())


def tally(transcript: Corrected, keep_punctuation: bool = False) -> Tally:
    """Cut a file into stretches, and score the recogniser in each that the user has checked."""
    stretches, lacks_sound = cut_up(transcript)
    counts: list[Counts | None] = [None] * len(stretches)
    heard = set(map(place_of, transcript.heard))
    checked = [at for at, stretch in enumerate(stretches) if place_of(stretch.mark) in heard]
    if not checked:
        return Tally(transcript.path.name, stretches, counts, lacks_sound)

    membership = Membership(transcript, stretches)
    part_of = np.full(len(stretches) + 1, NO_ROW, np.int32)  # NO_ROW indexes the spare last place
    part_of[checked] = range(len(checked))
    parts = part_of[membership.corrected], part_of[membership.recognised]
    scores = score_parts(transcript, transcript.original, parts, len(checked), keep_punctuation)
    is_doubtful = transcript.segments.status == STATUSES.index("doubtful")
    doubtful = set(membership.corrected[is_doubtful[transcript.words.segment]].tolist())
    for at, words, characters in zip(checked, scores.words, scores.characters, strict=True):
        counts[at] = Counts(words, characters, at in doubtful)
    return Tally(transcript.path.name, stretches, counts, lacks_sound, tuple(scores.warnings))


def _sound_ends(transcript: Corrected) -> dict[str | None, SoundEnd]:
    """For each recording that has times. Without its sound, it lasts at least as far as the user has heard or typed."""
    original = transcript.original
    recordings = segments_by_recording(original)
    stated = original.duration_us if len(recordings) == 1 else None
    reached: dict[str | None, int] = {}
    for mark in transcript.heard:
        reached[mark.recording] = max(reached.get(mark.recording, 0), mark.end_us)
    for entry in filter(None, transcript.segments.entry):
        reached[entry.recording] = max(reached.get(entry.recording, 0), entry.end_us)
    ends = {}
    for name, rows in recordings.items():
        if has_times(original, rows):
            found = sound_end_us(transcript, name) if len(recordings) <= _MOST_RECORDINGS else None
            end = found or stated
            ends[name] = SoundEnd(end, True) if end else SoundEnd(reached.get(name, 0), False)
    return ends
