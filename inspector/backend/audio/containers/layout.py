"""A recording's parts, each with one format and its true length. Nearly every file has just one."""

from bisect import bisect_left
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from inspector.backend.audio.containers import mpeg, ogg, wave
from inspector.backend.audio.containers.decoders import FileDecoder, Source
from inspector.backend.audio.containers.excerpt import Excerpt
from inspector.backend.audio.containers.scanning import after_id3, bytes_at

_UNKNOWN_LENGTH = 1 << 62  # libsndfile gives the largest number that it has
_OTHER_FORMATS = (b"fLaC", b"FORM", b"caff", b".snd", b"NIST", b"riff", b"RIFX")  # whatever the file's name says


class Part(NamedTuple):
    """A stretch of a recording in one format."""

    source: Source
    rate: int
    channels: int
    frames: int
    subtype: str  # libsndfile's name for its encoding
    can_seek: bool = True


class Layout(NamedTuple):
    """What a file really holds."""

    parts: list[Part]
    missing_seconds: float = 0  # that its header promises, and that are cut off


def layout_of(path: Path) -> Layout:
    """A file's layout, remembered until the file changes. Raises libsndfile's error for a format that it lacks."""
    status = path.stat()
    return _layout(path.absolute(), status.st_size, (status.st_ino, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=8)
def _layout(path: Path, size: int, _version: object) -> Layout:
    with path.open("rb") as file:
        start = after_id3(file, 0)
        head = bytes_at(file, start, 12)
        found = None
        if wave.START.match(head):
            found = _of_wave(path, file, start, size)
        elif head.startswith(ogg.MAGIC):
            found = _of_ogg(path, file, start, size)
        elif mpeg.header_of(head[:4]) or (path.suffix.lower() == ".mp3" and not head.startswith(_OTHER_FORMATS)):
            stream = mpeg.scan(file, start, size)
            found = _of_mpeg(stream) if stream and not stream.is_as_stated else None
    if found:
        return found
    whole = _part(path, None)
    return _of_flac(path, whole) if head.startswith(b"fLaC") and whole.can_seek else Layout([whole])


def _part(path: Path, excerpt: Excerpt | None) -> Part:
    with closing(FileDecoder(path, excerpt)) as decoder:
        file = decoder.file
        can_seek = decoder.can_seek and file.frames < _UNKNOWN_LENGTH
        return Part(excerpt, file.samplerate, file.channels, file.frames, file.subtype, can_seek)


def _of_wave(path: Path, file: BinaryIO, start: int, size: int) -> Layout | None:
    waves = wave.waves(file, start, size)
    if not waves:
        return None
    last = waves[-1]
    if last.is_mpeg and (stream := mpeg.scan(file, waves[0].start, last.start + last.size)):
        return _of_mpeg(stream)
    if len(waves) == 1 and last.size == last.stated_size:
        return None
    return Layout([_part(path, each.excerpt()) for each in waves], last.missing_seconds)


def _of_ogg(path: Path, file: BinaryIO, start: int, size: int) -> Layout | None:
    links = ogg.links(file, start, size)
    if links in ([], [Excerpt(0, size)]):
        return None
    return Layout([_part(path, link) for link in links])


def _of_mpeg(stream: mpeg.Stream) -> Layout:
    parts = [Part(run, run.format.rate, run.format.channels, run.frames, "MPEG") for run in stream.runs]
    missing_packets = max((stream.stated_packets or 0) - sum(len(run.starts) for run in stream.runs), 0)
    format = stream.runs[-1].format
    return Layout(parts, missing_packets * format.packet_frames / format.rate)


def _of_flac(path: Path, stated: Part) -> Layout:
    """Only trying to read a FLAC file shows where it was cut off."""

    def is_missing(frame: int) -> bool:
        with closing(FileDecoder(path, None)) as decoder:  # afresh, since a failed seek spoils it
            try:
                return not decoder.read(frame, np.zeros((1, stated.channels), np.float32))
            except RuntimeError:
                return True

    if not stated.frames or not is_missing(stated.frames - 1):
        return Layout([stated])
    frames = bisect_left(range(stated.frames), True, key=is_missing)
    return Layout([stated._replace(frames=frames)], (stated.frames - frames) / stated.rate)
