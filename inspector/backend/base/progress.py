"""How long work tells whoever started it what it is doing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(activity: str, fraction: float | None = None) -> None:
    """Say what is being done and, where it is known, how much of it is finished."""
    reporter()(activity, fraction)


def reporter() -> Listener:
    """Whoever is listening now, for work that silences its own parts."""
    return _listener.get() or (lambda *_: None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    previous = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(previous)
