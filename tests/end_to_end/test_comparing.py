import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QStyleOptionViewItem

from inspector.viewmodels.compare import state
from inspector.viewmodels.compare.folders import NAME, NOTE, WER
from inspector.viewmodels.compare.tables import TEXT
from inspector.viewmodels.findings import checker
from inspector.views.common.theme import THEME
from tests.backend.analysis.findings.made import dump, segment
from tests.backend.analysis.scoring.made import ctm
from tests.support import written, written_folders

SAID, SECOND = "We eat bread.\nShe sows má maize.\nHe sows too.\n", 10**6


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(checker, "_AFTER_EDIT_MS", 10)
    monkeypatch.setattr(state, "_PAUSE_MS", 10)


@pytest.fixture
def page(user, tmp_path):
    heard = segment("We eat bread.", 0, 3), segment("She soes mà maize.", 4, 8), segment("He soes too.", 9, 12)
    user.drop(dump(tmp_path, *heard))
    user.press("Ctrl+3")
    return user.window.compare


def rates(summary):
    return [figure.text() for figure, _ in summary.figures] if summary.isVisible() else None


def click_tab(user, tabs, table):
    user.click(tabs.tabBar(), tabs.tabBar().tabRect(tabs.indexOf(table)).center())


def retype(user, text):
    """The selected word's segment, on the Review page."""
    user.press("Return")
    user.type(user.window.review.transcript.field, text)
    user.press("Return")


def disagreements(user):
    model = user.session.findings
    user.qtbot.waitUntil(lambda: not model.checker.is_checking and user.session.jobs.is_idle, timeout=60_000)
    return [model.items[row].start for row in range(model.size()) if model.items[row].kind == "disagreement"]


def test_a_reference_leads_from_rates_to_confusions_to_examples(user, page, tmp_path, monkeypatch, qtmodeltester):
    played, pane = [], page.breakdown
    monkeypatch.setattr(user.session.player, "play_span", lambda *span, context: played.append(span))
    user.click(page.offers["reference"])
    user.answer(written(tmp_path, "said.txt", SAID))
    assert (rates(page.summary), page.summary.heading.text()) == (["30.0%", "7.1%"], "talk.json against said.txt")
    assert [user.column(pane.words, at) for at in range(3)] == [["2", "1"], ["sows", "má"], ["soes", "mà"]]
    user.click_cell(pane.words, 0)
    assert user.column(pane.examples, 2) == ["She [soes] mà", "He [soes] too."]
    user.click_cell(pane.examples, 1)
    assert (user.selected, played) == ("soes", [(10 * SECOND, 11 * SECOND)])
    click_tab(user, pane.tabs, pane.marks)
    user.click_cell(pane.marks, 0)
    assert (user.column(pane.marks, 1), user.selected) == (["má"], "mà")
    user.click(page.aligned.viewport(), page.aligned.boxes(0)[1][1].center().toPoint())
    assert user.selected == "eat"
    user.press("Left")
    assert played[-1] == (10 * SECOND, 11 * SECOND)
    lanes = page.timeline.lanes
    user.click(lanes, QPoint(int(lanes.scale.x(7.5 * SECOND)), lanes.lane_area(0).center().y()))
    assert user.selected == "maize."
    user.click(page.only)
    assert user.column(page.aligned, TEXT)[0] == "Reference: She sows má maize.\nTranscript: She soes mà maize."
    for table in (page.aligned, pane.words, pane.examples):
        qtmodeltester.check(table.model())
    user.drop(written(tmp_path, "bad.json", "{"))
    assert any("bad.json" in each for each in user.banners())
    assert rates(page.summary) == ["30.0%", "7.1%"]


def test_own_corrections_and_checked_segments_are_each_one_click(user, page):
    user.click(page.offers["checked"])
    assert page.hint.text().startswith("No segment is checked yet")
    user.press("Ctrl+1")
    user.click_item(0, "She soes mà maize.")
    retype(user, "She sows mà maize.")
    user.click_item(0, "She sows mà maize.")
    user.press("Ctrl+Return", "Ctrl+3")
    assert (rates(page.summary)[0], page.summary.heading.text()[-6:]) == ("25.0%", "1 of 3")
    user.click(page.choices["corrections"])
    assert rates(page.summary)[0] == "10.0%"
    assert [user.column(page.breakdown.words, at) for at in (1, 2)] == [["sows"], ["soes"]]
    user.click(page.closer)
    assert page.offers["corrections"].isVisible()


