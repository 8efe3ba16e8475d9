"""The one place that wires the window together."""

import gc
import signal
import sys
import tempfile
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, cast

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.faults import UnexpectedError
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.viewmodels.common.navigation import Page
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.session import Session
from inspector.views.common.theme import THEME, icon
from inspector.views.shell.appearance import restore_appearance
from inspector.views.shell.main_window import MainWindow

SCREENSHOT_SIZE = (1400, 860)
_SCREENSHOT_QUALITY = 80  # a PNG loses nothing by it, and is written in half the time


class Launch(NamedTuple):
    """What the command line asks the window to open and show."""

    paths: list[Path]
    tokenizer: str | None = None
    choice: ReadingChoice = NO_CHOICE
    demo: bool = False
    page: str | None = None  # one of PAGES, as the command line has checked
    screenshot: Path | None = None
    audio: Path | None = None
    resumes: bool = False  # what was open when the window last closed comes back, where nothing else is named


def build_window(preferences: Preferences, launch: Launch) -> MainWindow:
    """A window that is not shown yet, but is already opening what `launch` names."""
    session = Session(preferences)
    # First, so that the worker starts up while the window is being built.
    if launch.demo and not launch.paths:
        session.opener.open_demo()
    if launch.paths or launch.tokenizer:
        session.router.open_paths(launch.paths, launch.tokenizer, launch.choice)
    if launch.audio:
        session.sound.attach(launch.audio.absolute())
    if launch.resumes and not (launch.paths or launch.demo or launch.tokenizer or launch.audio):
        session.resume.restore_files()
    with THEME.sheet_held_back():
        restore_appearance(preferences)
        window = MainWindow(session)
    window.setWindowIcon(icon("app"))
    if launch.resumes:
        session.resume.restore_tokenizers()
    if launch.page:
        session.navigation.show(cast(Page, launch.page))
    return window


class _Application(QApplication):
    """On macOS, files from the Finder arrive as events, and not as arguments."""

    file_given = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_given.emit([Path(event.file())])
            return True
        return super().event(event)


def run(launch: Launch) -> None:
    """Show the window until it is closed, or save a screenshot of it."""
    application = _Application(sys.argv[:1])
    application.setApplicationName("Token Inspector")
    application.setDesktopFileName("token-inspector")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler never runs inside Qt's loop
    with tempfile.TemporaryDirectory() as scratch:
        # A screenshot neither shows nor changes what the user's own runs remember.
        window = build_window(Preferences(Path(scratch, "settings.ini") if launch.screenshot else None), launch)
        report_faults(window.session)
        application.file_given.connect(window.session.router.open_paths)
        gc.freeze()  # modules and widgets live to the end, and walking them would stall the window
        gc.set_threshold(700)  # Python's usual pace, and not a short command's
        gc.enable()
        if launch.screenshot:
            _save_screenshot(application, window, launch.screenshot)
        else:
            window.show()
            application.exec()
            gc.collect()  # or a passage that was half played keeps its resampler, which soxr reports as a leak


def report_faults(session: Session) -> None:
    """Show uncaught exceptions in a banner, since a window may have no terminal."""

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        session.messages.report(UnexpectedError.of(error))

    sys.excepthook = report


def _save_screenshot(application: QApplication, window: MainWindow, path: Path) -> None:
    session = window.session
    window.resize(*SCREENSHOT_SIZE)
    window.show()
    timer = QTimer(singleShot=True)  # so that one job's end can start the next
    timer.timeout.connect(lambda: session.jobs.is_idle and application.exit())
    session.jobs.changed.connect(timer.start)
    timer.start()
    application.exec()
    application.processEvents()
    saved = window.grab().save(str(path), quality=_SCREENSHOT_QUALITY)
    window.close()
    if not saved:
        raise InspectorError(f"{path} cannot be written. Give a name that ends in .png, in a folder that exists.")
    if failure := session.notices.by_key.get("error"):
        raise InspectorError(failure.lines[0])
