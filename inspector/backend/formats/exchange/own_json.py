"""The JSON that `show --json` prints and the JSON export writes."""

from typing import Literal

from msgspec import Struct

from inspector.backend.formats.exchange.annotation_tiers import Item, SourceTier, named_tier
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.loading import TokenizerSpec, spec_of
from inspector.backend.tokenizer.whisper_layouts import LAYOUTS
from inspector.backend.transcript.build.draft import Draft, Segment, Token, Word
from inspector.backend.transcript.model import TokenizerChoice
from inspector.backend.transcript.tiers import TierInfo, TokenKind, TokenType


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


class _Token(_Timed, kw_only=True):
    kind: TokenKind
    id: int | None = None
    piece: str | None = None
    bytes: str | None = None
    segment: int | None = None


class _Tier(Struct):
    name: str
    items: list[_Text]


def recognises(source: SourceFile) -> bool:
    return source.json.has("format", "segments", "words", "tokens")


def read(source: SourceFile) -> Draft:
    root = source.json
    found = list(root["segments"].each(_Text)) or [_Text(text="")]
    words: list[list[Word]] = [[] for _ in found]
    tokens: list[list[Token]] = [[] for _ in found]
    try:
        for word in root["words"].each(_Text):
            words[abs(word.segment)].append(
                Word(word.text, word.start, word.end, word.confidence, estimated=word.estimated)
            )
        for token in root["tokens"].each(_Token):
            kind = TokenType(
                token.id, token.piece, None if token.bytes is None else bytes.fromhex(token.bytes), token.kind
            )
            tokens[abs(token.segment or 0)].append(
                Token(kind, token.start, token.end, token.confidence, token.estimated)
            )
    except (IndexError, ValueError):
        raise root.refusal("a word or token names a segment that is not there, or its bytes are not hex") from None
    segments = (
        Segment(
            each.text,
            each.start,
            each.end,
            own_words,
            (),
            own_tokens,
            each.speaker,
            each.recording,
            None,
            each.confidence,
            each.estimated,
        )
        for each, own_words, own_tokens in zip(found, words, tokens, strict=True)
    )
    tiers = tuple(named_tier(source, _source_tier(tier)) for tier in root["tiers"].each(_Tier))
    draft = Draft.gather("token-inspector", segments, language=root["language"].read(str | None), tiers=tiers)
    draft.has_own_tokens = root["own_tokens"].read(bool | None) is not False
    name = root["tokenizer"].read(str | None)
    if source.tokenizer:
        draft.choice = TokenizerChoice(source.tokenizer.name, spec_of(source.tokenizer), "you chose it")
    elif any(layout.hub_name == name for layout in LAYOUTS):  # a file must not make us fetch just any name
        draft.choice = TokenizerChoice(name, TokenizerSpec(name), "the file names it")
    return draft


def _source_tier(tier: _Tier) -> SourceTier:
    return SourceTier(
        TierInfo(tier.name), [Item(each.text, each.start, each.end, each.estimated) for each in tier.items]
    )
