"""What a model makes of a text."""

import json
import unicodedata
from itertools import pairwise

import numpy as np
import pytest

import inspector
from inspector import InspectorError
from inspector.backend.alignment.pauses import around_pauses
from inspector.backend.audio.samples import Recording, probe
from inspector.backend.base import bundled
from inspector.backend.model.features import log_mel
from inspector.backend.model.files.prepare import is_here
from inspector.backend.model.listening import Listener, ModelChoice
from inspector.backend.model.sentence import Sentence
from inspector.backend.transcript.tiers import NO_TIME, SECOND
from tests.support import WHISPER, written


@pytest.fixture
def listener(model, recording):
    with Listener(ModelChoice(model, "en"), recording) as listener:
        yield listener


def spelling(words):
    return b"".join(token.type.data for word in words for token in word.tokens).decode().strip().lower()


@pytest.mark.parametrize(
    ("bins", "expected"),
    [(80, [-0.29372, 54.0, 1.46282, 0.39013, -0.42531]), (128, [-0.25835, 87.0, 1.51629, 0.3851, -0.36996])],
)
def test_features_are_those_of_transformers(bins, expected):
    """The values are WhisperFeatureExtractor's for the same chirp."""
    time = np.arange(16_000) / 16_000
    features = log_mel(np.sin(2 * np.pi * 3000 * time**2).astype(np.float32), bins)
    assert features.shape == (bins, 3000)
    found = [features[:, 0].mean(), features[:, 50].argmax(), features[:, 50].max(), features[:, 100].mean()]
    assert [*found, features[0, -1]] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("count", "seconds"), [(20, 70), (300, 10), (1, 0.01)], ids=["long", "wordy", "an instant"])
def test_every_token_is_timed_and_scored_once_whatever_the_length(listener, count, seconds):
    words = ("tʰanta",) * count
    heard = listener.hear(Sentence(words, 0, round(seconds * SECOND)))
    assert spelling(heard) == " ".join(words)
    assert all(0 < word.probability < 1 for word in heard)
    times = [time for word in heard for time in (word.start_us, word.end_us)]
    assert all(one <= other for one, other in pairwise([0, *times, seconds * SECOND]))


def test_one_word_that_is_longer_than_the_decoder_is_scored(listener):
    (word,) = listener.hear(Sentence(("ကျွန်တော်" * 20,), 0, 5 * SECOND))
    assert len(word.tokens) > 448
    assert spelling([word]) == word.text


def test_words_are_spaced_as_their_text_or_else_their_script_is(listener):
    assert spelling(listener.hear(Sentence(("今日", "は", "OK"), 0, SECOND))) == "今日は ok"
    assert spelling(listener.hear(Sentence(("今日", "は", "OK"), 0, SECOND, "今日 はOK"))) == "今日 はok"


def test_the_form_of_a_text_does_not_change_its_scores(scores_of, model):
    assert scores_of(model, ("él", "comió")) == scores_of(model, ("ÉL", unicodedata.normalize("NFD", "COMIÓ")))


def test_punctuation_has_no_score_and_a_control_token_stays_text(listener):
    dash, word = listener.hear(Sentence(("—", "<|endoftext|>"), 0, SECOND))
    assert dash.probability is None
    assert max(token.type.id for token in word.tokens) < 800


def test_there_is_nothing_to_hear_without_words_times_or_sound(listener):
    assert listener.hear(Sentence((), 0, SECOND)) == []
    for start, end in (NO_TIME, NO_TIME), (SECOND, SECOND), (2 * SECOND, SECOND), (80 * SECOND, 81 * SECOND):
        assert listener.hear(Sentence(("a",), start, end)) is None
        assert listener.alternatives(Sentence(("a",), start, end), 0, 0) == []
    with pytest.raises(InspectorError, match="up to 30 seconds"):
        listener.propose(0, 31 * SECOND)


def test_a_language_that_the_model_lacks_is_heard_as_another_with_a_warning(model, recording, tmp_path):
    subtitles = inspector.open_transcript(
        written(tmp_path, "a.srt", "1\n00:00:01,000 --> 00:00:03,000\nallin p'unchay\n")
    )
    aligned = inspector.align_transcript(subtitles, recording.path, model, "quz")
    assert "does not know the language “quz”" in aligned.warnings[-1]
    assert all(word["model_probability"] >= 0 and word["confidence"] is None for word in aligned.to_dict()["words"])
    assert inspector.align_transcript(subtitles, recording.path, model, "Spanish").warnings == []
    assert "cannot tell the language" in inspector.align_transcript(subtitles, recording.path, model).warnings[-1]


def test_the_command_writes_the_scores(model, recording, tmp_path, in_process):
    source = written(tmp_path, "a.srt", "1\n00:00:01,000 --> 00:00:03,000\ngood morning\n")
    in_process("align", source, "--audio", recording.path, "--model", model, "-o", tmp_path / "out.json")
    data = json.loads((tmp_path / "out.json").read_bytes())
    assert data["model"] == "tuned"
    assert ["model_probability" in word for word in data["words"]] == [True, True]


def test_whisper_tiny_times_scores_weighs_and_proposes():
    path = bundled.resource("demo", "audio.flac")
    try:
        listener = Listener(ModelChoice(WHISPER, may_fetch=True), Recording(path, probe(path)))
    except InspectorError:
        if is_here(WHISPER):
            raise
        pytest.skip(f"needs the model {WHISPER} from Hugging Face, which is neither cached nor reachable")
    with listener:
        sentence = Sentence(("This", "is", "the", "second", "banana", "from", "the", "village"), 0, 2_550_000)
        heard = listener.hear(sentence)
        assert listener.language == "en"
        assert [word.start_us / SECOND for word in heard[3:6]] == pytest.approx([1.02, 1.32, 2.04], abs=0.2)
        assert min(heard, key=lambda word: word.probability).text == "banana"
        best = listener.alternatives(sentence, 4, heard[4].weakest)[0]
        assert best.type.data == b" recording"
        wrong, right = listener.spellings(sentence, 4, ["banana", "recording"])
        assert wrong == heard[4]
        assert right.probability == pytest.approx(best.probability, abs=0.03)
        assert listener.propose(0, 2_550_000).startswith("This is the second recording from the village")


def test_a_pause_goes_between_the_nearest_words_unless_it_would_swallow_one():
    def moved(*pauses):
        found = around_pauses(
            [(0, SECOND), (SECOND, 3 * SECOND)], [(int(a * SECOND), int(b * SECOND)) for a, b in pauses]
        )
        return [(start / SECOND, end / SECOND) for start, end in found]

    assert moved((0, 0.25), (1.125, 2), (2.75, 3)) == [(0.25, 1.125), (2, 2.75)]
    assert moved((1.75, 2)) == moved((0, 3)) == moved() == [(0, 1), (1, 3)]
