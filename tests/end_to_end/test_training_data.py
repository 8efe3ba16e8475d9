import csv

import numpy as np
import soundfile

import inspector
from inspector.views.shell.command_ids import CommandId
from inspector.views.shell.dataset_dialog import DatasetDialog
from inspector.views.shell.export_dialog import ExportDialog
from tests.support import written


def talk(folder, name, pitch):
    """Two speakers at once, each on a channel. Only Ana's segment is checked."""
    segments = [
        {"start": 0.5, "end": 1.5, "text": f"ŋa {name}", "speaker": f"Ana {name}"},
        {"start": 1, "end": 2, "text": "ɓé", "speaker": "Ben"},
    ]
    source = written(folder, f"{name}.json", {"segments": segments})
    time = np.arange(16_000) / 8000
    soundfile.write(source.with_suffix(".wav"), np.sin(np.outer(time, [pitch, 3 * pitch])) / 2, 8000)
    with inspector.open_review(source) as review:
        review.mark(0, "checked")
        review.set_note(0, "translation", "I")
    return source


def dialog_of(user, command, kind):
    user.window.commands[command].trigger()
    user.wait()
    return next(each for each in user.window.findChildren(kind) if each.isVisible())


def texts_in(folder):
    with (folder / "metadata.csv").open(encoding="utf-8", newline="") as file:
        return [row["transcription"] for row in csv.DictReader(file)]


def test_training_data_of_a_transcript_and_of_its_corpus(user, tmp_path):
    assert not user.window.commands[CommandId.EXPORT_DATASET].isEnabled()
    user.drop(talk(tmp_path / "corpus", "one", 900))
    dialog = dialog_of(user, CommandId.EXPORT_DATASET, DatasetDialog)
    assert dialog.go.isDefault()
    assert dialog.scope.currentText() == "This transcript: 1 of 2 segments checked"
    user.click(dialog.go)
    user.answer(tmp_path / "mixed")
    assert any("overlapping other speech: 1 segment" in each for each in user.banners())

    dialog = dialog_of(user, CommandId.EXPORT_DATASET, DatasetDialog)
    dialog.speaker_channels["Ana one"].setCurrentText("Left")
    dialog.speaker_channels["Ben"].setCurrentText("Right")
    user.click(dialog.go)
    user.answer(tmp_path / "single")
    assert texts_in(tmp_path / "single/train") == ["ŋa one"]
    assert user.banners()[0].startswith("Wrote 1 clip")

    talk(tmp_path / "corpus", "two", 1100)
    user.drop(tmp_path / "corpus")
    dialog = dialog_of(user, CommandId.EXPORT_DATASET, DatasetDialog)
    assert dialog.scope.currentText() == "The whole corpus: 2 recordings"
    user.click(dialog.overlaps)
    user.click(dialog.go)
    user.answer(tmp_path / "whole")
    assert (texts_in(tmp_path / "whole/train"), texts_in(tmp_path / "whole/test")) == (["ŋa one"], ["ŋa two"])


def test_cancelling_leaves_nothing_behind(user, tmp_path):
    # Many clips of a short recording, since the window listens to all of one before it is idle.
    rows = [{"start": at / 1000, "end": 10, "text": f"a{at}"} for at in range(1000)]
    source = written(tmp_path / "in", "long.json", {"segments": rows})
    soundfile.write(source.with_suffix(".wav"), np.sin(np.arange(10 * 8000)) / 2, 8000)
    user.drop(source)
    dialog = dialog_of(user, CommandId.EXPORT_DATASET, DatasetDialog)
    user.click(dialog.unchecked)
    user.click(dialog.overlaps)
    user.click(dialog.go)
    jobs = user.session.jobs
    drafts = []

    def cancel_once_under_way():
        if not drafts and jobs.activity and jobs.activity[0] == "Cutting clips" and jobs.activity[1]:
            drafts.extend((tmp_path / "place").iterdir())
            user.window.statusBar().cancel.click()

    jobs.changed.connect(cancel_once_under_way)
    (tmp_path / "place").mkdir()
    user.answer(tmp_path / "place/out")
    assert (len(drafts), list((tmp_path / "place").iterdir())) == (1, [])


def test_a_transcript_to_read_and_a_text_for_flex(user, tmp_path):
    user.drop(talk(tmp_path, "one", 900))

    def choose(suffix):
        dialog = dialog_of(user, CommandId.EXPORT, ExportDialog)
        dialog.format.setCurrentIndex(next(at for at in range(99) if f"({suffix})" in dialog.format.itemText(at)))
        user.wait()
        return dialog

    dialog = choose(".txt")
    user.click(dialog.reading.labels)
    user.click(dialog.reading.notes["translation"])
    user.click(dialog.go)
    user.answer(tmp_path / "read.txt")
    assert (tmp_path / "read.txt").read_text("utf-8").startswith("Ana one\n[00:00:00] ŋa one\n           I\n\nBen\n")

    dialog = choose(".docx")
    assert (dialog.reading.labels.isVisible(), dialog.reading.notes["translation"].isChecked()) == (False, True)
    user.click(dialog.go)
    user.answer(tmp_path / "read.docx")
    assert (tmp_path / "read.docx").read_bytes().startswith(b"PK")

    dialog = choose(".flextext")
    user.qtbot.keyClicks(dialog.languages.speech, "qaa-x-")
    assert not dialog.go.isEnabled()
    user.qtbot.keyClicks(dialog.languages.speech, "kal")
    user.click(dialog.go)
    user.answer(tmp_path / "gloss.flextext")
    assert inspector.open_transcript(tmp_path / "gloss.flextext").language == "qaa-x-kal"
