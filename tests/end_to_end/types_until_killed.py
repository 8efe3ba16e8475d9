"""Run by test_kills.py: types into a transcript without end, and prints each length that the window calls saved."""

import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from inspector.app import Launch, build_window
from inspector.backend.storage import autosave
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.review.text_input import Field

KEYS = "0123456789"


def main(path):
    autosave.GATHER_S = autosave.IDLE_S = 0  # so that most moments fall inside a write
    application = QApplication([])
    window = build_window(Preferences(path.with_name("settings.ini")), Launch([path]))
    session, timer = window.session, QTimer(interval=15)

    def press():
        if not session.text_input.field:
            session.text_input.start_at(Field(0))
        typed = len(session.text_input.text)
        if session.save_status.state.phase == "saved":
            print(typed, flush=True)
        QTest.keyClick(window.review.transcript.field, KEYS[typed % len(KEYS)])

    timer.timeout.connect(press)
    session.review.opened.connect(timer.start)
    window.show()
    application.exec()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
