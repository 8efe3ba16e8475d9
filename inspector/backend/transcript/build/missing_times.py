"""The times that a file leaves out, estimated from those that it gives."""

import numpy as np
from numpy.typing import NDArray

from inspector.backend.base.sums import sums_before
from inspector.backend.text.characters import nfc
from inspector.backend.transcript.build.draft import Rows
from inspector.backend.transcript.tiers import NO_ROW, Floats, Indexes, Mask

SECONDS_PER_CHARACTER = 0.07  # about 14 letters a second, which is ordinary speech
_SHORTEST_S = 0.3
_POINTS_AT_ONCE = 1 << 16  # all of a long file's would take a dozen large arrays
_NO_NEIGHBOUR = NO_ROW - 1  # differs from every parent, and from having none


def spoken_seconds(text: str) -> float:
    """About how long a text takes to say."""
    return max(_SHORTEST_S, len(nfc(text)) * SECONDS_PER_CHARACTER)


def inherit(parents: Rows, children: Rows, parent_of: Indexes) -> None:
    """Give a parent with no start its first child's, and one with no end its last child's."""
    if not _lacks_time(parents).any():
        return
    rows = np.flatnonzero(parent_of != NO_ROW)
    owner = parent_of[rows]
    sides = [(parents.start, children.start, _is_first(owner)), (parents.end, children.end, _is_last(owner))]
    for parent_time, child_time, is_outermost in sides:
        taken = is_outermost & np.isnan(parent_time[owner]) & ~np.isnan(child_time[rows])
        parent_time[owner[taken]] = child_time[rows[taken]]
        parents.estimated[owner[taken]] |= children.estimated[rows[taken]]


def bound_segments(segments: Rows, words: Rows, texts: list[str], recording: Indexes, duration: float | None) -> int:
    """Bound segments that lack a time by their neighbours, and count them. An untimed recording stays untimed."""
    if not _lacks_time(segments).any():
        return 0
    start = segments.start
    end = segments.end
    words_start, words_end = _extent_of_words(words, len(segments))
    has_any_time = ~(np.isnan(start) & np.isnan(end) & np.isnan(words_end))
    in_timed_recording = np.isin(recording, recording[has_any_time])
    lacking = np.flatnonzero(in_timed_recording & _lacks_time(segments))
    anchors = np.flatnonzero(has_any_time)
    known_start = np.fmin(start, words_start)

    # `spoken_before[n]` is how long the lacking segments before row `n` take to say.
    spoken = np.zeros(len(segments) + 1)
    spoken[lacking + 1] = [spoken_seconds(texts[row]) for row in lacking.tolist()]
    spoken_before = np.cumsum(spoken)

    def room_after(row: int) -> tuple[int, float]:
        """The row before which segments share the time that follows, and when that time ends, or NaN."""
        at = np.searchsorted(anchors, row, side="right")
        if at < len(anchors) and recording[anchors[at]] == recording[row]:
            return anchors[at], known_start[anchors[at]]
        is_last = row + 1 == len(segments)
        return row + 1, duration if duration and is_last else np.nan

    for row in lacking.tolist():
        if np.isnan(start[row]):
            start[row] = words_start[row]
        if np.isnan(start[row]):
            follows_another = row > 0 and recording[row - 1] == recording[row]
            start[row] = np.fmin(end[row - 1] if follows_another else 0.0, end[row])
        if np.isnan(end[row]):
            stop, limit = room_after(row)
            length = spoken_before[row + 1] - spoken_before[row]
            if limit >= start[row]:
                length *= (limit - start[row]) / (spoken_before[stop] - spoken_before[row])
            end[row] = np.fmax(start[row] + length, words_end[row])
    segments.estimated[lacking] = True
    return len(lacking)


def _extent_of_words(words: Rows, segments: int) -> tuple[Floats, Floats]:
    """For each segment, the earliest and the latest time of any of its words, or NaN."""
    earliest = np.full(segments, np.nan)
    latest = np.full(segments, np.nan)
    np.fmin.at(earliest, words.parent, np.fmin(words.start, words.end))
    np.fmax.at(latest, words.parent, np.fmax(words.start, words.end))
    return earliest, latest


def spread(
    rows: Rows, weights: NDArray[np.int64], parent_of: Indexes, parent_start: Floats, parent_end: Floats
) -> None:
    """Share the time between known neighbours among the rows that lack it, by their weights.

    Two untimed words of 1 and 3 letters, in a segment from 0 s to 2 s, meet at 0.5 s.
    """
    has_parent = parent_of != NO_ROW
    lacking = _lacks_time(rows) & has_parent
    if not lacking.any():
        return
    opening = np.flatnonzero(has_parent & _is_first(parent_of) & np.isnan(rows.start))
    rows.start[opening] = np.fmin(parent_start[parent_of[opening]], rows.end[opening])
    closing = np.flatnonzero(has_parent & _is_last(parent_of) & np.isnan(rows.end))
    rows.end[closing] = np.fmax(parent_end[parent_of[closing]], rows.start[closing])
    _interpolate(rows, weights, parent_of, lacking)
    rows.estimated |= lacking


def _interpolate(rows: Rows, weights: NDArray[np.int64], parent_of: Indexes, lacking: Mask) -> None:
    """Fill each missing time of the `lacking` rows that lies between two known times of the same parent."""
    # All times in one line: row `n` starts at point `2n`, and ends at point `2n + 1`.
    points = np.column_stack((rows.start, rows.end)).ravel()
    known = np.flatnonzero(~np.isnan(points))
    if len(known) in (0, len(points)):
        return
    weight_before_row = sums_before(weights)

    def row_of(point: NDArray[np.intp]) -> NDArray[np.intp]:
        return point // 2

    def weight_up_to(point: NDArray[np.intp]) -> NDArray[np.int64]:
        return weight_before_row[row_of(point + 1)]  # a row's end has the same as the next row's start

    for first in range(0, len(points), _POINTS_AT_ONCE):
        missing = first + np.flatnonzero(np.isnan(points[first : first + _POINTS_AT_ONCE]))
        following = np.searchsorted(known, missing)
        before = known[np.maximum(following - 1, 0)]
        after = known[np.minimum(following, len(known) - 1)]
        weight_at_known = weight_up_to(before)
        share = (weight_up_to(missing) - weight_at_known) / np.maximum(weight_up_to(after) - weight_at_known, 1)
        times = points[before] + share * np.maximum(points[after] - points[before], 0)
        can_fill = (before < missing) & (missing < after)
        can_fill &= parent_of[row_of(before)] == parent_of[row_of(after)]
        can_fill &= lacking[row_of(missing)]
        points[missing] = np.where(can_fill, times, np.nan)
    rows.start[:] = points[0::2]
    rows.end[:] = points[1::2]


def _lacks_time(rows: Rows) -> Mask:
    lacking: Mask = np.isnan(rows.start) | np.isnan(rows.end)
    return lacking


def _is_first(parent_of: Indexes) -> Mask:
    """For each row, whether the one before it has another parent."""
    differs: Mask = np.diff(parent_of, prepend=_NO_NEIGHBOUR) != 0
    return differs


def _is_last(parent_of: Indexes) -> Mask:
    """For each row, whether the one after it has another parent."""
    differs: Mask = np.diff(parent_of, append=_NO_NEIGHBOUR) != 0
    return differs
