"""The history of a copy of the corrections, which says how it stands to any other copy.

Each window or script that edits makes one revision, with a random id, and counts its changes. Say that Ana's window
makes revision `a`, her folder is copied after three changes, and both copies are worked on:

    Ana's     {a: 9}          her window went on
    the copy  {a: 3, b: 2}    a second window made revision `b`

Neither contains the other, so both must be kept and mentioned. Both contain `{a: 3}`, their common ancestor, which
the copy gives by undoing `b`. No clock is asked: backups and sync programs make dates mean nothing.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from inspector.backend.corrections.entries import Change, Corrections
from inspector.backend.storage.review_file.schema import Ancestry, JournalLine, Merged, Revision, Update


def stamp_of(corrections: Corrections) -> str:
    """A digest that is the same just for equal corrections."""
    encoded = msgspec.json.encode(Update.of(corrections.as_change()))
    # msgspec omits a default only if it is that very object, which a string from another process is not.
    as_read = msgspec.json.decode(encoded, type=Update)
    return hashlib.sha256(msgspec.json.encode(as_read)).hexdigest()[:32]


def contains(later: Ancestry, earlier: Ancestry) -> bool:
    """Whether one copy is the other, or was made from it."""
    return all(later.get(revision, 0) >= count for revision, count in earlier.items())


def united(*ancestries: Ancestry) -> Ancestry:
    """The ancestry of a copy that has all that these have."""
    found: Ancestry = {}
    for ancestry in ancestries:
        for id, count in ancestry.items():
            found[id] = max(count, found.get(id, 0))
    return found


@dataclass
class History:
    """The revisions that led to some corrections, oldest first."""

    _revisions: list[Revision] = field(default_factory=list)
    _undo_last: Change | None = None  # kept as a change while the last revision still grows

    @classmethod
    def of(cls, revisions: Iterable[Revision]) -> "History":
        return cls(list(revisions))

    @property
    def revisions(self) -> list[Revision]:
        if self._undo_last is None:
            return list(self._revisions)
        return [*self._revisions[:-1], replace(self._revisions[-1], undo=Update.of(self._undo_last))]

    @property
    def ancestry(self) -> Ancestry:
        found: Ancestry = {}
        for revision in self._revisions:
            is_growing = self._undo_last is not None and revision is self._revisions[-1]
            if revision.undo is None and not is_growing:
                found = {}  # another program changed the text, and may have dropped any of what came before
            merged = revision.merged.ancestry if revision.merged else {}
            for id, count in (*merged.items(), (revision.id, revision.count)):
                found[id] = max(count, found.get(id, 0))
        return found

    def record(self, line: JournalLine, undo: Change) -> None:
        """Note a change that has just been made."""
        if self._revisions and self._revisions[-1].id == line.revision:
            last = self._revisions.pop()
            if self._undo_last is None:
                self._undo_last = last.undo.change() if last.undo else Change()
            self._revisions.append(replace(last, count=line.count, saved=line.saved))
            self._undo_last = undo.then(self._undo_last)
        else:
            self._revisions = [*self.revisions, Revision(line.revision, line.count, line.author, line.saved)]
            self._undo_last = undo

    def copy(self) -> "History":
        """One that later changes to this do not reach."""
        return History(list(self._revisions), self._undo_last)

    def record_merged(self, revision: str, ancestry: Ancestry) -> None:
        """Note all that the last revision has taken in from other copies, if it is this one. An undo may leave none."""
        if self._revisions and self._revisions[-1].id == revision:
            self._revisions[-1] = replace(self._revisions[-1], merged=Merged(ancestry) if ancestry else None)

    def record_unknown(self, corrections: Corrections) -> None:
        """Note corrections that came with no history. Their content names them, so all their copies agree."""
        self._revisions = [*self.revisions, Revision(stamp_of(corrections), 1)]
        self._undo_last = None


def common_ancestor(*copies: tuple[Corrections, History]) -> Corrections:
    """The last corrections that the copies had in common. Where they share none, the recogniser's text is the base."""
    histories = [history.revisions for _, history in copies]
    counts = [{each.id: each.count for each in revisions} for revisions in histories]
    for id in reversed(counts[0]):
        if not all(id in each for each in counts):
            continue
        shared = min(each[id] for each in counts)
        for (corrections, _), revisions, own in zip(copies, histories, counts, strict=True):
            if own[id] == shared and (found := _as_left_by(id, corrections, revisions)) is not None:
                return found
    return Corrections()


def _as_left_by(id: str, corrections: Corrections, revisions: list[Revision]) -> Corrections | None:
    """None if a later revision cannot be undone."""
    corrections = corrections.copy()
    for revision in reversed(revisions):
        if revision.id == id:
            return corrections
        if revision.undo is None:
            break
        corrections.update(revision.undo.change())
    return None
