"""Whole words and tone marks, in the search pane and in the corpus."""

import pytest
from PySide6.QtWidgets import QApplication

from inspector.viewmodels.corpus.search import MATCH
from tests.support import written


@pytest.fixture
def talk(tmp_path):
    (tmp_path / "field").mkdir()
    return written(tmp_path / "field", "talk.ctm", "a 1 1 1 ba\na 1 2 1 bàbá\na 1 3 1 bá\n")


def start_replacing(user, talk, old, new):
    user.drop(talk)
    user.press("Ctrl+H")
    pane = user.window.review.search
    user.type(pane.box.field, old)
    user.type(pane.replacement, new)
    return pane


def text(user):
    return user.session.review.transcript.segments.text(0)


def test_the_whole_word_switch_narrows_the_search_and_replace_all(user, talk):
    pane = start_replacing(user, talk, "ba", "pa")
    assert pane.status.text() == "4 matches"
    user.click(pane.box.whole_words)
    assert pane.status.text() == "2 matches"
    assert [user.session.search.preview(row) for row in range(2)] == ["pa", "pá"]
    user.click(pane.replace_all)
    assert text(user) == "pa bàbá pá"


def test_replace_all_says_how_many_it_left_for_their_marks(user, talk):
    pane = start_replacing(user, talk, "ba", "b")
    user.click(pane.replace_all)
    assert text(user) == "b bàbá bá"
    assert pane.status.text() == "Replaced 1 match, and left 3 to keep marks that you did not type"


def test_replacing_one_by_one_steps_over_a_match_that_would_lose_its_mark(user, talk):
    pane = start_replacing(user, talk, "ba", "b")
    user.press("Return", "Return", "Return")
    assert text(user) == "b bàbá bá"
    assert pane.status.text() == "Left as it is, to keep its marks"
    assert pane.results.currentIndex().row() == 1


def test_tab_goes_through_the_switches_from_left_to_right(user, talk):
    user.drop(talk)
    user.press("Ctrl+F")
    box = user.window.review.search.box
    for switch in (box.case, box.accents, box.whole_words, box.regex):
        user.press("Tab")
        assert QApplication.focusWidget() is switch


def test_the_corpus_is_searched_for_whole_words_until_that_is_switched_off(user, talk):
    user.drop(talk.parent)
    user.press("Ctrl+F")
    pane = user.window.corpus.concordance
    user.type(pane.box.field, "ba")
    user.press("Return")
    assert user.column(pane.table, MATCH) == ["ba", "bá"]
    user.click(pane.box.whole_words)
    assert user.column(pane.table, MATCH) == ["ba", "bà", "bá", "bá"]
    pane.unit.setCurrentText("Tokens")
    assert not pane.box.whole_words.isEnabled()
