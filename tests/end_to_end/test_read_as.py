"""Choosing in the window how a file or a folder is read."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from inspector.viewmodels.corpus.recordings import NOTE, WORDS
from inspector.views.shell.command_ids import SubmenuId
from tests.support import written
from tests.tiered import PAID, SPOKEN, TRANSLATED, corrected_earlier, story


def pick(user, menu, *titles):
    """Click through a menu and its submenus."""
    menu.popup(user.window.mapToGlobal(QPoint(40, 0)))
    for title in titles:
        action = next(each for each in menu.actions() if each.text().replace("&&", "+").replace("&", "") == title)
        user.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        if submenu := next((each for each in menu.findChildren(QMenu) if each.menuAction() == action), None):
            menu = submenu
            user.qtbot.waitUntil(menu.isVisible)
    user.wait()
    user.refocus()


def lines(user):
    return user.session.review.transcript.segments.texts()


def restart(user, path):
    user.window.close()
    user.start()
    user.drop(path)


def test_a_format_is_chosen_from_the_banner_changed_in_the_menu_and_remembered(user, tmp_path):
    source = written(tmp_path / "field", "paid.txt", PAID)
    user.drop(source)
    assert "--" not in user.banners()[0]
    user.accept_offer("Read as NIST CTM")
    assert lines(user) == ["then", "more"]
    pick(user, user.window.commands.menus[SubmenuId.READ_AS], "Format", "Plain text")
    restart(user, source)
    assert lines(user) == PAID.splitlines()
    assert list(source.parent.iterdir()) == [source]


def test_tiers_are_chosen_by_type_for_a_file_and_without_their_speaker_for_a_corpus(user, tmp_path):
    source = written(tmp_path / "field", "a.eaf", story())
    written(source.parent, "lacking.eaf", story("fte"))
    written(source.parent, "plain.txt", "one two")
    user.drop(source)
    pick(user, user.window.review.file.tiers.choices, "free + easy")
    assert lines(user) == TRANSLATED
    pick(user, user.window.review.file.tiers.choices, "Automatic")
    assert lines(user) == SPOKEN
    pick(user, user.window.review.file.tiers.choices, "ft@Ana")
    assert lines(user) == [TRANSLATED[0], SPOKEN[1]]

    user.drop(source.parent)
    pick(user, user.window.corpus.read_as.choices, "Speech", "tx")
    pick(user, user.window.corpus.read_as.choices, "Speech", "ft")
    user.click_cell(user.window.corpus.table, 0, twice=True)
    assert lines(user) == TRANSLATED
    restart(user, source.parent)
    page = user.window.corpus
    assert page.read_as.text() == "Read as: ft"
    assert user.column(page.table, WORDS) == ["5", "5", "2"]
    assert ["no tier “ft”" in note for note in user.column(page.table, NOTE)] == [False, True, False]
    assert [page.table.model().tone(row, NOTE) for row in range(3)] == ["muted", "warning", "muted"]


def test_every_tier_of_a_corpus_can_be_chosen(user, tmp_path):
    for number in range(10, 23):
        written(tmp_path / "field", f"{number}.eaf", story(f"ft{number}"))
    written(tmp_path / "field", "empty.json", "{}")
    user.drop(tmp_path / "field")
    page = user.window.corpus
    pick(user, page.read_as.choices, "Speech", "All 28", "ft22@Ana – tx@Ben", "ft22@Ben")
    assert page.read_as.text() == "Read as: ft22@Ben"
    assert user.column(page.table, WORDS)[12] == "2"
    assert page.table.model().tone(13, NOTE) == "alert"


def test_compare_chooses_the_other_files_format_and_tiers(user, tmp_path):
    user.drop(written(tmp_path, "mine.txt", " ".join(TRANSLATED)))
    user.session.navigation.show("compare")
    page = user.window.compare
    user.drop(written(tmp_path, "paid.txt", PAID))
    user.accept_offer("Read as Plain text")
    assert "Of 10 words" in page.summary.counts.text()
    user.drop(written(tmp_path, "a.eaf", story()))
    assert page.summary.figures[0][0].text() == "100.0%"
    pick(user, page.read_as.choices, "Speech", "ft")
    assert (page.summary.figures[0][0].text(), page.read_as.text()) == ("0.0%", "Read as: ft")


def test_the_new_reading_is_offered_and_then_used_everywhere_until_the_old_is_chosen(user, tmp_path):
    source = corrected_earlier(tmp_path / "field", "zoom.vtt")
    user.drop(source)
    assert lines(user)[:2] == ["Ñuqa corrected", "Ben Moss: which year"]
    user.accept_offer("Open the new reading")
    assert lines(user)[:2] == SPOKEN
    assert ["other corrections in zoom.review.json" in each for each in user.banners()] == [True]

    restart(user, source.parent)
    table = user.window.corpus.table
    assert user.column(table, WORDS) == ["11"]
    assert "zoom.review.json" in user.column(table, NOTE)[0]
    user.drop(written(tmp_path, "mine.txt", "the river rose which year before the harvest I remember that"))
    user.session.navigation.show("compare")
    user.drop(source)
    assert user.window.compare.summary.figures[0][0].text() == "0.0%"

    user.session.navigation.show("review")
    user.drop(source)
    user.accept_offer("Open those")
    user.accept_offer("Use these from now on")
    user.drop(source)
    assert lines(user)[0] == "Ñuqa corrected"


def test_a_file_that_now_needs_a_format_opens_as_it_was_corrected_and_offers_them(user, tmp_path):
    user.drop(corrected_earlier(tmp_path / "field", "paid.txt"))
    assert lines(user)[0] == "Ñuqa corrected"
    user.accept_offer("Read as Plain text")
    assert lines(user) == PAID.splitlines()
    assert "paid.review.json" in user.banners()[0]
