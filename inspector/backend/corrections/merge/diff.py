"""What one side did to the units of the base, and what two sides did together."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

from inspector.backend.corrections.merge.units import Unit


class Hunk(NamedTuple):
    """Units of the base, and those that a side has in their place. Either may be none."""

    old: range
    new: range


class Diff:
    """How a side's units follow from the base's."""

    def __init__(self, base: Sequence[Unit], side: Sequence[Unit]) -> None:
        self.hunks: list[Hunk] = []
        # The unit that each stands for, if only roughly. One that was inserted or deleted has none.
        self.in_base: list[int | None] = [None] * len(side)
        self.in_side: list[int | None] = [None] * len(base)
        old = 0
        new = 0
        blocks = Indel.opcodes([unit.text for unit in base], [unit.text for unit in side]).as_matching_blocks()
        for block in blocks:  # the last is empty, and stands at the end of both
            if old < block.a or new < block.b:
                for hunk in _in_parts(Hunk(range(old, block.a), range(new, block.b)), base, side):
                    self._add(hunk)
            old = block.a + block.size
            new = block.b + block.size
            self.in_base[block.b : new] = range(block.a, old)
            self.in_side[block.a : old] = range(block.b, new)

    def count_as_edited(self, units: set[int]) -> None:
        """Treat these units of the side as if they had been typed again, with whatever the other side put between."""
        edited = {at for hunk in self.hunks for at in hunk.new}
        same = [(self.in_base[at], at) for at in units - edited]
        hunks = [*self.hunks, *(Hunk(range(old, old + 1), range(at, at + 1)) for old, at in same if old is not None)]
        self.hunks = []
        for hunk in sorted(hunks, key=lambda each: (each.old.start, each.new.start, each.old.stop)):
            last = self.hunks[-1] if self.hunks else None
            if last and last.old.stop == hunk.old.start and {last.new.stop - 1, hunk.new.start} <= units:
                self.hunks[-1] = Hunk(range(last.old.start, hunk.old.stop), range(last.new.start, hunk.new.stop))
            else:
                self.hunks.append(hunk)

    def _add(self, hunk: Hunk) -> None:
        self.hunks.append(hunk)
        old, new = hunk
        if old and new:
            self.in_base[new.start : new.stop] = [old[at * len(old) // len(new)] for at in range(len(new))]
            self.in_side[old.start : old.stop] = [new[at * len(new) // len(old)] for at in range(len(old))]


def counterparts(base: Sequence[Unit], side: Sequence[Unit]) -> Sequence[int | None]:
    """For each unit of a side, the one of the base that it stands for."""
    return [0] if len(base) == len(side) == 1 else Diff(base, side).in_base


def _in_parts(hunk: Hunk, base: Sequence[Unit], side: Sequence[Unit]) -> Iterator[Hunk]:
    """A hunk cut at the ends of segments that both have, and into single words where as many stand as stood."""
    if len(hunk.old) == len(hunk.new) == 1 and (base[hunk.old.start].gap is None) == (side[hunk.new.start].gap is None):
        yield hunk
        return
    old_cuts = _segment_starts(base, hunk.old)
    new_cuts = _segment_starts(side, hunk.new)
    if len(old_cuts) != len(new_cuts):
        old_cuts = new_cuts = []
    olds = pairwise([hunk.old.start, *old_cuts, hunk.old.stop])
    news = pairwise([hunk.new.start, *new_cuts, hunk.new.stop])
    for old_edges, new_edges in zip(olds, news, strict=True):
        old = range(*old_edges)
        new = range(*new_edges)
        if len(old) == len(new):
            yield from (Hunk(range(one, one + 1), range(two, two + 1)) for one, two in zip(old, new, strict=True))
        else:
            yield Hunk(old, new)


def _segment_starts(units: Sequence[Unit], stretch: range) -> list[int]:
    return [at for at in range(max(stretch.start, 1), min(stretch.stop + 1, len(units))) if units[at].gap is None]


class Region(NamedTuple):
    """A stretch of the base, and what each side has there."""

    base: range
    mine: range
    theirs: range
    is_my_edit: bool = False
    is_their_edit: bool = False


def regions(length: int, mine: Diff, theirs: Diff) -> Iterator[Region]:
    """The base from end to end. Hunks that overlap share a region, and those that only touch do not."""
    done = 0
    my_place = 0
    their_place = 0
    for old, my_hunks, their_hunks in _overlapping(mine.hunks, theirs.hunks):
        if kept := old.start - done:
            yield Region(range(done, old.start), _run(my_place, kept), _run(their_place, kept))
        my_units = _run(my_place + kept, len(old) + _growth(my_hunks))
        their_units = _run(their_place + kept, len(old) + _growth(their_hunks))
        yield Region(old, my_units, their_units, bool(my_hunks), bool(their_hunks))
        done = old.stop
        my_place = my_units.stop
        their_place = their_units.stop
    if kept := length - done:
        yield Region(range(done, length), _run(my_place, kept), _run(their_place, kept))


def _overlapping(mine: list[Hunk], theirs: list[Hunk]) -> list[tuple[range, list[Hunk], list[Hunk]]]:
    """Runs of hunks that overlap or insert at one point: the base that they cover, and each side's hunks."""
    tagged = [*((hunk, True) for hunk in mine), *((hunk, False) for hunk in theirs)]
    runs: list[tuple[range, list[Hunk], list[Hunk]]] = []
    for hunk, is_mine in sorted(tagged, key=lambda each: (each[0].old.start, each[0].old.stop)):
        if not runs or not (hunk.old.start < runs[-1][0].stop or hunk.old.stop == runs[-1][0].start):
            runs.append((hunk.old, [], []))
        old, my_hunks, their_hunks = runs[-1]
        (my_hunks if is_mine else their_hunks).append(hunk)
        runs[-1] = range(old.start, max(old.stop, hunk.old.stop)), my_hunks, their_hunks
    return runs


def _run(start: int, length: int) -> range:
    return range(start, start + length)


def _growth(hunks: list[Hunk]) -> int:
    return sum(len(hunk.new) - len(hunk.old) for hunk in hunks)
