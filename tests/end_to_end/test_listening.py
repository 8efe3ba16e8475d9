import sys

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint, Qt, QTimer

import inspector
from inspector import InspectorError
from inspector.backend.export import to_praat
from inspector.media.output_device import OutputDevice
from inspector.viewmodels.audio import output
from inspector.views.review.spectrogram_form import SpectrogramForm
from inspector.views.shell.menus import conditions
from tests.backend.audio.sounds import RATE, need_multimedia, noise, pitch, place_of, recorded, tone, transcript_of
from tests.support import DATA, written

WORDS, LEFT, SECOND = 1, Qt.MouseButton.LeftButton, 10**6
TEXT = [("one", 0.5, 1), ("two", 2, 2.4), ("three", 3, 3.5)], [("four", 12, 13), ("five", 17, 18)]


class Ears:
    """Stands in for the sound device, and hears only as much as the test lets it."""

    def __init__(self):
        self.choose_device()

    def choose_device(self):
        self.sent, self.at, self.is_gone = np.zeros(0, np.float32), 0, False
        return RATE

    def room(self):
        return 2 * RATE - len(self.sent) + self.at

    def write(self, stereo):
        self.sent = np.append(self.sent, stereo[:, 0])

    def played(self):
        if self.is_gone:
            raise InspectorError("the sound device has gone.")
        return self.at

    def stop(self):
        self.sent = self.sent[: self.at]


@pytest.fixture(autouse=True)
def ears(monkeypatch, tmp_path):
    monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(tmp_path / "cache"))
    device = Ears()
    monkeypatch.setattr(output, "OutputDevice", lambda parent: device)
    monkeypatch.setattr(output, "_TICK_MS", 1)
    return device


@pytest.fixture
def hear(user, ears):
    def hear(seconds=60):
        """What has sounded since playing last started, once this much more has or the sound has ended."""
        player, until = user.session.player, ears.at + round(seconds * RATE)
        while player.is_playing and ears.at < until:
            user.qtbot.waitUntil(lambda: len(ears.sent) > ears.at or not player.is_playing)
            ears.at = min(len(ears.sent), until)
            with user.qtbot.waitSignal(player.moved):
                pass
        return np.trim_zeros(ears.sent[: ears.at])

    return hear


@pytest.fixture
def talk(user, tmp_path):
    recorded(tmp_path / "talk.wav", noise(20))
    user.drop(transcript_of(tmp_path / "talk.json", *TEXT))
    return user.session


def stretch_of(heard):
    start = place_of(heard, noise(20))
    return pytest.approx((start / RATE, (start + len(heard)) / RATE), abs=0.001)


def command(user, name):
    assert user.window.commands[name].isEnabled()
    user.window.commands[name].trigger()
    user.wait()


