"""The one step that makes times fit for ELAN, Praat and subtitles: positive lengths, in order, with no overlap."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.text.wording import clock, shortened
from inspector.backend.transcript.build.missing_times import spoken_seconds
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, SECOND, Tier, Times, Timing

Rows = NDArray[np.intp]
MILLISECOND = 1000
_VISIBLE = 20 * MILLISECOND  # what an item of no length is given
_TOLERATED_OVERLAP = 250 * MILLISECOND  # beyond this, two segments are really spoken at once
_MOST_LANES = 4


class RepairedRows(NamedTuple):
    """Rows of a tier that can stand one after another, with their repaired times."""

    rows: Rows
    start: Times
    end: Times

    def items(self) -> Iterator[tuple[int, int, int]]:
        """The start, end and row of each."""
        return zip(self.start.tolist(), self.end.tolist(), self.rows.tolist(), strict=True)


@dataclass(frozen=True)
class SpeakerTrack:
    speaker: str | None
    number: int  # above 1 for what overlaps the speaker's own earlier segments
    segments: RepairedRows
    words: RepairedRows


def repair(transcript: Transcript, resolution: int, repairs: list[str]) -> list[SpeakerTrack]:
    """Soundly timed words do not move. Each change is added to `repairs`."""
    segments = transcript.segments
    words = transcript.words
    seg_start, seg_end = _segment_times(transcript, resolution)
    start, end = _word_times(transcript, seg_start, seg_end, resolution)
    edges = words.segment.searchsorted(np.arange(len(segments) + 1))
    first, last = start[edges[:-1]], np.maximum.reduceat(end, edges[:-1]) if len(words) else end
    tracks = []
    for speaker in dict.fromkeys(segments.speaker.tolist()):
        mine = np.flatnonzero(segments.speaker == speaker)
        mine = mine[np.argsort(first[mine], kind="stable")]
        name = None if speaker == NO_ROW else transcript.speakers[speaker]
        for number, rows in enumerate(split_overlaps(mine, first, last), 1):
            counts = edges[rows + 1] - edges[rows]
            opens = np.cumsum(counts) - counts
            own = np.repeat(edges[rows] - opens, counts) + np.arange(counts.sum())
            run = RepairedRows(own, *in_sequence(start[own], end[own]))
            around = _around(seg_start[rows], seg_end[rows], run.start[opens], run.end[opens + counts - 1])
            tracks.append(SpeakerTrack(name, number, RepairedRows(rows, *around), run))
    if not transcript.is_timed and len(segments):
        repairs.append("The file has no times, so its text was laid out from 0:00 at an ordinary speaking rate.")
        return tracks
    for track in tracks:
        repairs += changes(segments, track.segments, "Segment", resolution)
        repairs += changes(words, track.words, "Word", resolution, only_stated=True)
    return tracks


def rounded(times: Times, resolution: int) -> Times:
    steps: Times = (np.maximum(times, 0) + resolution // 2) // resolution
    return steps * resolution


def _segment_times(transcript: Transcript, resolution: int) -> tuple[Times, Times]:
    """A segment with no length, or no times, gets what its text needs, as far as there is room."""
    segments = transcript.segments
    start, end = rounded(segments.start, resolution), rounded(segments.end, resolution)
    following = np.unique(start)
    for row in np.flatnonzero(end <= start).tolist():
        length = round(spoken_seconds(segments.text(row)) * 1000) * MILLISECOND
        if segments.timing[row] == Timing.NONE:
            start[row] = end[row - 1] if row else 0
            end[row] = start[row] + length
        elif not (transcript.words.timing[transcript.words_of(row)] == Timing.SOURCE).any():
            end[row] = min([start[row] + length, *following[following.searchsorted(start[row], side="right") :][:1]])
    return start, np.maximum(start, end)


def _word_times(transcript: Transcript, seg_start: Times, seg_end: Times, resolution: int) -> tuple[Times, Times]:
    """Within each segment, starts that never go back."""
    segments = transcript.segments
    words = transcript.words
    start, end = rounded(words.start, resolution), rounded(words.end, resolution)
    for row in np.flatnonzero((segments.end <= segments.start) & (seg_end > seg_start)).tolist():
        rows = transcript.words_of(row)
        places = np.cumsum([0, *(len(words.text(word)) for word in rows)])
        edges = rounded(seg_start[row] + (seg_end[row] - seg_start[row]) * places // places[-1], resolution)
        start[rows.start : rows.stop] = edges[:-1]
        end[rows.start : rows.stop] = edges[1:]
    end = np.maximum(start, end)
    backwards = (np.diff(start) < 0) & (np.diff(words.segment) == 0)
    for row in np.unique(words.segment[1:][backwards]).tolist():
        rows = transcript.words_of(row)
        kept = [rows.start + at for at in _longest_rising(start[rows.start : rows.stop].tolist())]
        for before, after in pairwise([rows.start - 1, *kept, rows.stop]):
            time = (
                start[after]
                if before < rows.start
                else end[before]
                if after == rows.stop
                else min(end[before], start[after])
            )
            start[before + 1 : after] = end[before + 1 : after] = time
    return start, end


def _longest_rising(values: list[int]) -> list[int]:
    """The places of the most values that are in order. Moving the others moves the fewest words."""
    tails: list[int] = []
    places: list[int] = []
    previous = []
    for at, value in enumerate(values):
        length = bisect_right(tails, value)
        previous.append(places[length - 1] if length else -1)
        tails[length : length + 1] = [value]
        places[length : length + 1] = [at]
    kept = [places[-1]]
    while previous[kept[-1]] >= 0:
        kept.append(previous[kept[-1]])
    return kept[::-1]


def split_overlaps(rows: Rows, start: Times, end: Times) -> list[Rows]:
    """Rows in order of their start, shared among as few tiers as keeps them from overlapping."""
    lanes: list[list[int]] = []
    reach: list[int] = []
    for row, first, last in zip(rows.tolist(), start[rows].tolist(), end[rows].tolist(), strict=True):
        lane = next((at for at, busy in enumerate(reach) if busy - first <= _TOLERATED_OVERLAP), len(reach))
        if lane == _MOST_LANES:
            lane = reach.index(min(reach))
        elif lane == len(reach):
            lanes.append([])
            reach.append(last)
        lanes[lane].append(row)
        reach[lane] = max(reach[lane], last)
    return [np.array(lane, np.intp) for lane in lanes]


def in_sequence(start: Times, end: Times) -> tuple[Times, Times]:
    """An overlap shortens the earlier item, and an item with no length takes a little from what follows."""
    start = np.maximum.accumulate(start)
    end = np.clip(end, start, np.append(start[1:], np.iinfo(np.int64).max))
    _, same_start, sharing = np.unique(start, return_inverse=True, return_counts=True)
    share = np.maximum(_VISIBLE // MILLISECOND // np.maximum(sharing[same_start] - 1, 1), 1) * MILLISECOND
    least = np.where(end > start, np.minimum(end - start, MILLISECOND), share)
    before = np.cumsum(least) - least
    start = np.maximum.accumulate(start - before) + before
    return start, np.maximum(end, start + least)


def _around(start: Times, end: Times, first_word: Times, last_word: Times) -> tuple[Times, Times]:
    """Segments hold their own words, and stop short of their neighbours'."""
    start, end = np.minimum(start, first_word), np.maximum(end, last_word)
    end[:-1] = np.maximum(last_word[:-1], np.minimum(end[:-1], start[1:]))
    start[1:] = np.maximum(start[1:], end[:-1])
    return start, end


