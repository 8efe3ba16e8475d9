"""Cutting a text where its words begin, for files that give the two apart."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from inspector.backend.transcript.build.words import OPENING_MARK, letters


def cut_like(text: str, pieces: Sequence[str]) -> list[str] | None:
    """A slice of the text for each piece, with the text's own spaces, case and punctuation. None if they differ."""
    for reduced in (_without_spaces, letters):
        spelt = list(map(reduced, pieces))
        if any(spelt) and "".join(spelt) == "".join(map(reduced, text)):
            return _slices(text, spelt, reduced)
    return None


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _slices(text: str, spelt: list[str], reduced: Callable[[str], str]) -> list[str]:
    places = [at for at, character in enumerate(text) for _ in reduced(character)]
    cuts = [_cut(text, places, count) for count in accumulate(map(len, spelt[:-1]))]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def _cut(text: str, places: list[int], count: int) -> int:
    """Where to cut after `count` of the places: at the last space before the next, or else before an opening mark."""
    if count == 0:
        return 0
    if count == len(places):
        return len(text)
    after = places[count - 1] + 1
    before = places[count]
    if (space := text.rfind(" ", after, before)) >= 0:
        return space
    opening = OPENING_MARK.search(text, after, max(after, before))
    return opening.start() if opening else before
