"""The analysis of a sentence's words and morphemes as lines of text, with hyphens between morphemes."""

from collections.abc import Sequence
from typing import NamedTuple

from inspector.backend.base.limits import check_count
from inspector.backend.formats.source_file import SourceFile

_MISSING = "***"  # as FLEx shows it
_MOST_LINES = 100  # each is as long as the sentence, however few texts it has
_JOINERS = ("-", "=", "~")

Fields = dict[str, str]  # the texts of one word or morpheme, by the name of their line


class AnalysedWord(NamedTuple):
    """A word's own forms and glosses, and those of each of its morphemes."""

    fields: Fields
    morphemes: Sequence[Fields] = ()


def interlinear_lines(source: SourceFile, words: Sequence[AnalysedWord]) -> dict[str, list[str]]:
    """Each line has one item for each word, so that the lines can be read against one another."""
    every = (fields for word in words for fields in (word.fields, *word.morphemes))
    names = dict.fromkeys(name for fields in every for name, text in fields.items() if text)
    check_count(len(names), "kinds of form and gloss in one sentence", source.name, _MOST_LINES)
    return {name: [" ".join(_item(word, name) for word in words)] for name in names}


def _item(word: AnalysedWord, name: str) -> str:
    if word.fields.get(name):
        return _as_one(word.fields[name])
    if not any(morpheme.get(name) for morpheme in word.morphemes):
        return _MISSING
    parts: list[str] = []
    for morpheme in word.morphemes:
        text = _as_one(morpheme.get(name) or _MISSING)
        if parts and not parts[-1].endswith(_JOINERS) and not text.startswith(_JOINERS):
            parts.append("-")
        parts.append(text)
    return "".join(parts)


def _as_one(text: str) -> str:
    """A gloss of several words stands in braces."""
    return f"{{{text}}}" if " " in text else text
