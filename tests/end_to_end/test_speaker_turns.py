"""Applying an RTTM file in the window."""

import pytest

from tests.support import written

TURNS = "SPEAKER talk 1 0.9 2.2 <NA> <NA> Ana <NA> <NA>\nSPEAKER talk 1 3.3 8 <NA> <NA> Bo <NA> <NA>\n"
BEFORE = [(None, "one two three"), (None, "four")]
AFTER = [("Ana", "one two"), ("Bo", "three"), ("Bo", "four")]


@pytest.fixture
def talk(tmp_path):
    return written(tmp_path, "talk.ctm", "talk 1 1 1 one\ntalk 1 2 1 two\ntalk 1 3.4 0.6 three\ntalk 1 10 1 four\n")


@pytest.fixture
def turns(tmp_path):
    return written(tmp_path, "talk.rttm", TURNS)


def said(user):
    return [(each["speaker"], each["text"]) for each in user.session.review.transcript.to_dict()["segments"]]


def test_dropped_turns_are_offered_and_undone_in_one_step(user, talk, turns):
    user.drop(talk)
    user.drop(turns)
    assert said(user) == BEFORE
    user.accept_offer("Apply the turns")
    assert said(user) == AFTER
    assert "talk.rttm gave 2 speakers to 2 segments, and split 1 where the speaker changes." in user.banners()
    user.press("Ctrl+Z")
    assert said(user) == BEFORE


def test_the_menu_asks_for_the_file(user, talk, turns):
    user.drop(turns, talk)
    user.window.commands["apply_turns"].trigger()
    user.answer(turns)
    assert said(user) == AFTER
    user.window.commands["apply_turns"].trigger()
    user.answer(talk)
    assert any("not a line of RTTM" in text for text in user.banners())


def test_with_no_transcript_open_they_say_what_they_are(user, turns):
    user.drop(turns)
    assert any("holds speaker turns" in text and "Open the transcript" in text for text in user.banners())
    assert not user.window.commands["apply_turns"].isEnabled()