def changes(tier: Tier, run: RepairedRows, noun: str, resolution: int, only_stated: bool = False) -> list[str]:
    """A sentence for each item that moved. Times that were only our own estimates need none."""
    start, end = tier.start[run.rows], tier.end[run.rows]
    moved = (
        (np.abs(run.start - np.maximum(start, -SECOND)) > resolution)
        | (np.abs(run.end - np.maximum(end, -SECOND)) > resolution)
        | (end == start)
    )
    if only_stated:
        moved &= tier.timing[run.rows] != Timing.ESTIMATED
    sentences = []
    for at in np.flatnonzero(moved).tolist():
        row = run.rows[at]
        now = _span(run.start[at], run.end[at])
        if tier.timing[row] == Timing.NONE:
            was = "had no times"
        elif end[at] == start[at]:
            was = f"had no length at {clock(start[at] / SECOND, 3)}"
        else:
            grew = run.start[at] <= start[at] and run.end[at] >= end[at] and noun == "Segment"
            fault = (
                "ended before it began"
                if end[at] < start[at]
                else "began before 0:00"
                if start[at] < 0
                else "did not hold its words"
                if grew
                else "clashed with a neighbour"
            )
            was = f"{fault} at {_span(start[at], end[at])}"
        sentences.append(f"{noun} “{shortened(tier.text(row))}” {was}, and is now {now}.")
    return sentences


def _span(start: int, end: int) -> str:
    return f"{clock(int(start) / SECOND, 3)}–{clock(int(end) / SECOND, 3)}"
