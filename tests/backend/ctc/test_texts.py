"""Other texts against the logits: their probability, their times, and the heat map."""

from itertools import groupby, product

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

import inspector
from inspector.backend.ctc import trellis
from inspector.backend.ctc.heat_map import heat_map
from inspector.backend.ctc.texts import word_times
from inspector.backend.formats.engines.ctc_logits import open_logits
from tests.logits import JFK, letters_tokenizer, posteriors
from tests.support import close_to, spans


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    return inspector.load_tokenizer(letters_tokenizer(tmp_path_factory.mktemp("tokenizer")))


@settings(max_examples=40)
@given(st.integers(1, 5), st.lists(st.integers(1, 2), max_size=4), st.integers(0, 99))
def test_the_trellis_agrees_with_trying_every_path(count, text, seed):
    frames = np.log(np.random.default_rng(seed).dirichlet(np.ones(3), count)).astype(np.float32)
    paths = {
        path: sum(float(frames[at, id]) for at, id in enumerate(path))
        for path in product(range(3), repeat=count)
        if [id for id, _ in groupby(path) if id] == text
    }
    assert np.exp(trellis.log_probability(frames, text, 0)) == pytest.approx(np.exp(list(paths.values())).sum())
    found = trellis.forced_alignment(frames, text, 0)
    if not paths:
        assert found is None
        return
    path = np.zeros(count, int)
    for id, (first, stop) in zip(text, found, strict=True):
        path[first:stop] = id
    assert tuple(path) == max(paths, key=paths.get)


def test_the_recognisers_own_words_get_their_own_times_in_any_case_and_punctuation(letters):
    transcript = inspector.open_transcript(JFK, letters)
    typed = [f"“{word.capitalize()}," for word in transcript.words.texts()]
    assert word_times(open_logits(transcript.logits), typed, 0, 11_000_000) == transcript.words.spans()


def test_letters_that_the_model_lacks_take_the_place_of_those_that_it_wrote(letters):
    transcript = inspector.open_transcript(JFK, letters)
    logits = open_logits(transcript.logits)
    typed = [word.lower().replace("a", "ą́").replace("o", "ɔ") for word in transcript.words.texts()]
    found = word_times(logits, typed, 0, 11_000_000)
    assert np.abs(np.array(found) - transcript.words.spans()).max() <= 100_000
    assert word_times(logits, typed, 0, 200_000) is None


def test_aligning_times_a_word_that_was_cut_in_two_by_the_logits(tmp_path, letters):
    np.save(tmp_path / "a.npy", posteriors(*"WE|_GO", *"_" * 20, *"ON__|NOW_"))
    soundfile.write(tmp_path / "a.wav", np.zeros(16000), 16000)
    with inspector.open_review(tmp_path / "a.npy", tokenizer=letters) as review:
        review.set_text(0, "WE go on NOW")
    saved = inspector.open_transcript(tmp_path / "a.review.json")
    aligned = inspector.align_transcript(saved, tmp_path / "a.wav").to_dict()
    assert spans(aligned["words"]) == close_to(
        [("WE", 0, 0.04), ("go", 0.08, 0.12), ("on", 0.52, 0.56), ("NOW", 0.62, 0.68)]
    )

    (tmp_path / "a.npy").unlink()
    [warning] = inspector.align_transcript(saved, tmp_path / "a.wav").warnings
    assert "a.npy, which cannot be found" in warning


def test_a_skipped_word_is_put_where_the_model_nearly_wrote_it_and_set_times_stay(tmp_path, letters):
    nearly = [{"_": 0.8, letter: 0.2} for letter in "GO"]
    np.save(tmp_path / "a.npy", posteriors(*"WE|", *"_" * 20, *nearly, *"_____NOW_"))
    with inspector.open_review(tmp_path / "a.npy", tokenizer=letters) as review:
        review.set_times(0, 0, 0.67)
        review.set_text(0, "WE go NOW")
        got = review.transcript.to_dict()
        assert spans(got["words"])[1] == ("go", 0.46, 0.5)
        assert spans(got["segments"]) == [("WE go NOW", 0, 0.67)]
        review.undo()
        assert review.transcript.segments.texts() == ["WE NOW"]


def test_the_heat_map_keeps_a_spike_at_any_zoom_and_the_pieces_that_matter_most(tmp_path, letters):
    np.save(tmp_path / "a.npy", posteriors(*"_" * 500, {"T": 0.6, "D": 0.3, "K": 0.09, "Q": 0.01}, *"_" * 499))
    logits = open_logits(inspector.open_transcript(tmp_path / "a.npy", letters).logits)
    for start, end in ((0, 20_000_000), (10_005_000, 10_006_000)):
        picture = heat_map(logits, None, start, end, columns=30, rows=2)
        assert (picture.labels, picture.left_out) == (["D", "T"], 1)
        assert picture.at(10_010_000) == [("T", pytest.approx(0.6)), ("D", pytest.approx(0.3))]
    assert heat_map(logits, None, 30_000_000, 40_000_000, columns=30, rows=2).labels == []
