"""The probability of a correction beside that of what was written."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import inspector
from inspector.backend.analysis.right_spelling.answer import answer, chance_text
from inspector.backend.analysis.right_spelling.question import question_about
from inspector.backend.analysis.right_spelling.scorers import Chances
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.text import retype
from inspector.backend.text.characters import without_isolates
from inspector.backend.tokenizer.hub import cache
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.tokenizer.spelling import spelt
from inspector.backend.transcript.build.builder import build
from inspector.backend.transcript.build.draft import Draft, Segment, Token
from inspector.backend.transcript.tiers import TokenType
from tests.logits import letters_tokenizer, posteriors
from tests.support import stand_in, written


def told(transcript, text, word, others=()):
    before = Corrected.untouched(transcript)
    question = question_about(applied(before, retype(before, 0, text))[0], word)
    found = question and answer(question, others)
    return found and [without_isolates(f"{each.label}: {each.value}") for each in found.parts]


@pytest.fixture
def heard(tmp_path):
    frames = [*"A|_", {"C": 0.7, "B": 0.3}, "A", {"T": 0.9, "_": 0.1}, "_", "|", "_", {"_": 0.98, "I": 0.02}, *"_SAT"]
    np.save(tmp_path / "a.npy", posteriors(*frames))
    return inspector.open_transcript(tmp_path / "a.npy", letters_tokenizer(tmp_path))


def test_logits_give_both_probabilities(heard):
    assert told(heard, "A bat, SAT", 1) == [
        "bat,: 26% · right",  # 0.3 × 0.9 × 0.98
        "CAT: 62% · written",
        "Judged by: the recogniser's logits",
        "Tokenizer: can write it, as “BAT”",
    ]
    assert told(heard, "A CAT I SAT", 2)[:2] == ["I: 2% · right", "(nothing): 98% · written"]
    assert told(heard, "A bat SAT", 0) is None


def test_a_word_is_weighed_alone_though_its_neighbours_were_retyped_in_another_case(heard):
    assert told(heard, "a bat sat.", 1)[:2] == ["bat: 26% · right", "CAT: 62% · written"]
    assert told(heard, "a bat sat.", 2)[:2] == ["sat.: 98% · right", "SAT: 98% · written"]


def test_a_longer_spelling_is_said_to_lack_frames(heard):
    assert "Little room: it needs 8 frames, and only 10 lie between its neighbours" in told(heard, "A CATTLES SAT", 1)
    assert not any("Little room" in line for line in told(heard, "A CATS SAT", 1))


def test_a_letter_that_the_tokenizer_lacks_is_named(heard):
    right, _, _, tokenizer = told(heard, "A bą́t SAT", 1)
    assert right == "bą́t: impossible · right"
    assert tokenizer == "Tokenizer: could not have written it: it loses “ą́”"


def test_missing_logits_are_named_and_another_scorer_is_still_heard(heard):
    gone = replace(heard, logits=heard.logits._replace(path=Path("gone.npy")))
    lines = told(gone, "A BAT SAT", 1, [lambda question: Chances(0.5, 0.25, f"a model, after {question.before}")])
    assert "gone.npy, which cannot be found" in lines[0]
    assert lines[-4:-1] == ["BAT: 25% · right", "CAT: 50% · written", "Judged by: a model, after A"]


def piece(text):
    return TokenType(None, text, text.encode())


@pytest.mark.parametrize(
    ("typed", "right"),
    [("mikhuna.", "16%"), ("mikhuniy.", "at most 56%"), ("pikhuni.", "at most 15%"), ("sukhuni.", "at most 5%")],
)
def test_alternatives_give_a_probability_only_where_they_suffice(typed, right):
    tokens = [
        Token(piece(" mikhu"), confidence=0.8, alternatives=[(piece(" pi"), 0.15)]),
        Token(piece("ni"), confidence=0.7, alternatives=[(piece("na"), 0.2)]),
        Token(piece("."), confidence=0.5),
    ]
    transcript = build(Draft.gather("test", [Segment(tokens=tokens)]), Path("a.json"))
    assert told(transcript, typed, 0)[:2] == [f"{typed}: {right} · right", "mikhuni.: 56% · written"]


def test_any_file_with_a_tokenizer_says_what_it_cannot_write(tmp_path):
    transcript = inspector.open_transcript(written(tmp_path, "a.txt", "the cat"), letters_tokenizer(tmp_path))
    assert told(transcript, "the kʰat", 1) == ["Tokenizer: could not have written it: it loses “ʰ”"]
    assert told(inspector.open_transcript(tmp_path / "a.txt"), "the kʰat", 1) is None


def test_a_letter_that_normalising_rewrites_is_lost_and_one_in_bytes_is_not():
    assert spelt(inspector.load_tokenizer(stand_in("speech2text")), "tʰe").lost == ["ʰ"]
    found = spelt(inspector.load_tokenizer(stand_in("whisper")), "Tʰą́,")
    assert (found.text, found.lost) == ("Tʰą́,", [])


def test_small_chances_are_odds():
    assert list(map(chance_text, (0.004, 0.0000481, 0))) == ["1 in 250", "1 in 21,000", "under 1 in a billion"]


def test_a_tokenizer_that_only_a_file_names_is_not_fetched(heard, monkeypatch):
    monkeypatch.setattr(cache, "_fetch", lambda name, *_, **__: pytest.fail(f"{name} was asked for"))
    named = TokenizerSpec("lab/elsewhere")
    sent = replace(heard, choice=heard.choice._replace(spec=named), logits=heard.logits._replace(tokenizer=named))
    missing = "The tokenizer lab/elsewhere is not on this computer. Load it once by that name to fetch it."
    lines = told(sent, "A BAT SAT", 1)
    assert (lines[0], lines[-1]) == (f"Not known: {missing}", f"Tokenizer: {missing}")
