"""What a word's letters say about how it sounds, in any language: roughly how many sounds, and of what broad kind."""

import unicodedata
from enum import IntEnum
from functools import cache

import regex


class Kind(IntEnum):
    """The kinds of sound that can be told apart by loudness and hiss alone."""

    VOWEL = 0  # loud
    SONORANT = 1  # nasals, liquids and glides: somewhat quieter
    OBSTRUENT = 2  # stops and weak fricatives: quiet
    SIBILANT = 3  # hissing
    UNKNOWN = 4


# Latin, IPA, Cyrillic and Greek. A letter that is read in very different ways, such as c, j, x or h, is left out.
_LETTERS = {
    Kind.VOWEL: "aeiouæøœɐɑɒɔəɘɛɜɞɤɨɪɯɵɶʉʊʌʏıǝ" + "аеиоуыэюяієәөүұ" + "αεηιουω",
    Kind.SONORANT: "lmnrwyłŋɲɳɴɱɫɭʎɾɹɻɽʁʀʋɰɥ" + "лмнрљњң" + "λμνρ",
    Kind.OBSTRUENT: "bdfgkpqtvðþđɓɗɖɟɠɡɢʈʔɸɣ" + "бвгдкптфқғґ" + "βγδθκπτφ",
    Kind.SIBILANT: "szʃʒʂʐɕʑɬʦʧʤ" + "жзсцчшщ" + "ζσξψ",
}
_KINDS = {letter: kind for kind, letters in _LETTERS.items() for letter in letters}
_SYLLABLE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Ethiopic}\p{Cherokee}\p{Canadian_Aboriginal}\p{Yi}]")
_LETTER = regex.compile(r"[\p{L}\p{Mc}--\p{Lm}]", regex.V1)  # not tone marks, nor the small letters that modify another
_PHRASE_END = regex.compile(r"[\p{Terminal_Punctuation}…]\p{P}{0,3}$")
_SOUNDS_IN_A_DIGIT = 4
_MOST_SOUNDS = 60


def kinds_in(word: str) -> list[Kind]:
    """The sounds of a word, of which there is at least one."""
    text = unicodedata.normalize("NFD", word.casefold())
    kinds = [kind for character in text for kind in _kinds_of(character)]
    # Among letters a digit is a tone, and alone it is a number that is read out.
    kinds = kinds or [Kind.UNKNOWN] * (_SOUNDS_IN_A_DIGIT * sum(map(str.isdigit, text)))
    return kinds[:_MOST_SOUNDS] or [Kind.UNKNOWN]


def ends_phrase(word: str) -> bool:
    """Whether a comma, a full stop or the like follows the word, in any script."""
    return bool(_PHRASE_END.search(word))


@cache
def _kinds_of(character: str) -> tuple[Kind, ...]:
    if not _LETTER.match(character):
        return ()
    if _SYLLABLE.match(character):
        return Kind.UNKNOWN, Kind.VOWEL
    return (_KINDS.get(character, Kind.UNKNOWN),)
