"""A transcript with its corrections worked in, which still knows what the recogniser wrote."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self, get_args

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from inspector.backend.corrections.entries import (
    Change,
    Dismissal,
    Entries,
    Entry,
    EntryWord,
    Status,
    TimingName,
    slot_of,
)
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import (
    NO_ROW,
    Floats,
    Indexes,
    Mask,
    Segments,
    Splice,
    Tier,
    Timing,
    Words,
    rows_under,
)

TIMINGS: tuple[TimingName, ...] = get_args(TimingName)  # in the order of `Timing`
STATUSES: tuple[Status | None, ...] = (None, "checked", "doubtful")
_UNTOUCHED = Entry()


@dataclass(frozen=True, eq=False)
class CorrectedSegments(Segments):
    slot: Indexes  # never decreases
    status: NDArray[np.uint8]  # into STATUSES
    entry: NDArray[Any]  # None for a segment that the user has not touched


@dataclass(frozen=True, eq=False)
class CorrectedWords(Words):
    unsure: Mask  # no longer, once its segment is checked


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Corrected(Transcript):
    """All the recogniser's tokens stay, in their rows. Those of a word that was replaced belong to no word."""

    segments: CorrectedSegments
    words: CorrectedWords
    source: Transcript
    own_tiers: tuple[str, ...] = ()
    dismissed: tuple[Dismissal, ...] = ()

    @classmethod
    def untouched(cls, original: Transcript) -> "Corrected":
        count = len(original.segments)
        slots = slot_of(0) + 2 * np.arange(count, dtype=np.int32)
        parts: dict[str, Any] = _fields(original) | {
            "segments": CorrectedSegments(
                **_fields(original.segments), slot=slots, status=np.zeros(count, np.uint8), entry=np.full(count, None)
            ),
            "words": CorrectedWords(**_fields(original.words), unsure=original.unsure),
        }
        return cls(**parts, source=original)

    @property
    def original(self) -> Transcript:
        return self.source

    @property
    def note_tiers(self) -> tuple[str, ...]:
        """The source's tiers of notes, and then the user's own."""
        return tuple(dict.fromkeys((*self.source_note_tiers, *self.own_tiers)))

    @cached_property
    def certainty(self) -> Floats:
        return np.append(self.source.certainty, np.nan)[self.words.row_id]

    @cached_property
    def unsure(self) -> Mask:
        return self.words.unsure

    @cached_property
    def replaced(self) -> Mask:
        gone = np.ones(len(self.source.words) + 1, bool)
        gone[self.words.row_id] = False
        return gone[:-1]

    def carry_over(self, before: "Corrected", splice: Splice) -> None:
        """Fill the cache of `replaced` from the words that an edit touched, and not from all of them."""
        gone = np.append(before.replaced, False)  # typed words index the last place
        gone[before.words.row_id[splice.old_words.start : splice.old_words.stop]] = True
        gone[self.words.row_id[splice.new_words.start : splice.new_words.stop]] = False
        vars(self)["replaced"] = gone[:-1]

    @cached_property
    def is_touched(self) -> bool:
        return len(self.segments) != len(self.source.segments) or any(self.segments.entry)

    def count(self, status: Status) -> int:
        return int(np.count_nonzero(self.segments.status == STATUSES.index(status)))

    def status(self, segment: int) -> Status | None:
        return STATUSES[int(self.segments.status[segment])]

    def note(self, segment: int, tier: str) -> str:
        return (self.segments.entry[segment] or _UNTOUCHED).note(tier)

    def slot(self, segment: int) -> int:
        return int(self.segments.slot[segment])

    def rows_in(self, slot: int) -> range:
        return rows_under(self.segments.slot, slot, slot)

    def stored_entry(self, segment: int) -> Entry:
        """The entry as it is kept, which is enough for changing its speaker, status or notes."""
        kept: Entry | None = self.segments.entry[segment]
        return kept or Entry(speaker=self.speaker(segment))

    def full_entry(self, segment: int) -> Entry:
        """The entry with its text, times and words filled in."""
        kept = self.stored_entry(segment)
        return kept if kept.text else self._filled(kept, self.slot(segment) // 2)

    def rewritten(self, rows: range, entries: Iterable[Entry], slot: int | None = None) -> Change:
        """The change that puts entries in the place of some rows. They go to the first row's slot, unless told."""
        home = self.slot(rows.start) if slot is None else slot
        slots: dict[int, Entries | None] = {}
        for each in {home, *self.segments.slot[rows.start : rows.stop].tolist()}:
            held = self.rows_in(each)
            before = [self.stored_entry(row) for row in held if row < rows.start]
            after = [self.stored_entry(row) for row in held if row >= rows.stop]
            slots[each] = self.canonical(each, [*before, *(entries if each == home else ()), *after])
        return Change(slots)

    def revised(self, entries: dict[int, Entry | None]) -> Change:
        """The change that gives each of these rows another entry or, with None, deletes it."""
        slots: dict[int, Entries | None] = {}
        for slot in set(self.segments.slot[list(entries)].tolist()):
            held = (entries[row] if row in entries else self.stored_entry(row) for row in self.rows_in(slot))
            slots[slot] = self.canonical(slot, list(filter(None, held)))
        return Change(slots)

    def without_replaced_tokens(self) -> Self:
        """Without the tokens of words that were replaced, so that those that remain spell what is there."""
        if len(self.tokens) != len(self.source.tokens):
            return self
        kept = (self.tokens.word != NO_ROW) | (self.source.tokens.word == NO_ROW)
        return self if kept.all() else replace(self, tokens=self.tokens.take(kept))

    def to_dict(self) -> dict[str, Any]:
        data = super().to_dict()
        for segment, entry in zip(data["segments"], self.segments.entry, strict=True):
            segment.update(status=entry and entry.status, notes=dict(entry.notes) if entry else {})
        for word, typed in zip(data["words"], (self.words.row_id == NO_ROW).tolist(), strict=True):
            word["corrected"] = typed
        return data

    def _filled(self, marks: Entry, segment: int) -> Entry:
        source = self.source
        start, end, timing = _times(source.segments, segment)
        return structs.replace(
            marks,
            text=source.segments.text(segment),
            start_us=start,
            end_us=end,
            timing=timing,
            recording=source.recording(segment),
            words=original_words(source, source.words_of(segment)),
        )

    def canonical(self, slot: int, entries: Sequence[Entry]) -> Entries | None:
        """One form for each state, so that undoing a correction by hand leaves no trace of it."""
        segment = slot // 2
        is_gap = not slot % 2
        if is_gap:
            return tuple(entries) or None
        if len(entries) != 1:
            return tuple(entry if entry.text else self._filled(entry, segment) for entry in entries)
        entry = entries[0]
        marks = Entry(speaker=entry.speaker, status=entry.status, notes=entry.notes)
        if entry.text and entry != self._filled(marks, segment):
            return (entry,)
        return None if marks == Entry(speaker=self.source.speaker(segment)) else (marks,)


def original_words(original: Transcript, rows: Iterable[int]) -> tuple[EntryWord, ...]:
    return tuple(EntryWord(original.words.text(row), *_times(original.words, row), row) for row in rows)


def _times(tier: Tier, row: int) -> tuple[int, int, TimingName]:
    if tier.timing[row] == Timing.NONE:
        return 0, 0, "none"
    return int(tier.start[row]), int(tier.end[row]), TIMINGS[tier.timing[row]]


def _fields(record: Any) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(record)}
