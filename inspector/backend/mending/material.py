"""The text that a tokenizer is made from, and the part of it that is held out."""

import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import regex

from inspector.backend.base.errors import InspectorError
from inspector.backend.fit.sample import read_sample
from inspector.backend.text.alphabet import SPELLS, Alphabet, letter_pattern
from inspector.backend.text.characters import GRAPHEME, nfc
from inspector.backend.text.wording import counted

LEAST_UTTERANCES = 10
_HELD_OUT_ONE_IN = 10
_RARE_COUNT = 2
_RARE_ONE_IN = 10_000
_MOSTLY_RARE = regex.compile(r"[\p{Han}\p{Hangul}]")  # of thousands of characters, a rare one is no typo
# A long line is cut at a space, or between graphemes if it has none, so that a part of it can be held out.
_PASSAGE = regex.compile(r"\X{1,400}(?=\s|$)|\X{1,400}")


class Suspect(NamedTuple):
    """A letter that may be a typo."""

    letter: str
    uses: int
    example: str  # the commonest word with it
    is_rare: bool
    is_outside_alphabet: bool

    @property
    def reason(self) -> str:
        reasons = {"rare": self.is_rare, "not in the alphabet": self.is_outside_alphabet}
        return ", ".join(reason for reason, holds in reasons.items() if holds)


@dataclass(frozen=True)
class Material:
    """What a tokenizer has to be able to write."""

    words: Counter[str]  # as they were typed
    letters: Counter[str]  # of the words and the alphabet, in NFC. One may have several characters
    punctuation: tuple[str, ...]  # what stands only outside words

    def spellings(self) -> list[str]:
        """The graphemes of the words and the alphabet, in each Unicode form."""
        graphemes = {each for word in (*self.words, *self.letters) for each in GRAPHEME.findall(word)}
        return sorted({form for each in graphemes for form in forms(each)})

    def in_both_cases(self) -> list[str]:
        """The spellings, with the other case of each if the text has both. Any letter may start a sentence one day."""
        spellings = self.spellings()
        if not (any(map(str.isupper, spellings)) and any(map(str.islower, spellings))):
            return spellings
        others = (form for each in spellings for form in forms(each.swapcase()))
        return sorted({*spellings, *filter(GRAPHEME.fullmatch, others)})


def forms(text: str) -> list[str]:
    """A text as it is, composed and decomposed, without repeats."""
    return list(dict.fromkeys([text, nfc(text), unicodedata.normalize("NFD", text)]))


def passages(utterances: Iterable[str]) -> Iterator[str]:
    """The utterances that are not empty, with the long ones cut up."""
    for utterance in utterances:
        for line in utterance.splitlines():
            parts = _PASSAGE.findall(line) if len(line) > 400 else [line]
            yield from filter(None, map(str.strip, parts))


def check_enough(utterances: list[str], least_letters: int, purpose: str) -> None:
    """Refuse a text that is too short to build from and to hold a part out of. Repeats add nothing."""
    different = set(map(_identity, utterances))
    letters = 0
    for utterance in different:
        letters += len(SPELLS.findall(utterance))
        if letters >= least_letters and len(different) >= LEAST_UTTERANCES:
            return
    raise InspectorError(
        f"There is too little text to {purpose}: {counted(letters, 'letter')} in "
        f"{counted(len(different), 'different utterance')}. It takes at least {least_letters:,} letters in "
        f"{LEAST_UTTERANCES} utterances or lines, since a tenth is held out to test the result. Give more text."
    )


def hold_out(utterances: list[str]) -> tuple[list[str], list[str]]:
    """Those to build from, and those to test on. The choice is the same each time, and repeats stay together."""
    identities = list(map(_identity, utterances))
    shuffled = sorted(set(identities), key=lambda each: (zlib.crc32(each.encode()), each))
    with_words = [each for each in shuffled if SPELLS.search(each)]
    held = set(with_words[: max(len(with_words) // _HELD_OUT_ONE_IN, 1)])
    pairs = list(zip(utterances, identities, strict=True))
    return [each for each, key in pairs if key not in held], [each for each, key in pairs if key in held]


def _identity(utterance: str) -> str:
    return nfc(" ".join(utterance.casefold().split()))


def gather(utterances: list[str], alphabet: Alphabet, left_out: Iterable[str] = ()) -> Material:
    """The words and letters of a text. A word with one of the letters `left_out`, in either case, is not taken."""
    text = "\n".join(utterances)
    sample = read_sample(text, "text", " ".join(alphabet.letters))
    outside_words = (each for each, count in sample.letters.items() if count and each not in sample.example)
    punctuation = sorted(each for each in outside_words if not each.isspace())
    if unwanted := set(map(_identity, left_out)):
        cut = cutter(alphabet.letters)
        wanted = (word for word in sample.words if unwanted.isdisjoint(map(_identity, cut.findall(nfc(word)))))
        text = " ".join(Counter({word: sample.words[word] for word in wanted}).elements())
        sample = read_sample(text, "text", " ".join(alphabet.letters))
    letters = Counter(dict.fromkeys(map(nfc, alphabet.letters), 0))
    for letter in sample.example:
        letters[nfc(letter)] += sample.letters[letter]
    return Material(sample.words, letters, tuple(punctuation))


def cutter(letters: Iterable[str]) -> regex.Pattern[str]:
    """Finds the letters of a text that is in NFC."""
    return letter_pattern(map(nfc, letters))


def suspects(material: Material, alphabet: Alphabet) -> list[Suspect]:
    """The letters that are rare or not in the alphabet, rarest first. A capital counts as its small letter."""
    cut = cutter(alphabet.letters)
    uses: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for word, count in material.words.most_common():
        for letter in cut.findall(nfc(word.lower())):
            uses[letter] += count
            examples.setdefault(letter, word)
    most = max(_RARE_COUNT, uses.total() // _RARE_ONE_IN)
    outside = {letter for letter in uses if alphabet.outside(letter)}
    is_whole = 2 * sum(uses[letter] for letter in outside) < uses.total()  # or it lists only its longer letters
    found = []
    for letter, count in sorted(uses.items(), key=lambda each: (each[1], each[0])):
        if letter in alphabet or letter.isdigit():
            continue
        is_outside = is_whole and letter in outside
        is_rare = count <= most and not _MOSTLY_RARE.match(letter)
        if is_rare or is_outside:
            found.append(Suspect(letter, count, examples[letter], is_rare, is_outside))
    return found
