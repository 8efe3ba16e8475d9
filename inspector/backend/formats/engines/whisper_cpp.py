"""whisper.cpp's JSON, with or without tokens."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import Struct, field

from inspector.backend.formats.engines import whisper_evidence, whisper_ids
from inspector.backend.formats.engines.token_logprobs import Logprob, runners_up
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.characters import UNSPACED, inside_character
from inspector.backend.transcript.build.byte_alignment import without_markers
from inspector.backend.transcript.build.draft import Draft, Segment, Token, Window, Word
from inspector.backend.transcript.tiers import Floats, TokenKind, TokenType

_CONTROL = re.compile(r"\[_[A-Z]+_\w*\]")
_TIMESTAMP = re.compile(r"\[_BEG_\]|\[_TT_(\d{1,5})\]")
UNNAMED_TURNS = "The file marks changes of speaker but does not say who speaks, so no speakers are set."
_CLOCKS_APART_S = 0.1
_MOST_STRETCH = 1.5


class _Offsets(Struct, gc=False):
    start: float | None = field(name="from", default=None)
    end: float | None = field(name="to", default=None)

    def seconds(self) -> tuple[float | None, float | None]:
        return None if self.start is None else self.start / 1000, None if self.end is None else self.end / 1000


class _Token(Struct, gc=False):
    text: str
    id: int
    p: float | None = None
    offsets: _Offsets = field(default_factory=_Offsets)
    top_logprobs: list[Logprob] | None = None  # not whisper.cpp's own; see docs/formats.md


class _Segment(Struct, gc=False):
    text: str
    offsets: _Offsets
    tokens: list[_Token] = []
    speaker: str | int | None = None
    speaker_turn_next: bool = False


def recognises(source: SourceFile) -> bool:
    listed = source.json["transcription"]
    return listed.is_list and (not len(listed) or listed[0].has("offsets") or source.json.has("systeminfo"))


def read(source: SourceFile) -> Draft:
    found = list(source.json["transcription"].each(_Segment))
    segments = join_pieces([_segment(each) for each in found])
    language = source.json["result"]["language"].read(str | None) or source.json["params"]["language"].read(str | None)
    draft = Draft.gather("whisper.cpp", segments, language=None if language == "auto" else language)
    if any(each.speaker_turn_next for each in found):
        draft.warn(UNNAMED_TURNS)
    if len(draft.tokens):
        evidence = (
            whisper_evidence.from_size(source.json["model"]["vocab"].read(int | None))
            or whisper_evidence.from_time_zero(_time_zero(found), "the file spells out its timestamp tokens")
            or whisper_evidence.from_timestamps(draft.token_ids())
        )
        seconds = whisper_ids.token_seconds(draft, whisper_ids.settle(draft, source.tokenizer, evidence))
        _place_tokens(draft, seconds)
    return draft


def _bytes(text: str) -> bytes:
    return re.sub("[\ud800-\udc7f\udd00-\udfff]", "\ufffd", text).encode("utf-8", "surrogateescape")


def _segment(found: _Segment) -> Segment:
    tokens = []
    for token in found.tokens:
        control = _CONTROL.fullmatch(token.text)
        token_type = (
            TokenType(token.id, kind=TokenKind.SPECIAL) if control else TokenType(token.id, None, _bytes(token.text))
        )
        others = runners_up(token.top_logprobs, token_type) if token.top_logprobs else ()
        tokens.append(Token(token_type, *token.offsets.seconds(), token.p, alternatives=others))
    speaker = None if found.speaker == "?" else found.speaker
    return Segment(found.text, *found.offsets.seconds(), tokens=tokens, speaker=speaker)


def _time_zero(segments: Iterable[_Segment]) -> int | None:
    spelt = ((token.id, _TIMESTAMP.fullmatch(token.text)) for segment in segments for token in segment.tokens)
    return next((id - int(match[1] or 0) for id, match in spelt if match), None)


def join_pieces(segments: list[Segment], needs_spaces: bool = False) -> Iterator[Segment]:
    """`-ml 1` cuts segments inside words and even inside characters. They are joined again here.

    `needs_spaces` is for formats that others write too, where only whisper.cpp leads its words with a space.
    """
    texts = [_bytes(each.text or "") for each in segments]
    edges = np.cumsum([0, *map(len, texts)])[:-1]
    continues = np.append(inside_character(b"".join(texts)), False)[edges]
    word_sized = (
        len(texts) > 3 and all(len(text.split()) <= 1 for text in texts) and sum(map(len, texts)) < 20 * len(texts)
    )
    word_sized &= not needs_spaces or sum(text[:1] == b" " for text in texts) * 3 > len(texts)
    groups: list[list[int]] = []
    for at in range(len(segments)):
        if groups and (continues[at] or (word_sized and _continues_word(texts[at - 1], texts[at]))):
            groups[-1].append(at)
        else:
            groups.append([at])
    for group in groups:
        segment = segments[group[0]]
        segment.text = b"".join(texts[at] for at in group).decode("utf-8", "replace")
        segment.end = segments[group[-1]].end
        segment.tokens = [token for at in group for token in segments[at].tokens]
        if word_sized and not segment.tokens:
            segment.words = [Word(segment.text, segment.start, segment.end, estimated=segment.estimated)]
        yield segment


def _continues_word(before: bytes, text: bytes) -> bool:
    left, right = (without_markers(each.decode("utf-8", "replace")) for each in (before, text))
    return bool(left.strip() and right[:1].strip()) and not (UNSPACED.search(left + right) or "\ufffd" in left + right)


def _place_tokens(draft: Draft, seconds: Floats) -> None:
    """The file has no `seek`: a window starts at a segment's end less the value of its closing token."""
    segments = draft.segments
    tokens = draft.tokens
    edges = tokens.edges(len(segments))
    filled = np.flatnonzero(edges[1:] > edges[:-1])
    first, last = edges[filled], edges[filled + 1] - 1
    closed = ~np.isnan(seconds[last])
    offsets = np.full(len(segments), np.nan)
    offsets[filled] = segments.end[filled] - seconds[last]
    two_clocks = (segments.end[filled] - tokens.end[last] > _CLOCKS_APART_S)[closed].any()
    if two_clocks:
        offsets[filled] = tokens.end[last] - seconds[last]
    previous = -np.inf
    for segment in np.flatnonzero(~np.isnan(offsets)).tolist():
        if abs(offsets[segment] - previous) > _CLOCKS_APART_S:
            start = segments.start[segment] if two_clocks else offsets[segment]
            draft.windows.append(Window(float(start), estimated=True))
        previous = offsets[segment]
        segments.parent[segment] = len(draft.windows) - 1
    stamps = np.flatnonzero(~np.isnan(seconds) & ~np.isnan(offsets[tokens.parent]))
    tokens.start[stamps] = tokens.end[stamps] = (offsets[tokens.parent] + seconds)[stamps]
    if two_clocks:
        _onto_segments(draft, filled, first, last)
        draft.warn(
            "Voice detection cut pauses out before recognition, so the file times its tokens on a shortened clock. "
            "They were moved into their segments, and their times are estimates."
        )


def _onto_segments(draft: Draft, filled: np.ndarray, first: np.ndarray, last: np.ndarray) -> None:
    """Stretch each segment's tokens over it. If it holds a long pause, only its start can be trusted."""
    segments = draft.segments
    tokens = draft.tokens
    origin = np.zeros(len(segments))
    scale = np.ones(len(segments))
    origin[filled] = tokens.start[first]
    scale[filled] = (segments.end - segments.start)[filled] / np.maximum(tokens.end[last] - tokens.start[first], 0.01)
    scale[~(scale <= _MOST_STRETCH)] = 1
    for column in (tokens.start, tokens.end):
        column[:] = segments.start[tokens.parent] + (column - origin[tokens.parent]) * scale[tokens.parent]
    tokens.estimated[:] = True
