"""YouTube's SBV captions: a start and an end with a comma between them, and the text below."""

import re

from inspector.backend.formats.exchange.subtitles import Cue, draft_from_cues
from inspector.backend.formats.line_shape import title_warnings
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import parse_clock, shortened
from inspector.backend.transcript.build.draft import Draft

_CLOCK = r"(\d{1,6}:\d\d?:\d\d?[.,]\d{1,6})"
_TIMING = re.compile(rf"{_CLOCK}\s?,\s?{_CLOCK}")
_BROKEN_TIMING = re.compile(r"-?\d+:\d+:\d+\.\d|\S{0,20},\d+:\d+:\d+\.\d+$")
_NEW_SPEAKER = ">>"


def recognises(source: SourceFile) -> bool:
    return any(_TIMING.fullmatch(line.strip()) for line in source.head.split("\n")[:20])


def read(source: SourceFile) -> Draft:
    cues: list[Cue] = []
    title = []
    for number, line in enumerate(map(str.strip, source.lines)):
        if timing := _TIMING.fullmatch(line):
            cues.append(Cue(parse_clock(timing[1]) or 0, parse_clock(timing[2]) or 0, []))
        elif _BROKEN_TIMING.match(line):
            raise source.line_error(
                number, f"“{shortened(line)}” is not a start and an end such as 0:01:02.500,0:01:04.000."
            )
        elif line and cues:
            cues[-1].lines.extend(part.removeprefix(_NEW_SPEAKER).strip() for part in line.split("[br]"))
        elif line:
            title.append(line)
    return draft_from_cues("sbv", cues, title_warnings(title))
