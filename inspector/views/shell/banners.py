"""The one banner, for the notices that need the user."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QFrame, QLabel, QPushButton, QWidget

from inspector.viewmodels.common.navigation import Navigation
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.views.common import dialogs
from inspector.views.common.theme import THEME, icon
from inspector.views.common.widgets import button, column, icon_button, label, row


class Banners(QWidget):
    """Shows the most urgent notice. Any others wait behind it, and a button brings them forward in turn."""

    left = Signal()  # the keyboard should go back to the page

    def __init__(self, notices: Notices, navigation: Navigation) -> None:
        super().__init__()
        self._notices = notices
        self._navigation = navigation
        self._column = column()
        self.setLayout(self._column)
        self._listed: dict[str, Notice] = {}
        self._key: str | None = None  # of the one that is shown
        self.banner: Banner | None = None
        for signal in (notices.changed, navigation.changed):
            signal.connect(self._follow)
        THEME.changed.connect(self._rebuild)

    def take_focus(self) -> None:
        """Or, if the banner has it already, go on to the next notice."""
        if self._has_focus():
            self.show_next()
        elif self.banner:
            self.banner.take_focus()

    def show_next(self) -> None:
        keys = list(self._listed)
        if self._key:
            self._key = keys[(keys.index(self._key) + 1) % len(keys)]
            self._rebuild()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focus = QApplication.focusWidget()
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(focus, QAbstractButton):
            focus.click()
        else:
            super().keyPressEvent(event)

    def _has_focus(self) -> bool:
        focus = QApplication.focusWidget()
        return focus is not None and self.isAncestorOf(focus)

    def _follow(self) -> None:
        listed = {key: self._notices.by_key[key] for key in self._notices.pressing(self._navigation.page)}
        if listed != self._listed:
            self._listed = listed
            self._key = next(iter(listed), None)
            self._rebuild()

    def _rebuild(self) -> None:
        had_focus = self._has_focus()
        if self.banner:
            self.banner.hide()
            self.banner.deleteLater()
            self.banner = None
        if self._key:
            self.banner = Banner(self._listed[self._key], partial(self._notices.dismiss, self._key), self._pager())
            self._column.addWidget(self.banner)
            self.banner.show()
        if had_focus and self.banner:
            self.banner.take_focus()
        elif had_focus:
            self.left.emit()

    def _pager(self) -> QPushButton | None:
        if len(self._listed) < 2 or not self._key:
            return None
        keys = list(self._listed)
        text = self.tr("Notice {} of {}  ›").format(keys.index(self._key) + 1, len(keys))
        others = "\n\n".join(notice.lines[0] for key, notice in self._listed.items() if key != self._key)
        pager = button(text, self.show_next, others, style="primary")
        pager.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return pager


class Banner(QFrame):
    """One notice, with a button for each of its offers and one that closes it."""

    def __init__(self, notice: Notice, dismiss: Callable[[], object], pager: QPushButton | None) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setProperty("level", notice.level)
        sign = QLabel()
        ink = {"info": "accent", "warning": "warning", "error": "alert"}[notice.level]
        sign.setPixmap(icon(notice.level, ink).pixmap(18, 18))
        sign.setAccessibleName(notice.level)
        self.message = label(notice.lines[0], wrap=True)
        self.buttons: list[QPushButton] = [button(text, act) for text, act in notice.offers]
        if len(notice.lines) > 1:
            show_all = partial(dialogs.show_lines, self, self.tr("Details"), notice.lines)
            self.buttons.append(button(notice.more or self.tr("{:,} more…").format(len(notice.lines) - 1), show_all))
        close = icon_button("close", self.tr("Dismiss"), dismiss)
        close.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.pager = pager
        self._controls = [*self.buttons, *([pager] if pager else []), close]
        for control in self._controls:
            control.setAccessibleDescription(notice.lines[0])
        self.setLayout(row(sign, self.message, *self._controls, margins=(12, 3, 6, 3), stretch=self.message))

    def take_focus(self) -> None:
        self._controls[0].setFocus(Qt.FocusReason.TabFocusReason)
