"""Opening a 10-hour dump in the window, and drawing its timeline."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from inspector.backend.transcript.tiers import SECOND
from tests.benchmarks.dumps import write_whisper_dump
from tests.benchmarks.measure import Figure, StallMeter, seconds
from tests.benchmarks.window import settle, shown_window

HOURS, FRAMES = 10, 30
SPANS_S = (0.02, 1, 4, 8, 15, 30, 60, 120, 300, 600, 1800, 3600, HOURS * 3600)


def run(folder: Path) -> Iterator[Figure]:
    dump = write_whisper_dump(folder / "long.json", HOURS)
    with shown_window(folder) as window:
        started = time.perf_counter()
        with StallMeter() as stall:
            window.session.open_paths([dump])
            settle(window)
        yield Figure("Open 10 hours", time.perf_counter() - started, "s")
        yield Figure("Open 10 hours: longest stall", stall.longest_ms, "ms", 100)

        viewport, timeline = window.session.review.viewport, window.review.timeline
        medians = {}
        for span in SPANS_S:
            frames = []
            for frame in range(FRAMES):  # each somewhere else, so that none is a copy of the last
                start = (viewport.high - span * SECOND) * frame / FRAMES
                viewport.show(start, start + span * SECOND)
                frames.append(seconds(timeline.repaint) * 1000)
            medians[span] = statistics.median(frames)
        slowest = max(medians, key=medians.__getitem__)
        yield Figure("Frame of all 10 hours", medians[SPANS_S[-1]], "ms", 16)
        yield Figure(f"Frame at the slowest zoom ({slowest:g} s across)", medians[slowest], "ms", 16)
