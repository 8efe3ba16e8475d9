import json

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from inspector import Finding, check_transcript, open_transcript
from inspector.backend.base import bundled
from inspector.viewmodels.audio import output
from inspector.viewmodels.findings import checker
from inspector.views.review.finding_dialogs import SettingsForm
from tests.backend.analysis.findings.made import DEMO_AUDIO, FIRST, PHRASE, dump, segment, silence, sound, spliced
from tests.end_to_end.test_listening import Ears
from tests.support import written

NEXT, FIX, DISMISS, SECOND = "F11", "Ctrl+Shift+A", "Ctrl+Shift+D", 10**6


@pytest.fixture(autouse=True)
def quick(monkeypatch, tmp_path):
    monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(output, "OutputDevice", lambda parent: Ears())
    monkeypatch.setattr(checker, "_AFTER_EDIT_MS", 10)


def queue(user):
    model = user.session.findings
    user.qtbot.waitUntil(lambda: not model.checker.is_checking and user.session.jobs.is_idle, timeout=60_000)
    return [model.items[row].kind for row in range(model.size())]


def hear_out(user):
    """Let what is playing sound to its end."""
    player = user.session.player
    ears = player._stream._speaker

    def is_over():
        ears.at = len(ears.sent)
        return not player.is_playing

    user.qtbot.waitUntil(is_over, timeout=60_000)


def texts(user):
    return user.session.review.transcript.segments.texts()


@pytest.fixture
def faulty(user, tmp_path):
    """A loop, an invention and a skipped word, in that order of weight."""
    loop = [segment(PHRASE, at, at + 2) for at in range(14, 24, 2)]
    path = dump(tmp_path, segment(FIRST, 0, 3.5), segment("Nobody ever said any of this here.", 6, 8), *loop)
    spliced(tmp_path, sound(), silence(22), sound(0.5, 2.2))
    user.drop(path)
    assert queue(user) == ["loop", "no_speech", "no_text"]
    return path


def test_the_demo_opens_on_its_skipped_sentence_which_one_key_plays_and_another_types(user, tmp_path):
    user.drop(written(tmp_path, "demo.json", bundled.DEMO.read_bytes()), DEMO_AUDIO)
    pane, review = user.window.review.findings, user.session.review
    assert queue(user)[0] == "no_text"
    assert pane.queue.isVisible()
    assert not user.window.commands["fix_finding"].isEnabled()
    user.press(NEXT)
    start, end = review.span
    assert (start, end) == pytest.approx((17 * SECOND, 21.4 * SECOND), abs=0.3 * SECOND)
    assert user.session.player.is_playing
    assert user.session.player.position == start - SECOND
    assert len(texts(user)) == 7
    user.click(pane.fix)
    user.qtbot.keyClicks(QApplication.focusWidget(), "Nuqa t'antata mikhuni, paytaq sarata tarpun.")
    assert set(queue(user)) == {"unsure"}
    assert texts(user)[3].startswith("Nuqa t'antata")
    assert review.transcript.segments.seconds(3) == (start / SECOND, end / SECOND)


def test_typing_on_a_clicked_finding_goes_into_the_transcript(user, faulty):
    rows = user.window.review.findings.queue
    assert rows.rowHeight(1) > rows.rowHeight(2)  # a long reason is wrapped, though it is not the current one
    user.click_cell(rows, 2)
    for key in "hi":
        user.qtbot.keyClicks(QApplication.focusWidget(), key)
    assert texts(user)[-1] == "hi"


