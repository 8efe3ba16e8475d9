"""The segments that now stand in a stretch, and the edit that marks it as checked."""

import numpy as np

from inspector.backend.analysis.sample.stretches import Stretch, place_of
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.marks import set_status
from inspector.backend.corrections.edits.structure import reach
from inspector.backend.corrections.entries import Change
from inspector.backend.corrections.slots import are_gaps, gap_before, is_gap, segments_between, slot_of


def rows_in(transcript: Corrected, stretch: Stretch) -> list[int]:
    """The segments that are wholly or partly in a stretch, in the transcript's order."""
    rows = set(_inserted(transcript, stretch))
    for slot in map(slot_of, stretch.segments):
        held = transcript.rows_in(slot)
        rows.update(held)
        before = int(transcript.segments.slot.searchsorted(slot)) - 1
        if before >= 0 and reach(transcript.slot(before), transcript.stored_entry(before)) >= slot:
            rows.add(before)  # it was joined to that one
    return sorted(rows)


def mark_checked(transcript: Corrected, stretch: Stretch) -> Change:
    """Mark a stretch as checked, and with it each segment that lies wholly in it and has no mark yet."""
    rows = [
        row
        for row in rows_in(transcript, stretch)
        if transcript.status(row) is None and _is_inside(transcript, row, stretch)
    ]
    others = (each for each in transcript.heard if place_of(each) != place_of(stretch.mark))
    return set_status(transcript, rows, "checked").then(Change(heard=(*others, stretch.mark)))


def _inserted(transcript: Corrected, stretch: Stretch) -> list[int]:
    if not stretch.is_timed:
        gaps = [gap_before(segment + 1) for segment in stretch.segments]
        if stretch.segments[0] == 0:
            gaps.append(gap_before(0))
        return [row for gap in gaps for row in transcript.rows_in(gap)]
    segments = transcript.segments
    overlaps = are_gaps(segments.slot) & (segments.start < stretch.end_us) & (segments.end > stretch.start_us)
    return [row for row in np.flatnonzero(overlaps).tolist() if transcript.recording(row) == stretch.recording]


def _is_inside(transcript: Corrected, row: int, stretch: Stretch) -> bool:
    slot = transcript.slot(row)
    if is_gap(slot) and stretch.is_timed:
        segments = transcript.segments
        return bool(stretch.start_us <= segments.start[row] and segments.end[row] <= stretch.end_us)
    return set(segments_between(slot, reach(slot, transcript.stored_entry(row)))) <= set(stretch.segments)
