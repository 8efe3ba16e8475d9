"""Reading a review file, with its journal replayed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np

from inspector.backend.base.errors import EncodingNeededError, InspectorError
from inspector.backend.base.files import read_bytes, read_text
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import corrected
from inspector.backend.corrections.entries import Corrections
from inspector.backend.storage.review_file.original_columns import decode_original
from inspector.backend.storage.review_file.schema import (
    FORMAT,
    VERSION,
    Contents,
    JournalHead,
    Origin,
    Update,
    Version,
    followed,
    journal_of,
)
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW

V = TypeVar("V", bound=Version)
Fingerprint = tuple[int, int] | None  # a file's size and time, or None if there is none


class Journal(NamedTuple):
    stamp: str
    length: int  # of its whole lines; a kill may have left half of one more


@dataclass
class Saved:
    """What is on disk at one place, as far as a writer needs to know."""

    path: Path
    stamp: str
    source: Origin
    corrections: Corrections = field(default_factory=Corrections)
    audio: Path | None = None
    journal: Journal | None = None
    seen: tuple[Fingerprint, Fingerprint] = (None, None)  # the review file and the journal
    warnings: list[str] = field(default_factory=list)

    @property
    def source_path(self) -> Path:
        return followed(self.source.path, self.path.parent)

    @property
    def has_file(self) -> bool:
        return self.seen[0] is not None


def fingerprint(path: Path) -> Fingerprint:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


def fingerprints(review: Path) -> tuple[Fingerprint, Fingerprint]:
    return fingerprint(review), fingerprint(journal_of(review))


def read_review(path: Path) -> Corrected:
    saved, original = read_saved(path)
    transcript = with_corrections(read_original(saved, original), saved)
    return replace(transcript, path=path).without_replaced_tokens()


def read_saved(path: Path) -> tuple[Saved, msgspec.Raw]:
    """The corrections, and the original not yet decoded."""
    seen = fingerprints(path)
    journal = _journal_bytes(path)  # first, or a window that folds it in meanwhile would hide it from us
    with _refusing(path):
        contents = _versioned(read_text(path), Contents, path)
        saved = Saved(path, contents.stamp, contents.source, seen=seen)
        saved.audio = followed(contents.audio, path.parent) if contents.audio else None
        saved.corrections.update(
            Update(corrections=contents.corrections, tiers=contents.tiers, dismissed=contents.dismissed).change()
        )
    _replay(journal, saved)
    return saved, contents.original


def read_first_journal(path: Path, source: Origin, shape: str) -> Saved:
    """Where there is no review file yet, a kill may still have left the first corrections in its journal."""
    saved = Saved(path, shape, source, seen=fingerprints(path))
    _replay(_journal_bytes(path), saved)
    return saved


def read_original(saved: Saved, original: msgspec.Raw) -> Transcript:
    with _refusing(saved.path):
        return decode_original(original, saved.source_path)


def with_corrections(original: Transcript, saved: Saved) -> Corrected:
    with _refusing(saved.path):
        _check(original, saved.corrections)
    transcript = corrected(original, saved.corrections)
    return replace(transcript, audio=saved.audio, warnings=[*original.warnings, *saved.warnings])


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, msgspec.DecodeError, RecursionError, EncodingNeededError) as error:
        cause = "it is not UTF-8" if isinstance(error, EncodingNeededError) else str(error)
        cause = cause.replace("`", "").replace(" - at $.", ", at ")
        raise InspectorError(
            f"{path.name} is damaged or cut off ({cause[:1].lower()}{cause[1:200]}), and was left as it is. "
            "Restore it from a backup, or mend it in a text editor."
        ) from None


def _versioned(data: str | bytes, shape: type[V], path: Path) -> V:
    found = msgspec.json.decode(data, type=Version)
    if found.format != FORMAT or found.version < 1:
        raise ValueError("it does not start as a review file does")
    if found.version > VERSION:
        raise InspectorError(
            f"{path.name} was saved by a newer Token Inspector, in version {found.version} of the format, and was left "
            f"as it is. This one reads up to version {VERSION}: update it."
        )
    return msgspec.json.decode(data, type=shape)


def _journal_bytes(review: Path) -> bytes:
    try:
        return read_bytes(journal_of(review))
    except InspectorError:
        if fingerprint(journal_of(review)):
            raise
        return b""


def _replay(data: bytes, saved: Saved) -> None:
    whole = data[: data.rfind(b"\n") + 1]
    path = journal_of(saved.path)
    if not whole:
        return
    first, *lines = whole.splitlines()
    with _refusing(path):
        head = _versioned(first, JournalHead, path)
        if saved.stamp not in (head.extends, head.stamp):
            saved.warnings.append(
                f"{path.name} holds corrections to another version of {saved.path.name}, perhaps one that a sync "
                "program replaced. They are not shown here, and the journal is kept."
            )
            return
        # A power cut can leave zeros where the last line should be.
        if lines and b"\0" in lines[-1]:
            whole = whole[: whole.rfind(lines.pop())]
        for line in filter(None, lines):
            saved.corrections.update(msgspec.json.decode(line, type=Update).change())
    saved.journal = Journal(head.stamp, len(whole))


def _check(original: Transcript, corrections: Corrections) -> None:
    """That the corrections suit the original, so that a damaged number cannot put a word in the wrong place."""
    last = NO_ROW
    recordings = {None, *original.recordings}
    count = len(original.segments)
    edges = original.words.segment.searchsorted(np.arange(count + 2, dtype=np.int32)).tolist()
    for slot, entries in sorted(corrections.slots.items()):
        if slot > 2 * count:
            raise ValueError(f"it corrects segment {slot // 2}, and has only {count}")
        for entry in entries:
            if not entry.text:
                if entry.words or len(entries) > 1 or not slot % 2 or last >= edges[slot // 2]:
                    raise ValueError(f"a correction at segment {slot // 2} has no text")
                continue
            if not entry.words:
                raise ValueError(f"“{entry.text[:40]}” has no words")
            if "".join(entry.text.split()) != "".join(part for word in entry.words for part in word.text.split()):
                raise ValueError(f"the words of “{entry.text[:40]}” do not spell it")
            if entry.recording not in recordings or (entry.through or 0) > max(count - 1, 0):
                raise ValueError(f"“{entry.text[:40]}” refers to a recording or segment that is not there")
            for word in entry.words:
                if word.original is None:
                    continue
                if not last < word.original < len(original.words) or original.words.text(word.original) != word.text:
                    raise ValueError(f"“{word.text[:40]}” is not the recogniser's word {word.original}")
                home = 2 * int(original.words.segment[word.original]) + 1
                if home != slot and not all(
                    each in corrections.slots for each in range(min(home, slot) | 1, max(home, slot) + 1, 2)
                ):
                    raise ValueError(f"the recogniser's word {word.original} is used twice")
                last = word.original
