"""Cutting a very long text into paragraphs for the screen, so that a key lays out only one of them again."""

from functools import lru_cache

import regex

from inspector.backend.text.characters import GRAPHEME

LONGEST = 1200  # characters; a text up to this length stays whole
_CUT_FROM = 400
_CUT_BEFORE = 800
_COMPARED = 16
# What a paragraph may end with, best first.
_ENDINGS = (
    regex.compile(r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"']*+ +(?=\S)|[。！？](?=\w)"),
    regex.compile(r" +(?=[^\s\p{M}])"),
    regex.compile(r"[^\p{M}\u200d](?=\p{L})"),
    GRAPHEME,
)


@lru_cache(maxsize=128)
def paragraphs(text: str) -> tuple[str, ...]:
    """The parts of a text, with nothing left out between them."""
    found = []
    start = 0
    while len(text) - start > LONGEST:
        end = start + _CUT_FROM + _best_cut(text[start + _CUT_FROM : start + _CUT_BEFORE + _COMPARED])
        found.append(text[start:end])
        start = end
    return (*found, text[start:])


@lru_cache(maxsize=2048)
def _best_cut(text: str) -> int:
    """Of equally good places it picks by the letters there, not by length, so an edit does not move all later cuts."""
    matches = (list(ending.finditer(text, 0, len(text) - _COMPARED)) for ending in _ENDINGS)
    places = (match.end() for match in next(filter(None, matches)))
    return max(places, key=lambda place: text[place : place + _COMPARED])
