"""How much there is to say in a text, in Latin letters, so that one speaking rate holds for every script."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import regex

from inspector.backend.transcript.tiers import Floats

# The first pattern that matches a character gives its weight.
_WEIGHTS = [
    (regex.compile(pattern), weight)
    for pattern, weight in (
        (r"\p{N}", 4.0),
        (r"\p{Han}", 3.0),
        (r"[가-힣]", 2.5),
        (r"(?=\p{L})[\p{Hiragana}\p{Katakana}\p{Ethiopic}\p{Cherokee}\p{Canadian_Aboriginal}\p{Yi}\p{Vai}]", 1.8),
        (r"(?=\p{L})[\p{Arabic}\p{Hebrew}\p{Syriac}]", 1.3),  # most vowels are not written
        (r"(?=\p{M})[\p{Inherited}\p{Arabic}\p{Hebrew}]|\p{Lm}", 0.0),
        (r"[\p{L}\p{M}]", 1.0),
    )
]


class Characters:
    """Many texts as one array, so that each question is asked once for each different character."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
        self._used = np.flatnonzero(np.bincount(self._points))
        self.counts = np.fromiter(map(len, texts), np.int64, len(texts))  # of characters in each text
        self._owner = np.arange(len(texts), dtype=np.int32).repeat(self.counts)

    @property
    def used(self) -> list[str]:
        """Each different character, once."""
        return list(map(chr, self._used.tolist()))

    def total(self, value: Callable[[str], Any]) -> Floats:
        """For each text, the sum of `value` over its characters. With a test for `value`, that is a count."""
        table = np.zeros(int(self._used.max(initial=0)) + 1)
        table[self._used] = list(map(value, self.used))
        return np.bincount(self._owner, table[self._points], len(self.counts)).astype(float)


def spoken_length(character: str) -> float:
    """How many Latin letters take as long to say: 3 for a Chinese character, and 0 for a tone mark or a comma."""
    return next((weight for pattern, weight in _WEIGHTS if pattern.match(character)), 0)
