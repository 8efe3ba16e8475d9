"""Audacity's labels, which WhisperX writes too: a start, an end and a text on each line."""

import re

from inspector.backend.formats.line_shape import NUMBER, LineShape, has_fraction, number
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.formats.speaker_labels import with_speakers
from inspector.backend.text.wording import counted
from inspector.backend.transcript.build.draft import Draft, Segment, Word

_FREQUENCIES = "\\"  # opens the line under a label that was made in the spectrogram
shape = LineShape(
    "Audacity labels",
    "start, end and text, with a tab between them",
    re.compile(rf'"?({NUMBER})"?\s++"?({NUMBER})"?(?:\s++([^\t]*))?'),
    comment=_FREQUENCIES,
)


def recognises(source: SourceFile) -> bool:
    rows = shape.fitting_rows(source) or []
    in_order = all((number(row[1]) or 0) <= (number(row[2]) or 0) for row in rows)
    return in_order and any(has_fraction(row[1], row[2]) for row in rows)


def read(source: SourceFile) -> Draft:
    rows, warnings = shape.rows(source)
    if empty := sum(1 for row in rows if not _label(row)):
        warnings.append(f"Left out: {counted(empty, 'label')} with no text.")
    if ranges := sum(1 for line in source.lines if line.startswith(_FREQUENCIES)):
        warnings.append(f"Left out: the frequency range of {counted(ranges, 'label')}.")
    labels = [Segment(text, number(row[1]), number(row[2])) for row in rows if (text := _label(row))]
    segments = with_speakers(labels, warnings)
    for segment in segments:
        if segment.start == segment.end:
            segment.end = None  # a point label marks where the text starts
        elif len(words := (segment.text or "").split()) == 1:
            segment.words = [Word(words[0], segment.start, segment.end)]
    return Draft.gather("audacity", segments, warnings=warnings, times_some_words=True)


def _label(row: re.Match[str]) -> str:
    """Audacity quotes nothing. A spreadsheet that quoted the times has quoted the text too."""
    text = row[3] or ""
    return text.removeprefix('"').removesuffix('"').replace('""', '"') if row[0].startswith('"') else text
