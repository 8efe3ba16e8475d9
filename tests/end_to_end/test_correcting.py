import errno
import os
import shutil
from functools import partial
from pathlib import Path

import parselmouth
import pytest
from praatio import textgrid
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QInputMethodEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QKeySequenceEdit, QTableView

from inspector.backend.base import bundled
from inspector.views.shell.export_dialog import ExportDialog
from inspector.views.shell.menus.bar import COMMANDS
from tests.support import WHISPER, published, written

SEGMENTS, WORDS, LEFT, SECOND = 0, 1, Qt.MouseButton.LeftButton, 10**6
CTM = "a 1 1 1 one\na 1 2 1 two\na 1 3.4 0.6 three\na 1 6 1 four\n"


def write(user, text):
    """Letters that no key has arrive as a dead key or an input method would send them."""
    for letter in text:
        if letter.isascii():
            user.qtbot.keyClicks(QApplication.focusWidget(), letter)
        else:
            compose(letter, letter)
    user.wait()


def compose(preedit, commit):
    QApplication.sendEvent(QApplication.focusWidget(), QInputMethodEvent(preedit, []))
    event = QInputMethodEvent()
    event.setCommitString(commit)
    QApplication.sendEvent(QApplication.focusWidget(), event)


def lines(user):
    return user.session.review.transcript.segments.texts()


def restart(user, path):
    user.window.close()
    user.start()
    user.drop(path)


@pytest.fixture
def talk(user, tmp_path):
    user.drop(path := written(tmp_path, "talk.ctm", CTM))
    user.session.notices.dismiss("recording")
    return path


def test_the_demo_is_corrected_by_keyboard_alone_and_read_in_praat(user, tmp_path):
    published(WHISPER)
    folder = Path(shutil.copytree(bundled.DEMO.parent, tmp_path / "demo"))
    reference = (folder / "reference.txt").read_text("utf-8").splitlines()
    user.drop(folder / bundled.DEMO.name)

    def over(word, text):
        while user.selected != word:
            user.press("Alt+Right")
        write(user, text)
        user.press("Return")

    over("Alantetambo.", "Ollantaytambo.")
    over("weaving", "weaving,")
    over("Quature.", "Quechua.")
    over("ejected", "ejective")
    user.press("Alt+N")
    write(user, reference[3])
    user.press("Return")
    for word, text in (("means", "means,"), ("bread", "bread,"), ("soes", "sows"), ("moment", "moment,")):
        over(word, text)
    user.press("End", "Alt+Up", "Alt+Left", "Ctrl+J", "Home")
    for _ in reference:
        user.press("Ctrl+Return")
    assert user.window.review.correcting.progress.text() == "7 of 7 segments checked"

    restart(user, folder / bundled.DEMO.name)
    assert lines(user) == reference
    user.press("Ctrl+Shift+E")
    dialog = user.window.findChild(ExportDialog)
    user.qtbot.keyClicks(dialog.format, "Praat")
    user.qtbot.keyClick(dialog.format, Qt.Key.Key_Return)
    user.answer(out := tmp_path / "demo.TextGrid")
    grid = textgrid.openTextgrid(str(out), False)
    assert [each.label for each in grid.getTier("utterances").entries] == reference
    assert 15.9 < grid.getTier("utterances").entries[3].start < 17.1
    assert grid.maxTimestamp == user.session.sound.duration_us / SECOND
    ask_praat = partial(parselmouth.praat.call, parselmouth.read(str(out)))
    words = [ask_praat("Get label of interval", 2, at + 1) for at in range(ask_praat("Get number of intervals", 2))]
    assert " ".join(words).split() == " ".join(reference).split()


@pytest.mark.parametrize(
    ("preedit", "commit"), [("nihon", "日本"), ("´", "é"), ("", "e\u0323\u0300"), ("", "مرحبا بالعالم"), ("", "𞤢𞤣")]
)
def test_input_methods_dead_keys_marks_and_right_to_left_text(user, talk, preedit, commit):
    user.click_item(WORDS, "two")
    compose(preedit, commit)
    write(user, "!")
    restart(user, talk)
    assert lines(user)[0] == f"one {commit}! three"


def test_text_that_is_still_being_composed_is_not_saved(user, talk):
    user.click_item(SEGMENTS, "four")
    user.press("F2")
    QApplication.sendEvent(QApplication.focusWidget(), QInputMethodEvent("ni", []))
    assert lines(user)[1] == "four"


def test_the_palette_inserts_at_the_caret(user, talk):
    user.click_item(SEGMENTS, "four")
    user.press("F2", "Left", "Alt+1")
    user.click(user.window.review.correcting.letters.buttons[7])
    user.press("Ctrl+K")
    user.qtbot.keyClicks(QApplication.focusWidget(), "open e")
    user.press("Return")
    assert lines(user)[1] == "fouŋ\u0301ɛr"
    user.press("Ctrl+K", "Down", "Right", "Down", "Return")  # from p to b, and down to m
    assert lines(user)[1] == "fouŋ\u0301ɛmr"


