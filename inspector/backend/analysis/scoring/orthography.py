"""What counts as the same word."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from inspector.backend.text.characters import GRAPHEME, UNSPACED, WORD_CHARACTER

APOSTROPHES = "'‘’"
APART = "\u2063"  # put between a word and an apostrophe that is a quotation mark, and so no part of it
_PUNCTUATION = rf"[\p{{Term}}\p{{QMark}}\p{{Ps}}\p{{Pe}}\p{{Pi}}\p{{Pf}}\p{{Pd}}¿¡…‥·・་՝{APART}]"
_EDGES = regex.compile(rf"({_PUNCTUATION}*+)(.*?)({_PUNCTUATION}*)", regex.DOTALL)
# No sentence starts with ! or ?, so there they write a click or a glottal stop.
_STARTS_WORD = regex.compile(rf"(?:[{APOSTROPHES}]+|[!?](?=\p{{L}})|[-.](?=\d)).$")
_ENDS_WORD = regex.compile(f"[{APOSTROPHES}]*")
_NO_WORD = regex.compile(r"(?:(?![&%#])\p{P})*")
_BREAK = regex.compile(r"(?<=[—―…‥，。、！？；]|--|\.\.\.|\p{L}\p{M}*[,;،])(?=[\p{L}\p{N}])")
_UNSEEN = regex.compile(r"[\p{Bidi_Control}\u00ad\u2060\ufeff]")
_ARMENIAN_STOPS = str.maketrans("", "", "՛՜՞")  # its question and exclamation marks stand inside the word
_MARKS = regex.compile(
    r"\p{Mn}(?<=[\p{Diacritic}\u0300-\u036f\u0653-\u0655\u0670])|[˥-˫꜀-ꜟˆˇˉ-ˋ˙⁰¹²³⁴-⁹]|(?<=\p{L}\p{M}*)[0-9]+"
)


class Piece(NamedTuple):
    """One word that is counted."""

    written: str
    plain: str  # without what scoring leaves aside, but still in its own case


def folded(text: str) -> str:
    """A text without case, in NFC. Turkish İ becomes a plain i, and does not keep its dot as a mark."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).replace("I\u0307", "i").casefold())


def bare(text: str) -> str:
    """Without diacritics, tone letters and tone numbers. The vowel signs of Indic scripts and Thai are letters."""
    return _MARKS.sub("", unicodedata.normalize("NFD", text))


def differ_in_marks(one: str, other: str) -> bool:
    """Whether two texts differ, but only in diacritics or tones."""
    return one != other and bare(one) == bare(other)


def cut(texts: Sequence[str], keep_punctuation: bool, by_grapheme: bool) -> tuple[list[str], list[str], list[int]]:
    """The written and plain form of each word in the texts, and how many words each text has."""
    # Most texts are one word with perhaps a stop after it. Only those with another sort of character are taken apart.
    odd = "".join(each for each in set("".join(texts)) if not WORD_CHARACTER.match(each) or UNSPACED.match(each))
    needs_care = re.compile(f"[ {re.escape(odd)}]").search
    stops = "" if keep_punctuation else ".,?!"
    written: list[str] = []
    plain: list[str] = []
    counts = [1] * len(texts)
    for at, text in enumerate(texts):
        core = text.rstrip(stops)
        if core and not needs_care(core):
            written.append(text)
            plain.append(core)
        else:
            pieces = _pieces(text, keep_punctuation, by_grapheme)
            written += (each.written for each in pieces)
            plain += (each.plain for each in pieces)
            counts[at] = len(pieces)
    return written, plain, counts


def _pieces(text: str, keep_punctuation: bool, by_grapheme: bool) -> list[Piece]:
    parts = _UNSEEN.sub("", text).replace("\u200b", " ").split()
    if not keep_punctuation:
        parts = [each for part in parts for each in _BREAK.split(part)]
    if by_grapheme:
        parts = [each for part in parts for each in _graphemes_apart(part)]
    pieces: list[Piece] = []
    before = ""  # punctuation that is waiting for the first word
    for part in parts:
        written = part.replace(APART, "")
        plain = part if keep_punctuation else without_punctuation(part)
        if plain:
            pieces.append(Piece(before + written, plain))
            before = ""
        elif pieces:
            pieces[-1] = pieces[-1]._replace(written=pieces[-1].written + written)
        else:
            before += written
    return pieces


def _graphemes_apart(text: str) -> Iterator[str]:
    for unspaced, run in groupby(GRAPHEME.findall(text), lambda each: bool(UNSPACED.match(each))):
        graphemes = list(run)
        yield from graphemes if unspaced else ["".join(graphemes)]


def edges(word: str) -> tuple[str, str, str]:
    """The punctuation before a word, the word, and the punctuation after it."""
    match = _EDGES.fullmatch(word)
    assert match
    return match[1], match[2], match[3]


def without_punctuation(word: str) -> str:
    """A word without the punctuation at its edges, except what spells something: `ha'`, `!xoo` or `-5`."""
    before, core, after = edges(word.translate(_ARMENIAN_STOPS))
    if _NO_WORD.fullmatch(core):
        return ""
    if start := _STARTS_WORD.search(before + core[0]):
        core = start[0][:-1] + core  # the match includes the word's first character
    if end := _ENDS_WORD.match(after):
        core += end[0]
    return core