def test_fixes_and_dismissals_keep_the_place_undo_and_are_saved(user, faulty):
    model = user.session.findings
    pane = user.window.review.findings
    user.press(NEXT, NEXT, FIX)
    user.click(pane.fix)
    user.window.commands["fix_finding"].trigger()
    assert (pane.fix.text(), queue(user)) == ("Listen first", ["loop", "no_speech", "no_text"])
    assert user.window.status.selection.text().startswith("Listen first")
    hear_out(user)
    assert pane.fix.text() == "Delete the text"
    user.press(FIX)
    assert queue(user) == ["loop", "no_text"]
    assert texts(user)[:2] == [FIRST, PHRASE]
    user.press(NEXT)
    assert model.current.kind == "no_text"
    user.press("Ctrl+Z")
    assert queue(user) == ["loop", "no_speech", "no_text"]
    assert model.current.kind == "no_text"
    user.press(NEXT, DISMISS)
    assert queue(user) == ["no_speech", "no_text"]
    assert model.current.kind == "no_speech"
    user.press("Ctrl+S")
    saved = faulty.with_name("talk.review.json")
    user.qtbot.waitUntil(lambda: saved.exists() and b'"loop"' in saved.read_bytes(), timeout=30_000)
    assert [each["kind"] for each in json.loads(saved.read_text("utf-8"))["dismissed"]] == ["loop"]
    kinds = [each.kind for each in check_transcript(open_transcript(saved), faulty.with_suffix(".wav"))]
    assert kinds == ["no_speech", "no_text"]
    user.press("Ctrl+Z")
    assert queue(user) == ["loop", "no_speech", "no_text"]


def test_a_fix_waits_for_the_rows_that_an_edit_has_moved(user, faulty):
    strip = user.window.review.timeline.findings
    user.session.review.viewport.centre(7 * SECOND)
    user.click(strip, QPoint(int(strip.scale.x(7 * SECOND)), strip.height() // 2))
    assert user.selected == "Nobody ever said any of this here."
    hear_out(user)
    timer = user.session.findings.checker._timer
    timer.setInterval(60_000)  # so that the queue is out of date when the key comes
    user.click_item(1, "second")
    user.press("Alt+D")
    timer.setInterval(2000)
    user.press(FIX)
    assert queue(user) == ["loop", "no_text"]
    assert texts(user)[:2] == [FIRST.replace("second ", ""), PHRASE]


def test_settings_disagreements_and_the_report(user, faulty, tmp_path):
    comparer = user.session.comparer
    comparer.findings = [Finding("disagreement", "medium", SECOND, 2 * SECOND, "The other has “a”.")]
    comparer.findings_changed.emit()
    assert queue(user)[-1] == "disagreement"
    user.click(user.window.review.findings.settings)
    form = user.window.findChild(SettingsForm)
    for kind in ("loop", "disagreement"):
        user.click(form.kinds[kind])
    user.qtbot.keyClicks(form.alphabet, "a b c d e f g h i l m n o r s t v")
    form.window().close()
    user.refocus()
    assert queue(user) == ["no_speech", "no_speech", "no_text", "alphabet"]
    user.window.commands["report"].trigger()
    user.answer(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "3 high · 1 medium" in page
    assert "Not looked for: loop and recognisers disagree." in page
    user.window.close()
    user.start()
    assert user.session.findings.settings.value.skip == {"loop", "disagreement"}


def test_files_with_no_times_or_several_recordings(user, tmp_path, qtmodeltester):
    user.drop(written(tmp_path, "plain.txt", f"Good morning.\n{(PHRASE + ' ') * 5}"))
    assert queue(user) == ["loop"]
    qtmodeltester.check(user.session.findings)
    user.click_cell(user.window.review.findings.queue, 0)
    user.press(FIX)
    assert texts(user)[1].count("river") == 5
    user.accept_offer("Delete them unheard")
    assert texts(user)[1] == PHRASE
    user.press("Ctrl+Z")
    assert queue(user) == ["loop"]
    user.click_cell(user.window.review.findings.queue, 0)
    user.press(DISMISS)
    user.click_item(1, "Good")
    user.press("Alt+D")
    assert queue(user) == []
    user.drop(written(tmp_path, "all.stm", f"one 1 A 0 3 {PHRASE}\ntwo 1 A 9 12 {PHRASE}"))
    assert queue(user) == ["gap"]
    user.press(NEXT)
    assert (user.session.review.lanes.recording, user.session.review.span) == (1, (0, 9 * SECOND))
