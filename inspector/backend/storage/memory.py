"""What a review remembers of its past: its history, and what it has exported."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from inspector.backend.corrections.entries import Ancestry, Corrections, Export
from inspector.backend.storage.review_file.history import History
from inspector.backend.storage.review_file.schema import Origin

_KEPT_FOR_A_PATH = 2  # the export before the last may still be open in ELAN, and be saved over it


class Memory(NamedTuple):
    """A review's past at one moment. It shares nothing with the writer, so it can go to another process."""

    origin: Origin
    corrections: Corrections  # those that `history` leads to
    history: History
    ancestry: Ancestry
    exports: tuple[Export, ...]  # oldest first, with absolute paths


def with_exports(exports: Iterable[Export], more: Iterable[Export]) -> tuple[Export, ...]:
    """The exports of both, each once and the oldest first. Only the last ones to each path are kept."""
    unique = {each.id or each.sha256: each for each in (*exports, *more)}
    seen = Counter[str]()
    kept = []
    oldest_first = sorted(unique.values(), key=lambda each: each.saved or "")
    for export in reversed(oldest_first):
        seen[export.path] += 1
        if seen[export.path] <= _KEPT_FOR_A_PATH:
            kept.append(export)
    return tuple(reversed(kept))
