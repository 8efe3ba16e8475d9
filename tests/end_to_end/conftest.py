import sys

import pytest
from PySide6 import __version_info__
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QFont, QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog

from inspector.app import Launch, build_window
from inspector.backend.base import worker
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.common.system_keys import on_this_system
from tests.end_to_end.quick_workers import ForkingContext

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
# Entering takes only whole pixels in older versions of Qt, and deprecates them in newer ones.
DROP_AT = QPointF(300, 300) if __version_info__ >= (6, 12) else QPoint(300, 300)


class User:
    """Drives the real window with clicks and keys, and waits for what each one starts."""

    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder
        self.start()

    def start(self, resumes=False):
        self.window = build_window(Preferences(self.folder / "settings.ini"), Launch([], resumes=resumes))
        self.session = self.window.session
        self.qtbot.addWidget(self.window)
        self.window.resize(1280, 720)
        self.window.show()
        self.refocus()

    def refocus(self):
        with self.qtbot.waitActive(self.window):
            self.window.activateWindow()

    def wait(self):
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: self.session.jobs.is_idle, timeout=60_000)
        QApplication.processEvents()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(DROP_AT, Qt.DropAction.CopyAction, data, LEFT, NONE))
        self.wait()

    def click(self, widget, point=None, modifier=NONE):
        assert widget.isVisible()
        self.qtbot.mouseClick(
            widget, LEFT, modifier, point or QPoint(min(8, widget.width() // 2), widget.height() // 2)
        )
        self.wait()

    def click_cell(self, view, row, column=0, twice=False):
        point = view.visualRect(view.model().index(row, column)).center()
        self.click(view.viewport(), point)
        if twice:
            self.qtbot.mouseDClick(view.viewport(), LEFT, NONE, point)
            self.wait()

    def point_of(self, lane, text):
        """Where an item stands on the timeline, once it has been scrolled into view."""
        view = self.window.review.timeline.lanes
        found = view.model.lanes[lane]
        place = [view.model.tier(found).text(row) for row in found.rows].index(text)
        middle = (found.start[place] + found.end[place]) // 2
        self.session.review.viewport.centre(middle)
        return QPoint(int(view.scale.x(middle)), view.lane_area(lane).center().y())

    def click_item(self, lane, text, modifier=NONE):
        self.click(self.window.review.timeline.lanes, self.point_of(lane, text), modifier)

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(on_this_system(key))[0]
            self.qtbot.keyClick(
                QApplication.focusWidget() or self.window, combination.key(), combination.keyboardModifiers()
            )
            self.wait()

    def type(self, widget, text):
        widget.setFocus()
        self.press("Ctrl+A", "Del")
        if text.isascii() and len(text) < 100:
            self.qtbot.keyClicks(widget, text)
        else:
            QApplication.clipboard().setText(text)
            self.press("Ctrl+V")
        self.wait()

    def choose(self, box, text):
        row = box.findText(text, Qt.MatchFlag.MatchContains)
        assert row >= 0
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(row, 0))
        self.qtbot.keyClick(box.view(), Qt.Key.Key_Return)
        self.wait()
        self.refocus()

    def answer(self, text):
        dialog = next(
            each
            for each in QApplication.topLevelWidgets()
            if isinstance(each, QFileDialog | QInputDialog) and each.isVisible()
        )
        if isinstance(dialog, QFileDialog):
            dialog.findChild(object, "fileNameEdit").setText(str(text))
        else:
            dialog.setTextValue(text)
        dialog.accept()
        self.wait()
        self.refocus()

    def banners(self):
        """Every notice of this page, whether in the banner, behind it or in the status bar. News comes last."""
        notices = self.session.notices.on_page(self.session.navigation.page)
        return [notices[key].lines[0] for key in sorted(notices, key=lambda key: key == "done")]

    def accept_offer(self, text):
        """Pages through the notices until one has such a button."""
        for _ in self.banners():
            banner = self.window.banners.banner
            if found := [each for each in banner.buttons if text in each.text()]:
                return self.click(found[0])
            self.click(banner.pager)
        pytest.fail(f"nothing offers {text}")

    def column(self, view, column):
        return [view.model().index(row, column).data() for row in range(min(view.model().rowCount(), 50))]

    def facts(self, tree):
        model = tree.model()
        sections = (model.item(row) for row in range(model.rowCount()))
        return {
            each.text(): [(each.child(at, 0).text(), each.child(at, 1).text()) for at in range(each.rowCount())]
            for each in sections
        }

    @property
    def selected(self):
        return self.session.review.selected_text()


@pytest.fixture(autouse=True, scope="session")
def usual_font(qapp):
    """Off screen on Windows, Qt would take the first font in the folder, whose lines may be much taller."""
    if sys.platform == "win32":
        qapp.setFont(QFont(["Segoe UI", "Noto Sans"], 9))


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    if sys.platform == "linux":
        monkeypatch.setattr(worker, "_CONTEXT", ForkingContext())
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if not QApplication.allWidgets():  # only then can the sheet go safely; a window is built much faster without it
        QApplication.instance().setStyleSheet("")
    driver = User(qtbot, tmp_path)
    yield driver
    driver.window.close()
    QApplication.clipboard().clear()
