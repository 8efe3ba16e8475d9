"""A transcript that knows its recording, so that an export can link it and span its whole length."""

from dataclasses import replace
from typing import TypeVar

from inspector.backend.audio.find_recording import find_recording, origin_us
from inspector.backend.audio.samples import probe
from inspector.backend.base.errors import InspectorError
from inspector.backend.transcript.model import Transcript

T = TypeVar("T", bound=Transcript)


def with_recording(transcript: T, recording: str | None = None) -> T:
    """A recording that cannot be read without decoding is still linked."""
    path = find_recording(transcript, recording)
    try:
        length = probe(path).duration_us - origin_us(transcript, path) if path else 0
    except InspectorError:
        length = 0
    return replace(transcript, audio=path, duration_us=length if length > 0 else transcript.duration_us)
