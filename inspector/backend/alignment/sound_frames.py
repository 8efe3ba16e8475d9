"""What is measured in each 10 ms of a stretch of a recording."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inspector.backend.audio.detector import FRAME_US, RATE, chances_in
from inspector.backend.audio.excerpt import excerpt
from inspector.backend.audio.samples import AudioReader, Recording
from inspector.backend.transcript.tiers import SECOND, Floats

STEP_US = SECOND // 100
_STEP = RATE // 100  # samples
_WIDTH = 400  # samples
_WINDOW = np.hanning(_WIDTH).astype(np.float32)
_VOICE = slice(300 * _WIDTH // RATE, 2500 * _WIDTH // RATE)
_HISS = slice(3500 * _WIDTH // RATE, None)
_SILENCE = 1e-10
_BLOCK = 3000  # frames that are read at once
_MARGIN_US = SECOND // 2  # the detector needs a run-up


class SoundFrames(NamedTuple):
    """A value for each frame."""

    voice: Floats  # dB in the band of vowels
    hiss: Floats  # dB in the band of sibilants
    chance: Floats  # that it is speech, by the detector


def sound_frames(reader: AudioReader, recording: Recording, start_us: int, count: int) -> SoundFrames:
    """This many frames, at least one, from a time on the transcript's clock."""
    blocks = [
        _block(reader, recording, start_us + at * STEP_US, min(count - at, _BLOCK)) for at in range(0, count, _BLOCK)
    ]
    return SoundFrames(*np.concatenate(blocks, axis=1))


def _block(reader: AudioReader, recording: Recording, start_us: int, count: int) -> Floats:
    samples = excerpt(reader, recording, start_us - _MARGIN_US, start_us + count * STEP_US + _MARGIN_US)
    first = _MARGIN_US * RATE // SECOND - (_WIDTH - _STEP) // 2
    windows = sliding_window_view(samples[first:], _WIDTH)[::_STEP][:count]
    power = np.square(np.abs(np.fft.rfft(windows * _WINDOW)))
    voice, hiss = (10 * np.log10(power[:, band].sum(axis=1) + _SILENCE) for band in (_VOICE, _HISS))

    chances = chances_in(samples)
    heard_at = (np.arange(len(chances)) - 0.5) * FRAME_US - _MARGIN_US  # the detector answers a frame late
    return np.array([voice, hiss, np.interp(np.arange(count) * STEP_US, heard_at, chances)])
