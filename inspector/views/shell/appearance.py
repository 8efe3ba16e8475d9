"""The user's choice of theme, font and text size, which is remembered between runs."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup, QFontDatabase
from PySide6.QtWidgets import QMenu, QWidget

from inspector.viewmodels.common.preferences import Preferences
from inspector.views.common import dialogs
from inspector.views.common.theme import THEME

SCALES = (0.8, 0.9, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0)


def restore_appearance(preferences: Preferences) -> None:
    scale = 1.0
    with suppress(ValueError):
        scale = SCALES[SCALES.index(float(preferences.text("text size")))]
    THEME.text_family = preferences.text("font")
    THEME.text_scale = scale
    THEME.set_mode(preferences.text("theme", "system"))


class Appearance(QObject):
    def __init__(self, window: QWidget, preferences: Preferences, themes: QMenu) -> None:
        super().__init__(window)
        self._window = window
        self._preferences = preferences
        group = QActionGroup(self)
        titles = {"system": self.tr("As the &system"), "light": self.tr("&Light"), "dark": self.tr("&Dark")}
        for mode, title in titles.items():
            action = themes.addAction(title, partial(self._set_theme, mode))
            action.setCheckable(True)
            action.setChecked(mode == THEME.mode)
            group.addAction(action)

    def _set_theme(self, mode: str) -> None:
        self._preferences.put("theme", mode)
        THEME.set_mode(mode)

    def _set_text(self, family: str, scale: float) -> None:
        self._preferences.put("font", family)
        self._preferences.put("text size", str(scale))
        THEME.set_text(family, scale)

    def step_text_size(self, by: int) -> None:
        at = SCALES.index(THEME.text_scale) + by
        if 0 <= at < len(SCALES):
            self._set_text(THEME.text_family, SCALES[at])

    def ask_for_font(self) -> None:
        usual = self.tr("(the system's font)")
        dialogs.ask_for_text(
            self._window,
            self.tr("Font for your language"),
            self.tr("For transcripts, tokens and tables. Charis SIL and Doulos SIL place IPA marks well."),
            lambda family: self._set_text("" if family == usual else family, THEME.text_scale),
            [usual, *QFontDatabase.families()],
            only_choices=True,
            text=THEME.text_family or usual,
        )
