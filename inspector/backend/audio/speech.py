"""Where a recording holds speech, and where it may."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inspector.backend.audio import cache
from inspector.backend.audio.detector import FRAME_US, Frames, Values, measure, runs_of
from inspector.backend.audio.samples import AudioInfo, DecodingNeededError, probe
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import make_folder, write_atomically
from inspector.backend.base.folders import cache_folder
from inspector.backend.base.sums import sums_before
from inspector.backend.transcript.tiers import Mask, Times

_SUFFIX = ".v5"  # another number once the same sound would give other stretches
_SEAL = 8  # bytes

# Chances of speech.
_STARTS = 0.5
_GOES_ON = 0.35

# In frames.
_SHORTEST_SPEECH = 4
_SHORTEST_PAUSE = 5
_SHORTEST_RECOVERED = 10
_SHORTEST_SOUND = 3
_AROUND = 16  # on each side, for the level of the background

# In dB.
_NEARLY_AS_LOUD = 15  # under the recording's usual speech
_STANDS_OUT = 6  # over the background


@dataclass(frozen=True, eq=False)
class Stretches:
    """In order, and none overlaps another. The methods take times or arrays of them."""

    start: Times
    end: Times

    @classmethod
    def of(cls, start: Times, end: Times, bridge: int = 0) -> "Stretches":
        """The union of any spans, across pauses up to `bridge` long."""
        order = np.argsort(start, kind="stable")
        start = start[order]
        reach = np.maximum.accumulate(end[order])
        opens = np.ones(len(start), bool)
        opens[1:] = start[1:] > reach[:-1] + bridge
        return cls(start[opens], reach[np.roll(opens, -1)])

    @classmethod
    def none(cls) -> "Stretches":
        return cls(np.zeros(0, np.int64), np.zeros(0, np.int64))

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def _totals(self) -> Times:
        return sums_before(self.end - self.start)

    def before(self, time: Any) -> Any:
        if not len(self):
            return time * 0
        begun = self.start.searchsorted(time, "right")
        return self._totals[begun] - np.where(begun > 0, np.maximum(self.end[begun - 1] - time, 0), 0)

    def within(self, start: Any, end: Any) -> Any:
        return self.before(end) - self.before(start)

    def time_after(self, amount: int) -> int:
        """The reverse of `before`."""
        at = min(max(int(self._totals.searchsorted(amount, "right")) - 1, 0), len(self) - 1)
        return int(self.start[at] + amount - self._totals[at])

    def next_from(self, time: Any) -> Any:
        """The first moment in a stretch, from this time on. With none, a time after any other."""
        return np.maximum(np.append(self.start, 1 << 61)[self.end.searchsorted(time, "right")], time)

    def last_until(self, time: Any) -> Any:
        return np.minimum(np.append(self.end, -(1 << 61))[self.start.searchsorted(time) - 1], time)

    def without(self, other: "Stretches") -> "Stretches":
        edges = np.sort(np.concatenate((self.start, self.end, other.start, other.end)), kind="stable")
        start, end = edges[:-1], edges[1:]
        kept = (self.within(start, end) > 0) & (other.within(start, end) == 0)
        return Stretches.of(start[kept], end[kept])


@dataclass(frozen=True, eq=False)
class Speech:
    """What was heard in a recording, on the transcript's clock."""

    stretches: Stretches
    end_us: int  # of the recording
    missing_us: int = 0  # that is cut off from the recording's end
    faint: Stretches = field(default_factory=Stretches.none)  # may be speech, but is too short or quiet to tell
    sounds: Stretches = field(default_factory=Stretches.none)  # where anything rises over the background


def find_speech(path: Path, origin_us: int = 0) -> Speech:
    """`path` is the user's own file. One that needs decoding must have its copy in the cache."""
    file, info = readable(path)
    place = _place(path)
    if (table := _remembered(place)) is None:
        table = _table(measure(file, f"Listening for speech in {path.name}"))
        with suppress(InspectorError):  # where nothing can be written, it is only slower next time
            make_folder(place.parent)
            write_atomically(place, _sealed(table.astype("<i8").tobytes()))
    return _speech(table, info, origin_us)


