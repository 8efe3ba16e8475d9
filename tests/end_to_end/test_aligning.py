"""Timing words from the sound, and a local model, in the window."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import inspector
from inspector.backend.base import bundled
from inspector.backend.display.transcript_summary import without_findings
from inspector.views.review.proposal_dialog import ProposalDialog
from inspector.views.shell.model_dialog import ModelDialog
from tests.backend.model.made import model_in
from tests.end_to_end.reach import faults_of_dialog
from tests.support import written

SECOND = 10**6


@pytest.fixture
def subtitles(tmp_path):
    """The demo's first two sentences as one cue, and its third as another."""
    demo = inspector.open_transcript(bundled.OFFLINE_DEMO).to_dict()["segments"]
    shutil.copy(bundled.DEMO.with_name("audio.flac"), tmp_path / "talk.flac")
    rows = [(demo[0]["start"], demo[1]["end"], f"{demo[0]['text']} {demo[1]['text']}")]
    rows.append((demo[2]["start"], demo[2]["end"], demo[2]["text"]))
    return written(
        tmp_path, "talk.tsv", "start_s\tend_s\ttext\n" + "".join("{}\t{}\t{}\n".format(*row) for row in rows)
    )


def spans(user, row=0):
    return [(word.start_us, word.end_us) for word in user.session.review.transcript.full_entry(row).words]


def longest_pause(user):
    starts, ends = np.array(spans(user)).T
    return (starts[1:] - ends[:-1]).max() / SECOND


def steps(user):
    return [step.name for step in user.session.review.document.done]


def test_words_are_timed_on_command_and_after_retyping_with_no_model(user, subtitles, monkeypatch):
    user.drop(subtitles)
    shares = spans(user)
    user.press("Alt+Right", "Alt+R")
    assert "Proposing text needs a local model" in user.banners()[0]

    user.press("Alt+W")
    assert longest_pause(user) > 0.2
    assert "The words of 1 segment have new times." in user.banners()
    user.press("Ctrl+Z")
    assert (spans(user), steps(user)) == (shares, [])

    monkeypatch.setattr("inspector.viewmodels.model.timing._AT_ONCE", 1)  # as hours are taken in, by parts
    user.window.commands["time_all"].trigger()
    user.qtbot.waitUntil(lambda: "The words of 2 segments have new times." in user.banners(), timeout=30_000)
    assert (len(user.session.review.document.corrections.slots), steps(user)) == (2, ["timing the words"])
    user.press("Ctrl+Z")
    assert user.session.review.document.corrections.slots == {}
    user.click_item(1, "This")

    text = user.session.review.transcript.segments.text(0)
    QApplication.clipboard().setText(text.replace("e", "i").replace("o", "u").replace("a", "aa").replace(" ", "", 1))
    user.press("F2", "Ctrl+A", "Ctrl+V")
    user.qtbot.waitUntil(lambda: longest_pause(user) > 0.2, timeout=30_000)
    user.qtbot.keyClicks(QApplication.focusWidget(), " x")
    user.press("Esc", "Ctrl+D")
    assert (steps(user), longest_pause(user) > 0.2) == (["typing", "marking"], True)
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (spans(user), user.session.review.document.corrections.slots) == (shares, {})


def test_a_model_is_chosen_scores_words_and_proposes_text(user, subtitles, tmp_path):
    pytest.importorskip("ctranslate2", reason="needs the extra [model]")
    user.drop(subtitles)
    user.window.choose_model()
    dialog = user.window.findChild(ModelDialog)
    dialog.source.setEditText(str(tmp_path / "gone"))
    user.qtbot.waitUntil(lambda: "does not exist" in dialog.about.text(), timeout=30_000)
    assert not dialog.go.isEnabled()
    dialog.source.setEditText(str(tmp_path))
    user.qtbot.waitUntil(lambda: "holds no model" in dialog.about.text(), timeout=30_000)
    assert not dialog.go.isEnabled()
    dialog.source.setEditText(str(model_in(tmp_path / "tuned")))
    dialog.language.setFocus()
    user.qtbot.keyClicks(dialog.language, "en")
    user.qtbot.waitUntil(dialog.go.isEnabled, timeout=30_000)
    user.click(dialog.go)
    user.refocus()
    assert user.session.preferences.text("model/language") == "en"  # not completed, as es would be to Estonian
    assert user.session.preferences.text("model/source") == str(tmp_path / "tuned")

    user.click_item(1, "second")
    details = user.window.review.details.facts
    user.qtbot.waitUntil(lambda: "Local model" in user.facts(details), timeout=30_000)
    assert "Weighed" in dict(user.facts(details)["Local model"])
    user.press("Alt+W")
    transcript = user.session.review.transcript
    assert (~np.isnan(transcript.model_probability)).tolist() == (transcript.words.segment == 0).tolist()

    user.session.review.select_stretch(20 * SECOND, 21 * SECOND)
    user.press("Alt+R")
    dialog = user.window.findChild(ProposalDialog)
    assert len(user.session.review.transcript.segments) == 2
    dialog.text.setPlainText("mended by hand")
    assert faults_of_dialog(user, dialog) == []
    user.click(dialog.go)
    transcript = user.session.review.transcript
    assert (transcript.segments.text(2), transcript.segments.seconds(2)) == ("mended by hand", (20, 21))
    assert not np.isnan(transcript.model_probability[-3:]).any()
    assert steps(user) == ["timing the words", "accepting the proposal"]

    assert "the local model doubts" in without_findings(transcript)
    user.window.choose_model()
    dialog = user.window.findChildren(ModelDialog)[-1]
    user.qtbot.waitUntil(dialog.go.isEnabled, timeout=30_000)
    user.qtbot.keyClick(dialog.language, Qt.Key.Key_Return)
    user.wait()
    user.refocus()
    assert user.session.local_model.source  # Enter did not press "Use no model"
    user.accept_offer("Time and score all words")
    assert not np.isnan(user.session.review.transcript.model_probability).any()
