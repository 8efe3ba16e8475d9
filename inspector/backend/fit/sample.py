"""A sample of a language, cut into words and letters."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import regex

from inspector.backend.base.errors import InspectorError
from inspector.backend.text.alphabet import letter_pattern, letters_in
from inspector.backend.text.characters import GRAPHEME, UNSPACED, WORD_CHARACTER
from inspector.backend.text.wording import listed

SampleKind = Literal["text", "alphabet", "pronunciations"]
SAMPLE_KINDS: tuple[SampleKind, ...] = ("text", "alphabet", "pronunciations")
_BETWEEN_WORDS = regex.compile(r"[\s\u200b፡-፨、。，！？「」『』（）။၊]+")
# Apostrophes and hyphens stay: many orthographies write a consonant or a tone with them.
_OUTER_PUNCTUATION = regex.compile(r"^(?:(?!['’‘-])\p{P})+|(?:(?!['’‘-])\p{P})+$")
_MOST_LETTERS = 400


@dataclass(frozen=True)
class Sample:
    """The words and letters of a text, a word list or an alphabet, with their counts."""

    kind: SampleKind
    words: Counter[str]
    letters: Counter[str]  # graphemes, or the alphabet's letters of several characters
    letters_in_words: int
    example: dict[str, str]  # the commonest word with each letter
    is_unspaced: bool


class _Counts(NamedTuple):
    words: Counter[str]
    letters: Counter[str]
    letters_of: dict[str, list[str]]  # each word's


def read_sample(text: str, kind: SampleKind | None = None, alphabet: str = "") -> Sample:
    """`alphabet` names letters such as `ngb`, which are then counted as one wherever they occur."""
    if kind is not None and kind not in SAMPLE_KINDS:
        raise InspectorError(f"A sample cannot be read as {kind!r}. Use {listed(SAMPLE_KINDS, last='or')}.")
    lines = [line for line in text.splitlines() if line.strip()]
    kind = kind or _recognise(text, lines)
    declared = letters_in(alphabet)
    if kind == "pronunciations":
        words, letters, letters_of = _count_phones(lines)
    else:
        declared += letters_in(text) if kind == "alphabet" else []
        words, letters, letters_of = _count_letters(text, declared, is_alphabet=kind == "alphabet")
    if not words:
        raise InspectorError("The sample has no words. Give a text, a word list or an alphabet.")
    letters.update(dict.fromkeys(declared, 0))
    unspaced = sum(count for letter, count in letters.items() if UNSPACED.match(letter))
    return Sample(
        kind,
        words,
        letters,
        letters_in_words=sum(len(letters_of[word]) * count for word, count in words.items()),
        example={letter: word for word, _ in reversed(words.most_common()) for letter in letters_of[word]},
        is_unspaced=2 * unspaced > letters.total(),
    )


def phones_in(line: str) -> list[str]:
    """Those of a line of a pronouncing dictionary, which stand after its tab."""
    return line.rpartition("\t")[2].split()


def _count_phones(lines: list[str]) -> _Counts:
    phones = list(map(phones_in, lines))
    letters = Counter(phone for each in phones for phone in each)
    return _Counts(Counter(map("".join, phones)), letters, {"".join(each): each for each in phones})


def _count_letters(text: str, declared: list[str], is_alphabet: bool) -> _Counts:
    """Each entry of an alphabet is a word. In a text, punctuation counts as letters, but is no part of a word."""
    forms = {unicodedata.normalize(form, each) for each in declared for form in ("NFC", "NFD")} | set(declared)
    cut = cache(letter_pattern(forms).findall)
    chunks = Counter(letters_in(text) if is_alphabet else _BETWEEN_WORDS.split(text))
    words: Counter[str] = Counter()
    letters = Counter(each for each in "".join(_BETWEEN_WORDS.findall(text)) if each not in " \t\r\n")
    for chunk, count in chunks.items():
        word = chunk if is_alphabet else _OUTER_PUNCTUATION.sub("", chunk)
        if is_alphabet or WORD_CHARACTER.search(word):
            words[word] += count
        for letter in cut(chunk):
            letters[letter] += count
    return _Counts(words, letters, {word: cut(word) for word in words})


def _recognise(text: str, lines: list[str]) -> SampleKind:
    # A word, a tab, and its phones with spaces between them, as WikiPron and aligners' dictionaries have it.
    phones = [phone for line in lines[:200] for phone in phones_in(line)]
    tabbed = bool(lines) and all(line.count("\t") == 1 for line in lines[:200])
    if tabbed and len(phones) > 2 * len(lines[:200]) and sum(map(len, phones)) < 2 * len(phones):
        return "pronunciations"
    items = letters_in(text[: 20 * _MOST_LETTERS])
    single = sum(len(GRAPHEME.findall(item)) == 1 for item in items)
    is_alphabet = 2 < len(items) == len(set(items)) <= _MOST_LETTERS and single * 3 >= len(items)
    return "alphabet" if is_alphabet and max(map(len, items)) <= 6 else "text"
