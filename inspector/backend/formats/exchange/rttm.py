"""RTTM, in which a diariser says who speaks when. It holds no transcript."""

import re
from pathlib import Path

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import check_time
from inspector.backend.formats.line_shape import NUMBER, LineShape, number
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted
from inspector.backend.transcript.tiers import SECOND
from inspector.backend.transcript.turns import Turn, Turns

_OTHER_TYPES = "SPKR-INFO|SEGMENT|NOSCORE|NO_RT_METADATA|LEXEME|NON-LEX|NON-SPEECH|FILLER|EDIT|IP|SU|CB|A/P"
# pyannote leaves the spaces in a recording's name, and people type them in a speaker's.
_TURN = (
    rf"SPEAKER\s++(?P<recording>\S.{{0,255}}?)\s++\S++\s++(?P<start>{NUMBER})\s++(?P<length>{NUMBER})"
    rf"\s++(?!{NUMBER}\s)\S++\s++\S++\s++(?P<speaker>\S.{{0,100}}?)(?:\s++(?:<NA>|{NUMBER})(?:\s++\S++)?)?"
)
_ANY_SPEECH = "SPEECH"  # the voice type classifier writes it over the turns of KCHI, FEM and the rest
_FIELDS_AFTER_SPEAKER = re.compile(r"(?i)\s<NA>")
_SHAPE = LineShape(
    "RTTM",
    "SPEAKER, recording, channel, start, duration, <NA>, <NA>, speaker",
    re.compile(rf"(?i){_TURN}|(?:{_OTHER_TYPES})\s.*"),
    comment=";;",
)
_A_TURN = re.compile(rf"(?im)^[ \t]*+SPEAKER[ \t].{{1,300}}?[ \t]{NUMBER}[ \t]++{NUMBER}[ \t]++<NA>")


def recognises(source: SourceFile) -> bool:
    return source.suffix == ".rttm" or (source.json.is_null and bool(_A_TURN.search(source.head[:20_000])))


def read_turns(path: Path, encoding: str | None = None) -> Turns:
    source = SourceFile(path, encoding)
    source.require_valid_text()
    rows, warnings = _SHAPE.rows(source)
    turns = [_turn(row, source.name) for row in rows if row["speaker"]]
    if not turns:
        raise InspectorError(f"{source.name} holds no speaker turns: none of its lines starts with SPEAKER.")
    if others := sum(1 for row in rows if not row["speaker"] and not row[0].upper().startswith("SPKR-INFO")):
        warnings.append(f"Left out: {counted(others, 'line')} of other types than SPEAKER.")
    by_speakers = [turn for turn in turns if turn.speaker != _ANY_SPEECH]
    if 0 < len(by_speakers) < len(turns):
        warnings.append(f"The turns of “{_ANY_SPEECH}” were left out, since that is no speaker.")
    return Turns(source.name, by_speakers or turns, warnings)


def _turn(row: re.Match[str], file: str) -> Turn:
    start = number(row["start"]) or 0
    length = number(row["length"]) or 0
    check_time(abs(start) + abs(length), file)
    speaker = _FIELDS_AFTER_SPEAKER.split(row["speaker"])[0].strip()
    return Turn(row["recording"], round(start * SECOND), round((start + length) * SECOND), speaker)
