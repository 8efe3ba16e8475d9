"""The recogniser's output written as columns, and read back. An object for each token would take ten times as long."""

import hashlib
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec
import numpy as np

from inspector.backend.base.limits import MAX_SECONDS
from inspector.backend.formats.exchange.eaf import Eaf, described_tiers
from inspector.backend.formats.exchange.textgrid import Grid, GridTier
from inspector.backend.storage.review_file.alternative_columns import (
    alternatives_members,
    checked_rows,
    decode_alternatives,
    decode_readings,
    readings_members,
    stored_types,
    token_types,
)
from inspector.backend.storage.review_file.original_schema import (
    StoredEaf,
    StoredGrid,
    StoredGridTier,
    StoredLogits,
    StoredOriginal,
    StoredRemark,
    StoredTier,
    StoredTimed,
    StoredTokenizer,
    StoredTokens,
    StoredWindows,
    StoredWords,
)
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript.build.builder import token_label
from inspector.backend.transcript.build.draft import Pool
from inspector.backend.transcript.logits_file import LogitsFile
from inspector.backend.transcript.model import Remark, TokenizerChoice, Transcript
from inspector.backend.transcript.model_scores import ScoreTable, standing_scores
from inspector.backend.transcript.tiers import (
    NO_ROW,
    NO_TIME,
    SECOND,
    Indexes,
    NamedTier,
    Segments,
    Tier,
    TierInfo,
    TimedColumns,
    Timing,
    Tokens,
    Windows,
    Words,
)

_LETTERS = b"nseu"  # in the order of `Timing`: none, source, estimated, and set by the user


def original_digest(original: Transcript) -> str:
    """A digest that is the same for two readings of a file just when corrections to the one suit the other."""
    digest = hashlib.sha256("\0".join(original.segments.texts()).encode())
    for column in (original.segments.start, original.words.start, original.words.segment):
        digest.update(column.astype("<i8").tobytes())
    return digest.hexdigest()[:32]


def encode_original(transcript: Transcript) -> bytes:
    """An uncorrected transcript as the JSON of a review file's `original`."""
    segments = transcript.segments
    words = transcript.words
    tokens = transcript.tokens
    parts: dict[str, Any] = {
        "format": transcript.format,
        "language": transcript.language,
        "duration_us": transcript.duration_us,
        "tokenizer": _stored_choice(transcript.choice) if transcript.choice else None,
        "own_tokens": transcript.has_own_tokens,
        "warnings": transcript.warnings,
        "speakers": transcript.speakers,
        "recordings": transcript.recordings,
        "segments": _columns(segments, "speaker", "recording", "window", text=segments.texts()),
        "words": _columns(words, "segment", text=words.texts(), pieced=np.flatnonzero(words.pieced)),
        "tokens": _columns(tokens, "segment", "word", types=stored_types(tokens.types), type=tokens.label),
        "windows": _columns(transcript.windows, "scores"),
        "tiers": [
            _columns(each, "points", "is_speech", **each.info._asdict(), text=each.texts()) for each in transcript.tiers
        ],
        "own_edges": transcript.has_own_edges,
        "named_media": transcript.named_media,
        "note_tiers": transcript.source_note_tiers,
        "remarks": [StoredRemark(segment, each.status, each.notes) for segment, each in transcript.remarks.items()],
        "document": _stored_document(transcript.source_document),
    }
    if len(transcript.token_alternatives):
        parts["token_alternatives"] = by_lines(alternatives_members(transcript.token_alternatives), 2)
    if len(transcript.readings):
        parts["readings"] = by_lines(readings_members(transcript.readings), 2)
    if transcript.logits:
        parts["logits"] = StoredLogits(transcript.logits.blank, transcript.logits.frame_s)
    if len(transcript.model_scores):
        parts["model_scores"] = standing_scores(transcript)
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
    """A tier's times, the attributes that are named, and any other members."""
    untimed = tier.timing == Timing.NONE
    timed = {
        "start_us": np.where(untimed, 0, tier.start),
        "end_us": np.where(untimed, 0, tier.end),
        "timing": np.frombuffer(_LETTERS, np.uint8)[tier.timing].tobytes().decode(),
        "confidence": None if np.isnan(tier.confidence).all() else tier.confidence,
    }
    return by_lines(others | timed | {name: getattr(tier, name) for name in names}, 2)


