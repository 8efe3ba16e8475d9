"""The recogniser's output inside a review file. Columns, since an object for each token would take ten times as long.

These types are version 1 of the format. A field may be added, with a default, but never renamed or removed.
"""

import hashlib
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from inspector.backend.base.limits import MAX_SECONDS
from inspector.backend.formats.exchange.eaf import Eaf
from inspector.backend.formats.exchange.textgrid import Grid, GridTier
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript.build.builder import token_label
from inspector.backend.transcript.build.draft import Pool
from inspector.backend.transcript.model import TokenizerChoice, Transcript
from inspector.backend.transcript.tiers import (
    NO_ROW,
    NO_TIME,
    SECOND,
    Indexes,
    NamedTier,
    Segments,
    Tier,
    Timing,
    TokenKind,
    Tokens,
    TokenType,
    Windows,
    Words,
)

_LETTERS = b"nseu"  # in the order of `Timing`: none, source, estimated, and set by the user


class _Timed(Struct, kw_only=True, omit_defaults=True):
    start_us: list[int]
    end_us: list[int]
    timing: str  # a letter for each row
    confidence: list[float | None] | None = None


class _Segments(_Timed, kw_only=True):
    text: list[str]
    speaker: list[int]
    recording: list[int]
    window: list[int]


class _Words(_Timed, kw_only=True):
    text: list[str]
    segment: list[int]
    pieced: list[int]  # the rows of the words that were joined from pieces


class _TokenType(Struct, omit_defaults=True):
    id: int | None
    piece: str | None = None
    bytes: str | None = None
    kind: TokenKind = TokenKind.TEXT
    fused: bool = False


class _Tokens(_Timed, kw_only=True):
    types: list[_TokenType]
    type: list[int]
    segment: list[int]
    word: list[int]


class _Windows(_Timed, kw_only=True):
    scores: list[tuple[float | None, float | None, float | None, float | None]]


class _Tier(_Timed, kw_only=True):
    name: str
    points: bool
    speaker: str | None
    is_speech: bool = False
    text: list[str]


class _Tokenizer(Struct):
    name: str
    source: str
    family: str | None
    options: dict[str, Any]
    reason: str
    available: bool
    problem: str


class _GridTier(Struct):
    name: str
    points: bool
    start: float
    end: float
    items: list[tuple[float, float, str]]


class _Grid(Struct, tag="textgrid"):
    start: float
    end: float
    tiers: list[_GridTier]


class _Eaf(Struct, tag="eaf"):
    xml: str
    extras: list[str]


class _Original(Struct):
    format: str
    language: str | None
    duration_us: int | None
    tokenizer: _Tokenizer | None
    own_tokens: bool
    warnings: list[str]
    speakers: list[str]
    recordings: list[str]
    segments: _Segments
    words: _Words
    tokens: _Tokens
    windows: _Windows
    tiers: list[_Tier]
    document: _Grid | _Eaf | None


def original_digest(original: Transcript) -> str:
    """The same for two readings of a file just when corrections to the one suit the other."""
    digest = hashlib.sha256("\0".join(original.segments.texts()).encode())
    for column in (original.segments.start, original.words.start, original.words.segment):
        digest.update(column.astype("<i8").tobytes())
    return digest.hexdigest()[:32]


def encode_original(transcript: Transcript) -> bytes:
    segments = transcript.segments
    words = transcript.words
    tokens = transcript.tokens
    choice = transcript.choice
    types = [
        _TokenType(each.id, each.piece, None if each.data is None else each.data.hex(), each.kind, each.fused)
        for each in tokens.types
    ]
    parts = {
        "format": transcript.format,
        "language": transcript.language,
        "duration_us": transcript.duration_us,
        "tokenizer": choice
        and _Tokenizer(choice.name, choice.spec.source, choice.spec.family, choice.spec.options, *choice[2:5]),
        "own_tokens": transcript.has_own_tokens,
        "warnings": transcript.warnings,
        "speakers": transcript.speakers,
        "recordings": transcript.recordings,
        "segments": _columns(segments, "speaker", "recording", "window", text=segments.texts()),
        "words": _columns(words, "segment", text=words.texts(), pieced=np.flatnonzero(words.pieced)),
        "tokens": _columns(tokens, "segment", "word", types=types, type=tokens.label),
        "windows": _columns(transcript.windows, "scores"),
        "tiers": [
            _columns(each, "name", "points", "speaker", "is_speech", text=each.texts()) for each in transcript.tiers
        ],
        "document": _stored_document(transcript.document),
    }
    return bytes(by_lines(parts, 1))


def by_lines(members: dict[str, Any], depth: int) -> msgspec.Raw:
    """A JSON object with a line for each member. Arrays become lists one at a time, to spare memory."""
    indent = b"\n" + b" " * (depth + 1)
    lines = (
        indent + msgspec.json.encode(key) + b": " + msgspec.json.encode(value, enc_hook=lambda array: array.tolist())
        for key, value in members.items()
    )
    return msgspec.Raw(b"{" + b",".join(lines) + indent[:-1] + b"}")


def _columns(tier: Tier, /, *names: str, **others: Any) -> msgspec.Raw:
    untimed = tier.timing == Timing.NONE
    timed = {
        "start_us": np.where(untimed, 0, tier.start),
        "end_us": np.where(untimed, 0, tier.end),
        "timing": np.frombuffer(_LETTERS, np.uint8)[tier.timing].tobytes().decode(),
        "confidence": None if np.isnan(tier.confidence).all() else tier.confidence,
    }
    return by_lines(others | timed | {name: getattr(tier, name) for name in names}, 2)


