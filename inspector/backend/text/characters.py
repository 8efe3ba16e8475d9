"""Bytes, characters and graphemes, and how to show the ones that cannot be seen."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

import numpy as np
import regex
from numpy.typing import NDArray

Span = tuple[int, int]  # where something starts and stops in a text, in code points

GRAPHEME = regex.compile(r"\X")
WORD_CHARACTER = regex.compile(r"[\p{L}\p{M}\p{N}\p{Sk}]")  # tones are written with digits and modifiers too
# Scripts written without spaces between words. Script extensions bring in their own punctuation and length marks.
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Myanmar}\p{Khmer}\p{Tibetan}ー々〆、。]")
_INVISIBLE = regex.compile(r"[\p{Cc}\p{Z}\p{Default_Ignorable_Code_Point}\udc80-\udcff\ufffc]")
_BYTE_AFTER_BYTE = regex.compile(r"(?<=‹[0-9A-F]{2})›‹(?=[0-9A-F]{2}›)")
_LEADING_MARK = regex.compile(r"^(?=\p{M})")
_LONG_TEXT = 2000  # characters
_IS_SPACE = np.strings.isspace(np.arange(0x3002, dtype=np.uint32).view("U1"))  # the last space is U+3000
_SIGNS = {" ": "␣", "\n": "↵", "\t": "⇥"}
_JOINERS = "\u200c\u200d\u200e\u200f\ufe0f"  # part of ordinary spelling in Persian, Sinhala and others
_FIRST_STRONG = regex.compile(r"(?P<rtl>[\p{Bidi_Class=R}\p{Bidi_Class=AL}])|\p{Bidi_Class=L}")
_CONTROL_NAMES = {"\0": "NULL", "\t": "TAB", "\n": "LINE FEED", "\r": "CARRIAGE RETURN"}


def nfc(text: str) -> str:
    """The text with its letters and their accents composed."""
    return unicodedata.normalize("NFC", text)


def inside_character(data: bytes) -> NDArray[np.bool_]:
    """For each byte, whether it continues a character, as a UTF-8 decoder that replaces errors would see it."""
    byte = np.frombuffer(b"\0\0\0" + data, np.uint8)
    length = np.zeros(256, np.uint8)
    length[0xC2:0xE0] = 2
    length[0xE0:0xF0] = 3
    length[0xF0:0xF5] = 4
    # Four lead bytes allow only some second bytes, to rule out overlong forms and surrogates.
    lowest, highest = np.full(256, 0x80, np.uint8), np.full(256, 0xBF, np.uint8)
    lowest[0xE0] = 0xA0
    highest[0xED] = 0x9F
    lowest[0xF0] = 0x90
    highest[0xF4] = 0x8F
    needs = length[byte]
    follows = (byte & 0xC0) == 0x80
    before = np.roll(byte, 1)
    second = (np.roll(needs, 1) >= 2) & (byte >= lowest[before]) & (byte <= highest[before])
    third = follows & np.roll(second, 1) & (np.roll(needs, 2) >= 3)
    fourth = follows & np.roll(third, 1) & (np.roll(needs, 3) == 4)
    inside: NDArray[np.bool_] = (second | third | fourth)[3:]
    return inside


def shared_characters(tokens: list[bytes]) -> list[str]:
    """For each token that is only part of something, what it helps to write, such as `ʰ (1 of 2)`."""
    inside = np.append(inside_character(b"".join(tokens)), False)
    shares: list[str] = []
    first = 0
    for stop, edge in enumerate(accumulate(map(len, tokens)), 1):
        if not inside[edge]:
            size = stop - first
            text = visible(b"".join(tokens[first:stop]).decode("utf-8", "replace").strip(" "))
            shares += [f"\u2068{text}\u2069 ({at} of {size})" if size > 1 else "" for at in range(1, size + 1)]
            first = stop
    return shares


def is_whole(data: bytes) -> bool:
    """Whether the bytes are complete characters."""
    return data.decode("utf-8", "ignore").encode() == data


def lone_bytes(data: bytes) -> bytes:
    """Those of some UTF-8 bytes that are part of no character."""
    text = data.decode("utf-8", "surrogateescape")  # which turns such a byte into U+DC00 plus its value
    return bytes(ord(each) - 0xDC00 for each in text if "\udc80" <= each <= "\udcff")


def hex_bytes(data: bytes) -> str:
    return data.hex(" ").upper()


def visible(text: str, spaces: bool = True, joiners: bool = True) -> str:
    """Text in which every character shows. Bytes kept by `surrogateescape` appear in hex."""

    def sign(match: regex.Match[str]) -> str:
        character = match[0]
        if (character == " " and not spaces) or (character in _JOINERS and not joiners):
            return character
        if "\udc80" <= character <= "\udcff":
            return f"‹{ord(character) - 0xDC00:02X}›"
        return _SIGNS.get(character) or f"‹U+{ord(character):04X}›"

    return _LEADING_MARK.sub("◌", _INVISIBLE.sub(sign, text))


def from_visible(text: str) -> str:
    """The reverse of `visible`."""
    text = regex.sub(r"‹U\+(0?[0-9A-F]{4,5})›", lambda match: chr(int(match[1], 16)), text.removeprefix("◌"))
    return text.translate({ord(sign): character for character, sign in _SIGNS.items()})


def readable(data: bytes) -> str:
    """What a token stands for: its characters, and in hex each byte that is only part of one."""
    return _BYTE_AFTER_BYTE.sub(" ", visible(data.decode("utf-8", "surrogateescape")))


def without_isolates(text: str) -> str:
    """Messages wrap the user's text in these, to keep right-to-left letters in their place on screen."""
    return text.replace("\u2068", "").replace("\u2069", "")


