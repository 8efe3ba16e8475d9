"""When each letter of some replaced words was said, as far as their tokens and their own times tell."""

import codecs
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from inspector.backend.corrections.entries import EntryWord
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import Floats, Timing, rows_under

_MARKS = regex.compile(r"\p{Mn}+")


class OldLetters(NamedTuple):
    """The letters of some words, on a clock that runs only while one of those words is being said."""

    text: str
    edges: Floats  # where each letter starts, and where the last ends
    word_edges: Floats  # the same for the words


def sounded(text: str) -> str:
    """The letters that take time to say: no tone marks, accents or punctuation. A word always has one."""
    return _MARKS.sub("", letters(text)) or "_"


def old_letters(words: Sequence[EntryWord], source: Transcript) -> OldLetters:
    """`source` is the recogniser's transcript, which has the tokens."""
    tokens = _tokens_of(words, source)
    texts = [sounded(word.text) for word in words]
    word_edges = np.cumsum([0.0, *(word.end_us - word.start_us for word in words)])
    edges: list[float] = []
    for word, text, begins in zip(words, texts, word_edges.tolist(), strict=False):
        knots = _token_starts(word, len(text), tokens.get(word.original, []), source)
        for (first, start), (stop, end) in pairwise([(0, word.start_us), *knots, (len(text), word.end_us)]):
            step = (end - start) / (stop - first)
            edges += (begins + start - word.start_us + step * at for at in range(stop - first))
    return OldLetters("".join(texts), np.array([*edges, word_edges[-1]]), word_edges)


def _tokens_of(words: Sequence[EntryWord], source: Transcript) -> dict[int | None, list[int]]:
    """The tokens of these words, by the row that each word has among the recogniser's."""
    originals = [word.original for word in words if word.original is not None]
    found: dict[int | None, list[int]] = defaultdict(list)
    if originals:
        tokens = source.tokens
        rows = rows_under(tokens.segment, *source.words.segment[[originals[0], originals[-1]]].tolist())
        own = tokens.word[rows.start : rows.stop]
        for at in np.flatnonzero((own >= originals[0]) & (own <= originals[-1])).tolist():
            found[int(own[at])].append(rows[at])
    return found


def _token_starts(word: EntryWord, length: int, rows: list[int], source: Transcript) -> list[tuple[int, int]]:
    """For each token that the recogniser started inside the word, the number of letters before it and its time."""
    tokens = source.tokens
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")  # a letter may be spread over several tokens
    knots = [(0, word.start_us)]
    before = 0
    for row in rows:
        start = int(tokens.start[row])
        if (
            tokens.timing[row] == Timing.SOURCE
            and knots[-1][0] < before < length
            and knots[-1][1] < start < word.end_us
        ):
            knots.append((before, start))
        before += len(_MARKS.sub("", letters(decoder.decode(tokens.type(row).data or b""))))
    return knots[1:]
