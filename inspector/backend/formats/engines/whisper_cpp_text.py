"""What Whisper and whisper.cpp print on the console, and whisper.cpp's lyrics and score files."""

import re

from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.engines.whisper_cpp import UNNAMED_TURNS, join_pieces
from inspector.backend.formats.exchange.subtitles import split_speaker
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import parse_clock, shortened
from inspector.backend.transcript.build.draft import Draft, Segment, Token
from inspector.backend.transcript.tiers import TokenKind, TokenType

_GAP = r"[^\S\n]"
_CONSOLE = re.compile(rf"(?m)^{_GAP}*\[(\d[\d:.,]+){_GAP}*-->{_GAP}*(\d[\d:.,]+)\]{_GAP}{{0,2}}(.*)$")
_LYRIC = re.compile(rf"(?m)^{_GAP}*\[(\d+:\d\d[.,]\d+)()\](.*)$")
_OPENS_WITH_TIME = re.compile(r"\s*\[\d+:\d")
_SCORED = re.compile(r"(.*)\t *(\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?)\s*")
_SCORED_MARKER = re.compile(r'(?m)^"?\[_(?:BEG_|TT_\d+)\]"?[\t,;]')
_TURN = " [SPEAKER_TURN]"
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def recognises(source: SourceFile) -> bool:
    head = source.head
    return bool(
        _CONSOLE.search(head) or (head.lstrip()[:1] == "[" and _LYRIC.search(head)) or _SCORED_MARKER.search(head)
    )


def read(source: SourceFile) -> Draft:
    lines = [_COLOUR.sub("", line) for line in source.lines]
    if _SCORED_MARKER.search(source.head):
        warnings: list[str] = []
        return Draft.gather("whisper.cpp-scores", _scored(source, lines, warnings), warnings=warnings)
    shape = _CONSOLE if _CONSOLE.search(source.head) else _LYRIC
    segments = []
    for number, line in enumerate(lines):
        if match := shape.match(line):
            speaker, said = split_speaker(match[3].replace(_TURN, ""))
            segments.append(Segment(said, parse_clock(match[1]), parse_clock(match[2]), speaker=speaker))
        elif _OPENS_WITH_TIME.match(line):  # other lines are the program's log, but this one held speech
            raise source.line_error(number, f"“{shortened(line.strip())}” is not timed as the other lines are.")
    draft = Draft.gather("whisper-console" if shape is _CONSOLE else "lrc", join_pieces(segments))
    if _TURN in source.text:
        draft.warn(UNNAMED_TURNS)
    return draft


def _scored(source: SourceFile, lines: list[str], warnings: list[str]) -> list[Segment]:
    """A token and its probability to a line. A closing timestamp ends a segment."""
    if (marker := _SCORED_MARKER.search(source.head)) and (marker[0][0], marker[0][-1]) != ("[", "\t"):
        raise InspectorError(
            f"{source.name} is a whisper.cpp score file that was saved with quotes or another separator, which its "
            "tokens can hold too. Open the file as whisper.cpp wrote it, with a tab on each line."
        )
    rows: list[list[Token]] = [[]]
    for number, line in enumerate(lines):
        if not (match := _SCORED.fullmatch(line)):
            if line.strip() and rows[0]:
                raise source.line_error(number, f"“{shortened(line.strip())}” is not a token, a tab and a probability.")
            if line.strip():
                warnings.append(f"“{shortened(line.strip())}” at the top was taken for a title, and left out.")
            continue
        piece = match[1]
        probability = match[2].replace(",", ".")
        data = piece.encode("utf-8", "surrogateescape")
        shown = data.decode("utf-8", "backslashreplace")
        found = (
            TokenType(None, shown, b"", TokenKind.SPECIAL) if piece.startswith("[_") else TokenType(None, shown, data)
        )
        rows[-1].append(Token(found, confidence=float(probability)))
        rows += [[]] * piece.startswith("[_TT_")
    return [Segment(tokens=row) for row in rows]
