"""The pitch track, by the autocorrelation method of Boersma (1993), which is also Praat's.

Each frame gets a few candidates, and the best path through them is the track. docs/methods.md says why no library
does this for us.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from inspector.backend.audio.samples import AudioSource, Samples, one_channel, resampled
from inspector.backend.transcript.tiers import SECOND

LIMITS_HZ = (40, 1200)
STEP_US = 10_000
_RATE = 16_000
_STEP = _RATE * STEP_US // SECOND
_MARGIN_US = 300_000  # beyond the view, so that the path at its edges does not change as it scrolls
_PERIODS = 3  # of the lowest pitch, in a frame
_CANDIDATES = 6
_FRAMES_AT_ONCE = 500
_LEAP_OCTAVES = 0.4
_REFERENCE_HZ = 100  # 0 semitones, as in Praat

# The method's standard values.
_SILENCE = 0.03
_VOICING = 0.45
_OCTAVE_COST = 0.01
_JUMP_COST = 0.35
_VOICING_COST = 0.14


class PitchRange(NamedTuple):
    """Where the pitch is looked for, and drawn."""

    low_hz: float = 75
    high_hz: float = 500

    @classmethod
    def parse(cls, texts: list[str]) -> "PitchRange":
        """What is damaged reads as the standard range."""
        try:
            return cls(*map(float, texts)).within_limits()
        except (TypeError, ValueError):
            return cls()

    def within_limits(self) -> "PitchRange":
        """At least half an octave."""
        lowest, highest = LIMITS_HZ
        low = min(max(lowest, self.low_hz), highest / 1.5)
        return PitchRange(low, min(max(low * 1.5, self.high_hz), highest))

    def height(self, hertz: NDArray[np.float64]) -> NDArray[np.float64]:
        """From 0 at the range's bottom to 1 at its top. Equal intervals get equal room, as the ear gives them."""
        return np.log(hertz / self.low_hz) / math.log(self.high_hz / self.low_hz)


class PitchTrack(NamedTuple):
    """The pitch every 10 ms."""

    start: int  # the time of the first frame
    hertz: NDArray[np.float64]  # NaN where there is no voice

    @property
    def times(self) -> NDArray[np.int64]:
        return self.start + STEP_US * np.arange(len(self.hertz), dtype=np.int64)

    def strokes(self, start: int, end: int, shortest_us: float) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """The times and pitches of the lines that draw a stretch, with a row for their starts and one for their ends.

        None crosses a leap, which is an error of an octave more often than a movement of the voice.
        """
        step = max(int(shortest_us / STEP_US), 1)
        firsts = np.arange(0, len(self.hertz) - step, step)
        frames = np.stack([firsts, firsts + step])
        times = self.times[frames]
        hertz = self.hertz[frames]
        is_smooth = np.abs(np.log2(hertz[1] / hertz[0])) < _LEAP_OCTAVES  # false for NaN too
        drawn = is_smooth & (times[1] >= start) & (times[0] <= end)
        return times[:, drawn], hertz[:, drawn]

    def at(self, time: int) -> float | None:
        """The pitch in the nearest frame, if that is voiced."""
        frame = round((time - self.start) / STEP_US)
        is_voiced = 0 <= frame < len(self.hertz) and not math.isnan(self.hertz[frame])
        return float(self.hertz[frame]) if is_voiced else None


def semitones(hertz: float) -> float:
    """A pitch as semitones above 100 Hz."""
    return 12 * math.log2(hertz / _REFERENCE_HZ)


