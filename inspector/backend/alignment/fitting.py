"""Giving a segment's words the times that a timer found, around those that must not move."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from inspector.backend.alignment.timer import Span, Utterance
from inspector.backend.corrections.entries import Entry, EntryWord
from inspector.backend.transcript.tiers import SECOND

_SHORTEST = SECOND // 50  # a word of no length cannot be clicked, played or exported


def free_runs(entry: Entry, is_free: Sequence[bool]) -> Iterator[tuple[range, Utterance]]:
    """Each run of words that may move, with the time that its fixed neighbours or the segment's edges leave it."""
    words = entry.words
    for may_move, group in groupby(range(len(words)), is_free.__getitem__):
        places = list(group)
        run = range(places[0], places[-1] + 1)
        start = max(words[run.start - 1].end_us, entry.start_us) if run.start else entry.start_us
        end = min(words[run.stop].start_us, entry.end_us) if run.stop < len(words) else entry.end_us
        if may_move and end > start:
            yield run, Utterance(tuple(words[at].text for at in run), start, end)


def fitted(words: Sequence[EntryWord], spans: Sequence[Span], room: Utterance) -> list[EntryWord]:
    """The words at these times, as nearly as they can be while in order, inside the room, and each with a length."""
    shortest = min(_SHORTEST, (room.end_us - room.start_us) // len(words))
    earliest = room.start_us
    result = []
    for at, (word, (start, end)) in enumerate(zip(words, spans, strict=True)):
        latest = room.end_us - shortest * (len(words) - 1 - at)
        start = min(max(int(start), earliest), latest - shortest)
        end = min(max(int(end), start + shortest), latest)
        is_same = (start, end) == (word.start_us, word.end_us)
        result.append(word if is_same else replace(word, start_us=start, end_us=end, timing="estimated"))
        earliest = end
    return result
