"""What the window asks for when a transcript opens: its recording, ready to read."""

from pathlib import Path
from typing import NamedTuple

from inspector.backend.audio import cache, find_recording
from inspector.backend.audio.samples import DecodingNeededError, Recording, probe
from inspector.backend.base import progress
from inspector.backend.storage.open_review import OpenRequest, open_review
from inspector.backend.transcript.model import Transcript


class Located(NamedTuple):
    """The recording that was found for a transcript."""

    path: Path
    origin_us: int
    recording: Recording | None  # None until it has been decoded


def locate(transcript: Transcript, name: str | None, chosen: Path | None, attached: Path | None) -> Located | None:
    if not (path := attached or find_recording.find_recording(transcript, name, chosen)):
        return None
    origin = find_recording.origin_us(transcript, path)
    try:
        return Located(path, origin, Recording(path, probe(path), origin))
    except DecodingNeededError:
        copy = cache.copy_of(path)
    return Located(path, origin, Recording(copy, probe(copy), origin) if copy else None)


def locate_for(request: OpenRequest, name: str | None, chosen: Path | None) -> Located | None:
    """The same for a transcript that is not open."""
    with progress.listening(lambda *_: None):
        return locate(open_review(request).transcript, name, chosen, None)
