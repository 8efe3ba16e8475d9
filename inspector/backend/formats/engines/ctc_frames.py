"""The tokens of a CTC model's frames as words and segments, for a vocabulary of letters or of subwords."""

import math
from collections.abc import Iterator

from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.transcript.build.draft import Segment, Token, Word
from inspector.backend.transcript.build.segments import cut_at_pauses
from inspector.backend.transcript.tiers import TokenType

_WAV2VEC2_FRAME_S = 0.02
_USUAL_SUBWORD_FRAME_S = 0.04
_USUAL_FRAMES_S = (0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.12, 0.16)
_TOLERANCE = 0.05  # of the recording's length; a model loses a few frames at each end


def frame_seconds(tokenizer: Tokenizer | None, warnings: list[str]) -> float:
    """The length of a frame as the model's folder states it, or else that of wav2vec2."""
    if stated := getattr(tokenizer, "frame_seconds", None):
        return float(stated)
    warnings.append(
        "The length of a frame is not stated, so wav2vec2's 20 ms is used. The model's own folder would say."
    )
    return _WAV2VEC2_FRAME_S


def frame_length(source: SourceFile, tokenizer: Tokenizer, frames: int | None, warnings: list[str]) -> float:
    """In seconds: as the model's folder states it, or else as the recording shows, or else the usual one.

    `frames` is their number, if they are all of one recording.
    """
    if tokenizer.is_ctc or getattr(tokenizer, "frame_seconds", None):
        return frame_seconds(tokenizer, warnings)
    if frames and (recorded := source.recording_seconds()):
        for length in _USUAL_FRAMES_S:
            if abs(frames * length - recorded) <= _TOLERANCE * recorded + 2 * length:
                return length
    if tokenizer.options.get("numbering") == "fairseq":  # its CTC models are wav2vec2 and HuBERT
        return frame_seconds(tokenizer, warnings)
    warnings.append(
        "The length of a frame is not stated, so the 40 ms of most Conformer models is used. With the recording "
        "beside the file, under the same name, it is worked out from that."
    )
    return _USUAL_SUBWORD_FRAME_S


def segments_of(tokens: list[Token], recording: str | None = None) -> Iterator[Segment]:
    """Timed tokens as words, cut into segments at pauses. A word is as likely as all its tokens together."""
    words: list[Word] = []
    firsts: list[int] = []  # the row of each word's first token
    for rows in _word_rows(tokens):
        own = [tokens[row] for row in rows]
        text = b"".join(map(_data, own)).decode("utf-8", "replace").strip()
        confidences = [token.confidence for token in own if token.confidence is not None]
        words.append(Word(text, own[0].start, own[-1].end, math.prod(confidences) if confidences else None))
        firsts.append(rows[0])
    edges = [0, *firsts[1:], len(tokens)]
    for run in list(cut_at_pauses(words)) or [range(1)]:
        own = tokens[edges[run.start] : edges[run.stop]]
        yield Segment(words=words[run.start : run.stop], tokens=own, recording=recording)


def _word_rows(tokens: list[Token]) -> Iterator[list[int]]:
    """The tokens that spell each word. A space is a token of its own, or the start or the end of a subword."""
    rows: list[int] = []
    for row, data in enumerate(map(_data, tokens)):
        if rows and data[:1].isspace():
            yield rows
            rows = []
        if data.strip():
            rows.append(row)
        if rows and data[-1:].isspace():
            yield rows
            rows = []
    if rows:
        yield rows


def _data(token: Token) -> bytes:
    return (token.type.data or b"") if isinstance(token.type, TokenType) else b""
