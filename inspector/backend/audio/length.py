"""How long a transcript's recording is."""

from inspector.backend.audio import cache
from inspector.backend.audio.find_recording import find_recording, origin_us
from inspector.backend.audio.samples import Recording, probe
from inspector.backend.base.errors import InspectorError
from inspector.backend.transcript.model import Transcript


def sound_end_us(transcript: Transcript, recording: str | None = None) -> int | None:
    """Where the recording ends on the transcript's clock. None if it is missing, unreadable or not yet decoded."""
    path = find_recording(transcript, recording)
    if not path:
        return None
    try:
        info = probe(cache.copy_of(path) or path)
    except InspectorError:
        return None
    return Recording(path, info, origin_us(transcript, path)).end_us
