"""Allosaurus with `--timestamp`: a start, a duration and a phone on each line. Each phone becomes a word."""

import re
from itertools import groupby

from inspector.backend.formats.line_shape import NUMBER, LineShape, has_fraction, number
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.draft import Draft, Word
from inspector.backend.transcript.build.segments import segments_from

_LONGEST_PHONE_S = 0.5
_PROBABILITY = r" \((\d[.,]\d+)\)"
# Given a folder, it puts each recording's name before its first phone. With `--topk`, phones have probabilities.
shape = LineShape(
    "Allosaurus",
    "start, duration, phone",
    re.compile(rf"(?:([^\t]{{1,255}}\.wav) )?({NUMBER})\s++({NUMBER})\s++(\S+)(?:{_PROBABILITY}(\s.*)?)?"),
)


def recognises(source: SourceFile) -> bool:
    rows = shape.fitting_rows(source) or []
    if len(rows) == 1 and "\t" in rows[0][0]:
        return False  # one of Audacity's labels
    are_short = all(0 < (number(row[3]) or 0) <= _LONGEST_PHONE_S for row in rows)
    return are_short and any(has_fraction(row[2], row[3]) for row in rows)


def read(source: SourceFile) -> Draft:
    rows, warnings = shape.rows(source)
    if any(row[6] for row in rows):
        warnings.append("The file offers several phones for each place. The likeliest is shown.")
    phones: list[tuple[str | None, Word]] = []
    recording = None
    for row in rows:
        recording = row[1] or recording
        start = number(row[2]) or 0
        phones.append((recording, Word(row[4], start, start + (number(row[3]) or 0), number(row[5] or ""))))
    segments = [
        segment
        for name, run in groupby(phones, lambda each: each[0])
        for segment in segments_from([phone for _, phone in run], name)
    ]
    return Draft.gather("allosaurus", segments, warnings=warnings)
