"""What becomes of one word or letter in a tokenizer."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from inspector.backend.text.characters import is_same_spelling, nfc, visible
from inspector.backend.tokenizer.base import PieceKind, Tokenizer


class Fate(StrEnum):
    """From best to worst."""

    WHOLE = "whole"
    SPLIT = "split"
    BYTES = "bytes"
    REWRITTEN = "rewritten"
    DROPPED = "dropped"
    UNKNOWN = "unknown"


class LetterFit(NamedTuple):
    """What a tokenizer makes of one letter."""

    fate: Fate
    ids: tuple[int, ...]
    becomes: str  # what the round trip gives
    is_lost: bool  # more than its case or its Unicode form

    def describe(self) -> str:
        if self.fate is Fate.REWRITTEN:
            rewritten = f"rewritten to \u2068{visible(self.becomes)}\u2069"
            return rewritten if self.is_lost else f"{rewritten} (same letter)"
        counts = {Fate.SPLIT: f"split in {len(self.ids)}", Fate.BYTES: f"bytes only ({len(self.ids)})"}
        return counts.get(self.fate, self.fate.value)


class WordFit(NamedTuple):
    """What a tokenizer makes of one word."""

    word: str
    occurrences: int
    tokens: int
    fate: Fate  # never BYTES, and REWRITTEN only for more than case, spacing or Unicode form
    becomes: str

    @property
    def is_lost(self) -> bool:
        return self.fate in (Fate.UNKNOWN, Fate.DROPPED, Fate.REWRITTEN)

    def describe(self) -> str:
        if self.fate is Fate.UNKNOWN:
            return "has the unknown token"
        if self.fate is Fate.REWRITTEN:
            return f"rewritten to {isolated(self.becomes)}"
        return "dropped" if self.fate is Fate.DROPPED else "nothing lost"


class Writer:
    """Encodes a word as it would stand in running text, after a space."""

    def __init__(self, tokenizer: Tokenizer, after_space: bool = True) -> None:
        if tokenizer.is_sampling:
            tokenizer = tokenizer.with_options(sp_model_kwargs={})
        self.tokenizer = tokenizer
        self.unknown = tokenizer.unknown_ids
        first = tokenizer.encode("a").ids[:1]
        adds_own_space = first and tokenizer.piece_bytes(first[0]).startswith(b" ")
        self._lead = " " if after_space and not adds_own_space else ""
        self._known: dict[str, tuple[int, ...]] = {}

    def prepare(self, words: list[str]) -> None:
        """Encode many at once, which is quicker."""
        words = [word for word in words if word not in self._known]
        found = self.tokenizer.ids_of_each([self._lead + word for word in words])
        self._known.update(zip(words, map(tuple, found), strict=True))

    def ids(self, word: str) -> tuple[int, ...]:
        if word not in self._known:
            self.prepare([word])
        return self._known[word]

    def decoded(self, ids: Iterable[int]) -> str:
        return self.tokenizer.decode_labels(ids).strip(" ")

    def word(self, word: str, count: int = 1) -> WordFit:
        ids = self.ids(word)
        becomes = self.decoded(ids)
        if self.unknown.intersection(ids):
            return WordFit(word, count, len(ids), Fate.UNKNOWN, becomes)
        if not is_same_spelling(word, becomes):
            return WordFit(word, count, len(ids), Fate.REWRITTEN if becomes else Fate.DROPPED, becomes)
        return WordFit(word, count, len(ids), Fate.SPLIT if len(ids) > 1 else Fate.WHOLE, becomes)

    def letter(self, letter: str, example: str | None) -> LetterFit:
        tokenizer = self.tokenizer
        ids = tuple(id for id in tokenizer.encode(letter).ids if tokenizer.piece_bytes(id) != b" ")
        becomes = self.decoded(ids)
        if self.unknown.intersection(ids) and example and self.decoded(self.ids(example)) == example:
            # WordPiece may know a letter only inside a word.
            found = tokenizer.encode(example)
            at = example.find(letter)
            spans = zip(found.ids, found.offsets, strict=True)
            ids = tuple(id for id, (a, b) in spans if a < at + len(letter) and at < b)
            becomes = letter
        if self.unknown.intersection(ids):
            return LetterFit(Fate.UNKNOWN, ids, becomes, True)
        if not becomes:
            return LetterFit(Fate.DROPPED, ids, "", not letter.isspace())
        if becomes != letter:
            return LetterFit(Fate.REWRITTEN, ids, becomes, plain(becomes) != plain(letter))
        in_bytes = any(tokenizer.piece_kind(id) is PieceKind.BYTE for id in ids)
        return LetterFit(Fate.BYTES if in_bytes else Fate.SPLIT if len(ids) > 1 else Fate.WHOLE, ids, letter, False)


def plain(text: str) -> str:
    """With case and Unicode form set aside."""
    return nfc(text.casefold())


def isolated(text: str) -> str:
    """The start of a word, safe to put in a sentence whatever its direction."""
    return f"\u2068{visible(text[:40], spaces=False)}\u2069"
