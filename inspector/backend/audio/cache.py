"""Decoded copies of recordings that cannot be read directly, kept up to a limit."""

import hashlib
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from inspector.backend.audio.samples import AudioReader, decoded_folder
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import make_folder

CAP_BYTES = 4 << 30
_ABANDONED_S = 600  # a draft that nobody has written to for this long was left by a cancelled job


def folder() -> Path:
    """Where the copies are kept."""
    return decoded_folder()


def place_for(source: Path) -> Path:
    """Another place once the source changes."""
    status = source.stat()
    identity = os.fsencode(source.resolve()) + f"\0{status.st_size}\0{status.st_mtime_ns}".encode()
    return folder() / f"{hashlib.sha256(identity).hexdigest()[:32]}.flac"


def copy_of(source: Path) -> Path | None:
    try:
        os.utime(place := place_for(source))  # the copy that was used longest ago goes first
        with AudioReader(place) as reader:  # a damaged copy is made again, and a cut shows only at its end
            reader.read(reader.info.frames - 1, reader.info.frames)
    except (OSError, InspectorError):
        return None
    return place


@contextmanager
def adding(place: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes its place only once it is whole."""
    make_folder(place.parent)
    draft = place.with_name(f"{uuid.uuid4().hex}.part")
    try:
        trim(place)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(place)
        trim(place)
    except (OSError, RuntimeError):
        raise InspectorError(
            f"The decoded sound cannot be written in {place.parent}. Free some space, or convert the recording to WAV."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def trim(keep: Path) -> None:
    """`keep` stays, even if it alone is over the limit."""
    copies = []
    for path in keep.parent.iterdir():
        with suppress(OSError):
            status = path.stat()
            if path.suffix == ".flac":
                copies.append((path != keep, -status.st_mtime_ns, status.st_size, path))
            elif path.suffix == ".part" and time.time() - status.st_mtime > _ABANDONED_S:
                path.unlink()
    total = 0
    for may_go, _, size, path in sorted(copies):
        total += size
        if may_go and total > CAP_BYTES:
            with suppress(OSError):
                path.unlink()
