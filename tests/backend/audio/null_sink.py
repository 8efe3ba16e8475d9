"""A PulseAudio server of our own with no loudspeaker, and what comes out of it.

Qt picks its sound server once for the whole process, so this needs a process in which nothing has played yet. As a
program, it plays through the real window and prints what it heard.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import soxr
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from inspector.backend.transcript.selection import WORDS, Selection
from inspector.media.loading import load_multimedia
from tests.backend.audio import sounds
from tests.benchmarks.measure import wait_until
from tests.benchmarks.window import settle, shown_window

RATE, SINK = 48_000, "inspector_test"
WORD, TONE_HZ = (1.234, 1.789), 220


def is_installed():
    return sys.platform == "linux" and all(map(shutil.which, ("pulseaudio", "parec")))


class NullSink(ExitStack):
    def __enter__(self):
        home = self.enter_context(tempfile.TemporaryDirectory())  # short, as a socket's path must be
        os.environ.update(PULSE_SERVER=f"unix:{home}/socket", QT_AUDIO_BACKEND="pulseaudio", PIPEWIRE_REMOTE=home)
        self._env = {"PATH": os.environ["PATH"], "HOME": home, "XDG_RUNTIME_DIR": home}
        self._env["PULSE_SERVER"] = os.environ["PULSE_SERVER"]
        self.server = self._start(
            *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"),
            *("-L", f"module-null-sink sink_name={SINK} rate={RATE} format=float32le"),
            *("-L", f"module-native-protocol-unix socket={home}/socket auth-anonymous=1"),
        )
        self._wait(Path(home, "socket").exists)
        options = f"--device={SINK}.monitor --format=float32le --rate={RATE} --channels=1 --latency-msec=5"
        self._recorder, self._pieces = self._start("parec", *options.split()), []
        threading.Thread(target=self._listen, daemon=True).start()
        self._wait(lambda: len(self._pieces) > 20)
        return self

    def check_it_is_the_device(self):
        load_multimedia()
        from PySide6.QtMultimedia import QMediaDevices

        if QMediaDevices.defaultAudioOutput().id() != SINK.encode():
            raise RuntimeError("Qt chose another sound device, which may be a real one")

    def forget(self):
        self._pieces = []

    def first_sound_at(self):
        return next((moment for moment, data in list(self._pieces) if data.strip(b"\0")), None)

    def heard(self, until=float("inf")):
        """From the first sound to the last."""
        samples = np.frombuffer(b"".join(data for moment, data in list(self._pieces) if moment <= until), np.float32)
        return np.trim_zeros(samples)

    def _start(self, *command):
        process = subprocess.Popen(command, env=self._env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def _listen(self):
        while self._recorder.poll() is None and (data := self._recorder.stdout.read(4 * RATE // 500)):
            self._pieces.append((time.perf_counter(), data))

    @staticmethod
    def _wait(done):
        deadline = time.monotonic() + 30
        while not done():
            if time.monotonic() > deadline:
                raise TimeoutError("PulseAudio did not start")
            time.sleep(0.01)


def press(window, key, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(window.review.timeline.lanes, key, modifier)


def rest(seconds):
    deadline = time.monotonic() + seconds
    wait_until(lambda: time.monotonic() > deadline)


def _play_word(window, sink, word):
    window.session.review.select(Selection.of(WORDS, word))
    sink.forget()
    press(window, Qt.Key.Key_F6)
    wait_until(lambda: not window.session.player.is_playing, 20)
    rest(0.4)
    return sink.heard()


def _listen(folder):
    samples = np.concatenate([sounds.noise(3), sounds.tone(TONE_HZ, 1), sounds.noise(20)])
    sounds.recorded(folder / "talk.wav", samples)
    talk = sounds.transcript_of(folder / "talk.json", [("noise", *WORD), ("tone", 3.2, 3.7)])
    with NullSink() as sink, shown_window(folder) as window:
        session = window.session
        sink.check_it_is_the_device()
        session.router.open_paths([talk])
        settle(window)

        word, whole = _play_word(window, sink, 0), soxr.resample(samples[: 3 * sounds.RATE], sounds.RATE, RATE)
        piece = RATE // 50
        start, end = sounds.place_of(word[:piece], whole), sounds.place_of(word[-piece:], whole) + piece
        yield "word", [start / RATE, end / RATE]

        for _ in range(4):
            press(window, Qt.Key.Key_F9)
        slowed = _play_word(window, sink, 1)
        yield "slowed", [sounds.pitch(slowed, RATE), len(slowed) / RATE]

        sink.forget()
        press(window, Qt.Key.Key_F5)
        wait_until(sink.first_sound_at, 20)
        sink.server.kill()
        wait_until(lambda: not session.player.is_playing, 20)
        yield "device gone", session.notices.by_key["silence"].lines

        press(window, Qt.Key.Key_F5)
        wait_until(lambda: not session.player.is_playing, 20)
        yield "no device", session.notices.by_key["silence"].lines


if __name__ == "__main__":
    print(json.dumps(dict(_listen(Path(sys.argv[1])))), flush=True)
