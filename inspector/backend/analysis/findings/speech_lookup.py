"""The speech in whatever recordings can be found for a transcript."""

from pathlib import Path
from typing import NamedTuple

from inspector.backend.analysis.findings.run import speech_for
from inspector.backend.audio.find_recording import find_recording, origin_us
from inspector.backend.audio.samples import DecodingNeededError
from inspector.backend.audio.speech import Speech, find_speech
from inspector.backend.audio.wrong_recording import cut_off, mismatch
from inspector.backend.base.errors import InspectorError
from inspector.backend.display.lanes import build_lanes
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW


class Heard(NamedTuple):
    """The speech in each recording by its number, the files that were used, and what went wrong with any."""

    speech: dict[int, Speech]
    paths: list[Path]
    warnings: list[str]


def listen(transcript: Transcript, audio: Path | None) -> Heard:
    """The speech in `audio` or, without it, in the recordings that can be found.

    A recording that was only found, and cannot be read, gives a warning and no error: some checks need no sound.
    """
    heard = Heard(speech_for(transcript, audio), [audio], []) if audio else _found(transcript)
    is_one = len(transcript.recordings) <= 1
    for path, speech in zip(heard.paths, heard.speech.values(), strict=False):
        if warning := cut_off(path.name, speech.missing_us):
            heard.warnings.append(warning)
        elif is_one and (evidence := mismatch(build_lanes(transcript), transcript.duration_us, speech.end_us)):
            heard.warnings.append(f"{path.name} may be the wrong recording: {evidence}.")
    return heard


def _found(transcript: Transcript) -> Heard:
    heard = Heard({}, [], [])
    recordings = dict(enumerate(transcript.recordings)) or {NO_ROW: ""}
    for number, name in recordings.items():
        if path := find_recording(transcript, name or None):
            try:
                heard.speech[number] = find_speech(path, origin_us(transcript, path))
                heard.paths.append(path)
            except DecodingNeededError:
                heard.warnings.append(
                    f"{path.name} was not used, because it must be decoded first. "
                    "Open it once in the window, or convert it to WAV or FLAC."
                )
            except InspectorError as error:
                heard.warnings.append(f"The recording was not used. {error}")
    return heard
