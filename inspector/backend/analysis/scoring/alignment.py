"""The fewest edits that turn the reference into the hypothesis."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from itertools import accumulate
from operator import add
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from inspector.backend.analysis.arrays import looked_up, nearest_places
from inspector.backend.analysis.scoring.orthography import bare
from inspector.backend.analysis.scoring.units import Units
from inspector.backend.transcript.tiers import NO_ROW, Indexes, Mask

_MOST_PAIRINGS = 100_000  # that are tried in one run of errors


class Verdict(IntEnum):
    """What a column of an alignment is. Only CORRECT is zero, so `flatnonzero` finds the errors."""

    CORRECT = 0
    SUBSTITUTION = 1
    DELETION = 2
    INSERTION = 3


@dataclass(frozen=True, eq=False)
class Alignment:
    """The reference over the hypothesis, in columns. A column holds a unit of each side, or of only one."""

    units: Units
    reference: Indexes  # for each column its unit, or NO_ROW
    hypothesis: Indexes
    verdict: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.verdict)

    @cached_property
    def keys(self) -> tuple[Indexes, Indexes]:
        """For each column the key of the reference's unit, and that of the hypothesis's, or NO_ROW."""
        reference = looked_up(self.units.reference.key, self.reference).astype(np.int32)
        hypothesis = looked_up(self.units.hypothesis.key, self.hypothesis).astype(np.int32)
        return reference, hypothesis

    @cached_property
    def group(self) -> Indexes:
        """For each column its group, from whichever side has a unit there."""
        reference = looked_up(self.units.reference.group, self.reference)
        hypothesis = looked_up(self.units.hypothesis.group, self.hypothesis)
        group: Indexes = np.maximum(reference, hypothesis)
        return group

    @cached_property
    def marks_only(self) -> Mask:
        """For each column, whether it is an error of tone or diacritics alone."""
        wrong = np.flatnonzero(self.verdict)
        found = np.zeros(len(self), bool)
        one, other = (keys[wrong].tolist() for keys in self.keys)
        stripped = {key: bare(self.units.keys[key]) if key != NO_ROW else "" for key in {*one, *other}}
        found[wrong] = [stripped[a] == stripped[b] for a, b in zip(one, other, strict=True)]
        return found

    def runs(self) -> Iterator[range]:
        """The columns of each stretch of errors."""
        wrong = np.flatnonzero(self.verdict)
        after_correct = np.diff(wrong, prepend=-2) > 1
        in_new_group = np.diff(self.group[wrong], prepend=-1) != 0
        starts = np.flatnonzero(after_correct | in_new_group)
        lasts = np.append(starts[1:], len(wrong))[: len(starts)] - 1
        return map(range, wrong[starts].tolist(), (wrong[lasts] + 1).tolist())

    def nearest(self, unit: Indexes) -> Indexes:
        """For each column the last of a side's units so far or, failing that, the first to come in its group."""
        before, after = nearest_places(unit != NO_ROW)
        group = np.append(self.group, NO_ROW)
        unit = np.append(unit, NO_ROW)
        later = np.where(group[after] == self.group, unit[after], NO_ROW)
        return np.where(group[before] == self.group, unit[before], later).astype(np.int32)


class Edits(NamedTuple):
    """The fewest edits, without the columns that an alignment would cost."""

    deleted: list[int]  # units of the reference
    inserted: list[int]  # units of the hypothesis
    substitutions: int


def edits(units: Units) -> Edits:
    """What must be deleted, inserted and substituted, in each group by itself."""
    deleted: list[int] = []
    inserted: list[int] = []
    total = 0
    reference = units.reference.key.tolist()
    hypothesis = units.hypothesis.key.tolist()
    for mine, theirs in units.groups():
        # With a hint rapidfuzz looks only near the diagonal, and widens that until the answer is certain.
        hint = (mine.stop - mine.start) // 6
        found: list[Any] = Levenshtein.editops(reference[mine], hypothesis[theirs], score_hint=hint).as_list()
        deleted += [mine.start + at for tag, at, _ in found if tag == "delete"]
        inserted += [theirs.start + at for tag, _, at in found if tag == "insert"]
        total += len(found)
    return Edits(deleted, inserted, total - len(deleted) - len(inserted))