def remembered_speech(path: Path, origin_us: int = 0) -> Speech | None:
    """From the cache alone, which is quick enough for a thread."""
    _, info = readable(path)
    return None if (table := _remembered(_place(path))) is None else _speech(table, info, origin_us)


def readable(path: Path) -> tuple[Path, AudioInfo]:
    """The file or its decoded copy, and its length."""
    try:
        return path, probe(path)
    except DecodingNeededError:
        if not (copy := cache.copy_of(path)):
            raise
        return copy, probe(copy)


def _place(path: Path) -> Path:
    return cache_folder() / "speech" / cache.place_for(path).with_suffix(_SUFFIX).name


def _speech(table: Times, info: AudioInfo, origin_us: int) -> Speech:
    length = info.duration_us

    def layer(number: int) -> Stretches:
        start, end = np.clip(table[table[:, 0] == number, 1:].T, 0, length) - origin_us
        return Stretches(np.maximum(start[end > 0], 0), end[end > 0])

    return Speech(layer(0), max(length - origin_us, 0), info.missing_us, faint=layer(1), sounds=layer(2))


def _sealed(data: bytes) -> bytes:
    """With a checksum, or a cut file would read as a recording that falls silent."""
    return data + hashlib.sha256(data).digest()[:_SEAL]


def _remembered(place: Path) -> Times | None:
    with suppress(OSError, ValueError):
        if (kept := place.read_bytes()) == _sealed(kept[:-_SEAL]):
            return np.frombuffer(kept[:-_SEAL], "<i8").reshape(-1, 3)
    return None


def _table(frames: Frames) -> Times:
    """A row for each stretch: its layer (0 for speech, 1 for faint speech, 2 for sounds), its start and its end."""
    stands_out = _stands_out(frames.level)
    speech = _heard(np.maximum(frames.chance, _recovered(frames)), _SHORTEST_SPEECH)
    faint = _heard(np.maximum(frames.chance, frames.chance_again), _SHORTEST_SPEECH)
    sounds = _at_least(Stretches(*runs_of(stands_out).T), _SHORTEST_SOUND)
    sounds = Stretches.of(sounds.start, sounds.end, _SHORTEST_PAUSE)
    rows = [
        np.column_stack((np.full(len(layer), number), layer.start * FRAME_US, layer.end * FRAME_US))
        for number, layer in enumerate((speech, faint, sounds))
    ]
    return np.concatenate(rows).astype(np.int64)


def _heard(chances: Values, shortest: int) -> Stretches:
    """The frames of speech by these chances."""
    first, stop = runs_of(chances >= _GOES_ON).T
    sure = sums_before(chances >= _STARTS)
    kept = sure[stop] > sure[first]
    found = _at_least(Stretches.of(first[kept], stop[kept], _SHORTEST_PAUSE - 1), shortest)
    return Stretches(found.start - 1, found.end)  # the detector answers a frame late


def _at_least(stretches: Stretches, length: int) -> Stretches:
    kept = stretches.end - stretches.start >= length
    return Stretches(stretches.start[kept], stretches.end[kept])


def _recovered(frames: Frames) -> Values:
    """The second listening's chances, where it heard a word or more about as loud as the rest of the speech."""
    chances = np.zeros_like(frames.chance)
    is_speech = frames.chance >= _STARTS
    if not is_speech.any():
        return chances
    quietest = np.median(frames.level[is_speech]) - _NEARLY_AS_LOUD
    for first, stop in runs_of(frames.chance_again >= _STARTS).tolist():
        if stop - first >= _SHORTEST_RECOVERED and np.median(frames.level[first:stop]) >= quietest:
            chances[first:stop] = frames.chance_again[first:stop]
    return chances


def _stands_out(level: Values) -> Mask:
    """The frames that are well over the quietest one nearby, as syllables are and steady noise is not."""
    if not len(level):
        return np.zeros(0, bool)
    nearby = sliding_window_view(np.pad(level, _AROUND, "edge"), _AROUND + 1).min(axis=1)
    # It must fall again on both sides: noise that starts after silence only rises.
    background = np.maximum(nearby[: len(level)], nearby[_AROUND:])
    stands_out: Mask = level >= background + _STANDS_OUT
    return stands_out
