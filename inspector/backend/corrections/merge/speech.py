"""Merging the words of one stretch, and deciding where its segments begin."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz.distance import Indel

from inspector.backend.corrections.entries import EntryWord
from inspector.backend.corrections.merge.diff import Diff, Region, counterparts, regions
from inspector.backend.corrections.merge.passages import Passage, is_timed
from inspector.backend.corrections.merge.units import Unit, text_of, units_of
from inspector.backend.transcript.tiers import SECOND

_ALIKE = 0.6  # how similar two readings of the same speech are at least
_GUESSED_WITHIN = SECOND  # how far off the time of a typed word may be


class Side(IntEnum):
    """One of the three versions in a merge."""

    BASE = 0
    MINE = 1
    THEIRS = 2


class Traced(NamedTuple):
    """A unit of the merged text, and where it stands in the three versions."""

    unit: Unit
    origin: Side
    segments: list[int | None]  # by `Side`


Part = list[Traced]  # the units of one merged segment


class Speech:
    """The words of one stretch in its three versions."""

    def __init__(self, sides: Sequence[list[Passage]], theirs_win: bool) -> None:
        """With `theirs_win`, their edit is taken wherever both sides have one."""
        self._theirs_win = theirs_win
        self._base, self._mine, self._theirs = (units_of(each.entry for each in side) for side in sides)
        self._my_diff = Diff(self._base, self._mine)
        self._their_diff = Diff(self._base, self._theirs)
        self._vouched = {at: each.entry for at, each in enumerate(sides[Side.THEIRS]) if each.is_vouched}
        if self._vouched:
            units = {at for at, unit in enumerate(self._theirs) if unit.segment in self._vouched}
            self._their_diff.count_as_edited(units)
        self.word_times_clash = False

    def merged(self) -> list[Part] | None:
        """The segments with both sides' edits, or None if they have changed the same words differently."""
        traced: list[Traced] = []
        for region in regions(len(self._base), self._my_diff, self._their_diff):
            if region.is_my_edit and region.is_their_edit:
                settled = self._edited_by_both(region)
                if settled is None:
                    return None
                traced += settled
            elif region.is_my_edit:
                traced += self._my_version(region)
            elif region.is_their_edit:
                traced += self._their_version(region.mine, region.theirs)
            else:
                traced += map(self._kept, region.base, region.mine, region.theirs)
        inserted = [item.origin == Side.MINE and item.segments[Side.BASE] is None for item in traced]
        _fill_gaps(traced)
        if self._vouched:
            traced = list(self._apart_from_vouched(traced, inserted))
        return _cut(traced, [self._is_cut(*pair) for pair in pairwise(traced)])

    def with_text_of(self, side: Side) -> Part:
        """Where each version has one segment: the text of one side, with both sides' times for the words."""
        traced: list[Traced] = []
        for region in regions(len(self._base), self._my_diff, self._their_diff):
            if not (region.is_my_edit or region.is_their_edit):
                traced += map(self._kept, region.base, region.mine, region.theirs)
            elif side == Side.MINE:
                traced += self._my_version(region)
            else:
                traced += self._their_version(region.mine, region.theirs)
        own = self._mine if side == Side.MINE else self._theirs
        return [
            Traced(item.unit._replace(gap=unit.gap), item.origin, [0, 0, 0])
            for item, unit in zip(traced, own, strict=True)
        ]

    def only(self, side: Side) -> list[Part]:
        """The segments of one side, as it has them."""
        if side == Side.MINE:
            traced = [self._of_mine(at) for at in range(len(self._mine))]
        else:
            traced = [self._of_theirs(at) for at in range(len(self._theirs))]
        _fill_gaps(traced)
        return _cut(traced, [one.segments[side] != other.segments[side] for one, other in pairwise(traced)])

    def _apart_from_vouched(self, traced: list[Traced], inserted: list[bool]) -> Iterator[Traced]:
        """Our words at the edge of a vouched segment go if they are in its time, and else are cut off from it."""
        for item, is_inserted in zip(traced, inserted, strict=True):
            segment = item.segments[Side.THEIRS]
            entry = self._vouched.get(segment) if is_inserted and segment is not None else None
            word = item.unit.words[0] if item.unit.words else None
            if not entry or not word or not is_timed(entry) or not is_timed(word):
                yield item
                continue
            slack = _GUESSED_WITHIN if word.original is None else 0
            if not entry.start_us - slack <= (word.start_us + word.end_us) // 2 <= entry.end_us + slack:
                yield item._replace(segments=[None, item.segments[Side.MINE], None])

    def _edited_by_both(self, region: Region) -> list[Traced] | None:
        mine = self._mine[region.mine.start : region.mine.stop]
        theirs = self._theirs[region.theirs.start : region.theirs.stop]
        if [unit.text for unit in mine] != [unit.text for unit in theirs]:
            if not self._theirs_win:
                return None
            base = self._base[region.base.start : region.base.stop]
            if not theirs and not are_alike(text_of(base), text_of(mine)):  # these are not the words that they deleted
                return [self._of_mine(at) for at in region.mine]
        return list(self._their_version(region.mine, region.theirs))

    def _my_version(self, region: Region) -> Iterator[Traced]:
        """Our units. A word that we retyped takes the edges that they moved."""
        if len(region.base) == len(region.mine) == len(region.theirs) == 1 and not region.is_their_edit:
            traced = self._of_mine(region.mine.start)
            units = self._base[region.base.start], traced.unit, self._theirs[region.theirs.start]
            if all(len(unit.words) == unit.size == 1 for unit in units):
                base, mine, theirs = (unit.words[0] for unit in units)
                if _edges(theirs) != _edges(base) and theirs.timing == "edited":
                    traced = traced._replace(unit=traced.unit._replace(words=(self._retimed(base, mine, theirs),)))
            yield traced
        else:
            yield from map(self._of_mine, region.mine)

    def _their_version(self, mine: range, theirs: range) -> Iterator[Traced]:
        """Their units, with our own words for those that we have too, since ours may have tokens."""
        my_units = self._mine[mine.start : mine.stop]
        in_mine = counterparts(my_units, self._theirs[theirs.start : theirs.stop])
        for at, mine_at in zip(theirs, in_mine, strict=True):
            traced = self._of_theirs(at)
            if mine_at is not None:
                own = my_units[mine_at]
                traced.segments[Side.MINE] = own.segment
                if own.text == traced.unit.text:
                    traced = traced._replace(unit=own._replace(gap=traced.unit.gap))
            yield traced

    def _of_mine(self, at: int) -> Traced:
        old = self._my_diff.in_base[at]
        theirs = None if old is None else self._their_diff.in_side[old]
        unit = self._mine[at]
        return Traced(unit, Side.MINE, [_segment(self._base, old), unit.segment, _segment(self._theirs, theirs)])

    def _of_theirs(self, at: int) -> Traced:
        old = self._their_diff.in_base[at]
        mine = None if old is None else self._my_diff.in_side[old]
        unit = self._theirs[at]
        return Traced(unit, Side.THEIRS, [_segment(self._base, old), _segment(self._mine, mine), unit.segment])

    def _kept(self, base_at: int, my_at: int, their_at: int) -> Traced:
        """A unit whose text neither side has changed, with their edits to its spacing and times."""
        base = self._base[base_at]
        unit = self._mine[my_at]
        theirs = self._theirs[their_at]
        segments: list[int | None] = [base.segment, unit.segment, theirs.segment]
        if theirs.gap != base.gap:
            unit = unit._replace(gap=theirs.gap)
        if theirs.words != base.words:
            if _texts(theirs) == _texts(base) == _texts(unit):
                unit = unit._replace(words=tuple(map(self._retimed, base.words, unit.words, theirs.words)))
            elif unit.words == base.words:  # they have cut the text into other words
                unit = theirs._replace(gap=unit.gap)
        return Traced(unit, Side.MINE, segments)

    def _retimed(self, base: EntryWord, mine: EntryWord, theirs: EntryWord) -> EntryWord:
        if mine == base and theirs.original is not None:
            return theirs
        if not is_timed(theirs):
            return mine
        edges = []
        for old, own, new in zip(_edges(base), _edges(mine), _edges(theirs), strict=True):
            is_contested = len({old, own, new}) == 3 and mine.timing == "edited" and not self._theirs_win
            if is_contested and theirs.timing == "edited":
                self.word_times_clash = True
            edges.append(own if is_contested or (new == old and is_timed(mine)) else new)
        start, end = edges
        if (start, end) == _edges(mine):
            return mine
        return replace(mine, start_us=start, end_us=max(start, end), timing=theirs.timing)

    def _is_cut(self, one: Traced, other: Traced) -> bool:
        """Whether a segment ends between two units. A side that differs from the base has split or joined there."""
        if one.segments == other.segments:
            return False
        pairs = zip(one.segments, other.segments, strict=True)
        base, mine, theirs = (None if None in pair else pair[0] != pair[1] for pair in pairs)
        if self._vouched.keys() & {one.segments[Side.THEIRS], other.segments[Side.THEIRS]}:
            return theirs is not False
        if mine is None or theirs is None:
            return False not in (mine, theirs)
        if base is None:
            return mine or theirs
        return mine if theirs == base else theirs


def are_alike(one: str, other: str) -> bool:
    """Whether two texts can be readings of the same speech."""
    return Indel.normalized_similarity(one.casefold(), other.casefold()) >= _ALIKE


def _fill_gaps(traced: list[Traced]) -> None:
    """A word that one side inserted stands, in the other versions, where its neighbour in the same segment does."""
    if not any(None in item.segments for item in traced):
        return
    for before, item in (*pairwise(traced), *pairwise(reversed(traced))):
        if None in item.segments and before.segments[item.origin] == item.segments[item.origin]:
            for side in Side:
                if item.segments[side] is None:
                    item.segments[side] = before.segments[side]


def _cut(traced: list[Traced], cuts: list[bool]) -> list[Part]:
    edges = [0, *(at for at, is_cut in enumerate(cuts, 1) if is_cut), len(traced)]
    return [traced[start:stop] for start, stop in pairwise(edges) if start < stop]


def _segment(units: list[Unit], at: int | None) -> int | None:
    return None if at is None else units[at].segment


def _texts(unit: Unit) -> list[str]:
    return [word.text for word in unit.words]


def _edges(word: EntryWord) -> tuple[int, int]:
    return word.start_us, word.end_us