def _stored_choice(choice: TokenizerChoice) -> StoredTokenizer:
    return StoredTokenizer(
        name=choice.name,
        source=choice.spec.source,
        family=choice.spec.family,
        options=choice.spec.options,
        reason=choice.reason,
        available=choice.available,
        problem=choice.problem,
    )


def _stored_document(document: object) -> StoredGrid | StoredEaf | None:
    if isinstance(document, Grid):
        tiers = [StoredGridTier(each.name, each.points, each.start, each.end, each.items) for each in document.tiers]
        return StoredGrid(document.start, document.end, tiers)
    return StoredEaf(document.xml, document.extras, document.origin_us) if isinstance(document, Eaf) else None


def decode_original(data: msgspec.Raw, path: Path) -> Transcript:
    """The transcript in a review file's `original`.

    Raises ValueError, which msgspec's errors are too, for columns that do not fit together.
    """
    found = msgspec.json.decode(data, type=StoredOriginal)
    if not 0 <= (found.duration_us or 0) <= MAX_SECONDS * SECOND:
        raise ValueError("the duration is impossible")
    if not all(map(str.strip, {*found.segments.text, *found.words.text})):
        raise ValueError("a segment or word has no text")
    segments = _segments(found)
    words = _words(found.words, len(segments))
    document = _document(found.document)
    return Transcript(
        path=path,
        format=found.format,
        segments=segments,
        words=words,
        tokens=_tokens(found.tokens, words, len(segments)),
        windows=_windows(found.windows),
        speakers=tuple(found.speakers),
        recordings=tuple(found.recordings),
        language=found.language,
        duration_us=found.duration_us,
        choice=_choice(found.tokenizer, path) if found.tokenizer else None,
        warnings=found.warnings,
        tiers=tuple(map(_named_tier, found.tiers, _tier_infos(found.tiers, document))),
        document=document,
        has_own_tokens=found.own_tokens,
        remarks=_remarks(found),
        has_own_edges=found.own_edges,
        logits=_logits(found, path),
        named_media=found.named_media,
        source_note_tiers=found.note_tiers,
        token_alternatives=decode_alternatives(found.token_alternatives, len(found.tokens.type)),
        readings=decode_readings(found.readings, len(segments)),
        model_scores=ScoreTable().plus(found.model_scores),
    )


def _segments(found: StoredOriginal) -> Segments:
    stored = found.segments
    size = len(stored.text)
    label, labels = _pooled(stored.text)
    return Segments(
        **_timed_columns(stored, size),
        label=label,
        labels=labels,
        speaker=checked_rows(stored.speaker, size, len(found.speakers)),
        recording=checked_rows(stored.recording, size, len(found.recordings)),
        window=checked_rows(stored.window, size, len(found.windows.scores)),
    )


def _words(stored: StoredWords, segments: int) -> Words:
    size = len(stored.text)
    pieced = np.zeros(size, bool)
    pieced[checked_rows(stored.pieced, len(stored.pieced), size, lowest=0)] = True
    segment = checked_rows(stored.segment, size, segments, lowest=0, rising=True)
    if len(np.unique(segment)) != segments:
        raise ValueError("a segment or word has no text")
    label, labels = _pooled(stored.text)
    return Words(**_timed_columns(stored, size), label=label, labels=labels, segment=segment, pieced=pieced)


def _tokens(stored: StoredTokens, words: Words, segments: int) -> Tokens:
    size = len(stored.type)
    types = token_types(stored.types)
    word = checked_rows(stored.word, size, len(words))
    segment = checked_rows(stored.segment, size, segments, lowest=0 if segments else NO_ROW, rising=True)
    in_word = word != NO_ROW
    if (words.segment[word[in_word]] != segment[in_word]).any():
        raise ValueError("a token's word is in another segment")
    return Tokens(
        **_timed_columns(stored, size),
        label=checked_rows(stored.type, size, len(types), lowest=0),
        labels=tuple(map(token_label, types)),
        segment=segment,
        word=word,
        types=types,
    )


