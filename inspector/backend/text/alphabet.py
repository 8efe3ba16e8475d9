"""An alphabet as a user writes it down, and what it can spell."""

import unicodedata
from collections.abc import Iterable

import regex

from inspector.backend.text.characters import GRAPHEME

BETWEEN_ITEMS = regex.compile(r"[\s,;]+")
SPELLS = regex.compile(r"[\p{L}\p{M}\p{Sk}]")


def folded(text: str) -> str:
    """A spelling without its case, its Unicode form and its kind of apostrophe."""
    return unicodedata.normalize("NFD", text.casefold()).replace("’", "'")


def letters_in(written: str) -> list[str]:
    """The entries of an alphabet. A dotted circle only carries a mark, as in `◌́`."""
    return [each for each in BETWEEN_ITEMS.split(written.replace("◌", "")) if each]


def letter_pattern(letters: Iterable[str]) -> regex.Pattern[str]:
    """Finds the letters of a text: the longest of these, in either case, or else a grapheme."""
    longest_first = sorted(letters, key=len, reverse=True)
    return regex.compile("".join(rf"{regex.escape(each)}(?!\p{{M}})|" for each in longest_first) + r"\X", regex.I)


class Alphabet:
    """Letters with spaces or commas between them, such as `a b gb ẹ ◌́`."""

    def __init__(self, written: str, longest_letter: int = 1) -> None:
        """A lone entry of more than `longest_letter` graphemes is letters that are written with nothing between."""
        letters = letters_in(written)
        if len(set(map(folded, letters))) == 1 and len(GRAPHEME.findall(letters[0])) > longest_letter:
            letters = GRAPHEME.findall(letters[0])
        self.letters: list[str] = letters
        self._folded = set(map(folded, letters))
        self._sizes = sorted(set(map(len, self._folded)))

    def __contains__(self, letter: str) -> bool:
        return folded(letter) in self._folded

    def outside(self, word: str) -> list[str]:
        """The graphemes that no way of spelling the word with these letters gets past."""
        text = folded(word)
        reached = {0}  # the places in the text up to which it can be spelt
        found: list[str] = []
        for match in GRAPHEME.finditer(text):
            for at in range(*match.span()):
                if at in reached:
                    ends = (at + size for size in self._sizes if at + size <= len(text))
                    reached.update([end for end in ends if text[at:end] in self._folded])
                    if not SPELLS.match(text[at]):
                        reached.add(at + 1)
            if max(reached) < match.end():
                found.append(unicodedata.normalize("NFC", match[0]))
                reached.add(match.end())
        return found
