"""sherpa-onnx, which prints its results among its log lines."""

import math
import re
from itertools import pairwise

from msgspec import Struct

from inspector.backend.formats.json_tree import embedded_objects
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.families.shared.tokenizers_library import BYTE_PIECE
from inspector.backend.transcript.build.draft import Draft, Segment, Token
from inspector.backend.transcript.tiers import TokenType

_TIMESTAMPS = re.compile(r'"timestamps"\s*:\s*"?\[(?!\s*[\[{])')
_OPENING = re.compile(r'\{\s*"(?:text|lang|is_final|tokens|timestamps|segment)"\s*:')
_AUDIO_SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".m4a")
_LONGEST_TOKEN_S = 0.4


class _Result(Struct):
    text: str
    tokens: list[str] = []
    timestamps: list[float] | str = []
    durations: list[float] = []
    ys_log_probs: list[float] = []
    ys_probs: list[float] = []  # logarithms too, despite the name
    segment: int | None = None
    start_time: float = 0
    is_final: bool = True
    lang: str = ""


def recognises(source: SourceFile) -> bool:
    return bool(_TIMESTAMPS.search(source.head)) and '"tokens"' in source.head


def read(source: SourceFile) -> Draft:
    kept: list[tuple[str | None, _Result]] = []
    name = None
    for before, found in embedded_objects(source.text, _OPENING, source.name):
        result = found.read(_Result)
        named = _recordings(before)
        name = named[-1] if named else name
        # A streaming recogniser prints a segment again each time that it grows.
        if kept and not named and not kept[-1][1].is_final and kept[-1][1].segment == result.segment:
            kept.pop()
        kept.append((name, result))
    if name is None and _clock_restarts([each for _, each in kept]):
        kept = [(str(number), each) for number, (_, each) in enumerate(kept, 1)]
    several = len({name for name, _ in kept}) > 1
    warnings: list[str] = []
    segments = [
        Segment(each.text, tokens=_tokens(each, warnings), recording=name if several else None) for name, each in kept
    ]
    language = next((each.lang.strip("<|>") for _, each in kept if each.lang), None)
    return Draft.gather("sherpa-onnx", segments, language=language, warnings=warnings[:1])


def _recordings(log: str) -> list[str]:
    """The lines that name a recording. The command, which the log repeats, ends in one too."""
    lines = map(str.strip, log.splitlines())
    return [line for line in lines if line.lower().endswith(_AUDIO_SUFFIXES) and " --" not in line]


def _clock_restarts(results: list[_Result]) -> bool:
    """Whether the results are for different recordings, and not for the segments of one stream."""
    if any(each.segment is not None or each.start_time for each in results):
        return False
    times = [each.timestamps for each in results if each.timestamps and isinstance(each.timestamps, list)]
    return any(following[0] <= before[-1] for before, following in pairwise(times))


def _tokens(result: _Result, warnings: list[str]) -> list[Token]:
    stamps = result.timestamps
    starts = list(map(float, re.findall(r"-?\d+(?:\.\d+)?", stamps))) if isinstance(stamps, str) else stamps
    count = len(result.tokens)
    if starts and len(starts) != count:
        warnings.append("A result does not have one timestamp for each token, so its times were left out.")
    logs = result.ys_log_probs or result.ys_probs
    tokens = []
    for at, piece in enumerate(result.tokens):
        byte = BYTE_PIECE.fullmatch(piece)
        data = bytes.fromhex(byte[1]) if byte else piece.replace("▁", " ").removesuffix("@@").encode("utf-8", "replace")
        token = Token(
            TokenType(None, piece.encode(errors="replace").decode(), data),
            confidence=math.exp(min(logs[at], 0)) if len(logs) == count else None,
        )
        if len(starts) == count:
            stated = len(result.durations) == count
            end = (
                starts[at] + result.durations[at]
                if stated
                else min([starts[at] + _LONGEST_TOKEN_S, *starts[at + 1 : at + 2]])
            )
            token = token._replace(
                start=result.start_time + starts[at], end=result.start_time + end, estimated=not stated
            )
        tokens.append(token)
    return tokens
