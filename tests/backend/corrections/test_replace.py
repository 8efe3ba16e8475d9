"""Find and replace, and the marks that it must leave alone."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector import InspectorError
from inspector.backend.corrections.edits.replace import replace_hits, replace_text, replacements
from inspector.backend.corrections.tier_search import SPEECH, find_in_tiers, texts_of
from inspector.backend.transcript.search import TextQuery
from tests.backend.corrections.editing import column

FORMS = pytest.mark.parametrize("form", ["NFC", "NFD"])


@pytest.fixture
def saying(document_of):
    return lambda text: document_of("a.srt", f"1\n00:00:01,000 --> 00:00:09,000\n{text}\n")


def text_after(document, change):
    document.edit("replace", lambda _: change)
    return column(document, "text")[0]


def replace_all(document, query, new):
    hits = find_in_tiers(texts_of(document.transcript, [SPEECH]), query)
    change, count = replace_hits(document.transcript, hits, query, new)
    return text_after(document, change), count


@FORMS
@pytest.mark.parametrize(
    ("text", "query", "new", "expected", "count"),
    [
        ("bàbá ba", TextQuery("ba"), "pa", "pàpá pa", 3),
        ("Bàbá BA", TextQuery("ba"), "pa", "Pàpá PA", 3),
        ("Bàbá", TextQuery("Ba"), "pa", "pàpá", 2),
        ("bá", TextQuery("ba"), "kpa", "kpá", 1),
        ("bɔ́ɔ̀", TextQuery("ɔɔ"), "oo", "bóò", 1),
        ("omó", TextQuery("omo"), "ọmọ", "ọmọ́", 1),
        ("bá bà ba", TextQuery("bá"), "bǎ", "bǎ bà ba", 1),
        ("bá ba", TextQuery("bá"), "ba", "ba ba", 1),
        ("bábá", TextQuery("bába"), "papa", "papá", 1),
        ("bà ba bá", TextQuery("ba"), "bá", "bà bá bá", 2),
        ("bá ba", TextQuery("ba"), "b", "bá b", 1),
        ("thé the", TextQuery("the"), "and", "thé and", 1),
        ("ɛ́ ɛ é", TextQuery("ɛ", match_accents=True), "e", "ɛ́ e é", 1),
        ("ɛ́", TextQuery("\u0301", match_accents=True), "\u0300", "ɛ́", 0),
        ("कि", TextQuery("क"), "ख", "खि", 1),
        ("كَتَبَ", TextQuery("كتب"), "كذب", "كَذَبَ", 1),
        ("می\u200cرود", TextQuery("می"), "نمی", "نمی\u200cرود", 1),
        ("한국 がき", TextQuery("국"), "글", "한글 がき", 1),
        ("bá bàbá ba", TextQuery("ba", whole_words=True), "pa", "pá bàbá pa", 2),
        ("two three", TextQuery(r"\bt(\w)", is_regex=True), r"tʰ\1", "tʰwo tʰhree", 2),
        ("bá dò", TextQuery(r"(\w+) (\w+)", is_regex=True), r"\2 \1", "dò bá", 1),
        ("bá", TextQuery("b.", is_regex=True), "pa", "pá", 1),
        ("bá bà bâ", TextQuery("[áà]", is_regex=True), "a", "ba ba bâ", 3),
    ],
)
def test_only_marks_that_were_typed_change(saying, form, text, query, new, expected, count):
    result, replaced = replace_all(saying(unicodedata.normalize(form, text)), query, new)
    assert unicodedata.normalize("NFC", result) == unicodedata.normalize("NFC", expected)
    assert replaced == count


@FORMS
def test_a_mark_that_is_carried_over_keeps_its_form(saying, form):
    result, _ = replace_all(saying(unicodedata.normalize(form, "bàbá")), TextQuery("ba"), "pa")
    assert result == unicodedata.normalize(form, "pàpá")


@given(
    st.text("abɛ \u0301\u0300\u0323", max_size=10), st.text("abɛ", min_size=1, max_size=3), st.text("abp ", max_size=4)
)
def test_plain_letters_never_change_a_mark(text, old, new):
    def marks(text):
        return [each for each in unicodedata.normalize("NFD", text) if unicodedata.combining(each)]

    for (start, end), becomes in replacements(text, TextQuery(old), new).items():
        assert marks(becomes) == marks(text[start:end])


@pytest.mark.parametrize(
    ("text", "old", "whole_words", "expected"),
    [
        ("ba bá bàbá baba ba\u0300 Ba ba.", "ba", True, "X bá bàbá baba ba\u0300 Ba X."),
        ("ba bá baba ba\u0300", "ba", False, "X bá XX ba\u0300"),
        ("bà ba\u0300 ba", "bà", True, "X X ba"),
        ("bà ba\u0300 ba", "ba\u0300", True, "X X ba"),
        ("t t'anta a-t 't' t˥ t³", "t", True, "X t'anta a-t 'X' t˥ t³"),
        ("日本語とAIです", "本語", True, "日XとAIです"),
        ("日本語とAIです", "AI", True, "日本語とXです"),
        ("a.b a+b", "a.b", True, "X a+b"),
    ],
)
def test_replacing_a_text_counts_case_and_marks(saying, text, old, whole_words, expected):
    document = saying(text)
    change, count = replace_text(document.transcript, old, "X", whole_words)
    assert text_after(document, change) == expected
    assert count == expected.count("X")


def test_an_empty_text_is_refused(saying):
    with pytest.raises(InspectorError, match="no text to look for"):
        replace_text(saying("ba").transcript, "", "pa", True)
