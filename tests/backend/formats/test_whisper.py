"""Whisper dumps: words, tokens, clocks, and finding the tokenizer."""

import json

import pytest

from inspector import InspectorError, open_transcript
from inspector.backend.base import bundled
from inspector.backend.display import selection_details
from inspector.backend.transcript.selection import Selection
from tests.support import RECORDINGS, WHISPER, WHISPER_EN, WHISPER_V3, close_to, published, read, spans, texts, written

pytestmark = pytest.mark.usefixtures("whisper")


def dump(*segments):
    return {"text": "", "language": "en", "segments": list(segments)}


def cpp(*segments):
    """As whisper.cpp before 1.8.5 writes it, with raw bytes."""
    rows = [
        {
            "offsets": {"from": at * 1000, "to": at * 1000 + 1000},
            "text": "".join(text for text, _ in tokens),
            "tokens": [{"text": text, "id": id, "p": 0.5} for text, id in tokens],
        }
        for at, tokens in enumerate(segments)
    ]
    return json.dumps({"model": {"vocab": 51865}, "transcription": rows}, ensure_ascii=False).encode(
        "utf-8", "surrogateescape"
    )


def pieces_of(got, word):
    at = texts(got["words"]).index(word)
    return [token["piece"] for token in got["tokens"] if token["word"] == at]


def test_the_demo_links_words_to_tokens():
    got = read(bundled.DEMO)
    assert (got["format"], got["language"], got["tokenizer"], got["warnings"]) == ("openai-whisper", "en", WHISPER, [])
    assert pieces_of(got, "soes") == ["Ġso", "es"]
    assert [(each["kind"], each["timing"]) for each in got["tokens"][:2]] == [
        ("timestamp", "source"),
        ("text", "estimated"),
    ]


@pytest.mark.parametrize(
    "name",
    [
        "ja/openai-whisper.tiny.words.json",
        "ar-synth/openai-whisper.base.words-noguards.json",
        "ja/whisper-cpp.tiny.full.json",
        "hi-synth/whisper-cpp.base.full.json",
        "hi-synth/whisper-cpp-new.base.full.json",
    ],
)
def test_each_words_tokens_spell_it(name):
    got = read(RECORDINGS / name)
    spelt = [b""] * len(got["words"])
    for token in got["tokens"]:
        if token["word"] is not None:
            spelt[token["word"]] += bytes.fromhex(token["bytes"])
    assert [each.decode().strip() for each in spelt] == texts(got["words"])


def test_timestamp_tokens_count_from_their_windows_seek():
    path = RECORDINGS / "en-silence-long/faster-whisper.tiny.words.json"
    expected = [
        each["seek"] / 100 + (id - 50364) * 0.02
        for each in json.loads(path.read_text("utf-8"))
        for id in each["tokens"]
        if id >= 50364
    ]
    assert [token["start"] for token in read(path)["tokens"] if token["kind"] == "timestamp"] == pytest.approx(expected)


def test_windows_are_not_multiples_of_thirty_seconds(tmp_path):
    second = {"seek": 2738, "start": 27.38, "end": 29.38, "text": " b", "tokens": [50364, 272, 50464]}
    got = read(
        written(
            tmp_path,
            "a.json",
            dump({"seek": 0, "start": 0, "end": 20, "text": " a", "tokens": [50364, 257, 51364]}, second),
        )
    )
    assert [token["start"] for token in got["tokens"] if token["kind"] == "timestamp"] == [0, 20, 27.38, 29.38]


def test_a_window_with_no_stored_offset_is_estimated(tmp_path):
    got = read(written(tmp_path, "a.json", [50364, 257, 51364, 50364, 272, 50464]))
    assert spans(got["segments"]) == [("a", 0, 20), ("b", 30, 32)]
    assert [each["timing"] for each in got["segments"]] == ["source", "estimated"]


def test_half_characters_are_joined(tmp_path):
    got = read(written(tmp_path, "a.json", cpp([("\udcc9", 133), ("\udc9b", 249)])))
    assert (texts(got["words"]), got["warnings"]) == (["ɛ"], [])
    assert [token["bytes"] for token in got["tokens"]] == ["C9", "9B"]


def test_segments_cut_inside_a_character_are_joined(tmp_path):
    assert spans(read(written(tmp_path, "a.json", cpp([("\udcc9", 133)], [("\udc9b", 249)])))["segments"]) == [
        ("ɛ", 0, 2)
    ]


def test_a_byte_with_no_partner_is_kept_shown_and_flagged(tmp_path):
    transcript = open_transcript(written(tmp_path, "a.json", cpp([(" a", 257), ("\udcc9", 133)])))
    assert transcript.tokens.texts() == ["␣a", "‹C9›"]
    assert "C9 have no partner" in transcript.warnings[0]


def test_details_say_which_bytes_make_a_character(tmp_path):
    transcript = open_transcript(written(tmp_path, "a.json", cpp([("\udcc9", 133), ("\udc9b", 249)])))
    _, tokens, characters = selection_details.facts(transcript, Selection.of("words", 0))
    assert tokens.parts[1].value.startswith("\u2068ɛ\u2069 (2 of 2) · 50% sure · id 249 · bytes 9B")
    assert characters.parts[0].value == "U+025B · C9 9B · LATIN SMALL LETTER OPEN E"


