"""Writing a review file and its journal. The caller has made sure that the place is ours."""

import os
import shutil
import stat
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from inspector.backend.base.files import fingerprint, sync_folder, write_atomically, writing_to
from inspector.backend.base.windows import once_free
from inspector.backend.storage.review_file.history import stamp_of
from inspector.backend.storage.review_file.names import JOURNAL_SUFFIX, journal_of, link_to
from inspector.backend.storage.review_file.patches import shortened
from inspector.backend.storage.review_file.saved import DiskState, Fingerprints, SavedReview
from inspector.backend.storage.review_file.schema import FORMAT, VERSION, JournalHead, JournalLine, Update
from inspector.backend.transcript.model_scores import consolidated

_LISTED_BY_LINES = {"conflicts", "heard", "corrections", "history", "exports", "alternatives", "model_scores"}


def append(saved: SavedReview, line: JournalLine, original_digest: str) -> None:
    """Add a change to the journal. It is quick at any size, and on the disk when it returns."""
    disk = saved.disk
    path = journal_of(saved.path)
    is_new = not disk.journal_length
    earlier = {} if is_new else disk.journalled
    data = msgspec.json.encode(shortened(line, earlier)) + b"\n"
    with writing_to(path):
        try:
            if is_new:
                _clear_journal(saved)
                head = JournalHead(FORMAT, VERSION, saved.source, original_digest, disk.ancestry)
                data = msgspec.json.encode(head) + b"\n" + data
            with path.open("xb" if is_new else "r+b") as out:
                if is_new:
                    _share_permissions(saved.path, path)
                out.seek(disk.journal_length)
                out.truncate()
                out.write(data)
                out.flush()
                os.fsync(out.fileno())
        finally:
            disk.seen = disk.seen._replace(journal=fingerprint(path))
        if is_new:
            sync_folder(path.parent)
    disk.journal_length += len(data)
    disk.journalled = earlier | line.change().slots
    disk.ancestry = disk.ancestry | {line.revision: line.count}


def compact(saved: SavedReview, last_check: Callable[[], object] = lambda: None) -> None:
    """Write the whole review file, after which it needs no journal."""
    write_atomically(saved.path, _file_bytes(saved), last_check)
    journal = saved.disk.seen.journal
    was_foreign = saved.disk.journal_is_foreign
    saved.disk = DiskState(Fingerprints(fingerprint(saved.path), journal), saved.history.ancestry)
    saved.disk.journal_is_foreign = was_foreign
    if fingerprint(journal_of(saved.path)) == journal:  # or another computer has just added to it
        with writing_to(journal_of(saved.path)):
            _clear_journal(saved)


def _file_bytes(saved: SavedReview) -> bytes:
    assert saved.original is not None, "the writer encodes it first"
    corrections = saved.corrections
    members = {
        "format": FORMAT,
        "version": VERSION,
        "stamp": stamp_of(corrections),
        "source": saved.source,
        "audio": link_to(saved.audio, saved.path.parent) if saved.audio else None,
        "tiers": corrections.tiers,
        "dismissed": corrections.dismissed,
        "conflicts": corrections.conflicts,
        "heard": corrections.heard,
        "corrections": Update.of(corrections.as_change()).corrections,
        "history": tuple(saved.history.revisions),
        "exports": saved.exports,
        "outside": corrections.outside,
        "alternatives": saved.alternatives,
        "model_scores": consolidated(corrections.model_scores),
    }
    encoded = {name: _encoded(name, saved.unknown.restored(name, value)) for name, value in members.items()}
    encoded |= saved.unknown.top_level
    lines = b"".join(b"\n " + msgspec.json.encode(name) + b": " + value + b"," for name, value in encoded.items())
    return b"".join([b"{", lines, b'\n "original": ', saved.original.data, b"\n}\n"])


def _encoded(name: str, value: Any) -> bytes:
    """An item to a line, so that people and version control can read the file."""
    if name not in _LISTED_BY_LINES or not value:
        return msgspec.json.encode(value)
    return b"[" + b",".join(b"\n  " + msgspec.json.encode(item) for item in value) + b"\n ]"


def _clear_journal(saved: SavedReview) -> None:
    """Free the journal's name. One with corrections that we lack is renamed, and never deleted."""
    path = journal_of(saved.path)
    if saved.disk.journal_is_foreign:
        with suppress(FileNotFoundError):
            once_free(lambda: path.rename(path.with_suffix(f".{uuid.uuid4().int % 10**8:08}{JOURNAL_SUFFIX}")))
    else:
        once_free(lambda: path.unlink(missing_ok=True))
    saved.disk.journal_is_foreign = False
    saved.disk.seen = saved.disk.seen._replace(journal=None)


def _share_permissions(review: Path, journal: Path) -> None:
    """A journal is as private, or as open to colleagues, as its review file."""
    with suppress(OSError):
        shutil.copymode(review, journal)
        journal.chmod(journal.stat().st_mode | stat.S_IWUSR)
