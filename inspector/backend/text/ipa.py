"""The International Phonetic Alphabet: its letters, what phoneticians call them, and their places on its chart."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import regex

from inspector.backend.text.characters import character_name

_GAP = "."

_PLACES = (
    *("bilabial", "labiodental", "dental", "alveolar", "postalveolar", "retroflex"),
    *("palatal", "velar", "uvular", "pharyngeal", "glottal"),
)
# Each place has two columns: voiceless, then voiced.
_CONSONANTS = {
    "plosive":             "p b . . . . t d . . ʈ ɖ c ɟ k ɡ q ɢ . . ʔ .",
    "nasal":               ". m . ɱ . . . n . . . ɳ . ɲ . ŋ . ɴ . . . .",
    "trill":               ". ʙ . . . . . r . . . . . . . . . ʀ . . . .",
    "tap or flap":         ". . . ⱱ . . . ɾ . . . ɽ . . . . . . . . . .",
    "fricative":           "ɸ β f v θ ð s z ʃ ʒ ʂ ʐ ç ʝ x ɣ χ ʁ ħ ʕ h ɦ",
    "lateral fricative":   ". . . . . . ɬ ɮ . . . . . . . . . . . . . .",
    "approximant":         ". . . ʋ . . . ɹ . . . ɻ . j . ɰ . . . . . .",
    "lateral approximant": ". . . . . . . l . . . ɭ . ʎ . ʟ . . . . . .",
}  # fmt: skip

_BACKNESS = ("front", "central", "back")
# Each backness has two columns: unrounded, then rounded.
_VOWELS = {
    "close":      "i y ɨ ʉ ɯ u",
    "near-close": "ɪ ʏ . . . ʊ",
    "close-mid":  "e ø ɘ ɵ ɤ o",
    "mid":        ". . ə . . .",
    "open-mid":   "ɛ œ ɜ ɞ ʌ ɔ",
    "near-open":  "æ . ɐ . . .",
    "open":       "a ɶ . . ɑ ɒ",
}  # fmt: skip

# What the chart lists below its two tables. A mark is written on a dotted circle.
_LISTS = {
    "non-pulmonic": """
        ʘ bilabial click, ǀ dental click, ǃ postalveolar click, ǂ palatoalveolar click, ǁ alveolar lateral click,
        ɓ voiced bilabial implosive, ɗ voiced alveolar implosive, ʄ voiced palatal implosive,
        ɠ voiced velar implosive, ʛ voiced uvular implosive, ʼ ejective, pʼ bilabial ejective, tʼ alveolar ejective,
        kʼ velar ejective, sʼ alveolar fricative ejective""",
    "other symbols": """
        ʍ voiceless labial-velar fricative, w voiced labial-velar approximant, ɥ voiced labial-palatal approximant,
        ʜ voiceless epiglottal fricative, ʢ voiced epiglottal fricative, ʡ epiglottal plosive,
        ɕ voiceless alveolo-palatal fricative, ʑ voiced alveolo-palatal fricative, ɺ voiced alveolar lateral flap,
        ɧ simultaneous postalveolar and velar fricative, ɫ velarised alveolar lateral approximant,
        ɚ rhotic mid central vowel, ◌͡ tie bar of an affricate or double articulation""",
    "suprasegmentals": """
        ˈ primary stress, ˌ secondary stress, ː long, ˑ half-long, ◌̆ extra-short, | minor or foot group,
        ‖ major or intonation group, ‿ linking""",
    "tones": """
        ◌̋ extra-high tone, ◌́ high tone, ◌̄ mid tone, ◌̀ low tone, ◌̏ extra-low tone, ◌̌ rising tone, ◌̂ falling tone,
        ◌᷄ high rising tone, ◌᷅ low rising tone, ◌᷈ rising-falling tone, ˥ extra-high tone, ˦ high tone, ˧ mid tone,
        ˨ low tone, ˩ extra-low tone, ˩˥ rising tone, ˥˩ falling tone, ꜜ downstep, ꜛ upstep, ↗ global rise,
        ↘ global fall""",
    "diacritics": """
        ◌̥ voiceless, ◌̊ voiceless above, ◌̬ voiced, ʰ aspirated, ʱ breathy aspirated, ◌̹ more rounded,
        ◌̜ less rounded, ◌̟ advanced, ◌̠ retracted, ◌̈ centralised, ◌̽ mid-centralised, ◌̩ syllabic, ◌̯ non-syllabic,
        ˞ rhoticity, ◌̤ breathy voiced, ◌̰ creaky voiced, ◌̼ linguolabial, ʷ labialised, ʲ palatalised, ˠ velarised,
        ˤ pharyngealised, ◌̴ velarised or pharyngealised, ◌̝ raised, ◌̞ lowered, ◌̘ advanced tongue root,
        ◌̙ retracted tongue root, ◌̪ dental, ◌̺ apical, ◌̻ laminal, ◌̃ nasalised, ⁿ nasal release, ˡ lateral release,
        ◌̚ no audible release, ◌̣ underdot""",
}
_OTHER_WORDS = {"plosive": "stop", "close": "high", "open": "low"}  # which only a search knows

_FIRST_VOWEL_COLUMN = 2 + 2 * len(_PLACES)
COLUMNS = _FIRST_VOWEL_COLUMN + 2 * len(_BACKNESS)
HEADING_COLUMNS = (0, _FIRST_VOWEL_COLUMN - 1)  # they name the rows


class Cell(NamedTuple):
    """A place on the chart, with a letter or a heading."""

    row: int
    column: int
    letter: str = ""
    name: str = ""  # the letter's, or else the heading
    span: int = 1  # in columns
    is_shaded: bool = False  # every other pair of columns, so that the eye can follow them


@cache
def chart() -> tuple[Cell, ...]:
    """The consonants with the vowels beside them, and then the lists."""
    consonants = _table(_CONSONANTS, _PLACES, 1, ("voiceless {column} {row}", "voiced {column} {row}"))
    roundings = ("{row} {column} unrounded vowel", "{row} {column} rounded vowel")
    cells = [*consonants, *_table(_VOWELS, _BACKNESS, _FIRST_VOWEL_COLUMN, roundings)]
    for heading, entries in _LISTS.items():
        named = (entry.strip().split(" ", 1) for entry in entries.split(","))
        cells += _list(heading, [(letter.removeprefix("◌"), name) for letter, name in named], _row_after(cells))
    return tuple(cells)


def chart_with(own: Sequence[str], heading: str) -> list[Cell]:
    """The chart, with the user's own letters as its last list."""
    cells = list(chart())
    return cells + list(_list(heading, [(letter, name_of(letter)) for letter in own], _row_after(cells)))


