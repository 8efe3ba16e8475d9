"""One replacement in a corpus, the offer after a correction, and searching every tier."""

import shutil

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

import inspector
from inspector.backend.base import bundled
from inspector.backend.storage.open_review import OpenRequest
from inspector.viewmodels.corpus.search import MATCH, TIER
from inspector.viewmodels.replacing.proposals import CHANGE, FILE
from inspector.viewmodels.review.search_model import TIER_COLUMN
from tests.support import written
from tests.tiered import story_with_sounds

SAID = "Kusko kuskota Kusko"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "field"
    for name in "abc":
        written(folder, f"{name}.ctm", f"{name} 1 2 1 Kusko\n{name} 1 3 1 kuskota\n{name} 1 4 1 Kusko\n")
    written(folder, "broken.json", "{")
    shutil.copyfile(bundled.resource("demo", "audio.flac"), folder / "b.flac")
    return folder


def on_disk(folder):
    return [inspector.open_review(folder / f"{name}.ctm").transcript.segments.text(0) for name in "abc"]


def shown(user):
    return user.session.review.transcript.segments.text(0)


def to_the_concordance(user):
    user.window.commands["page_corpus"].trigger()
    user.wait()
    user.press("Ctrl+H")
    return user.window.corpus.concordance


def test_a_corpus_is_ticked_through_replaced_and_undone_after_a_restart(user, folder, monkeypatch, qtmodeltester):
    heard = []
    monkeypatch.setattr(
        user.session.audition.output, "start", lambda source, passage: heard.append((source.recording.path, passage))
    )
    user.drop(folder)
    user.drop(folder / "a.ctm")
    pane = to_the_concordance(user)
    user.type(pane.box.field, "Kusko")
    user.press("Return")
    user.type(pane.replacement, "Qusqu")
    user.press("Return")
    changes = pane.changes
    assert (changes.status.text(), changes.details.text()) == ("6 of 6 ticked, in 3 recordings", "1 warning…")
    assert user.column(changes.table, CHANGE)[0] == "Kusko → Qusqu kuskota Kusko"
    user.press("Down", "Down", "Down", "Space", "Down", "Space")
    assert [(path.name, passage.start, passage.end) for path, passage in heard][2:4] == [
        ("b.flac", 3_000_000, 6_000_000),
        ("b.flac", 1_000_000, 4_000_000),  # the folder's only recording
    ]
    box = changes.table.visualRect(changes.table.model().index(5, FILE))
    user.click(changes.table.viewport(), QPoint(box.left() + 12, box.center().y()))
    qtmodeltester.check(changes.table.model())

    user.click(changes.apply)
    assert (shown(user), user.banners()) == ("Qusqu kuskota Qusqu", ["Made 3 changes in 2 files."])
    assert on_disk(folder) == ["Qusqu kuskota Qusqu", "Qusqu kuskota Kusko", SAID]
    assert changes.status.text() == "0 of 3 ticked, in 2 recordings"
    user.click(pane.replacing)
    assert user.column(pane.table, MATCH) == ["Kusko"] * 3

    user.window.close()
    user.start()
    user.drop(folder)
    user.drop(folder / "a.ctm")
    user.click_item(1, "kuskota")
    user.qtbot.keyClicks(QApplication.focusWidget(), "x")
    pane = to_the_concordance(user)
    assert pane.undo.text() == "Undo “Kusko” → “Qusqu”"
    pane.undo.click()
    user.session.opener.open(OpenRequest(folder / "b.ctm"))  # it waits, so that it is not shown as it was
    user.qtbot.waitUntil(lambda: user.session.review.transcript.path.name == "b.ctm", timeout=60_000)
    assert (shown(user), on_disk(folder)) == (SAID, ["Kusko x Kusko", SAID, SAID])
    user.window.close()
    assert sorted(path.name for path in folder.glob("*.review*")) == ["a.review.json", "b.review.json"]


def test_a_correction_offers_the_other_places_and_changes_none_unasked(user, folder):
    with inspector.open_review(folder / "c.ctm") as review:
        review.set_text(0, "Kusko Kusko Kusko")
    user.drop(folder)
    user.drop(folder / "a.ctm")
    page = user.window.review
    user.click_item(1, "Kusko")
    for letter in "Qusqu":
        user.qtbot.keyClicks(QApplication.focusWidget(), letter)
    assert not page.elsewhere.link.isVisible()
    user.qtbot.keyClick(QApplication.focusWidget(), "\r")
    before = QApplication.focusWidget(), page.side.currentWidget()
    user.wait()
    assert (QApplication.focusWidget(), page.side.currentWidget()) == before
    assert page.elsewhere.link.text() == "The same in 5 other places…"  # and not the one that a person typed
    assert (shown(user), (folder / "b.review.json").exists()) == ("Qusqu kuskota Kusko", False)

    user.click(page.elsewhere.link)
    changes = page.elsewhere.list
    assert (user.column(changes.table, FILE), changes.apply.isEnabled()) == (list("abbcc"), False)
    user.press("Space", "Down", "Space")
    user.click(changes.apply)
    assert on_disk(folder)[:2] == ["Qusqu kuskota Qusqu", "Qusqu kuskota Kusko"]
    user.click(user.window.banners.banner.buttons[0])
    assert (shown(user), on_disk(folder)[1]) == ("Qusqu kuskota Kusko", SAID)
    user.window.review.take_focus()
    user.press("Ctrl+Z")
    assert not page.elsewhere.link.isVisible()


def test_search_and_replace_all_cover_every_tier(user, tmp_path):
    source = written(tmp_path / "field", "story.eaf", story_with_sounds())
    with inspector.open_review(source, tier="tx") as review:
        review.set_note(1, "ft", "quelle river")
    user.drop(source)
    user.press("Ctrl+H")
    pane = user.window.review.search
    user.type(pane.box.field, "river")
    assert user.column(pane.results, TIER_COLUMN) == ["", "ft", "sounds"]
    user.click_cell(pane.results, 2, 1)
    assert user.selected == "a river"
    user.click(pane.only_speech)
    assert pane.status.text() == "1 match"
    user.click(pane.only_speech)
    user.type(pane.replacement, "mayu")
    user.click(pane.replace_all)
    assert (shown(user), user.session.review.transcript.note(1, "ft")) == ("the mayu rose", "quelle mayu")
    assert pane.status.text() == "Replaced 2 matches · 1 on tiers that cannot be changed here"
    assert user.column(pane.results, TIER_COLUMN) == ["sounds"]

    user.drop(source.parent)
    user.press("Ctrl+F")
    concordance = user.window.corpus.concordance
    user.type(concordance.box.field, "mayu")
    user.press("Return")
    assert user.column(concordance.table, TIER) == ["", "ft"]
    user.press("Down", "Return")
    assert user.selected == "which year"
