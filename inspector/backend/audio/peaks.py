"""The waveform: the lowest and highest sample under each column of pixels."""

import time
from typing import NamedTuple

import numpy as np

from inspector.backend.audio.samples import AudioSource, Samples, one_channel
from inspector.backend.base.sums import sums_before
from inspector.backend.transcript.tiers import Mask

_BINS_PER_SECOND = 100
_MOST_BINS = 2_000_000
_PAGE = 1000  # bins that are read together
_GLIMPSE = 10  # bins that stand for a page until it is read
_SLICE_S = 0.12  # of work, before the picture so far is handed over
_UNREAD, _GLIMPSED, _READ = range(3)


class Envelope(NamedTuple):
    """The waveform of one stretch, with a low and a high for each column."""

    start: int
    end: int
    low: Samples
    high: Samples
    rough: Mask  # columns that are guessed from glimpses, and need another look


class Peaks:
    """A narrow view comes from the samples. A wide one comes from a summary, which grows with what is looked at."""

    def __init__(self, source: AudioSource, channel: int | None) -> None:
        self._source = source
        self._channel = channel
        recording = source.recording
        self._bin = max(recording.info.rate // _BINS_PER_SECOND, recording.info.frames // _MOST_BINS, 1)
        self._pages = np.full(-(-recording.info.frames // (self._bin * _PAGE)), _UNREAD, np.int8)
        self._summary: Samples | None = None

    def look(self, start: int, end: int, columns: int, slice_s: float = _SLICE_S) -> Envelope:
        """Returns soon, however wide the view. Ask again while any column is rough."""
        recording = self._source.recording
        edges = (np.linspace(start, end, columns + 1) + recording.origin_us) * recording.info.rate / 1e6
        if edges[1] - edges[0] < 2 * self._bin:
            return Envelope(start, end, *self._from_samples(edges), np.zeros(columns, bool))
        return Envelope(start, end, *self._from_summary(edges, time.monotonic() + slice_s))

    def _from_samples(self, edges: np.ndarray) -> tuple[Samples, Samples]:
        first = int(np.floor(edges[0]))
        samples = self._source.reader().mono(first, int(edges[-1]) + 2, self._channel)
        places = edges - first
        before = places.astype(np.intp)
        # Where the line between two samples crosses each edge, so that the columns join up.
        crossings = (samples[before] + np.diff(samples)[before] * (places - before)).astype(np.float32)
        inside = np.ceil(places).astype(np.intp)
        low, high = (
            pick(
                pick(crossings[:-1], crossings[1:]),
                np.where(np.diff(inside) > 0, pick.reduceat(samples, inside)[:-1], crossings[1:]),
            )
            for pick in (np.minimum, np.maximum)
        )
        return low, high

    def _from_summary(self, edges: np.ndarray, deadline: float) -> tuple[Samples, Samples, Mask]:
        if self._summary is None:
            self._summary = np.full((2, len(self._pages) * _PAGE + 1), np.nan, np.float32)
        bins = np.clip(edges // self._bin, 0, len(self._pages) * _PAGE).astype(np.intp)
        pages = np.arange(bins[0] // _PAGE, -(-bins[-1] // _PAGE))
        self._read_some(self._summary, pages, deadline)
        low, high = (
            pick.reduceat(values[bins[0] : bins[-1] + 1], bins - bins[0])[:-1]
            for pick, values in zip((np.fmin, np.fmax), self._summary, strict=True)
        )
        sounding = np.diff(bins) > 0
        known = np.flatnonzero(~np.isnan(low))
        if len(known):
            low, high = (np.interp(np.arange(len(low)), known, each[known]).astype(np.float32) for each in (low, high))
        unread = sums_before(self._pages != _READ)
        rough = sounding & (unread[-(-bins[1:] // _PAGE)] > unread[bins[:-1] // _PAGE])
        return np.where(sounding, np.nan_to_num(low), 0), np.where(sounding, np.nan_to_num(high), 0), rough

    def _read_some(self, summary: Samples, pages: np.ndarray, deadline: float) -> None:
        """First glimpses, spread ever more finely over the view, and then whole pages from left to right."""
        reader = self._source.reader()
        unseen = pages[self._pages[pages] == _UNREAD]
        glimpses = unseen[np.argsort(-(unseen & -unseen), kind="stable")]
        whole = pages[self._pages[pages] != _READ]
        for chosen, count, state in ((glimpses, _GLIMPSE, _GLIMPSED), (whole, _PAGE, _READ)):
            for page in chosen.tolist():
                at = page * _PAGE
                size = self._bin * max((1 << 16) // self._bin, 1)
                for block in reader.stream(at * self._bin, (at + count) * self._bin, size):
                    bins = one_channel(block, self._channel).reshape(-1, self._bin)
                    summary[:, at : at + len(bins)] = bins.min(axis=1), bins.max(axis=1)
                    at += len(bins)
                self._pages[page] = state
                if time.monotonic() > deadline:
                    return
