"""What the window says and offers when corrections are not simply in the one file beside their source."""

import shutil

import pytest
from PySide6.QtCore import QSettings

import inspector
from inspector.backend.storage.places import key_of
from tests.support import written

WORDS = 1  # the lane


@pytest.fixture
def talk(tmp_path):
    return written(tmp_path / "field", "talk.srt", "1\n00:00:01,000 --> 00:00:02,000\nheard\n")


def corrected(source, text):
    with inspector.open_review(source) as review:
        review.set_text(0, text)
    return review.path


def shown(user):
    return user.session.review.transcript.segments.text(0)


def retype(user, text):
    user.click_item(WORDS, shown(user))
    user.qtbot.keyClicks(user.window.focusWidget(), text)
    user.press("Esc")


def wait_for_banner(user, text):
    user.qtbot.waitUntil(lambda: text in " ".join(user.banners()), timeout=20_000)


def restart(user, path):
    user.window.close()
    user.start()
    user.drop(path)


def test_a_conflicted_copy_is_named_opened_and_chosen_for_good(user, talk, tmp_path):
    theirs = corrected(shutil.copytree(talk.parent, tmp_path / "colleague") / talk.name, "theirs")
    corrected(talk, "mine")
    shutil.copy(theirs, talk.with_name("talk.review (conflicted copy).json"))
    user.drop(talk)
    assert shown(user) == "mine"
    wait_for_banner(user, "other corrections in talk.review (conflicted copy).json")
    user.accept_offer("Open those")
    assert shown(user) == "theirs"
    user.accept_offer("Use these from now on")
    restart(user, talk)
    assert shown(user) == "theirs"
    wait_for_banner(user, "other corrections in talk.review.json")


def test_a_review_file_that_is_deleted_while_idle_comes_back(user, talk):
    review = corrected(talk, "mine")
    user.drop(talk)
    review.unlink()
    wait_for_banner(user, "was removed, and has been written again")
    assert inspector.open_transcript(review).segments.text(0) == "mine"


def test_a_scripts_corrections_are_offered_to_an_idle_window(user, talk):
    corrected(talk, "mine")
    user.drop(talk)
    corrected(talk, "the script's")
    wait_for_banner(user, "has added corrections")
    user.accept_offer("Show them")
    assert shown(user) == "the script's"


def test_work_saved_elsewhere_outlives_the_settings_and_is_missed_with_its_drive(user, talk, tmp_path):
    stick = tmp_path / "stick"
    stick.mkdir()
    corrected(talk, "older")
    user.drop(talk)
    user.session.save_status.place_wanted.emit()
    user.answer(stick / "talk.review.json")
    retype(user, "newer")
    user.window.close()
    (tmp_path / "settings.ini").unlink()
    user.start()
    user.drop(talk)
    assert shown(user) == "newer"

    user.window.close()
    away = stick.rename(tmp_path / "away")
    restart(user, talk)
    assert shown(user) == "older"
    wait_for_banner(user, "This text may be older")
    away.rename(stick)
    user.accept_offer("Try again")
    assert shown(user) == "newer"

    user.window.close()
    shutil.rmtree(stick)
    restart(user, talk)
    user.accept_offer("Forget that place")
    restart(user, talk)
    assert "cannot be found" not in " ".join(user.banners())


def test_a_place_that_the_last_release_kept_in_its_settings_is_taken_over(user, talk, tmp_path):
    (tmp_path / "stick").mkdir()
    elsewhere = corrected(talk, "on the stick").rename(tmp_path / "stick" / "talk.review.json")
    user.window.close()
    settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
    settings.setValue(f"kept at/{key_of(talk)}", str(elsewhere))
    settings.sync()
    user.start()
    user.drop(talk)
    assert shown(user) == "on the stick"
