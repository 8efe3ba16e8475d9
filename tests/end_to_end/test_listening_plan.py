from PySide6.QtWidgets import QApplication, QComboBox

from inspector.backend.transcript.selection import SEGMENTS
from inspector.viewmodels.corpus.recordings import VERDICT
from tests.backend.analysis.findings.made import FIRST, dump, segment, silence, sound, spliced
from tests.end_to_end.test_findings import FIX, NEXT, SECOND, hear_out, queue, quick, texts  # noqa: F401 (a fixture)
from tests.support import written

PLAN = "Ctrl+Shift+L"
LOOP = "we carried the baskets down " * 6


def talk(folder, name, *scores, more=()):
    """A segment of two seconds every four, each with its own words and score."""
    segments = [
        segment(" ".join(f"{word}{'abcdefgh'[at]}" for word in (name, "ka", "lo", "mi")), 4 * at, 4 * at + 2, sure)
        for at, sure in enumerate(scores)
    ]
    return dump(folder, *segments, *more, name=f"{name}.json")


def type_in(user, text):
    for key in text:
        user.qtbot.keyClicks(QApplication.focusWidget(), key)


def plan_for(user, minutes):
    user.press(PLAN)
    user.answer(minutes)


def test_f11_walks_the_serious_findings_and_then_the_plan_through_edits_and_a_restart(user, tmp_path):
    path = talk(tmp_path, "one", 0.99, 0.7, 0.98, 0.5, 0.8, 0.6, 0.9, 0.97, more=[segment(LOOP, 32, 39)])
    user.drop(path)
    assert queue(user)[0] == "loop"
    bar = user.window.review.findings.plan_bar
    assert (bar.verdict.text(), bar.status.text()) == ("Worth correcting", "")
    findings = user.session.findings
    strengths = findings.profile.strengths(user.window.review.timeline.overview.scale.pixel_edges(), -1)
    assert strengths[len(strengths) * 13 // 39] > 3 * strengths[len(strengths) // 39] > 0
    plan_for(user, "soon")
    assert "no time to plan for" in " ".join(user.banners())
    user.press(PLAN)
    minutes = QApplication.activeModalWidget().findChild(QComboBox)
    minutes.lineEdit().selectAll()
    user.qtbot.keyClicks(minutes, "1")
    assert minutes.currentText() == "1"  # and not completed to 10
    user.answer("0,25")
    assert bar.status.text().startswith("0:00 of 0:15 done · holds ")
    user.press(NEXT)
    assert findings.current.kind == "loop"
    user.press(NEXT)
    assert (user.selected, findings.current) == ("oned kad lod mid", None)
    type_in(user, "new words")
    user.press("Ctrl+Shift+Return")
    queue(user)
    user.press(NEXT)
    assert (texts(user)[3], user.selected) == ("new words", "onef kaf lof mif")
    user.click_item(1, "kaf")  # the stretch is cut anew round the typed word, and must not come again
    type_in(user, "x")
    queue(user)
    user.press("Shift+F11")
    assert user.selected == "new words"
    user.press(NEXT, "Ctrl+S")
    assert user.selected == "onef x lof mif"
    status = bar.status.text()
    assert status.startswith("0:11 of 0:15 done")

    user.window.close()
    user.start()
    user.drop(path)
    queue(user)
    assert user.window.review.findings.plan_bar.status.text() == status
    user.session.findings.checker._timer.setInterval(60_000)  # so that the plan is out of date when the key comes
    user.click_item(1, "kab")
    user.press("Ctrl+Shift+Return", NEXT)
    assert user.selected == "onee kae loe mie"
    user.press(NEXT, NEXT)
    assert user.selected == "oneg kag log mig"
    assert user.window.status.selection.text().startswith("The plan is done")
    plan_for(user, "No plan")
    user.press(NEXT)
    assert user.session.findings.current.kind == "loop"
    count = len(texts(user))
    type_in(user, "down")  # the findings are still out of date
    assert len(texts(user)) == count


def test_a_corpus_is_planned_as_one_and_walked_from_file_to_file(user, tmp_path):
    folder = tmp_path / "field"
    folder.mkdir()
    talk(folder, "one", 0.99, 0.7, 0.98, 0.99)
    talk(folder, "two", 0.6, 0.99, 0.75, 0.99)
    talk(folder, "zed", 0.99, 0.99, 0.99)
    written(folder, "broken.json", "{")
    user.drop(folder)
    assert user.column(user.window.corpus.table, VERDICT) == ["", *["Worth correcting"] * 3]
    plan_for(user, "0.1")
    assert user.window.corpus.plan_status.text().startswith("Plan: 0:00 of 0:06 done")
    heard = []
    for _ in range(4):
        user.press(NEXT)
        queue(user)
        heard.append(user.selected.split()[0])
    assert heard == ["twoa", "twoc", "oneb", "oneb"]
    assert user.window.review.findings.plan_bar.status.text().startswith("0:06 of 0:06 done")
    user.press("Shift+F11")
    assert user.selected.startswith("twoc")
    user.session.corpus.open_file(3)
    queue(user)
    user.press(NEXT)
    assert user.session.review.transcript.original.path.name == "zed.json"

    user.drop(written(tmp_path, "plain.srt", f"1\n00:00:01,000 --> 00:00:04,000\n{FIRST}\n"))
    bar = user.window.review.findings.plan_bar
    assert bar.status.text() == ""
    plan_for(user, "5")
    assert bar.basis.isVisible()
    assert bar.basis.text().startswith("This file has no scores")


def rows_in_sight(user):
    view = user.window.review.transcript
    last = view.rowAt(view.viewport().height() - 1)
    return range(view.rowAt(0), last + 1 if last >= 0 else view.model().rowCount())


def test_a_corpus_plan_visits_every_files_serious_findings_first_and_the_text_follows(user, tmp_path):
    folder = tmp_path / "field"
    folder.mkdir()
    for name in ("one", "two"):
        lines = [segment(f"{name} ka{at} lo{at} mi{at}", 4 * at, 4 * at + 2, 0.6) for at in range(60)]
        dump(folder, *lines, segment(LOOP, 240, 247), name=f"{name}.json")
    user.drop(folder)
    plan_for(user, "1")
    visited = []
    for _ in range(2):
        user.press(NEXT)
        queue(user)
        visited.append((user.session.review.transcript.original.path.name, user.session.findings.current.kind))
        assert 60 in rows_in_sight(user)
    assert sorted(visited) == [("one.json", "loop"), ("two.json", "loop")]

    user.session.navigation.show("corpus")
    user.session.corpus.open_file(1 - user.session.corpus.open_row)
    queue(user)
    assert 60 in rows_in_sight(user)
    user.window.resize(1280, 560)
    user.wait()
    assert 60 in rows_in_sight(user)


def test_a_skipped_stretch_after_the_last_text_is_selected_whole_when_the_plan_opens_its_file(user, tmp_path):
    folder = tmp_path / "field"
    folder.mkdir()
    dump(folder, segment(FIRST, 0, 3.6))
    spliced(folder, sound(), silence(3), sound())
    user.drop(folder)
    plan_for(user, "1")
    user.press(NEXT)
    assert queue(user)[0] == "no_text"
    assert user.session.review.span == user.session.findings.items.span(0)


def test_failed_and_skipped_stretches_are_typed_piece_by_piece(user, tmp_path):
    first = "quando la sera scende sopra tutte le vecchie case del"
    last = "mentre lontano suonano ancora le campane della piccola chiesa bianca"
    guess = f"{first} nostro paese tornano dai campi uomini stanchi {last}"
    path = dump(tmp_path, segment(guess, 0, 13, sure=0.2))
    spliced(tmp_path, *[sound(), silence(1.25)] * 5)
    user.drop(path)
    assert queue(user) == ["no_text", "failed_decoding"]
    pane, pieces = user.window.review.findings, user.session.findings.pieces
    assert pane.plan_bar.verdict.text() == "Quicker to type afresh"
    user.press(NEXT)
    assert pane.fix.text() == "Type it in pieces"
    user.press(FIX)
    spans = list(pieces.spans)
    assert (len(spans), user.session.review.span, user.session.player.is_playing) == (2, spans[0], True)
    type_in(user, "four")
    user.press("Ctrl+Return")
    assert (user.session.review.span, user.session.review.transcript.status(1)) == (spans[1], "checked")
    type_in(user, "five")
    user.session.findings.checker.stop()  # as if the next key came before the findings were worked out again
    user.session.walk.step(1)
    assert user.session.findings.current.kind == "failed_decoding"
    user.press("Ctrl+Z")
    assert user.session.review.related(SEGMENTS) == range(2, 3)  # and not the first of what was typed in this gap
    user.press("Ctrl+Y")
    assert texts(user) == [guess, "four", "five"]
    assert user.session.review.transcript.segments.seconds(2) == (spans[1][0] / SECOND, spans[1][1] / SECOND)
    assert queue(user) == ["failed_decoding"]

    user.press(NEXT, FIX, NEXT)
    assert (pane.summary.text()[:12], texts(user)[0]) == ("Piece 2 of 3", guess)
    hear_out(user)
    type_in(user, "two")
    user.press(NEXT)
    typed = [first, "two", last, "four", "five"]
    assert texts(user) == typed
    user.session.player.stop()  # so that the last piece is not heard, and keeps its words
    type_in(user, "three")
    user.click(pane.stop)
    assert sorted(texts(user)) == sorted([*typed, "three"])
    user.press(*["Ctrl+Z"] * 4)
    assert texts(user) == [guess, "four", "five"]

    checker = user.session.findings.checker
    assert queue(user) == ["failed_decoding"]
    user.press(NEXT)
    checker._speech.clear()  # as in a file that has just been opened
    checker.listen()
    user.session.findings.fix()
    assert not pieces.spans
    queue(user)
    assert len(pieces.spans) == 3
