"""Moving the start or end of a word or segment. An edge pushes its neighbour back, and never pulls it along."""

from typing import Literal, TypeVar

from msgspec.structs import replace

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.text import holding, neighbour
from inspector.backend.corrections.entries import Change, Entry, EntryWord
from inspector.backend.transcript.selection import WORDS, Selection
from inspector.backend.transcript.tiers import MAX_SECONDS, SECOND

Side = Literal["start", "end"]
T = TypeVar("T", Entry, EntryWord)
SHORTEST = SECOND // 100
_MOST_PUSHED = 50


def move_edge(transcript: Corrected, item: Selection, side: Side, time: int) -> Change:
    """Times are mirrored for a start, so that everything below is about an end."""
    at = item.first if side == "start" else item.last
    row = int(transcript.words.segment[at]) if item.tier == WORDS else at
    entry = transcript.full_entry(row)
    other_row = neighbour(transcript, row, -1 if side == "start" else 1)
    if entry.timing == "none":
        raise InspectorError("This file has no times, so there is no boundary to move.")
    other = None if other_row is None else transcript.full_entry(other_row)
    place = at - transcript.words_of(row).start
    time = min(max(time, 0), MAX_SECONDS * SECOND)
    if side == "start":
        entry, other, place, time = _mirrored(entry), other and _mirrored(other), len(entry.words) - 1 - place, -time
    if other and other.start_us < entry.end_us:
        other = None  # they overlap already, and are left to
    if other:
        time = min(time, max(-_earliest_end(_mirrored(other)), other.start_us))
    entry = _with_word_end(entry, place, time) if item.tier == WORDS else _with_end(entry, time)
    entries = {row: entry}
    if other and other_row is not None and entry.end_us > other.start_us:
        entries[other_row] = _mirrored(_with_end(_mirrored(other), -entry.end_us))
    return transcript.revised({row: _mirrored(each) if side == "start" else each for row, each in entries.items()})


def _mirrored(item: T) -> T:
    item = replace(item, start_us=-item.end_us, end_us=-item.start_us)
    return replace(item, words=tuple(map(_mirrored, item.words[::-1]))) if isinstance(item, Entry) else item


def _is_spread(entry: Entry) -> bool:
    """Its words' times are only shares of its own."""
    return entry.end_us > entry.start_us and all(word.timing == "estimated" for word in entry.words)


def _earliest_end(entry: Entry) -> int:
    if _is_spread(entry):
        return entry.start_us + SHORTEST * len(entry.words)
    return max(entry.start_us, entry.words[-1].start_us) + SHORTEST


def _with_end(entry: Entry, time: int) -> Entry:
    time = max(time, min(_earliest_end(entry), entry.end_us))
    last = entry.words[-1]
    if time == entry.end_us:
        return entry
    if _is_spread(entry):

        def scaled(old: int) -> int:
            inside = min(max(old, entry.start_us), entry.end_us) - entry.start_us
            return entry.start_us + inside * (time - entry.start_us) // (entry.end_us - entry.start_us)

        words = tuple(replace(word, start_us=scaled(word.start_us), end_us=scaled(word.end_us)) for word in entry.words)
    elif last.end_us > time > last.start_us:
        words = (*entry.words[:-1], replace(last, end_us=time, timing="edited"))
    else:
        words = entry.words
    return replace(entry, end_us=time, timing="edited", words=words)


def _with_word_end(entry: Entry, place: int, time: int) -> Entry:
    words = list(entry.words)
    word = words[place]
    later = words[place + 1 : place + _MOST_PUSHED]
    # Words of no length, as typed ones can be, move along whole. The first with a length gives way.
    if solid := next((each for each in later if each.end_us > each.start_us), None):
        time = min(time, max(solid.end_us - SHORTEST, word.end_us))
    time = max(time, min(word.start_us + SHORTEST, word.end_us))
    if time == word.end_us:
        return entry
    words[place] = replace(word, end_us=time, timing="edited")
    for at, each in enumerate(later, place + 1):
        if each.start_us < time:
            words[at] = replace(each, start_us=time, end_us=max(each.end_us, time), timing="edited")
        if each is solid:
            break
    if not later and entry.end_us == word.end_us:
        entry = replace(entry, end_us=time, timing="edited")
    return holding(replace(entry, words=tuple(words)), [words[place]])
