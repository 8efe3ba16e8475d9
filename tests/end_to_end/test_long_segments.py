"""A segment of many paragraphs is typed in as one text, and rows keep their text by its times."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

import inspector
from inspector.backend.text.paragraphs import paragraphs
from inspector.backend.transcript.selection import WORDS, Selection
from inspector.viewmodels.review.text_input import Field
from inspector.viewmodels.review.transcript_model import WHEN
from tests.support import written

TEXT = " ".join(f"𐐀{number}" for number in range(1000))


def test_keys_cross_the_paragraphs_of_a_long_segment(user, tmp_path):
    user.drop(written(tmp_path, "line.txt", TEXT))
    view, review, typing = user.window.review.transcript, user.session.review, user.session.text_input

    def press(*keys):
        for combination in (QKeySequence(key)[0] for key in keys):  # without waiting for the workers after each
            user.qtbot.keyClick(QApplication.focusWidget(), combination.key(), combination.keyboardModifiers())
        assert view.viewport().rect().contains(view.field.cursorRect().translated(view.field.pos()).center())
        return review.transcript.segments.text(0)

    review.select(Selection.of(WORDS, 800))
    corner = view.viewport().mapFromGlobal(view.place_of_word(801).center())
    user.click(view.viewport(), corner + QPoint(4, 0))
    assert user.selected == "𐐀801"
    assert press("x") == TEXT.replace("𐐀801", "x")
    assert press("Ctrl+Z") == TEXT

    cut = sum(map(len, paragraphs(TEXT)[:2]))
    typing.start_at(Field(0), cut)
    assert press("Backspace") == TEXT[: cut - 1] + TEXT[cut:]
    assert press("Space", "Del") == TEXT[:cut] + TEXT[cut + 1 :]
    press("Ctrl+Z")
    typing.start_at(Field(0), cut + 1)
    rest = review.transcript.segments.text(0)
    press("Shift+Left", "Shift+Left", "Shift+Left", "Ctrl+C")
    assert QApplication.clipboard().text() == rest[cut - 2 : cut + 1]

    typing.start_at(Field(0), cut)
    press("Up")
    assert cut - 200 < typing.caret < cut - 10
    press("Down")
    assert typing.caret == cut
    assert press("Ctrl+End", "y", "Ctrl+Home", "z") == f"z{rest}y"
    press("Ctrl+A", "Ctrl+C", "Right")
    assert QApplication.clipboard().text() == f"z{rest}y"
    assert len(view.field.toPlainText()) < len(TEXT) / 3
    assert press("Ctrl+A", "w") == "w"


def test_rows_are_compact_and_arabic_stays_by_its_times(user, tmp_path):
    segments = [{"start": at, "end": at + 1, "text": "مرحبا بكم", "speaker": "AB"[at % 2]} for at in range(6)]
    segments[1]["text"] = "hello"
    with inspector.open_review(path := written(tmp_path, "talk.json", {"segments": segments})) as saved:
        saved.set_note(0, "ft", "Welcome")
    user.drop(path)
    view = user.window.review.transcript
    assert sum(map(view.delegate.height, range(6))) <= 18.5 * view.fontMetrics().height()

    time = view.visualRect(view.model().index(0, WHEN))
    start = view.viewport().mapFromGlobal(view.place_of_word(0).topLeft()).x()
    assert 0 < time.left() - start < 60
    assert 0 < time.left() - view.viewport().mapFromGlobal(view.place_of_word(2).topLeft()).x() < 120
    user.session.text_input.start_at(Field(0), 0)
    assert abs(view.field.cursorRect().x() + view.field.x() - start) <= 2
    user.qtbot.keyClick(view.field, Qt.Key.Key_Delete)
    assert abs(view.field.cursorRect().x() + view.field.x() - start) <= 2