def name_of(letter: str) -> str:
    """What the IPA calls a letter or, failing that, Unicode."""
    return _names().get(letter) or _unicode_name(letter)


def found_by(query: str, own: Sequence[str] = ()) -> list[str]:
    """The letters in whose names each word of the query starts a word. A single letter must be whole: “open e”.

    Those with the shortest names come first, so that “ejective” gives the sign before its examples.
    """
    wanted = _words(query.replace("ized", "ised"))
    by_ipa, by_unicode = [], []
    for letter in dict.fromkeys([*own, *_names()]):
        phonetic = _words(name_of(letter))
        phonetic += [_OTHER_WORDS[word] for word in phonetic if word in _OTHER_WORDS]
        if letter == query.strip() or _answers(phonetic, wanted):
            by_ipa.append(letter)
        elif _answers(phonetic + _words(_unicode_name(letter)), wanted):
            by_unicode.append(letter)
    by_ipa.sort(key=lambda letter: len(_words(name_of(letter))))
    by_unicode.sort(key=lambda letter: len(_words(_unicode_name(letter))))
    return by_ipa + by_unicode


def _answers(words: list[str], wanted: list[str]) -> bool:
    return bool(wanted) and all(
        any(word == part or (len(part) > 1 and word.startswith(part)) for word in words) for part in wanted
    )


def _words(text: str) -> list[str]:
    return regex.findall(r"\w+", text.lower())


def _unicode_name(letter: str) -> str:
    return " + ".join(character_name(each).lower() for each in letter)


@cache
def _names() -> dict[str, str]:
    return {cell.letter: cell.name for cell in chart() if cell.letter}


def _table(rows: dict[str, str], columns: Sequence[str], left: int, names: tuple[str, str]) -> Iterator[Cell]:
    for at, heading in enumerate(columns):
        yield Cell(0, left + 2 * at, name=heading.capitalize(), span=2, is_shaded=at % 2 == 0)
    for row, (heading, letters) in enumerate(rows.items(), 1):
        yield Cell(row, left - 1, name=heading.capitalize())
        for at, letter in enumerate(letters.split()):
            pair, side = divmod(at, 2)
            cell = Cell(row, left + at, is_shaded=pair % 2 == 0)
            if letter != _GAP:
                cell = cell._replace(letter=letter, name=names[side].format(row=heading, column=columns[pair]))
            yield cell


def _list(heading: str, letters: Sequence[tuple[str, str]], top: int) -> Iterator[Cell]:
    columns = range(1, HEADING_COLUMNS[1])  # under the consonants
    if letters:
        yield Cell(top, 0, name=heading.capitalize())
    for at, (letter, name) in enumerate(letters):
        line, place = divmod(at, len(columns))
        yield Cell(top + line, columns[place], letter, name)


def _row_after(cells: Iterable[Cell]) -> int:
    return 1 + max(cell.row for cell in cells)
