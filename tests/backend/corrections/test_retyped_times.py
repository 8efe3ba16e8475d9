"""The times of retyped words, with no sound to go by."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import inspector
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.text import retype
from inspector.backend.corrections.entries import Entry, EntryWord
from tests.support import RECORDINGS

JFK = inspector.open_transcript(RECORDINGS / "jfk/whisper-cpp.tiny.csv")


def segment_of(*words):
    """A transcript that starts with a segment of these words: text, start and end in ms, and perhaps a timing."""
    timed = [EntryWord(text, start * 1000, end * 1000, *timing or ["source"]) for text, start, end, *timing in words]
    text = ("" if words[0][0][0] > "\u3000" else " ").join(word.text for word in timed)
    entry = Entry(text, 0, timed[-1].end_us + 500_000, "source", words=tuple(timed))
    transcript = Corrected.untouched(JFK)
    return applied(transcript, transcript.revised({0: entry}))[0]


def retyped(transcript, text):
    return applied(transcript, retype(transcript, 0, text))[0].full_entry(0)


def times(transcript, text):
    return [(word.text, word.start_us // 1000, word.end_us // 1000) for word in retyped(transcript, text).words]


QUECHUA = [("noqa", 0, 400), ("mikuni", 400, 1000), ("wasipi", 2000, 2600)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("noqa mikhuni wasipi", [(0, 400), (400, 1000), (2000, 2600)]),
        ("ñuqa mikhuni wasiypi", [(0, 400), (400, 1000), (2000, 2600)]),
        ("ñuqa mikhuni wasi pi", [(0, 400), (400, 1000), (2000, 2400), (2400, 2600)]),
        ("mikhuni wasipi", [(400, 1000), (2000, 2600)]),
        ("noqami kuni wasipi", [(0, 600), (600, 1000), (2000, 2600)]),
        ("noqa mikhuni kay wasiypi", [(0, 400), (400, 1000), (1000, 1300), (2000, 2600)]),
        (unicodedata.normalize("NFD", "nọ́qà míkùní wàsí pí"), [(0, 400), (400, 1000), (2000, 2400), (2400, 2600)]),
    ],
)
def test_letters_that_stay_keep_their_times(text, expected):
    assert [span for _, *span in times(segment_of(*QUECHUA), text)] == list(map(list, expected))


def test_a_wholly_retyped_sentence_stays_out_of_its_pause():
    found = times(segment_of(*QUECHUA), "there goes the old red bus")
    assert [text for text, start, end in found if start < 2000 and end > 1000] == []
    assert (found[0][1], found[-1][2]) == (0, 2600)


def test_retyped_japanese_is_cut_at_its_commas_and_keeps_the_pause():
    transcript = segment_of(("きょうは", 0, 600), ("あめ", 1500, 1900), ("です", 1900, 2300))
    assert times(transcript, "今日は、雨でした") == [("今日は、", 0, 600), ("雨でした", 1500, 2300)]


def test_a_split_word_is_cut_where_the_recogniser_timed_its_tokens():
    source = inspector.open_transcript(RECORDINGS / "librispeech/hf-pipeline.wav2vec2-base-960h.chars.json")
    told = source.to_dict()
    row = next(at for at, word in enumerate(told["words"]) if len(word["text"]) > 6)
    word = told["words"][row]["text"]
    fourth = [token for token in told["tokens"] if token["word"] == row][3]
    found = times(Corrected.untouched(source), source.segments.text(0).replace(word, f"{word[:3]} {word[3:]}", 1))
    assert found[row + 1][:2] == (word[3:], round(fourth["start"] * 1000))


WORDS = st.text("aikmẹ́,語", min_size=1, max_size=6).filter(lambda text: text[0] != "\u0301")
TIMINGS = st.sampled_from(["source", "estimated", "edited"])
OLD = st.lists(st.tuples(WORDS, st.sampled_from([0, 0, 40, 900]), st.integers(0, 700), TIMINGS), min_size=1, max_size=6)


@given(OLD, st.lists(WORDS | st.integers(0, 5), min_size=1, max_size=8))
def test_words_stay_in_order_inside_their_segment_and_set_times_stay(old, new):
    words, at = [], 0
    for text, gap, length, timing in old:
        words.append((f"a{text}", at + gap, at := at + gap + length, timing))
    transcript = segment_of(*words)
    before = transcript.full_entry(0)
    text = " ".join(each if isinstance(each, str) else words[each % len(words)][0] for each in new)
    after = retyped(transcript, text)

    edges = [time for word in after.words for time in (word.start_us, word.end_us)]
    assert (after.start_us, after.end_us) == (before.start_us, before.end_us)
    assert [after.start_us, *edges, after.end_us] == sorted([after.start_us, *edges, after.end_us])
    assert "".join(word.text for word in after.words) == "".join(text.split())
    by_hand = {time for word in before.words if word.timing == "edited" for time in (word.start_us, word.end_us)}
    assert all({word.start_us, word.end_us} & by_hand for word in after.words if word.timing == "edited")


@given(st.lists(WORDS, min_size=3, max_size=3), st.integers(1, 5))
def test_a_word_timed_by_hand_keeps_its_edges_when_its_neighbours_are_retyped(around, cut):
    transcript = segment_of(("one", 0, 400), ("wasipu", 400, 1000, "edited"), ("two", 1000, 1500))
    found = times(transcript, " ".join([around[0], "wasipu"[:cut], "wasipu"[cut:], *around[1:]]))
    assert 400 in [start for _, start, _ in found]
    assert 1000 in [end for _, _, end in found]
