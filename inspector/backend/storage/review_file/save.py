"""Writing a review file and its journal, and never over what someone else has written there."""

import os
import uuid
from pathlib import Path

import msgspec
from msgspec.structs import replace

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import sync_folder, write_atomically, writing_to
from inspector.backend.corrections.entries import Change, Corrections
from inspector.backend.storage.review_file.load import Journal, Saved, fingerprint, fingerprints, read_saved
from inspector.backend.storage.review_file.schema import (
    FORMAT,
    VERSION,
    JournalHead,
    Update,
    journal_of,
    link_to,
    review_bytes,
)


class ChangedOnDiskError(InspectorError):
    """Another window or a sync program has written other corrections to the same place."""


def moved(saved: Saved, path: Path, shape: str) -> Saved:
    """An empty place for the same source."""
    return Saved(path, shape, replace(saved.source, path=link_to(saved.source_path, path.parent)))


def append(saved: Saved, change: Change) -> None:
    """Quick at any size, and on the disk when it returns."""
    _verify(saved)
    path = journal_of(saved.path)
    journal = saved.journal
    line = msgspec.json.encode(Update.of(change)) + b"\n"
    with writing_to(path):
        if journal is None:
            _set_aside(saved)
            journal = Journal(uuid.uuid4().hex, 0)
            line = msgspec.json.encode(JournalHead(FORMAT, VERSION, saved.stamp, journal.stamp)) + b"\n" + line
        try:
            with path.open("r+b" if saved.journal else "xb") as out:
                out.seek(journal.length)
                out.truncate()
                out.write(line)
                out.flush()
                os.fsync(out.fileno())
        finally:
            saved.seen = saved.seen[0], fingerprint(path)
        if not saved.journal:
            sync_folder(path.parent)
    saved.journal = Journal(journal.stamp, journal.length + len(line))
    saved.corrections.update(change)


def fold(saved: Saved, original: bytes, audio: Path | None) -> None:
    """Write the whole file, with what the journal held."""
    _verify(saved)
    _write(saved, saved.corrections, original, audio, check=True)


def replace_whole(saved: Saved, corrections: Corrections, original: bytes, audio: Path | None) -> None:
    """At a place that the user has chosen, and has agreed to replace if it was taken."""
    saved.seen = fingerprints(saved.path)
    _write(saved, corrections.copy(), original, audio, check=False)


def _write(saved: Saved, corrections: Corrections, original: bytes, audio: Path | None, check: bool) -> None:
    stamp = saved.journal.stamp if saved.journal else uuid.uuid4().hex
    data = review_bytes(
        stamp, saved.source, link_to(audio, saved.path.parent) if audio else None, corrections, original
    )
    write_atomically(saved.path, data, last_check=lambda: _verify(saved) if check else None)
    saved.stamp = stamp
    saved.corrections = corrections
    saved.audio = audio
    saved.seen = fingerprint(saved.path), saved.seen[1]
    with writing_to(journal_of(saved.path)):
        if not saved.journal:
            _set_aside(saved)
        elif fingerprint(journal_of(saved.path)) == saved.seen[1]:
            journal_of(saved.path).unlink(missing_ok=True)
    saved.journal = None
    saved.seen = (saved.seen[0], None)


def _set_aside(saved: Saved) -> None:
    """A journal that is not ours belongs to another version of the file. It is never deleted."""
    path = journal_of(saved.path)
    if (found := fingerprint(path)) and found[0]:
        path.rename(path.with_suffix(f".{uuid.uuid4().hex[:8]}.journal"))
    elif found:
        path.unlink()


def _verify(saved: Saved) -> None:
    """Files that were only touched, or folded by another window, are still ours."""
    if fingerprints(saved.path) == saved.seen:
        return
    try:
        found = read_saved(saved.path)[0]
    except InspectorError:
        found = None
    if not found or found.corrections != saved.corrections or found.source.sha256 != saved.source.sha256:
        raise ChangedOnDiskError(f"{saved.path.name} was changed or removed by another window or program.")
    saved.stamp = found.stamp
    saved.journal = found.journal
    saved.seen = found.seen
