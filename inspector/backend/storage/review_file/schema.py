"""What a review file and its journal hold. docs/review-format.md describes both.

Users' files hold these types, so a field may be added, with a default, but never renamed or removed.
"""

from dataclasses import replace
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from inspector.backend.corrections.entries import Ancestry as Ancestry
from inspector.backend.corrections.entries import (
    Change,
    Conflict,
    Count,
    Dismissal,
    Entries,
    Heard,
    Microseconds,
    Outside,
    Record,
    Row,
    Text,
)
from inspector.backend.corrections.entries import Export as Export
from inspector.backend.corrections.slots import gap_before, is_gap, segment_of, slot_of
from inspector.backend.transcript.model_scores import ModelScores

FORMAT = "token-inspector-review"
VERSION = 2

Probability = Annotated[float, Meta(ge=0, le=1)]


class Version(Struct):
    """The start of both files. It is read first, since a later version may lay the rest out differently."""

    format: str
    version: int


class Origin(Record, frozen=True):
    """The recogniser's file, and how it was read."""

    path: str  # from the review file's folder
    sha256: str
    tier: str | tuple[str, ...] | None = None  # of a TextGrid or EAF, where the user chose
    encoding: str | None = None
    size: Count | None = None  # in bytes, which finds a renamed source without reading every file
    format: str | None = None  # where the user chose
    edition: Count = 0  # of the latest readers that are known to read the file so


class Correction(Record, frozen=True, kw_only=True):
    """What stands in one slot."""

    segment: Row | None = None  # the recogniser's segment that is replaced,
    before: Row | None = None  # or the one before which something is inserted
    becomes: Entries | None  # null takes a correction back

    def __post_init__(self) -> None:
        if (self.segment is None) == (self.before is None):
            raise ValueError("a correction needs either `segment` or `before`")

    @classmethod
    def of(cls, slot: int, entries: Entries | None) -> "Correction":
        if is_gap(slot):
            return cls(before=segment_of(slot), becomes=entries)
        return cls(segment=segment_of(slot), becomes=entries)

    @property
    def slot(self) -> int:
        return gap_before(self.before or 0) if self.segment is None else slot_of(self.segment)


class Update(Record, frozen=True, kw_only=True):
    """A `Change` as it is stored, apart from its `outside` and its `model_scores`."""

    corrections: tuple[Correction, ...] = ()
    tiers: tuple[Text, ...] | None = None
    dismissed: tuple[Dismissal, ...] | None = None
    conflicts: tuple[Conflict, ...] | None = None
    heard: tuple[Heard, ...] | None = None

    @classmethod
    def of(cls, change: Change) -> "Update":
        corrections = tuple(Correction.of(slot, change.slots[slot]) for slot in sorted(change.slots))
        return cls(
            corrections=corrections,
            tiers=change.tiers,
            dismissed=change.dismissed,
            conflicts=change.conflicts,
            heard=change.heard,
        )

    def change(self) -> Change:
        slots = {each.slot: each.becomes for each in self.corrections}
        return Change(slots, self.tiers, self.dismissed, self.conflicts, self.heard)


class Merged(Record, frozen=True):
    """The other copies of the corrections that a revision took in."""

    ancestry: Ancestry
    theirs: Update | None = None  # not written: `Outside.copies` has their corrections, and only the latest


class Revision(Record, frozen=True):
    """The changes that one window or script made between opening a file and closing it."""

    id: Text
    count: Count  # of its changes so far, which tells apart copies that were taken while it went on
    author: str | None = None
    saved: str | None = None  # when it last changed, in ISO 8601
    undo: Update | None = None  # leads back to the revision before; null where that is not known
    merged: Merged | None = None


class Alternative(Record, frozen=True):
    """Another reading of a stretch. Those that the source itself gives are a part of the original."""

    start_us: Microseconds
    end_us: Microseconds
    text: str
    probability: Probability | None = None
    recording: str | None = None
    came_from: str | None = None  # a model's or a file's name


class Head(Version):
    """As much of a review file or a journal as says which source it belongs to."""

    source: Origin | None = None  # a journal of version 1 does not say


class Contents(Version, kw_only=True):
    """A review file. Version 1 has the members that have no default."""

    stamp: str  # a digest of the corrections, which shows whether another program changed them; random in version 1
    source: Origin
    audio: str | None
    tiers: tuple[Text, ...]
    dismissed: tuple[Dismissal, ...]
    conflicts: tuple[Conflict, ...] = ()
    heard: tuple[Heard, ...] = ()
    corrections: tuple[Correction, ...]
    history: tuple[Revision, ...] = ()
    exports: tuple[Export, ...] = ()
    outside: Outside = Outside()
    alternatives: tuple[Alternative, ...] = ()
    model_scores: tuple[ModelScores, ...] = ()
    original: msgspec.Raw


class JournalHead(Version):
    """The first line of a journal."""

    source: Origin
    original_digest: str
    extends: Ancestry  # of the review file that it was begun on; empty before there is one


class JournalHeadV1(Version):
    """The first line of a journal of version 1."""

    extends: str  # the stamp of the review file or, before there is one, the digest of the original


Kept = tuple[Count, Count]  # how many items stay at the start, and how many at the end


class Patch(Record, frozen=True):
    """A slot, told by how it differs from what the journal last said of it.

    With `text`, one segment was changed, and `between` has only the new middle of its text, its words and each note.
    """

    slot: Count
    segments: Kept
    between: Entries
    text: Kept | None = None
    words: Kept = (0, 0)
    notes: tuple[Kept, ...] = ()


class JournalLine(Update, frozen=True, kw_only=True):
    """One more change. Version 1 does not say whose."""

    revision: str = ""
    count: Count = 0
    author: str | None = None
    saved: str | None = None
    model_scores: tuple[ModelScores, ...] = ()
    patches: tuple[Patch, ...] = ()  # only on the disk; see `patches.py`

    def change(self) -> Change:
        return replace(super().change(), model_scores=self.model_scores)
