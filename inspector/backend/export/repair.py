"""The one step that makes times fit for ELAN, Praat and subtitles: positive lengths, in order, with no overlap."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.text.wording import clock, counted, shortened
from inspector.backend.transcript.build.missing_times import spoken_seconds
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_names import owner_name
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
    """Segments and words of one speaker that fit on one pair of tiers."""

    speaker: str | None
    overlap: int  # above 0 for what overlaps the speaker's own earlier segments
    segments: RepairedRows
    words: RepairedRows

    @classmethod
    def empty(cls) -> "SpeakerTrack":
        """A track with no speech, for a file that must have a tier all the same."""
        nothing = RepairedRows(np.zeros(0, np.intp), np.zeros(0, np.int64), np.zeros(0, np.int64))
        return cls(None, 0, nothing, nothing)

    @property
    def owner(self) -> str:
        """What the names of its tiers begin with."""
        return owner_name(self.speaker, self.overlap)


def repair(
    transcript: Transcript, resolution: int, repairs: list[str], list_segments: bool = True, list_words: bool = True
) -> list[SpeakerTrack]:
    """The speech in tracks whose times are sound, in steps of `resolution` microseconds.

    Soundly timed words do not move. Each change is added to `repairs`, but for a tier that the format does not time.
    """
    tracks = _tracks(transcript, resolution)
    if not transcript.is_timed and len(transcript.segments):
        repairs.append("The file has no times, so its text was laid out from 0:00 at an ordinary speaking rate.")
        return tracks
    for track in tracks:
        if list_segments:
            repairs += changes(transcript.segments, track.segments, "Segment", resolution)
        if list_words:
            repairs += changes(transcript.words, track.words, "Word", resolution, only_stated=True)
    return tracks


def overlap_messages(tracks: Iterable[SpeakerTrack]) -> list[str]:
    """A sentence for each track that is there only because a speaker's segments overlap."""
    return [
        f"{counted(len(track.segments.rows), 'segment')} overlapped others, and went to a further tier for "
        f"{track.owner}."
        for track in tracks
        if track.overlap
    ]


def _tracks(transcript: Transcript, resolution: int) -> list[SpeakerTrack]:
    segments = transcript.segments
    if not len(segments):
        return []
    segment_start, segment_end = _segment_times(transcript, resolution)
    word_start, word_end = _word_times(transcript, segment_start, segment_end, resolution)
    edges = transcript.words.segment.searchsorted(np.arange(len(segments) + 1))  # where each segment's words begin
    speech_start = word_start[edges[:-1]]
    speech_end = np.maximum.reduceat(word_end, edges[:-1])
    tracks = []
    for speaker in dict.fromkeys(segments.speaker.tolist()):
        spoken = np.flatnonzero(segments.speaker == speaker)
        spoken = spoken[np.argsort(speech_start[spoken], kind="stable")]
        name = None if speaker == NO_ROW else transcript.speakers[speaker]
        for overlap, rows in enumerate(split_overlaps(spoken, speech_start, speech_end)):
            counts = edges[rows + 1] - edges[rows]
            firsts = np.cumsum(counts) - counts  # where each segment's words begin in the track
            word_rows = np.repeat(edges[rows] - firsts, counts) + np.arange(counts.sum())
            words = RepairedRows(word_rows, *in_sequence(word_start[word_rows], word_end[word_rows]))
            times = _around(segment_start[rows], segment_end[rows], words.start[firsts], words.end[firsts + counts - 1])
            tracks.append(SpeakerTrack(name, overlap, RepairedRows(rows, *times), words))
    return tracks


