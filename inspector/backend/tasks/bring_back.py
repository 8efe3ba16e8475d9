"""What the window asks a worker about work that was done elsewhere: in an export, or in other corrections."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import digest_of
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import Format
from inspector.backend.sharing.merging import merge_file
from inspector.backend.sharing.outside_changes import OutsideChange, changed_exports, unmerged_changes
from inspector.backend.sharing.sending import Sent, send
from inspector.backend.sharing.work import Work
from inspector.backend.storage.catalogue import absolute
from inspector.backend.storage.review_file.load import read_saved
from inspector.backend.storage.review_file.names import is_journal_name
from inspector.backend.storage.review_file.saved import Fingerprints
from inspector.backend.storage.store import Store
from inspector.backend.text.wording import listed


class Looks(NamedTuple):
    """For each file that may have something to merge, a value that changes when the file does."""

    exports: dict[Path, tuple[str, str]]  # the digests that it had and has
    copies: dict[Path, Fingerprints]


class OtherCorrections(NamedTuple):
    """A copy of the corrections with work that the open one lacks."""

    path: Path
    whose: str = ""  # as in "by Ana on 3 May 2026 at 14:05", or as much of that as the file says
    changes: tuple[str, ...] = ()  # what a merge would bring in
    can_merge: bool = True


class Unmerged(NamedTuple):
    """All the work that waits to be merged."""

    exports: tuple[OutsideChange, ...] = ()
    copies: tuple[OtherCorrections, ...] = ()


def looks_of(work: Work, store: Store, own: Path, copies: Sequence[Path]) -> Looks:
    """The files that may hold such work. It parses none, so it can be asked often and on a thread.

    `own` is the open review file. To the known `copies` come any that a sync program has made since.
    """
    found = store.finder().find(work.transcript.source.path).copies
    paths = (*copies, *(each.path for each in found if not each.is_journal))
    others = {path: Fingerprints.of(path) for path in map(absolute, paths) if path != absolute(own)}
    exports = {}
    for path in work.shared_files():
        last = work.last_seen_at(path)
        with suppress(InspectorError, OSError):
            if last and path.is_file() and (digest := digest_of(path)) != last.sha256:
                exports[path] = (last.sha256, digest)
    return Looks(exports, others)


def find_unmerged(work: Work, copies: Sequence[Path], known_to_differ: Sequence[Path]) -> Unmerged:
    """A copy that would bring nothing in is left out, unless it is known to differ."""
    known = set(map(absolute, known_to_differ))
    others = (_other_corrections(work, path, path in known) for path in copies)
    return Unmerged(tuple(changed_exports(work)), tuple(filter(None, others)))


def export_unless_changed(
    work: Work, path: Path, format: Format, options: ExportOptions, given_up: OutsideChange | None
) -> Sent | OutsideChange:
    """Export, or name the outside changes that this would overwrite. The user has agreed to lose `given_up`."""
    change = unmerged_changes(work, path)
    if change and change != given_up:
        return change
    return send(work, path, format, options, overwrite=True)


def _other_corrections(work: Work, path: Path, is_known: bool) -> OtherCorrections | None:
    try:
        merged = merge_file(work, path)
    except InspectorError:
        return OtherCorrections(path, _whose(work, path), can_merge=False) if is_known else None
    if work.corrections.without_unchanged(merged.change).slots or merged.conflicts:
        return OtherCorrections(path, _whose(work, path), merged.changes)
    # With no change at all, it is a part of a copy that has been merged.
    return OtherCorrections(path, _whose(work, path)) if is_known and merged.change else None


def _whose(work: Work, path: Path) -> str:
    if is_journal_name(path):
        return ""
    try:
        saved = read_saved(path)
    except InspectorError:
        return ""
    ours = work.corrections.slots
    theirs = (entries for slot, entries in saved.corrections.slots.items() if entries != ours.get(slot))
    authors = dict.fromkeys(entry.author for entries in theirs for entry in entries if entry.author)
    parts = [f"by {listed(authors, 3)}"] if authors else []
    revisions = saved.history.revisions
    if revisions and revisions[-1].saved:
        with suppress(ValueError, OverflowError, OSError):
            time = datetime.fromisoformat(revisions[-1].saved).astimezone()
            parts.append(f"on {time.day} {time:%b %Y} at {time:%H:%M}")
    return " ".join(parts)
