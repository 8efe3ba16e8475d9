from PySide6.QtCore import Qt

import inspector
from inspector.views.shell.export_dialog import ExportDialog
from tests.backend.export.test_project_eaf import template
from tests.support import written


def corrected(source, text):
    with inspector.open_review(source) as review:
        review.set_text(0, text)
    return review.path


def export_as_text(user, path):
    """Returns the notice that follows."""
    user.press("Ctrl+Shift+E")
    dialog = user.window.findChild(ExportDialog)
    assert dialog.go.isDefault()  # so Enter exports
    dialog.format.setCurrentIndex(next(at for at in range(99) if "(.txt)" in dialog.format.itemText(at)))
    user.click(dialog.go)
    user.answer(path)
    notices = user.session.notices.by_key
    return notices.get("done") or notices["error"]


def test_an_export_of_the_only_corrections_says_where_it_went(user, tmp_path):
    source = written(tmp_path, "talk.txt", "one\ntwo\n")
    corrected(source, "mine")
    user.drop(source)
    notice = export_as_text(user, tmp_path / "out.txt")
    assert notice.level == "info"
    assert notice.lines == (f"Exported to {tmp_path / 'out.txt'}.",)
    notice = export_as_text(user, tmp_path / "out.TextGrid")
    assert "out.TextGrid is named as Praat TextGrid, but the format was Plain text" in notice.lines[0]
    assert not (tmp_path / "out.TextGrid").exists()


def test_an_export_names_the_corrections_that_it_lacks(user, tmp_path):
    source = written(tmp_path, "talk.txt", "one\ntwo\n")
    theirs = corrected(written(tmp_path / "laptop", "talk.txt", "one\ntwo\n"), "theirs")
    corrected(source, "mine")
    theirs.rename(tmp_path / "talk.review (conflicted copy).json")
    user.drop(source)
    notice = export_as_text(user, tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text("utf-8").split() == ["mine", "two"]
    assert notice.level == "warning"
    assert "talk.txt has other corrections in talk.review (conflicted copy).json" in notice.lines[0]


def test_an_export_can_start_from_a_template(user, tmp_path):
    user.drop(written(tmp_path, "talk.srt", "1\n00:00:01,000 --> 00:00:02,000\none two\n"))
    user.press("Ctrl+Shift+E")
    dialog = user.window.findChild(ExportDialog)
    user.qtbot.keyClick(dialog.project.kind, Qt.Key.Key_Down)
    user.answer(template(tmp_path))
    assert "project.etf" in dialog.project.file.text()
    user.click(dialog.go)
    user.answer(tmp_path / "out.eaf")
    tiers = {tier.name: tier.texts() for tier in inspector.open_transcript(tmp_path / "out.eaf").tiers}
    assert (tiers["tx@A"], tiers["word@A"]) == (["one two"], ["one", "two"])

    inspector.export_transcript(user.session.review.transcript, tmp_path / "grid.TextGrid")
    user.drop(tmp_path / "grid.TextGrid")
    user.press("Ctrl+Shift+E")
    assert user.window.findChildren(ExportDialog)[-1].format.currentText() == "Praat TextGrid (.TextGrid)"
