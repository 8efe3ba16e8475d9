"""Text whose lines open with a clock time, as aTrain writes it: `[00:01:02] - and so on`."""

import re
from collections.abc import Iterator

from inspector.backend.formats.line_shape import title_warnings
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.formats.speaker_labels import with_speakers
from inspector.backend.text.wording import parse_clock
from inspector.backend.transcript.build.draft import Draft, Segment

_CLOCK = r"\d{1,3}:[0-5]\d(?::[0-5]\d)?(?:[.,]\d{1,6})?"
_STAMP = re.compile(
    rf"""(?x) (?P<label>[^\W\d_][^:\[\t]{{0,40}}:\ (?=\[))?
              [\[(]? (?P<start>{_CLOCK}) (?:\s{{0,3}}[-–—\t]{{1,2}}>?\s{{0,3}} (?P<end>{_CLOCK}))?
              (?:[\])]:?|(?=\s|$)) (?:\s[-–](?=\s|$))?"""
)
_INNER_STAMP = re.compile(r"(?=\[\d\d:\d\d:\d\d\] - )")  # aTrain's file for MAXQDA has a whole turn on a line
_HEADLINE = re.compile(r"(?i)\s*Transcription for \S[^\n]*\n\s*\n")
_ATRAIN_SPEAKER = re.compile(r"(?i)SPEAKER_\d+|Speaker undefined")
_MOST_WORDS_IN_A_NAME = 3


def recognises(source: SourceFile) -> bool:
    if source.suffix not in ("", ".txt", ".text"):
        return False
    if _HEADLINE.match(source.head):
        return True
    lines = [line for line in map(str.strip, source.head.split("\n")) if line and not _ATRAIN_SPEAKER.fullmatch(line)]
    stamps = [stamp for stamp in map(_STAMP.match, lines) if stamp]
    if not stamps or len(stamps) * 2 < len(lines) or any("\t" in each.string[each.end() :].strip() for each in stamps):
        return False
    # Chapter and verse look like minutes and seconds, but no book has a chapter 0.
    return stamps[0]["start"].count(":") == 2 or int(stamps[0]["start"].split(":")[0]) == 0


def read(source: SourceFile) -> Draft:
    lines = [part.strip() for line in source.lines for part in _INNER_STAMP.split(line) if part or not line]
    stamps = [_STAMP.match(line) for line in lines]
    is_atrain = bool(_HEADLINE.match(source.head))
    first = next((at for at, line in enumerate(lines) if line), 0)
    warnings: list[str] = []
    if lines and (is_atrain or _is_title(lines, stamps, first)):
        if not (is_atrain and any(stamps)):
            warnings = title_warnings([lines[first]])
        lines[first] = ""
    segments = with_speakers(list(_segments(lines, stamps)), warnings)
    return Draft.gather("atrain" if is_atrain else "stamped-text", segments, warnings=warnings)


def _is_title(lines: list[str], stamps: list[re.Match[str] | None], at: int) -> bool:
    return (
        any(stamps) and not stamps[at] and lines[at + 1 : at + 2] == [""] and not _ATRAIN_SPEAKER.fullmatch(lines[at])
    )


def _segments(lines: list[str], stamps: list[re.Match[str] | None]) -> Iterator[Segment]:
    speaker = None
    waiting = None  # a clock alone on its line times the next
    for at, (line, stamp) in enumerate(zip(lines, stamps, strict=True)):
        if not line:
            continue
        if stamp:
            said = line[stamp.end() :]
            text = (stamp["label"] or "") + said
            waiting = Segment(text, parse_clock(stamp["start"]), parse_clock(stamp["end"] or ""), speaker=speaker)
            if said.strip():
                yield waiting
                waiting = None
        elif _ATRAIN_SPEAKER.fullmatch(line) or (not waiting and _heads_a_turn(lines, stamps, at)):
            speaker = None if line.lower() == "speaker undefined" else line.removesuffix(":")
        else:
            segment = waiting or Segment("", speaker=speaker)
            segment.text = f"{segment.text}{line}"
            yield segment
            waiting = None


def _heads_a_turn(lines: list[str], stamps: list[re.Match[str] | None], at: int) -> bool:
    """A name that somebody typed in the place of SPEAKER_00: between an empty line and a stamped one."""
    line = lines[at]
    is_short = len(line.split()) <= _MOST_WORDS_IN_A_NAME and line[-1] not in ".?!,"
    return is_short and (at == 0 or not lines[at - 1]) and any(stamps[at + 1 : at + 2])
