"""Makes the manual's pictures from the demo. Run it through dev.py."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from inspector.app import Launch, build_window
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.common.preferences import Preferences
from inspector.views.common.theme import THEME
from inspector.views.shell.main_window import MainWindow
from layout import ROOT

IMAGES = ROOT / "docs" / "images"
OTHER_TOKENIZERS = ("FacebookAI/xlm-roberta-base", "facebook/wav2vec2-base-960h")


def settle(window: MainWindow) -> None:
    session, loop, timer = window.session, QEventLoop(), QTimer(interval=300)
    checker = session.findings.checker
    timer.timeout.connect(lambda: loop.quit() if session.jobs.is_idle and not checker.is_checking else None)
    timer.start()
    loop.exec()
    if failure := session.notices.by_key.get("error"):
        raise SystemExit(failure.lines[0])


def save(window: MainWindow, name: str) -> None:
    settle(window)
    window.grab().save(str(IMAGES / f"{name}.png"))
    print(IMAGES / f"{name}.png")


def photograph(window: MainWindow) -> None:
    session = window.session
    settle(window)
    session.findings.step(1)
    session.player.stop()
    session.review.viewport.show(19.3 * SECOND, 25.8 * SECOND)
    settle(window)
    session.notices.dismiss("demo", "silence")
    save(window, "review")
    session.links.encode("Quechua tʼanta")
    save(window, "encode")
    session.navigation.show("fit")
    for name in OTHER_TOKENIZERS:
        session.tokenizer_choice.add(name)
        settle(window)
    save(window, "fit")


def main() -> None:
    application = QApplication([])
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TOKEN_INSPECTOR_DATA"] = scratch  # or your own corrections to the demo would show
        window = build_window(Preferences(Path(scratch, "settings.ini")), Launch([], demo=True))
        THEME.set_mode("light")
        window.resize(1280, 760)
        window.show()
        try:
            photograph(window)
        finally:
            window.close()
    application.quit()


if __name__ == "__main__":
    main()
