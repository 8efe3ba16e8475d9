"""Notices, in banners beside the page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from inspector.viewmodels.common.navigation import Navigation
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.views.common import dialogs
from inspector.views.common.theme import THEME, icon
from inspector.views.common.widgets import button, column, icon_button, label, row


class Banners(QWidget):
    """A stack of those notices whose keys `shows` accepts, and which matter on the page in view."""

    def __init__(self, notices: Notices, navigation: Navigation, shows: Callable[[str], bool]) -> None:
        super().__init__()
        self._notices = notices
        self._navigation = navigation
        self._shows = shows
        self._column = column()
        self.setLayout(self._column)
        self.banners: list[Banner] = []
        for signal in (notices.changed, navigation.changed, THEME.changed):
            signal.connect(self._rebuild)

    def _rebuild(self) -> None:
        for banner in self.banners:
            banner.hide()
            banner.deleteLater()
        self.banners = [
            Banner(notice, partial(self._notices.dismiss, key))
            for key, notice in self._notices.by_key.items()
            if self._shows(key) and notice.page in (None, self._navigation.page)
        ]
        for banner in self.banners:
            self._column.addWidget(banner)


class Banner(QFrame):
    """One notice, with a button for each of its offers and one that closes it."""

    def __init__(self, notice: Notice, dismiss: Callable[[], object]) -> None:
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
        self.setLayout(row(sign, self.message, *self.buttons, close, margins=(12, 3, 6, 3), stretch=self.message))
