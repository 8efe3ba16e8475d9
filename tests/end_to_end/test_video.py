import shutil
from threading import Event

import pytest

from inspector.viewmodels.common.jobs import Queue
from tests.backend.audio.sounds import need_multimedia, noise, pitch, recorded, transcript_of
from tests.end_to_end.test_listening import WORDS, ears, hear  # noqa: F401 (fixtures)
from tests.numbered_video import NUMBERED, SOUND_START, number_of, with_bytes_wiped

TEXT = [("one", 0.5, 1), ("two", 2, 2.4), ("three", 4, 4.5)]


@pytest.fixture(autouse=True)
def _multimedia():
    need_multimedia()


def is_in_step(user):
    """Whether the pane paints the frame that belongs to the sound, once all is decoded."""
    user.qtbot.waitUntil(lambda: not user.session.jobs.is_pending("video"))
    pane = user.window.review.video
    return number_of(pane.grab(pane.picture_rect()).toImage()) == (user.session.player.position + SOUND_START) // 40_000


def test_the_picture_beside_a_recording_follows_it_and_can_be_hidden(user, hear, tmp_path):  # noqa: F811
    recorded(tmp_path / "talk.wav", noise(5))
    shutil.copy(NUMBERED, tmp_path / "talk.mp4")
    talk = transcript_of(tmp_path / "talk.json", TEXT)
    user.drop(talk)
    for word in ("three", "one", "two"):
        user.click_item(WORDS, word)
        assert is_in_step(user)
    busy = Event()
    user.session.jobs.submit(Queue.VIDEO, "busy", busy.wait, 60, done=lambda _: None)
    user.session.review.set_cursor(3_010_000)  # a click would wait for the busy thread
    user.qtbot.waitUntil(lambda: user.session.video.is_late)
    busy.set()
    assert is_in_step(user)
    assert not user.session.video.is_late
    user.click_item(WORDS, "one")
    user.press("F9", "Ctrl+L", "F6")
    positions = []
    for _ in range(3):
        hear(0.35)
        positions.append(user.session.player.position)
        assert is_in_step(user)
    assert positions != sorted(positions)  # it went round
    user.press("Shift+F5", "Ctrl+Shift+V")
    assert not user.window.review.video.isVisible()
    user.window.close()
    user.start()
    user.drop(talk)
    assert (user.window.review.video.isVisible(), user.session.video.frame) == (False, None)
    user.press("Ctrl+Shift+V")
    assert is_in_step(user)
    (tmp_path / "other").mkdir()
    user.drop(transcript_of(tmp_path / "other" / "b.json", TEXT))
    assert not user.window.review.video.isVisible()


def test_a_video_whose_picture_is_damaged_plays_and_says_so_once(user, hear, tmp_path):  # noqa: F811
    with_bytes_wiped(tmp_path / "talk.mp4", 0, 1)
    user.drop(transcript_of(tmp_path / "talk.json", TEXT))
    (told,) = user.banners()
    assert told.startswith("The picture of talk.mp4")
    user.session.notices.dismiss("video")
    user.click_item(WORDS, "two")
    user.press("F6")
    assert pitch(hear()) == pytest.approx(710, abs=25)
    user.wait()
    assert (user.banners(), user.window.review.video.isVisible()) == ([], False)
