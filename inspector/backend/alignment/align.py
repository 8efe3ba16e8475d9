"""Timing all the words of a transcript."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from inspector.backend.alignment.logits_timer import LogitsTimer, logits_timer
from inspector.backend.alignment.retiming import retime
from inspector.backend.alignment.sound_timer import SoundTimer
from inspector.backend.audio.find_recording import origin_us, recording_named
from inspector.backend.audio.samples import Recording
from inspector.backend.audio.speech import readable
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import PathLike
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Change
from inspector.backend.text.wording import counted
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW


def align_transcript(
    transcript: Transcript, audio: PathLike, model: PathLike | None = None, language: str | None = None
) -> Transcript:
    """A new transcript with the same segments, whose words are timed from the recording `audio`.

        subtitles = open_transcript("talk.srt")
        export_transcript(align_transcript(subtitles, "talk.wav"), "talk.TextGrid")

    A segment's edges never move, and neither do times that the user set. With no `model`, neither do the words that
    the file itself times. Where the transcript covers several recordings, the one with the name of `audio` is timed.

    `model` is a Whisper's folder, or its name on Hugging Face, which is fetched if it is not here. It also gives each
    word a `model_probability`. It is told the `language`, or else the transcript's; with neither, it guesses.
    """
    if not isinstance(transcript, Transcript):
        raise InspectorError("align_transcript takes a transcript. Read the file with open_transcript first.")
    if not isinstance(audio, str | os.PathLike):
        raise InspectorError(f"The recording is given by its path, and not by {audio!r}.")
    if not transcript.is_timed:
        raise InspectorError(
            f"{transcript.path.name} has no times, and words are only timed inside segments that have them. "
            "Use subtitles or a table with a start and an end for each sentence."
        )
    path = Path(audio)
    recording = Recording(*readable(path), origin_us(transcript, path))
    before = transcript if isinstance(transcript, Corrected) else Corrected.untouched(transcript)
    own = before.segments.recording == recording_named(transcript, path)
    is_heard = before.segments.start < recording.end_us

    rows = np.flatnonzero(own & is_heard).tolist()
    warnings = list(transcript.warnings)
    if model is None:
        change = retime(before, rows, _logits_timer(transcript, path, warnings) or SoundTimer(recording))
    else:
        change, about_language = _by_model(before, rows, recording, model, language)
        warnings += about_language
    after, _ = applied(before, change)

    if beyond := int(np.count_nonzero(own & ~is_heard)):
        warnings.append(f"{path.name} ends before the last {counted(beyond, 'segment')}, whose words were not timed.")
    return replace(after, warnings=warnings).without_replaced_tokens()


def _logits_timer(transcript: Transcript, audio: Path, warnings: list[str]) -> LogitsTimer | None:
    if not transcript.logits:
        return None
    number = recording_named(transcript, audio)
    timer, warning = logits_timer(transcript.logits, None if number == NO_ROW else transcript.recordings[number])
    warnings += filter(None, [warning])
    return timer


def _by_model(
    transcript: Corrected, rows: list[int], recording: Recording, model: PathLike, language: str | None
) -> tuple[Change, list[str]]:
    """The model's times and scores, and a warning if it had to take the language for another."""
    from inspector.backend.alignment.model_timer import listen_to
    from inspector.backend.model.listening import ModelChoice, language_warning

    if not isinstance(language, str | None):
        raise InspectorError(f"A language is a code such as es, not {language!r:.60}.")
    choice = ModelChoice(model, language or transcript.language, may_fetch=True)
    change = listen_to(transcript, rows, choice, recording)
    warnings = [language_warning(choice, each.language) for each in change.model_scores]
    return change, list(filter(None, warnings))
