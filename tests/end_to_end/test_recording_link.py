import json
import shutil

import pytest

from inspector.viewmodels.corpus.recordings import NOTE
from tests.backend.audio.sounds import noise, recorded
from tests.support import written

SEGMENTS = 0


@pytest.fixture
def own(user, tmp_path):
    """The recording that the review of `talk.srt` names. The settings know nothing of it."""
    (tmp_path / "tapes").mkdir()
    path = recorded(tmp_path / "tapes" / "own.wav", noise(2)).path
    user.drop(written(tmp_path, "talk.srt", "1\n00:00:00,500 --> 00:00:01,000\none\n"), path)
    correct_and_close(user)
    user.session.preferences.put("recordings", [])
    shutil.rmtree(user.session.preferences.store.folder / "recordings")
    user.qtbot.waitUntil(lambda: not (tmp_path / "talk.review.journal").exists())
    assert named_in_review(tmp_path) == "tapes/own.wav"
    return path


@pytest.fixture
def other(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    return recorded(tmp_path / "elsewhere" / "other.wav", noise(2)).path


def correct_and_close(user):
    user.click_item(SEGMENTS, "one")
    user.press("Ctrl+D", "Ctrl+W")


def named_in_review(folder):
    return json.loads((folder / "talk.review.json").read_text("utf-8"))["audio"]


def named_after_correcting(user):
    correct_and_close(user)
    user.window.close()
    return named_in_review(user.folder)


def recording_shown(user):
    return user.window.review.file.recording.text()


def test_a_recording_opened_first_does_not_relink_a_review(user, own, other, tmp_path):
    user.drop(other)
    user.drop(tmp_path / "talk.srt")
    assert user.session.sound.path == own
    assert recording_shown(user) == "own.wav"
    assert "This transcript has the recording own.wav, so other.wav is not used." in user.banners()
    assert named_after_correcting(user) == "tapes/own.wav"


def test_nor_while_the_reviews_own_recording_is_away(user, own, other, tmp_path):
    own.unlink()
    user.drop(other)
    user.drop(tmp_path / "talk.srt")
    assert recording_shown(user) == "None"
    assert named_after_correcting(user) == "tapes/own.wav"


def test_nor_does_one_that_came_with_a_file_that_did_not_open(user, own, other, tmp_path):
    (tmp_path / "broken.json").write_text("{")
    user.drop(tmp_path / "broken.json", other)
    user.drop(tmp_path / "talk.srt")
    assert recording_shown(user) == "own.wav"


def test_the_recording_opened_first_is_one_click_away(user, own, other, tmp_path):
    user.drop(other)
    user.drop(tmp_path / "talk.srt")
    user.accept_offer("Use it instead")
    assert recording_shown(user) == "other.wav"
    assert named_after_correcting(user) == "elsewhere/other.wav"


def test_the_reviews_own_recording_may_be_opened_first(user, own, tmp_path):
    user.drop(own)
    user.drop(tmp_path / "talk.srt")
    assert recording_shown(user) == "own.wav"
    assert not any("recording" in banner for banner in user.banners())


@pytest.mark.parametrize("together", [True, False])
def test_a_recording_given_for_the_transcript_says_what_it_replaces(user, own, other, tmp_path, together):
    if together:
        user.drop(tmp_path / "talk.srt", other)
    else:
        user.drop(tmp_path / "talk.srt")
        user.drop(other)
    assert recording_shown(user) == "other.wav"
    assert "This transcript now has the recording other.wav, in place of own.wav." in user.banners()
    user.accept_offer("Change it back")
    assert recording_shown(user) == "own.wav"
    assert named_after_correcting(user) == "tapes/own.wav"


def test_a_recording_that_was_renamed_with_its_transcript_is_simply_used(user, own, tmp_path):
    user.drop(own.rename(tmp_path / "renamed.wav"))
    user.drop((tmp_path / "talk.srt").rename(tmp_path / "renamed.srt"))
    assert recording_shown(user) == "renamed.wav"
    assert "is not used" not in " ".join(user.banners())


def test_the_corpus_uses_a_recording_that_was_chosen_before_any_correction(user, tmp_path, other):
    source = written(tmp_path / "field", "talk.srt", "1\n00:00:00,500 --> 00:00:01,000\none\n")
    user.drop(source.parent)
    assert user.column(user.window.corpus.table, NOTE) == ["No recording"]
    user.drop(source, other)
    user.drop(source.parent)
    assert user.column(user.window.corpus.table, NOTE) == [""]
    assert list(source.parent.iterdir()) == [source]
