"""From a segment's new text to its words. Unchanged words keep their times and tokens; new ones get estimates."""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import regex
from msgspec.structs import replace
from rapidfuzz.distance import Indel, Postfix, Prefix

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.matched_times import are_in_order, is_respelling, matched_spans, respelt
from inspector.backend.corrections.edits.old_letters import sounded
from inspector.backend.corrections.entries import Change, Entry, EntryWord
from inspector.backend.text.characters import UNSPACED, Span, span_columns, spans_in
from inspector.backend.transcript.build.missing_times import spoken_seconds
from inspector.backend.transcript.build.words import letters, words_in
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND, Timing

MAX_SEGMENT_CHARACTERS = 50_000
_NEIGHBOUR_REACH = 200  # rows
_AROUND_A_CHANGE = 100  # words; those further off are not even looked at
_MILLISECOND = SECOND // 1000
_LEAST_FOR_A_LETTER = 15 * _MILLISECOND
# What is compared: a word or, in a script without spaces, a grapheme.
UNIT = regex.compile(rf"(?={UNSPACED.pattern})\X|(?:(?!{UNSPACED.pattern})\S)+")
_UNSPACED_PHRASE_END = regex.compile(rf"(?<=\w\p{{Terminal_Punctuation}})(?={UNSPACED.pattern})(?=\w)")
_SPACES_AND_SURROGATES = regex.compile(r"[\x1c-\x1f\ud800-\udfff]")  # Python and regex disagree on the first four


class Room(NamedTuple):
    """The time that a segment's words can take."""

    start: int
    end: int


def retype(transcript: Corrected, row: int, text: str) -> Change:
    """Give a segment a new text. One with no text left is deleted."""
    return transcript.revised({row: with_text(transcript, row, text)})


def with_text(transcript: Corrected, row: int, text: str) -> Entry | None:
    """A segment's entry with a new text and the words for it, or None if the text is empty."""
    entry = transcript.full_entry(row)
    if len(text) > max(MAX_SEGMENT_CHARACTERS, 2 * len(entry.text)):
        raise InspectorError(f"A segment holds at most {MAX_SEGMENT_CHARACTERS:,} characters. Paste the text in parts.")
    if text == entry.text:
        return entry
    text = storable(text).strip()
    if not text:
        return None
    room = room_around(transcript, row)
    near, old, new = _near_the_change(entry, text)
    part = replace(entry, text=entry.text[old], words=entry.words[near])
    words = _with_times(part, text[new], _survivors(part, text[new]), room, transcript.source)
    is_own_room = room == (entry.start_us, entry.end_us)
    if is_own_room and _needs_sharing_anew(entry, words):
        start = part.words[0].start_us if near.start else room.start
        end = part.words[-1].end_us if near.stop < len(entry.words) else room.end
        shares = spread([word.text for word in words], start, end)
        words = tuple(replace(share, original=word.original) for share, word in zip(shares, words, strict=True))
    retyped = replace(entry, text=text, words=(*entry.words[: near.start], *words, *entry.words[near.stop :]))
    return retyped if is_own_room else holding(retyped, list(set(words) - set(part.words)))


def _near_the_change(entry: Entry, text: str) -> tuple[slice, slice, slice]:
    """The words around all that differs in a new text, and their stretch in the old text and in the new."""
    if len(entry.words) <= _AROUND_A_CHANGE:
        return slice(0, len(entry.words)), slice(None), slice(None)
    same_start = Prefix.similarity(entry.text, text)
    same_end = Postfix.similarity(entry.text[same_start:], text[same_start:])
    starts, ends = span_columns(entry.text, tuple(map(attrgetter("text"), entry.words)))
    first = max(int(ends.searchsorted(same_start, "right")) - _AROUND_A_CHANGE, 0)
    stop = min(int(starts.searchsorted(len(entry.text) - same_end)) + _AROUND_A_CHANGE, len(starts))
    start = int(starts[first]) if first else 0
    after = len(entry.text) - int(ends[stop - 1]) if stop < len(starts) else 0
    return slice(first, stop), slice(start, len(entry.text) - after), slice(start, len(text) - after)


def _needs_sharing_anew(entry: Entry, words: Sequence[EntryWord]) -> bool:
    """Whether a typed word found no time among words whose times are only shares of the segment's."""
    return any(word.original is None and word.end_us <= word.start_us for word in words) and is_spread(entry)


