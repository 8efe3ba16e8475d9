"""What a table's symbols stand for, and how a text is cut into them when no model comes with it."""

import re
from collections.abc import Collection, Iterator
from enum import StrEnum

from inspector.backend.text.characters import Span
from inspector.backend.tokenizer.families.shared.sentencepiece_model import SPACE
from inspector.backend.tokenizer.symbols import byte_letters

HAN = re.compile("[\u4e00-\u9fff]")  # the range that WeNet takes one character at a time
_SPACE_SYMBOLS = ("<space>", "<SPACE>", " ", SPACE, "|")
_WORD = re.compile(r"\S+")
_PLACE = re.compile(r"(?<=.)_[BIES]$")


class Unit(StrEnum):
    SUBWORDS = "subwords"  # ▁ starts a word
    CHARACTERS = "characters"  # one symbol is the space
    WORDS = "words"  # or phones: spaces stand between all symbols
    CONTINUED = "subwords@@"  # @@ ends a piece whose word goes on
    WORDPIECE = "##subwords"  # ## starts a piece that goes on with a word
    BYTES = "byte_subwords"  # icefall's: subwords in which each letter stands for a byte
    PLACED_PHONES = "phones_BIES"  # Kaldi's: _B begins a word, _I is inside it, _E ends it, and _S is all of it


def unit_of(symbols: Collection[str], has_model: bool = False, is_of_graph: bool = False) -> Unit:
    """The unit that a table's symbols of text suggest. A decoding graph's are words or phones, however short."""
    long = [symbol for symbol in symbols if len(symbol) > 1]
    if has_model or any(symbol.startswith(SPACE) for symbol in long):
        return Unit.BYTES if byte_letters.spell_bytes(symbols) else Unit.SUBWORDS
    if sum(bool(_PLACE.search(symbol)) for symbol in long) > len(symbols) / 2:
        return Unit.PLACED_PHONES
    if sum(symbol.endswith("@@") for symbol in long) > len(long) / 10:
        return Unit.CONTINUED
    if sum(symbol.startswith("##") for symbol in long) > len(long) / 10:
        return Unit.WORDPIECE
    has_space = any(symbol in symbols for symbol in _SPACE_SYMBOLS)
    if is_of_graph and not has_space:
        return Unit.WORDS
    is_mostly_short = sum(len(symbol) > 3 for symbol in long) < len(symbols) / 2
    return Unit.CHARACTERS if (has_space and is_mostly_short) or len(long) <= len(symbols) / 10 else Unit.WORDS


class Spelling:
    """The text of each symbol, and the symbols of a text by longest match."""

    def __init__(self, unit: Unit, symbols: Collection[str]) -> None:
        self.unit = unit
        self._symbols = symbols
        self._longest = max(map(len, symbols), default=1)
        self.space = next((each for each in _SPACE_SYMBOLS if each in symbols), None)

    def bytes_of(self, symbol: str) -> bytes:
        return byte_letters.bytes_of(symbol) if self.unit is Unit.BYTES else self.text_of(symbol).encode()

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
            case Unit.PLACED_PHONES:
                phone = _PLACE.sub("", symbol)
                return phone if symbol.endswith(("_I", "_E")) else f" {phone}"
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
        if self.unit in (Unit.SUBWORDS, Unit.BYTES):
            first, at = self._longest_match(word, 0, SPACE) or (SPACE, 0)
            if first in self._symbols and not (first == SPACE and HAN.match(word)):
                yield first, (0, at)
        while at < len(word):
            prefix = "##" if self.unit is Unit.WORDPIECE and at else ""
            if match := self._longest_match(word, at, prefix):
                symbols, end = [match[0]], match[1]
            else:
                symbols, end = self._fallback(word[at]), at + 1
            yield from ((symbol, (at, end)) for symbol in symbols)
            at = end

    def _fallback(self, character: str) -> list[str]:
        """Its bytes, if the table has symbols for them."""
        symbols = [f"<0x{byte:02X}>" for byte in character.encode()]
        return symbols if all(symbol in self._symbols for symbol in symbols) else [character]

    def _longest_match(self, word: str, start: int, prefix: str) -> tuple[str, int] | None:
        for end in range(min(len(word), start + self._longest), start, -1):
            symbol = prefix + word[start:end] + self._suffix(word, start, end)
            if symbol in self._symbols:
                return symbol, end
        return None

    def _suffix(self, word: str, start: int, end: int) -> str:
        """What a symbol says of its place in the word."""
        goes_on = end < len(word)
        if self.unit is Unit.CONTINUED and goes_on and not HAN.search(word, end - 1, end + 1):
            return "@@"
        if self.unit is not Unit.PLACED_PHONES:
            return ""
        if start == 0:
            return "_B" if goes_on else "_S"
        return "_I" if goes_on else "_E"
