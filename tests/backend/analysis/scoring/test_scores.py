"""What `score_transcript` counts."""

import math
import unicodedata

import pytest

import inspector
from tests.backend.analysis.scoring.made import counts, ctm, opened, scored
from tests.support import written


def test_each_kind_of_error_is_counted(tmp_path):
    score = scored(tmp_path, "we eat bread and she sows maize", "we bread and she sews maize too")
    assert (counts(score), score.reference_units, score.error_rate) == ((5, 1, 1, 1), 7, 3 / 7)


@pytest.mark.parametrize(("one", "other"), [("ẹ̀kọ́", "ẹ́kọ̀"), ("ma˥", "ma˩"), ("k'a", "ka"), ("किताब", "कताब")])
def test_case_12_tone_apostrophes_and_vowel_signs_make_another_word(tmp_path, one, other):
    assert counts(scored(tmp_path, one, other)) == (0, 1, 0, 0)


@pytest.mark.parametrize(("unit", "length"), [("word", 2), ("character", 10)])
def test_case_12_nfc_equals_nfd(tmp_path, unit, length):
    forms = [unicodedata.normalize(form, "ẹ̀kọ́ ènìyàn") for form in ("NFC", "NFD")]
    assert counts(scored(tmp_path, *forms, unit=unit)) == (length, 0, 0, 0)


def test_characters_are_graphemes(tmp_path):
    assert counts(scored(tmp_path, "किताब", "कताब", unit="character")) == (2, 1, 0, 0)
    assert counts(scored(tmp_path, "a b", "ab", unit="character")) == (2, 0, 1, 0)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Hello, big world.", "hello big world"),
        ("¿Qué? «Да» — नमस्ते। مرحبا،", "qué да नमस्ते مرحبا"),
        ("he said 'go home' then", "he said go home then"),
        ("wait...what", "wait what"),
        ("İstanbul", "istanbul"),
        ("\u200fمرحبا", "مرحبا"),
    ],
)
def test_case_and_sentence_punctuation_are_ignored(tmp_path, one, other):
    assert counts(scored(tmp_path, one, other)) == (len(other.split()), 0, 0, 0)


@pytest.mark.parametrize(
    ("one", "other"), [("ha'", "ha"), ("!xóõ", "xóõ"), ("k'a", "kʼa"), ("re-cover", "recover"), ("-5", "5")]
)
def test_signs_that_spell_are_kept(tmp_path, one, other):
    assert counts(scored(tmp_path, one, other)) == (0, 1, 0, 0)


def test_punctuation_counts_when_asked(tmp_path):
    assert counts(scored(tmp_path, "Hello, world.", "hello world.", keep_punctuation=True)) == (1, 1, 0, 0)


def test_a_script_without_spaces_is_counted_by_character(tmp_path):
    score = scored(tmp_path, "焦点を当てています。", "商店を当てています")
    assert counts(score) == (7, 2, 0, 0)
    assert "no spaces" in score.warnings[0]
    assert counts(scored(tmp_path, "焦点 を 当てて います", "商店 を 当てて います")) == (3, 1, 0, 0)


@pytest.mark.parametrize(
    ("heard", "expected"),
    [("a color c", (3, 0, 0, 0)), ("a the hue uh c", (5, 0, 0, 0)), ("a collar c", (2, 1, 0, 0))],
)
def test_a_reference_may_offer_alternatives(tmp_path, heard, expected):
    reference = "a { colour / color / the hue } { uh / @ } c (u1)\n"
    assert counts(scored(tmp_path, reference, f"{heard} (u1)\n", ("trn", "trn"))) == expected


def test_recordings_are_paired_by_name_and_not_by_order(tmp_path):
    score = scored(tmp_path, "a b (One)\nc d (two)\ne (three)\n", "c d (TWO)\na b (one)\n", ("trn", "trn"))
    assert counts(score) == (4, 0, 1, 0)
    assert "three" in score.warnings[0]
    with pytest.raises(inspector.InspectorError, match="no recording in common"):
        scored(tmp_path, "a (one)\nb (two)\n", "a (x)\nb (y)\n", ("trn", "trn"))


def test_a_stretch_that_the_reference_ignores_is_not_scored(tmp_path):
    reference = "a 1 Ana 0 2 one two\na 1 Ana 2 4 IGNORE_TIME_SEGMENT_IN_SCORING\na 1 Ana 4 5 five\n"
    assert counts(scored(tmp_path, reference, ctm("one two any thing five"), ("stm", "ctm"))) == (3, 0, 0, 0)


def test_speakers_listed_one_after_the_other_are_scored_in_order_of_time(tmp_path):
    reference = "a 1 Ana 0 1 one\na 1 Ana 2 3 three\na 1 Bo 1 2 two\n"
    assert counts(scored(tmp_path, reference, ctm("one two three"), ("stm", "ctm"))) == (3, 0, 0, 0)


def test_an_empty_side(tmp_path):
    empty = inspector.open_transcript(written(tmp_path, "empty.json", {"text": "", "segments": []}))
    full = inspector.open_transcript(written(tmp_path, "full.txt", "a b"))
    pairs = (full, empty), (empty, full), (empty, empty)
    for unit in ("word", "character"):
        assert [inspector.score_transcript(*each, unit).error_rate for each in pairs] == [1, math.inf, 0]


def test_wrong_arguments_are_explained(tmp_path):
    one, other = opened(tmp_path, "a", "b")
    with pytest.raises(inspector.InspectorError, match="no unit “letter”"):
        inspector.score_transcript(one, other, "letter")
    with pytest.raises(inspector.InspectorError, match="open_transcript"):
        inspector.score_transcript("a", other)
