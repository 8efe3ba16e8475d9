"""Correcting a long transcript: from the key to the repainted window, and the stall while it is saved."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from inspector.backend.transcript.selection import WORDS, Selection
from inspector.views.shell.main_window import MainWindow
from tests.benchmarks.dumps import write_whisper_dump
from tests.benchmarks.measure import Figure, StallMeter, seconds, wait_until
from tests.benchmarks.window import settle, shown_window

LIMITS_MS = {3: 30, 100: 50}  # by hours


def on_screen_ms(act) -> float:
    return 1000 * seconds(lambda: (act(), QApplication.processEvents()))


def _edits(window: MainWindow, hours: int) -> Iterator[Figure]:
    session, field, limit = window.session, window.review.transcript.field, LIMITS_MS[hours]
    review, times = session.review, {"a typed letter": [], "a split": [], "an undo": []}
    for word in range(5, len(review.transcript.words), len(review.transcript.words) // 7):
        review.jump_to(Selection.of(WORDS, word))
        session.text_input.start()
        QApplication.processEvents()
        times["a typed letter"] += [on_screen_ms(lambda key=key: QTest.keyClick(field, key)) for key in "new word"]
        times["a split"].append(on_screen_ms(session.text_input.split))
        times["an undo"].append(on_screen_ms(session.editor.undo))
        session.text_input.finish()
    for name, own in times.items():
        yield Figure(f"{hours} hours: {name}, median", statistics.median(own), "ms", limit)
    with StallMeter() as stall:
        session.save_status.save_now()
        wait_until(lambda: session.save_status.state.phase == "saved")
        settle(window)
    yield Figure(f"{hours} hours: longest stall while saving", stall.longest_ms, "ms", 100)


def run(folder: Path) -> Iterator[Figure]:
    for hours in LIMITS_MS:
        with shown_window(folder) as window:
            window.session.router.open_paths([write_whisper_dump(folder / f"{hours}.json", hours)])
            settle(window)
            yield from _edits(window, hours)
