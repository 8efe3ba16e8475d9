"""The JSON of openai-whisper."""

import numpy as np
from msgspec import Struct, field

from inspector.backend.formats import whisper_evidence, whisper_ids
from inspector.backend.formats.source import Source
from inspector.backend.transcript.draft import Draft, Segment, Window, Word
from inspector.backend.transcript.tiers import WindowScores


class _Word(Word, gc=False):
    text: str = field(name="word")
    confidence: float | None = field(name="probability", default=None)


class _Segment(Struct, gc=False):
    text: str
    start: float | None = None
    end: float | None = None
    seek: float | None = None
    tokens: list[int] | None = None
    words: list[_Word] | None = None
    speaker: str | int | None = None
    avg_logprob: float | None = None
    no_speech_prob: float | None = None
    compression_ratio: float | None = None
    temperature: float | None = None


def recognises(source: Source) -> bool:
    segments = source.json["segments"]
    return segments.is_list and (segments[0].has("text") or (not len(segments) and source.json.has("text")))


def read(source: Source) -> Draft:
    segments = map(_segment, source.json["segments"].each(_Segment))
    draft = Draft.gather("openai-whisper", segments, language=source.json["language"].read(str | None))
    draft.words_lead_with_spaces = True
    if len(draft.tokens):
        _read_ids(draft, source)
    return draft


def _segment(found: _Segment) -> Segment:
    scores = WindowScores(found.avg_logprob, found.no_speech_prob, found.compression_ratio, found.temperature)
    window = Window(None if found.seek is None else found.seek / 100, scores)
    return Segment(
        found.text, found.start, found.end, found.words or (), found.tokens or (), speaker=found.speaker, window=window
    )


def _read_ids(draft: Draft, source: Source) -> None:
    ids = draft.token_ids()
    evidence = (
        whisper_evidence.from_prefix(ids)
        or whisper_evidence.from_closing_times(draft)
        or whisper_evidence.from_timestamps(ids)
    )
    seconds = whisper_ids.token_seconds(draft, whisper_ids.settle(draft, source.tokenizer, evidence))
    offsets = np.array([*(window.start for window in draft.windows), None], float)[draft.segments.parent]
    draft.tokens.start = seconds + offsets[draft.tokens.parent]
    draft.tokens.end = draft.tokens.start.copy()
