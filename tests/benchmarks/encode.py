"""Typing and pasting on the Encode page."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from inspector.views.shell.main_window import MainWindow
from tests.benchmarks.measure import Figure, StallMeter, wait_until
from tests.benchmarks.texts import made_up_text, megabyte
from tests.benchmarks.window import settle, shown_window
from tests.support import WHISPER, XLMR

TYPED = "the weaving of the village"


def key_press_ms(window: MainWindow) -> float:
    """The median time from a key to its tokens, painted."""
    encoder, times = window.session.encoder, []
    for key in TYPED:
        before, started = encoder.tokens.table, time.perf_counter()
        QTest.keyClicks(window.encode.text.edit, key)
        wait_until(lambda before=before: encoder.tokens.table is not before)
        QApplication.processEvents()
        times.append((time.perf_counter() - started) * 1000)
        settle(window)
    return statistics.median(times)


def run(folder: Path) -> Iterator[Figure]:
    long_text, pasted = made_up_text(10_000), megabyte()
    with shown_window(folder) as window:
        session = window.session
        for name, title in ((WHISPER, "Whisper"), (XLMR, "XLM-R")):
            session.tokenizer_choice.add(name)
            settle(window)
            session.links.encode("tʰa kʷa ")
            settle(window)
            yield Figure(f"{title}: key press", key_press_ms(window), "ms", 50)
            session.links.encode(long_text)
            settle(window)
            yield Figure(f"{title}: key press in 10,000 characters", key_press_ms(window), "ms", 100)

            session.links.encode("")
            settle(window)
            QApplication.clipboard().setText(pasted)
            started = time.perf_counter()
            with StallMeter() as stall:
                window.encode.text.edit.paste()
                settle(window)
            assert session.encoder.tokens.table.texts == (pasted,)
            yield Figure(f"{title}: paste 1 MB", time.perf_counter() - started, "s")
            yield Figure(f"{title}: paste 1 MB, longest stall", stall.longest_ms, "ms", 100)
        QApplication.clipboard().clear()
