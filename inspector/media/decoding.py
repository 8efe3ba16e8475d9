"""The sound of m4a and video files. Qt's decoder cannot seek, so it is decoded once, into the cache."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QCoreApplication, QEventLoop, QTimer, QUrl

from inspector.backend.audio import cache
from inspector.backend.audio.samples import DecodingNeededError, Recording, Samples, probe
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.media.loading import load_multimedia

_STALLED_AFTER_MS = 30_000
_BUFFERS_AT_ONCE = 64
_MOST_CHANNELS = 8  # in FLAC
_SAMPLE_TYPES = {"UInt8": ("u1", 128, 128), "Int16": ("i2", 0, 2**15), "Int32": ("i4", 0, 2**31), "Float": ("f4", 0, 1)}


def readable_path(path: Path) -> Path:
    """The file itself if soundfile reads it, and otherwise its decoded copy. Needs no display, and blocks."""
    try:
        probe(path)
    except DecodingNeededError:
        return cache.copy_of(path) or _decode(path)
    return path


def decoded(path: Path, origin_us: int = 0) -> Recording:
    readable = readable_path(path)
    return Recording(readable, probe(readable), origin_us)


def _decode(path: Path) -> Path:
    import soundfile

    try:
        load_multimedia()
    except InspectorError as error:
        raise InspectorError(f"{path.name} cannot be decoded, because {error}") from None
    place = cache.place_for(path)
    with closing(_buffers(path)) as buffers:
        if (first := next(buffers, None)) is None:
            raise _refusal(path)
        rate = first[0]
        channels = min(first[1].shape[1], _MOST_CHANNELS)
        with (
            cache.adding(place) as draft,
            soundfile.SoundFile(draft, "w", rate, channels, "PCM_16", format="FLAC", compression_level=0) as out,
        ):
            for block in _joined(chain([first], buffers), channels):
                out.write(np.clip(block, -1, 1))
    return place


def _joined(buffers: Iterator[tuple[int, Samples]], channels: int) -> Iterator[Samples]:
    """In large blocks, and with as many channels as at the start, which a broadcast may not keep to."""
    while waiting := [frames for _, frames in islice(buffers, _BUFFERS_AT_ONCE)]:
        yield np.concatenate(
            [each if each.shape[1] == channels else each[:, np.arange(channels) % each.shape[1]] for each in waiting]
        )


def _buffers(path: Path) -> Generator[tuple[int, Samples], None, None]:
    """The rate and the frames of each piece that the decoder gives."""
    from PySide6.QtMultimedia import QAudioDecoder

    if not QCoreApplication.instance():
        QCoreApplication([])
    decoder: Any = QAudioDecoder()  # its stubs know `error` only as a signal
    loop = QEventLoop()
    watchdog = QTimer(singleShot=True, interval=_STALLED_AFTER_MS)
    if not decoder.isSupported():
        raise InspectorError(
            f"{path.name} cannot be decoded, because QtMultimedia's decoder cannot load. "
            "Install the system libraries that the README lists, or convert the recording to WAV."
        )
    ended: list[bool] = []
    decoder.finished.connect(lambda: ended.append(True))
    for signal in (decoder.bufferReady, decoder.finished, decoder.isDecodingChanged, watchdog.timeout):
        signal.connect(loop.quit)
    decoder.setSource(QUrl.fromLocalFile(str(path.absolute())))
    decoder.start()
    activity = f"Decoding the sound of {path.name}"
    told = -1
    try:
        while decoder.bufferAvailable() or not ended:
            if decoder.error() != QAudioDecoder.Error.NoError:
                raise _refusal(path)
            if not decoder.bufferAvailable():
                watchdog.start()
                loop.exec()
                if not watchdog.isActive():
                    raise _refusal(path)
            elif (buffer := decoder.read()).frameCount():
                if (percent := buffer.startTime() // 10 // max(decoder.duration(), 1)) != told:
                    progress.report(activity, (told := percent) / 100 if 0 <= percent <= 100 else None)
                yield buffer.format().sampleRate(), _frames(buffer)
    finally:
        decoder.stop()


def _frames(buffer: Any) -> Samples:
    dtype, middle, scale = _SAMPLE_TYPES[buffer.format().sampleFormat().name]
    values = np.frombuffer(buffer.constData(), dtype, buffer.sampleCount()).astype(np.float32)
    return np.asarray((values - middle) / scale, np.float32).reshape(buffer.frameCount(), -1)


def _refusal(path: Path) -> InspectorError:
    return InspectorError(f"{path.name} is damaged, or has no sound that can be decoded. Choose another recording.")
