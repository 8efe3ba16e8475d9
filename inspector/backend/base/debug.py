"""A switch for maintainers: `TOKEN_INSPECTOR_DEBUG=1` prints each worker's jobs, and whole tracebacks.

All of it goes to the standard error and none to the fault log, because an exception's message may quote a transcript.
"""

import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SWITCH = "TOKEN_INSPECTOR_DEBUG"


def trace(error: BaseException) -> None:
    """Print an exception with its message, and the one that it was raised in place of."""
    if _is_on():
        if error.__suppress_context__ and error.__context__ and not error.__cause__:  # hidden by `from None`
            trace(error.__context__)
        _log("".join(traceback.format_exception(error)).rstrip())


@contextmanager
def job(function: Callable[..., object]) -> Iterator[None]:
    """Print when a job starts, and how long it took."""
    if not _is_on():
        yield
        return
    name = getattr(function, "__qualname__", type(function).__name__)
    started = time.perf_counter()
    _log(f"{name} started")
    try:
        yield
    finally:
        _log(f"{name} ended after {time.perf_counter() - started:.3f} s")


def _is_on() -> bool:
    return os.environ.get(SWITCH, "") not in ("", "0")


def _log(message: str) -> None:
    print(f"debug [{os.getpid()}] {message}", file=sys.stderr, flush=True)