def is_right_to_left(text: str) -> bool:
    first = _FIRST_STRONG.search(text)
    return bool(first and first["rtl"])


def code_point(character: str) -> str:
    return f"U+{ord(character):04X}"


def character_name(character: str) -> str:
    return unicodedata.name(character, _CONTROL_NAMES.get(character, "(no name)"))


def grapheme_edges(text: str) -> list[int]:
    """The positions between graphemes, both ends included."""
    return list(accumulate(map(len, GRAPHEME.findall(text)), initial=0))


def spans_in(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """Where each of a segment's words stands in its text."""
    if len(text) > _LONG_TEXT:
        return list(zip(*span_columns(text, tuple(words)).tolist(), strict=True))
    return _spans_word_by_word(text, words)


def _spans_word_by_word(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    spans = []
    done = 0
    for word in words:
        start = None
        for part in word.split():
            at = done
            while text[at : at + 1].isspace():
                at += 1
            if text.startswith(part, at):
                done = at + len(part)
            else:  # the text spaces this word differently
                found = regex.compile(r"\s*".join(map(regex.escape, part))).match(text, at)
                done = found.end() if found else min(at + len(part), len(text))
            start = at if start is None else start
        spans.append((done if start is None else start, done))
    return spans


@lru_cache(maxsize=8)  # each key press asks again about the text that it was typed into
def span_columns(text: str, words: tuple[str, ...]) -> NDArray[np.intp]:
    """`spans_in` as a column of starts and one of ends, which is quick for any number of words."""
    if len(text) > _LONG_TEXT:
        # Where the words spell the text, counting all that is not a space finds them at once.
        places, letters = _without_spaces(text)
        in_words, spelt = _without_spaces("".join(words))
        edges = in_words.searchsorted(np.append(0, np.fromiter(map(len, words), np.intp, len(words)).cumsum()))
        if np.diff(edges).all() and np.array_equal(letters, spelt):
            return np.array([places[edges[:-1]], places[edges[1:] - 1] + 1])
    return np.array(_spans_word_by_word(text, words), np.intp).reshape(-1, 2).T


def _without_spaces(text: str) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
    """The positions and the code points of all other characters."""
    points = _code_points(text)
    places = np.flatnonzero(~_IS_SPACE.take(points, mode="clip"))
    return places, points[places]


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def utf16_positions(text: str) -> NDArray[np.int64]:
    """Each position in the text, its end included, in the UTF-16 units that Qt counts."""
    return np.concatenate(([0], np.cumsum(np.where(_code_points(text) > 0xFFFF, 2, 1), dtype=np.int64)))


def in_form_of(model: str, text: str) -> str:
    """A text with its accents decomposed if the model's are, and otherwise composed."""
    return unicodedata.normalize("NFC" if unicodedata.is_normalized("NFC", model) else "NFD", text)


def fold(text: str, case: bool = True, accents: bool = True) -> str:
    """Text as it is compared in a search: NFC equals NFD, and case and accents are ignored if asked."""
    text = unicodedata.normalize("NFD", text.casefold() if case else text)
    return unicodedata.normalize("NFC", regex.sub(r"\p{Diacritic}(?<=\p{Mn})", "", text) if accents else text)


def is_same_spelling(one: str, other: str) -> bool:
    """Whether two texts differ in nothing but case, spacing and Unicode form."""
    return one == other or fold("".join(one.split()), accents=False) == fold("".join(other.split()), accents=False)
