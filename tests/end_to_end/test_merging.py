"""Bringing edits back in the window: from Praat, from a colleague, from a second window and from an older reading."""

import os
import shutil

import parselmouth
import pytest
from PySide6.QtWidgets import QWidget

import inspector
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import FORMATS
from inspector.backend.scripting.review import Review
from inspector.backend.storage.open_review import OpenRequest, open_review
from inspector.viewmodels.corpus.recordings import NOTE
from inspector.views.shell.command_ids import CommandId
from tests.support import written

WORDS = 1  # the lane
LINES = ["the river rose early", "we left the village", "nobody was hurt"]


def subtitles(lines):
    return "".join(
        f"{at + 1}\n00:00:0{2 * at},000 --> 00:00:0{2 * at + 1},500\n{line}\n\n" for at, line in enumerate(lines)
    )


@pytest.fixture
def talk(tmp_path):
    return written(tmp_path / "field", "talk.srt", subtitles(LINES))


def lines(user):
    return user.session.review.transcript.segments.texts()


def said(user):
    return " ".join(user.banners())


def retype(user, word, text):
    user.click_item(WORDS, word)
    user.qtbot.keyClicks(user.window.focusWidget(), text)
    user.press("Esc")


def run(user, command):
    user.window.commands[command].trigger()
    user.wait()


def export(user, path):
    """As the dialogs do, once they have their answers."""
    user.session.exporter.export(path, FORMATS["textgrid"], ExportOptions())
    user.wait()


def in_praat(path, texts):
    """Praat opens the file, retypes some utterances by their old text, and saves it."""
    call = parselmouth.praat.call
    grid = parselmouth.read(str(path))
    for interval in range(1, call(grid, "Get number of intervals", 1) + 1):
        if new := texts.get(call(grid, "Get label of interval", 1, interval)):
            call(grid, "Set interval text", 1, interval, new)
    grid.save(str(path))


def come_back(user):
    """From another program's window."""
    other = QWidget()
    user.qtbot.addWidget(other)
    other.show()
    with user.qtbot.waitActive(other):
        other.activateWindow()
    user.refocus()
    other.close()
    user.wait()


def restart(user, path):
    user.window.close()
    user.start()
    user.drop(path)


def corrected(source, author, texts):
    with inspector.open_review(source, author) as review:
        for segment, text in texts.items():
            review.set_text(segment, text)
    return review.path


def second_window(user, source):
    """Ana's, which shares the first one's settings."""
    return Review(open_review(OpenRequest(source, store=user.session.preferences.store, author="Ana")))


def test_the_loop_through_praat(user, talk):
    grid = talk.with_suffix(".TextGrid")
    user.drop(talk)
    export(user, grid)
    in_praat(grid, {})
    os.utime(grid, (2e9, 2e9))
    come_back(user)
    assert "changed" not in said(user)

    in_praat(grid, {LINES[0]: "the river rose late", LINES[1]: "we left the <b>town"})
    come_back(user)
    news = "talk.TextGrid was changed elsewhere: the text of 2 segments."
    assert news in user.banners()
    retype(user, "river", "lake")
    retype(user, "village", "valley")
    assert news in user.banners()
    restart(user, talk)
    assert news in user.banners()

    before = grid.read_bytes()
    export(user, grid)
    assert f"Not exported yet. {news}" in said(user)
    user.accept_offer("Merge, then export")
    assert lines(user) == ["the lake rose late", "we left the valley", LINES[2]]
    assert "1 conflict to settle. Nothing was exported" in said(user)
    assert "changed elsewhere" not in said(user)
    assert grid.read_bytes() == before

    user.press("Ctrl+Z")
    assert lines(user) == ["the lake rose early", "we left the valley", LINES[2]]
    pane = user.window.review.findings
    assert not pane.conflicts_line.isVisible()
    user.accept_offer("Merge the changes")

    restart(user, talk.parent)
    assert any(note.startswith("1 conflict to settle.") for note in user.column(user.window.corpus.table, NOTE))
    user.drop(talk)
    assert "changed elsewhere" not in said(user)
    pane = user.window.review.findings
    assert pane.conflicts_line.count.text() == "1 conflict to settle"
    user.press("F11")
    assert user.selected == "valley"
    assert pane.conflict.isVisible()
    assert ">valley</b>" in pane.conflict.mine.text()
    assert ">&lt;b&gt;town</b>" in pane.conflict.theirs.text()
    user.press("Ctrl+Shift+H")
    assert lines(user)[1] == "we left the <b>town"
    user.press("Ctrl+Z", "Ctrl+Shift+M")  # the first press only shows it
    assert pane.conflict.isVisible()
    user.press("Ctrl+Shift+M")
    assert lines(user)[1] == "we left the valley"
    assert not user.session.review.transcript.conflicts

    export(user, grid)
    assert inspector.open_transcript(grid).segments.texts() == lines(user)
    in_praat(grid, {LINES[2]: "nobody was harmed"})
    export(user, grid)
    user.accept_offer("Merge, then export")
    assert "Merged from talk.TextGrid: the text of 1 segment. Exported to" in said(user)
    in_praat(grid, {"nobody was harmed": "a slip"})
    export(user, grid)
    user.accept_offer("Overwrite it")
    assert inspector.open_transcript(grid).segments.texts()[2] == "nobody was harmed"
    assert "changed elsewhere" not in said(user)


