"""Cutting a transcript's sound into stretches, each with its place in a random order.

Both come from the recogniser's own output, so no edit, restart or move to another computer changes them. Users' review
files name stretches by where they start: a change to the cuts or the order would void the samples that they have begun.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.entries import Heard
from inspector.backend.storage.review_file.original_columns import original_digest
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND, Mask, Times, Timing

LENGTH = 10 * SECOND  # a stretch ends before the first segment that starts this long after it
UNTIMED_WORDS = 25  # the same, where there are no times
_LONGEST_OVERLAP = 30 * SECOND  # past this, a stretch ends even where people talk at once
_TOUCHING = SECOND // 10  # segments that overlap by less do not count as overlapping
_LONGEST_PAUSE = 15 * SECOND  # that goes with the text before it. A longer one becomes stretches with no text
_TRAIL = 3 * SECOND  # as much of a longer pause as stays with the text before it
_LEAD = SECOND // 5  # and with the text after it
_SHORTEST = SECOND
_MOST_HOURS = 2_000  # of one recording

Place = tuple[str | None, int, int | None]  # a recording, a start, and with no times the first segment


@dataclass(frozen=True)
class Stretch:
    """A part of a recording to check by ear: some whole segments with the pauses after them, or sound with no text.

    `segments` are rows of the recogniser's output, `transcript.original`. `start` and `end` are seconds, or None in a
    file with no times.
    """

    path: Path
    recording: str | None
    segments: tuple[int, ...]
    is_timed: bool
    start_us: int
    end_us: int  # where the next stretch starts, unless its own text goes on for longer
    lot: bytes  # the random order is that of the lots

    @property
    def start(self) -> float | None:
        return self.start_us / SECOND if self.is_timed else None

    @property
    def end(self) -> float | None:
        return self.end_us / SECOND if self.is_timed else None

    @property
    def mark(self) -> Heard:
        """What the review file holds once it is checked."""
        return Heard(self.start_us, self.end_us, self.recording, None if self.is_timed else self.segments[0])

    def to_dict(self) -> dict[str, Any]:
        place = {"file": str(self.path), "recording": self.recording, "start": self.start, "end": self.end}
        return place | {"segments": list(self.segments)}


def place_of(mark: Heard) -> Place:
    """What a stretch is known by. Its end is no part of that, since the last one's depends on finding the sound."""
    return mark.recording, mark.start_us, mark.segment


class _Cut(NamedTuple):
    segments: list[int]
    start: int = 0
    end: int = 0


class SoundEnd(NamedTuple):
    """Where a recording ends or, if that is not known, the least that it can be."""

    time: int
    is_known: bool


def segments_by_recording(original: Transcript) -> dict[str | None, list[int]]:
    """The rows of each recording's segments. A file with no text has one recording, with none."""
    rows = defaultdict[str | None, list[int]](list)
    for row in range(len(original.segments)):
        rows[original.recording(row)].append(row)
    return rows or {None: []}


def has_times(original: Transcript, rows: list[int]) -> bool:
    """Whether a recording with these segments can be cut by time."""
    return not rows or bool((original.segments.timing[rows] != Timing.NONE).any())