def point_at(track, seconds):
    return QPoint(round(float(track.scale.x(seconds * SECOND))), track.height() // 2)


def drag(user, track, start, end):
    user.qtbot.mousePress(track, LEFT, pos=point_at(track, start))
    user.qtbot.mouseMove(track, point_at(track, end))
    user.qtbot.mouseRelease(track, LEFT, pos=point_at(track, end))
    user.wait()


def test_a_word_its_context_and_its_segment_are_played_exactly(user, talk, hear):
    user.click_item(WORDS, "two")
    for key, expected in (("F6", (2, 2.4)), ("Shift+F6", (1, 3.4)), ("F4", (0.5, 3.5))):
        user.press(key)
        assert stretch_of(hear()) == expected
        assert not talk.player.is_playing
    assert user.banners() == []


def test_the_cursor_follows_what_is_heard_and_turns_the_page(user, talk, hear):
    timeline, bar, review = user.window.review.timeline, user.window.review.playback, talk.review
    user.click(timeline.waveform, point_at(timeline.waveform, 6))
    user.click(bar.buttons["play"])
    start = review.cursor
    hear(1)
    assert review.cursor == start + SECOND
    assert timeline.cursor_line.geometry().center().x() == pytest.approx(point_at(timeline.ruler, 7).x(), abs=1)
    hear(1.5)
    assert 7 * SECOND < review.viewport.start < review.cursor
    user.press("F7")
    assert stretch_of(hear(0.5)) == (start / SECOND + 0.5, start / SECOND + 1)
    user.press("F5")
    assert (talk.player.is_playing, review.cursor) == (False, start + SECOND)
    assert bar.time.text().endswith(" / 0:20")
    user.press("F5")
    hear(0.3)
    user.press("Shift+F5")
    assert (talk.player.is_playing, review.cursor) == (False, start + SECOND)
    assert not any(timer.isActive() and not timer.isSingleShot() for timer in talk.player.findChildren(QTimer))


def test_a_click_moves_playing_and_ends_a_selection_being_played(user, talk, hear):
    user.press("F5")
    user.click_item(WORDS, "four")
    assert stretch_of(hear(1.5)) == (12, 13.5)
    user.press("F6")
    user.click_item(WORDS, "two")
    assert (talk.player.is_playing, talk.review.cursor) == (False, 2 * SECOND)


def test_a_loop_repeats_until_it_is_turned_off(user, talk, hear):
    user.click_item(WORDS, "two")
    user.press("Ctrl+L", "F6")
    heard = hear(1.6)
    assert (stretch_of(heard[:6400]), stretch_of(heard[12_000:18_400])) == ((2, 2.4), (2, 2.4))
    user.click(user.window.review.playback.buttons["loop"])
    assert stretch_of(hear()) == (2.1, 2.4)


def test_speed_and_channel(user, hear, tmp_path):
    recorded(tmp_path / "talk.flac", np.stack([tone(200, 20), tone(300, 20)], axis=1))
    user.drop(transcript_of(tmp_path / "talk.json", *TEXT))
    user.click_item(WORDS, "four")
    next(each for each in user.window.commands.menus["channel"].actions() if each.text() == "Right").trigger()
    user.choose(user.window.review.playback.speed, "0.6")
    user.press("F9", "F9", "F6")
    heard = hear()
    assert (pitch(heard), len(heard) / RATE) == pytest.approx((300, 2), rel=0.005)
    assert user.window.review.playback.speed.currentText() == "0.5×"


def test_a_click_in_the_waveform_keeps_a_selection_that_is_in_sight(user, talk):
    waveform = user.window.review.timeline.waveform
    user.click_item(WORDS, "two")
    user.click(waveform, point_at(waveform, 1.5))
    user.press("Alt+[")
    assert talk.review.transcript.words.seconds(1) == pytest.approx((1.5, 2.4), abs=0.01)
    talk.review.viewport.pan(10 * SECOND)
    user.click(waveform, point_at(waveform, 15))
    assert talk.review.selection is None


def test_a_dragged_stretch_is_played_and_saved(user, talk, hear, tmp_path):
    assert not user.window.commands["save_clip"].isEnabled()
    drag(user, user.window.review.timeline.spectrogram, 6, 4)
    start, end = (time / SECOND for time in talk.review.span)
    assert (start, end) == pytest.approx((4, 6), abs=0.01)
    user.press("F6")
    assert stretch_of(hear()) == (start, end)
    command(user, "save_clip")
    user.answer(tmp_path / "clip.wav")
    assert stretch_of(soundfile.read(tmp_path / "clip.wav")[0]) == (start, end)


def test_the_pictures_follow_the_view_and_their_settings_are_remembered(user, talk, tmp_path):
    timeline, viewport = user.window.review.timeline, talk.review.viewport
    assert timeline.lanes.visibleRegion().boundingRect().height() == timeline.lanes.height()
    assert user.window.review.transcript.height() > 200
    user.press("Ctrl+0")
    for picture in (talk.sound.waveform, talk.sound.spectrogram):
        assert picture.latest[:2] == (viewport.start, viewport.end) == (0, 20 * SECOND)
    command(user, "spectrogram_settings")
    form = user.window.findChild(SpectrogramForm)
    form.boxes["window_ms"].selectAll()
    user.qtbot.keyClicks(form.boxes["window_ms"], "30\r")
    form.highest_pitch.selectAll()
    user.qtbot.keyClicks(form.highest_pitch, "300\r")
    command(user, "waveform")
    user.window.close()
    user.start()
    user.drop(tmp_path / "talk.json")
    timeline = user.window.review.timeline
    assert user.session.sound.spectrogram.settings.window_ms == 30
    assert user.session.sound.pitch.range == (75, 300)
    assert (timeline.waveform.isVisible(), timeline.spectrogram.isVisible()) == (False, True)


def praat_that_notes_its_arguments(folder):
    noting = f"Path({str(folder / 'asked')!r}).write_text(' '.join(sys.argv[1:]), 'utf-8')"
    written(folder, "praat.py", f"import sys\nfrom pathlib import Path\n{noting}")
    if sys.platform == "win32":
        return written(folder, "praat.bat", f'@"{sys.executable}" "%~dp0praat.py" %*')
    praat = written(folder, "praat", f'#!/bin/sh\nexec "{sys.executable}" "$0.py" "$@"\n')
    praat.chmod(0o700)
    return praat


def test_the_pitch_is_read_at_a_click_and_the_selection_goes_to_praat(user, tmp_path, monkeypatch):
    praat = praat_that_notes_its_arguments(tmp_path)
    for module in (to_praat, conditions):
        monkeypatch.setattr(module, "find_praat", lambda: praat)
    recorded(tmp_path / "talk.wav", np.concatenate([tone(200, 1.5), np.zeros(RATE * 19, np.float32)]))
    user.drop(transcript_of(tmp_path / "talk.json", *TEXT))
    pitch = user.window.review.timeline.spectrogram.pitch
    user.click_item(WORDS, "two")
    assert pitch.reading() == ""
    user.click_item(WORDS, "one")
    assert pitch.reading() == "200 Hz · 12.0 semitones"
    user.press("Shift+F4")
    asked, script = tmp_path / "asked", tmp_path / "cache" / "praat" / "selection.praat"
    user.qtbot.waitUntil(lambda: asked.exists() and asked.read_text("utf-8") == f"--send {script}")
    assert soundfile.info(script.with_suffix(".wav")).duration == 0.5
    [word] = inspector.open_transcript(script.with_suffix(".TextGrid")).to_dict()["tiers"][1]["items"]
    assert (word["text"], word["start"], word["end"]) == ("one", 0.5, 1)


def test_a_missing_recording_is_asked_for_once_and_remembered(user, tmp_path):
    (tmp_path / "far").mkdir()
    far, path = recorded(tmp_path / "far" / "a.wav", noise(20)).path, transcript_of(tmp_path / "talk.json", *TEXT)
    user.drop(path)
    assert "No recording was found" in user.banners()[0]
    assert not user.window.review.timeline.waveform.isVisible()
    assert not user.window.commands["play"].isEnabled()
    user.accept_offer("Choose the recording")
    user.answer(far)
    assert (user.banners(), user.window.review.timeline.waveform.isVisible()) == ([], True)
    user.drop(other := transcript_of(tmp_path / "other.json", *TEXT))
    assert (len(user.banners()), user.session.sound.path) == (1, None)
    user.drop(path)
    assert (user.banners(), user.session.sound.path) == ([], far)
    user.drop(other)
    assert user.banners() == []


def test_a_recording_may_come_before_or_with_its_transcript(user, tmp_path):
    short, long = (recorded(tmp_path / f"{seconds}.wav", noise(seconds)).path for seconds in (4, 20))
    user.drop(long)
    assert "Now open its transcript" in user.banners()[0]
    user.drop(transcript_of(tmp_path / "a.json", *TEXT))
    assert (user.session.sound.path, user.banners()) == (long, [])
    user.drop(transcript_of(tmp_path / "b.json", *TEXT), short)
    assert user.banners() == ["4.wav may be the wrong recording: it lasts 0:04, and the text goes on until 0:18."]
    user.click_item(WORDS, "five")
    user.press("F6")
    assert "outside the recording" in user.banners()[1]


def test_each_recording_of_a_ctm_has_its_own_sound(user, tmp_path):
    for name in "ab":
        recorded(tmp_path / f"{name}.wav", noise(2))
    user.drop(written(tmp_path, "all.ctm", "a 1 0.1 0.5 one\nb 1 0.2 0.5 two\n"))
    assert user.session.sound.path.name == "a.wav"
    user.choose(user.window.review.tools.recordings, "b")
    assert user.session.sound.path.name == "b.wav"


def test_a_transcript_with_no_times_can_still_be_listened_to(user, hear, tmp_path):
    recorded(tmp_path / "talk.wav", noise(20))
    user.drop(written(tmp_path, "talk.txt", "one two three"))
    user.press("F8", "F5")
    assert stretch_of(hear(0.5)) == (2, 2.5)
    assert (user.session.review.cursor, user.window.review.timeline.waveform.isVisible()) == (0, False)


def test_video_sound_is_decoded(user, hear, tmp_path):
    need_multimedia()
    user.drop(transcript_of(tmp_path / "a.json", [("tone", 0.5, 1)]), DATA / "audio" / "video.mp4")
    user.click_item(WORDS, "tone")
    user.press("F6")
    assert pitch(hear()) == pytest.approx(440, abs=1)
    assert user.session.sound.readable.is_relative_to(tmp_path / "cache")
    user.drop(written(tmp_path, "bad.wav", "not sound"))
    assert "bad.wav is damaged" in user.banners()[0]
    assert user.session.sound.path.name == "video.mp4"


def test_the_second_of_two_joined_mp3s_is_played(user, hear, tmp_path):
    first = recorded(tmp_path / "1.mp3", tone(300, 3)).path
    second = recorded(tmp_path / "2.mp3", tone(500, 3, 48_000), 48_000).path
    joined = written(tmp_path, "joined.mp3", first.read_bytes() + second.read_bytes())
    user.drop(transcript_of(tmp_path / "a.json", [("low", 1, 2), ("high", 4, 5)]), joined)
    for word, hertz in (("high", 500), ("low", 300)):
        user.click_item(WORDS, word)
        user.press("F6")
        assert pitch(hear()) == pytest.approx(hertz, abs=1)
    assert not user.banners()


def test_a_cut_off_recording_gets_a_banner(user, tmp_path):
    whole = recorded(tmp_path / "whole.wav", noise(20)).path.read_bytes()
    user.drop(transcript_of(tmp_path / "a.json", *TEXT), written(tmp_path, "cut.wav", whole[: -5 * 2 * RATE]))
    assert "cut.wav is cut off, and lacks its last 0:05" in user.banners()[0]


def test_without_qtmultimedia_only_the_sound_is_missing(user, monkeypatch, tmp_path):
    monkeypatch.setattr(output, "OutputDevice", OutputDevice)
    monkeypatch.setitem(sys.modules, "PySide6.QtMultimedia", None)
    user.drop(transcript_of(tmp_path / "a.json", *TEXT), recorded(tmp_path / "a.wav", noise(20)).path)
    user.press("F5", "F6", "Alt+Right")
    (line,) = user.banners()
    assert line.startswith("There is no sound, because QtMultimedia cannot load")
    assert (user.selected, user.session.player.is_playing) == ("one", False)
    assert user.session.sound.waveform.latest.high.any()


def test_a_device_that_goes_away_is_named_and_may_come_back(user, talk, ears, hear):
    user.press("F5")
    ears.is_gone = True
    user.qtbot.waitUntil(lambda: not talk.player.is_playing)
    assert user.banners() == ["There is no sound, because the sound device has gone."]
    user.press("F5")
    assert (stretch_of(hear(0.2)), user.banners()) == ((0, 0.2), [])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be deleted")
def test_a_recording_that_disappears_is_named_once(user, talk, tmp_path):
    (tmp_path / "talk.wav").unlink()
    user.press("F5", "Ctrl+=", "Alt+Right")
    (line,) = user.banners()
    assert "talk.wav does not exist" in line
    assert (talk.player.is_playing, user.selected) == (False, "two")
