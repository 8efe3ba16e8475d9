"""The error rate by what a reference word costs the tokenizer: its tokens, and the letters that it cannot write."""

import unicodedata
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from inspector.backend.analysis.scoring.alignment import Alignment, Verdict
from inspector.backend.fit.writer import Fate, Writer
from inspector.backend.text.characters import UNSPACED
from inspector.backend.tokenizer.base import PieceKind, Tokenizer
from inspector.backend.transcript.tiers import NO_ROW

_FEWEST_TOKENS = (1, 2, 3, 4, 5, 7, 10)  # of each group
_BY_TOKENS = ("1", "2", "3", "4", "5-6", "7-9", "10+")
_BY_LETTERS = {
    "unknown": "With an unknown letter",
    "rewritten": "With a rewritten or dropped letter",
    "bytes": "With a letter in bytes",
    "whole": "With every letter whole",
}
Groups = tuple[str, str]  # a word's, by tokens and by letters

# A folder's files share most of their words.
_KNOWN: WeakKeyDictionary[Tokenizer, dict[str, Groups]] = WeakKeyDictionary()


class GroupRate(NamedTuple):
    """The reference words of one group, and how many were substituted or deleted."""

    group: str
    words: int
    errors: int

    @property
    def title(self) -> str:
        return _BY_LETTERS.get(self.group) or f"{self.group.replace('-', '–')} token{'s' * (self.group != '1')}"

    def cells(self) -> tuple[str, str, str, str]:
        return self.title, f"{self.errors / self.words:.1%}", f"{self.errors:,}", f"{self.words:,}"

    def to_dict(self) -> dict[str, Any]:
        return {**self._asdict(), "error_rate": self.errors / self.words}


@dataclass(frozen=True)
class WordCosts:
    """Reference words and their errors, by group. Each word is in one group by tokens and one by letters."""

    words: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "WordCosts") -> "WordCosts":
        return WordCosts(self.words + other.words, self.errors + other.errors)

    @property
    def by_tokens(self) -> list[GroupRate]:
        return [GroupRate(each, self.words[each], self.errors[each]) for each in _BY_TOKENS if self.words[each]]

    @property
    def by_letters(self) -> list[GroupRate]:
        return [GroupRate(each, self.words[each], self.errors[each]) for each in _BY_LETTERS if self.words[each]]

    def to_dict(self) -> dict[str, Any]:
        return {
            "by_tokens": [each.to_dict() for each in self.by_tokens],
            "by_letters": [each.to_dict() for each in self.by_letters],
        }


def count_word_costs(words: Alignment, tokenizer: Tokenizer) -> WordCosts:
    units = words.units
    spoken = words.reference != NO_ROW
    forms, form = np.unique(units.reference.form[words.reference[spoken]], return_inverse=True)
    said = np.bincount(form, minlength=len(forms)).tolist()
    missed = np.bincount(form[words.verdict[spoken] != Verdict.CORRECT], minlength=len(forms)).tolist()
    groups = _groups([units.plain[each] for each in forms.tolist()], tokenizer)
    costs = WordCosts()
    for own, count, errors in zip(groups, said, missed, strict=True):
        for group in own:
            costs.words[group] += count
            costs.errors[group] += errors
    return costs


def _groups(words: list[str], tokenizer: Tokenizer) -> list[Groups]:
    known = _KNOWN.setdefault(tokenizer, {})
    for after_space in (True, False):
        new = [word for word in words if word not in known and after_space != bool(UNSPACED.match(word))]
        if new:
            writer = Writer(tokenizer, after_space)
            composed = [unicodedata.normalize("NFC", word) for word in new]
            writer.prepare(composed)
            known.update((word, _groups_of(each, writer)) for word, each in zip(new, composed, strict=True))
    return [known[word] for word in words]


def _groups_of(word: str, writer: Writer) -> Groups:
    # Scoring ignores case, so a vocabulary with only one case is not short of letters.
    cases = (word, word.lower(), word.upper())
    word = next((each for each in cases if writer.unknown.isdisjoint(writer.ids(each))), word.lower())
    kinds = writer.tokenizer.piece_kind
    fate = writer.word(word).fate
    if fate is Fate.UNKNOWN:
        letters = "unknown"
    elif fate in (Fate.REWRITTEN, Fate.DROPPED):
        letters = "rewritten"
    elif not word.isascii() and any(kinds(id) is PieceKind.BYTE for id in writer.ids(word)):
        letters = "bytes"
    else:
        letters = "whole"
    return _BY_TOKENS[max(bisect_right(_FEWEST_TOKENS, len(writer.ids(word))) - 1, 0)], letters
