"""The spectrogram, made as Praat makes it: a Gaussian window, pre-emphasis, and black for the strongest in view."""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from inspector.backend.audio.samples import AudioSource, Samples, one_channel, resampled
from inspector.backend.transcript.tiers import SECOND

ROWS = 250
LIMITS = {
    "low_hz": (0, 47_900),
    "high_hz": (100, 48_000),
    "window_ms": (1, 100),
    "range_db": (10, 150),
    "emphasis_db": (0, 12),
    "longest_s": (1, 120),
}
_MOST_PER_COLUMN = 3  # spectra that are averaged, so that glottal pulses do not beat against the pixels
_VALUES_AT_ONCE = 1 << 18
_SILENCE = 1e-20


class SpectrogramSettings(NamedTuple):
    """Praat's standards, except that Praat stops at views of 10 s."""

    low_hz: float = 0
    high_hz: float = 5000
    window_ms: float = 5
    range_db: float = 70
    emphasis_db: float = 6  # per octave
    longest_s: float = 60

    @classmethod
    def parse(cls, texts: list[str]) -> "SpectrogramSettings":
        """What is damaged reads as the standards."""
        try:
            return cls(*map(float, texts)).within_limits()
        except (TypeError, ValueError):
            return cls()

    def within_limits(self) -> "SpectrogramSettings":
        held = SpectrogramSettings(
            *(min(max(low, value), high) for value, (low, high) in zip(self, LIMITS.values(), strict=True))
        )
        return held._replace(low_hz=min(held.low_hz, held.high_hz - LIMITS["high_hz"][0]))


class Spectrogram(NamedTuple):
    start: int
    end: int
    levels: NDArray[np.uint8]  # rows from the highest frequency down; 255 is the strongest


def spectrogram(
    source: AudioSource, channel: int | None, start: int, end: int, columns: int, settings: SpectrogramSettings
) -> Spectrogram:
    recording = source.recording
    window_us = settings.window_ms * 1000
    rate = min(recording.info.rate, max(round(settings.high_hz * 2.2), 8000))  # no dearer at 192 kHz than at 16
    margin = window_us + SECOND // 50
    first = recording.frame(start - margin)
    stop = recording.frame(end + margin)
    mono = (one_channel(block, channel) for block in source.reader().stream(first, stop))
    samples = np.concatenate(list(resampled(mono, recording.info.rate, rate)))
    each = min(math.ceil((end - start) / columns / window_us * 2), _MOST_PER_COLUMN)
    times = start + (np.arange(columns * each) + 0.5) * (end - start) / (columns * each)
    centres = np.rint((times - recording.time(first)) * rate / SECOND).astype(np.intp)
    hertz = settings.high_hz - (np.arange(ROWS) + 0.5) * (settings.high_hz - settings.low_hz) / ROWS
    power = _power(samples, centres.reshape(columns, each), round(window_us * rate / SECOND), hertz / rate)
    decibels = 10 * np.log10(power + _SILENCE) + (settings.emphasis_db * np.log2(hertz / 1000)).astype(np.float32)
    levels = np.clip(1 + (decibels - decibels.max()) / settings.range_db, 0, 1)
    levels[power <= _SILENCE] = 0
    return Spectrogram(start, end, np.ascontiguousarray((levels.T * 255).astype(np.uint8)))


def _power(samples: Samples, centres: NDArray[np.intp], length: int, frequencies: np.ndarray) -> Samples:
    """Columns by frequencies, which are in cycles per sample. A Gaussian window reaches twice its stated length."""
    half = max(length, 2)
    window = (np.exp(-12 * np.linspace(-1, 1, 2 * half + 1) ** 2) - math.exp(-12)).astype(np.float32)
    size = 1 << (4 * half).bit_length()
    places = np.minimum(frequencies * size, size // 2 - 1)
    below = places.astype(np.intp)
    share = (places - below).astype(np.float32)
    frames = sliding_window_view(samples, len(window))
    parts = []
    step = max(_VALUES_AT_ONCE // (size * centres.shape[1]), 1)
    for at in range(0, len(centres), step):
        spectra = np.fft.rfft(frames[np.clip(centres[at : at + step] - half, 0, len(frames) - 1)] * window, size)
        power = (spectra.real**2 + spectra.imag**2).mean(axis=1)
        parts.append(power[:, below] * (1 - share) + power[:, below + 1] * share)
    found: Samples = np.concatenate(parts)
    found[:, frequencies > 0.5] = 0  # above what the recording's rate can hold
    return found
