"""What Whisper and whisper.cpp print on the console, and whisper.cpp's lyrics and score files."""

import re

from inspector.backend.formats.engines.whisper_cpp import join_pieces
from inspector.backend.formats.exchange.subtitles import split_speaker
from inspector.backend.formats.source import Source
from inspector.backend.transcript.draft import Draft, Segment, Token
from inspector.backend.transcript.tiers import TokenKind, TokenType
from inspector.backend.wording import parse_clock

_CONSOLE = re.compile(r"(?m)^\[(\d[\d:.,]+) --> (\d[\d:.,]+)\] {0,2}(.*)$")
_LYRIC = re.compile(r"(?m)^\[(\d+:\d\d[.,]\d+)\](.*)$")
_SCORED = re.compile(r"(?m)^(.*)\t([01](?:\.\d+)?(?:e-\d+)?)$")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def recognises(source: Source) -> bool:
    head = source.head
    return bool(
        _CONSOLE.search(head) or (head.lstrip()[:1] == "[" and _LYRIC.search(head)) or head.startswith("[_BEG_]\t")
    )


def read(source: Source) -> Draft:
    text = _COLOUR.sub("", "\n".join(source.lines))
    if text.startswith("[_BEG_]\t"):
        return Draft.gather("whisper.cpp-scores", _scored(text))
    rows = _CONSOLE.findall(text) or [(start, "", line) for start, line in _LYRIC.findall(text)]
    segments = []
    for start, end, line in rows:
        speaker, said = split_speaker(line)
        segments.append(Segment(said, parse_clock(start), parse_clock(end), speaker=speaker))
    return Draft.gather("whisper-console" if rows[0][1] else "lrc", join_pieces(segments))


def _scored(text: str) -> list[Segment]:
    """A token and its probability to a line. A closing timestamp ends a segment."""
    rows: list[list[Token]] = [[]]
    for piece, probability in _SCORED.findall(text):
        data = piece.encode("utf-8", "surrogateescape")
        shown = data.decode("utf-8", "backslashreplace")
        found = (
            TokenType(None, shown, b"", TokenKind.SPECIAL) if piece.startswith("[_") else TokenType(None, shown, data)
        )
        rows[-1].append(Token(found, confidence=float(probability)))
        rows += [[]] * piece.startswith("[_TT_")
    return [Segment(tokens=row) for row in rows]
