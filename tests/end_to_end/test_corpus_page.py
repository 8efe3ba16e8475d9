import shutil

import pytest
from PySide6.QtCore import QPoint

from inspector.backend.base import bundled
from inspector.viewmodels.corpus.recordings import ENGINE, LENGTH, NAME, NOTE, PROGRESS, SERIOUS
from inspector.viewmodels.corpus.search import LEFT, MATCH, RIGHT
from inspector.views.shell.export_dialog import ExportDialog
from tests.support import written


@pytest.fixture
def folder(tmp_path, whisper):
    (tmp_path / "field" / "day2").mkdir(parents=True)
    folder = tmp_path / "field"
    shutil.copyfile(bundled.DEMO, folder / "day2" / "talk.json")
    shutil.copyfile(bundled.resource("demo", "audio.flac"), folder / "day2" / "talk.flac")
    written(folder, "greeting.ctm", "a 1 1 1 مرحبا\na 1 2 1 يا\na 1 3 1 عالم\na 1 9 1 Bread\n")
    written(folder, "broken.json", "{")
    return folder


def test_a_folder_fills_sorts_and_follows_the_review(user, folder, qtmodeltester):
    user.drop(folder)
    table = user.window.corpus.table
    assert user.column(table, NAME) == ["broken", "day2/talk", "greeting"]
    assert (user.column(table, ENGINE), user.column(table, LENGTH)) == (
        ["", "openai-whisper", "ctm"],
        ["", "0:50", "0:10"],
    )
    assert "broken.json" in user.column(table, NOTE)[0]
    header = table.horizontalHeader()
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(SERIOUS) + 20, 8))
    assert (user.column(table, NAME)[0], user.column(table, SERIOUS)) == ("day2/talk", ["1", "0", ""])
    user.click_cell(table, 0)
    user.press("Return", "Ctrl+PgDown")
    assert (user.session.navigation.page, user.session.review.transcript.path.name) == ("review", "greeting.ctm")
    user.press("Ctrl+Return", "Ctrl+Return")
    user.window.commands["page_corpus"].trigger()
    user.wait()
    assert (user.column(table, PROGRESS), table.currentIndex().row()) == (["0%", "50%", ""], 1)
    qtmodeltester.check(table.model())


def test_the_work_can_be_cancelled_and_continued(user, folder):
    page = user.window.corpus
    with user.qtbot.waitSignal(user.session.corpus.table.listed):
        user.session.router.open_paths([folder])
    user.window.status.cancel.click()
    assert user.column(page.table, ENGINE) == ["", "", ""]
    user.click(page.carry_on)
    assert (user.column(page.table, ENGINE)[2], page.carry_on.isVisible()) == ("ctm", False)


def test_from_the_word_list_to_the_concordance_to_the_sound(user, folder, monkeypatch, qtmodeltester):
    played = []
    monkeypatch.setattr(user.session.player, "play_span", lambda *span, context: played.append(span))
    user.drop(folder)
    page = user.window.corpus
    user.click(page.tabs.tabBar(), page.tabs.tabBar().tabRect(2).center())
    user.type(page.words.filter, "brea")
    assert [user.column(page.words.table, at) for at in range(3)] == [["bread"], ["3"], ["2"]]
    user.click_cell(page.words.table, 0)
    user.press("Return")
    assert user.column(page.concordance.table, MATCH) == ["bread", "bread", "Bread"]
    user.press("Down", "Return")
    assert (user.selected, played) == ("bread", [user.session.review.span])
    assert user.session.review.span[0] > 22_000_000
    user.window.commands["page_corpus"].trigger()
    user.press("Ctrl+F")
    user.type(page.concordance.box.field, "يا")
    user.press("Return")
    left, right = (user.column(page.concordance.table, at)[0] for at in (LEFT, RIGHT))
    assert ("عالم" in left, "مرحبا" in right) == (True, True)
    for model in (page.words.table.model(), page.concordance.table.model()):
        qtmodeltester.check(model)


def test_everything_is_exported_at_once(user, folder, tmp_path):
    user.drop(folder)
    user.click(user.window.corpus.export)
    user.click(user.window.findChild(ExportDialog).go)
    (out := tmp_path / "out").mkdir()
    user.answer(out)
    assert sorted(path.relative_to(out).as_posix() for path in out.rglob("*.eaf")) == ["day2/talk.eaf", "greeting.eaf"]
    assert user.banners()[0].startswith(f"2 files exported to {out}. 1 could not be.")
