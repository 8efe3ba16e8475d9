"""The fewest edits that turn the reference into the hypothesis."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from itertools import accumulate
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from inspector.backend.analysis.scoring.orthography import bare
from inspector.backend.analysis.scoring.units import Units
from inspector.backend.transcript.tiers import NO_ROW, Indexes, Mask

_MOST_PAIRINGS = 100_000  # that are tried in one run of errors


class Verdict(IntEnum):
    CORRECT = 0
    SUBSTITUTION = 1
    DELETION = 2
    INSERTION = 3


@dataclass(frozen=True, eq=False)
class Alignment:
    """A `column` holds a unit of each side, or of only one."""

    units: Units
    reference: Indexes  # for each column its unit, or NO_ROW
    hypothesis: Indexes
    verdict: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.verdict)

    @cached_property
    def keys(self) -> tuple[Indexes, Indexes]:
        sides = (self.units.reference, self.reference), (self.units.hypothesis, self.hypothesis)
        one, other = (np.append(side.key, NO_ROW).astype(np.int32)[unit] for side, unit in sides)
        return one, other

    @cached_property
    def group(self) -> Indexes:
        one = np.append(self.units.reference.group, NO_ROW)[self.reference]
        group: Indexes = np.maximum(one, np.append(self.units.hypothesis.group, NO_ROW)[self.hypothesis])
        return group

    @cached_property
    def marks_only(self) -> Mask:
        """Errors of tone or diacritics alone."""
        wrong = np.flatnonzero(self.verdict)
        found = np.zeros(len(self), bool)
        one, other = (keys[wrong].tolist() for keys in self.keys)
        stripped = {key: bare(self.units.keys[key]) if key != NO_ROW else "" for key in {*one, *other}}
        found[wrong] = [stripped[a] == stripped[b] for a, b in zip(one, other, strict=True)]
        return found

    def runs(self) -> Iterator[range]:
        """The columns of each stretch of errors."""
        wrong = np.flatnonzero(self.verdict)
        starts = np.flatnonzero((np.diff(wrong, prepend=-2) > 1) | (np.diff(self.group[wrong], prepend=-1) != 0))
        lasts = np.append(starts[1:], len(wrong))[: len(starts)] - 1
        return map(range, wrong[starts].tolist(), (wrong[lasts] + 1).tolist())

    def nearest(self, unit: Indexes) -> Indexes:
        """For each column the last of a side's units so far or, failing that, the first to come in its group."""
        places = np.arange(len(self))
        size = len(self)
        before = np.maximum.accumulate(np.where(unit != NO_ROW, places, -1))
        after = np.minimum.accumulate(np.where(unit != NO_ROW, places, size)[::-1])[::-1]
        group = np.append(self.group, NO_ROW)
        unit = np.append(unit, NO_ROW)
        later = np.where(group[after] == self.group, unit[after], NO_ROW)
        return np.where(group[before] == self.group, unit[before], later).astype(np.int32)


def edits(units: Units) -> tuple[list[int], list[int], int]:
    """The reference's units that are deleted, the hypothesis's that are inserted, and the number of substitutions."""
    deleted: list[int] = []
    inserted: list[int] = []
    total = 0
    reference, hypothesis = units.reference.key.tolist(), units.hypothesis.key.tolist()
    for mine, theirs in units.groups():
        # With a hint rapidfuzz looks only near the diagonal, and widens that until the answer is certain.
        hint = (mine.stop - mine.start) // 6
        found: list[Any] = Levenshtein.editops(reference[mine], hypothesis[theirs], score_hint=hint).as_list()
        deleted += [mine.start + at for tag, at, _ in found if tag == "delete"]
        inserted += [theirs.start + at for tag, _, at in found if tag == "insert"]
        total += len(found)
    return deleted, inserted, total - len(deleted) - len(inserted)


def align(units: Units, by_likeness: bool = False) -> Alignment:
    deleted, inserted, _ = edits(units)
    sides = units.reference, units.hypothesis
    paired = [np.delete(np.arange(len(side)), alone) for side, alone in zip(sides, (deleted, inserted), strict=True)]
    one = np.concatenate([paired[0], deleted, [NO_ROW] * len(inserted)]).astype(np.int32)
    other = np.concatenate([paired[1], [NO_ROW] * len(deleted), inserted]).astype(np.int32)
    rank = np.concatenate(
        [np.arange(len(paired[0])), paired[0].searchsorted(deleted), paired[1].searchsorted(inserted)]
    )
    group = np.concatenate([sides[0].group[paired[0]], sides[0].group[deleted], sides[1].group[inserted]])
    order = np.lexsort((np.arange(len(rank)) < len(paired[0]), rank, group))
    found = _judged(units, one[order], other[order])
    return _by_likeness(found) if by_likeness else found


def _judged(units: Units, one: Indexes, other: Indexes) -> Alignment:
    verdict = np.append(units.reference.key, NO_ROW)[one] != np.append(units.hypothesis.key, NO_ROW)[other]
    verdicts = verdict.astype(np.uint8)
    verdicts[other == NO_ROW] = Verdict.DELETION
    verdicts[one == NO_ROW] = Verdict.INSERTION
    return Alignment(units, one, other, verdicts)


def _by_likeness(found: Alignment) -> Alignment:
    """`cat` against `the cats` costs the same whichever word it is paired with, but only one is a confusion."""
    units = [found.reference.copy(), found.hypothesis.copy()]
    keys = [each.tolist() for each in found.keys]
    spelling = cache(lambda key: bare(found.units.keys[key]))
    for run in (run for run in found.runs() if len(run) > 1):
        sides = [[key for key in each[run.start : run.stop] if key != NO_ROW] for each in keys]
        short = int(len(sides[1]) < len(sides[0]))
        few = sides[short]
        many = sides[1 - short]
        if len(many) == len(run) and 0 < len(few) * (len(many) - len(few)) <= _MOST_PAIRINGS:
            column = units[short][run.start : run.stop]
            moved = column[column != NO_ROW]
            column[:] = NO_ROW
            column[_likest(list(map(spelling, few)), list(map(spelling, many)))] = moved
    return _judged(found.units, *units)


def _likest(few: list[str], many: list[str]) -> list[int]:
    """For each of the few, in order, its place among the many."""
    spare = len(many) - len(few)
    table: list[list[float]] = []
    for at, word in enumerate(few):
        before = accumulate(table[-1], min) if table else [0.0] * (spare + 1)
        costs = (Levenshtein.normalized_distance(word, other) for other in many[at : at + spare + 1])
        table.append(list(map(add, before, costs)))
    places = []
    for at in reversed(range(len(few))):
        spare = min(range(spare + 1), key=table[at].__getitem__)
        places.append(at + spare)
    return places[::-1]