def test_a_piece_that_whisper_split_off_is_joined_to_its_word(tmp_path):
    words = [
        {"word": " t", "start": 0.0, "end": 0.1, "probability": 0.2},
        {"word": "'anta", "start": 0.1, "end": 0.5, "probability": 0.9},
    ]
    transcript = open_transcript(
        written(tmp_path, "a.json", dump({"start": 0, "end": 0.5, "text": " t'anta", "words": words}))
    )
    assert transcript.to_dict()["words"] == [
        {"text": "t'anta", "start": 0, "end": 0.5, "timing": "source", "confidence": None, "segment": 0}
    ]
    assert transcript.unsure.tolist() == [True]


def test_text_that_was_edited_by_hand_wins_over_its_words(tmp_path):
    words = [{"word": f" {text}", "start": at, "end": at + 1} for at, text in enumerate(["she", "soes", "maize"])]
    got = read(written(tmp_path, "a.json", dump({"start": 0, "end": 3, "text": " she sows maize", "words": words})))
    assert spans(got["words"]) == [("she", 0, 1), ("sows", 1, 2), ("maize", 2, 3)]
    assert [word["timing"] for word in got["words"]] == ["source", "estimated", "source"]
    assert "differs from the text" in got["warnings"][0]


@pytest.mark.parametrize(
    ("name", "tokenizer"),
    [
        ("jfk/openai-whisper.tiny-en.words.json", WHISPER_EN),
        ("en-silence-long/openai-whisper.tiny.json", WHISPER),
        ("jfk/faster-whisper.large-v3-turbo.words.json", WHISPER_V3),
    ],
)
def test_the_layout_is_worked_out_from_the_file(name, tokenizer):
    published(tokenizer)
    assert read(RECORDINGS / name)["tokenizer"] == tokenizer


def test_the_text_settles_the_vocabulary_when_speech_starts_late(tmp_path):
    published(WHISPER_EN)
    segment = {"text": " the end", "start": 0.02, "end": 9, "tokens": [50364, 262, 886]}
    assert read(written(tmp_path, "a.json", dump(segment)))["tokenizer"] == WHISPER_EN


@pytest.mark.parametrize("wrong", [WHISPER_EN, WHISPER_V3])
def test_a_tokenizer_that_does_not_fit_names_the_one_that_does(wrong):
    got = read(bundled.DEMO, published(wrong))
    assert f"not fit this file. Use {WHISPER}," in got["warnings"][0]
    assert texts(got["words"]) == texts(read(bundled.DEMO)["words"])


@pytest.mark.parametrize("name", ["whisper-cpp.tiny.full-vad.json", "faster-whisper.tiny.words-vad.json"])
def test_under_voice_detection_tokens_come_back_to_the_recordings_clock(name):
    got = read(RECORDINGS / "en-silence-long" / name)
    assert "shortened clock" in got["warnings"][0]
    for token in got["tokens"]:
        segment = got["segments"][token["segment"]]
        assert token["timing"] == "estimated"
        assert segment["start"] - 0.5 <= token["start"] <= segment["end"] + 0.5


def test_one_invented_word_over_silence_is_not_taken_for_voice_detection(tmp_path):
    segment = {
        "id": 1,
        "seek": 0,
        "start": 6,
        "end": 7.9,
        "text": " You",
        "tokens": [50364, 509, 50464],
        "words": [{"word": " You", "start": 6, "end": 7.9}],
    }
    assert read(written(tmp_path, "a.json", [segment]))["warnings"] == []


def test_whisper_cpps_words_take_their_tokens_times():
    source = json.loads(bundled.OFFLINE_DEMO.read_text("utf-8"))["transcription"]
    expected = [
        (token["text"], token["offsets"]["from"] / 1000, token["offsets"]["to"] / 1000)
        for each in source
        for token in each["tokens"]
        if token["id"] < 50257
    ]
    got = read(bundled.OFFLINE_DEMO)
    assert [
        (bytes.fromhex(each["bytes"]).decode(), each["start"], each["end"])
        for each in got["tokens"]
        if each["kind"] == "text"
    ] == close_to(expected)
    assert spans(got["words"])[:2] == [("This", 0, 0.3), ("is", 0.45, 0.45)]


def test_a_language_tag_inside_a_segment_is_not_text():
    got = read(RECORDINGS / "ja/openai-whisper.base.translate.json")
    assert texts(got["segments"]) == ["The arrivals of the"]
    assert (got["tokens"][-2]["piece"], got["tokens"][-2]["kind"]) == ("<|ko|>", "special")


def test_no_speech_is_an_empty_transcript():
    got = read(RECORDINGS / "ar-synth/openai-whisper.base.words.json")
    assert (got["segments"], got["words"], got["tokens"], got["warnings"]) == ([], [], [], [])


def test_bare_nan_is_a_missing_value(tmp_path):
    text = (
        '{"text": "", "segments": [{"text": " a", "start": 0, "end": 1, "avg_logprob": -Infinity, '
        '"words": [{"word": " a", "start": 0, "end": 1, "probability": NaN}]}]}'
    )
    assert read(written(tmp_path, "a.json", text))["words"][0]["confidence"] is None


def test_a_time_of_the_wrong_type_is_refused_with_its_place(tmp_path):
    with pytest.raises(InspectorError, match=r"a\.json .* at segments\[0\]\.start, expected float"):
        read(written(tmp_path, "a.json", dump({"text": " a", "start": {"s": 1}, "end": 2})))


@pytest.mark.parametrize("lines", ["[_BEG_],0.9\n And,0.7\n", '"[_BEG_]"\t"0.9"\n" And"\t"0.7"\n'])
def test_scores_that_a_spreadsheet_saved_again_are_not_taken_for_plain_text(tmp_path, lines):
    with pytest.raises(InspectorError, match="score file that was saved with quotes or another separator"):
        read(written(tmp_path, "talk.score.txt", lines))
