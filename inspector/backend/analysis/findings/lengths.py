"""How much there is to say in a text, in Latin letters, so that one speaking rate holds for every script."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from inspector.backend.transcript.tiers import Floats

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
        self.counts = np.fromiter(map(len, texts), np.int64, len(texts))
        self._owner = np.arange(len(texts), dtype=np.int32).repeat(self.counts)

    @property
    def used(self) -> list[str]:
        return list(map(chr, self._used.tolist()))

    def total(self, value: Callable[[str], Any]) -> Floats:
        """For each text, the sum over its characters."""
        table = np.zeros(int(self._used.max(initial=0)) + 1)
        table[self._used] = list(map(value, self.used))
        return np.bincount(self._owner, table[self._points], len(self.counts)).astype(float)


def spoken_length(character: str) -> float:
    return next((weight for pattern, weight in _WEIGHTS if pattern.match(character)), 0)


def runs(mask: NDArray[np.bool_], opens: NDArray[np.bool_] | None = None) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first row of each run of true rows, and the row after its last. A run also ends where `opens` starts one."""
    continues = np.zeros(len(mask) + 1, bool)
    continues[1:-1] = mask[1:] & mask[:-1] if opens is None else mask[1:] & mask[:-1] & ~opens[1:]
    return np.flatnonzero(mask & ~continues[:-1]), np.flatnonzero(mask & ~continues[1:]) + 1


def ranges(mask: NDArray[np.bool_], opens: NDArray[np.bool_] | None = None) -> list[range]:
    first, stop = runs(mask, opens)
    return list(map(range, first.tolist(), stop.tolist()))
