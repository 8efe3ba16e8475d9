"""What Whisper and whisper.cpp print on the console, and whisper.cpp's lyrics and score files."""

import re

from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.engines.whisper_cpp import UNNAMED_TURNS, join_pieces
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.formats.speaker_labels import with_speakers
from inspector.backend.text.wording import counted, parse_clock, shortened
from inspector.backend.transcript.build.draft import Draft, Segment, Token
from inspector.backend.transcript.tiers import TokenKind, TokenType

_GAP = r"[^\S\n]"
_CONSOLE = re.compile(rf"(?m)^{_GAP}*\[(\d[\d:.,]+){_GAP}*-->{_GAP}*(\d[\d:.,]+)\]{_GAP}{{0,2}}(.*)$")
_IN_SECONDS = re.compile(rf"(?m)^{_GAP}*\[(\d+\.\d+)s -+> (\d+\.\d+)s\]{_GAP}?(.*)$")  # faster-whisper's example
_LYRIC = re.compile(rf"(?m)^{_GAP}*\[(\d+:\d\d[.,]\d+)()\](.*)$")
_OPENS_WITH_TIME = re.compile(r"\s*\[\d+(?::\d|\.\d+s)")
_TURN = "[SPEAKER_TURN]"  # whisper.cpp's `-tdrz` marks a change of speaker, and names nobody
_SCORED = re.compile(r"(.*)\t *(\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?)\s*")
_SCORED_MARKER = re.compile(r'(?m)^"?\[_(?:BEG_|TT_\d+)\]"?[\t,;]')
_LOG = re.compile(r"\s*(?:(?:main|[a-z]+_\w+) ?:|\[[a-z]+:[^\]]*\]\s*$|Detect(?:ed|ing) language)")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def _timed_shape(source: SourceFile) -> re.Pattern[str] | None:
    head = _COLOUR.sub("", source.head)
    shapes = [_CONSOLE, _IN_SECONDS]
    if head.lstrip()[:1] == "[" or source.suffix == ".lrc":
        shapes.append(_LYRIC)
    return next((shape for shape in shapes if shape.search(head)), None)


def recognises(source: SourceFile) -> bool:
    return bool(_timed_shape(source) or _SCORED_MARKER.search(source.head))


def read(source: SourceFile) -> Draft:
    lines = [_COLOUR.sub("", line) for line in source.lines]
    warnings: list[str] = []
    shape = _timed_shape(source)
    if shape is None or _SCORED_MARKER.search(source.head):
        return Draft.gather("whisper.cpp-scores", _scored(source, lines, warnings), warnings=warnings)
    segments = []
    untimed = []
    for number, line in enumerate(lines):
        if match := shape.match(line):
            said = match[3].replace(_TURN, "").rstrip(" ")
            segments.append(Segment(said, parse_clock(match[1]), parse_clock(match[2])))
        elif _OPENS_WITH_TIME.match(line):  # other lines are the program's log, but this one held speech
            raise source.line_error(number, f"“{shortened(line.strip())}” is not timed as the other lines are.")
        elif line.strip() and not _LOG.match(line):
            untimed.append(line.strip())
    if untimed:
        warnings.append(f"Left out: {counted(len(untimed), 'line')} with no time, such as “{shortened(untimed[0])}”.")
    if _TURN in source.text:
        warnings.append(UNNAMED_TURNS)
    segments = with_speakers(segments, warnings)
    return Draft.gather("lrc" if shape is _LYRIC else "whisper-console", join_pieces(segments), warnings=warnings)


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
        if piece.startswith("[_TT_"):
            rows.append([])
    return [Segment(tokens=row) for row in rows]
