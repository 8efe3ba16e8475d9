"""Corrections as they are kept: what stands in the place of each segment of the recogniser's.

Every correction has a slot (see `slots.py`). A change assigns whole slots, so replaying it twice does no harm, and
undoing it is another change.

The review file holds these types as they are, so a field may be added but never renamed or removed.
"""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from inspector.backend.transcript.model import Status as Status
from inspector.backend.transcript.model_scores import ModelScores
from inspector.backend.transcript.tiers import MAX_SECONDS, SECOND, Relation

Microseconds = Annotated[int, Meta(ge=-MAX_SECONDS * SECOND, le=MAX_SECONDS * SECOND)]
Row = Annotated[int, Meta(ge=0, lt=1 << 30)]
Text = Annotated[str, Meta(pattern=r"\S")]
TimingName = Literal["none", "source", "estimated", "edited"]
ConflictKind = Literal["text", "times", "speaker", "status", "note"]
Count = Annotated[int, Meta(ge=0, lt=1 << 53)]
# For each revision that a copy of the corrections has in it, how many of that revision's changes.
Ancestry = dict[str, Count]


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """A value that the review file holds. Fields that have their default are not written."""


class EntryWord(Record, frozen=True):
    """A word of a corrected segment."""

    text: Text
    start_us: Microseconds = 0
    end_us: Microseconds = 0
    timing: TimingName = "none"
    original: Row | None = None  # its row among the recogniser's words, unless the user typed it


class Entry(Record, frozen=True):
    """A segment that the user has touched. One with no `text` has the recogniser's text, times and words.

    Its speaker, status and notes are always the whole truth: a note of the source's that it lacks has been cleared.
    """

    text: str = ""
    start_us: Microseconds = 0
    end_us: Microseconds = 0
    timing: TimingName = "none"
    speaker: str | None = None
    recording: str | None = None
    status: Status | None = None
    notes: tuple[tuple[str, str], ...] = ()  # a tier's name and its text here, sorted, and none empty
    through: Row | None = None  # the last of the recogniser's segments that was merged into it
    words: tuple[EntryWord, ...] = ()
    author: str | None = None  # who made the last correction to it

    def note(self, tier: str) -> str:
        """Its text on a tier of notes, which may be empty."""
        return dict(self.notes).get(tier, "")


class Dismissal(Record, frozen=True):
    """A finding that the user has judged harmless."""

    kind: str
    start_us: Microseconds
    end_us: Microseconds
    recording: str | None = None


class Conflict(Record, frozen=True):
    """A stretch that another person and we have corrected differently, kept until the user settles it.

    `mine` and `theirs` are the segment's whole text, or else the note, speaker, mark or times that `kind` names. A side
    that has deleted it has the empty text.
    """

    start_us: Microseconds
    end_us: Microseconds
    mine: str
    theirs: str
    tier: str | None = None  # a tier of notes, or None for the speech
    speaker: str | None = None
    recording: str | None = None
    author: str | None = None  # of `theirs`
    came_from: str | None = None  # the name of the file that held it
    kind: ConflictKind = "text"
    slots: tuple[Row, Row] | None = None  # the first and last that it touches
    my_segments: tuple[Entry, ...] = ()  # as the merge left them
    their_segments: tuple[Entry, ...] = ()  # as they would be with their side kept

    @property
    def start(self) -> float:
        """In seconds."""
        return self.start_us / SECOND

    @property
    def end(self) -> float:
        """In seconds."""
        return self.end_us / SECOND


class Heard(Record, frozen=True):
    """A stretch of the random sample that the user has checked, pauses and all."""

    start_us: Microseconds = 0
    end_us: Microseconds = 0
    recording: str | None = None
    segment: Row | None = None  # in place of times where there are none: the recogniser's segment that begins it


Entries = tuple[Entry, ...]


class Snapshot(Record, frozen=True):
    """The corrections at one moment, kept as the base of a later merge."""

    slots: dict[Row, Entries] = msgspec.field(default_factory=dict)
    tiers: tuple[Text, ...] = ()
    dismissed: tuple[Dismissal, ...] = ()
    conflicts: tuple[Conflict, ...] = ()

    @classmethod
    def of(cls, corrections: "Corrections") -> "Snapshot":
        return cls(dict(corrections.slots), corrections.tiers, corrections.dismissed, corrections.conflicts)

    def corrections(self) -> "Corrections":
        return Corrections(dict(self.slots), self.tiers, self.dismissed, self.conflicts)


Label = tuple[str, Microseconds, Microseconds]  # a text, its start and its end


class ExportedSegment(Record, frozen=True):
    """A segment as an export held it, after the format's repairs."""

    text: str
    start_us: Microseconds | None = None
    end_us: Microseconds | None = None
    tier: str | None = None
    annotation_id: str | None = None
    speaker: str | None = None
    recording: str | None = None
    status: Status | None = None
    notes: tuple[tuple[str, str], ...] = ()
    words: tuple[Label, ...] = ()  # those that the file gives times, which need not spell the text


class UnreadFile(Record, frozen=True):
    """A large export itself, kept in place of what it holds until a merge needs that."""

    deflated: bytes  # with zlib
    outside_tiers: tuple[str, ...] = ()  # the names of those that the review had then


