"""Walking through the random sample in the window."""

import pytest
from PySide6.QtWidgets import QApplication

import inspector
from tests.backend.analysis.sample.made import every_stretch, stm, talk_with_sound
from tests.support import written


@pytest.fixture
def field(tmp_path):
    (tmp_path / "field").mkdir()
    return tmp_path / "field"


@pytest.fixture
def played(user, monkeypatch):
    """The spans that the player is asked for."""
    spans = []
    monkeypatch.setattr(user.session.player, "play_span", lambda *span: spans.append(span))
    return spans


def type_on(user, text):
    for letter in text:
        user.qtbot.keyClicks(QApplication.focusWidget(), letter)
    user.wait()


def test_hear_it_type_it_check_it_until_there_is_a_method_to_copy(user, field):
    talk = written(field, "talk.stm", stm(30))
    order = every_stretch(talk)
    user.drop(talk)
    pane = user.window.review.sample
    user.press("Ctrl+Shift+R")
    assert user.session.review.bounds == (order[0].start_us, order[0].end_us)
    assert user.selected == f"w{order[0].segments[0]} bá ka ŋa"
    assert "An interval needs 20 more" in pane.progress.text()
    user.press("F2")
    type_on(user, " more")
    user.press("Ctrl+Return")
    assert [each.text() for each in pane.figures[0]] == ["20.0%", "word errors\nno interval yet"]
    assert not pane.copy.isVisible()
    user.press(*["F12"] * 18)
    user.click(pane.check)
    assert user.session.sampler.current == order[20]
    assert user.session.review.transcript.count("checked") == 20
    user.click(pane.copy)
    assert pane.figures[0][0].text() == "1.2%"
    user.window.close()
    assert QApplication.clipboard().text() == inspector.estimate_error_rate(talk).method


def test_sound_with_no_text_is_typed_or_marked_as_heard_and_a_restart_goes_on(user, field):
    talk = talk_with_sound(field, 1, 41)
    user.drop(talk)
    user.press("Ctrl+Shift+R")
    while user.session.sampler.current.segments:
        user.press("Ctrl+Return")
    silent = user.session.sampler.current
    assert "which has no text" in user.window.review.sample.task.text()
    type_on(user, "was skipped")
    assert user.session.review.transcript.segments.seconds(1) == (silent.start, silent.end)
    user.press("Ctrl+Return")
    following = user.session.sampler.current
    user.window.close()
    user.start()
    user.drop(talk)
    user.press("Ctrl+Shift+R")
    assert user.session.sampler.current == following
    while user.session.sampler.current:
        user.press("Ctrl+Return")
    pane = user.window.review.sample
    assert [each.text() for each in pane.figures[0]] == ["33.3%", "word errors\nexact"]
    assert user.session.review.bounds is None


def test_undo_goes_back_a_stretch_and_leaving_the_pane_gives_the_key_back(user, field):
    user.drop(written(field, "talk.stm", stm(5)))
    sampler = user.session.sampler
    page = user.window.review
    user.press("Ctrl+Shift+R")
    first = sampler.current
    user.press("Ctrl+Return", "Ctrl+Z")
    assert (sampler.current, sampler.estimate.checked) == (first, 0)
    user.click_item(1, f"w{first.segments[0]}")
    assert page.side.currentWidget() is page.sample
    user.click(page.side.tabBar(), page.side.tabBar().tabRect(0).center())
    user.press("Ctrl+Return")
    transcript = user.session.review.transcript
    assert (transcript.count("checked"), transcript.heard, user.session.review.bounds) == (1, (), None)


def test_the_walk_goes_across_the_files_of_a_corpus(user, field, played):
    for name, count in (("one", 1), ("two", 2)):
        talk_with_sound(field, count, 25, name)
    order = every_stretch(field)
    user.drop(field)
    user.click(user.window.corpus.sample)
    for stretch in order:
        assert user.session.review.transcript.path == stretch.path
        assert played[-1] == (stretch.start_us, stretch.end_us)
        if stretch.segments:
            user.press("F2")
            type_on(user, " x")
        user.press("Ctrl+Return")
    pane = user.window.review.sample
    method = pane.method.text()
    assert "word error rate was 20.0%" in method
    user.click(pane.whole_folder)
    assert (user.session.sampler.estimate.files, user.session.sampler.estimate.is_exact) == (1, True)
    user.window.close()
    assert inspector.estimate_error_rate(field).method == method


def test_the_text_scrolls_to_a_stretch_of_several_segments(user, field):
    user.drop(written(field, "talk.stm", stm(200, step=9)))
    user.press("Ctrl+Shift+R")
    while user.session.sampler.current.segments[0] < 30:
        user.press("Ctrl+Return")
    first, last = user.session.sampler.current.segments
    view = user.window.review.transcript
    assert user.selected.split()[::4] == [f"w{first}", f"w{last}"]
    assert view.viewport().rect().intersects(view.visualRect(view.model().index(first, 0)))


def test_compare_calls_checked_segments_biased_and_leads_to_the_sample(user, field):
    user.drop(written(field, "talk.txt", "one two\nthree four\n"))
    user.press("Ctrl+Return", "Ctrl+Return", "Ctrl+3")
    compare = user.window.compare
    user.click(compare.offers["checked"])
    assert "biased sample" in compare.summary.warning.text()
    user.click(compare.closer)
    user.click(compare.sample_offer)
    pane = user.window.review.sample
    assert "Now segments 1–2" in pane.task.text()
    assert pane.warning.isVisible()
    assert "no times in talk.txt" in pane.warning.text()
