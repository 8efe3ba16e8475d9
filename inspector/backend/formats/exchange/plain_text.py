"""Plain text, a segment to a line. An empty file of any line format is a result with no speech."""

import re

from inspector.backend.formats.source_file import SourceFile
from inspector.backend.formats.speaker_labels import with_speakers
from inspector.backend.transcript.build.draft import Draft, Segment

_SUFFIXES = ("", ".txt", ".text", ".lab", ".ref", ".hyp")
_MAY_BE_EMPTY = {".jsonl": "faster-whisper", ".ndjson": "faster-whisper", ".srt": "srt", ".lrc": "lrc"}


def recognises(source: SourceFile) -> bool:
    if not source.text.strip():
        return source.suffix in (*_SUFFIXES, *_MAY_BE_EMPTY)
    is_code = (
        source.json.keys()
        or source.json.is_list
        or re.match(r"(?i)\s*(<\?xml|<!doctype|<html|\{\\rtf|#!/)", source.head)
    )
    return source.suffix in _SUFFIXES and not is_code


def read(source: SourceFile) -> Draft:
    warnings: list[str] = []
    segments = with_speakers([Segment(line) for line in source.lines], warnings)
    if _ends_lines_with_ids(source):
        warnings.append("Each line ends in brackets, which were read as words. If they are ids, open the file as TRN.")
    return Draft.gather(_MAY_BE_EMPTY.get(source.suffix, "text"), segments, warnings=warnings)


def _ends_lines_with_ids(source: SourceFile) -> bool:
    lines = [line.rstrip() for line in source.head.split("\n")[:50] if line.strip()]
    return len(lines) > 1 and all(re.search(r"\([^()\s]*[_-]\w*\d\)$", line[-80:]) for line in lines)
