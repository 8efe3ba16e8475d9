"""Typing a stretch of time afresh, in place of what the recogniser wrote there."""

import numpy as np
from msgspec.structs import replace

from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.structure import insert_segment, row_for, split_before_words
from inspector.backend.corrections.entries import Change, Entry
from inspector.backend.transcript.tiers import Timing


def type_over(transcript: Corrected, span: tuple[int, int], recording: int) -> Change:
    """Take the recogniser's words out of a span, and put a new segment there. What the user has worked on stays."""
    segments = transcript.segments
    is_there = (segments.recording == recording) & (segments.start < span[1]) & (segments.end >= span[0])
    change = Change()
    for row in np.flatnonzero(is_there & (segments.timing != Timing.NONE))[::-1].tolist():
        entry = transcript.full_entry(row)
        if (rest := _outside(entry, *span)) != [entry]:
            step = transcript.rewritten(range(row, row + 1), rest)
            transcript = applied(transcript, step)[0]
            change = change.then(step)
    return change.then(insert_segment(transcript, row_for(transcript, span[0], recording), span, recording))


def _outside(entry: Entry, start: int, end: int) -> list[Entry]:
    """The parts of an entry before and after a span, or all of it if the user would lose anything of their own."""
    inside = [at for at, word in enumerate(entry.words) if start <= (word.start_us + word.end_us) // 2 < end]
    if not inside or entry.status == "checked" or entry.notes:
        return [entry]
    first = inside[0]
    stop = inside[-1] + 1
    if any(word.original is None for word in entry.words[first:stop]):
        return [entry]
    parts = split_before_words(entry, [cut for cut in (first, stop) if 0 < cut < len(entry.words)])
    before = [_clipped(parts[0], min(parts[0].start_us, start), start)] if first else []
    after = [_clipped(parts[-1], end, max(parts[-1].end_us, end))] if stop < len(entry.words) else []
    return before + after


def _clipped(entry: Entry, low: int, high: int) -> Entry:
    """An entry that lies between two times, so that it does not overlap the new segment."""
    if low <= entry.start_us and entry.end_us <= high:
        return entry

    def held(time: int) -> int:
        return min(max(time, low), high)

    words = tuple(
        word
        if low <= word.start_us and word.end_us <= high
        else replace(word, start_us=held(word.start_us), end_us=held(word.end_us), timing="estimated")
        for word in entry.words
    )
    return replace(entry, start_us=held(entry.start_us), end_us=held(entry.end_us), timing="estimated", words=words)