def rounded(times: Times, resolution: int) -> Times:
    """Times at the nearest step of `resolution`, and none below 0."""
    steps: Times = (np.maximum(times, 0) + resolution // 2) // resolution
    return steps * resolution


def _segment_times(transcript: Transcript, resolution: int) -> tuple[Times, Times]:
    """Each segment's start and end. One with no length or no times gets what its text needs, if there is room."""
    segments = transcript.segments
    start, end = rounded(segments.start, resolution), rounded(segments.end, resolution)
    following = np.unique(start)
    for row in np.flatnonzero(end <= start).tolist():
        length = round(spoken_seconds(segments.text(row)) * 1000) * MILLISECOND
        if segments.timing[row] == Timing.NONE:
            start[row] = end[row - 1] if row else 0
            end[row] = start[row] + length
        elif not (transcript.words.timing[transcript.words_of(row)] == Timing.SOURCE).any():
            later_starts = following[following.searchsorted(start[row], side="right") :]
            end[row] = min([start[row] + length, *later_starts[:1]])
    return start, np.maximum(start, end)


def _word_times(transcript: Transcript, seg_start: Times, seg_end: Times, resolution: int) -> tuple[Times, Times]:
    """Each word's start and end, such that within a segment the starts never go back."""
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
    _make_room_at_ends(transcript, start, end, seg_end)
    backwards = (np.diff(start) < 0) & (np.diff(words.segment) == 0)
    for row in np.unique(words.segment[1:][backwards]).tolist():
        rows = transcript.words_of(row)
        kept = [rows.start + at for at in _longest_rising(start[rows.start : rows.stop].tolist())]
        for before, after in pairwise([rows.start - 1, *kept, rows.stop]):
            if before < rows.start:
                time = start[after]
            elif after == rows.stop:
                time = end[before]
            else:
                time = min(end[before], start[after])
            start[before + 1 : after] = end[before + 1 : after] = time
    return start, end


def _make_room_at_ends(transcript: Transcript, start: Times, end: Times, seg_end: Times) -> None:
    """Words that were typed at a segment's very end take their time from the word before, so that the end stays."""
    words = transcript.words
    is_timeless = (words.row_id == NO_ROW) & (words.timing == Timing.ESTIMATED) & (start == seg_end[words.segment])
    for segment in np.unique(words.segment[is_timeless]).tolist():
        rows = transcript.words_of(segment)
        count = int(is_timeless[rows.start : rows.stop].sum())
        first = rows.stop - count
        edges = seg_end[segment] - _VISIBLE * np.arange(count, -1, -1)
        if first > rows.start and edges[0] > start[first - 1]:
            start[first : rows.stop] = edges[:-1]
            end[first : rows.stop] = edges[1:]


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
    """Times that follow one another. An overlap shortens the earlier item, and one with no length takes a little."""
    start = np.maximum.accumulate(start)
    end = np.clip(end, start, np.append(start[1:], np.iinfo(np.int64).max))
    _, same_start, sharing = np.unique(start, return_inverse=True, return_counts=True)
    share = np.maximum(_VISIBLE // MILLISECOND // np.maximum(sharing[same_start] - 1, 1), 1) * MILLISECOND
    least = np.where(end > start, np.minimum(end - start, MILLISECOND), share)
    before = np.cumsum(least) - least
    start = np.maximum.accumulate(start - before) + before
    return start, np.maximum(end, start + least)


def _around(start: Times, end: Times, first_word: Times, last_word: Times) -> tuple[Times, Times]:
    """Times for segments such that they hold their own words, and stop short of their neighbours'."""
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
        only_grew = noun == "Segment" and run.start[at] <= start[at] and run.end[at] >= end[at]
        was = "had no times" if tier.timing[row] == Timing.NONE else _fault(start[at], end[at], only_grew)
        sentences.append(f"{noun} “{shortened(tier.text(row))}” {was}, and is now {now}.")
    return sentences


def _fault(start: int, end: int, only_grew: bool) -> str:
    """What was wrong with an item that had these times."""
    if end == start:
        return f"had no length at {clock(start / SECOND, 3)}"
    if end < start:
        fault = "ended before it began"
    elif start < 0:
        fault = "began before 0:00"
    elif only_grew:
        fault = "did not hold its words"
    else:
        fault = "clashed with a neighbour"
    return f"{fault} at {_span(start, end)}"


def _span(start: int, end: int) -> str:
    return f"{clock(int(start) / SECOND, 3)}–{clock(int(end) / SECOND, 3)}"