def _stored_document(document: object) -> _Grid | _Eaf | None:
    if isinstance(document, Grid):
        tiers = [_GridTier(each.name, each.points, each.start, each.end, each.items) for each in document.tiers]
        return _Grid(document.start, document.end, tiers)
    return _Eaf(document.xml, document.extras) if isinstance(document, Eaf) else None


def decode_original(data: msgspec.Raw, path: Path) -> Transcript:
    """Raises ValueError, which msgspec's errors are too, for columns that do not fit together."""
    found = msgspec.json.decode(data, type=_Original)
    windows = found.windows
    segments = found.segments
    words = found.words
    tokens = found.tokens
    count = len(segments.text)
    pieced = np.zeros(len(words.text), bool)
    pieced[_rows(words.pieced, len(words.pieced), len(pieced), lowest=0)] = True
    word_segment = _rows(words.segment, len(pieced), count, lowest=0, rising=True)
    if len(np.unique(word_segment)) != count or not all(map(str.strip, {*segments.text, *words.text})):
        raise ValueError("a segment or word has no text")
    types = tuple(
        TokenType(each.id, each.piece, None if each.bytes is None else bytes.fromhex(each.bytes), each.kind, each.fused)
        for each in tokens.types
    )
    size = len(tokens.type)
    token_word = _rows(tokens.word, size, len(pieced))
    token_segment = _rows(tokens.segment, size, count, lowest=0 if count else NO_ROW, rising=True)
    if (word_segment[token_word[token_word != NO_ROW]] != token_segment[token_word != NO_ROW]).any():
        raise ValueError("a token's word is in another segment")
    if not 0 <= (found.duration_us or 0) <= MAX_SECONDS * SECOND:
        raise ValueError("the duration is impossible")
    return Transcript(
        path,
        found.format,
        Segments(
            *_tier(segments, *_pooled(segments.text)),
            _rows(segments.speaker, count, len(found.speakers)),
            _rows(segments.recording, count, len(found.recordings)),
            _rows(segments.window, count, len(windows.scores)),
        ),
        Words(*_tier(words, *_pooled(words.text)), word_segment, pieced),
        Tokens(
            *_tier(tokens, _rows(tokens.type, size, len(types), lowest=0), tuple(map(token_label, types))),
            token_segment,
            token_word,
            types,
        ),
        Windows(
            *_tier(windows, np.zeros(len(windows.scores), np.int32), ("window",)),
            np.array(windows.scores, float).reshape(-1, 4),
        ),
        tuple(found.speakers),
        tuple(found.recordings),
        found.language,
        found.duration_us,
        _choice(found.tokenizer) if found.tokenizer else None,
        found.warnings,
        tuple(
            NamedTier(*_tier(each, *_pooled(each.text)), each.name, each.points, each.speaker, each.is_speech)
            for each in found.tiers
        ),
        _document(found.document),
        found.own_tokens,
    )


def _choice(stored: _Tokenizer) -> TokenizerChoice:
    spec = TokenizerSpec(stored.source, stored.family).with_options(**stored.options)
    return TokenizerChoice(stored.name, spec, stored.reason, stored.available, stored.problem)


def _document(stored: _Grid | _Eaf | None) -> Grid | Eaf | None:
    if isinstance(stored, _Grid):
        tiers = [GridTier(each.name, each.points, each.start, each.end, each.items) for each in stored.tiers]
        return Grid(stored.start, stored.end, tiers)
    return Eaf(stored.xml, stored.extras) if stored else None


def _pooled(texts: list[str]) -> tuple[Indexes, tuple[str, ...]]:
    pool = Pool[str]()
    return pool.numbers(texts), tuple(pool)


def _rows(values: list[int], size: int, count: int, lowest: int = NO_ROW, rising: bool = False) -> Indexes:
    if len(values) != size or (values and not lowest <= min(values) <= max(values) < count):
        raise ValueError("a column is too short, too long, or refers to a row that is not there")
    rows = np.array(values, np.int32)
    if rising and (np.diff(rows) < 0).any():
        raise ValueError("the rows are out of order")
    return rows


def _tier(stored: _Timed, label: Indexes, labels: tuple[str, ...]) -> tuple[Any, Any, Any, Any, Any, Any, Any]:
    size = len(label)
    latest = MAX_SECONDS * SECOND + 30 * SECOND
    letters = stored.timing.encode()
    confidence = np.full(size, np.nan) if stored.confidence is None else np.array(stored.confidence, float)
    if {len(stored.start_us), len(stored.end_us), len(letters), len(confidence)} != {size} or letters.strip(_LETTERS):
        raise ValueError("the columns differ in length, or a timing is unknown")
    if size and not all(-latest <= min(each) <= max(each) <= latest for each in (stored.start_us, stored.end_us)):
        raise ValueError("a time is impossible")
    timing = np.frombuffer(letters.translate(bytes.maketrans(_LETTERS, bytes(range(4)))), np.uint8)
    start, end = (
        np.where(timing == Timing.NONE, NO_TIME, np.array(each, np.int64)) for each in (stored.start_us, stored.end_us)
    )
    return np.arange(size, dtype=np.int32), start, end, timing, confidence, label, labels
