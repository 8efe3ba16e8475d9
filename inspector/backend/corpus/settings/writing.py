"""Saving a corpus's settings, so that comments and unknown keys in its file stay as they are."""

import os
from collections.abc import MutableMapping, Sequence
from difflib import SequenceMatcher
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array

from inspector.backend.analysis.findings.settings import SpellingRule, read_word_list
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import read_bytes, write_atomically
from inspector.backend.corpus.settings.model import CorpusSettings
from inspector.backend.corpus.settings.reading import Reader, check_tiers, composed, key_of, read_settings_text
from inspector.backend.storage.catalogue import absolute

_NEW_FILE = """\
# Token Inspector's settings for the transcripts in this folder and below. You can edit them here.

# Words with other letters are reported. Write a mark on a dotted circle: "a b ch ɛ ◌́"
alphabet = ""

# The letters on the bar under the transcript.
letters = ""

# The names that are offered for a speaker.
speakers = []

# The lines that every segment has to type in, such as ["translation", "notes"].
tiers = []

# Other words are reported. A path from this folder, such as "words.txt", or a list of words.
word_list = ""

# Each old spelling is reported, with a fix. A rule is { old = "sh", new = "ʃ", whole_words = false }.
spelling = []
"""


def save_settings(path: Path, before: CorpusSettings, after: CorpusSettings) -> None:
    """Write the settings that differ from `before`, so that what somebody else has changed since is kept.

    A word list may be given by its full path. One outside the corpus is copied into it. A damaged file is refused.
    """
    exists = os.path.lexists(path)
    text = read_settings_text(path) if exists else _NEW_FILE
    Reader(path, text).settings()
    check_tiers(after.tiers)
    if isinstance(after.word_list, str) and Path(after.word_list).is_absolute():
        after = after._replace(word_list=_taken_along(Path(after.word_list), path.parent))
    changes = {key: new for key, old, new in zip(after._fields, before, after, strict=True) if new != old or not exists}
    written = _changed(path, text.replace("\r\n", "\n"), changes)
    if "\r\n" in text:
        written = written.replace("\n", "\r\n")
    Reader(path, written).settings()
    if written != text or not exists:
        write_atomically(path, written.encode("utf-8", "replace"))


def _changed(path: Path, text: str, changes: dict[str, Any]) -> str:
    try:
        document = tomlkit.parse(text)
        for key, value in changes.items():
            if key == "spelling":
                _put_rules(document, value)
            else:
                document[_as_written(document, key)] = value if isinstance(value, str) else _array(value)
        return tomlkit.dumps(document)
    except TOMLKitError as error:
        raise InspectorError(f"{path} cannot be changed here: {error}. Edit it in a text editor.") from None


def _as_written(table: MutableMapping[str, Any], key: str) -> str:
    return next((each for each in table if key_of(each) == key), key)


def _array(texts: Sequence[str]) -> Array:
    made = tomlkit.array()
    made.extend(texts)
    return made.multiline(len(texts) > 6)


def _put_rules(document: tomlkit.TOMLDocument, rules: Sequence[SpellingRule]) -> None:
    """A rule whose old spelling stays is changed where it stands, and so keeps its comments and other keys."""
    key = _as_written(document, "spelling")
    if key not in document:
        document[key] = tomlkit.array()
    tables: Any = document[key]
    if isinstance(tables, Array) and not tables:
        tables.multiline(bool(rules))
    written = [composed(table[_as_written(table, "old")]) for table in tables]
    steps = SequenceMatcher(None, written, [rule.old for rule in rules], autojunk=False).get_opcodes()
    for tag, start, stop, first, last in reversed(steps):
        if tag == "equal":
            for place, rule in enumerate(rules[first:last], start):
                _update(tables[place], rule)
            continue
        for place in reversed(range(start, stop)):
            del tables[place]
        for place, rule in enumerate(rules[first:last], start):
            new = tomlkit.table() if isinstance(tables, AoT) else tomlkit.inline_table()
            new.update(rule._asdict())
            tables.insert(place, new)


def _update(table: MutableMapping[str, Any], rule: SpellingRule) -> None:
    new = _as_written(table, "new")
    whole_words = _as_written(table, "whole_words")
    if composed(table[new]) != rule.new:
        table[new] = rule.new
    if table.get(whole_words, True) != rule.whole_words:
        table[whole_words] = rule.whole_words


def _taken_along(word_list: Path, folder: Path) -> str:
    """A word list's path from the corpus's folder, into which it is copied if need be. No file is replaced."""
    read_word_list(word_list)
    if absolute(word_list).is_relative_to(absolute(folder)):
        return absolute(word_list).relative_to(absolute(folder)).as_posix()
    numbered = (f"{word_list.stem} {number}{word_list.suffix}" for number in count(2))
    name = word_list.name
    while os.path.lexists(folder / name):
        name = next(numbered)
    write_atomically(folder / name, read_bytes(word_list))
    return name
