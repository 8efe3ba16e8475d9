"""Corrections as they are kept: what stands in the place of each segment of the recogniser's.

Every correction has a slot (see `slots.py`). A change assigns whole slots, so replaying it twice does no harm, and
undoing it is another change.

The review file holds these types as they are, so a field may be added but never renamed or removed.
"""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from msgspec import Meta, Struct

from inspector.backend.transcript.model import Status as Status
from inspector.backend.transcript.tiers import MAX_SECONDS, SECOND

Microseconds = Annotated[int, Meta(ge=-MAX_SECONDS * SECOND, le=MAX_SECONDS * SECOND)]
Row = Annotated[int, Meta(ge=0, lt=1 << 30)]
Text = Annotated[str, Meta(pattern=r"\S")]
TimingName = Literal["none", "source", "estimated", "edited"]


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
    """Another person's text for a stretch that we have corrected differently, kept until the user settles it."""

    start_us: Microseconds
    end_us: Microseconds
    mine: str
    theirs: str
    tier: str | None = None  # a tier of notes, or None for the speech
    speaker: str | None = None
    recording: str | None = None
    author: str | None = None  # of `theirs`
    came_from: str | None = None  # the name of the file that held it


Entries = tuple[Entry, ...]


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

    def __bool__(self) -> bool:
        return bool(self.slots) or any(each is not None for each in (self.tiers, self.dismissed, self.conflicts))

    def then(self, later: "Change") -> "Change":
        """The one change that does this and then the later one."""
        return Change(
            self.slots | later.slots,
            self.tiers if later.tiers is None else later.tiers,
            self.dismissed if later.dismissed is None else later.dismissed,
            self.conflicts if later.conflicts is None else later.conflicts,
        )


@dataclass
class Corrections:
    """All that the user has done to one transcript."""

    slots: dict[int, Entries] = field(default_factory=dict)
    tiers: tuple[str, ...] = ()
    dismissed: tuple[Dismissal, ...] = ()
    conflicts: tuple[Conflict, ...] = ()

    def copy(self) -> "Corrections":
        """One that later updates to this do not reach."""
        return replace(self, slots=dict(self.slots))

    def as_change(self) -> Change:
        """The change that makes all of them in an untouched transcript."""
        return Change(dict(self.slots), self.tiers, self.dismissed, self.conflicts)

    def without_unchanged(self, change: Change) -> Change:
        """The change without what already holds."""
        return Change(
            {slot: entries for slot, entries in change.slots.items() if entries != self.slots.get(slot)},
            None if change.tiers == self.tiers else change.tiers,
            None if change.dismissed == self.dismissed else change.dismissed,
            None if change.conflicts == self.conflicts else change.conflicts,
        )

    def update(self, change: Change) -> Change:
        """Take in a change, and return the one that undoes it."""
        reverse = Change(
            {slot: self.slots.pop(slot, None) for slot in change.slots},
            None if change.tiers is None else self.tiers,
            None if change.dismissed is None else self.dismissed,
            None if change.conflicts is None else self.conflicts,
        )
        self.slots.update((slot, entries) for slot, entries in change.slots.items() if entries is not None)
        self.tiers = self.tiers if change.tiers is None else change.tiers
        self.dismissed = self.dismissed if change.dismissed is None else change.dismissed
        self.conflicts = self.conflicts if change.conflicts is None else change.conflicts
        return reverse
