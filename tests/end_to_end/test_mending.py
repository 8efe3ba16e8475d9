from PySide6.QtCore import Qt

from inspector.views.fit.mend_dialog import MendDialog
from tests.end_to_end.reach import faults_of_dialog
from tests.support import toned_text, written_folders


def test_a_corpus_goes_from_letters_lost_to_nothing_lost(user, tmp_path, qtbot):
    pieces = ["<pad>", "<s>", "</s>", "<unk>", "|", *"ABGIKLORT"]
    written_folders(
        tmp_path,
        old={
            "vocab.json": {piece: id for id, piece in enumerate(pieces)},
            "tokenizer_config.json": {"tokenizer_class": "Wav2Vec2CTCTokenizer"},
        },
        corpus={"story.txt": f"Ṭí\n{toned_text(30)}", "token-inspector.toml": 'alphabet = "gb tʰ"'},
    )
    user.drop(tmp_path / "old")
    user.session.navigation.show("fit")
    page = user.window.fit
    user.click(page.folder_opener)
    user.answer(tmp_path / "corpus")
    assert "old cannot write this" in page.verdicts.toPlainText()
    assert page.verdicts.textCursor().atStart()

    user.click(page.mend)
    dialog = user.window.findChild(MendDialog)
    assert dialog.save.isDefault()
    assert dialog.alphabet.text() == "gb tʰ"
    assert "Every old id is unchanged" in dialog.headline.text()
    assert "must be trained" in dialog.training.text()
    assert (user.column(dialog.figures, 1)[-1], user.column(dialog.figures, 2)[-1]) == ("0%", "100%")
    assert user.column(dialog.tabs.widget(2), 0) == ["ṭ"]
    assert faults_of_dialog(user, dialog) == []

    user.click(dialog.ways["sentencepiece"])
    qtbot.waitUntil(lambda: "too little text" in dialog.status.text(), timeout=60_000)
    assert not dialog.save.isEnabled()
    qtbot.keyClick(dialog.ways["letters"], Qt.Key.Key_Space)
    user.click(dialog.cancel)
    assert "Cancelled" in dialog.status.text()
    user.click(dialog.again)

    user.click(dialog.save)
    user.answer(tmp_path / "old" / "vocab.json")
    assert "never replaced" in dialog.saving_problem.text()
    user.click(dialog.save)
    user.answer(tmp_path / "new")
    verdicts = page.verdicts.toPlainText()
    assert "old cannot write this" in verdicts
    assert "new writes every word with nothing lost" in verdicts
    assert page.lower_case.isChecked()
    assert page.verdicts.textCursor().atEnd()  # which scrolls the new verdict into view
