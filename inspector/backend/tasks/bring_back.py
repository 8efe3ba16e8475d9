"""What the window asks a worker about work that was done elsewhere: in an export, or in other corrections."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import Format
from inspector.backend.sharing.merging import merge_file
from inspector.backend.sharing.outside_changes import OutsideChange, changed_exports, unmerged_changes
from inspector.backend.sharing.reading_back import digest_of
from inspector.backend.sharing.sending import Sent, send
from inspector.backend.sharing.work import Work
from inspector.backend.storage.review_file.load import read_saved
from inspector.backend.storage.review_file.names import is_journal_name
from inspector.backend.storage.review_file.saved import Fingerprints
from inspector.backend.text.wording import listed

Looks = dict[Path, Hashable]  # for each file, a value that changes when it does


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


def looks_of(work: Work, copies: Sequence[Path]) -> Looks:
    """The files that may hold such work. It parses none, so it can be asked often and on a thread."""
    looks: Looks = {path: Fingerprints.of(path) for path in copies}
    for path in work.shared_files():
        last = work.last_seen_at(path)
        with suppress(InspectorError, OSError):
            if last and path.is_file() and (digest := digest_of(path)) != last.sha256:
                looks[path] = (last.sha256, digest)
    return looks


def find_unmerged(work: Work, copies: Sequence[Path], known_to_differ: Sequence[Path]) -> Unmerged:
    """A copy that would bring nothing in is left out, unless it is known to differ."""
    found = (_other_corrections(work, path) for path in copies)
    others = tuple(each for each in found if each.changes or each.path in known_to_differ)
    return Unmerged(tuple(changed_exports(work)), others)


def export_unless_changed(
    work: Work, path: Path, format: Format, options: ExportOptions, given_up: OutsideChange | None
) -> Sent | OutsideChange:
    """Export, or name the outside changes that this would overwrite. The user has agreed to lose `given_up`."""
    change = unmerged_changes(work, path)
    if change and change != given_up:
        return change
    return send(work, path, format, options, overwrite=True)


def _other_corrections(work: Work, path: Path) -> OtherCorrections:
    whose = _whose(work, path)
    try:
        merged = merge_file(work, path)
    except InspectorError:
        return OtherCorrections(path, whose, can_merge=False)
    return OtherCorrections(path, whose, merged.changes)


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
