"""Whisper's input: the log-mel spectrogram of 30 seconds of sound."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from inspector.backend.audio.samples import Samples

RATE = 16_000
HOP = 160  # samples from one frame to the next
FRAMES = 3000
_WIDTH = 400  # samples in a frame
_RANGE = 8  # powers of ten under the loudest bin, below which all is alike

# Slaney's mel scale is linear up to a knee, and logarithmic above it.
_KNEE_HZ = 1000
_KNEE_MELS = 15
_MELS_PER_LOG = 27 / np.log(6.4)


def log_mel(samples: Samples, bins: int) -> NDArray[np.float32]:
    """Bins by frames, for mono sound at 16 kHz. Silence fills what is left of the 30 seconds."""
    sound = np.zeros(FRAMES * HOP, np.float32)
    sound[: len(samples)] = np.nan_to_num(samples[: len(sound)], posinf=0, neginf=0)
    heard = min((len(samples) + _WIDTH) // HOP, FRAMES)
    frames = sliding_window_view(np.pad(sound, _WIDTH // 2, "reflect"), _WIDTH)[::HOP][:heard]
    spectrum = np.fft.rfft(frames * np.hanning(_WIDTH + 1)[:-1])
    power = np.zeros((bins, FRAMES))
    # Not `@`, whose threads would spin on every core.
    power[:, :heard] = np.einsum("bk,fk->bf", _filters(bins), np.abs(spectrum) ** 2)
    level = np.log10(np.maximum(power, 1e-10))
    level = np.maximum(level, level.max() - _RANGE)
    return np.asarray((level + 4) / 4, np.float32)


@cache
def _filters(bins: int) -> NDArray[np.float64]:
    """Triangles of equal area, evenly spaced in mels."""
    top = _KNEE_MELS + np.log(RATE / 2 / _KNEE_HZ) * _MELS_PER_LOG
    mels = np.linspace(0, top, bins + 2)
    corners = _KNEE_HZ * np.where(mels < _KNEE_MELS, mels / _KNEE_MELS, np.exp((mels - _KNEE_MELS) / _MELS_PER_LOG))
    hertz = np.fft.rfftfreq(_WIDTH, 1 / RATE)
    triangles = sliding_window_view(corners, 3)
    return np.array([np.interp(hertz, each, [0, 2 / (each[2] - each[0]), 0]) for each in triangles])
