"""A new folder, which appears whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import cause_of, make_folder, sync_folder, writing_to
from inspector.backend.base.windows import once_free

_DRAFT_PREFIX = ".token-inspector-unfinished-"
_LOCK = "lock"  # held for as long as a draft is being written


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A hidden folder to fill, which then takes the name `path`. Nothing but an empty folder is ever replaced."""
    from filelock import FileLock

    with writing_to(path):
        target = Path(os.path.realpath(path))
        check_free(target, path)
        make_folder(target.parent)
        remove_abandoned(path)
        draft = target.with_name(_DRAFT_PREFIX + uuid.uuid4().hex[:12])
        content = draft / "content"
        content.mkdir(parents=True)
    lock = FileLock(draft / _LOCK, timeout=0)  # filelock would wait for ever on a drive that refuses locks
    try:
        with suppress(OSError, NotImplementedError):
            lock.acquire()
        yield content
        check_free(target, path)
        if target.is_dir():
            with suppress(OSError):  # some have no permissions
                shutil.copymode(target, content)
            target.rmdir()
        sync_folder(content)
        once_free(lambda: content.rename(target))
        sync_folder(target.parent)
    except OSError as error:
        raise InspectorError(f"{path} cannot be written: {cause_of(error)}. Choose another place.") from None
    finally:
        lock.release()
        shutil.rmtree(draft, ignore_errors=True)


def remove_abandoned(path: Path) -> None:
    """Remove the drafts that a crash or a cancelled job has left beside the place of a new folder."""
    from filelock import FileLock

    with suppress(OSError, ValueError):
        for draft in list(Path(os.path.realpath(path)).parent.glob(f"{_DRAFT_PREFIX}*")):
            with suppress(OSError, NotImplementedError):  # a lock that is held gives an OSError too
                with FileLock(draft / _LOCK, timeout=0):
                    pass
                shutil.rmtree(draft)


def write_file(path: Path, data: bytes) -> None:
    """Write a new file through to the disk, so that a power cut cannot leave it empty in a finished folder."""
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def check_free(target: Path, shown: Path) -> None:
    """Refuse a place at which a new folder would replace something."""
    if not os.path.lexists(target):
        return
    if not target.is_dir() or any(target.iterdir()):
        raise InspectorError(f"{shown} already exists, and is never replaced. Choose a new name.")
    if os.path.ismount(target) or target.samefile(os.curdir):
        raise InspectorError(f"{target} is in use. Name a new folder inside it.")
