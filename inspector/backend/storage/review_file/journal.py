"""Reading a journal, and deciding whether it belongs on top of a review file."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import Fingerprint, fingerprint, read_bytes
from inspector.backend.corrections.entries import Change
from inspector.backend.storage.review_file.decoding import refusing_damage, version_of
from inspector.backend.storage.review_file.history import contains
from inspector.backend.storage.review_file.patches import in_full
from inspector.backend.storage.review_file.saved import SavedReview
from inspector.backend.storage.review_file.schema import Ancestry, Correction, JournalHead, JournalHeadV1, JournalLine


@dataclass(frozen=True)
class Journal:
    """The latest changes, a line for each."""

    path: Path
    head: JournalHead | JournalHeadV1
    lines: list[JournalLine]
    stored_lines: list[bytes]
    length: int  # of its whole lines; a kill may have left half of one more
    seen: Fingerprint | None  # just before it was read

    @property
    def id(self) -> str:
        """What stands for it in the ancestry of a copy into which it has been merged."""
        return hashlib.sha256(b"\n".join(self.stored_lines)).hexdigest()[:32]

    def change(self) -> Change:
        """All its lines as one."""
        whole = Change()
        for line in self.lines:
            whole = whole.then(line.change())
        return whole

    def lines_in(self, ancestry: Ancestry) -> int | None:
        """How many of its lines lead to just that state, or None if it never passes through it."""
        if isinstance(self.head, JournalHeadV1):
            return None
        reached = dict(self.head.extends)
        for done, line in enumerate(self.lines):
            if reached == ancestry:
                return done
            reached[line.revision] = line.count
        return len(self.lines) if reached == ancestry else None

    def adds_to(self, saved: SavedReview) -> bool:
        """Whether it holds a correction that a copy neither has nor has improved on."""
        if self.id in saved.history.ancestry:
            return False
        if isinstance(self.head, JournalHead):
            own = {line.revision: line.count for line in self.lines}
            if contains(saved.history.ancestry, own):
                return False
        return bool(saved.corrections.without_unchanged(self.change()))

    def replay(self, saved: SavedReview, skipped: int = 0) -> None:
        """Make its changes, and count it as a part of that copy."""
        for line, stored in zip(self.lines[skipped:], self.stored_lines[skipped:], strict=True):
            undo = saved.corrections.update(line.change())
            if isinstance(self.head, JournalHead):
                saved.history.record(line, undo)
            if whole := msgspec.json.decode(stored, type=dict[str, msgspec.Raw]).get("corrections"):
                saved.unknown.note("corrections", whole, msgspec.json.decode(whole, type=tuple[Correction, ...]))
        if isinstance(self.head, JournalHead):
            saved.disk.journal_length = self.length
        else:
            saved.disk.needs_rewrite = True  # our lines cannot follow those of version 1


def read_journal(path: Path) -> Journal | None:
    """None if there is none, or if a kill left it without one whole line."""
    seen = fingerprint(path)
    try:
        data = read_bytes(path)
    except InspectorError:
        if fingerprint(path):
            raise
        return None
    whole = data[: data.rfind(b"\n") + 1]
    if not whole:
        return None
    first, *stored = whole.splitlines()
    if stored and b"\0" in stored[-1]:  # a power cut can leave zeros where the last line should be
        whole = whole[: whole.rfind(stored.pop())]
    stored = [line for line in stored if line]
    with refusing_damage(path):
        head: JournalHead | JournalHeadV1
        if version_of(first, path) == 1:
            head = msgspec.json.decode(first, type=JournalHeadV1)
        else:
            head = msgspec.json.decode(first, type=JournalHead)
        lines = in_full([msgspec.json.decode(line, type=JournalLine) for line in stored])
        if isinstance(head, JournalHead) and not all(line.revision.strip() for line in lines):
            raise ValueError("a line names no revision")
    return Journal(path, head, lines, stored, len(whole), seen)