def test_each_step_has_a_name_and_can_be_undone_and_redone(user, talk):
    undo, states = user.window.commands["undo"], [lines(user)]
    user.click_item(WORDS, "two")
    for keys, name, expected in (
        (["Ctrl+M"], "split", ["one", "two three", "four"]),
        (["Alt+Down", "Ctrl+J"], "merge", ["one", "twothree", "four"]),
        (["Del"], "delete", ["one", "four"]),
    ):
        user.press(*keys)
        assert (lines(user), undo.iconText()) == (expected, f"Undo {name}")
        states.append(expected)
    for key, order in (("Ctrl+Z", states[-2::-1]), ("Ctrl+Y", states[1:])):
        for expected in order:
            user.press(key)
            assert lines(user) == expected


def test_backspace_joins_and_shift_return_splits_while_typing(user, talk):
    user.click_item(SEGMENTS, "four")
    user.press("F2", "Home", "Backspace")
    assert lines(user) == ["one two three four"]
    user.press("Home", "Right", "Right", "Right", "Shift+Return")
    write(user, "and ")
    assert lines(user) == ["one", "and two three four"]


def test_the_recognisers_word_stays_visible_and_comes_back(user, talk):
    user.click_item(WORDS, "two")
    write(user, "too")
    user.press("Return")
    assert ("Text", "two") in user.facts(user.window.review.details.facts)["Before correction"]
    user.press("Ctrl+R")
    assert lines(user)[0] == "one two three"


def test_a_skipped_stretch_is_typed_and_an_empty_one_leaves_nothing(user, talk):
    review = user.session.review
    review.select_stretch(4_500_000, 5_500_000)
    user.press("F2", "Esc")
    assert (lines(user), review.document.done) == (["one two three", "four"], [])
    review.select_stretch(4_500_000, 5_500_000)
    write(user, "and so")
    assert (lines(user)[1], review.transcript.segments.seconds(1)) == ("and so", (4.5, 5.5))


def test_a_boundary_is_dragged_and_nudged(user, talk):
    lanes, review = user.window.review.timeline.lanes, user.session.review
    user.click_item(WORDS, "three")
    height = lanes.lane_area(WORDS).center().y()
    start, end = (QPoint(round(float(lanes.scale.x(time * SECOND))), height) for time in (4, 4.5))
    user.qtbot.mousePress(lanes, LEFT, pos=start)
    for point in ((start + end) / 2, end):
        user.qtbot.mouseMove(lanes, point)
    user.qtbot.mouseRelease(lanes, LEFT, pos=end)
    user.press("Ctrl+,", "Ctrl+,")
    assert review.transcript.words.seconds(2) == (3.38, pytest.approx(4.5, abs=0.01))
    user.press("Ctrl+Z", "Ctrl+Z")
    assert review.transcript.words.seconds(2) == (3.4, 4)


def test_speakers_tiers_and_marks_are_there_after_a_restart(user, talk):
    user.click_item(SEGMENTS, "four")
    user.press("Ctrl+P")
    user.answer("Ana")
    user.press("Ctrl+Shift+P")
    user.answer("Ñusta")
    user.window.commands["add_tier"].trigger()
    user.answer("gloss")
    user.press("Ctrl+D", "F2", "Tab")
    write(user, "<b>4</b>")
    restart(user, talk)
    segment = user.session.review.transcript.to_dict()["segments"][1]
    assert (segment["speaker"], segment["status"], segment["notes"]) == ("Ñusta", "doubtful", {"gloss": "<b>4</b>"})
    assert "Your corrections were opened from talk.review.json." in user.banners()


def test_replacing_shows_what_will_change_first(user, talk):
    pane = user.window.review.search
    user.press("Ctrl+H")
    write(user, "t")
    user.type(pane.replacement, "tʰ")
    assert (user.session.search.preview(0), lines(user)[0]) == ("tʰ", "one two three")
    user.click(pane.replace_all)
    assert lines(user)[0] == "one tʰwo tʰhree"


def test_the_window_stays_open_while_the_work_is_on_no_disk(user, talk, monkeypatch, tmp_path):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    user.click_item(WORDS, "two")
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        write(user, "too")
        assert not user.window.close()
        user.qtbot.waitUntil(lambda: user.window.status.saved.text() == "Not saved")
        assert "no space left" in user.banners()[0]
        user.accept_offer("Save elsewhere")
    user.answer(tmp_path / "stick.review.json")
    user.qtbot.waitUntil(lambda: user.window.status.saved.text() == "Saved")
    restart(user, talk)
    assert lines(user)[0] == "one too three"


def test_no_two_commands_share_a_key(user):
    keys = [QKeySequence(key).toString() for command in COMMANDS.values() for key in command.keys]
    menus = [QKeySequence.mnemonic(menu.text()).toString() for menu in user.window.menuBar().actions()]
    assert all(keys)
    assert sorted(keys + menus) == sorted(set(keys + menus))


def test_a_key_is_rebound_and_remembered(user, talk):
    user.press("F1")
    table, recorder = (QApplication.activeModalWidget().findChild(kind) for kind in (QTableView, QKeySequenceEdit))
    table.selectRow(next(row for row in range(table.model().size()) if "doubtful" in table.model().cell(row, 0)))
    recorder.setFocus()
    user.qtbot.keyClick(recorder, Qt.Key.Key_F2)
    user.qtbot.waitUntil(lambda: "F2" in user.window.commands.keymap.keys_of("doubtful"))
    QApplication.activeModalWidget().reject()
    restart(user, talk)
    user.click_item(SEGMENTS, "four")
    user.press("F2")
    assert (user.session.review.transcript.status(1), user.session.text_input.field) == ("doubtful", None)
