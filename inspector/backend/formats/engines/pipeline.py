"""The transformers pipeline, whose chunks may be segments, words or characters, and say nothing of which."""

from itertools import groupby

from msgspec import Struct

from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.characters import UNSPACED
from inspector.backend.transcript.build.draft import Draft, Segment, Token, Word
from inspector.backend.transcript.build.segments import cut_at_pauses, segments_from
from inspector.backend.transcript.tiers import TokenType

FORMAT = "transformers-pipeline"


class _Chunk(Struct):
    text: str
    timestamp: tuple[float | None, float | None]
    language: str | None = None


def recognises(source: SourceFile) -> bool:
    first = source.json.as_list()[0]
    return (
        first.has("text")
        and (first.has("chunks") or first.keys() == ["text"])
        and not any(each.has("result") or each.has("partial") for each in source.json)
    )


def read(source: SourceFile) -> Draft:
    results = list(source.json.as_list())
    segments: list[Segment] = []
    language = None
    spaces = False
    for number, result in enumerate(results, 1):
        chunks = list(result["chunks"].each(_Chunk))
        found = _segments(chunks) if chunks else [Segment(result["text"].read(str))]
        for segment in found:
            segment.recording = str(number) if len(results) > 1 else None
        segments += found
        language = language or next((chunk.language for chunk in chunks if chunk.language), None)
        spaces |= any(chunk.text[:1] == " " and chunk.text.strip() for chunk in chunks)
    return Draft.gather(FORMAT, segments, language=language, words_lead_with_spaces=spaces)


def _segments(chunks: list[_Chunk]) -> list[Segment]:
    words = [Word(chunk.text, *chunk.timestamp) for chunk in chunks]
    if any(word.text == " " for word in words) and sum(len(word.text) == 1 for word in words) > 0.7 * len(words):
        return from_characters(
            [Token(TokenType(None, each.text, each.text.encode()), each.start, each.end) for each in words]
        )
    if sum(len(word.text.split()) > 1 for word in words) > 0.1 * len(words):
        return [Segment(word.text, word.start, word.end) for word in words]
    if sum(len(UNSPACED.findall(word.text)) for word in words) > 4 * len(words):  # phrases, even in word mode
        return [Segment(word.text, word.start, word.end, [word]) for word in words]
    return segments_from(words, lead_with_spaces=any(word.text[:1] == " " for word in words))


def from_characters(tokens: list[Token], recording: str | None = None) -> list[Segment]:
    """Timed letters, with spaces among them, as words and segments."""
    words: list[Word] = []
    owned = [list[Token]()]
    for is_space, run in groupby(tokens, lambda token: _data(token).isspace()):
        group = list(run)
        spoken = [token for token in group if _data(token)]
        if spoken and not is_space:
            text = b"".join(map(_data, spoken)).decode("utf-8", "replace")
            owned += [[]] * bool(words)
            words.append(Word(text, spoken[0].start, spoken[-1].end, estimated=spoken[0].estimated))
        owned[-1] += group
    runs = list(cut_at_pauses(words)) or [range(1)]
    return [
        Segment(
            words=words[run.start : run.stop], tokens=[token for at in run for token in owned[at]], recording=recording
        )
        for run in runs
    ]


def _data(token: Token) -> bytes:
    return (token.type.data or b"") if isinstance(token.type, TokenType) else b""