def pitch_track(source: AudioSource, channel: int | None, start: int, end: int, within: PitchRange) -> PitchTrack:
    """The pitch of a stretch. Frames lie on the same grid whatever the stretch, so the track does not shimmer."""
    recording = source.recording
    half = round(_PERIODS * _RATE / within.low_hz / 2)
    reach = half * SECOND // _RATE
    first = (start - _MARGIN_US) // STEP_US * STEP_US
    blocks = source.reader().stream(recording.frame(first - reach), recording.frame(end + _MARGIN_US + reach))
    mono = (one_channel(block, channel) for block in blocks)
    samples = np.concatenate(list(resampled(mono, recording.info.rate, _RATE)))
    frames = sliding_window_view(samples, 2 * half)[::_STEP]
    loudest = float(np.abs(samples - samples.mean()).max())
    steps = range(0, len(frames), _FRAMES_AT_ONCE)
    parts = [_candidates(frames[at : at + _FRAMES_AT_ONCE], loudest, within) for at in steps]
    hertz, strength = (np.concatenate(each) for each in zip(*parts, strict=True))
    return PitchTrack(first, _best_path(hertz, strength))


def _candidates(frames: Samples, loudest: float, within: PitchRange) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each frame, its likeliest pitches and their strengths. The first of them is NaN, and stands for no voice."""
    frames = frames - frames.mean(axis=1, keepdims=True)
    window = np.hanning(frames.shape[1] + 2)[1:-1].astype(np.float32)
    shortest = max(math.floor(_RATE / within.high_hz), 2)
    longest = math.ceil(_RATE / within.low_hz)
    # Dividing by the window's own autocorrelation undoes its taper.
    likeness = _autocorrelation(frames * window, longest + 2) / _autocorrelation(window[None], longest + 2)
    before, here, after = (likeness[:, shortest + shift : longest + 1 + shift] for shift in (-1, 0, 1))
    is_peak = (here > before) & (here >= after)
    slope = (after - before) / 2
    offset = slope / np.where(is_peak, 2 * here - before - after, np.inf)  # to the top of a parabola through the three
    hertz = _RATE / (np.arange(shortest, longest + 1) + offset)
    top = here + slope * offset / 2
    top = np.where(top > 1, 1 / np.maximum(top, 1), top)  # only a change of level within the frame gives more than 1
    is_peak &= (within.low_hz <= hertz) & (hertz <= within.high_hz)
    strength = np.where(is_peak, top - _OCTAVE_COST * np.log2(within.high_hz / hertz), -np.inf)
    best = np.argsort(-strength, axis=1)[:, :_CANDIDATES]
    third = frames.shape[1] // 3
    level = np.abs(frames[:, third:-third]).max(axis=1, keepdims=True) / max(loudest, 1e-9)
    unvoiced = _VOICING + np.maximum(0, 2 - level * (1 + _VOICING) / _SILENCE)
    return (
        np.hstack([np.full_like(unvoiced, np.nan), np.take_along_axis(hertz, best, 1)]),
        np.hstack([unvoiced, np.take_along_axis(strength, best, 1)]),
    )


def _autocorrelation(frames: Samples, lags: int) -> NDArray[np.float64]:
    """Of each frame, as a share of its value at no lag."""
    size = 1 << (frames.shape[1] + lags).bit_length()
    spectra = np.fft.rfft(frames, size)
    sums = np.fft.irfft(spectra.real**2 + spectra.imag**2, size)[:, :lags].astype(np.float64)
    shares: NDArray[np.float64] = sums / np.maximum(sums[:, :1], 1e-20)
    return shares


def _best_path(hertz: NDArray[np.float64], strength: NDArray[np.float64]) -> NDArray[np.float64]:
    """One candidate from each frame, so that they are strong and seldom jump or change voicing."""
    octaves = np.log2(hertz)
    costs = _JUMP_COST * np.abs(octaves[:-1, :, None] - octaves[1:, None, :])  # by frame, from and to
    costs[:, 0, :] = costs[:, :, 0] = _VOICING_COST
    costs[:, 0, 0] = 0
    came_from = np.zeros(hertz.shape, np.intp)
    scores = strength[0]
    for frame in range(1, len(hertz)):
        ways = scores[:, None] - costs[frame - 1]
        came_from[frame] = ways.argmax(axis=0)
        scores = ways.max(axis=0) + strength[frame]
    path = np.empty(len(hertz))
    choice = int(scores.argmax())
    for frame in reversed(range(len(hertz))):
        path[frame] = hertz[frame, choice]
        choice = came_from[frame, choice]
    return path
