"""Timing words with no model: pauses fall between words, vowels on what is loud, and sibilants on what hisses."""

from collections.abc import Iterator, Sequence

from inspector.backend.alignment.best_path import word_frames
from inspector.backend.alignment.sound_costs import costs_of
from inspector.backend.alignment.sound_frames import STEP_US, sound_frames
from inspector.backend.alignment.timer import Span, Utterance
from inspector.backend.audio.samples import AudioReader, Recording

_LEAST_RANGE = 6  # dB; a sound that is steadier than this, such as silence, says nothing about the words


class SoundTimer:
    """A timer that needs only the recording, and knows no language."""

    recognises = False

    def __init__(self, recording: Recording) -> None:
        self._recording = recording

    def time_words(self, utterances: Sequence[Utterance]) -> Iterator[list[Span] | None]:
        with AudioReader(self._recording.path) as reader:
            for utterance in utterances:
                yield self._spans(reader, utterance)

    def _spans(self, reader: AudioReader, utterance: Utterance) -> list[Span] | None:
        start = max(utterance.start_us, 0)
        count = (min(utterance.end_us, self._recording.end_us) - start) // STEP_US
        if count < 1:
            return None
        sound = sound_frames(reader, self._recording, start, count)
        if not sound.voice.max() - sound.voice.min() >= _LEAST_RANGE:  # a damaged file may hold NaN
            return None
        frames = word_frames(utterance.words, costs_of(sound))
        return frames and [(start + first * STEP_US, start + stop * STEP_US) for first, stop in frames]
