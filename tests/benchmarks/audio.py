"""Seeing and hearing a 3-hour recording. Sound goes to a PulseAudio null sink, and is left out where there is none."""

import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import soundfile
import soxr
from PySide6.QtCore import Qt

from inspector.backend.base import bundled
from inspector.backend.base.worker import start_ahead
from inspector.backend.transcript.selection import WORDS, Selection
from inspector.cli.window import GET_READY
from inspector.views.shell.main_window import MainWindow
from tests.backend.audio import null_sink
from tests.backend.audio.null_sink import NullSink, press, rest
from tests.benchmarks.dumps import write_whisper_dump
from tests.benchmarks.measure import Figure, StallMeter, seconds, wait_until
from tests.benchmarks.window import settle, shown_window

HOURS, RATE = 3, 44_100


def write_recording(path: Path) -> None:
    """As from a field recorder: stereo, 1.9 GB, and never quite silent."""
    speech, rate = soundfile.read(bundled.resource("demo", "audio.flac"), dtype="int16")
    speech = np.repeat(soxr.resample(speech, rate, RATE)[:, None], 2, axis=1) | 1
    with soundfile.SoundFile(path, "w", RATE, 2, "PCM_16") as out:
        for done in range(0, HOURS * 3600 * RATE, len(speech)):
            out.write(speech[: HOURS * 3600 * RATE - done])


def peak_megabytes() -> float:
    """The sum of each process's own peak, so shared libraries count more than once."""
    ids = [os.getpid(), *(child.pid for child in multiprocessing.active_children())]
    lines = (line for each in ids for line in Path(f"/proc/{each}/status").read_text("utf-8").splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e6


def _seeing(window: MainWindow, transcript: Path) -> Iterator[Figure]:
    session, viewport = window.session, window.session.review.viewport
    waveform, spectrogram = session.sound.waveform, session.sound.spectrogram

    def shown(picture) -> None:
        wait_until(lambda: picture.latest and picture.latest[:2] == (viewport.start, viewport.end))
        window.review.timeline.repaint()

    moments = [time.perf_counter()]
    session.review.opened.connect(lambda: moments.append(time.perf_counter()))
    session.router.open_paths([transcript])
    shown(waveform)
    yield Figure("waveform after the transcript opens", time.perf_counter() - moments[1], "s", 0.5)
    yield Figure("waveform after the file is chosen", time.perf_counter() - moments[0], "s", 0.5)
    with StallMeter() as meter:
        rest(1)
    yield Figure("longest stall while QtMultimedia loads", meter.longest_ms, "ms", 100)
    yield Figure(
        "both pictures after a jump of 2 hours",
        1000 * seconds(lambda: (viewport.pan(7200e6), shown(waveform), shown(spectrogram))),
        "ms",
        500,
    )
    with StallMeter() as meter:
        first = seconds(lambda: (viewport.show_all(), shown(waveform)))
        exact = first + seconds(lambda: settle(window))
    yield Figure("all 3 hours: first picture", first, "s", 0.5)
    yield Figure("all 3 hours: every peak, and speech detection", exact, "s")
    yield Figure("all 3 hours: longest stall", meter.longest_ms, "ms", 100)
    viewport.show(0, 8e6)
    settle(window)


def _hearing(window: MainWindow, sink: NullSink) -> Iterator[Figure]:
    review, player = window.session.review, window.session.player
    for speed in (1.0, 0.5):
        player.set_speed(speed)
        delays = []
        for word in np.linspace(len(review.transcript.words) - 9, 0, 7).astype(int):
            review.select(Selection.of(WORDS, word))
            rest(0.3)
            sink.forget()
            pressed = time.perf_counter()
            press(window, Qt.Key.Key_F5)
            wait_until(sink.first_sound_at, 20)
            delays.append(1000 * (sink.first_sound_at() - pressed))
            player.stop()
        yield Figure(f"sound after the key at {speed:g}×, worst of 7", max(delays), "ms", 100)
    player.set_speed(1.0)
    rest(0.3)
    sink.forget()
    start, seen, used = review.cursor, [], time.process_time()
    review.cursor_changed.connect(lambda: seen.append((time.perf_counter(), review.cursor)))
    press(window, Qt.Key.Key_F5)
    rest(5)
    yield Figure("processor while playing", (time.process_time() - used) / 5 * 100, "% of a core")
    ahead = [(cursor - start) / 1000 - len(sink.heard(at)) * 1000 / null_sink.RATE for at, cursor in seen[10::10]]
    yield Figure("cursor against what is heard", statistics.median(map(abs, ahead)), "ms", 50)
    player.stop()


def run(folder: Path) -> Iterator[Figure]:
    start_ahead(GET_READY)  # as the program does before it shows its window
    write_recording(folder / "long.wav")
    transcript = write_whisper_dump(folder / "long.json", HOURS)
    with NullSink() if null_sink.is_installed() else nullcontext() as sink, shown_window(folder) as window:
        yield from _seeing(window, transcript)
        if sink:
            sink.check_it_is_the_device()
            yield from _hearing(window, sink)
        else:
            print("Sound is not measured: that needs pulseaudio and parec.", file=sys.stderr)
        if sys.platform == "linux":
            yield Figure("memory of all processes, at their peaks", peak_megabytes(), "MB", 600)
