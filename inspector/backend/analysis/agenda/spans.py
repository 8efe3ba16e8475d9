"""Spans of sound in any of a transcript's recordings, and how much of one lies within others."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inspector.backend.audio.speech import Stretches
from inspector.backend.transcript.tiers import SECOND, Mask, Times

Span = tuple[int, int, int]  # a recording's number, a start and an end
Rows = NDArray[np.void]  # with the fields `recording`, `start` and `end`

_FIELDS = np.dtype([("recording", np.int64), ("start", np.int64), ("end", np.int64)])
_ROOM = 1 << 42  # microseconds for each recording on the shared clock: over 1,000 hours
_TOUCH = SECOND // 20  # an overlap of less does not count
_NEARLY_ALL = 0.9


def as_rows(spans: Sequence[Span]) -> Rows:
    """Spans as one array."""
    return np.array(list(spans), _FIELDS)


def on_one_clock(rows: Rows) -> tuple[Times, Times]:
    """The starts and ends, with the recordings one after another. Each span gets some length."""
    offset = (rows["recording"].astype(np.int64) + 1) * _ROOM
    start = np.clip(rows["start"], 0, _ROOM - SECOND)
    end = np.clip(rows["end"], start + 1, _ROOM)
    return offset + start, offset + end


def equal_to(rows: Rows, span: Span) -> Mask:
    """For each row, whether it is this very span."""
    recording, start, end = span
    is_equal: Mask = (rows["recording"] == recording) & (rows["start"] == start) & (rows["end"] == end)
    return is_equal


def overlapping(rows: Rows, others: Rows) -> Mask:
    """For each row, whether any of it lies within the others."""
    shared, length = _shared(rows, others)
    return shared >= np.minimum(length, _TOUCH)


def covered(rows: Rows, others: Rows) -> Mask:
    """For each row, whether nearly all of it lies within the others."""
    shared, length = _shared(rows, others)
    return shared >= _NEARLY_ALL * length


def _shared(rows: Rows, others: Rows) -> tuple[Times, Times]:
    start, end = on_one_clock(rows)
    if not len(others):
        return np.zeros_like(start), end - start
    return Stretches.of(*on_one_clock(others)).within(start, end), end - start
