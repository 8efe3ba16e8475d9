"""How the recogniser's output is laid out in a review file.

A field of these types may be added, with a default, but never renamed or removed. Members that are not known here
are skipped when reading.
"""

from typing import Annotated, Any

from msgspec import Meta, Struct

from inspector.backend.base.limits import MAX_ID, MAX_SECONDS
from inspector.backend.storage.review_file.alternative_columns import (
    StoredAlternatives,
    StoredReadings,
    StoredType,
)
from inspector.backend.transcript.model import Status
from inspector.backend.transcript.model_scores import ModelScores
from inspector.backend.transcript.tiers import (
    Relation,
)


class StoredTimed(Struct, kw_only=True, omit_defaults=True):
    start_us: list[int]
    end_us: list[int]
    timing: str  # a letter for each row
    confidence: list[float | None] | None = None


class StoredSegments(StoredTimed, kw_only=True):
    text: list[str]
    speaker: list[int]
    recording: list[int]
    window: list[int]


class StoredWords(StoredTimed, kw_only=True):
    text: list[str]
    segment: list[int]
    pieced: list[int]  # the rows of the words that were joined from pieces


class StoredTokens(StoredTimed, kw_only=True):
    types: list[StoredType]
    type: list[int]
    segment: list[int]
    word: list[int]


class StoredWindows(StoredTimed, kw_only=True):
    scores: list[tuple[float | None, float | None, float | None, float | None]]


class StoredTier(StoredTimed, kw_only=True):
    name: str
    points: bool
    speaker: str | None
    is_speech: bool = False
    text: list[str]
    parent: str | None = None
    relation: Relation | None = None  # version 1 has neither


class StoredRemark(Struct, omit_defaults=True):
    segment: int
    status: Status | None = None
    notes: tuple[tuple[str, str], ...] = ()


class StoredTokenizer(Struct):
    name: str
    source: str
    family: str | None
    options: dict[str, Any]
    reason: str
    available: bool
    problem: str


class StoredLogits(Struct):
    blank: Annotated[int, Meta(ge=0, le=MAX_ID)]
    frame_s: Annotated[float, Meta(gt=0, le=MAX_SECONDS)]


class StoredGridTier(Struct):
    name: str
    points: bool
    start: float
    end: float
    items: list[tuple[float, float, str]]


class StoredGrid(Struct, tag="textgrid"):
    start: float
    end: float
    tiers: list[StoredGridTier]


class StoredEaf(Struct, tag="eaf"):
    xml: str
    extras: list[str]
    origin_us: int | None = None


class StoredOriginal(Struct):
    format: str
    language: str | None
    duration_us: int | None
    tokenizer: StoredTokenizer | None
    own_tokens: bool
    warnings: list[str]
    speakers: list[str]
    recordings: list[str]
    segments: StoredSegments
    words: StoredWords
    tokens: StoredTokens
    windows: StoredWindows
    tiers: list[StoredTier]
    document: StoredGrid | StoredEaf | None
    note_tiers: tuple[str, ...] = ()
    remarks: tuple[StoredRemark, ...] = ()
    named_media: tuple[str, ...] = ()
    own_edges: bool = True
    logits: StoredLogits | None = None
    token_alternatives: StoredAlternatives | None = None
    readings: StoredReadings | None = None
    model_scores: tuple[ModelScores, ...] = ()
