"""A transcript: what was recognised, when, and from which tokens."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from inspector.backend.text.characters import spans_in
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript.tiers import (
    NO_ROW,
    SECOND,
    Floats,
    Mask,
    NamedTier,
    Segments,
    Tier,
    Timing,
    Tokens,
    Windows,
    Words,
    rows_under,
)

UNSURE_BELOW = 0.5
UNSURE_SHARE = 0.2

Status = Literal["checked", "doubtful"]


class Remark(NamedTuple):
    """The mark and the notes that a source file gives one of its segments."""

    status: Status | None = None
    notes: tuple[tuple[str, str], ...] = ()  # a tier's name and its text here, sorted, and none empty


class TokenizerChoice(NamedTuple):
    """The tokenizer that a transcript was read with, or that it needs."""

    name: str
    spec: TokenizerSpec
    reason: str  # a clause that follows "because"
    available: bool = True
    problem: str = ""  # the warning about it, if it is missing or does not fit


@dataclass(frozen=True, eq=False)
class Transcript:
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
    tiers: tuple[NamedTier, ...] = ()
    document: object = None  # a TextGrid or EAF source whole, so that it can be written again with nothing lost
    has_own_tokens: bool = True  # false where a tokenizer cut the text of a file that has none
    audio: Path | None = None  # the recording, where the user or a review file has named it
    remarks: Mapping[int, Remark] = field(default_factory=dict)  # by `segments.row_id`, for those that have any
    source_note_tiers: tuple[str, ...] = ()  # the source's tiers of notes, such as translations, without speakers

    def __repr__(self) -> str:
        return f"<Transcript {self.path.name}: {len(self.segments)} segments, {len(self.words)} words>"

    @property
    def original(self) -> "Transcript":
        """The recogniser's output, before any correction."""
        return self

    @property
    def tokenizer(self) -> str | None:
        return self.choice.name if self.choice and self.choice.available else None

    @cached_property
    def is_timed(self) -> bool:
        return bool((self.segments.timing != Timing.NONE).any())

    @cached_property
    def end_us(self) -> int:
        """Where the last item ends, or the recording if that is later."""
        ends = [
            int(column.max()) for tier in (self.segments, self.words) for column in (tier.start, tier.end) if len(tier)
        ]
        return max([0, self.duration_us or 0, *ends])

    @cached_property
    def certainty(self) -> Floats:
        """Each word's confidence or, where the file gives it none, that of its least certain token."""
        lowest = np.full(len(self.words), np.nan)
        scored = (self.tokens.word != NO_ROW) & ~np.isnan(self.tokens.confidence)
        np.fmin.at(lowest, self.tokens.word[scored], self.tokens.confidence[scored])
        return np.where(np.isnan(self.words.confidence), lowest, self.words.confidence)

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

    def note(self, segment: int, tier: str) -> str:
        """A segment's text on a tier of notes."""
        return dict(self.remark(segment).notes).get(tier, "")

    def speaker(self, segment: int) -> str | None:
        index = int(self.segments.speaker[segment])
        return None if index == NO_ROW else self.speakers[index]

    def recording(self, segment: int) -> str | None:
        index = int(self.segments.recording[segment])
        return None if index == NO_ROW else self.recordings[index]

    def spoken_recordings(self) -> list[str]:
        """Those that have any text, in the file's order."""
        return [self.recordings[each] for each in dict.fromkeys(self.segments.recording.tolist()) if each != NO_ROW]

    def only_recording(self, recording: int) -> "Transcript":
        kept = self.segments.recording == recording
        words = kept[self.words.segment]
        tokens = np.append(kept, False)[self.tokens.segment]
        segment_row, word_row = (np.append(np.cumsum(each) - 1, NO_ROW).astype(np.int32) for each in (kept, words))
        return replace(
            self,
            segments=self.segments.take(kept),
            words=replace(self.words.take(words), segment=segment_row[self.words.segment[words]]),
            tokens=replace(
                self.tokens.take(tokens),
                segment=segment_row[self.tokens.segment[tokens]],
                word=word_row[self.tokens.word[tokens]],
            ),
        )

    def by_recording(self) -> Iterator[tuple[str | None, "Transcript"]]:
        for each in dict.fromkeys(self.segments.recording.tolist()):
            yield None if each == NO_ROW else self.recordings[each], self.only_recording(each)

    def words_of(self, segment: int) -> range:
        return rows_under(self.words.segment, segment, segment)

    def tokens_of_word(self, word: int) -> list[int]:
        segment = int(self.words.segment[word])
        rows = rows_under(self.tokens.segment, segment, segment)
        return list((np.flatnonzero(self.tokens.word[rows.start : rows.stop] == word) + rows.start).tolist())

    def word_spans(self, segment: int) -> list[tuple[int, int]]:
        """Where each of a segment's words stands in its text."""
        return spans_in(self.segments.text(segment), map(self.words.text, self.words_of(segment)))

    def to_dict(self) -> dict[str, Any]:
        segments = self.segments
        words = self.words
        tokens = self.tokens
        types = [tokens.types[label] for label in tokens.label.tolist()]
        return {
            "format": self.format,
            "language": self.language,
            "tokenizer": self.tokenizer,
            "own_tokens": self.has_own_tokens,
            "warnings": list(self.warnings),
            "segments": _rows(
                text=segments.texts(),
                **_times(segments),
                speaker=list(map(self.speaker, range(len(segments)))),
                recording=list(map(self.recording, range(len(segments)))),
                confidence=_confidences(segments),
            ),
            "words": _rows(
                text=words.texts(),
                **_times(words),
                confidence=_or_none(words.confidence, np.isnan(words.confidence) | words.pieced),
                segment=words.segment.tolist(),
            ),
            "tokens": _rows(
                id=[each.id for each in types],
                piece=[each.piece for each in types],
                bytes=[None if each.data is None else each.data.hex().upper() for each in types],
                kind=[each.kind.value for each in types],
                **_times(tokens),
                confidence=_confidences(tokens),
                segment=_or_none(tokens.segment, tokens.segment == NO_ROW),
                word=_or_none(tokens.word, tokens.word == NO_ROW),
            ),
            "tiers": [{"name": tier.name, "items": _rows(text=tier.texts(), **_times(tier))} for tier in self.tiers],
        }


def _rows(**columns: list[Any]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _or_none(column: Any, missing: Mask) -> list[Any]:
    values = column.astype(object)
    values[missing] = None
    return list(values.tolist())


def _confidences(tier: Tier) -> list[Any]:
    return _or_none(tier.confidence, np.isnan(tier.confidence))


def _times(tier: Tier) -> dict[str, list[Any]]:
    untimed = tier.timing == Timing.NONE
    names = [timing.name.lower() for timing in Timing]
    return {
        "start": _or_none(tier.start / SECOND, untimed),
        "end": _or_none(tier.end / SECOND, untimed),
        "timing": list(map(names.__getitem__, tier.timing.tolist())),
    }
