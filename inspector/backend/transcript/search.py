"""Finding text in a transcript."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from inspector.backend.text.characters import GRAPHEME, Span, fold
from inspector.backend.text.user_regex import TIME_LIMIT_S, compile_pattern, time_limited
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.selection import SEGMENTS, WORDS, Selection
from inspector.backend.transcript.tiers import NO_ROW, Indexes

Hits = NDArray[np.int64]  # a row of segment, start and end for each


@dataclass(frozen=True)
class TextQuery:
    text: str
    is_regex: bool = False
    match_case: bool = False
    match_accents: bool = False

    def folded(self, text: str) -> str:
        return fold(text, case=False, accents=not self.match_accents)

    def pattern(self) -> regex.Pattern[str]:
        text = self.folded(self.text) or self.text
        return compile_pattern(text if self.is_regex else regex.escape(text), self.match_case)


def matches_in(text: str, pattern: regex.Pattern[str], folded: Callable[[str], str]) -> list[list[Span]]:
    """For each match, its span and those of its groups, in the text as it is and not as it was compared."""
    compared = text if text.isascii() else folded(text)
    found = [list(each.regs) for each in pattern.finditer(compared, timeout=TIME_LIMIT_S) if each[0]]
    if not found or text.isascii():
        return found
    graphemes = [each.span() for each in GRAPHEME.finditer(text) for _ in folded(each[0])]
    last = len(graphemes) - 1

    def whole(start: int, end: int) -> Span:
        return (graphemes[min(start, last)][0], graphemes[min(end - 1, last)][1]) if end > start else (0, 0)

    return [[whole(*span) for span in spans] for spans in found]


def find_text(labels: tuple[str, ...], label_of_segment: Indexes, query: TextQuery) -> Hits:
    """Takes the segments' two columns and not the transcript, so that little has to be sent to a worker."""
    pattern = query.pattern()
    folded = cache(query.folded)
    with time_limited():
        spans = {
            label: list(dict.fromkeys(each[0] for each in found))
            for label, text in enumerate(labels)
            if (found := matches_in(text, pattern, folded))
        }
    hits = [
        (segment, *span) for segment, label in enumerate(label_of_segment.tolist()) for span in spans.get(label, ())
    ]
    return np.array(hits, np.int64).reshape(-1, 3)


def selection_of_hit(transcript: Transcript, segment: int, start: int, end: int) -> Selection:
    spans = zip(transcript.words_of(segment), transcript.word_spans(segment), strict=True)
    words = [word for word, (first, last) in spans if first < end and start < last]
    return Selection(WORDS, words[0], words[-1]) if words else Selection.of(SEGMENTS, segment)


def place_of_token(transcript: Transcript, token: int) -> tuple[int, int, int]:
    """Its segment, and where its word stands in that segment's text."""
    segment = int(transcript.tokens.segment[token])
    word = int(transcript.tokens.word[token])
    if word == NO_ROW:
        return segment, 0, 0
    return segment, *transcript.word_spans(segment)[word - transcript.words_of(segment).start]


def in_context(text: str, start: int, end: int, reach: int = 60) -> tuple[str, str, str]:
    """Cut between words, where there are any."""
    before, after = text[max(start - reach, 0) : start], text[end : end + reach]
    before = "… " + before.split(" ", 1)[-1] if start > reach else before
    after = after.rsplit(" ", 1)[0] + " …" if end + reach < len(text) else after
    return before, text[start:end], after
