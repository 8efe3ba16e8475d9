"""The letters with which icefall's byte-level models spell the bytes of UTF-8."""

import re
import unicodedata
from collections.abc import Collection

from inspector.backend.tokenizer.families.shared.sentencepiece_model import SPACE

_PRINTABLE = range(0x20, 0x7F)
_CHARACTER = rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}"
_WHOLE_CHARACTER = re.compile(_CHARACTER)
# One byte, or text that may start and end in the middle of a character.
_PART_OF_TEXT = re.compile(rb"(?s: ?.)| ?[\x80-\xbf]{0,3}(?:[ -~]|%b)*(?:[\xc2-\xf4][\x80-\xbf]{0,2})?" % _CHARACTER)


def _letters() -> list[str]:
    """Printable ASCII stands for itself. Other bytes take the letters from U+0100 on that NFKC leaves alone."""
    spare = (letter for letter in map(chr, range(0x100, 0x200)) if unicodedata.is_normalized("NFKC", letter))
    return [chr(byte) if byte in _PRINTABLE else next(spare) for byte in range(256)]


_LETTERS = _letters()
_BYTES = {letter: byte for byte, letter in enumerate(_LETTERS)} | {SPACE: ord(" ")}


def letters_of(text: str) -> str:
    return "".join(_LETTERS[byte] for byte in text.encode())


def bytes_of(letters: str) -> bytes:
    """Any other character stands for itself."""
    return b"".join(bytes([_BYTES[each]]) if each in _BYTES else each.encode() for each in letters)


def spell_bytes(symbols: Collection[str]) -> bool:
    """Whether symbols are of this kind. Latvian has only such letters too, but in an order that is not UTF-8's."""
    if not all(letter in _BYTES for symbol in symbols for letter in symbol):
        return False
    pieces = list(map(bytes_of, symbols))
    return all(map(_PART_OF_TEXT.fullmatch, pieces)) and any(map(_WHOLE_CHARACTER.search, pieces))
