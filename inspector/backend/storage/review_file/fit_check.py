"""Checking that corrections suit their original, so that a damaged number cannot put a word in the wrong place."""

from collections.abc import Container

import numpy as np

from inspector.backend.corrections.entries import Conflict, Corrections, Entry
from inspector.backend.corrections.slots import gap_before, is_gap, segment_of, segments_between, slot_of
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW


def check_fit(original: Transcript, corrections: Corrections) -> None:
    """Raises ValueError, which says where they do not fit."""
    count = len(original.segments)
    recordings = {None, *original.recordings}
    first_words = original.words.segment.searchsorted(np.arange(count + 1, dtype=np.int32)).tolist()
    last_used = NO_ROW  # of the recogniser's words, which must keep their order
    for slot, entries in sorted(corrections.slots.items()):
        segment = segment_of(slot)
        if slot > gap_before(count):
            raise ValueError(f"it corrects segment {segment}, and has only {count}")
        for entry in entries:
            if not entry.text:  # it keeps the recogniser's segment, which must then be there and be whole
                if entry.words or len(entries) > 1 or is_gap(slot) or last_used >= first_words[segment]:
                    raise ValueError(f"a correction at segment {segment} has no text")
                continue
            _check_entry(entry, recordings, count)
            for word in entry.words:
                row = word.original
                if row is None:
                    continue
                if not last_used < row < len(original.words) or original.words.text(row) != word.text:
                    raise ValueError(f"“{word.text[:40]}” is not the recogniser's word {row}")
                if not _may_take(slot, slot_of(int(original.words.segment[row])), corrections):
                    raise ValueError(f"the recogniser's word {row} is used twice")
                last_used = row
    for conflict in corrections.conflicts:
        _check_conflict(original, conflict)


def _check_conflict(original: Transcript, conflict: Conflict) -> None:
    """Keeping their side makes corrections of a conflict's segments."""
    count = len(original.segments)
    if conflict.slots and not conflict.slots[0] <= conflict.slots[1] <= gap_before(count):
        raise ValueError(f"the conflict over “{conflict.theirs[:40]}” is at a segment that is not there")
    for entry in (*conflict.my_segments, *conflict.their_segments):
        _check_entry(entry, (None, *original.recordings), count)
        for word in entry.words:
            row = word.original
            if row is not None and (row >= len(original.words) or original.words.text(row) != word.text):
                raise ValueError(f"“{word.text[:40]}” is not the recogniser's word {row}")


def _check_entry(entry: Entry, recordings: Container[str | None], segments: int) -> None:
    if entry.recording not in recordings or (entry.through or 0) > max(segments - 1, 0):
        raise ValueError(f"“{entry.text[:40]}” refers to a recording or segment that is not there")
    if not entry.words:
        raise ValueError(f"“{entry.text[:40]}” has no words")
    letters_of_words = "".join(part for word in entry.words for part in word.text.split())
    if letters_of_words != "".join(entry.text.split()):
        raise ValueError(f"the words of “{entry.text[:40]}” do not spell it")


def _may_take(slot: int, home: int, corrections: Corrections) -> bool:
    """A word can leave its own slot only if that, and each segment on the way, has been replaced."""
    if home == slot:
        return True
    on_the_way = segments_between(min(home, slot), max(home, slot))
    return all(slot_of(segment) in corrections.slots for segment in on_the_way)
