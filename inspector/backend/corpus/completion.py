"""The words that typing completes from: those of checked segments, and of the word list."""

import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
import regex
from numpy.typing import NDArray

from inspector.backend.analysis.scoring.orthography import without_punctuation
from inspector.backend.analysis.words import checked_segments
from inspector.backend.corpus.file_text import word_counts
from inspector.backend.corpus.members import open_corpus
from inspector.backend.corpus.text_index import texts_of
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.transcript.model import Transcript

_FEWEST_LETTERS = 2  # after one, an offer is mostly wrong
_LONGEST_WORD = 100
_MOST_TRIED = 500  # of the words that start alike, so that a key press never waits
_MOST_COMPARED = 20
_IN_WORD = r"[\p{L}\p{M}\p{N}\p{Sk}\u200c\u200d]"
_WORD_BEFORE = regex.compile(rf"(?r)(?:{_IN_WORD}+['’-]?)+\Z")  # matched backwards from the caret
_WORD_GOES_ON = regex.compile(rf"['’-]?{_IN_WORD}")
_LETTER = regex.compile(r"\P{M}(\p{M}*)")
_MARKS = regex.compile(r"\p{M}+")
_BETWEEN_WORDS = regex.compile(r"[\s,;]+")


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Words and how often each was checked, sorted by their letters without marks or case."""

    keys: Sequence[str]
    words: Sequence[str]
    counts: NDArray[np.int64]

    @classmethod
    def of(cls, counts: Counter[str]) -> "Lexicon":
        """Spellings that differ only in case are one word. It has a capital only if it is never seen without."""
        totals = Counter[str]()
        spellings: dict[str, str] = {}
        for word, count in counts.most_common():
            same = _folded(word)
            totals[same] += count
            if same not in spellings or (word.islower() and not spellings[same].islower()):
                spellings[same] = word
        rows = sorted((_key(same), word, totals[same]) for same, word in spellings.items())
        return cls([row[0] for row in rows], [row[1] for row in rows], np.array([row[2] for row in rows], np.int64))

    def completions(self, typed: str) -> Iterator[str]:
        """The words that add letters or marks to what is typed, the commonest first."""
        key = _key(typed)
        first = bisect_left(self.keys, key)
        stop = bisect_left(self.keys, key + "\U0010ffff")
        order = np.argsort(-self.counts[first:stop], kind="stable")[:_MOST_TRIED]
        words = (self.words[first + place] for place in order.tolist())
        return (word for word in words if _continues(word, typed))

    def count(self, word: str) -> int:
        """How often a word was checked, in any case."""
        key = _key(word)
        alike = range(bisect_left(self.keys, key), bisect_left(self.keys, key + "\0"))
        return sum(int(self.counts[at]) for at in alike if _folded(self.words[at]) == _folded(word))


NO_WORDS = Lexicon((), (), np.zeros(0, np.int64))


def word_before(text: str, caret: int) -> str:
    """The word that ends at the caret. There is none inside a word."""
    if _WORD_GOES_ON.match(text, caret):
        return ""
    match = _WORD_BEFORE.match(text[max(caret - _LONGEST_WORD, 0) : caret])
    return match[0] if match else ""


def completion(typed: str, lexicons: Sequence[Lexicon]) -> str:
    """The commonest word that starts as typed, or nothing. Marks and a capital that were typed are kept."""
    if len(_key(typed)) < _FEWEST_LETTERS:
        return ""
    words = [word for each in lexicons for word in islice(each.completions(typed), _MOST_COMPARED)]
    best = max(words, key=lambda word: sum(each.count(word) for each in lexicons), default="")
    return best[:1].title() + best[1:] if typed[0].isupper() else best


def file_lexicon(transcript: Transcript) -> Lexicon:
    """The checked words of one transcript."""
    words = transcript.words
    uses = word_counts(words.labels, words.label[checked_segments(transcript)[words.segment]])
    return Lexicon.of(_without_punctuation(uses))


def corpus_lexicon(folder: OpenRequest | None, open_file: Path, word_list: str) -> Lexicon:
    """The word list, and the checked words of a corpus apart from the open file's, which are newer in memory."""
    counts = Counter(dict.fromkeys(filter(None, map(_word, _BETWEEN_WORDS.split(word_list))), 0))
    members = open_corpus(folder).members if folder else ()
    for _, text in texts_of([member for member in members if open_file not in member.group.files]):
        counts.update(_without_punctuation(text.word_counts(only_checked=True)))
    return Lexicon.of(counts)


def _without_punctuation(written: Counter[str]) -> Counter[str]:
    counts = Counter[str]()
    for label, uses in written.items():
        for word in filter(None, map(_word, label.split())):
            counts[word] += uses
    return counts


@lru_cache(maxsize=50_000)
def _word(text: str) -> str:
    """A word without the punctuation round it, unless it is broken or too long to be one."""
    return without_punctuation(text) if 0 < len(text) <= _LONGEST_WORD and "\ufffd" not in text else ""


def _folded(text: str) -> str:
    return unicodedata.normalize("NFD", text.lower()).replace("’", "'").replace("ς", "σ")


def _key(text: str) -> str:
    return _MARKS.sub("", _folded(text))


def _continues(word: str, typed: str) -> bool:
    """Whether a word with the same first letters has every mark that was typed on them, and something more."""
    marks = zip(_LETTER.findall(_folded(typed)), _LETTER.findall(_folded(word)), strict=False)
    return _folded(word) != _folded(typed) and all(set(own) <= set(theirs) for own, theirs in marks)
