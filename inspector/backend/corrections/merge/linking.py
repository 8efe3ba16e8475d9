"""Which segments of the base and of the two sides stand for the same stretch of speech.

Their order says little, since an export sorts speakers who overlap in its own way. So segments are linked by text
and time, the surest signs first, and order decides only where there are no times.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from inspector.backend.corrections.entries import Entry
from inspector.backend.corrections.merge.diff import Diff
from inspector.backend.corrections.merge.passages import is_timed
from inspector.backend.corrections.merge.units import units_of
from inspector.backend.transcript.tiers import SECOND

Link = tuple[int, int]
_CLEAR_OVERLAP = SECOND // 5
_MOST_AT_ONCE = 50  # segments that are compared with one that starts, so that a faulty file stays quick


class Group(NamedTuple):
    """The places of the segments that stand for one stretch, in the base and on each side."""

    base: list[int]
    mine: list[int]
    theirs: list[int]


def groups(base: Sequence[Entry], mine: Sequence[Entry], theirs: Sequence[Entry]) -> list[Group]:
    """Every segment of the three in one group. Those that have any of theirs come in their order, after the rest."""
    my_links = links(base, mine)
    their_links = links(base, theirs)
    my_new = sorted(set(range(len(mine))) - {place for _, place in my_links})
    their_new = sorted(set(range(len(theirs))) - {place for _, place in their_links})
    both_new = _Linker([mine[at] for at in my_new], [theirs[at] for at in their_new]).run(trusts_order=False)

    first_mine = len(base)
    first_theirs = first_mine + len(mine)
    leaders = list(range(first_theirs + len(theirs)))

    def leader(node: int) -> int:
        while leaders[node] != node:
            leaders[node] = leaders[leaders[node]]
            node = leaders[node]
        return node

    edges = [(old, first_mine + new) for old, new in my_links]
    edges += [(old, first_theirs + new) for old, new in their_links]
    edges += [(first_mine + my_new[one], first_theirs + their_new[other]) for one, other in both_new]
    for one, other in edges:
        leaders[leader(one)] = leader(other)
    found: defaultdict[int, Group] = defaultdict(lambda: Group([], [], []))
    for side, (first, entries) in enumerate([(0, base), (first_mine, mine), (first_theirs, theirs)]):
        for place in range(len(entries)):
            found[leader(first + place)][side].append(place)
    return sorted(found.values(), key=lambda group: group.theirs[:1])


def links(old: Sequence[Entry], new: Sequence[Entry]) -> list[Link]:
    """Pairs of an old segment and a new one that is made of it. After a split or a join, a segment is in several."""
    return _Linker(old, new).run(trusts_order=True)


class _Linker:
    """Links two lists of segments. Each step looks only at those that the steps before have left."""

    def __init__(self, old: Sequence[Entry], new: Sequence[Entry]) -> None:
        self._old = old
        self._new = new
        self._old_left = list(range(len(old)))
        self._new_left = list(range(len(new)))
        self._links: list[Link] = []

    def run(self, trusts_order: bool) -> list[Link]:
        self._add(self._equal_in(lambda entry: (entry.text, entry.speaker, _when(entry))))
        self._add(self._equal_in(lambda entry: (entry.text, _when(entry))))
        if trusts_order:
            self._add(self._in_order())
        else:
            self._add(self._equal_in(lambda entry: entry.text, timed=False))
        self._add(self._equal_in(lambda entry: (entry.speaker, _when(entry))))
        self._add([*self._sharing_words(), *self._overlapping()])
        if trusts_order:
            self._add(self._by_text())
        return self._links

    def _add(self, found: Iterable[Link]) -> None:
        if not self._old_left or not self._new_left:
            return
        found = list(found)
        self._links += found
        self._old_left = sorted(set(self._old_left) - {old for old, _ in found})
        self._new_left = sorted(set(self._new_left) - {new for _, new in found})

    def _equal_in(self, key: Callable[[Entry], Hashable], timed: bool = True) -> Iterator[Link]:
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for at in self._old_left:
            if is_timed(self._old[at]) == timed:
                waiting[key(self._old[at])].append(at)
        for at in self._new_left:
            if is_timed(self._new[at]) == timed and (equal := waiting.get(key(self._new[at]))):
                yield equal.popleft(), at

    def _keys(self) -> tuple[list[int], list[int]]:
        """A number for each segment of both lists, which is the same for linked ones and for equal texts."""
        old: list[Hashable] = [(entry.text, entry.recording) for entry in self._old]
        new: list[Hashable] = [(entry.text, entry.recording) for entry in self._new]
        for number, (one, other) in enumerate(self._links):
            old[one] = number
            new[other] = number
        numbers = {key: number for number, key in enumerate({*old, *new})}
        return [numbers[key] for key in old], [numbers[key] for key in new]

    def _in_order(self) -> Iterator[Link]:
        """Equal texts between the same neighbours, whatever their times."""
        left = set(self._old_left)
        for block in Indel.opcodes(*self._keys()).as_matching_blocks():
            yield from ((block.a + at, block.b + at) for at in range(block.size) if block.a + at in left)

    def _sharing_words(self) -> Iterator[Link]:
        owners = {word.original: at for at in self._old_left for word in self._old[at].words}
        owners.pop(None, None)
        for at in self._new_left:
            yield from {(owners[word.original], at) for word in self._new[at].words if word.original in owners}

    def _overlapping(self) -> list[Link]:
        """Segments of one speaker that overlap, and those of two where one would else have no partner."""
        pairs = list(self._at_one_time())
        found = [(old, new) for old, new in pairs if _may_share_speaker(self._old[old], self._new[new])]
        old_found = {old for old, _ in found}
        new_found = {new for _, new in found}
        return found + [(old, new) for old, new in pairs if old not in old_found or new not in new_found]

    def _at_one_time(self) -> Iterator[Link]:
        tagged = [(self._old[at], False, at) for at in self._old_left]
        tagged += [(self._new[at], True, at) for at in self._new_left]
        going: dict[bool, list[tuple[Entry, int]]] = {False: [], True: []}
        for entry, is_new, at in sorted(tagged, key=lambda each: (each[0].recording or "", each[0].start_us)):
            if not is_timed(entry):
                continue
            others = going[not is_new][-_MOST_AT_ONCE:]
            others = [each for each in others if each[0].recording == entry.recording]
            others = [each for each in others if each[0].end_us >= entry.start_us]
            going[not is_new] = others
            going[is_new].append((entry, at))
            yield from ((place, at) if is_new else (at, place) for other, place in others if _overlap(entry, other))

    def _by_text(self) -> Iterator[Link]:
        """Where either list has no times: by the words of what is left between the same neighbours."""
        old_left = set(self._old_left)
        new_left = set(self._new_left)
        done = (0, 0)
        for block in Indel.opcodes(*self._keys()).as_matching_blocks():
            olds = [at for at in range(done[0], block.a) if at in old_left]
            news = [at for at in range(done[1], block.b) if at in new_left]
            done = (block.a + block.size, block.b + block.size)
            entries = [*(self._old[at] for at in olds), *(self._new[at] for at in news)]
            if olds and news and not all(map(is_timed, entries)):
                old_units = units_of(entries[: len(olds)])
                new_units = units_of(entries[len(olds) :])
                diff = Diff(old_units, new_units)
                pairs = [*enumerate(diff.in_side), *((old, new) for new, old in enumerate(diff.in_base))]
                yield from {
                    (olds[old_units[old].segment], news[new_units[new].segment])
                    for old, new in pairs
                    if old is not None and new is not None
                }


def _when(entry: Entry) -> tuple[str | None, int, int]:
    return entry.recording, entry.start_us, entry.end_us


def _may_share_speaker(one: Entry, other: Entry) -> bool:
    return one.speaker == other.speaker or None in (one.speaker, other.speaker)


def _overlap(one: Entry, other: Entry) -> bool:
    shared = min(one.end_us, other.end_us) - max(one.start_us, other.start_us)
    shorter = min(one.end_us - one.start_us, other.end_us - other.start_us)
    return shared >= min(_CLEAR_OVERLAP, shorter // 2)
