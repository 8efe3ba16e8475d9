import shutil

import pytest
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

import inspector
from inspector.backend.corpus.settings.model import FILE_NAME
from inspector.viewmodels.findings import checker
from inspector.views.corpus.settings_dialog import CorpusSettingsDialog
from inspector.views.shell.command_ids import CommandId
from tests.end_to_end.test_correcting import lines, restart, write
from tests.end_to_end.test_findings import queue
from tests.support import written


def subtitles(*texts):
    return "".join(f"{at + 1}\n00:00:{at}0,000 --> 00:00:{at}9,000\n{text}\n\n" for at, text in enumerate(texts))


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(checker, "_AFTER_EDIT_MS", 10)
    folder = tmp_path / "corpus"
    written(folder, "first.srt", subtitles("Bàbá dé, bàbá bata.", "balu balu balu", "هو كَتَبَ"))
    written(folder / "day2", "second.srt", subtitles("dé shé dé", "dé cab", "dé"))
    return folder


def names(folder):
    return sorted(each.name for each in folder.iterdir())


def run(user, command):
    user.window.commands[command].trigger()
    user.wait()


def test_settings_are_saved_once_and_travel_with_the_folder(user, corpus, tmp_path):
    user.session.findings.settings.set_alphabet("a b d e ʃ ◌́ ◌̀")
    user.session.findings.settings.choose_word_list(written(tmp_path, "words.txt", "dé\ncab\nʃé\n"))
    user.drop(corpus)
    run(user, CommandId.CORPUS_SETTINGS)
    dialog = user.window.findChild(CorpusSettingsDialog)
    assert (dialog.alphabet.text(), dialog.letters.text()[:3]) == ("a b d e ʃ ◌́ ◌̀", "ŋ ɛ")
    assert names(corpus) == ["day2", "first.srt"]
    user.qtbot.waitUntil(dialog.isActiveWindow)
    user.type(dialog.letters, "ʃ ◌́")
    user.type(dialog.speakers, "Adé\nBọ́lá")
    user.type(dialog.tiers, "status")
    dialog.rules.setFocus()
    dialog.rules.setCurrentCell(0, 2)
    user.press("Space", "Left", "Left")
    write(user, "sh")
    user.press("Tab")
    write(user, "ʃ")
    save = dialog.buttons.button(dialog.buttons.StandardButton.Save)
    user.click(save)
    assert "“status”" in dialog.problem.text()
    assert names(corpus) == ["day2", "first.srt"]
    user.type(dialog.tiers, "translation\nnotés")
    user.click(save)
    assert names(corpus) == ["day2", "first.srt", FILE_NAME, "words.txt"]
    assert user.column(user.window.corpus.table, 0) == ["day2/second", "first"]

    # A colleague has other settings, and the folder in another place.
    user.session.findings.settings.set_alphabet("x y")
    user.window.close()
    moved = shutil.move(corpus, tmp_path / "moved")
    user.start()
    user.drop(moved / "day2" / "second.srt")
    assert queue(user)[:1] == ["alphabet"]
    assert [each.text() for each in user.window.review.correcting.letters.buttons if each.isVisible()] == ["ʃ", "◌́"]
    user.press("F2", "Tab", "Tab")
    assert user.session.text_input.field == (0, "notés")
    user.press("Space", "Esc", "Ctrl+P")
    menu = QApplication.activePopupWidget()
    assert [each.text() for each in menu.actions()][:2] == ["&1   Adé", "&2   Bọ́lá"]
    menu.close()
    user.refocus()
    user.session.save_status.flush()
    assert names(moved / "day2") == ["second.srt"]

    user.press("F2", "Tab")
    write(user, "he came")
    user.press("Esc")
    assert user.session.review.transcript.own_tiers == ("translation",)
    user.press("Ctrl+Z")
    assert user.session.review.transcript.own_tiers == ()
    user.press("Ctrl+Y")
    user.session.findings.go_to(queue(user).index("spelling"))
    assert lines(user)[0] == "dé shé dé"
    user.press("Ctrl+Shift+A")
    assert lines(user)[0] == "dé ʃé dé"
    restart(user, moved / "day2" / "second.srt")
    assert user.session.review.transcript.notes(0) == {"translation": "he came"}

    # Edits in a text editor are followed.
    text = (moved / FILE_NAME).read_text("utf-8")
    written(moved, FILE_NAME, text.replace('"a b d', '"a b c d'))
    user.qtbot.waitUntil(lambda: "alphabet" not in queue(user), timeout=60_000)
    written(moved, FILE_NAME, text.replace('"a b d', "a b d"))
    user.qtbot.waitUntil(lambda: any("line 4" in each for each in user.banners()), timeout=60_000)
    assert user.session.findings.settings.value.alphabet == "x y"
    assert user.session.text_input.tiers == ("translation",)


def test_typing_completes_from_checked_words_and_only_when_asked(user, corpus):
    def offer():
        hint = user.window.review.hint
        return hint.word.text() if hint.isVisible() else ""

    with inspector.open_review(corpus / "first.srt") as review:
        review.mark(0, "checked")
        review.mark(2, "checked")
    second = corpus / "day2" / "second.srt"
    user.drop(second)
    user.press("F2", "End")
    write(user, " ba")
    assert offer() == ""  # the file is in no corpus yet
    user.press("Esc")
    user.drop(corpus)
    user.press("Ctrl+1", "F2", "End")
    write(user, "t")
    assert offer() == "bata"
    user.press("Backspace", "Backspace", "Backspace", "Backspace", "Esc")

    written(corpus, FILE_NAME, 'word_list = ["ọmọdé"]')
    restart(user, second)
    user.press("F2", "End")
    write(user, " ba")
    assert (offer(), lines(user)[0]) == ("bàbá", "dé shé dé ba")
    user.press("Alt+Return")
    assert (offer(), lines(user)[0]) == ("", "dé shé dé bàbá")
    user.press("Ctrl+Z")
    assert lines(user)[0] == "dé shé dé ba"

    write(user, " om")
    assert offer() == "ọmọdé"
    QApplication.sendEvent(QApplication.focusWidget(), QInputMethodEvent("´", []))
    user.press("Alt+Return")
    assert (offer(), lines(user)[0]) == ("", "dé shé dé ba om")
    QApplication.sendEvent(QApplication.focusWidget(), QInputMethodEvent())
    assert offer() == "ọmọdé"
    user.press("Left")
    assert offer() == ""

    user.press("End", "Down", "Ctrl+A")
    write(user, "كت")
    user.press("Alt+Return")
    write(user, " zuzu ba")
    user.press("Ctrl+Return", "Ctrl+A")
    assert lines(user)[1] == "كَتَبَ zuzu ba"
    write(user, "Zu")
    assert offer() == "Zuzu"  # checked a moment ago

    user.drop(corpus / "first.srt")
    user.press("F2", "End")
    write(user, " zu")
    assert offer() == "zuzu"

    run(user, CommandId.OFFER_WORDS)
    assert offer() == ""
    restart(user, second)
    user.press("F2", "End")
    write(user, " ba")
    assert (offer(), user.window.commands[CommandId.OFFER_WORDS].isChecked()) == ("", False)
