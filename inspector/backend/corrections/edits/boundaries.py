"""Moving the start or end of a word or segment. An edge pushes its neighbour back, and never pulls it along."""

from typing import Literal, TypeVar

from msgspec.structs import replace

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.text import holding, is_spread, neighbour
from inspector.backend.corrections.entries import Change, Entry, EntryWord
from inspector.backend.transcript.selection import WORDS, Selection
from inspector.backend.transcript.tiers import MAX_SECONDS, SECOND

Side = Literal["start", "end"]
T = TypeVar("T", Entry, EntryWord)
SHORTEST = SECOND // 100
_MOST_PUSHED = 50


def move_edge(transcript: Corrected, item: Selection, side: Side, time: int) -> Change:
    """Move the start or end of a word or segment to a time, or as near to it as its neighbours allow."""
    at = item.first if side == "start" else item.last
    row = int(transcript.words.segment[at]) if item.tier == WORDS else at
    entry = transcript.full_entry(row)
    if entry.timing == "none":
        raise InspectorError("This file has no times, so there is no boundary to move.")
    word = at - transcript.words_of(row).start if item.tier == WORDS else None
    time = min(max(time, 0), MAX_SECONDS * SECOND)
    other_row = neighbour(transcript, row, -1 if side == "start" else 1)
    other = None if other_row is None else transcript.full_entry(other_row)

    if side == "end":
        entry, pushed = _end_moved(entry, word, time, other)
    else:  # a start is an end, with time running backwards
        word = None if word is None else len(entry.words) - 1 - word
        entry, pushed = _end_moved(_mirrored(entry), word, -time, other and _mirrored(other))
        entry = _mirrored(entry)
        pushed = pushed and _mirrored(pushed)

    entries: dict[int, Entry | None] = {row: entry}
    if pushed and other_row is not None:
        entries[other_row] = pushed
    return transcript.revised(entries)


def _end_moved(entry: Entry, word: int | None, time: int, following: Entry | None) -> tuple[Entry, Entry | None]:
    """The entry with its end, or one word's, moved; and the following segment, if that has to give way."""
    if following and following.start_us < entry.end_us:
        following = None  # they overlap already, and are left to
    if following:
        latest_start = -_earliest_end(_mirrored(following))
        time = min(time, max(latest_start, following.start_us))
    entry = _with_end(entry, time) if word is None else _with_word_end(entry, word, time)
    if following and entry.end_us > following.start_us:
        return entry, _mirrored(_with_end(_mirrored(following), -entry.end_us))
    return entry, None


def _mirrored(item: T) -> T:
    """The segment or word with time running backwards."""
    item = replace(item, start_us=-item.end_us, end_us=-item.start_us)
    return replace(item, words=tuple(map(_mirrored, item.words[::-1]))) if isinstance(item, Entry) else item


def _earliest_end(entry: Entry) -> int:
    """How far a segment's end can be pulled in."""
    if is_spread(entry):
        return entry.start_us + SHORTEST * len(entry.words)
    return max(entry.start_us, entry.words[-1].start_us) + SHORTEST


def _with_end(entry: Entry, time: int) -> Entry:
    """The segment with its end moved. Estimated words are scaled to fit; otherwise only the last is cut short."""
    time = max(time, min(_earliest_end(entry), entry.end_us))
    last = entry.words[-1]
    if time == entry.end_us:
        return entry
    if is_spread(entry):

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
    """The segment with one word's end moved, and the words after it pushed back."""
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
