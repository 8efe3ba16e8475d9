from itertools import product
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import (
    QDialog,
    QMenu,
)

from inspector.backend.base import licences
from inspector.viewmodels.common.navigation import PAGES
from inspector.views.common.theme import DARK, LIGHT, THEME
from inspector.views.common.widgets import FactTree, Table
from inspector.views.shell.about import AboutDialog
from inspector.views.shell.command_ids import CommandId
from tests.end_to_end.reach import faults_of, faults_of_dialog
from tests.support import written

DIALOGS = [
    *(
        ("review", each)
        for each in (CommandId.EXPORT, CommandId.LANES, CommandId.SPECTROGRAM_SETTINGS, CommandId.GO_TO)
    ),
    *(("review", each) for each in (CommandId.FINDING_SETTINGS, CommandId.CHOOSE_MODEL, CommandId.ADD_TIER)),
    *(("review", each) for each in (CommandId.KEYS, CommandId.MANUAL, CommandId.ABOUT)),
    *(("corpus", each) for each in (CommandId.CORPUS_SETTINGS, CommandId.EXPORT_DATASET)),
]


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
    review = user.window.review
    panes = [*user.window.findChildren(Table), *user.window.findChildren(FactTree), user.window.fit.verdicts]
    usual = user.window.font().pointSizeF()
    assert [each.accessibleName() for each in panes if each.font().pointSizeF() < usual * 1.25] == []
    assert (
        review.findings.queue.verticalHeader().defaultSectionSize() > 2 * review.findings.queue.fontMetrics().height()
    )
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


def test_every_page_and_dialog_has_named_controls_in_reach_of_the_keys_and_fits_a_small_screen(user, talk, tmp_path):
    faults = []
    user.session.router.open_paths([written(tmp_path, "other.ctm", "r 1 0 1 ta\n").parent])
    user.wait()
    user.session.comparer.open_other(tmp_path / "other.ctm")
    for page in PAGES:
        user.session.navigation.show(page)
        user.wait()
        if page == "vocabulary":
            user.click_cell(user.window.vocabulary.table, 0)
        needed = user.window.minimumSizeHint()
        assert (needed.width() <= 1280, needed.height() <= 660) == (True, True), page
        faults += [f"{page}: {fault}" for fault in faults_of(user, user.window)]
    for page, command in DIALOGS:
        user.session.navigation.show(page)
        user.window.commands[command].trigger()
        user.wait()
        [dialog] = filter(QDialog.isVisible, user.window.findChildren(QDialog))
        faults += [f"{command}: {fault}" for fault in faults_of_dialog(user, dialog)]
        dialog.close()
        user.refocus()
    assert not faults, "\n".join(dict.fromkeys(faults))


def test_every_menu_fits_a_small_screen_and_has_a_letter_for_each_entry(user):
    bar = user.window.menuBar()
    for menu in (bar, *(each for each in bar.findChildren(QMenu) if each.menuAction() in bar.actions())):
        letters = [each.text().partition("&")[2][:1].lower() for each in menu.actions() if not each.isSeparator()]
        assert "" not in letters
        assert len(set(letters)) == len(letters), sorted(letters)
        assert menu.sizeHint().height() <= 640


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
