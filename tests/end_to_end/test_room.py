"""The Review page on a small screen: its two arrangements, its lanes and its notices."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from inspector.backend.transcript.selection import WORDS, Selection
from inspector.viewmodels.common.notices import Notice
from inspector.views.shell.banners import Banner
from inspector.views.timeline.lanes_form import LanesForm
from tests.backend.audio.sounds import noise, recorded
from tests.support import written


def conversation(folder, speakers):
    """A table of translated utterances, with its recording."""
    rows = [
        f"{at},{at + 0.9},{speakers[at % len(speakers)]},Ọjọ́ {at} ni a ó lọ sí ọjà,On day {at} we will go to market"
        for at in range(12)
    ]
    recorded(folder / "talk.wav", noise(12))
    return written(folder, "talk.csv", "\n".join(["start,end,speaker,text,translation", *rows]))


def whole_rows(view):
    sight = view.viewport().rect()
    return sum(sight.contains(view.visualRect(view.model().index(row, 0))) for row in range(view.model().rowCount()))


def lanes_shown(user):
    model = user.window.review.timeline.lanes.model
    return [(model.lanes[number].owner, model.lanes[number].role) for number in model.shown]


def drag_down(user, widget, start, pixels):
    user.qtbot.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
    user.qtbot.mouseMove(widget, start + QPoint(0, pixels))
    user.qtbot.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=start + QPoint(0, pixels))
    user.wait()


def test_arrange_the_page_for_correcting_and_find_it_so_after_a_restart(user, tmp_path):
    user.drop(source := conversation(tmp_path, "ABCDEF"))
    review = user.window.review
    timeline = review.timeline
    assert timeline.spectrogram.height() > 130
    user.press("Ctrl+Shift+I")
    assert (user.window.width(), user.window.height()) == (1280, 720)
    assert user.session.review.transcript.note(0, "translation") == "On day 0 we will go to market"
    assert whole_rows(review.transcript) >= 6
    assert (timeline.waveform.isVisible(), timeline.spectrogram.isVisible()) == (True, False)
    assert lanes_shown(user) == [(name, "segments") for name in "ABCDEF"]
    assert timeline.lanes.visibleRegion().boundingRect() == timeline.lanes.rect()

    user.window.commands["lanes"].trigger()
    form = user.window.findChild(LanesForm)
    user.qtbot.waitUntil(lambda: form.window().isAncestorOf(QApplication.focusWidget()))
    for control, key in ((form.ticks["segments:B"], "Space"), (form.heights["segments:A"], "Up")):
        control.setFocus()
        user.press(key)
    form.window().close()
    user.refocus()
    assert timeline.lanes.lane_area(0).height() == timeline.lanes.lane_area(4).height() + 8
    before = timeline.waveform.height()
    drag_down(user, timeline.waveform, QPoint(40, before - 2), 30)
    assert timeline.waveform.height() == before + 30
    user.click_item(0, "Ọjọ́ 0 ni a ó lọ sí ọjà")
    user.press("Down")
    assert user.selected.startswith("Ọjọ́ 2")  # past the hidden words, and past B

    user.window.close()
    user.start()
    user.drop(source)
    timeline = user.window.review.timeline
    assert (timeline.waveform.height(), timeline.spectrogram.isVisible()) == (before + 30, False)
    assert [owner for owner, _ in lanes_shown(user)] == list("ACDEF")
    user.click(user.window.review.tools.purposes["inspecting"])
    assert (timeline.spectrogram.isVisible(), len(lanes_shown(user))) == (True, 12)


def test_correcting_keeps_the_speaker_in_sight_and_each_line_in_its_own_direction(user, tmp_path):
    user.drop(conversation(tmp_path, "ABCDEFGHIJKL"))
    user.press("Ctrl+Shift+I")
    review = user.window.review
    user.session.review.select(Selection.of(WORDS, len(user.session.review.transcript.words) - 1))
    lanes = review.timeline.lanes
    assert lanes_shown(user)[-1] == ("L", "segments")
    assert lanes.visibleRegion().contains(lanes.lane_area(lanes.model.shown[-1]).center())

    user.press("F2")
    user.type(review.transcript.field, "مرحبا")
    user.press("Return")
    corrected, struck, _ = review.transcript.delegate.blocks(11)
    assert (corrected.setting.is_right_to_left, struck.setting.is_right_to_left) == (True, False)


def test_one_banner_shows_the_most_urgent_notice_and_keys_reach_the_others(user, tmp_path):
    user.drop(conversation(tmp_path, "A"))
    accepted = []
    post = user.session.notices.post
    post("older", Notice("warning", ("These corrections are older.",), guards_work=True))
    post("offer", Notice("info", ("There are turns.",), (("Apply", lambda: accepted.append(True)),)))
    post("done", Notice("info", ("Exported.",)))
    user.wait()

    def banners():
        return [each.message.text() for each in user.window.findChildren(Banner) if each.isVisible()]

    assert (banners(), user.window.status.news.message.text()) == (["These corrections are older."], "Exported.")
    assert user.window.banners.banner.pager.text().startswith("Notice 1 of 2")
    user.press("Ctrl+Shift+N", "Ctrl+Shift+N", "Return")
    assert (banners(), accepted) == (["There are turns."], [True])
    user.press("Esc")
    assert QApplication.focusWidget() is user.window.review.timeline.lanes