class Export(Record, frozen=True):
    """A file that was exported, so that changes made to it elsewhere can be told from ours."""

    path: str  # from the review file's folder
    format: str
    sha256: str
    revision: str | None = None  # the last one at that time; null for the recogniser's text
    saved: str | None = None
    options: dict[str, Any] = msgspec.field(default_factory=dict)
    segments: tuple[ExportedSegment, ...] = ()
    id: str = ""
    speech_tiers: tuple[str, ...] = ()
    note_tiers: tuple[str, ...] = ()  # without their speakers, and with the tier of marks
    other_tiers: dict[str, str] = msgspec.field(default_factory=dict)  # a digest of each, by its name
    corrections: Snapshot | None = None  # those that its segments stand for
    added_tiers: tuple[str, ...] = ()  # where it was added to a project's EAF, those that all of the above is about
    project_tiers: tuple[str, ...] = ()  # and those that the EAF had
    unread: UnreadFile | None = None  # with this, it lists no segments and no tiers


class MergedCopy(Record, frozen=True):
    """Another copy of the corrections, as it was when it was merged."""

    path: str  # from the source's folder
    ancestry: Ancestry
    corrections: Snapshot


class OutsideTier(Record, frozen=True):
    """A tier that was added to an export in ELAN or Praat, and is neither speech nor notes."""

    name: str
    items: tuple[Label, ...] = ()
    speaker: str | None = None
    parent: str | None = None
    relation: Relation = "root"
    points: bool = False


class Outside(Record, frozen=True):
    """What merges have taken in. It changes with the corrections, so undoing a merge forgets that there was one."""

    copies: tuple[MergedCopy, ...] = ()
    # Each file as it was when it was last merged. Its path is from the source's folder, and it has the id of the export
    # that had last been made there.
    exports: tuple[Export, ...] = ()
    tiers: tuple[OutsideTier, ...] = ()


@dataclass(frozen=True)
class Change:
    """What one edit does to the corrections.

    A slot that is given None goes back to what the recogniser wrote, and one that is given no entries is deleted. Any
    other field that is None stays as it is.
    """

    slots: dict[int, Entries | None] = field(default_factory=dict)
    tiers: tuple[str, ...] | None = None
    dismissed: tuple[Dismissal, ...] | None = None
    conflicts: tuple[Conflict, ...] | None = None
    heard: tuple[Heard, ...] | None = None
    outside: Outside | None = None
    model_scores: tuple[ModelScores, ...] = ()  # added to the others. They are no correction, and have no undo

    def __bool__(self) -> bool:
        others = (self.tiers, self.dismissed, self.conflicts, self.heard, self.outside)
        return bool(self.slots or self.model_scores) or any(each is not None for each in others)

    def then(self, later: "Change") -> "Change":
        """The one change that does this and then the later one."""
        return Change(
            self.slots | later.slots,
            self.tiers if later.tiers is None else later.tiers,
            self.dismissed if later.dismissed is None else later.dismissed,
            self.conflicts if later.conflicts is None else later.conflicts,
            self.heard if later.heard is None else later.heard,
            self.outside if later.outside is None else later.outside,
            self.model_scores + later.model_scores,
        )


@dataclass
class Corrections:
    """All that the user has done to one transcript."""

    slots: dict[int, Entries] = field(default_factory=dict)
    tiers: tuple[str, ...] = ()
    dismissed: tuple[Dismissal, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    heard: tuple[Heard, ...] = ()
    outside: Outside = field(default_factory=Outside, compare=False)
    model_scores: tuple[ModelScores, ...] = field(default=(), compare=False)

    def copy(self) -> "Corrections":
        """One that later updates to this do not reach."""
        return replace(self, slots=dict(self.slots))

    def as_change(self) -> Change:
        """The change that makes all of them in an untouched transcript."""
        lists = (self.tiers, self.dismissed, self.conflicts, self.heard or None)
        return Change(dict(self.slots), *lists, self.outside, self.model_scores)

    def without_unchanged(self, change: Change) -> Change:
        """The change without what already holds."""
        return Change(
            {slot: entries for slot, entries in change.slots.items() if entries != self.slots.get(slot)},
            None if change.tiers == self.tiers else change.tiers,
            None if change.dismissed == self.dismissed else change.dismissed,
            None if change.conflicts == self.conflicts else change.conflicts,
            None if change.heard == self.heard else change.heard,
            None if change.outside == self.outside else change.outside,
            tuple(each for each in change.model_scores if each not in self.model_scores[-len(change.model_scores) :]),
        )

    def update(self, change: Change) -> Change:
        """Take in a change, and return the one that undoes it."""
        reverse = Change(
            {slot: self.slots.pop(slot, None) for slot in change.slots},
            None if change.tiers is None else self.tiers,
            None if change.dismissed is None else self.dismissed,
            None if change.conflicts is None else self.conflicts,
            None if change.heard is None else self.heard,
            None if change.outside is None else self.outside,
        )
        self.slots.update((slot, entries) for slot, entries in change.slots.items() if entries is not None)
        self.tiers = self.tiers if change.tiers is None else change.tiers
        self.dismissed = self.dismissed if change.dismissed is None else change.dismissed
        self.conflicts = self.conflicts if change.conflicts is None else change.conflicts
        self.heard = self.heard if change.heard is None else change.heard
        self.outside = self.outside if change.outside is None else change.outside
        self.model_scores += change.model_scores
        return reverse
