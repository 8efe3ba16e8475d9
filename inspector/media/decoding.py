"""The sound of m4a and video files, which libsndfile cannot read. It is decoded once, into the cache."""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain, groupby, islice
from pathlib import Path

import numpy as np

from inspector.backend.audio import cache
from inspector.backend.audio.samples import (
    DecodingNeededError,
    Recording,
    Samples,
    check_format,
    probe,
    resampled,
    with_channels,
)
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.media import ffmpeg
from inspector.media.loading import load_multimedia

_PIECES_AT_ONCE = 64
_MOST_CHANNELS = 8  # in FLAC


def readable_path(path: Path) -> Path:
    """The file itself if soundfile reads it, and otherwise its decoded copy. Needs no display, and blocks."""
    try:
        probe(path)
    except DecodingNeededError:
        return cache.copy_of(path) or _decode(path)
    return path


def decoded(path: Path, origin_us: int = 0) -> Recording:
    """A recording in any format, ready to read."""
    readable = readable_path(path)
    return Recording(readable, probe(readable), origin_us)


def _decode(path: Path) -> Path:
    """Write the copy, in the format that the file starts with. A broadcast or a joined file may not keep to that."""
    import soundfile

    try:
        load_multimedia()  # Qt's FFmpeg is linked to it, and would print its warnings
        ffmpeg.libraries()
    except InspectorError as error:
        raise InspectorError(f"{path.name} cannot be decoded, because {error}") from None
    place = cache.place_for(path)
    with closing(ffmpeg.pieces(path)) as source:
        pieces = _with_progress(source, path)
        first = next(pieces, None)
        if first is None:
            raise InspectorError(
                f"{path.name} is damaged, or has no sound that can be decoded. Choose another recording."
            )
        channels = min(first.frames.shape[1], _MOST_CHANNELS)
        check_format(path, first.rate, channels)
        with (
            cache.adding(place) as draft,
            soundfile.SoundFile(draft, "w", first.rate, channels, "PCM_16", format="FLAC", compression_level=0) as out,
        ):
            for rate, run in groupby(chain([first], pieces), lambda piece: piece.rate):
                check_format(path, rate, channels)
                for block in resampled(_blocks(run, channels), rate, first.rate):
                    out.write(np.clip(block, -1, 1))
    return place


def _blocks(pieces: Iterator[ffmpeg.Piece], channels: int) -> Iterator[Samples]:
    """The pieces with this many channels, joined into blocks that are worth a write."""
    while waiting := list(islice(pieces, _PIECES_AT_ONCE)):
        yield np.concatenate([with_channels(piece.frames, channels) for piece in waiting])


def _with_progress(pieces: Iterator[ffmpeg.Piece], path: Path) -> Iterator[ffmpeg.Piece]:
    size = path.stat().st_size
    told = -1
    for piece in pieces:
        percent = min(100 * piece.bytes_read // size, 100)
        if percent > told:
            progress.report(f"Decoding the sound of {path.name}", percent / 100)
            told = percent
        yield piece
