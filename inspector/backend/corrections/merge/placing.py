"""Turning merged segments into a change: a slot for each, and the recogniser's words in their order."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.structure import reach
from inspector.backend.corrections.entries import Entries, Entry
from inspector.backend.corrections.merge.passages import Passage, is_timed
from inspector.backend.corrections.slots import gap_before, is_gap, segment_of, segment_up_to


class Replacement(NamedTuple):
    """What becomes of some of our segments, which are given by their places."""

    places: list[int]
    passages: list[Passage]
    follows: int  # where there are none: the place of the segment before, if times do not tell


def placed(
    transcript: Corrected, mine: Sequence[Passage], replacements: Sequence[Replacement]
) -> dict[int, Entries | None]:
    """The slots that the replacements change. `mine` are segments of whole slots, and of the transcript only its
    original counts."""
    replaced = {place for each in replacements for place in each.places}
    ranked = [(float(place), passage) for place, passage in enumerate(mine) if place not in replaced]
    new = list(_ranked(transcript, mine, replacements))
    changed = {_slot(passage) for passage in (*(mine[place] for place in replaced), *(each for _, each in new))}
    in_order = [passage for _, passage in sorted([*ranked, *new], key=lambda each: (_slot(each[1]), each[0]))]

    held: dict[int, list[Entry]] = {slot: [] for slot in changed}
    for passage, entry in zip(in_order, _with_words_in_order(in_order, changed), strict=True):
        if passage.slot in changed:
            held[_slot(passage)].append(entry)
    return {slot: _kept_form(transcript, slot, entries) for slot, entries in held.items()}


def _ranked(
    transcript: Corrected, mine: Sequence[Passage], replacements: Sequence[Replacement]
) -> Iterator[tuple[float, Passage]]:
    """Each new segment with a slot, and a number that puts it among our places."""
    timetables: defaultdict[str | None, list[tuple[int, int]]] = defaultdict(list)
    for place, passage in enumerate(mine):
        if is_timed(passage.entry):
            timetables[passage.entry.recording].append((passage.entry.start_us, place))
    for timetable in timetables.values():
        timetable.sort()

    for places, passages, follows in replacements:
        slot = _slot(mine[places[0]]) if places else None
        for passage in passages:
            if places:
                own = [place for place in places if mine[place].slot == passage.slot]
                slot = slot if passage.slot is None else passage.slot
                yield (own or places)[0], passage._replace(slot=slot)
                continue
            entry = passage.entry
            if is_timed(entry) and (timetable := timetables[entry.recording]):
                at = bisect_right(timetable, (entry.start_us, len(mine)))
                follows = timetable[at - 1][1] if at else timetable[0][1] - 1
            slot = _free_slot(transcript, mine, follows, entry) if passage.slot is None else passage.slot
            yield follows + 0.5, passage._replace(slot=slot)


def _free_slot(transcript: Corrected, mine: Sequence[Passage], follows: int, entry: Entry) -> int:
    """A gap after one of our segments if there is one. Among deleted segments it goes by time, as they may return."""
    source = transcript.source.segments
    low = reach(_slot(mine[follows]), mine[follows].entry) if follows >= 0 else 0
    high = _slot(mine[follows + 1]) if follows + 1 < len(mine) else gap_before(len(source))
    first = segment_up_to(low) + 1
    stop = segment_of(high)
    if first > stop:  # both neighbours come from one segment of the recogniser's
        return high
    return gap_before(first + int((source.start[first:stop] <= entry.start_us).sum()))


def _with_words_in_order(passages: list[Passage], changed: set[int]) -> Iterator[Entry]:
    """The entries, in which a word of the recogniser's that has moved past others counts as typed."""
    ceilings = []  # for each segment, the first such word that stands after it in a slot that does not change
    ceiling = float("inf")
    for passage in reversed(passages):
        ceilings.append(ceiling)
        if passage.slot not in changed:
            ceiling = next((word.original for word in passage.entry.words if word.original is not None), ceiling)
    last_used = -1
    for passage, ceiling in zip(passages, reversed(ceilings), strict=True):
        words = list(passage.entry.words)
        for at, word in enumerate(words):
            if word.original is not None and last_used < word.original < ceiling:
                last_used = word.original
            elif word.original is not None:
                words[at] = replace(word, original=None)
        yield replace(passage.entry, words=tuple(words))


def _kept_form(transcript: Corrected, slot: int, entries: list[Entry]) -> Entries | None:
    is_retyped = not is_gap(slot) and entries and entries[0].text != transcript.source.segments.text(segment_of(slot))
    return tuple(entries) if is_retyped else transcript.canonical(slot, entries)  # which is slower


def _slot(passage: Passage) -> int:
    assert passage.slot is not None, "our own segments have slots, and the others have been given one"
    return passage.slot