def align(units: Units, by_likeness: bool = False) -> Alignment:
    """The edits as columns. With `by_likeness`, a substitution pairs the units that are most alike in spelling."""
    deleted, inserted, _ = edits(units)
    # What is left of the two sides pairs off in order.
    paired_reference = np.delete(np.arange(len(units.reference)), deleted)
    paired_hypothesis = np.delete(np.arange(len(units.hypothesis)), inserted)
    pairs = len(paired_reference)

    # The columns are first listed as pairs, deletions and insertions.
    reference = np.concatenate([paired_reference, deleted, [NO_ROW] * len(inserted)]).astype(np.int32)
    hypothesis = np.concatenate([paired_hypothesis, [NO_ROW] * len(deleted), inserted]).astype(np.int32)
    group = np.concatenate(
        [units.reference.group[paired_reference], units.reference.group[deleted], units.hypothesis.group[inserted]]
    )

    # Then each lone unit goes in front of the pair that follows it.
    pairs_before = np.concatenate(
        [np.arange(pairs), paired_reference.searchsorted(deleted), paired_hypothesis.searchsorted(inserted)]
    )
    is_pair = np.arange(len(reference)) < pairs
    order = np.lexsort((is_pair, pairs_before, group))
    found = _judged(units, reference[order], hypothesis[order])
    return _by_likeness(found) if by_likeness else found


def _judged(units: Units, reference: Indexes, hypothesis: Indexes) -> Alignment:
    """The alignment with these columns."""
    differs = looked_up(units.reference.key, reference) != looked_up(units.hypothesis.key, hypothesis)
    verdicts = np.full(len(reference), Verdict.CORRECT, np.uint8)
    verdicts[differs] = Verdict.SUBSTITUTION
    verdicts[hypothesis == NO_ROW] = Verdict.DELETION
    verdicts[reference == NO_ROW] = Verdict.INSERTION
    return Alignment(units, reference, hypothesis, verdicts)


def _by_likeness(found: Alignment) -> Alignment:
    """An alignment of the same cost, in which the shorter side of each run of errors faces what it most resembles.

    `cat` against `the cats` costs the same whichever word it is paired with, but only one is a confusion.
    """
    reference = found.reference.copy()
    hypothesis = found.hypothesis.copy()
    reference_keys, hypothesis_keys = (each.tolist() for each in found.keys)
    spelling = cache(lambda key: bare(found.units.keys[key]))
    for run in found.runs():
        if len(run) == 1:
            continue
        part = slice(run.start, run.stop)
        said = [key for key in reference_keys[part] if key != NO_ROW]
        heard = [key for key in hypothesis_keys[part] if key != NO_ROW]
        few, many = sorted((said, heard), key=len)
        if len(many) == len(run) and 0 < len(few) * (len(many) - len(few)) <= _MOST_PAIRINGS:
            columns = hypothesis[part] if few is heard else reference[part]
            moved = columns[columns != NO_ROW]
            columns[:] = NO_ROW
            columns[_likest(list(map(spelling, few)), list(map(spelling, many)))] = moved
    return _judged(found.units, reference, hypothesis)


def _likest(few: list[str], many: list[str]) -> list[int]:
    """For each of the few, in order, its place among the many."""
    spare = len(many) - len(few)
    # `table[at][skipped]` is the least cost of the words up to `at`, with that many of the many left out before it.
    table: list[list[float]] = []
    for at, word in enumerate(few):
        before = accumulate(table[-1], min) if table else [0.0] * (spare + 1)
        costs = (Levenshtein.normalized_distance(word, other) for other in many[at : at + spare + 1])
        table.append(list(map(add, before, costs)))
    places = []
    skipped = spare
    for at in reversed(range(len(few))):
        skipped = min(range(skipped + 1), key=table[at].__getitem__)
        places.append(at + skipped)
    return places[::-1]