def stretches_of(original: Transcript, path: Path, ends: Mapping[str | None, SoundEnd]) -> list[Stretch]:
    """All the stretches of a file, in order of time. `ends` has each recording that has times."""
    starts, stops = _extents(original)
    is_untimed = original.segments.timing == Timing.NONE
    words = np.bincount(original.words.segment, minlength=len(original.segments))
    # Files with no text are all alike, so the length of the sound tells them apart.
    seed = original_digest(original) if len(original.segments) else str(ends[None].time // SECOND)
    found = []
    for number, (recording, rows) in enumerate(segments_by_recording(original).items()):
        is_timed = recording in ends
        if is_timed:
            _check_length(path, int(stops[rows].max(initial=0)), ends[recording])
            cuts = _by_time(_timed_runs(rows, is_untimed, starts, stops), ends[recording])
        else:
            cuts = _by_words(rows, words[rows].tolist())
        for cut in cuts:
            name = f"{seed} {number} {cut.start if is_timed else cut.segments[0]}"
            lot = hashlib.sha256(name.encode()).digest()[:8]
            found.append(Stretch(path, recording, tuple(cut.segments), is_timed, cut.start, cut.end, lot))
    return found


def _extents(original: Transcript) -> tuple[Times, Times]:
    """Each segment's start and end, widened to hold its words. They are 0 for one with no times."""
    segments = original.segments
    words = original.words
    is_timed = segments.timing != Timing.NONE
    starts = np.where(is_timed, np.minimum(segments.start, segments.end), 0)
    ends = np.where(is_timed, np.maximum(segments.start, segments.end), 0)
    timed_words = (words.timing != Timing.NONE) & is_timed[words.segment]
    np.minimum.at(starts, words.segment[timed_words], words.start[timed_words])
    np.maximum.at(ends, words.segment[timed_words], words.end[timed_words])
    return starts, ends


def _check_length(path: Path, text_end: int, sound: SoundEnd) -> None:
    if (sound.time if sound.is_known else max(sound.time, text_end)) > _MOST_HOURS * 3600 * SECOND:
        raise InspectorError(
            f"{path.name} has times past {_MOST_HOURS:,} hours, which is too long to draw a sample from. "
            "Put its recording beside it, or mend its times."
        )


def _timed_runs(rows: list[int], is_untimed: Mask, starts: Times, ends: Times) -> list[tuple[int, int, list[int]]]:
    """Each timed segment's start and end, with its row and those of the untimed ones after it, in order of time."""
    runs: list[tuple[int, int, list[int]]] = []
    leading: list[int] = []
    for row in rows:
        if not is_untimed[row]:
            runs.append((int(starts[row]), int(ends[row]), [*leading, row]))
            leading = []
        elif runs:
            runs[-1][2].append(row)
        else:
            leading.append(row)
    return sorted(runs)


def _by_time(runs: list[tuple[int, int, list[int]]], sound: SoundEnd) -> Iterator[_Cut]:
    """Stretches that cover all the sound and cut no segment."""
    held: list[int] = []
    start = min(0, runs[0][0]) if runs else 0
    text_end = start
    for first, last, rows in runs:
        pause = first - text_end
        edge = first - min(max(pause // 2, 0), _LEAD)
        is_long = first - start >= (LENGTH if pause > -_TOUCHING else _LONGEST_OVERLAP)
        if pause > _LONGEST_PAUSE:
            if held:
                yield _Cut(held, start, text_end + _TRAIL)
                start = text_end + _TRAIL
            yield from _without_text(start, min(edge, sound.time) if sound.is_known else edge)
        elif held and is_long:
            yield _Cut(held, start, max(edge, text_end))
        else:
            held += rows
            text_end = max(text_end, last)
            continue
        held = list(rows)
        start = edge
        text_end = last
    if held:
        end = text_end + _TRAIL if sound.time >= text_end + _TRAIL + _SHORTEST else max(sound.time, text_end)
        yield _Cut(held, start, end)
        start = end
    yield from _without_text(start, sound.time)


def _without_text(start: int, end: int) -> Iterator[_Cut]:
    """A remainder that is too short to judge goes with the stretch before it."""
    while end - start >= _SHORTEST:
        edge = start + LENGTH if end - start >= LENGTH + _SHORTEST else end
        yield _Cut([], start, edge)
        start = edge


def _by_words(rows: list[int], words: list[int]) -> Iterator[_Cut]:
    held: list[int] = []
    count = 0
    for row, own in zip(rows, words, strict=True):
        held.append(row)
        count += own
        if count >= UNTIMED_WORDS:
            yield _Cut(held)
            held = []
            count = 0
    if held:
        yield _Cut(held)
