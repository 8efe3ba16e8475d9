"""A long dump in the window: opening, drawing, searching, moving and exporting."""

import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from string import ascii_lowercase

from PySide6.QtWidgets import QApplication

from inspector.backend.base import bundled
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import FORMATS
from inspector.backend.transcript.search import TextQuery
from inspector.backend.transcript.tiers import SECOND
from inspector.views.shell.main_window import MainWindow
from tests.benchmarks.dumps import write_whisper_dump
from tests.benchmarks.measure import Figure, StallMeter, seconds
from tests.benchmarks.window import settle, shown_window

FRAMES = 40
SPANS_S = (0.02, 1, 4, 8, 15, 30, 60, 120, 300, 600, 1800, 3600, 36_000, 360_000)


def in_background(window: MainWindow, name: str, start: Callable[[], object]) -> Iterator[Figure]:
    started = time.perf_counter()
    with StallMeter() as stall:
        start()
        settle(window)
    yield Figure(name, time.perf_counter() - started, "s")
    yield Figure(f"{name}: longest stall", stall.longest_ms, "ms", 100)


def frames(window: MainWindow, hours: int) -> Iterator[Figure]:
    viewport, timeline, slow = window.session.review.viewport, window.review.timeline, {}
    for span in (each for each in SPANS_S if each <= hours * 3600):
        times = []
        for frame in range(FRAMES):  # each somewhere else, so that none is a copy of the last
            start = (viewport.high - span * SECOND) * frame / FRAMES
            viewport.show(start, start + span * SECOND)
            times.append(seconds(timeline.repaint) * 1000)
        slow[span] = statistics.quantiles(times, n=20)[-1]
    worst = max(slow, key=slow.__getitem__)
    yield Figure(
        f"{hours} hours: frame at the slowest zoom ({worst:g} s across), 95th percentile", slow[worst], "ms", 16
    )


def frames_with_sound(window: MainWindow) -> Iterator[Figure]:
    """Each frame is the first after its pictures have come, and so also turns them into images."""
    session, timeline = window.session, window.review.timeline
    viewport = session.review.viewport
    for span in (2, 8, 30):
        times = []
        for frame in range(FRAMES):
            start = (45 - span) * SECOND * frame / FRAMES
            viewport.show(start, start + span * SECOND)
            timeline.setUpdatesEnabled(False)
            settle(window)
            timeline.setUpdatesEnabled(True)
            if not (session.sound.pitch.latest and timeline.spectrogram.isVisible()):
                raise RuntimeError("There is no pitch to draw.")
            started = time.thread_time()
            timeline.repaint()
            times.append((time.thread_time() - started) * 1000)
        name = f"six speakers, spectrogram and pitch: frame with {span} s across, 95th percentile"
        yield Figure(name, statistics.quantiles(times, n=20)[-1], "ms", 16)


def six_speakers(folder: Path) -> Iterator[Figure]:
    dump = write_whisper_dump(folder / "meeting.json", 1, speakers="ABCDEF")
    shutil.copy(bundled.resource("demo", "audio.flac"), dump.with_suffix(".flac"))
    with shown_window(folder) as window:
        window.session.router.open_paths([dump])
        settle(window)
        yield from frames_with_sound(window)


def working(window: MainWindow, hours: int, folder: Path) -> Iterator[Figure]:
    session = window.session
    jumps = [1000 * seconds(lambda: (session.findings.step(97), QApplication.processEvents())) for _ in range(15)]
    yield Figure(
        f"{hours} hours: jump to one of {session.findings.size():,} findings", statistics.median(jumps), "ms", 50
    )
    yield from in_background(window, f"{hours} hours: search", lambda: session.search.find(TextQuery("the")))
    yield from in_background(
        window,
        f"{hours} hours: export to EAF",
        lambda: session.exporter.export(folder / f"{hours}.eaf", FORMATS["eaf"], ExportOptions()),
    )


def run(folder: Path) -> Iterator[Figure]:
    yield from six_speakers(folder)
    for hours in (10, 100):
        dump = write_whisper_dump(folder / f"{hours}.json", hours)
        with shown_window(folder) as window:
            session = window.session
            session.findings.settings.set_alphabet(ascii_lowercase.replace("j", ""))  # so that there are findings
            name = f"{hours} hours: open and check"
            yield from in_background(window, name, lambda session=session, dump=dump: session.router.open_paths([dump]))
            yield from frames(window, hours)
            if hours == 100:
                yield from working(window, hours, folder)
