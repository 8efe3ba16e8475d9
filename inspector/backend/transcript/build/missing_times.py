"""The times that a file leaves out, estimated from those that it gives."""

import numpy as np
from numpy.typing import NDArray

from inspector.backend.transcript.build.draft import Rows
from inspector.backend.transcript.tiers import NO_ROW, Floats, Indexes

SECONDS_PER_CHARACTER = 0.07  # about 14 letters a second, which is ordinary speech


def spoken_seconds(text: str) -> float:
    return max(0.3, len(text) * SECONDS_PER_CHARACTER)


def inherit(parents: Rows, children: Rows, parent_of: Indexes) -> None:
    """A parent with no start takes its first child's, and one with no end its last child's."""
    if not (np.isnan(parents.start).any() or np.isnan(parents.end).any()):
        return
    rows = np.flatnonzero(parent_of != NO_ROW)
    owner = parent_of[rows]
    first, last = np.diff(owner, prepend=NO_ROW) != 0, np.diff(owner, append=NO_ROW) != 0
    for mine, theirs, edge in ((parents.start, children.start, first), (parents.end, children.end, last)):
        taken = edge & np.isnan(mine[owner]) & ~np.isnan(theirs[rows])
        mine[owner[taken]] = theirs[rows[taken]]
        parents.estimated[owner[taken]] |= children.estimated[rows[taken]]


def bound_segments(segments: Rows, words: Rows, texts: list[str], recording: Indexes, duration: float | None) -> int:
    """Bound segments that lack a time by their neighbours, and count them. An untimed recording stays untimed."""
    start, end = segments.start, segments.end
    earliest, latest = np.full((2, len(segments)), np.nan)
    if np.isnan(start).any() or np.isnan(end).any():
        np.fmin.at(earliest, words.parent, np.fmin(words.start, words.end))
        np.fmax.at(latest, words.parent, np.fmax(words.start, words.end))
    timed = np.isin(recording, recording[~np.isnan(np.fmax(np.fmax(start, end), latest))])
    lacking = np.flatnonzero(timed & (np.isnan(start) | np.isnan(end)))
    opens = np.fmin(start, earliest)
    anchors = np.flatnonzero(~np.isnan(np.fmin(opens, end)))
    lengths = np.zeros(len(segments) + 1)
    lengths[lacking + 1] = [spoken_seconds(texts[row]) for row in lacking.tolist()]
    lengths = np.cumsum(lengths)
    for row in lacking.tolist():
        if np.isnan(start[row]):
            before = end[row - 1] if row and recording[row - 1] == recording[row] else 0.0
            start[row] = np.nanmin([before, earliest[row], end[row]]) if np.isnan(earliest[row]) else earliest[row]
        if np.isnan(end[row]):
            following = anchors[np.searchsorted(anchors, row, side="right") :][:1]
            if len(following) and recording[following[0]] == recording[row]:
                stop = following[0]
                limit = opens[following[0]]
            else:
                stop = row + 1
                limit = duration if duration and row + 1 == len(segments) else np.nan
            length = lengths[row + 1] - lengths[row]
            if limit >= start[row]:
                length *= (limit - start[row]) / (lengths[stop] - lengths[row])
            end[row] = np.fmax(start[row] + length, latest[row])
    segments.estimated[lacking] = True
    return len(lacking)


def spread(
    rows: Rows, weights: NDArray[np.int64], parent_of: Indexes, parent_start: Floats, parent_end: Floats
) -> None:
    """Share the time between known neighbours among the rows that lack it, by their weights."""
    lacking = (np.isnan(rows.start) | np.isnan(rows.end)) & (parent_of != NO_ROW)
    if not lacking.any():
        return
    first, last = np.diff(parent_of, prepend=NO_ROW - 1) != 0, np.diff(parent_of, append=NO_ROW - 1) != 0
    for mine, theirs, edge, other, keep in (
        (rows.start, parent_start, first, rows.end, np.fmin),
        (rows.end, parent_end, last, rows.start, np.fmax),
    ):
        taken = np.flatnonzero(edge & np.isnan(mine) & (parent_of != NO_ROW))
        mine[taken] = keep(theirs[parent_of[taken]], other[taken])
    points = np.column_stack((rows.start, rows.end)).ravel()
    known = np.flatnonzero(~np.isnan(points))
    missing = np.flatnonzero(np.isnan(points))
    if len(known) and len(missing):
        following = np.searchsorted(known, missing)
        before, after = known[np.maximum(following - 1, 0)], known[np.minimum(following, len(known) - 1)]
        places = np.concatenate(([0], np.cumsum(weights)))
        low, here, high = (places[(point + 1) // 2] for point in (before, missing, after))
        share = (here - low) / np.maximum(high - low, 1)
        times = points[before] + share * np.maximum(points[after] - points[before], 0)
        inside = (before < missing) & (missing < after) & (parent_of[before // 2] == parent_of[after // 2])
        inside &= lacking[missing // 2]
        points[missing] = np.where(inside, times, np.nan)
        rows.start[:], rows.end[:] = points[0::2], points[1::2]
    rows.estimated |= lacking
