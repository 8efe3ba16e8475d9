"""The writing system that a piece of text is in."""

from functools import cache

import regex

_NAMES = """
Latin Cyrillic Greek Arabic Hebrew Devanagari Bengali Gurmukhi Gujarati Oriya Tamil Telugu Kannada Malayalam Sinhala
Thai Lao Tibetan Myanmar Khmer Georgian Armenian Ethiopic Han Hiragana Katakana Hangul Bopomofo Cherokee
Canadian_Aboriginal Mongolian Syriac Thaana Nko Tifinagh Vai Adlam Yi Javanese Balinese Sundanese Ol_Chiki Meetei_Mayek
Tai_Tham Tai_Le New_Tai_Lue Tai_Viet Lisu Miao Osage Coptic Runic Braille
"""
_SCRIPT = regex.compile("|".join(rf"(?P<{name}>\p{{Script={name}}})" for name in _NAMES.split()))
_PARTICULAR = regex.compile(r"[^\p{Script=Common}\p{Script=Inherited}]")


def script_of(text: str) -> str:
    """That of the first letter that has one. Digits, punctuation, marks and tone letters are `Common`."""
    letter = _PARTICULAR.search(text)
    return _script_of_letter(letter[0]) if letter else "Common"


@cache
def _script_of_letter(letter: str) -> str:
    match = _SCRIPT.match(letter)
    return str(match.lastgroup).replace("_", " ") if match else "Other"
