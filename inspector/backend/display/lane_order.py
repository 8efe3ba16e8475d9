"""The order in which lanes are stacked, the keys by which they are hidden or resized, and their short names."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import takewhile

from inspector.backend.display.lanes import Lane

_MOST_WITH_WORDS = 2  # speakers whose words fit a compact timeline


def speaker_count(lanes: Sequence[Lane]) -> int:
    return sum(lane.role == "segments" for lane in lanes)


def stacked(lanes: Sequence[Lane]) -> list[int]:
    """The lanes' numbers from the top down. Tokens come after all the speakers, so as to push none out of view."""
    return sorted(range(len(lanes)), key=lambda number: lanes[number].role not in ("segments", "words"))


def lane_keys(lanes: Sequence[Lane]) -> list[str]:
    """All speakers' words share one key, and so do their tokens."""
    words = "words of a group" if speaker_count(lanes) > _MOST_WITH_WORDS else "words"

    def key(lane: Lane) -> str:
        if lane.role == "tier" or (lane.role == "segments" and lane.owner):
            return f"{lane.role}:{lane.owner}"
        return words if lane.role == "words" else lane.role

    return [key(lane) for lane in lanes]


def distinct_short_names(names: Sequence[str], shorten: Callable[[str], str]) -> list[str]:
    """Each name as `shorten` cuts it. Those that would then look alike show the part in which they differ."""
    short = {name: shorten(name) for name in names}
    for cut, count in Counter(short.values()).items():
        if count > 1:
            alike = [name for name in short if short[name] == cut]
            parts = [shorten(part) for part in _differing_parts(alike)]
            if len(set(parts)) < count:
                parts = [shorten(f"{number} {name}") for number, name in enumerate(alike, 1)]
            short.update(zip(alike, parts, strict=True))
    return [short[name] for name in names]


def _shared_length(names: list[str]) -> int:
    """How many letters they all begin with."""
    return len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))))


def _differing_parts(names: list[str]) -> list[str]:
    """With a few letters on either side, to know it by."""
    start = max(_shared_length(names) - 3, 0)
    tail = max(_shared_length([name[::-1] for name in names]) - 3, 0)
    return ["…" * bool(start) + name[start : len(name) - tail] + "…" * bool(tail) for name in names]
