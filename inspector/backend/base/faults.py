"""Faults in the program itself, and the local log of them."""

import platform
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.version import VERSION

_LARGEST_LOG = 1_000_000  # bytes, past which it starts afresh


class UnexpectedError(InspectorError):
    """`details` locates the fault, and holds none of the user's text."""

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message)
        self.details = details

    @classmethod
    def of(cls, error: BaseException) -> "UnexpectedError":
        """The exception's own message is left out, as it may quote a transcript."""
        name = type(error).__name__
        versions = f"Token Inspector {VERSION}, Python {platform.python_version()}, {platform.system()}"
        details = f"{versions}\n{''.join(traceback.format_tb(error.__traceback__))}{name}"
        return cls(f"Something went wrong inside the program ({name}). Your files were not changed.", details)


def log_path() -> Path:
    import platformdirs  # not at the top: every worker process imports this module

    return platformdirs.user_log_path("token-inspector", appauthor=False) / "faults.log"


def record(error: UnexpectedError, log: Path) -> None:
    with suppress(OSError):  # the user is shown the details all the same
        log.parent.mkdir(parents=True, exist_ok=True)
        is_full = log.exists() and log.stat().st_size > _LARGEST_LOG
        with log.open("w" if is_full else "a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(f"{datetime.now().astimezone().isoformat(timespec='seconds')} {error.details}\n\n")
