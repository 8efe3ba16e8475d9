"""Text as bytes with the spaces taken out: the common ground on which segments, words and tokens are matched."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from inspector.backend.base.sums import sums_before
from inspector.backend.transcript.build.draft import Rows
from inspector.backend.transcript.tiers import NO_ROW, Indexes, Mask

_MARKER = re.compile(r"<\|[^|<>\s]*\|>|\[_[A-Z]+_\w*\]|\[\*\]|(?i:<sil>|IGNORE_TIME_SEGMENT_IN_SCORING)")
_SPACED_MARKER = re.compile(rf"(?<=\s)(?:{_MARKER.pattern})+ |{_MARKER.pattern}")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LONGEST_ALIGNED = 50_000  # bytes; aligning takes the product of the two lengths


def without_markers(text: str) -> str:
    """Text without the engines' control markers, and with U+FFFD for anything that is not Unicode."""
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text)
    return _SPACED_MARKER.sub("", text) if "<" in text or "[" in text or "_" in text else text


def squeezed(text: str | bytes) -> bytes:
    """A text's bytes without its ASCII spaces. Other spaces stay, since a token may hold just half of one."""
    return b"".join((text.encode() if isinstance(text, str) else text).split())


class Spelling:
    """The words or tokens of a draft, written end to end as bytes.

    Row `n` is `data[edges[n] : edges[n + 1]]`. Segment `n` begins at row `row_edges[n]` and byte `segment_edges[n]`.
    """

    def __init__(self, rows: Rows, spellings: Sequence[bytes], segments: int) -> None:
        self.lengths = np.fromiter(map(len, spellings), np.int64, len(spellings))[rows.label]
        self.edges = sums_before(self.lengths)
        self.row_edges = rows.edges(segments)
        self.segment_edges: NDArray[np.int64] = self.edges[self.row_edges]
        # In slices, because bytes.join spends 80 bytes on each item.
        table = np.array(spellings, object)
        step = 1 << 16
        self.data = b"".join(b"".join(table[rows.label[at : at + step]].tolist()) for at in range(0, len(rows), step))

    def by_segment(self) -> list[bytes]:
        """The bytes of each segment."""
        edges = self.segment_edges.tolist()
        return [self.data[start:end] for start, end in pairwise(edges)]


def link_tokens(tokens: Spelling, token_segment: Indexes, words: Spelling) -> tuple[Indexes, list[int]]:
    """The word of each token, found by walking the bytes, and the segments whose tokens spell something else."""
    # Where each token starts among the words' bytes, if its segment is spelt alike in both.
    place = tokens.edges[:-1] + (words.segment_edges - tokens.segment_edges)[token_segment]
    linked = tokens.lengths > 0
    misspelt = []
    is_alike = tokens.data == words.data and np.array_equal(tokens.segment_edges, words.segment_edges)
    compared = () if is_alike else zip(tokens.by_segment(), words.by_segment(), strict=True)
    for segment, (spelt, written) in enumerate(compared):
        if spelt and spelt != written:
            rows = slice(*tokens.row_edges[segment : segment + 2])
            inside = np.minimum(tokens.edges[rows] - tokens.segment_edges[segment], len(spelt) - 1)
            found = _corresponding(spelt, written)[inside]
            place[rows] = words.segment_edges[segment] + found
            linked[rows] &= found >= 0
            if _letters(spelt) != _letters(written):
                misspelt.append(segment)
    word = np.searchsorted(words.edges, place, side="right") - 1
    word = np.where(linked, word, NO_ROW).astype(np.int32)
    _link_inside_words(word, linked, beyond_last_word=len(words.edges))
    return word, misspelt


def _link_inside_words(word: Indexes, linked: Mask, beyond_last_word: int) -> None:
    """Give a token with no text to the word that it stands in, so that it does not cut that word's tokens in two."""
    unlinked = np.flatnonzero(~linked)
    word_before = np.maximum.accumulate(word)[unlinked]
    backwards = np.where(linked, word, beyond_last_word)[::-1]
    word_after = np.minimum.accumulate(backwards)[::-1][unlinked]
    word[unlinked] = np.where(word_before == word_after, word_before, NO_ROW)


def _letters(data: bytes) -> str:
    return re.sub(r"[\s\ufffd⁇]", "", without_markers(data.decode("utf-8", "replace"))).casefold()


def _corresponding(spelt: bytes, written: bytes) -> NDArray[np.int64]:
    """For each byte of `spelt`, its place in `written`, or -1."""
    if written and max(len(spelt), len(written)) > _LONGEST_ALIGNED:
        return np.arange(len(spelt)) * len(written) // len(spelt)
    found = np.full(len(spelt), -1)
    for block in Levenshtein.opcodes(spelt, written):
        if block.tag in ("equal", "replace"):
            found[block.src_start : block.src_end] = np.arange(block.dest_start, block.dest_end)
    return found
