"""Times for the words of a merged segment."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from inspector.backend.corrections.edits.text import spread
from inspector.backend.corrections.entries import Entry, EntryWord
from inspector.backend.corrections.merge.passages import is_timed


def with_estimates(entry: Entry, earlier: Sequence[EntryWord] = ()) -> Entry:
    """The entry with times for each word that has none: those of the `earlier` words there, or else the pause's."""
    if not is_timed(entry):
        return replace(entry, words=tuple(EntryWord(word.text, original=word.original) for word in entry.words))
    if all(map(is_timed, entry.words)):
        return entry
    words: list[EntryWord] = []
    for timed, group in groupby(entry.words, is_timed):
        run = list(group)
        if timed:
            words += run
            continue
        stop = len(words) + len(run)
        end = entry.words[stop].start_us if stop < len(entry.words) else entry.end_us
        start = words[-1].end_us if words else min(entry.start_us, end)
        gone = [word for word in earlier if start <= word.start_us < word.end_us <= end]
        if len(gone) != len(run):
            span = (gone[0].start_us, gone[-1].end_us) if gone else (start, end)
            gone = spread([word.text for word in run], *span)
        for word, place in zip(run, gone, strict=True):
            words.append(replace(word, start_us=place.start_us, end_us=place.end_us, timing="estimated"))
    return replace(entry, words=tuple(words))


def without_stale_estimates(entry: Entry, mine: Sequence[EntryWord]) -> Entry:
    """The entry without the times of their estimates that overlap our words, as when ours were timed since."""
    own = set(mine)
    words: list[EntryWord] = []
    for are_theirs, group in groupby(entry.words, lambda word: word.timing == "estimated" and word not in own):
        run = list(group)
        stop = len(words) + len(run)
        starts_early = any(word in own and word.end_us > run[0].start_us for word in words[-1:])
        ends_late = any(word in own and word.start_us < run[-1].end_us for word in entry.words[stop : stop + 1])
        is_stale = are_theirs and (starts_early or ends_late)
        words += [EntryWord(word.text, original=word.original) for word in run] if is_stale else run
    return replace(entry, words=tuple(words))


def with_words_inside(entry: Entry) -> Entry:
    """The entry with its words cut off at its edges. One that lies wholly outside loses its times."""
    words = []
    for word in entry.words:
        start = max(word.start_us, entry.start_us)
        end = min(word.end_us, entry.end_us)
        if not is_timed(word) or (start, end) == (word.start_us, word.end_us):
            words.append(word)
        elif start < end:
            words.append(replace(word, start_us=start, end_us=end))
        else:
            words.append(EntryWord(word.text, original=word.original))
    return replace(entry, words=tuple(words))
