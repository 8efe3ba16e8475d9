"""A transcript with its corrections worked in, which still knows what the recogniser wrote."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self, get_args
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from inspector.backend.corrections.entries import (
    Change,
    Conflict,
    Dismissal,
    Entries,
    Entry,
    EntryWord,
    Heard,
    OutsideTier,
    Status,
    TimingName,
)
from inspector.backend.corrections.slots import is_gap, segment_of, slot_of
from inspector.backend.transcript.alternatives import Reading
from inspector.backend.transcript.differences import Dissent, dissent_of
from inspector.backend.transcript.lookup import values_at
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
_LAST_WORDS: WeakKeyDictionary[Transcript, tuple[int, tuple[EntryWord, ...]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class CorrectedSegments(Segments):
    """Segments that know which correction each comes from."""

    slot: Indexes  # never decreases
    status: NDArray[np.uint8]  # into STATUSES
    entry: NDArray[Any]  # None for a segment that the user has not touched


@dataclass(frozen=True, eq=False)
class CorrectedWords(Words):
    """The words that stand now: the recogniser's that are left, and those that were typed."""

    unsure: Mask  # no longer, once its segment is checked


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Corrected(Transcript):
    """A transcript as corrected so far. It never changes: an edit gives a `Change`, and applying that a new one.

    All the recogniser's tokens stay, in their rows. Those of a word that was replaced belong to no word.
    """

    segments: CorrectedSegments
    words: CorrectedWords
    source: Transcript
    own_tiers: tuple[str, ...] = ()  # the tiers of notes that the user has added
    dismissed: tuple[Dismissal, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    heard: tuple[Heard, ...] = ()
    outside_tiers: tuple[OutsideTier, ...] = ()  # merged from an export, for the next one

    @classmethod
    def untouched(cls, original: Transcript) -> "Corrected":
        """The transcript with no corrections yet, and so with its source's own marks and notes."""
        count = len(original.segments)
        status = np.zeros(count, np.uint8)
        unsure = original.unsure
        if original.remarks:
            status[:] = [STATUSES.index(original.status(segment)) for segment in range(count)]
            unsure = unsure & (status != STATUSES.index("checked"))[original.words.segment]
        slots = slot_of(np.arange(count, dtype=np.int32))
        segments = CorrectedSegments(
            **_fields(original.segments), slot=slots, status=status, entry=np.full(count, None)
        )
        words = CorrectedWords(**_fields(original.words), unsure=unsure)
        parts: dict[str, Any] = _fields(original) | {"segments": segments, "words": words}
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
        return values_at(self.source.certainty, self.words.row_id, default=np.nan)

    @cached_property
    def dissent(self) -> Dissent:
        if not len(self.readings):
            return dissent_of(self)
        return Dissent(*(values_at(column, self.words.row_id, default=np.nan) for column in self.source.dissent))

    @cached_property
    def unsure(self) -> Mask:
        return self.words.unsure

    @cached_property
    def replaced(self) -> Mask:
        gone = np.ones(len(self.source.words) + 1, bool)  # typed words index the spare last place
        gone[self.words.row_id] = False
        return gone[:-1]

    def carry_over(self, before: "Corrected", splice: Splice) -> None:
        """Fill the cache of `replaced` from the words that an edit touched, and not from all of them."""
        gone = np.append(before.replaced, False)  # typed words index the spare last place
        gone[before.words.row_id[splice.old_words.start : splice.old_words.stop]] = True
        gone[self.words.row_id[splice.new_words.start : splice.new_words.stop]] = False
        vars(self)["replaced"] = gone[:-1]

    @cached_property
    def is_touched(self) -> bool:
        """Whether any segment differs from the source's, if only in a mark or a note."""
        return len(self.segments) != len(self.source.segments) or any(self.segments.entry)

    def count(self, status: Status) -> int:
        """How many segments have this mark."""
        return int(np.count_nonzero(self.segments.status == STATUSES.index(status)))

    def status(self, segment: int) -> Status | None:
        return STATUSES[int(self.segments.status[segment])]

    def notes(self, segment: int) -> dict[str, str]:
        """A segment's text on each tier of notes where it has any."""
        entry = self.segments.entry[segment]
        return dict(entry.notes if entry else self.remark(segment).notes)

    def note(self, segment: int, tier: str) -> str:
        return self.notes(segment).get(tier, "")

    def readings_of(self, segment: int) -> list[Reading]:
        """The other readings of a segment, unless it was split or joined: they are then of another stretch."""
        entry = self.segments.entry[segment]
        if entry and (entry.through is not None or len(self.rows_in(self.slot(segment))) > 1):
            return []
        return [each for each in super().readings_of(segment) if each.text != self.segments.text(segment)]

    def slot(self, segment: int) -> int:
        """The slot that a segment is kept in."""
        return int(self.segments.slot[segment])

    def rows_in(self, slot: int) -> range:
        """The segments that a slot holds: several after a split, and none after a deletion."""
        return rows_under(self.segments.slot, slot, slot)

    def stored_entry(self, segment: int) -> Entry:
        """A segment's entry as it is kept, which is enough for changing its speaker, status or notes."""
        stored: Entry | None = self.segments.entry[segment]
        return stored or source_entry(self.source, segment_of(self.slot(segment)))

    def full_entry(self, segment: int) -> Entry:
        """A segment's entry with its text, times and words filled in."""
        return self._filled(self.stored_entry(segment), segment_of(self.slot(segment)))

    def rewritten(self, rows: range, entries: Iterable[Entry], slot: int | None = None) -> Change:
        """The change that puts entries in the place of some rows. They go to the first row's slot, unless told."""
        home = self.slot(rows.start) if slot is None else slot
        slots: dict[int, Entries | None] = {}
        for each in {home, *self.segments.slot[rows.start : rows.stop].tolist()}:
            held = self.rows_in(each)
            before = [self.stored_entry(row) for row in held if row < rows.start]
            added = entries if each == home else ()
            after = [self.stored_entry(row) for row in held if row >= rows.stop]
            slots[each] = self.canonical(each, [*before, *added, *after])
        return Change(slots)

    def revised(self, entries: dict[int, Entry | None]) -> Change:
        """The change that gives each of these rows another entry or, with None, deletes it."""
        slots: dict[int, Entries | None] = {}
        for slot in set(self.segments.slot[list(entries)].tolist()):
            held = (entries[row] if row in entries else self.stored_entry(row) for row in self.rows_in(slot))
            slots[slot] = self.canonical(slot, [entry for entry in held if entry])
        return Change(slots)

    def canonical(self, slot: int, entries: Sequence[Entry]) -> Entries | None:
        """The one form in which a slot keeps these entries, so that undoing a correction by hand leaves no trace.

        An entry with the recogniser's text, times and words is kept without them. If its speaker, status and notes are
        the source's too, nothing is kept, whoever its author.
        """
        if is_gap(slot):
            return tuple(entries) or None
        segment = segment_of(slot)
        if len(entries) != 1:
            return tuple(self._filled(entry, segment) for entry in entries)
        entry = entries[0]
        marks = _without_speech(entry)
        if entry.text and (entry.text != self.source.segments.text(segment) or entry != self._filled(marks, segment)):
            return (entry,)
        if structs.replace(marks, author=None) == source_entry(self.source, segment):
            return None
        return (marks,)

    def without_replaced_tokens(self) -> Self:
        """The transcript for export: the tokens of replaced words are left out, so the rest spell what is there.

        Applying a change to it brings them back.
        """
        if len(self.tokens) != len(self.source.tokens):
            return self
        kept = (self.tokens.word != NO_ROW) | (self.source.tokens.word == NO_ROW)
        return self if kept.all() else replace(self, tokens=self.tokens.take(kept))

    def to_dict(self) -> dict[str, Any]:
        data = super().to_dict()
        for row, (segment, entry) in enumerate(zip(data["segments"], self.segments.entry, strict=True)):
            segment["status"] = self.status(row)
            segment["notes"] = self.notes(row)
            if entry and entry.author:
                segment["author"] = entry.author
        for word, typed in zip(data["words"], (self.words.row_id == NO_ROW).tolist(), strict=True):
            word["corrected"] = typed
        return data

    def _filled(self, entry: Entry, segment: int) -> Entry:
        """The entry, with the text, times and words of this segment of the recogniser's if it has none of its own."""
        if entry.text:
            return entry
        source = self.source
        start, end, timing = _times(source.segments, segment)
        return structs.replace(
            entry,
            text=source.segments.text(segment),
            start_us=start,
            end_us=end,
            timing=timing,
            recording=source.recording(segment),
            words=_words_of_segment(source, segment),
        )


def source_entry(original: Transcript, segment: int) -> Entry:
    """The entry that stands for an untouched segment: the speaker, status and notes that its source gives it."""
    remark = original.remark(segment)
    return Entry(speaker=original.speaker(segment), status=remark.status, notes=remark.notes)


def original_words(original: Transcript, rows: Iterable[int]) -> tuple[EntryWord, ...]:
    """Some of the recogniser's words, as an entry holds them."""
    words = original.words
    rows = list(rows)
    places = np.array(rows, np.intp)
    timing = words.timing[places]
    starts, ends = (np.where(timing == Timing.NONE, 0, times[places]).tolist() for times in (words.start, words.end))
    texts = map(words.labels.__getitem__, words.label[places].tolist())
    return tuple(map(EntryWord, texts, starts, ends, map(TIMINGS.__getitem__, timing.tolist()), rows))


def _words_of_segment(original: Transcript, segment: int) -> tuple[EntryWord, ...]:
    """The last answer is kept, since each key typed into a segment starts again from these."""
    last = _LAST_WORDS.get(original)
    if not last or last[0] != segment:
        last = _LAST_WORDS[original] = segment, original_words(original, original.words_of(segment))
    return last[1]


def _without_speech(entry: Entry) -> Entry:
    return structs.replace(entry, text="", start_us=0, end_us=0, timing="none", recording=None, through=None, words=())


def _times(tier: Tier, row: int) -> tuple[int, int, TimingName]:
    if tier.timing[row] == Timing.NONE:
        return 0, 0, "none"
    return int(tier.start[row]), int(tier.end[row]), TIMINGS[tier.timing[row]]


def _fields(record: Any) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(record)}
