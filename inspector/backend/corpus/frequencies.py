"""How often each word occurs in a corpus."""

import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from inspector.backend.analysis.scoring.orthography import without_punctuation
from inspector.backend.base.files import write_atomically
from inspector.backend.corpus.members import Corpus
from inspector.backend.corpus.text_index import texts_of
from inspector.backend.text.characters import fold
from inspector.backend.text.spreadsheets import table_bytes


class Frequency(NamedTuple):
    """A line of the word list."""

    word: str
    occurrences: int
    files: int


def frequencies(corpus: Corpus) -> list[Frequency]:
    """The commonest first. Case and sentence punctuation are set aside, and marks are kept."""
    counts = Counter[str]()
    files = Counter[str]()

    @cache
    def forms(label: str) -> list[str]:
        return list(filter(None, map(without_punctuation, unicodedata.normalize("NFC", label.lower()).split())))

    for _, text in texts_of(corpus.members, "Counting words"):
        own = Counter[str]()
        for label, uses in text.word_counts().items():
            for form in forms(label):
                own[form] += uses
        counts.update(own)
        files.update(own.keys())
    found = (Frequency(word, count, files[word]) for word, count in counts.items())
    return sorted(found, key=lambda each: (-each.occurrences, each.word))


def with_search_keys(corpus: Corpus) -> tuple[list[Frequency], dict[str, str]]:
    """With each word as it is filtered and alphabetised: without its accents."""
    found = frequencies(corpus)
    return found, {each.word: fold(each.word) for each in found}


def save_frequencies(rows: list[Frequency], path: Path) -> None:
    write_atomically(path, table_bytes(Frequency._fields, rows))