def is_spread(entry: Entry) -> bool:
    """Whether a segment's word times are only shares of its own. Estimates from the sound leave its pauses free."""
    starts = [*(word.start_us for word in entry.words), entry.end_us]
    ends = [entry.start_us, *(word.end_us for word in entry.words)]
    is_filled = all(start <= end for start, end in zip(starts, ends, strict=True))
    return entry.end_us > entry.start_us and is_filled and all(word.timing == "estimated" for word in entry.words)


def storable(text: str) -> str:
    """The text without what cannot be saved, such as half a surrogate pair from a clipboard."""
    return _SPACES_AND_SURROGATES.sub(lambda match: " " if match[0] < " " else "\ufffd", text)


def holding(entry: Entry, words: Sequence[EntryWord]) -> Entry:
    """The entry, widened if need be to hold these words."""
    if entry.timing == "none":
        return entry
    start = min([entry.start_us, *(word.start_us for word in words)])
    end = max([entry.end_us, *(word.end_us for word in words)])
    if (start, end) == (entry.start_us, entry.end_us):
        return entry
    by_hand = entry.timing == "edited" or any(word.timing == "edited" for word in words)
    return replace(entry, start_us=start, end_us=end, timing="edited" if by_hand else "estimated")


def neighbour(transcript: Corrected, row: int, step: int) -> int | None:
    """The same speaker's next or previous timed segment in the same recording."""
    segments = transcript.segments
    rows = np.arange(row + step, min(max(row + step * _NEIGHBOUR_REACH, -1), len(segments)), step)
    alike = (segments.speaker[rows] == segments.speaker[row]) & (segments.recording[rows] == segments.recording[row])
    found = rows[alike & (segments.timing[rows] != Timing.NONE)]
    return int(found[0]) if len(found) else None


def room_around(transcript: Corrected, row: int) -> Room:
    """The segment's own time. One that was cut from words has none, and can grow up to its speaker's next ones."""
    segments = transcript.segments
    start = int(segments.start[row])
    end = int(segments.end[row])
    if transcript.has_own_edges or segments.timing[row] == Timing.EDITED:
        return Room(start, end)
    before = neighbour(transcript, row, -1)
    after = neighbour(transcript, row, 1)
    latest = transcript.duration_us or end + 10 * SECOND
    return Room(
        min(start, 0 if before is None else int(segments.end[before])),
        max(end, latest if after is None else int(segments.start[after])),
    )


def _survivors(entry: Entry, text: str) -> dict[int, Span]:
    """The old words that stand unchanged in the new text, with their places in it."""
    old = list(UNIT.finditer(entry.text))
    new = list(UNIT.finditer(text))
    shift = np.full(len(entry.text) + 1, np.nan)  # how far each unchanged character has moved
    for block in Indel.opcodes([unit[0] for unit in old], [unit[0] for unit in new]).as_matching_blocks():
        for before, after in zip(old[block.a : block.a + block.size], new[block.b : block.b + block.size], strict=True):
            shift[before.start() : before.end()] = after.start() - before.start()
    found = {}
    for at, (start, end) in enumerate(spans_in(entry.text, [word.text for word in entry.words])):
        if start < end < len(shift) and shift[start] == shift[end - 1]:
            moved = start + int(shift[start]), end + int(shift[start])
            if text[slice(*moved)] == entry.text[start:end]:
                found[at] = moved
    return _without_newly_punctuated(found, text)


def _without_newly_punctuated(found: dict[int, Span], text: str) -> dict[int, Span]:
    """The survivors, less those that a full stop or the like was typed after: without spaces it would stand alone."""
    starts = [*(start for start, _ in found.values()), len(text)][1:]
    kept = {}
    for (at, (start, end)), following in zip(found.items(), starts, strict=True):
        tail = text[end:following]
        is_punctuated = tail[:1].strip() and not letters(tail.split()[0])
        if not is_punctuated:
            kept[at] = start, end
    return kept


