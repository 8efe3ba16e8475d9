"""Carrying tone marks and accents through a replacement.

A search for `ba` may find `bá`. The user did not type that mark, so `pa` in its place is written `pá`. Where a mark
would be lost or would meet another, there is no replacement.
"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from inspector.backend.text.characters import GRAPHEME

# All that a grapheme holds beside its letter: accents, vowel signs and joiners.
_MARK = regex.compile(r"[\p{M}\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}]")


class Letter(NamedTuple):
    """A grapheme taken apart, the same in NFC and NFD."""

    base: str  # without case
    marks: str

    @classmethod
    def of(cls, grapheme: str) -> "Letter":
        """The letter that a grapheme writes."""
        return cls(bare(grapheme), "".join(_MARK.findall(unicodedata.normalize("NFD", grapheme))))

    def without(self, marks: str) -> "Letter":
        """The same letter with none of these marks."""
        return Letter(self.base, "".join(mark for mark in self.marks if mark not in marks))


def bare(text: str) -> str:
    """Text with no marks and no case."""
    return _MARK.sub("", unicodedata.normalize("NFD", text)).casefold()


def letters_of(text: str) -> list[Letter]:
    """Each grapheme of a text, taken apart."""
    return [Letter.of(grapheme) for grapheme in GRAPHEME.findall(text)]


def with_marks(new: str, old: Sequence[Letter], decomposed: bool) -> str | None:
    """The new text with the marks of the old letters on their successors, or None if one has no place there."""
    if not any(letter.marks for letter in old):
        return new
    graphemes = GRAPHEME.findall(new)
    letters = letters_of(new)
    successors = _successors([letter.base for letter in old], [letter.base for letter in letters])
    for at, letter in enumerate(old):
        if not letter.marks:
            continue
        if at not in successors:
            return None
        place = successors[at]
        missing = letter.without(letters[place].marks).marks
        added = letters[place].without(letter.marks).marks
        if _positions(missing) & _positions(added):
            return None
        graphemes[place] = unicodedata.normalize("NFD" if decomposed else "NFC", graphemes[place] + missing)
    return "".join(graphemes)


def _successors(old: list[str], new: list[str]) -> dict[int, int]:
    """The new place of each letter that stays, or that is respelt as one other letter, as in `ɔɔ` to `oo`."""
    places: dict[int, int] = {}
    for step in Levenshtein.opcodes(old, new):
        before = set(old[step.src_start : step.src_end])
        after = set(new[step.dest_start : step.dest_end])
        is_respelt = step.tag == "replace" and len(before) == len(after) == 1 and after.pop().isalpha()
        if step.tag == "equal" or is_respelt:
            places.update(zip(range(step.src_start, step.src_end), range(step.dest_start, step.dest_end), strict=True))
    return places


def _positions(marks: str) -> set[int]:
    """Where marks sit on their letter, such as above or below."""
    return {unicodedata.combining(mark) for mark in marks}
