"""A transcript: what was recognised, when, and from which tokens."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from inspector.backend.text.characters import span_columns, spans_in
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript.alternatives import Alternative, Reading, Readings, TokenAlternatives
from inspector.backend.transcript.as_dict import as_dict
from inspector.backend.transcript.differences import Dissent, dissent_of
from inspector.backend.transcript.logits_file import LogitsFile
from inspector.backend.transcript.lookup import values_at
from inspector.backend.transcript.model_scores import ScoreTable
from inspector.backend.transcript.tiers import (
    NO_ROW,
    Floats,
    Indexes,
    Mask,
    NamedTier,
    Segments,
    Timing,
    Tokens,
    Windows,
    Words,
    rows_under,
)

# A word is unsure if its certainty is below the first, and it is among that share of the least certain.
UNSURE_BELOW = 0.5
UNSURE_SHARE = 0.2
_MOST_KEPT = 100  # segments whose words' places are remembered
# Kept outside the transcript, which another thread may be sending to a worker.
_SPAN_COLUMNS: "WeakKeyDictionary[Transcript, dict[int, NDArray[np.intp]]]" = WeakKeyDictionary()

Status = Literal["checked", "doubtful"]


class Remark(NamedTuple):
    """The mark and the notes that a source file gives one of its segments."""

    status: Status | None = None
    notes: tuple[tuple[str, str], ...] = ()  # a tier's name and its text here, sorted, and none empty

    @classmethod
    def of(cls, status: Status | None, notes: Mapping[str, str]) -> "Remark":
        """A remark with these texts by their tier, less their outer spaces and those that are then empty."""
        return cls(status, tuple(sorted((tier, text.strip()) for tier, text in notes.items() if text.strip())))


class TokenizerChoice(NamedTuple):
    """The tokenizer that a transcript was read with, or that it needs."""

    name: str
    spec: TokenizerSpec
    reason: str  # a clause that follows "because"
    available: bool = True
    problem: str = ""  # the warning about it, if it is missing or does not fit


@dataclass(frozen=True, eq=False)
class Transcript:
    """What a file says was spoken: segments, their words and the recogniser's tokens, with their times.

    `inspector.open_transcript` makes one, and it never changes. Each tier is a set of columns, so an item is a row
    number. Times in the columns are whole microseconds. For a file `talk.srt` with the cue "good morning" from 1 s
    to 2.5 s:

    >>> transcript = inspector.open_transcript("talk.srt")
    >>> transcript.segments.text(0)
    'good morning'
    >>> transcript.segments.seconds(0)
    (1.0, 2.5)
    >>> [transcript.words.text(word) for word in transcript.words_of(0)]
    ['good', 'morning']
    >>> transcript.to_dict()["words"][1]["timing"]  # subtitles do not time their words
    'estimated'
    """

    path: Path
    format: str
    segments: Segments
    words: Words
    tokens: Tokens
    windows: Windows
    speakers: tuple[str, ...] = ()
    recordings: tuple[str, ...] = ()
    language: str | None = None
    duration_us: int | None = None  # of the recording, where the file states it
    choice: TokenizerChoice | None = None
    warnings: list[str] = field(default_factory=list)
    tiers: tuple[NamedTier, ...] = ()  # every tier of a TextGrid or EAF source
    document: object = None  # read it as `source_document`; programs that build a transcript pass it by this name
    has_own_tokens: bool = True  # false where a tokenizer cut the text of a file that has none
    audio: Path | None = None  # the recording, where the user or a review file has named it
    named_media: tuple[str, ...] = ()  # the paths or names that a source other than an EAF gives for its recording
    remarks: Mapping[int, Remark] = field(default_factory=dict)  # by `segments.row_id`, for those that have any
    source_note_tiers: tuple[str, ...] = ()  # the source's tiers of notes, such as translations, without speakers
    has_own_edges: bool = True  # false where the segments were cut from words, and only those have times
    token_alternatives: TokenAlternatives = field(default_factory=TokenAlternatives)
    readings: Readings = field(default_factory=Readings)
    logits: LogitsFile | None = None  # where the source is a CTC model's logits
    model_scores: ScoreTable = field(default_factory=ScoreTable)  # read them as `model_probability`

    def __repr__(self) -> str:
        return f"<Transcript {self.path.name}: {len(self.segments)} segments, {len(self.words)} words>"

    @property
    def original(self) -> "Transcript":
        """The recogniser's output, before any correction."""
        return self

    @property
    def source_document(self) -> object:
        """A TextGrid or EAF source whole, or an STM's unscored stretches."""
        return self.document

    def __getstate__(self) -> dict[str, object]:
        """A copy, since the window may fill a cached property while another thread pickles this for a worker."""
        return vars(self).copy()

    @cached_property
    def is_touched(self) -> bool:
        """Whether the user has changed any segment, if only by a mark or a note."""
        return False

    @property
    def tokenizer(self) -> str | None:
        """The name of the tokenizer that spelt the tokens, if one did."""
        return self.choice.name if self.choice and self.choice.available else None

    @cached_property
    def is_timed(self) -> bool:
        """Whether any segment has times."""
        return bool((self.segments.timing != Timing.NONE).any())

    @cached_property
    def end_us(self) -> int:
        """Where the last item ends, or the recording if that is later."""
        latest = max(0, self.duration_us or 0)
        for tier in (self.segments, self.words):
            if len(tier):  # a faulty item may start after its end
                latest = max(latest, int(tier.start.max()), int(tier.end.max()))
        return latest

    @cached_property
    def certainty(self) -> Floats:
        """Each word's confidence; or else its least certain token's; or else the share of the readings that have it."""
        certainty = np.where(np.isnan(self.words.confidence), self._weakest_confidence(), self.words.confidence)
        if len(self.readings):
            certainty = np.where(np.isnan(certainty), 1 - self.dissent.probability, certainty)
        return certainty

    def _weakest_confidence(self) -> Floats:
        """For each word, the confidence of its least certain token."""
        lowest = np.full(len(self.words), np.nan)
        scored = (self.tokens.word != NO_ROW) & ~np.isnan(self.tokens.confidence)
        np.fmin.at(lowest, self.tokens.word[scored], self.tokens.confidence[scored])
        return lowest

    @cached_property
    def dissent(self) -> Dissent:
        """How far the other readings of its segment disagree with each word."""
        return dissent_of(self)

    @cached_property
    def model_probability(self) -> Floats:
        """How likely a local model found each word, or NaN. For a few words, `model_scores.of_words` is quicker."""
        return self.model_scores.of_words(self)

    @cached_property
    def unsure(self) -> Mask:
        """Words that are doubtful for this recording, so that a language the model barely knows is not all marked."""
        known = self.certainty[~np.isnan(self.certainty)]
        limit = np.quantile(known, UNSURE_SHARE) if len(known) else 0
        unsure: Mask = (self.certainty < UNSURE_BELOW) & (self.certainty <= limit)
        return unsure

    @cached_property
    def replaced(self) -> Mask:
        """For each of the recogniser's words, whether the user has changed or deleted it."""
        return np.zeros(len(self.words), bool)

    @property
    def note_tiers(self) -> tuple[str, ...]:
        """The names of all tiers of notes."""
        return self.source_note_tiers

    def remark(self, segment: int) -> Remark:
        """What the source file says of a segment."""
        return self.remarks.get(int(self.segments.row_id[segment]), Remark())

    def status(self, segment: int) -> Status | None:
        """Whether a segment is marked as checked or doubtful."""
        return self.remark(segment).status

    def notes(self, segment: int) -> dict[str, str]:
        """A segment's text on each tier of notes where it has any."""
        return dict(self.remark(segment).notes)

    def note(self, segment: int, tier: str) -> str:
        """A segment's text on one tier of notes."""
        return self.notes(segment).get(tier, "")

    def speaker(self, segment: int) -> str | None:
        """Who speaks a segment, if that is known."""
        index = int(self.segments.speaker[segment])
        return None if index == NO_ROW else self.speakers[index]

    def recording(self, segment: int) -> str | None:
        """The name of a segment's recording, in a file that covers several."""
        index = int(self.segments.recording[segment])
        return None if index == NO_ROW else self.recordings[index]

    def spoken_recordings(self) -> list[str]:
        """The recordings that have any text, in the file's order."""
        return [self.recordings[each] for each in dict.fromkeys(self.segments.recording.tolist()) if each != NO_ROW]

    def only_recording(self, recording: int) -> "Transcript":
        """The part that belongs to one recording, given by its place in `recordings`."""
        kept_segments = self.segments.recording == recording
        kept_words = kept_segments[self.words.segment]
        kept_tokens = values_at(kept_segments, self.tokens.segment, default=False)
        segment_rows = _rows_among(kept_segments)
        word_rows = _rows_among(kept_words)
        words = self.words.take(kept_words)
        tokens = self.tokens.take(kept_tokens)
        return replace(
            self,
            segments=self.segments.take(kept_segments),
            words=replace(words, segment=segment_rows[words.segment]),
            tokens=replace(
                tokens, segment=segment_rows[tokens.segment], word=values_at(word_rows, tokens.word, default=NO_ROW)
            ),
        )

    def without_replaced_tokens(self) -> Self:
        """The transcript without the tokens of words that the user has replaced."""
        return self

    def by_recording(self) -> Iterator[tuple[str | None, "Transcript"]]:
        """Each recording's name, and its part of the transcript."""
        for each in dict.fromkeys(self.segments.recording.tolist()):
            yield None if each == NO_ROW else self.recordings[each], self.only_recording(each)

    def words_of(self, segment: int) -> range:
        """The rows of a segment's words."""
        return rows_under(self.words.segment, segment, segment)

    def tokens_of_word(self, word: int) -> list[int]:
        """The rows of the tokens that spell a word."""
        segment = int(self.words.segment[word])
        rows = rows_under(self.tokens.segment, segment, segment)
        return list((np.flatnonzero(self.tokens.word[rows.start : rows.stop] == word) + rows.start).tolist())

    def alternatives_of_token(self, token: int) -> list[Alternative]:
        """What else the recogniser weighed in a token's place, best first."""
        return self.token_alternatives.at(int(self.tokens.row_id[token]))

    def readings_of(self, segment: int) -> list[Reading]:
        """The recogniser's other readings of a segment, best first."""
        return self.readings.at(int(self.segments.row_id[segment]))

    def word_spans(self, segment: int) -> list[tuple[int, int]]:
        """Where each of a segment's words stands in its text."""
        return spans_in(self.segments.text(segment), self._word_texts(segment))

    def word_span_columns(self, segment: int) -> NDArray[np.intp]:
        """The same as a column of starts and one of ends. They are kept, since a window asks at each key."""
        kept = _SPAN_COLUMNS.setdefault(self, {})
        if segment not in kept:
            if len(kept) > _MOST_KEPT:
                kept.clear()
            kept[segment] = span_columns(self.segments.text(segment), self._word_texts(segment))
        return kept[segment]

    def _word_texts(self, segment: int) -> tuple[str, ...]:
        rows = self.words_of(segment)
        return tuple(map(self.words.labels.__getitem__, self.words.label[rows.start : rows.stop].tolist()))

    def word_at(self, segment: int, position: int) -> int:
        """The row of the last word that starts at or before a position in a segment's text."""
        starts, _ = self.word_span_columns(segment)
        return self.words_of(segment)[max(int(starts.searchsorted(position, "right")) - 1, 0)]

    def span_of_word(self, word: int) -> tuple[int, int]:
        """Where a word stands in its segment's text."""
        segment = int(self.words.segment[word])
        start, end = self.word_span_columns(segment)[:, word - self.words_of(segment).start].tolist()
        return start, end

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and dicts with times in seconds, as `token-inspector show --json` prints them."""
        return as_dict(self)


def _rows_among(kept: Mask) -> Indexes:
    """For each row that is kept, its number once the others are gone."""
    return (np.cumsum(kept) - 1).astype(np.int32)
