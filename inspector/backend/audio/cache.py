"""Decoded copies of recordings that cannot be read directly, kept up to a limit."""

import hashlib
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from inspector.backend.audio.samples import decoded_folder, probe
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import make_folder
from inspector.backend.base.windows import once_free

CAP_BYTES = 4 << 30
_READING = 2  # another number once the same file would give other sound, so that nothing older is used
_ABANDONED_S = 600  # a draft that nobody has written to for this long was left by a cancelled job


def folder() -> Path:
    """Where the copies are kept."""
    return decoded_folder()


def place_for(source: Path) -> Path:
    """Where a recording's copy belongs. It is another place once the recording changes."""
    status = source.stat()
    identity = os.fsencode(source.resolve()) + f"\0{status.st_size}\0{status.st_mtime_ns}\0{_READING}".encode()
    return folder() / f"{hashlib.sha256(identity).hexdigest()[:32]}.flac"


def copy_of(source: Path) -> Path | None:
    """A recording's decoded copy, if there is a whole one."""
    try:
        os.utime(place := place_for(source))  # the copy that was used longest ago goes first
        return None if probe(place).missing_us else place  # a copy that is cut off is made again
    except (OSError, InspectorError):
        return None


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
        once_free(lambda: draft.replace(place))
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
