"""Giving a segment exact times, as a script does. Unlike dragging an edge, it never moves a neighbour."""

from msgspec.structs import replace

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.text import is_spread, spread
from inspector.backend.corrections.entries import Change, EntryWord


def set_times(transcript: Corrected, row: int, start: int, end: int) -> Change:
    """Words keep their times while some of each is inside the segment. Otherwise they share its length anew."""
    entry = transcript.full_entry(row)
    if entry.timing != "none" and (entry.start_us, entry.end_us) == (start, end):
        return Change()
    if all(_is_inside(word, start, end) for word in entry.words) and not is_spread(entry):
        words = [_clipped(word, start, end) for word in entry.words]
    else:
        shares = spread([word.text for word in entry.words], start, end)
        words = [replace(share, original=word.original) for share, word in zip(shares, entry.words, strict=True)]
    return transcript.revised({row: replace(entry, start_us=start, end_us=end, timing="edited", words=tuple(words))})


def _is_inside(word: EntryWord, start: int, end: int) -> bool:
    overlaps = word.end_us > start and word.start_us < end
    return word.timing != "none" and (overlaps or start <= word.start_us <= word.end_us <= end)


def _clipped(word: EntryWord, start: int, end: int) -> EntryWord:
    if start <= word.start_us and word.end_us <= end:
        return word
    return replace(word, start_us=max(word.start_us, start), end_us=min(word.end_us, end), timing="edited")
