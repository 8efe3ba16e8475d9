"""The JSON that `show --json` prints and the JSON export writes."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from inspector.backend.formats.exchange.annotation_tiers import named_tier
from inspector.backend.formats.exchange.source_tier import Item, SourceTier
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.loading import TokenizerSpec, spec_of
from inspector.backend.tokenizer.whisper_layouts import LAYOUTS
from inspector.backend.transcript.alternatives import Reading
from inspector.backend.transcript.build.draft import Draft, Segment, Token, Word
from inspector.backend.transcript.model import Remark, Status, TokenizerChoice
from inspector.backend.transcript.model_scores import ModelScores
from inspector.backend.transcript.tier_names import speech_name
from inspector.backend.transcript.tiers import MAX_SECONDS, SECOND, NamedTier, TierInfo, TokenKind, TokenType


class _Timed(Struct, kw_only=True):
    start: float | None = None
    end: float | None = None
    timing: Literal["source", "estimated", "edited", "none"] = "source"
    confidence: float | None = None

    @property
    def estimated(self) -> bool:
        return self.timing == "estimated"


class _Text(_Timed, kw_only=True):
    text: str
    speaker: str | None = None
    recording: str | None = None
    segment: int = 0


class _ScoredWord(_Text, kw_only=True):
    model_probability: Annotated[float, Meta(ge=0, le=1)] | None = None


class _Reading(Struct):
    text: str
    confidence: float | None = None
    probability: float | None = None


class _Alternative(Struct):
    probability: float
    id: int | None = None
    piece: str | None = None
    bytes: str | None = None
    kind: TokenKind = TokenKind.TEXT


class _Segment(_Text, kw_only=True):
    status: Status | None = None
    notes: dict[str, str] | None = None
    alternatives: tuple[_Reading, ...] = ()


class _Token(_Timed, kw_only=True):
    kind: TokenKind
    id: int | None = None
    piece: str | None = None
    bytes: str | None = None
    segment: int | None = None
    alternatives: tuple[_Alternative, ...] = ()


class _Tier(Struct):
    name: str
    items: list[_Text]


def recognises(source: SourceFile) -> bool:
    return source.json.has("format", "segments", "words", "tokens")


def read(source: SourceFile) -> Draft:
    root = source.json
    segments = list(map(_segment, root["segments"].each(_Segment))) or [Segment("")]
    _add_words_and_tokens(source, segments)
    note_tiers = dict.fromkeys(tier for each in segments if each.remark for tier, _ in each.remark.notes)
    return Draft.gather(
        "token-inspector",
        segments,
        language=root["language"].read(str | None),
        tiers=_tiers(source, segments),
        note_tiers=tuple(note_tiers),
        has_own_tokens=root["own_tokens"].read(bool | None) is not False,
        choice=_choice(source),
        model_scores=_model_scores(source, segments),
    )


def _segment(found: _Segment) -> Segment:
    return Segment(
        text=found.text,
        start=found.start,
        end=found.end,
        speaker=found.speaker,
        recording=found.recording,
        confidence=found.confidence,
        estimated=found.estimated,
        remark=Remark.of(found.status, found.notes or {}) if found.status or found.notes else None,
        readings=[Reading(each.text, each.confidence, each.probability) for each in found.alternatives],
    )


def _type(found: _Token | _Alternative) -> TokenType:
    piece = found.piece and found.piece.encode(errors="replace").decode()  # a lone surrogate could never be saved
    return TokenType(found.id, piece, None if found.bytes is None else bytes.fromhex(found.bytes), found.kind)


def _add_words_and_tokens(source: SourceFile, segments: list[Segment]) -> None:
    root = source.json
    words: list[list[Word]] = [[] for _ in segments]
    tokens: list[list[Token]] = [[] for _ in segments]
    try:
        for word in root["words"].each(_Text):
            words[abs(word.segment)].append(
                Word(word.text, word.start, word.end, word.confidence, estimated=word.estimated)
            )
        for token in root["tokens"].each(_Token):
            others = [(_type(each), each.probability) for each in token.alternatives]
            tokens[abs(token.segment or 0)].append(
                Token(_type(token), token.start, token.end, token.confidence, token.estimated, others)
            )
    except (IndexError, ValueError):
        raise root.refusal("a word or token names a segment that is not there, or its bytes are not hex") from None
    for segment, own_words, own_tokens in zip(segments, words, tokens, strict=True):
        segment.words = own_words
        segment.tokens = own_tokens


def _model_scores(source: SourceFile, segments: list[Segment]) -> tuple[ModelScores, ...]:
    if not (model := source.json["model"].read(str | None)):
        return ()
    by_recording: dict[str | None, list[tuple[str, int, int, float]]] = {}
    for word in source.json["words"].each(_ScoredWord):
        times = [
            round(each * SECOND) for each in (word.start, word.end) if each is not None and abs(each) < MAX_SECONDS
        ]
        if word.model_probability is not None and len(times) == 2:
            rows = by_recording.setdefault(segments[abs(word.segment)].recording, [])
            rows.append((word.text, times[0], times[1], word.model_probability))
    found = []
    for recording, rows in by_recording.items():
        text, start, end, probability = zip(*rows, strict=True)
        found.append(ModelScores(model, text, start, end, probability, recording=recording))
    return tuple(found)


def _tiers(source: SourceFile, segments: list[Segment]) -> tuple[NamedTier, ...]:
    """The tiers of the file that the JSON was made from. It does not say which held the speech, but that shows."""
    found = list(source.json["tiers"].each(_Tier))
    spoken = {(each.text, each.start, each.end) for each in segments} if found else set()
    has_ours = any(speech_name(tier.name) and tier.items for tier in found)
    tiers = []
    for tier in found:
        items = [Item(each.text, each.start, each.end, each.estimated) for each in tier.items]
        if has_ours:
            is_speech = bool(speech_name(tier.name) and items)
        else:
            texts = [(each.text.strip(), each.start, each.end) for each in items if each.text.strip()]
            is_speech = 2 * len(spoken.intersection(texts)) > len(texts)
        tiers.append(named_tier(source, SourceTier(TierInfo(tier.name), items), is_speech))
    return tuple(tiers)


def _choice(source: SourceFile) -> TokenizerChoice | None:
    name = source.json["tokenizer"].read(str | None)
    if source.tokenizer:
        return TokenizerChoice(source.tokenizer.name, spec_of(source.tokenizer), "you chose it")
    if any(layout.hub_name == name for layout in LAYOUTS):  # a file must not make us fetch just any name
        return TokenizerChoice(name, TokenizerSpec(name), "the file names it")
    return None
