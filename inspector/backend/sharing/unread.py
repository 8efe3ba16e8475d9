"""Large exports, which are remembered as their compressed bytes and read only if a file comes back changed.

Reading an export takes many times as long as writing it, and most are never edited.
"""

import hashlib
import tempfile
import zlib
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import fingerprint, read_bytes, write_atomically
from inspector.backend.base.limits import MAX_FILE_BYTES
from inspector.backend.corrections.entries import Export, OutsideTier, Snapshot, UnreadFile
from inspector.backend.export.registry import Format
from inspector.backend.sharing.reading_back import read_back
from inspector.backend.sharing.work import Work

LARGE_BYTES = 16 << 20  # four or five hours as EAF
# The format that each is read as. Plain text is not here, since what it says decides that.
_READ_AS = {
    ".eaf": "eaf",
    ".TextGrid": "textgrid",
    ".srt": "srt",
    ".vtt": "webvtt",
    ".ctm": "ctm",
    ".csv": "table",
    ".tsv": "table",
    ".flextext": "flextext",
    ".json": "token-inspector",
}


def left_unread(work: Work, path: Path, format: Format) -> Export | None:
    """The record of a large export that has just been written. None for one that is to be read at once."""
    if format.suffix not in _READ_AS or not (file := fingerprint(path)) or file.size < LARGE_BYTES:
        return None
    data = read_bytes(path)
    outside_tiers = tuple(tier.name for tier in work.transcript.outside_tiers)
    unread = UnreadFile(zlib.compress(data, level=1), outside_tiers)
    return Export(str(path), _READ_AS[format.suffix], hashlib.sha256(data).hexdigest(), unread=unread)


def as_read(work: Work, export: Export) -> Export | None:
    """The record as it would be if the file had been read when it was written. None if it cannot be read."""
    if not export.unread:
        return export
    # Which tiers count as notes depends on those that the review had then.
    transcript = replace(
        work.transcript,
        own_tiers=(export.corrections or Snapshot()).tiers,
        outside_tiers=tuple(map(OutsideTier, export.unread.outside_tiers)),
    )
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / Path(export.path).name
        try:
            write_atomically(copy, zlib.decompressobj().decompress(export.unread.deflated, MAX_FILE_BYTES))
            held = read_back(work._replace(transcript=transcript), copy).export
        except (InspectorError, zlib.error):
            return None
    if held.sha256 != export.sha256:
        return None
    return structs.replace(
        export,
        format=held.format,
        segments=held.segments,
        speech_tiers=held.speech_tiers,
        note_tiers=held.note_tiers,
        other_tiers=held.other_tiers,
        unread=None,
    )
