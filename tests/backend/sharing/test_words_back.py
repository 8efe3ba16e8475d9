"""Edits to the tier of words in an export, beside edits to the utterances."""

import re

import pytest

from tests.backend.sharing.editing_outside import LINES, column, retype_in_eaf, rewrite, words


def test_a_word_that_is_retyped_on_its_own_tier_comes_back_unless_its_utterance_says_otherwise(review, eaf):
    retype_in_eaf(eaf, "words", 1, "wa")
    retype_in_eaf(eaf, "words", 4, "o")
    retype_in_eaf(eaf, "utterances", 1, "wọ́n lọ sí ọjà")
    [told] = review.changed_exports()
    assert "the tier of words at 0:11.00 (which disagrees with the utterance, and is left out)" in told
    review.merge(eaf)
    assert column(review, "text") == ["bàbá wa wá sílé", "wọ́n lọ sí ọjà", LINES[2]]
    assert review.changed_exports() == []


def move_boundary(path, old, new):
    """As dragging it in Praat does, on every tier that has it."""
    text, count = re.subn(rf"(xm(?:in|ax) = ){old}(?:\.0+)?(?=\s)", rf"\g<1>{new}", path.read_text("utf-8"))
    assert count
    path.write_text(text, "utf-8")


@pytest.mark.parametrize("end", [15, 15.5])
def test_an_utterance_and_another_of_its_words_are_both_retyped(review, tmp_path, end):
    review.export(path := tmp_path / "talk.TextGrid")
    rewrite(path, '"ó lọ sí ọjà"', '"wọ́n lọ sí ọjà"')
    rewrite(path, '"ọjà"', '"oko"')
    move_boundary(path, 15, end)
    assert review.merge(path) == []
    assert column(review, "text")[1] == "wọ́n lọ sí oko"
    assert words(review, 1)[3][:3] == ("oko", 14, end)


@pytest.mark.parametrize(("keep", "first"), [("keep_mine", "a"), ("keep_theirs", "wọ́n")])
def test_boundaries_that_were_moved_outlast_a_conflict_over_the_text(review, tmp_path, keep, first):
    review.export(path := tmp_path / "talk.TextGrid")
    review.set_text(1, "a lọ sí ọjà")
    rewrite(path, '"ó lọ sí ọjà"', '"wọ́n lọ sí ọjà"')
    move_boundary(path, 13, 12.7)
    move_boundary(path, 15, 15.5)
    assert review.changed_exports()[0].endswith("the text of 1 segment and the times of 1 segment.")
    [conflict] = review.merge(path)
    assert (conflict.mine, conflict.theirs) == ("a lọ sí ọjà", "wọ́n lọ sí ọjà")
    getattr(review, keep)(conflict)
    assert [each[:3] for each in words(review, 1)] == [
        (first, 11, 12),
        ("lọ", 12, 12.7),
        ("sí", 12.7, 14),
        ("ọjà", 14, 15.5),
    ]
    assert column(review, "end")[1] == 15.5


def test_a_word_that_i_retyped_takes_the_boundary_that_they_moved(review, tmp_path):
    review.export(path := tmp_path / "talk.TextGrid")
    review.set_text(1, "ó wá sí ọjà")
    move_boundary(path, 13, 12.7)
    assert review.merge(path) == []
    assert [each[:3] for each in words(review, 1)[1:3]] == [("wá", 12, 12.7), ("sí", 12.7, 14)]


def test_a_moved_word_is_counted_in_a_segment_that_was_also_retyped(review, tmp_path):
    review.export(path := tmp_path / "talk.TextGrid")
    rewrite(path, '"ó lọ sí ọjà"', '"wọ́n lọ sí ọjà"')
    move_boundary(path, 13, 12.7)
    assert review.changed_exports()[0].endswith("the text of 1 segment and the times of 1 segment.")
