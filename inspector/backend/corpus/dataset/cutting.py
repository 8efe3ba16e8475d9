"""Cutting the clips of one transcript after another."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from inspector.backend.audio.find_recording import find_recording, origin_us
from inspector.backend.audio.samples import AudioReader, Recording
from inspector.backend.audio.speech import Stretches
from inspector.backend.audio.wrong_recording import cut_off, mismatch
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import printable
from inspector.backend.base.new_folder import write_file
from inspector.backend.corpus.dataset import sound
from inspector.backend.corpus.dataset.model import Clip, Excerpt, LeftOut, Reason
from inspector.backend.corpus.dataset.options import DatasetOptions
from inspector.backend.corpus.dataset.selection import SHORTEST_US, SLACK_US, judged
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.display.lanes import build_lanes
from inspector.backend.transcript.tiers import SECOND, Timing


@dataclass
class _Used:
    """A recording that clips are cut from. Several transcripts may be of the same one."""

    name: str
    spans: list[tuple[int, int, int | None]] = field(default_factory=list)  # frames, and the channel

    def taken(self, channel: int | None) -> Stretches:
        """The frames of a channel that are in a clip."""
        spans = [(first, stop) for first, stop, own in self.spans if own == channel or None in (own, channel)]
        edges = np.array(spans, np.int64).reshape(-1, 2)
        return Stretches.of(edges[:, 0], edges[:, 1])


class Cutter:
    """Writes clips into a folder, and keeps account of every segment that it is given."""

    def __init__(self, folder: Path, options: DatasetOptions, readable: Callable[[Path], Path]) -> None:
        self._folder = folder
        self._options = options
        self._readable = readable
        self._used: dict[bytes, _Used] = {}
        self._names: set[str] = set()
        self.clips: list[Clip] = []
        self.left_out: list[LeftOut] = []
        self.warnings: list[str] = []
        self.estimated = 0  # clips whose edges we guessed

    def cut(self, name: str, transcript: Corrected, tell: Callable[[float], object]) -> None:
        """Take what is fit of a transcript. `tell` hears how much of it is done."""
        by_recording: dict[str | None, list[Excerpt]] = {}
        for excerpt, reason in judged(name, transcript, self._options):
            if reason:
                self.left_out.append(LeftOut(excerpt, reason))
            else:
                by_recording.setdefault(transcript.recording(excerpt.row), []).append(excerpt)
        for recording, excerpts in by_recording.items():
            path = find_recording(transcript, recording)
            if not path:
                self.left_out += [LeftOut(each, Reason.NO_RECORDING) for each in excerpts]
                continue
            try:
                used = self._use(path, name)
                reader = AudioReader(self._readable(path))
            except InspectorError as error:
                self.warnings.append(str(error))
                self.left_out += [LeftOut(each, Reason.UNREADABLE) for each in excerpts]
                continue
            with reader:
                placed = Recording(path, reader.info, origin_us(transcript, path))
                self.warnings += _doubts_about(placed, name, transcript)
                self._cut_all(transcript, excerpts, placed, reader, used, tell)

    def _use(self, path: Path, transcript_name: str) -> _Used:
        identity = sound.identity_of(path)
        if identity not in self._used:
            plain = printable(Path(transcript_name).with_name(path.name)).replace("\\", "/")
            name = plain
            number = 1
            while name in self._names:
                number += 1
                name = f"{plain} ({number})"
            self._names.add(name)
            self._used[identity] = _Used(name)
        return self._used[identity]

    def _cut_all(
        self,
        transcript: Corrected,
        excerpts: list[Excerpt],
        recording: Recording,
        reader: AudioReader,
        used: _Used,
        tell: Callable[[float], object],
    ) -> None:
        channels = {each.speaker: self._options.channel_of(each.speaker) for each in excerpts}
        taken = {channel: used.taken(channel) for channel in set(channels.values())}
        for excerpt in excerpts:
            tell(excerpt.row / len(transcript.segments))
            channel = channels[excerpt.speaker]
            first = max(recording.frame(excerpt.start_us), 0)
            stop = min(recording.frame(excerpt.end_us), recording.info.frames)
            length_us = (stop - first) * SECOND / recording.info.rate
            if _runs_past(transcript, excerpt, recording):
                reason: Reason | None = Reason.OUTSIDE
            elif length_us < SHORTEST_US:
                reason = Reason.TOO_SHORT
            elif round(length_us / SECOND, 3) > self._options.max_seconds:
                reason = Reason.TOO_LONG
            elif taken[channel].within(first, stop) > (stop - first) / 2:
                reason = Reason.DUPLICATE
            else:
                reason = self._write(excerpt, reader, range(first, stop), channel, used)
            if reason:
                self.left_out.append(LeftOut(excerpt, reason))
            elif transcript.segments.timing[excerpt.row] == Timing.ESTIMATED:
                self.estimated += 1

    def _write(
        self, excerpt: Excerpt, reader: AudioReader, frames: range, channel: int | None, used: _Used
    ) -> Reason | None:
        try:
            samples = sound.clip_samples(reader, frames.start, frames.stop, channel)
        except InspectorError as error:
            self.warnings.append(str(error))
            return Reason.UNREADABLE
        if isinstance(samples, Reason):
            return samples
        file_name = f"{len(self.clips) + 1:06}{_name_part(used.name)}.wav"
        write_file(self._folder / file_name, sound.as_wav(samples))
        start = frames.start / reader.info.rate
        self.clips.append(Clip(file_name, excerpt.text, excerpt.speaker, used.name, start, len(samples) / sound.RATE))
        used.spans.append((frames.start, frames.stop, channel))
        return None


def _runs_past(transcript: Corrected, excerpt: Excerpt, recording: Recording) -> bool:
    """Whether some of the text may lie outside the recording. If only the segment's edge does, that is trimmed."""
    words = transcript.words
    rows = transcript.words_of(excerpt.row)
    start = excerpt.start_us
    end = excerpt.end_us
    if rows and words.timing[rows[0]] == Timing.SOURCE:
        start = max(start, int(words.start[rows[0]]))
    if rows and words.timing[rows[-1]] == Timing.SOURCE:
        end = min(end, int(words.end[rows[-1]]))
    return start < -recording.origin_us - SLACK_US or end > recording.end_us + SLACK_US


def _doubts_about(recording: Recording, name: str, transcript: Corrected) -> list[str]:
    if warning := cut_off(recording.path.name, recording.info.missing_us):
        return [warning]
    if len(transcript.recordings) > 1:
        return []
    evidence = mismatch(build_lanes(transcript), transcript.duration_us, recording.end_us)
    return [f"{recording.path.name} may be the wrong recording for {name}: {evidence}."] if evidence else []


def _name_part(recording: str) -> str:
    """What is safe of a recording's name in any archive and on any system."""
    plain = unicodedata.normalize("NFKD", Path(recording).stem).encode("ascii", "ignore").decode()
    return "".join(f"-{part}" for part in re.findall("[A-Za-z0-9]+", plain))[:40].rstrip("-")
