import unicodedata
from collections import Counter

import pytest

from inspector.backend.corpus.completion import Lexicon, completion, word_before

WORDS = {"bàbá": 3, "Bàbá": 4, "báta": 2, "balẹ̀": 5, "Kano": 1, "t'anta": 1, "كَتَبَ": 1, "किताब": 1, "한국어": 1}


@pytest.mark.parametrize(
    ("text", "offer"),
    [
        ("ba", "bàbá"),
        ("ó ní, “Ba", "Bàbá"),
        ("bá", "báta"),
        (unicodedata.normalize("NFD", "bá"), "báta"),
        ("baba", "bàbá"),
        ("bàbá", ""),
        ("b", ""),
        ("ba ", ""),
        ("ka", "Kano"),
        ("t’a", "t'anta"),
        ("هو كت", "كَتَبَ"),
        ("कित", "किताब"),
        ("한구", "한국어"),
        ("", ""),
    ],
)
def test_the_commonest_word_with_the_typed_letters_and_marks_is_offered(text, offer):
    assert completion(word_before(text, len(text)), [Lexicon.of(Counter(WORDS))]) == offer


def test_the_file_and_the_corpus_count_together():
    file = Lexicon.of(Counter({"bata": 3, "bami": 2}))
    corpus = Lexicon.of(Counter({"bawo": 3, "bami": 2}))
    assert completion("ba", [file, corpus]) == "bami"


def test_nothing_is_completed_inside_a_word():
    assert [word_before("ba bata, x", caret) for caret in (2, 5, 7)] == ["ba", "", "bata"]
