"""The text of one transcript on all its tiers: as much of it as searching, counting and listing a replacement need."""

import os
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from inspector.backend.analysis.words import checked_segments
from inspector.backend.corrections import tier_search
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.tier_search import Texts, TextTier
from inspector.backend.text.characters import spans_in
from inspector.backend.transcript.search import TextQuery
from inspector.backend.transcript.tiers import NO_ROW, NO_TIME, SECOND, Tier, Timing, TokenType, rows_under

Column = NDArray[Any]
Scope = Literal["speech", "editable", "all"]  # which tiers are searched


class Clock(Struct, frozen=True):
    """The times of a tier's rows, in microseconds."""

    start: Column  # NO_TIME for a row that is untimed
    end: Column

    @classmethod
    def of(cls, tier: Tier) -> "Clock":
        return cls(np.where(tier.timing == Timing.NONE, NO_TIME, tier.start), tier.end)

    def seconds(self, row: int) -> tuple[float, float] | None:
        start = int(self.start[row])
        return None if start == NO_TIME else (start / SECOND, int(self.end[row]) / SECOND)


class TierText(Struct, frozen=True):
    """The speech, a tier of notes, or one of the source's other tiers."""

    tier: TextTier
    labels: tuple[str, ...]
    label: Column
    clock: Clock
    speaker: str | None  # of one of the source's tiers

    def text(self, row: int) -> str:
        return self.labels[int(self.label[row])]


class SegmentColumns(Struct, frozen=True):
    """What is known of each segment beside its text and times."""

    slot: Column
    is_checked: Column
    speaker: Column
    speakers: tuple[str, ...]
    recording: Column
    recordings: tuple[str, ...]


class WordColumns(Struct, frozen=True):
    """The words that stand now."""

    labels: tuple[str, ...]
    label: Column
    segment: Column
    is_typed: Column
    clock: Clock


class TokenColumns(Struct, frozen=True):
    """The tokens that are in a segment, less those of words that the user has replaced."""

    types: tuple[TokenType, ...]
    labels: tuple[str, ...]
    label: Column
    segment: Column
    word: Column


class FileText(Struct, frozen=True, dict=True):
    """A corrected transcript without its scores, in a form that is quick to store and to load."""

    source: bytes  # its path, which need not be valid Unicode
    tiers: tuple[TierText, ...]  # the speech, then the notes, then the source's others
    segments: SegmentColumns
    words: WordColumns
    tokens: TokenColumns
    warnings: tuple[str, ...]  # what must be said of its corrections

    @classmethod
    def of(cls, transcript: Corrected, warnings: Sequence[str] = (), scope: Scope = "all") -> "FileText":
        segments = transcript.segments
        words = transcript.words
        return cls(
            os.fsencode(transcript.source.path),
            tuple(_tier_texts(transcript, scope)),
            SegmentColumns(
                segments.slot,
                checked_segments(transcript),
                segments.speaker,
                transcript.speakers,
                segments.recording,
                transcript.recordings,
            ),
            WordColumns(words.labels, words.label, words.segment, words.row_id == NO_ROW, Clock.of(words)),
            _spoken_tokens(transcript),
            tuple(warnings),
        )

    @property
    def speech(self) -> TierText:
        return self.tiers[0]

    def find(self, query: TextQuery, scope: Scope) -> list[tuple[TierText, int, int, int]]:
        """Each match's tier, row, start and end."""
        tiers = [each for each in self.tiers if scope == "all" or each.tier.is_editable]
        searched = [Texts(each.tier, each.labels, each.label) for each in (tiers[:1] if scope == "speech" else tiers)]
        hits = tier_search.find_in_tiers(searched, query)
        return [(tiers[number], row, start, end) for row, start, end, number in hits.tolist()]

    def span_of_word(self, segment: int, word: int) -> tuple[int, int]:
        """Where a word stands in a segment's text, if it is one of its words."""
        rows, spans = self._words_of(segment)
        return spans[word - rows.start] if word in rows else (0, 0)

    def words_at(self, tier: TierText, row: int, start: int, end: int) -> list[int]:
        """The words that a match touches. Only the speech has any."""
        if tier is not self.speech:
            return []
        rows, spans = self._words_of(row)
        return list(rows[bisect_right(spans, start, key=itemgetter(1)) : bisect_left(spans, end, key=itemgetter(0))])

    def _words_of(self, segment: int) -> tuple[range, list[tuple[int, int]]]:
        """Their rows and their places in the text. The last answer is kept, as a long segment has many matches."""
        last = self._last_words
        if segment not in last:
            rows = rows_under(self.words.segment, segment, segment)
            texts = (self.words.labels[label] for label in self.words.label[rows.start : rows.stop].tolist())
            last.clear()
            last[segment] = rows, spans_in(self.speech.text(segment), texts)
        return last[segment]

    @cached_property
    def _last_words(self) -> dict[int, tuple[range, list[tuple[int, int]]]]:
        return {}

    def speaker(self, tier: TierText, row: int) -> str | None:
        return _named(self.segments.speakers, self.segments.speaker[row]) if tier.tier.is_editable else tier.speaker

    def recording(self, segment: int) -> str | None:
        return _named(self.segments.recordings, self.segments.recording[segment])

    def word_counts(self, only_checked: bool = False) -> Counter[str]:
        """How often each word occurs, just as it is written."""
        words = self.words
        label = words.label[self.segments.is_checked[words.segment]] if only_checked else words.label
        return word_counts(words.labels, label)


def word_counts(labels: tuple[str, ...], label: Column) -> Counter[str]:
    """How often a column of words has each text."""
    uses = np.bincount(label)
    counts = Counter[str]()
    for each in np.flatnonzero(uses).tolist():
        counts[labels[each]] += int(uses[each])
    return counts


def _tier_texts(transcript: Corrected, scope: Scope) -> Iterator[TierText]:
    tiers = tier_search.editable_tiers(transcript)
    if scope == "all":
        tiers += tier_search.source_tiers(transcript)
    of_segments = Clock.of(transcript.segments)
    for tier, labels, label in tier_search.texts_of(transcript, tiers):
        if tier.place is None:
            yield TierText(tier, labels, label, of_segments, None)
        else:
            own = transcript.tiers[tier.place]
            yield TierText(tier, labels, label, Clock.of(own), own.speaker)


def _spoken_tokens(transcript: Corrected) -> TokenColumns:
    tokens = transcript.without_replaced_tokens().tokens
    kept = tokens.segment != NO_ROW
    return TokenColumns(tokens.types, tokens.labels, tokens.label[kept], tokens.segment[kept], tokens.word[kept])


def _named(names: tuple[str, ...], index: int) -> str | None:
    return None if index == NO_ROW else names[index]
