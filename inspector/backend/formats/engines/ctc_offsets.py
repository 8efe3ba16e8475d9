"""The character and word offsets that a CTC tokenizer's `decode` returns, in frames."""

from msgspec import Struct, field

from inspector.backend.formats.engines.ctc_frames import frame_seconds, segments_of
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.draft import Draft, Token, Word
from inspector.backend.transcript.build.segments import segments_from
from inspector.backend.transcript.tiers import TokenType


class _Word(Struct):
    word: str
    start_offset: float
    end_offset: float


class _Character(_Word):
    word: str = field(name="char")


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
    return Draft.gather("ctc-offsets", segments_of(tokens) if tokens else segments_from(words), warnings=warnings)
