"""Faults in the program itself, and the local log of them."""

import platform
import traceback
from datetime import datetime
from pathlib import Path

from inspector.backend.base import debug
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.folders import log_folder
from inspector.backend.base.version import VERSION

_LARGEST_LOG = 1_000_000  # bytes, past which it starts afresh


class UnexpectedError(InspectorError):
    """A bug in the program. `details` locates it, and holds none of the user's text."""

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message)
        self.details = details

    @classmethod
    def of(cls, error: BaseException) -> "UnexpectedError":
        """The fault for any exception. The exception's own message is left out, as it may quote a transcript."""
        debug.trace(error)
        name = type(error).__name__
        versions = f"Token Inspector {VERSION}, Python {platform.python_version()}, {platform.system()}"
        details = f"{versions}\n{''.join(traceback.format_tb(error.__traceback__))}{name}"
        return cls(f"Something went wrong inside the program ({name}). Your files were not changed.", details)


def log_path() -> Path:
    """The file in which faults are recorded."""
    return log_folder() / "faults.log"


def record(error: UnexpectedError, log: Path) -> bool:
    """Add a fault to the log. False if the log cannot be written."""
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        is_full = log.exists() and log.stat().st_size > _LARGEST_LOG
        with log.open("w" if is_full else "a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(f"{datetime.now().astimezone().isoformat(timespec='seconds')} {error.details}\n\n")
    except OSError:
        return False
    return True