def test_another_recognisers_disagreements_join_the_queue_until_they_are_settled(user, page, tmp_path):
    other = segment("We eat bread.", 0, 3), segment("She sows mà maize.", 4, 8), segment("He soes two.", 9, 12)
    user.click(page.offers["recogniser"])
    user.answer(dump(tmp_path, *other, name="other.json"))
    assert (rates(page.summary)[0], disagreements(user)) == ("20.0%", [5, 11])
    user.press("Right", "Return")
    assert (user.session.navigation.page, user.selected) == ("review", "soes")
    user.press("F11", "F11")
    assert user.selected == "too."
    user.press("Ctrl+Return")
    user.qtbot.waitUntil(lambda: disagreements(user) == [5], timeout=60_000)
    user.press("Ctrl+3")
    user.click(page.recast)
    assert (page.choices["reference"].isChecked(), disagreements(user)) == (True, [])


def test_two_folders_lead_to_a_file_and_back(user, tmp_path, qtmodeltester):
    written_folders(
        tmp_path,
        said={"a.txt": "One, two", "b.txt": "she sows maize", "bad.txt": "x", "lone.txt": "y"},
        heard={"a.ctm": ctm("one two"), "b.ctm": ctm("she soes maize"), "bad.json": "{"},
    )
    page, view = user.window.compare, user.window.compare.folders
    user.press("Ctrl+3")
    user.click(page.folders_offer)
    user.answer(tmp_path / "said")
    user.answer(tmp_path / "heard")
    assert [user.column(view.files, at) for at in (NAME, WER)] == [["a", "b", "bad"], ["0.0%", "33.3%", ""]]
    assert ("bad.json" in user.column(view.files, NOTE)[2], "lone.txt" in view.summary.warning.text()) == (True, True)
    assert rates(view.summary)[0] == "20.0%"
    user.click_cell(view.breakdown.words, 0)
    user.click_cell(view.breakdown.examples, 0)
    assert (page.summary.heading.text(), user.selected) == ("b.ctm against b.txt", "soes")
    user.click(page.back)
    user.click(view.punctuation)
    assert rates(view.summary)[0] == "40.0%"
    qtmodeltester.check(view.files.model())


def test_arabic_runs_leftwards_and_the_text_follows_the_chosen_size_and_font(user, tmp_path):
    (tmp_path / "said").mkdir()
    user.drop(written(tmp_path, "talk.txt", "مرحبا بالعلم"))
    user.press("Ctrl+3")
    user.drop(written(tmp_path / "said", "talk.txt", "مرحبا بالعالم"))
    page, corpus = user.window.compare, user.window.corpus
    (_, first), (_, second) = page.aligned.boxes(0)
    assert first.left() > second.left()
    assert 0 < page.aligned.columnViewportPosition(0) - first.right() < 20  # the time stands beside the first word
    assert page.summary.heading.text().replace("\\", "/") == f"{tmp_path.name}/talk.txt against said/talk.txt"
    tables = page.aligned, page.breakdown.words, corpus.table, corpus.concordance.table, corpus.words.table

    def font():
        option, table = QStyleOptionViewItem(), page.breakdown.words
        table.itemDelegateForColumn(1).initStyleOption(option, table.model().index(0, 1))
        return QFont(option.font)

    heights, size = [each.verticalHeader().defaultSectionSize() for each in tables], font().pointSizeF()
    try:
        THEME.set_text("Charis SIL", 1.5)
        assert all(each.verticalHeader().defaultSectionSize() > old for each, old in zip(tables, heights, strict=True))
        assert (font().families()[0], font().pointSizeF()) == ("Charis SIL", pytest.approx(size * 1.5))
    finally:
        THEME.set_text("", 1.0)
