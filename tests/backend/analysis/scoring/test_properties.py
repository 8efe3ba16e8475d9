"""Any two texts, against jiwer and against the alignment itself."""

import itertools
import random

import jiwer
from hypothesis import given
from hypothesis import strategies as st

from inspector.backend.analysis.scoring import alternatives
from inspector.backend.analysis.scoring.alignment_layout import lay_out
from inspector.backend.analysis.scoring.comparison import HYPOTHESIS
from tests.backend.analysis.scoring.made import compared, ctm, scored

# Nothing that either side normalises, and a grapheme is one code point, as jiwer assumes.
WORDS = ["a", "ab", "ba", "k'a", "ka", "má", "ma˥", "ŋɛ", "да", "يا"]


def texts(words=WORDS, most=25):
    return st.lists(st.sampled_from(words), min_size=1, max_size=most).map(" ".join)


def errors(found):
    return found.substitutions + found.deletions + found.insertions


@given(texts(), texts())
def test_the_rates_are_jiwers(tmp_path, reference, hypothesis):
    assert scored(tmp_path, reference, hypothesis).error_rate == jiwer.wer(reference, hypothesis)
    assert scored(tmp_path, reference, hypothesis, unit="character").error_rate == jiwer.cer(reference, hypothesis)


def test_a_long_text_far_from_the_diagonal_still_gets_the_fewest_edits(tmp_path):
    chance = random.Random(1)
    said = [f"w{chance.randrange(300)}" for _ in range(4000)]
    heard = [chance.choice(said) if chance.random() < 0.15 else word for word in said[1500:] + said[:900]]
    pair = " ".join(said), " ".join(heard)
    assert errors(scored(tmp_path, *pair)) == errors(jiwer.process_words(*pair))


@given(st.lists(st.lists(texts(most=2), min_size=1, max_size=2), min_size=1, max_size=5), texts(most=8))
def test_alternatives_cost_what_the_best_choice_would(tmp_path, parts, hypothesis):
    reference = " ".join(each[0] if len(each) == 1 else f"{{ {' / '.join(each)} }}" for each in parts)
    best = min(errors(jiwer.process_words(" ".join(each), hypothesis)) for each in itertools.product(*parts))
    assert errors(scored(tmp_path, reference, hypothesis)) == best


def test_alternatives_in_a_text_that_is_cut_into_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(alternatives, "_EXACT", 0)
    reference = " ".join(f"{{ x{at} / w{at} }}" if at % 7 == 0 else f"w{at}" for at in range(1500))
    score = scored(tmp_path, reference, " ".join(f"w{at}" for at in range(1500) if at % 70 != 3))
    assert (score.reference_units, errors(score)) == (1500, 22)


@given(texts(), texts())
def test_the_alignment_spells_both_texts_and_adds_up_to_the_score(tmp_path, reference, hypothesis):
    comparison = compared(tmp_path, reference, ctm(hypothesis), ("txt", "ctm"))
    columns, report = lay_out(comparison, HYPOTHESIS), comparison.report()
    assert [" ".join(filter(None, side.texts())) for side in columns.sides] == [reference, hypothesis]
    assert [one != other for one, other in map(columns.texts, range(len(columns)))] == list(columns.verdict > 0)
    assert report.total.words.errors == report.words.total() == errors(jiwer.process_words(reference, hypothesis))
    assert report.graphemes.total() == errors(jiwer.process_characters(reference, hypothesis))
    starts = [columns.span(at)[0] for at in range(len(columns))]
    assert starts == sorted(starts)


ODD = ["a", "A.", "'a", "a'", "—", "{", "/", "}", "@", "日本", "ก่", "\u0301", "\u200b", "…", "ẹ̀", "!", "[x]"]


@given(texts(ODD, 8), texts(ODD, 8))
def test_odd_texts_get_the_same_rates_on_the_page_as_from_the_function(tmp_path, reference, hypothesis):
    pair = f"a {reference}", f"a {hypothesis}"
    comparison = compared(tmp_path, *pair)
    total = comparison.report().total
    assert (total.words, total.characters) == (scored(tmp_path, *pair), scored(tmp_path, *pair, unit="character"))
    assert sum(each["verdict"] != "correct" for each in lay_out(comparison, HYPOTHESIS).to_list()) == errors(
        total.words
    )