def _windows(stored: StoredWindows) -> Windows:
    size = len(stored.scores)
    scores = np.array(stored.scores, float).reshape(-1, 4)
    return Windows(**_timed_columns(stored, size), label=np.zeros(size, np.int32), labels=("window",), scores=scores)


def _tier_infos(tiers: list[StoredTier], document: Grid | Eaf | None) -> list[TierInfo]:
    """What each tier is. Version 1 did not store which depends on which, but the EAF that it kept still says."""
    if isinstance(document, Eaf) and any(tier.relation is None for tier in tiers):
        described = described_tiers(document)
        if [each.name for each in described] == [tier.name for tier in tiers]:
            return described
    return [TierInfo(tier.name, tier.speaker, tier.parent, tier.relation or "root") for tier in tiers]


def _named_tier(stored: StoredTier, info: TierInfo) -> NamedTier:
    label, labels = _pooled(stored.text)
    return NamedTier(
        **_timed_columns(stored, len(label)),
        label=label,
        labels=labels,
        info=info,
        points=stored.points,
        is_speech=stored.is_speech,
    )


def _remarks(found: StoredOriginal) -> dict[int, Remark]:
    remarks = {}
    for each in found.remarks:
        notes = dict(each.notes)
        if not 0 <= each.segment < len(found.segments.text) or not notes.keys() <= set(found.note_tiers):
            raise ValueError("a note or mark refers to a segment or tier that is not there")
        remarks[each.segment] = Remark.of(each.status, notes)
    return remarks


def _logits(found: StoredOriginal, source: Path) -> LogitsFile | None:
    """They cannot be opened until the source has been found unchanged."""
    if not found.logits or not found.tokenizer:
        return None
    return LogitsFile(source, None, _choice(found.tokenizer, source).spec, found.logits.blank, found.logits.frame_s)


def _choice(stored: StoredTokenizer, path: Path) -> TokenizerChoice:
    """A tokenizer on a network share is looked for beside the transcript, unless that is on the same share."""
    source = stored.source
    named = PureWindowsPath(source)
    if source.replace("\\", "/").startswith("//") and named.drive.lower() != PureWindowsPath(path).drive.lower():
        source = str(path.absolute().parent / (named.name or "tokenizer"))
    spec = TokenizerSpec(source, stored.family).with_options(**stored.options)
    return TokenizerChoice(stored.name, spec, stored.reason, stored.available, stored.problem)


def _document(stored: StoredGrid | StoredEaf | None) -> Grid | Eaf | None:
    if isinstance(stored, StoredGrid):
        tiers = [GridTier(each.name, each.points, each.start, each.end, each.items) for each in stored.tiers]
        return Grid(stored.start, stored.end, tiers)
    return Eaf(stored.xml, stored.extras, stored.origin_us) if stored else None


def _pooled(texts: list[str]) -> tuple[Indexes, tuple[str, ...]]:
    pool = Pool[str]()
    return pool.numbers(texts), tuple(pool)


def _timed_columns(stored: StoredTimed, size: int) -> TimedColumns:
    latest = MAX_SECONDS * SECOND + 30 * SECOND  # a window may end that long after the latest start
    letters = stored.timing.encode()
    confidence = np.full(size, np.nan) if stored.confidence is None else np.array(stored.confidence, float)
    if {len(stored.start_us), len(stored.end_us), len(letters), len(confidence)} != {size} or letters.strip(_LETTERS):
        raise ValueError("the columns differ in length, or a timing is unknown")
    if size and not all(-latest <= min(each) <= max(each) <= latest for each in (stored.start_us, stored.end_us)):
        raise ValueError("a time is impossible")
    timing = np.frombuffer(letters.translate(bytes.maketrans(_LETTERS, bytes(Timing))), np.uint8)
    untimed = timing == Timing.NONE
    return TimedColumns(
        row_id=np.arange(size, dtype=np.int32),
        start=np.where(untimed, NO_TIME, np.array(stored.start_us, np.int64)),
        end=np.where(untimed, NO_TIME, np.array(stored.end_us, np.int64)),
        timing=timing,
        confidence=confidence,
    )
