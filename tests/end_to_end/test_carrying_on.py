"""Finding one's place again, and the small keys of a day's work."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLabel

from inspector.backend.fit.options import FitOptions
from inspector.backend.storage import last_session
from tests.support import written

SECOND, WORDS = 10**6, 1


def subtitles(count):
    cues = (f"{n + 1}\n00:{n:02}:01,000 --> 00:{n:02}:03,000\nline{n} of many\n" for n in range(count))
    return "\n".join(cues)


def top_row(user):
    return user.window.review.transcript.rowAt(2)


def test_each_file_keeps_its_place_and_a_restart_brings_everything_back(user, tmp_path):
    (folder := tmp_path / "field").mkdir()
    first, second = (written(folder, name, subtitles(50)) for name in ("a.srt", "b.srt"))
    (tokenizer := tmp_path / "letters").mkdir()
    written(tokenizer, "vocab.json", '{"<pad>": 0, "<unk>": 1, "|": 2, "A": 3}')
    written(tokenizer, "tokenizer_config.json", '{"tokenizer_class": "Wav2Vec2CTCTokenizer"}')
    user.drop(folder)
    user.drop(first)
    user.press("Ctrl+G")
    user.answer("30:01")
    user.press("Ctrl+=")
    place = user.session.review.position
    user.press("Ctrl+PgDown")
    assert (user.session.review.transcript.path, user.session.review.viewport.start, top_row(user)) == (second, 0, 0)
    user.press("Ctrl+PgUp")
    assert (user.session.review.position, top_row(user)) == (place, 30)
    assert (place.cursor, place.end - place.start) == (1801 * SECOND, 4 * SECOND)

    user.press("Ctrl+4")
    user.drop(tokenizer)
    user.session.loaded_tokenizers.set_option("do_lower_case", True)
    user.press("Ctrl+6")
    user.drop(second)
    user.window.close()
    user.start(resumes=True)
    user.wait()
    session = user.session
    current = session.loaded_tokenizers.current.spec
    assert (current.source, current.options) == (str(tokenizer), {"do_lower_case": True})
    assert (session.navigation.page, session.fitter.sample.text[:13]) == ("fit", "line0 of many")
    user.press("Ctrl+1")
    assert (session.corpus.table.size(), session.review.transcript.path) == (2, first)
    assert (session.review.position, top_row(user), session.review.selection) == (place, 30, None)

    user.press("Ctrl+6")
    user.type(user.window.fit.sample.edit, "ọ̀rọ̀")
    user.window.close()
    first.unlink()
    user.start(resumes=True)
    user.wait()
    assert "a.srt" in user.banners()[0]
    assert (user.session.corpus.table.size(), user.window.fit.sample.edit.toPlainText()) == (1, "ọ̀rọ̀")


@pytest.mark.parametrize("text", ["", "{", '{"positions": {"a": [1e99, 0, 0, 0]}}', '{"page": 3}'])
def test_a_damaged_note_of_the_last_session_reads_as_a_first_start(tmp_path, text):
    assert last_session.load(written(tmp_path, "last.json", text)) == last_session.LastSession()


def test_keys_extend_from_a_word_name_a_speaker_and_find_marks(user, tmp_path):
    other = written(tmp_path, "b.srt", subtitles(2))
    user.drop(written(tmp_path, "a.srt", subtitles(4)))
    review = user.session.review
    user.click_item(WORDS, "line1")
    user.window.review.transcript.setFocus()
    user.press("Shift+Down", "Shift+Down", "Shift+Up")
    assert review.selection.rows == range(1, 3)
    user.press("Ctrl+P")
    user.answer("Ana")
    user.press("Down", "Ctrl+P")
    user.qtbot.keyClicks(QApplication.activePopupWidget(), "1")
    user.refocus()
    assert [review.transcript.speaker(row) for row in range(4)] == [None, "Ana", "Ana", "Ana"]

    user.press("Ctrl+D", "Shift+F12")
    assert user.selected == "line0 of many"
    user.press("Ctrl+F12")
    assert user.selected == "line3 of many"
    user.press("Ctrl+Return", "Ctrl+D", "Ctrl+Return")  # the first settles an old doubt, and the second keeps a new one
    assert [review.transcript.status(row) for row in range(4)] == ["doubtful", None, None, "checked"]

    user.press("Ctrl+3", "Ctrl+O")
    user.answer(other)
    assert review.transcript.path == other

    user.drop(tmp_path)
    tabs = user.window.corpus.tabs.tabBar()
    user.click(tabs, tabs.tabRect(1).center())
    user.qtbot.keyClicks(QApplication.focusWidget(), "many")
    assert user.window.corpus.concordance.box.field.text() == "many"


def test_fit_comes_back_with_its_options_its_ticks_and_a_sample_of_ids(user, tmp_path):
    table = written(tmp_path / "first", "tokens.txt", "<unk> 0\n▁Gb 1\no 2\n")
    other = written(tmp_path / "second", "units.txt", "<unk> 0\na 1\n")
    written(dumps := tmp_path / "dumps", "a.json", [1, 2])
    user.press("Ctrl+4")
    user.drop(other)
    user.drop(table)
    user.press("Ctrl+6")
    user.session.router.open_paths([dumps])
    assert any(each.text() == "Trying the sample…" for each in user.window.fit.findChildren(QLabel))
    user.wait()
    user.accept_offer(f"Decode with {user.session.loaded_tokenizers.current.name}")
    page = user.window.fit
    user.choose(page.kind, "A text or word list")
    user.type(page.alphabet, "gb")
    for box in (page.lower_case, page.nfc):
        user.click(box, QPoint(8, box.height() // 2))
    page.max_tokens.setValue(7)
    ticks = page.tokenizers.model()
    row = user.session.loaded_tokenizers.row_of(str(other))
    ticks.setData(ticks.index(row, 0), Qt.CheckState.Unchecked, Qt.ItemDataRole.CheckStateRole)
    user.drop(written(tmp_path, "empty.txt", ""))  # a sample that fails must not take the place of the good one
    user.window.close()
    user.start(resumes=True)
    user.wait()
    page, fitter = user.window.fit, user.session.fitter
    assert (fitter.sample.text, fitter.options) == ("Gbo", FitOptions("text", "gb", True, True, 7))
    assert (page.kind.currentIndex(), page.alphabet.text(), page.max_tokens.value()) == (1, "gb", 7)
    assert (page.lower_case.isChecked(), page.nfc.isChecked()) == (True, True)
    assert str(other) not in [spec.source for spec in fitter.tokenizers.specs()]
    assert set(fitter.report.graphemes) == {"gb", "o"}
