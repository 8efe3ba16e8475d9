"""The character and word offsets that a CTC tokenizer's `decode` returns, in frames."""

from msgspec import Struct, field

from inspector.backend.formats.engines.pipeline import from_characters
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.transcript.build.draft import Draft, Token, Word
from inspector.backend.transcript.build.segments import segments_from
from inspector.backend.transcript.tiers import TokenType

USUAL_FRAME_S = 0.02


class _Word(Struct):
    word: str
    start_offset: float
    end_offset: float


class _Character(_Word):
    word: str = field(name="char")


def frame_seconds(tokenizer: Tokenizer | None, warnings: list[str]) -> float:
    if stated := getattr(tokenizer, "frame_seconds", None):
        return float(stated)
    warnings.append(
        "The length of a frame is not stated, so wav2vec2's 20 ms is used. The model's own folder would say."
    )
    return USUAL_FRAME_S


def recognises(source: SourceFile) -> bool:
    return source.json.has("word_offsets") or source.json.has("char_offsets")


def read(source: SourceFile) -> Draft:
    warnings: list[str] = []
    frame = frame_seconds(source.tokenizer, warnings)
    characters = list(source.json["char_offsets"].each(_Character))
    words = [
        Word(each.word, each.start_offset * frame, each.end_offset * frame)
        for each in source.json["word_offsets"].each(_Word)
    ]
    tokens = [
        Token(TokenType(None, each.word, each.word.encode()), each.start_offset * frame, each.end_offset * frame)
        for each in characters
    ]
    return Draft.gather("ctc-offsets", from_characters(tokens) if tokens else segments_from(words), warnings=warnings)
