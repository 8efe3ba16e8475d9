"""From what a caller gives as the text to utterances and an alphabet."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import PathLike
from inspector.backend.base.limits import check_size
from inspector.backend.corpus.settings.finding import settings_for
from inspector.backend.corpus.training_text import read_training_text
from inspector.backend.fit.sample import phones_in, read_sample
from inspector.backend.fit.training_text import TrainingText
from inspector.backend.mending.material import passages
from inspector.backend.text.alphabet import SPELLS
from inspector.backend.text.characters import visible
from inspector.backend.text.wording import shortened
from inspector.backend.tokenizer.base import check_text

Text = str | os.PathLike[str] | Iterable[str] | Iterable[os.PathLike[str]] | TrainingText
_LINES_TO_RECOGNISE = 200


class Source(NamedTuple):
    """A text, ready to make a tokenizer from."""

    utterances: list[str]
    alphabet: str
    notes: tuple[str, ...] = ()


def read_source(text: Text, alphabet: str | None) -> Source:
    """Strings are the text itself, and paths are read. With no alphabet, that of the paths' corpus is taken."""
    if isinstance(text, TrainingText):
        text = text.utterances
    given = [text] if isinstance(text, str) or not isinstance(text, Iterable) else list(text)
    paths = [each for each in given if isinstance(each, os.PathLike)]
    if paths and len(paths) == len(given):
        read = read_training_text(paths)
        source = read_source(read, corpus_alphabet(paths) if alphabet is None else alphabet)
        return source._replace(notes=(*read.warnings, *source.notes))
    for each in (*given, alphabet or ""):
        check_text(each)
    whole = "\n".join(map(str, given))
    check_size(whole)
    _refuse_null(f"{whole} {alphabet or ''}")
    lines = [line for line in whole.splitlines() if line.strip()]
    head = "\n".join(lines[:_LINES_TO_RECOGNISE])
    if "\t" in head and SPELLS.search(head) and read_sample(head).kind == "pronunciations":
        return _from_pronunciations(lines, alphabet or "")
    return Source(list(passages(lines)), alphabet or "")


def _refuse_null(text: str) -> None:
    """SentencePiece allows it in no piece, and it is a letter of no language."""
    if "\0" in text:
        word = next(each for each in text.split() if "\0" in each)
        raise InspectorError(f"The text has a null character (U+0000) in “{visible(shortened(word))}”. Remove it.")


def _from_pronunciations(lines: list[str], alphabet: str) -> Source:
    phones = list(map(phones_in, lines))
    letters = sorted({phone for each in phones for phone in each})
    note = "The text was read as pronunciations: the second column, with each phone as a letter."
    return Source(["".join(each) for each in phones if each], " ".join([alphabet, *letters]), (note,))


def corpus_alphabet(paths: Iterable[PathLike]) -> str:
    """The letters in the `token-inspector.toml` of each corpus that these files or folders are in."""
    folders = dict.fromkeys(Path(path) if os.path.isdir(path) else Path(path).parent for path in paths)  # noqa: PTH112
    alphabets = []
    for found in filter(None, map(settings_for, folders)):
        if found.damage:
            raise InspectorError(found.damage)
        alphabets.append(found.settings.alphabet)
    return " ".join(dict.fromkeys(alphabets)).strip()
