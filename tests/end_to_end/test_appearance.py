from itertools import product
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QTabBar,
    QTabWidget,
    QWidget,
)

from inspector.backend.base import licences
from inspector.viewmodels.common.navigation import PAGES
from inspector.views.common.theme import DARK, LIGHT, THEME
from inspector.views.shell.about import AboutDialog
from tests.support import written

BY_SECTION = QHeaderView, QTabBar  # a screen reader is given the titles of their parts


@pytest.fixture
def talk(user, tmp_path):
    user.drop(written(tmp_path, "talk.ctm", "r 1 0 1 <tʰa>\nr 1 1 1 two\n"))
    yield
    THEME.text_family, THEME.text_scale = "", 1.0


def test_the_text_size_acts_at_once_and_is_remembered(user, talk):
    before = user.window.review.transcript.rowHeight(0)
    user.press("Alt+=", "Alt+=")
    larger = user.window.review.transcript.rowHeight(0)
    assert larger > before
    user.window.close()
    THEME.text_scale = 1.0
    user.start()
    user.drop(user.folder / "talk.ctm")
    assert user.window.review.transcript.rowHeight(0) == larger


def test_the_timeline_is_saved_as_a_figure(user, talk, tmp_path):
    for name in ("figure.png", "figure.svg"):
        user.window.commands["figure"].trigger()
        user.answer(tmp_path / name)
    assert QImage(str(tmp_path / "figure.png")).width() == 3 * user.window.review.figure().width()
    assert "<tʰa>" in [each.text for each in ElementTree.parse(tmp_path / "figure.svg").iter()]


def test_about_has_a_licence_text_for_every_part(user):
    user.window.commands["about"].trigger()
    dialog = user.window.findChild(AboutDialog)
    assert "Permission is hereby granted" in dialog.text.toPlainText()
    assert [each.name for each in licences.notices() if not (each.licence and each.text)] == []
    dialog.close()


def unnamed_controls(window):
    for each in filter(QWidget.isVisible, window.findChildren(QWidget)):
        is_part = isinstance(each.parent(), QComboBox | QAbstractSpinBox | QLineEdit) or isinstance(each, BY_SECTION)
        takes_keys = each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy()
        name = each.accessibleName() or (isinstance(each, QAbstractButton) and each.text())
        if (takes_keys or isinstance(each, QAbstractButton | QAbstractItemView)) and not (is_part or name):
            yield f"{each.metaObject().className()} in {each.parent().metaObject().className()}"


def test_every_control_has_a_name_and_every_page_fits_a_small_screen(user, talk):
    for page in PAGES:
        user.session.navigation.show(page)
        user.wait()
        needed = user.window.minimumSizeHint()
        assert (needed.width() <= 1280, needed.height() <= 660) == (True, True), page
        for tabs in user.window.pages.currentWidget().findChildren(QTabWidget) or [QTabWidget()]:
            for tab in range(max(tabs.count(), 1)):
                tabs.setCurrentIndex(tab)
                assert not (found := list(unnamed_controls(user.window))), f"{page}: {found}"


def luminance(colour):
    linear = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in colour.getRgbF()[:3]]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks_for(theme):
    inks = theme.text, theme.muted, theme.accent, theme.warning, theme.alert, theme.good
    fills = theme.selected, theme.unsure, theme.alert_fill, theme.added_fill, theme.item, *theme.tints
    pairs = [*product(inks, (theme.window, theme.base)), *product([theme.text], fills), ("#fff", theme.accent_fill)]
    levels = {pair: sorted(luminance(QColor(each)) for each in pair) for pair in pairs}
    assert [pair for pair, (dark, light) in levels.items() if light / dark < 4.5] == []
