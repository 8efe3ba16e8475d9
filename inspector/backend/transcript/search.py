"""Finding text in a transcript."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from inspector.backend.text.characters import GRAPHEME, UNSPACED, Span, fold
from inspector.backend.text.user_regex import TIME_LIMIT_S, compile_pattern, time_limited
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.selection import SEGMENTS, WORDS, Selection
from inspector.backend.transcript.tiers import NO_ROW, Indexes

Hits = NDArray[np.int64]  # a row of segment, start and end for each

# Tone letters and raised tone numbers belong to their word. Scripts without spaces show no edges of words.
_LETTER = rf"(?:(?!{UNSPACED.pattern})[\w\p{{No}}\u02c2-\u02ff\ua700-\ua71f])"
# An apostrophe or a hyphen between letters is part of the word too, as in t'anta.
_NOT_IN_A_WORD = rf"(?!(?<={_LETTER})['’-]?{_LETTER})(?!(?<={_LETTER}['’-]){_LETTER})"
# Few marked letters have a code point of their own. Without this, `ɛ` would find `ɛ́` though `e` does not find `é`.
_NO_ACCENT_FOLLOWS = r"(?!\p{Diacritic}(?<=\p{Mn}))"


@dataclass(frozen=True)
class TextQuery:
    """What to look for. NFC always equals NFD."""

    text: str
    is_regex: bool = False
    match_case: bool = False
    match_accents: bool = False
    whole_words: bool = False

    def folded(self, text: str) -> str:
        """A text in the form that the pattern is matched against."""
        return fold(text, case=False, accents=not self.match_accents)

    def pattern(self) -> regex.Pattern[str]:
        """The query as a regular expression over folded text. A faulty one raises `InspectorError`."""
        return _compiled(self)


@lru_cache(maxsize=8)
def _compiled(query: TextQuery) -> regex.Pattern[str]:
    pattern = query.folded(query.text) or query.text
    if query.is_regex:
        compile_pattern(pattern, query.match_case)  # so that an error's position is in what was typed
    elif query.match_accents:
        pattern = regex.escape(pattern) + _NO_ACCENT_FOLLOWS
    else:
        pattern = regex.escape(pattern)
    if query.whole_words:
        pattern = f"{_NOT_IN_A_WORD}(?:{pattern}){_NOT_IN_A_WORD}"
    return compile_pattern(pattern, query.match_case)


class Match(NamedTuple):
    """A match, placed in the text as it is written and widened to whole graphemes."""

    groups: list[Span]  # the whole match, and then each group of a regular expression
    compared: str  # what the pattern matched in the folded text

    @property
    def span(self) -> Span:
        """Where the whole match stands."""
        return self.groups[0]


def matches_in(text: str, pattern: regex.Pattern[str], folded: Callable[[str], str]) -> list[Match]:
    """The matches in one text, apart from empty ones."""
    compared = text if text.isascii() else folded(text)
    found = [Match(list(each.regs), each[0]) for each in pattern.finditer(compared, timeout=TIME_LIMIT_S) if each[0]]
    if not found or text.isascii():
        return found
    # For each character that was compared, the grapheme that it came from.
    graphemes = GRAPHEME.findall(text)
    folded_lengths = {each: len(folded(each)) for each in set(graphemes)}
    came_from = np.arange(len(graphemes)).repeat(list(map(folded_lengths.__getitem__, graphemes))).tolist()
    edges = list(accumulate(map(len, graphemes), initial=0))
    last = len(came_from) - 1

    def as_written(start: int, end: int) -> Span:
        if end <= start:
            return 0, 0
        return edges[came_from[min(start, last)]], edges[came_from[min(end - 1, last)] + 1]

    return [Match([as_written(*span) for span in match.groups], match.compared) for match in found]


def find_text(labels: tuple[str, ...], label_of_segment: Indexes, query: TextQuery) -> Hits:
    """All hits in the segments. It takes their two columns and not the transcript, so little is sent to a worker."""
    pattern = query.pattern()
    folded = cache(query.folded)
    with time_limited():
        spans = {
            label: list(dict.fromkeys(match.span for match in found))
            for label, text in enumerate(labels)
            if (found := matches_in(text, pattern, folded))
        }
    hits = [
        (segment, *span) for segment, label in enumerate(label_of_segment.tolist()) for span in spans.get(label, ())
    ]
    return np.array(hits, np.int64).reshape(-1, 3)


def selection_of_hit(transcript: Transcript, segment: int, start: int, end: int) -> Selection:
    """The words that a hit touches or, if it touches none, its segment."""
    starts, ends = transcript.word_span_columns(segment)
    words = transcript.words_of(segment)[ends.searchsorted(start, "right") : starts.searchsorted(end)]
    return Selection(WORDS, words[0], words[-1]) if words else Selection.of(SEGMENTS, segment)


def place_of_token(transcript: Transcript, token: int) -> tuple[int, int, int]:
    """A token's segment, and where its word stands in that segment's text."""
    segment = int(transcript.tokens.segment[token])
    word = int(transcript.tokens.word[token])
    if word == NO_ROW:
        return segment, 0, 0
    return segment, *transcript.span_of_word(word)


def in_context(text: str, start: int, end: int, reach: int = 60) -> tuple[str, str, str]:
    """The text before a hit, the hit, and the text after it, cut between words where there are any."""
    before = text[max(start - reach, 0) : start]
    if start > reach:
        before = "… " + before.split(" ", 1)[-1]
    after = text[end : end + reach]
    if end + reach < len(text):
        after = after.rsplit(" ", 1)[0] + " …"
    return before, text[start:end], after
