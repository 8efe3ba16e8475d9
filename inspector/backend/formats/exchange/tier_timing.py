"""How one tier's times relate to those of others."""

from bisect import bisect_right

from inspector.backend.formats.exchange.source_tier import Item

_STEPS_A_SECOND = 100  # edges this close count as one


class Timetable:
    """When the first speaker talks, and where the items of any speaker start and end."""

    def __init__(self, first: list[Item]) -> None:
        self._first_starts, self._first_ends = _edges(first)
        self._starts: set[int] = set()
        self._ends: set[int] = set()
        self._turn_starts: list[float] = []
        self._turn_ends: list[float] = []
        self._talk_before = [0.0]  # for each turn, and after the last
        for start, end in sorted(map(_span, first)):
            start = max([start, *self._turn_ends[-1:]])
            if end > start:
                self._turn_starts.append(start)
                self._turn_ends.append(end)
                self._talk_before.append(self._talk_before[-1] + end - start)

    def add_edges(self, items: list[Item]) -> None:
        """Count a speaker's items among those that others are compared with."""
        starts, ends = _edges(items)
        self._starts |= starts
        self._ends |= ends

    def shared_edges(self, items: list[Item]) -> float:
        """The share of their edges that the speakers have too or, if more, of the first speaker's that they have."""
        starts, ends = _edges(items)
        of_theirs = _share(starts, ends, self._starts, self._ends)
        return max(of_theirs, _share(self._first_starts, self._first_ends, starts, ends))

    def overlap(self, items: list[Item]) -> float:
        """The time that they share with the first speaker, as a share of theirs or, if less, of that speaker's."""
        shared = sum(self._talk_until(end) - self._talk_until(start) for start, end in map(_span, items))
        return shared / (min(_duration(items), self._talk_before[-1]) or 1)

    def _talk_until(self, time: float) -> float:
        begun = bisect_right(self._turn_starts, time)
        still_to_come = max(self._turn_ends[begun - 1] - time, 0) if begun else 0
        return self._talk_before[begun] - still_to_come


def letters_a_second(items: list[Item]) -> float:
    """How much text the items have for their time."""
    return sum(len(item.text) for item in items) / (_duration(items) or 1)


def _span(item: Item) -> tuple[float, float]:
    return item.start or 0, item.end or 0


def _duration(items: list[Item]) -> float:
    return sum(max(end - start, 0) for start, end in map(_span, items))


def _edges(items: list[Item]) -> tuple[set[int], set[int]]:
    spans = list(map(_span, items))
    return {_step(start) for start, _ in spans}, {_step(end) for _, end in spans}


def _step(time: float) -> int:
    return round(time * _STEPS_A_SECOND)


def _share(starts: set[int], ends: set[int], other_starts: set[int], other_ends: set[int]) -> float:
    return (len(starts & other_starts) + len(ends & other_ends)) / (len(starts) + len(ends))
