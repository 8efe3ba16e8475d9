"""A sample of a language, cut into words and letters."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Literal

import regex

from inspector.backend.base.errors import InspectorError
from inspector.backend.text.characters import UNSPACED
from inspector.backend.text.wording import listed

SampleKind = Literal["text", "alphabet", "pronunciations"]
SAMPLE_KINDS: tuple[SampleKind, ...] = ("text", "alphabet", "pronunciations")
_BETWEEN_WORDS = regex.compile(r"[\s\u200b፡-፨、。，！？「」『』（）။၊]+")
# Apostrophes and hyphens stay: many orthographies write a consonant or a tone with them.
_OUTER_PUNCTUATION = regex.compile(r"^(?:(?!['’‘-])\p{P})+|(?:(?!['’‘-])\p{P})+$")
_HAS_LETTER = regex.compile(r"[\p{L}\p{M}\p{N}\p{Sk}]")
_MOST_LETTERS = 400


@dataclass(frozen=True)
class Sample:
    kind: SampleKind
    words: Counter[str]
    letters: Counter[str]  # graphemes, or the alphabet's letters of several characters
    letters_in_words: int
    example: dict[str, str]  # the commonest word with each letter
    is_unspaced: bool


def read_sample(text: str, kind: SampleKind | None = None, alphabet: str = "") -> Sample:
    """`alphabet` names letters such as `ngb`, which are then counted as one wherever they occur."""
    if kind is not None and kind not in SAMPLE_KINDS:
        raise InspectorError(f"A sample cannot be read as {kind!r}. Use {listed(SAMPLE_KINDS, last='or')}.")
    lines = [line for line in text.splitlines() if line.strip()]
    kind = kind or _recognise(text, lines)
    declared = _items(alphabet)
    if kind == "pronunciations":
        phones = [line.rpartition("\t")[2].split() for line in lines]
        letters = Counter(phone for each in phones for phone in each)
        words = Counter(map("".join, phones))
        spelt = {"".join(each): each for each in phones}
    else:
        declared += _items(text) if kind == "alphabet" else []
        forms = {unicodedata.normalize(form, each) for each in declared for form in ("NFC", "NFD")} | set(declared)
        units = "".join(f"{regex.escape(each)}(?!\\p{{M}})|" for each in sorted(forms, key=len, reverse=True))
        cut = cache(regex.compile(rf"{units}\X", regex.IGNORECASE).findall)
        chunks = Counter(_items(text) if kind == "alphabet" else _BETWEEN_WORDS.split(text))
        words = Counter()
        letters = Counter(each for each in "".join(_BETWEEN_WORDS.findall(text)) if each not in " \t\r\n")
        for chunk, count in chunks.items():
            word = chunk if kind == "alphabet" else _OUTER_PUNCTUATION.sub("", chunk)
            if kind == "alphabet" or _HAS_LETTER.search(word):
                words[word] += count
            for letter in cut(chunk):
                letters[letter] += count
        spelt = {word: cut(word) for word in words}
    if not words:
        raise InspectorError("The sample has no words. Give a text, a word list or an alphabet.")
    letters.update(dict.fromkeys(declared, 0))
    example = {letter: word for word, _ in reversed(words.most_common()) for letter in spelt[word]}
    unspaced = sum(count for letter, count in letters.items() if UNSPACED.match(letter)) * 2 > letters.total()
    return Sample(
        kind, words, letters, sum(len(spelt[word]) * count for word, count in words.items()), example, unspaced
    )


def _items(text: str) -> list[str]:
    return list(regex.findall(r"[^\s,;]+", text))


def _recognise(text: str, lines: list[str]) -> SampleKind:
    # A word, a tab, and its phones with spaces between them, as WikiPron and aligners' dictionaries have it.
    phones = [phone for line in lines[:200] for phone in line.rpartition("\t")[2].split()]
    tabbed = bool(lines) and all(line.count("\t") == 1 for line in lines[:200])
    if tabbed and len(phones) > 2 * len(lines[:200]) and sum(map(len, phones)) < 2 * len(phones):
        return "pronunciations"
    items = _items(text[: 20 * _MOST_LETTERS])
    single = sum(len(regex.findall(r"\X", item)) == 1 for item in items)
    is_alphabet = 2 < len(items) == len(set(items)) <= _MOST_LETTERS and single * 3 >= len(items)
    return "alphabet" if is_alphabet and max(map(len, items)) <= 6 else "text"
