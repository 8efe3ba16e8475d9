"""The real window, for benchmarks to drive."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtWidgets import QApplication

from inspector.app import SCREENSHOT_SIZE, Launch, build_window
from inspector.viewmodels.common.preferences import Preferences
from inspector.views.shell.main_window import MainWindow
from tests.benchmarks.measure import wait_until


@contextmanager
def shown_window(folder: Path) -> Iterator[MainWindow]:
    application = QApplication.instance() or QApplication([])
    window = build_window(Preferences(folder / "settings.ini"), Launch([]))
    window.resize(*SCREENSHOT_SIZE)
    gc.freeze()  # as the program does, or a full collection would walk every module and count as a stall
    window.show()
    application.processEvents()
    try:
        yield window
    finally:
        window.session.close()
        gc.unfreeze()


def settle(window: MainWindow) -> None:
    """Until the background work is done and painted. A failure must not pass for a quick result."""
    wait_until(lambda: window.session.jobs.is_idle)
    QApplication.processEvents()
    if failure := window.session.notices.by_key.get("error"):
        raise RuntimeError(failure.lines[0])
