"""Segments as a merge sees them: whole entries in a list, whether they come from a review or from an export."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from inspector.backend.corrections.corrected import TIMINGS, source_entry
from inspector.backend.corrections.entries import Corrections, Entry, EntryWord, TimingName
from inspector.backend.corrections.slots import gap_before, is_gap, segment_of
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import Tier, Timing


class Passage(NamedTuple):
    """A segment with its text, times and words filled in."""

    entry: Entry
    slot: int | None = None  # None where it does not come from corrections to our original
    is_vouched: bool = False  # its text and edges count as edits even where they are the base's


def plain_entries(transcript: Transcript) -> list[Entry]:
    """An entry for each segment of an uncorrected transcript."""
    texts = transcript.words.texts()
    words = [EntryWord(texts[row], *times, row) for row, times in enumerate(_times(transcript.words))]
    edges = transcript.words.segment.searchsorted(np.arange(len(transcript.segments) + 1, dtype=np.int32)).tolist()
    return [
        replace(
            source_entry(transcript, row),
            text=transcript.segments.text(row),
            start_us=start,
            end_us=end,
            timing=timing,
            recording=transcript.recording(row),
            words=tuple(words[edges[row] : edges[row + 1]]),
        )
        for row, (start, end, timing) in enumerate(_times(transcript.segments))
    ]


def passages(plain: list[Entry], corrections: Corrections) -> list[Passage]:
    """The segments that stand after some corrections, given the `plain_entries` of their original."""
    found = []
    for slot in range(gap_before(len(plain)) + 1):
        entries = corrections.slots.get(slot)
        if entries is None:
            entries = () if is_gap(slot) else (plain[segment_of(slot)],)
        for entry in entries:
            if not entry.text:
                own = plain[segment_of(slot)]
                entry = replace(own, speaker=entry.speaker, status=entry.status, notes=entry.notes, author=entry.author)
            found.append(Passage(entry, slot))
    return found


def foreign(entry: Entry) -> Entry:
    """The entry without the numbers that it has in its own original."""
    return replace(entry, through=None, words=tuple(replace(word, original=None) for word in entry.words))


def is_timed(item: Entry | EntryWord) -> bool:
    """Whether a segment or a word has times."""
    return item.timing != "none"


def speech_of(entry: Entry) -> tuple[object, ...]:
    """What is said in a segment, and when."""
    return entry.text, entry.start_us, entry.end_us, entry.words


def marks_of(entry: Entry) -> tuple[object, ...]:
    """A segment's speaker, mark and notes."""
    return entry.speaker, entry.status, entry.notes


def are_same(first: list[Passage], second: list[Passage]) -> bool:
    """Whether two runs of segments are equal, whoever their authors are."""
    return len(first) == len(second) and all(
        speech_of(one.entry) == speech_of(other.entry)
        and marks_of(one.entry) == marks_of(other.entry)
        and one.is_vouched == other.is_vouched
        for one, other in zip(first, second, strict=True)
    )


def _times(tier: Tier) -> list[tuple[int, int, TimingName]]:
    rows = zip(tier.start.tolist(), tier.end.tolist(), tier.timing.tolist(), strict=True)
    return [(0, 0, "none") if timing == Timing.NONE else (start, end, TIMINGS[timing]) for start, end, timing in rows]
