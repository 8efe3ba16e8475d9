"""Plain text, a segment to a line. An empty file of any line format is a result with no speech."""

import re

from inspector.backend.formats.exchange.subtitles import split_speaker
from inspector.backend.formats.source_file import SourceFile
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
    segments = [Segment(text, speaker=speaker) for speaker, text in map(split_speaker, source.lines)]
    return Draft.gather(_MAY_BE_EMPTY.get(source.suffix, "text"), segments)