def _with_times(
    entry: Entry, text: str, survivors: dict[int, Span], room: Room, source: Transcript
) -> tuple[EntryWord, ...]:
    """The words of the new text: the survivors as they were, and the others with times from around them."""
    words: list[EntryWord] = []
    # Each survivor's number and place, between two that stand for the ends of the text.
    anchors = [(-1, (0, 0)), *survivors.items(), (len(entry.words), (len(text), len(text)))]
    for (before, (_, start)), (after, (end, _)) in pairwise(anchors):
        texts = words_in(text[start:end])
        gone = entry.words[before + 1 : after]
        following = entry.words[after] if after < len(entry.words) else None
        if texts and entry.timing == "none":
            words += map(EntryWord, texts)
        elif texts and gone:
            free = Room(words[-1].end_us if words else room.start, following.start_us if following else room.end)
            words += _in_place_of(gone, texts, free, source)
        elif texts:
            _insert(words, texts, following, entry, room)
        if following:
            words.append(following)
    return tuple(words)


def _in_place_of(gone: Sequence[EntryWord], texts: list[str], room: Room, source: Transcript) -> list[EntryWord]:
    """New words in the time of those that they replace. `room` is what the words around them leave free."""
    if is_respelling(gone, texts):
        return list(map(respelt, gone, texts))
    if not are_in_order(gone):
        return spread(texts, gone[0].start_us, gone[-1].end_us)
    texts = [phrase for text in texts for phrase in _UNSPACED_PHRASE_END.split(text)]
    spans = matched_spans(gone, texts, source)
    words = [EntryWord(text, *span, "estimated") for text, span in zip(texts, spans, strict=True)]
    by_hand = [word for word in gone if word.timing == "edited"]
    starts = {word.start_us for word in by_hand}
    ends = {word.end_us for word in by_hand}
    return [
        replace(word, timing="edited") if word.start_us in starts or word.end_us in ends else word
        for word in _with_room_for_added(words, room)
    ]


def _with_room_for_added(words: list[EntryWord], room: Room) -> list[EntryWord]:
    """Words that got next to no time go into the gap where they stand or, with none, share a neighbour's time."""
    words = list(words)
    is_starved = [word.end_us - word.start_us < _LEAST_FOR_A_LETTER * len(sounded(word.text)) for word in words]
    for starved, group in groupby(range(len(words)), is_starved.__getitem__):
        if not starved:
            continue
        places = list(group)
        first, stop = places[0], places[-1] + 1
        low = words[first - 1].end_us if first else min(room.start, words[0].start_us)
        high = words[stop].start_us if stop < len(words) else max(room.end, words[-1].end_us)
        needed = round(spoken_seconds(" ".join(word.text for word in words[first:stop])) * SECOND)
        if len(places) == len(words):
            low, high = words[0].start_us, words[-1].end_us
        elif high - low >= needed // 2:
            low, high = (low, min(high, low + needed)) if first else (max(low, high - needed), high)
        elif first:
            first -= 1
            low, high = words[first].start_us, words[stop - 1].end_us
        else:
            stop += 1
            low, high = words[first].start_us, words[stop - 1].end_us
        words[first:stop] = spread([word.text for word in words[first:stop]], low, high)
    return words


def _insert(words: list[EntryWord], texts: list[str], following: EntryWord | None, entry: Entry, room: Room) -> None:
    """Append new words, in the pause if there is one. Words just typed make room; the recogniser's never move."""
    needed = round(spoken_seconds(" ".join(texts)) * SECOND)
    if following and not words:  # before the first word, as far back as there is room
        start = max(following.start_us - needed, room.start)
        words += spread(texts, min(start, following.start_us), following.start_us)
        return
    start = words[-1].end_us if words else entry.start_us
    if following:
        wanted = start + 2 * needed
        limit = following.start_us
    else:
        wanted = max(start + needed, min(entry.end_us, start + 2 * needed))
        limit = entry.end_us if words and _is_guess(words[-1]) else room.end
    end = min(wanted, max(limit, start))
    if end - start < needed // 2:
        while words and _is_guess(words[-1]):
            start = words[-1].start_us
            texts = [words.pop().text, *texts]
    words += spread(texts, start, end)


def _is_guess(word: EntryWord) -> bool:
    return word.original is None and word.timing == "estimated"


def spread(texts: Sequence[str], start: int, end: int) -> list[EntryWord]:
    """Share a stretch among words by their lengths, in whole milliseconds from its start."""
    places = list(accumulate(map(len, texts), initial=0))
    length = max(end - start, 0)
    offsets = (length * place // places[-1] for place in places[:-1])
    edges = [start + offset - offset % _MILLISECOND for offset in offsets]
    edges.append(start + length)
    return [EntryWord(text, *span, "estimated") for text, span in zip(texts, pairwise(edges), strict=True)]
