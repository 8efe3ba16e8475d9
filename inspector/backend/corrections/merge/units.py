"""The units that a merge compares: words or, in a script without spaces, graphemes.

Two sides may cut one text into words differently, so units are cut from the text alone. Each knows the words that it
is a part of, which come through a merge with their times and tokens if all their units do.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from inspector.backend.corrections.edits.text import UNIT
from inspector.backend.corrections.entries import Entry, EntryWord
from inspector.backend.text.characters import UNSPACED


class Unit(NamedTuple):
    """A piece of a segment's text."""

    text: str
    gap: str | None  # the space before it, or None at the start of a segment
    segment: int  # among those that were cut together
    words: tuple[EntryWord, ...] = ()  # the shortest run of words around it that ends where a unit ends
    place: int = 0  # among the units of those words
    size: int = 1  # how many units those words have


def units_of(entries: Iterable[Entry]) -> list[Unit]:
    """The units of some segments, in order."""
    return [unit for segment, entry in enumerate(entries) for unit in _cut(entry, segment)]


def _cut(entry: Entry, segment: int) -> Iterable[Unit]:
    texts = [word.text for word in entry.words]
    if entry.text.split(" ") == texts and (entry.text.isascii() or not UNSPACED.search(entry.text)):
        return [Unit(word.text, " " if at else None, segment, (word,)) for at, word in enumerate(entry.words)]
    units: list[Unit] = []
    done = 0
    for match in UNIT.finditer(entry.text):
        units.append(Unit(match[0], entry.text[done : match.start()] if units else None, segment))
        done = match.end()
    return _with_words(units, entry.words)


def _with_words(units: list[Unit], words: Sequence[EntryWord]) -> Iterator[Unit]:
    first_unit = 0
    first_word = 0
    next_word = 0
    ahead = 0  # by how many characters the words have got further than the units
    for at, unit in enumerate(units):
        ahead -= _length(unit.text)
        while ahead < 0 and next_word < len(words):
            ahead += _length(words[next_word].text)
            next_word += 1
        if ahead == 0:
            own = tuple(words[first_word:next_word])
            run = units[first_unit : at + 1]
            yield from (each._replace(words=own, place=place, size=len(run)) for place, each in enumerate(run))
            first_unit = at + 1
            first_word = next_word
    yield from units[first_unit:]


def _length(text: str) -> int:
    return sum(map(len, text.split()))


def text_of(units: Sequence[Unit]) -> str:
    """The text that units spell."""
    parts = []
    for at, unit in enumerate(units):
        if at:
            parts.append(_gap(units[at - 1], unit))
        parts.append(unit.text)
    return "".join(parts)


def words_of(units: Sequence[Unit]) -> list[EntryWord]:
    """The words that spell these units. What is left of a broken word, or never had one, becomes an untimed word."""
    words: list[EntryWord] = []
    follows_loose = False
    at = 0
    while at < len(units):
        unit = units[at]
        if _starts_whole_words(units, at):
            words += unit.words
            at += unit.size
            follows_loose = False
            continue
        head = words.pop().text if follows_loose and not _gap(units[at - 1], unit) else ""
        words.append(EntryWord(head + unit.text))
        at += 1
        follows_loose = True
    return words


def _starts_whole_words(units: Sequence[Unit], at: int) -> bool:
    first = units[at]
    if first.size == 1 or first.place:
        return bool(first.words) and not first.place
    run = units[at : at + first.size]
    return len(run) == first.size and all(
        unit.words == first.words and unit.place == place for place, unit in enumerate(run)
    )


def _gap(before: Unit, unit: Unit) -> str:
    if unit.gap:
        return unit.gap
    unspaced = [bool(UNSPACED.match(each.text)) for each in (before, unit)]
    may_touch = all(unspaced) if unit.gap is None else any(unspaced)
    return "" if may_touch else " "
