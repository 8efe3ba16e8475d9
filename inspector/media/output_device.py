"""The sound device. QMediaPlayer starts and stops too loosely, so samples are pushed to it."""

import time
from typing import Any

import numpy as np
from PySide6.QtCore import QObject

from inspector.backend.audio.samples import Samples
from inspector.backend.base.errors import InspectorError
from inspector.backend.transcript.tiers import SECOND
from inspector.media.loading import load_multimedia, quietly
from inspector.media.sound_server import sound_server

_BUFFER_US = 2 * SECOND  # outlasts any stall of the window
_WAKING_S = 5  # a wireless device takes a second or two to start
_STUCK_S = 1.5  # Qt does not say when the sound server dies


class OutputDevice(QObject):
    """Whichever device is the system's default when playing starts. Counts are in frames."""

    def __init__(self, parent: QObject) -> None:
        load_multimedia()
        super().__init__(parent)
        self._sink: Any = None
        self._pipe: Any = None
        self._played = 0
        self._moved_at = 0.0

    def choose_device(self) -> int:
        """Returns its rate."""
        from PySide6.QtMultimedia import QAudioFormat, QMediaDevices

        with quietly():
            self._device = QMediaDevices.defaultAudioOutput()
        self._check_server()
        if self._device.isNull():
            raise InspectorError(self.tr("no sound device was found. Connect one, and play again."))
        self._format = QAudioFormat()
        self._format.setSampleRate(self._device.preferredFormat().sampleRate() or 48_000)
        self._format.setChannelCount(1 if self._device.maximumChannelCount() == 1 else 2)
        self._format.setSampleFormat(QAudioFormat.SampleFormat.Float)
        self._is_float = self._device.isFormatSupported(self._format)
        if not self._is_float:
            self._format.setSampleFormat(QAudioFormat.SampleFormat.Int16)
        return self._format.sampleRate()

    def room(self) -> int:
        return self._format.framesForBytes(self._sink.bytesFree()) if self._sink else 0

    def write(self, stereo: Samples) -> None:
        """No more than there is room for. The first write starts the device, so that it never starts hungry."""
        frames = np.clip(stereo if self._format.channelCount() == 2 else stereo.mean(axis=1), -1, 1)
        data = (frames if self._is_float else np.rint(frames * 32767).astype(np.int16)).tobytes()
        if not self._sink:
            self._start()
        self._check()
        self._pipe.write(data)

    def played(self) -> int:
        if not self._sink:
            return 0
        self._check()
        played = round(self._sink.processedUSecs() * self._format.sampleRate() / SECOND)
        if played != self._played or self._sink.state().name == "IdleState":
            self._played = played
            self._moved_at = time.monotonic()
        elif time.monotonic() - self._moved_at > (_STUCK_S if played else _WAKING_S):
            raise InspectorError(self.tr("the sound device does not answer. Check it, and play again."))
        return self._played

    def stop(self) -> None:
        """At once: what is in the buffer is thrown away."""
        if sink := self._sink:
            self._sink = self._pipe = None
            with quietly():
                sink.reset()
            sink.deleteLater()

    def _start(self) -> None:
        from PySide6.QtMultimedia import QAudioSink

        self._check_server()
        with quietly():
            self._sink = QAudioSink(self._device, self._format, self)
            self._sink.setBufferSize(self._format.bytesForDuration(_BUFFER_US))
            self._pipe = self._sink.start()
        self._played = 0
        self._moved_at = time.monotonic()

    def _check_server(self) -> None:
        if not sound_server().is_safe():
            raise InspectorError(self.tr("the system's sound server has stopped. Play again in a few seconds."))

    def _check(self) -> None:
        if not self._pipe or self._sink.state().name == "StoppedState":
            raise InspectorError(self.tr("the sound device has gone, or is busy. Check it, and play again."))