def test_colleagues_copies_are_named_and_merged_even_while_typing(user, talk, tmp_path):
    copies = {name: shutil.copytree(talk.parent, tmp_path / name) / talk.name for name in ("Ana", "Ben")}
    anas = corrected(copies["Ana"], "Ana", {0: "the river fell early"})
    bens = corrected(copies["Ben"], "Ben", {0: "the river sank early", 2: "nobody was lost"})
    corrected(talk, None, {1: "we left the valley"})
    user.drop(talk)
    shutil.copy(anas, talk.with_name("talk.review (conflicted copy).json"))
    come_back(user)
    assert "talk.review (conflicted copy).json, made by Ana on " in said(user)
    user.accept_offer("Merge them")
    assert lines(user) == ["the river fell early", "we left the valley", LINES[2]]
    assert "other corrections" not in said(user)
    user.click_item(0, "the river fell early")
    assert ("Corrected by", "Ana") in next(iter(user.facts(user.window.review.details.facts).values()))

    run(user, CommandId.MERGE_FILE)
    user.answer(written(tmp_path, "other.review.json", "{"))
    assert "other.review.json" in user.session.notices.by_key["error"].lines[0]

    run(user, CommandId.AUTHOR)
    user.answer("Cleo")
    user.click_item(WORDS, "left")
    user.session.merger.merge(bens)
    user.qtbot.keyClicks(user.window.focusWidget(), "fl")
    user.wait()
    assert "will be merged when you leave the text" in said(user)
    user.qtbot.keyClicks(user.window.focusWidget(), "ed")
    user.press("Esc")
    assert lines(user) == ["the river fell early", "we fled the valley", "nobody was lost"]
    restart(user, talk)
    assert "other corrections" not in said(user)
    user.click(user.window.review.findings.conflicts_line.begin)
    pane = user.window.review.findings
    assert pane.conflict.origin.text() == "Ben · talk.review.json"
    user.click(pane.keep_theirs)

    restart(user, talk)
    assert "other corrections" not in said(user)
    retype(user, "lost", "missing")
    segments = user.session.review.transcript.to_dict()["segments"]
    assert [(each["text"], each["author"]) for each in segments] == [
        ("the river sank early", "Ben"),
        ("we fled the valley", "Cleo"),
        ("nobody was missing", "Cleo"),
    ]


def test_a_second_writer_is_merged_and_all_is_carried_to_a_new_version(user, talk):
    corrected(talk, None, {0: "the lake rose early"})
    user.drop(talk)
    with second_window(user, talk) as other:
        retype(user, "village", "valley")
        user.session.save_status.flush()
        other.set_text(2, "nobody was lost")
    user.qtbot.waitUntil(lambda: "Another window" in said(user), timeout=20_000)
    assert "talk.srt.review.json, made by Ana on " in said(user)
    export(user, talk.with_suffix(".TextGrid"))
    assert "has other corrections in talk.srt.review.json" in user.session.notices.by_key["done"].lines[0]
    user.accept_offer("Merge them")
    merged = ["the lake rose early", "we left the valley", "nobody was lost"]
    assert lines(user) == merged
    assert "Another window" not in said(user)

    user.session.save_status.flush()
    with second_window(user, talk) as other:  # this time it saves first, and the window makes way
        other.set_text(0, "the lake rose late")
    retype(user, "left", "fled")
    user.qtbot.waitUntil(lambda: "Another window or program has saved" in said(user), timeout=20_000)
    user.accept_offer("Merge them")
    assert lines(user) == ["the lake rose late", "we fled the valley", "nobody was lost"]
    assert "Another window" not in said(user)

    user.window.close()
    talk.write_text(subtitles([*LINES, "the end"]), "utf-8")
    restart(user, talk)
    user.accept_offer("Carry my corrections over")
    assert lines(user) == ["the lake rose late", "we fled the valley", "nobody was lost", "the end"]
    assert "other corrections" not in said(user)


def test_closing_during_an_export_still_remembers_it(user, talk):
    grid = talk.with_suffix(".TextGrid")
    user.drop(talk)
    user.session.exporter.export(grid, FORMATS["textgrid"], ExportOptions())
    user.window.close()
    user.qtbot.waitUntil(lambda: not user.window.isVisible(), timeout=20_000)
    in_praat(grid, {LINES[2]: "nobody was harmed"})
    with inspector.open_review(talk) as review:
        assert review.changed_exports() == ["talk.TextGrid was changed elsewhere: the text of 1 segment."]
