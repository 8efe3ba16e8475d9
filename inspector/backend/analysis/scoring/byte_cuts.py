"""Whether errors gather on words that the tokenizer cuts into bytes."""

import math
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from inspector.backend.analysis.scoring.alignment import Alignment, Verdict
from inspector.backend.base.errors import InspectorError
from inspector.backend.text.characters import UNSPACED, is_whole
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.transcript.build.token_types import type_of
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW

_FEWEST = 5  # words of each sort
_CLEAR = 1.96  # standard errors


class ByteCuts(NamedTuple):
    """Errors on words that the tokenizer cuts into bytes, and on the others.

    The words are the reference's, since it is those that the recogniser had to spell.
    """

    cut_words: int = 0
    cut_errors: int = 0
    other_words: int = 0
    other_errors: int = 0

    @property
    def lean(self) -> int:
        """1 if cut words are wrong more often, -1 if less often, and 0 if chance would explain the difference."""
        if min(self.cut_words, self.other_words) < _FEWEST:
            return 0
        share = (self.cut_errors + self.other_errors) / (self.cut_words + self.other_words)
        margin = _CLEAR * math.sqrt(share * (1 - share) * (1 / self.cut_words + 1 / self.other_words))
        difference = self.cut_errors / self.cut_words - self.other_errors / self.other_words
        if abs(difference) <= margin:
            return 0
        return 1 if difference > 0 else -1

    def sentence(self, errors: str = "Errors") -> str:
        """The counts and what they suggest. `errors` is what the sentence calls them."""
        if not self.cut_words or not self.other_words:
            return f"The tokenizer cuts {'every one' if self.cut_words else 'none'} of these words into bytes."
        if min(self.cut_words, self.other_words) < _FEWEST:
            verdict = "Too few to tell for"
        else:
            verdict = {1: f"{errors} gather on", 0: "No clear link with", -1: f"{errors} are rarer on"}[self.lean]
        return (
            f"{verdict} words that the tokenizer cuts into bytes: {self.cut_errors:,} of {self.cut_words:,} "
            f"({self.cut_errors / self.cut_words:.0%}), against {self.other_errors:,} of {self.other_words:,} "
            f"others ({self.other_errors / self.other_words:.0%})."
        )

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


def tokenizer_of(transcript: Transcript) -> Tokenizer | None:
    """A transcript's tokenizer, if it is on this computer or is Whisper's."""
    choice = transcript.choice
    if choice and choice.available:
        with suppress(InspectorError, OSError, ValueError):
            return choice.spec.load_unasked()
    return None


def count_byte_cuts(words: Alignment, tokenizer: Tokenizer) -> ByteCuts:
    """The counts for an alignment of words."""
    units = words.units
    spoken = words.reference != NO_ROW
    forms, form = np.unique(units.reference.form[words.reference[spoken]], return_inverse=True)
    cut = np.array(_are_cut([units.plain[each] for each in forms.tolist()], tokenizer), bool)[form]
    wrong = words.verdict[spoken] != Verdict.CORRECT
    return ByteCuts(
        cut_words=int(cut.sum()),
        cut_errors=int((cut & wrong).sum()),
        other_words=int((~cut).sum()),
        other_errors=int((~cut & wrong).sum()),
    )


def _are_cut(words: Sequence[str], tokenizer: Tokenizer) -> list[bool]:
    @cache
    def is_part(id: int) -> bool:
        return not is_whole(type_of(tokenizer, id).data or b"")

    def is_cut(word: str) -> bool:
        follows_space = tokenizer.family == "whisper" and not UNSPACED.match(word)
        lead = " " if follows_space else ""
        return any(map(is_part, tokenizer.encode(lead + unicodedata.normalize("NFC", word)).ids))

    return [not word.isascii() and is_cut(word) for word in words]
