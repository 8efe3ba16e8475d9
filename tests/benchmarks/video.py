"""How far the picture is from the sound, as that really leaves the program.

It needs `ffmpeg`, and PulseAudio's `parec` with a null sink as the default device, whose output it records.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from bisect import bisect
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from PySide6.QtCore import QEvent, QObject

from tests.benchmarks.idle import processor_seconds, rest
from tests.benchmarks.measure import Figure
from tests.benchmarks.window import settle, shown_window
from tests.numbered_video import FPS, HZ_PER_S, LOWEST_HZ, number_of, write_video

SECOND, SECONDS, RATE, CHUNK = 10**6, 20, 48_000, 960
GRAIN = "noise=alls=6:allf=t"  # flat bars would cost nothing to decode
H264 = ("-c:v", "libx264", "-preset", "superfast", "-sc_threshold", "0", "-b:v", "6M")
SOME = "select='lt(mod(n,50),20)+not(mod(n,10))'"
VIDEOS = {  # the size, the frames from one key frame to the next, the filters, and how late the sound starts
    "360p, variable rate, late sound": ("640x360", 25, SOME, 1),
    "1080p, key frames 10 s apart": ("1920x1080", 250, GRAIN, 0),
}


class Eyes(QObject):
    """Notes when the pane is painted, and with which frame."""

    def __init__(self, video, pane):
        super().__init__()
        self.video, self.seen = video, []
        pane.installEventFilter(self)

    def eventFilter(self, watched, event):  # noqa: N802 (Qt's name)
        if event.type() == QEvent.Type.Paint and (frame := self.video.frame) and frame.image is not None:
            self.seen.append((time.monotonic(), number_of(frame.image) / FPS, (frame.end - frame.start) / SECOND))
        return False

    def distance(self, moment, sound_time):
        """From this time of the sound to the frame that was on the screen at this moment, in seconds."""
        _, start, length = self.seen[bisect(self.seen, (moment,)) - 1]
        return max(start - sound_time, sound_time - start - length, 0)


def listen(seconds):
    """For each 20 ms that sounds: when it did, and its time in the recording, going by its pitch."""
    command = ["parec", "-d", "@DEFAULT_MONITOR@", "--format=float32le", "--channels=1", f"--rate={RATE}"]
    chunks = []
    with subprocess.Popen([*command, "--latency-msec=10"], stdout=subprocess.PIPE) as recorder:

        def record():
            while len(data := recorder.stdout.read(4 * CHUNK)) == 4 * CHUNK:
                chunks.append((time.monotonic() - CHUNK / RATE / 2, np.frombuffer(data, np.float32)))

        thread = threading.Thread(target=record)
        thread.start()
        rest(seconds)
        recorder.terminate()
        thread.join()
    for moment, samples in chunks:
        at = np.flatnonzero((samples[:-1] < 0) & (samples[1:] >= 0))
        periods = np.diff(at + samples[at] / (samples[at] - samples[at + 1]))
        if len(periods) > 7 and periods.std() < periods.mean() / 200:  # not a pause or a join
            yield moment, (RATE / periods.mean() - LOWEST_HZ) / HZ_PER_S


def measure(name, window, delay):
    session = window.session
    player, video = session.player, session.video
    eyes = Eyes(video, window.review.video)
    waits = []
    before = processor_seconds()
    for place in Random(1).sample(range(0, (SECONDS - 2) * SECOND, SECOND // 2), 12):
        began = time.monotonic()
        session.review.set_cursor(place + 10_000)
        while not (eyes.seen and eyes.distance(time.monotonic(), place / SECOND + 0.01 + delay) < 0.03):
            rest(0.005)
        waits.append(1000 * (time.monotonic() - began))
    yield Figure(f"{name}: after a seek, median", np.median(waits), "ms", None)
    yield Figure(f"{name}: after a seek, longest", max(waits), "ms", None)
    yield Figure(f"{name}: after a seek, mean processor time", (processor_seconds() - before) * 1000 / 12, "ms", None)
    for how, speed, start, end in [("", 1, 1, 9), (" at half speed", 0.5, 11, 15), (" at double speed", 2, 1, 17),
                                   (" in a loop", 1, 15, 17)]:  # fmt: skip
        session.review.set_cursor(start * SECOND)
        settle(window)
        player.set_speed(speed)
        player.loop = "loop" in how
        player.play_span(start * SECOND, end * SECOND)
        off = [1000 * eyes.distance(moment, heard + delay) / speed for moment, heard in listen(7)]
        player.pause()
        yield Figure(f"{name}: playing{how}, median", np.median(off), "ms", None)
        yield Figure(f"{name}: playing{how}, 99th percentile", np.percentile(off, 99), "ms", 100)
    settle(window)
    before = processor_seconds()
    rest(2)
    yield Figure(f"{name}: processor at rest", (processor_seconds() - before) * 50, "% of a core", None)
    window.review.video.removeEventFilter(eyes)


def run(folder: Path) -> Iterator[Figure]:
    if not (sys.platform == "linux" and shutil.which("ffmpeg") and shutil.which("parec")):
        print("Video is measured only on Linux, with ffmpeg and PulseAudio.", file=sys.stderr)
        return
    os.environ["TOKEN_INSPECTOR_CACHE"] = str(folder / "cache")
    with shown_window(folder) as window:
        for number, (name, (size, apart, filters, delay)) in enumerate(VIDEOS.items()):
            options = (*H264, "-g", str(apart))
            write_video(folder / f"{number}.mp4", SECONDS, size, *options, filters=filters, sound_delay=delay)
            dump = folder / f"{number}.json"
            dump.write_text(json.dumps({"segments": [{"start": 0, "end": SECONDS - 2, "text": "a rising tone"}]}))
            window.session.router.open_paths([dump])
            settle(window)
            yield from measure(name, window, delay)
