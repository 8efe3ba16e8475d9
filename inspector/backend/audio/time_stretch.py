"""Another speed at the same pitch, by overlapping pieces of the waveform where they are most alike (WSOLA)."""

from collections.abc import Iterator

import numpy as np

from inspector.backend.audio.samples import Samples, one_channel
from inspector.backend.base.sums import sums_before

_HOP_S = 0.015
_REACH_S = 0.008  # each way, so that a whole period is searched down to 63 Hz


class _Window:
    """The part of a stream that is still needed, with silence before and after it."""

    def __init__(self, source: Iterator[Samples], channels: int, lead: int) -> None:
        self._source = source
        self._first = -lead
        self._held = np.zeros((lead, channels), np.float32)

    def get(self, first: int, count: int) -> Samples:
        while (missing := first + count - self._first - len(self._held)) > 0:
            block = next(self._source, None)
            silence = np.zeros((missing, self._held.shape[1]), np.float32)
            self._held = np.concatenate([self._held, silence if block is None else block])
        return self._held[first - self._first : first - self._first + count]

    def forget_before(self, first: int) -> None:
        if (count := min(first - self._first, len(self._held))) > 0:
            self._first = self._first + count
            self._held = self._held[count:]


def stretched(source: Iterator[Samples], frames: int, channels: int, rate: int, speed: float) -> Iterator[Samples]:
    """Exactly `round(frames / speed)` frames, which begin where the source begins and end where it ends."""
    if speed == 1:
        yield from source
        return
    hop = round(_HOP_S * rate)
    reach = round(_REACH_S * rate)
    total = round(frames / speed)
    rise = (0.5 - 0.5 * np.cos(np.pi * np.arange(hop) / hop)).astype(np.float32)[:, None]
    window = _Window(source, channels, hop + 2 * reach)
    following = 0
    for done in range(0, total, hop):
        count = min(hop, total - done)
        # The next piece must last through this fade and the next, or as far as the output goes.
        latest = frames - min(2 * hop, total - done)
        first = max(min(round((done + hop) * speed) - hop + reach, latest), 0) - 2 * reach
        going_on = window.get(following, hop)
        best = max(first, 0) + _most_alike(going_on, window.get(max(first, 0), min(first, 0) + 2 * reach + hop))
        yield (going_on + (window.get(best, hop) - going_on) * rise)[:count]
        following = best + hop
        window.forget_before(first - hop)


def _most_alike(piece: Samples, around: Samples) -> int:
    wanted = one_channel(piece, None)
    offered = one_channel(around, None)
    if not wanted.any():
        return (len(offered) - len(wanted)) // 2
    energy = sums_before(offered.astype(float) ** 2)
    loudness = np.sqrt(energy[len(wanted) :] - energy[: -len(wanted)] + 1e-12)
    return int(np.argmax(np.correlate(offered, wanted) / loudness))
