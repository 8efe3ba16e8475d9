"""What a table's symbols stand for, and how a text is cut into them when no model comes with it."""

import re
from collections.abc import Collection, Iterator
from enum import StrEnum

from inspector.backend.text.characters import Span
from inspector.backend.tokenizer.families.shared.sentencepiece_model import SPACE

HAN = re.compile("[\u4e00-\u9fff]")  # the range that WeNet takes one character at a time
_SPACE_SYMBOLS = ("<space>", "<SPACE>", " ", SPACE, "|")
_WORD = re.compile(r"\S+")


class Unit(StrEnum):
    SUBWORDS = "subwords"  # ▁ starts a word
    CHARACTERS = "characters"  # one symbol is the space
    WORDS = "words"  # or phones: spaces stand between all symbols
    CONTINUED = "subwords@@"  # @@ ends a piece whose word goes on
    WORDPIECE = "##subwords"  # ## starts a piece that goes on with a word


def unit_of(symbols: Collection[str]) -> Unit:
    """The unit that a table's symbols of text suggest."""
    long = [symbol for symbol in symbols if len(symbol) > 1]
    if any(symbol.startswith(SPACE) for symbol in long):
        return Unit.SUBWORDS
    if sum(symbol.endswith("@@") for symbol in long) > len(long) / 10:
        return Unit.CONTINUED
    if sum(symbol.startswith("##") for symbol in long) > len(long) / 10:
        return Unit.WORDPIECE
    has_space = any(symbol in symbols for symbol in _SPACE_SYMBOLS)
    is_mostly_short = sum(len(symbol) > 3 for symbol in long) < len(symbols) / 2
    return Unit.CHARACTERS if (has_space and is_mostly_short) or len(long) <= len(symbols) / 10 else Unit.WORDS


class Spelling:
    """The text of each symbol, and the symbols of a text by longest match."""

    def __init__(self, unit: Unit, symbols: Collection[str]) -> None:
        self.unit = unit
        self._symbols = symbols
        self._longest = max(map(len, symbols), default=1)
        self.space = next((each for each in _SPACE_SYMBOLS if each in symbols), None)

    def text_of(self, symbol: str) -> str:
        match self.unit:
            case Unit.CHARACTERS:
                return " " if symbol == self.space else symbol
            case Unit.WORDS:
                return f" {symbol}"
            case Unit.CONTINUED:
                return symbol.removesuffix("@@") if symbol.endswith("@@") or HAN.fullmatch(symbol) else f"{symbol} "
            case Unit.WORDPIECE:
                return symbol[2:] if symbol.startswith("##") else f" {symbol}"
        return " " if symbol == "<space>" else symbol.replace(SPACE, " ")

    def cut(self, text: str) -> Iterator[tuple[str, Span]]:
        """Symbols with their spans. What the table cannot write is given as it stands."""
        done = 0
        for word in _WORD.finditer(text):
            yield from self._gap(done, word.start())
            done = word.end()
            if self.unit is Unit.WORDS:
                yield word[0], word.span()
            else:
                for symbol, (start, end) in self._cut_word(word[0]):
                    yield symbol, (word.start() + start, word.start() + end)
        yield from self._gap(done, len(text))

    def _gap(self, start: int, end: int) -> Iterator[tuple[str, Span]]:
        if self.unit is Unit.CHARACTERS and self.space:
            yield from ((self.space, (at, at + 1)) for at in range(start, end))

    def _cut_word(self, word: str) -> Iterator[tuple[str, Span]]:
        at = 0
        if self.unit is Unit.SUBWORDS:
            first, at = self._longest_match(word, 0, SPACE) or (SPACE, 0)
            if first in self._symbols and not (first == SPACE and HAN.match(word)):
                yield first, (0, at)
        while at < len(word):
            prefix = "##" if self.unit is Unit.WORDPIECE and at else ""
            symbol, end = self._longest_match(word, at, prefix) or (word[at], at + 1)
            yield symbol, (at, end)
            at = end

    def _longest_match(self, word: str, start: int, prefix: str) -> tuple[str, int] | None:
        for end in range(min(len(word), start + self._longest), start, -1):
            goes_on = self.unit is Unit.CONTINUED and end < len(word) and not HAN.search(word, end - 1, end + 1)
            symbol = prefix + word[start:end] + ("@@" if goes_on else "")
            if symbol in self._symbols:
                return symbol, end
        return None
