"""Each engine's own shape, with every item's times taken straight from the file."""

import json
import math

import numpy as np
import pytest

from inspector import InspectorError, load_tokenizer
from tests.support import RECORDINGS, WAV2VEC2, close_to, public, published, read, spans, stand_in, texts, written


def segment_words(root):
    return [word for segment in root["segments"] for word in segment["words"]]


WORDS = {
    "jfk/openai-whisper.tiny.words.json": (
        "openai-whisper",
        lambda root: [(w["word"], w["start"], w["end"]) for w in segment_words(root)],
    ),
    "jfk/stable-ts.tiny.json": (
        "stable-ts",
        lambda root: [(w["word"], w["start"], w["end"]) for w in segment_words(root)],
    ),
    "en-silence-long/whisper-timestamped.tiny.disfluencies.json": (
        "whisper-timestamped",
        lambda root: [(w["text"], w["start"], w["end"]) for w in segment_words(root) if w["text"] != "[*]"],
    ),
    "jfk/hf-pipeline.tiny.words.json": (
        "transformers-pipeline",
        lambda root: [(w["text"], *w["timestamp"]) for w in root["chunks"]],
    ),
    "ja/hf-pipeline.tiny.words.json": (
        "transformers-pipeline",
        lambda root: [(w["text"], *w["timestamp"]) for w in root["chunks"]],
    ),
    "jfk/wav2vec2.offsets.json": (
        "ctc-offsets",
        lambda root: [(w["word"], w["start_offset"] / 50, w["end_offset"] / 50) for w in root["word_offsets"]],
    ),
    "jfk/pocketsphinx.seg.json": (
        "pocketsphinx",
        lambda root: [
            (w["word"].split("(")[0], w["start_frame"] / 100, (w["end_frame"] + 1) / 100)
            for w in root
            if w["word"][0] != "<"
        ],
    ),
    "jfk/whisper-cpp.tiny.wordsplit.json": (
        "whisper.cpp",
        lambda root: [
            (w["text"], w["offsets"]["from"] / 1000, w["offsets"]["to"] / 1000) for w in root["transcription"][1:]
        ],
    ),
}


@pytest.mark.parametrize("name", WORDS)
def test_every_word_has_the_files_times(name, whisper):
    format, words = WORDS[name]
    got = read(RECORDINGS / name)
    assert got["format"] == format
    assert spans(got["words"]) == close_to(
        (text.strip(), start, end) for text, start, end in words(json.loads((RECORDINGS / name).read_bytes()))
    )
    assert {word["timing"] for word in got["words"]} == {"source"}


def test_json_lines_read_as_the_list_does(whisper):
    path = RECORDINGS / "jfk/faster-whisper.tiny.words.jsonl"
    words = [word for line in path.read_text("utf-8").splitlines() for word in json.loads(line)["words"]]
    assert spans(read(path)["words"]) == close_to((word["word"].strip(), word["start"], word["end"]) for word in words)


@pytest.mark.parametrize(
    ("name", "content"), [("a.jsonl", ""), ("a.JSONL", "\n\n"), ("a.json", "[]"), ("a.txt", ""), ("a.srt", "")]
)
def test_no_speech_is_valid(tmp_path, name, content):
    assert read(written(tmp_path, name, content))["segments"] == []


def test_a_chunk_that_never_closes_is_kept_and_estimated(tmp_path):
    got = read(written(tmp_path, "a.json", {"text": " b", "chunks": [{"text": " b", "timestamp": [1.0, None]}]}))
    assert spans(got["segments"]) == [("b", 1, 1.3)]
    assert got["segments"][0]["timing"] == got["words"][0]["timing"] == "estimated"


def test_an_untimed_numeral_is_bounded_by_its_neighbours(tmp_path):
    words = [
        {"word": "page", "start": 0, "end": 1, "score": 0.9},
        {"word": "12"},
        {"word": "now", "start": 2, "end": 3, "score": 0.8},
    ]
    got = read(
        written(
            tmp_path,
            "a.json",
            {"segments": [{"start": 0, "end": 3, "text": "page 12 now", "speaker": "S1", "words": words}]},
        )
    )
    assert (got["format"], got["segments"][0]["speaker"]) == ("whisperx", "S1")
    assert got["words"][1] == {
        "text": "12",
        "start": 1,
        "end": 2,
        "timing": "estimated",
        "confidence": None,
        "segment": 0,
    }


def test_reversed_times_stay_as_the_file_has_them(tmp_path):
    got = read(written(tmp_path, "a.json", {"text": "", "chunks": [{"text": " two words", "timestamp": [22.0, 21.0]}]}))
    assert spans(got["segments"]) == [("two words", 22, 21)]
    assert "before the start" in got["warnings"][0]


def test_characters_become_words():
    got = read(RECORDINGS / "librispeech/hf-pipeline.wav2vec2-base-960h.chars.json")
    assert spans(got["words"])[0] == ("IT", 0.18, 0.24)
    assert len(got["words"]) == 30


def test_restarting_windows_land_where_the_engine_put_them(whisper):
    stated = json.loads((RECORDINGS / "en-silence-long/hf-generate.tiny.token-timestamps.json").read_text("utf-8"))[
        "segments"
    ][0]
    got = read(RECORDINGS / "en-silence-long/hf-generate.tiny.ids.json")
    assert [(each["start"], each["end"]) for each in got["segments"]] == [
        pytest.approx((each["start"], each["end"])) for each in stated
    ]


def test_token_timestamps_are_ends_on_either_clock(whisper, tmp_path):
    path = RECORDINGS / "en-silence-long/hf-generate.tiny.token-timestamps.json"
    root = json.loads(path.read_text("utf-8"))
    ends = [
        time
        for each in root["segments"][0]
        for id, time in zip(each["tokens"], each["token_timestamps"], strict=True)
        if id < 50257
    ]
    del root["segments"]
    for got in (read(path), read(written(tmp_path, "a.json", root))):
        assert [token["end"] for token in got["tokens"] if token["kind"] == "text"] == pytest.approx(ends, abs=1e-3)


def test_a_prompt_is_not_speech_and_no_times_are_invented(whisper):
    got = read(RECORDINGS / "librispeech/hf-generate.tiny.with-prompt.json")
    assert got["segments"][0]["text"].startswith("It was the first")
    assert {token["kind"] for token in got["tokens"][:10]} == {"special"}
    assert {item["timing"] for tier in ("segments", "words", "tokens") for item in got[tier]} == {"none"}


def test_a_padded_batch_is_several_recordings(whisper, tmp_path):
    got = read(written(tmp_path, "a.json", [[50364, 257, 272, 50414], [50364, 257, 50389, 50257]]))
    assert [(each["text"], each["end"], each["recording"]) for each in got["segments"]] == [
        ("a b", 1, "1"),
        ("a", 0.5, "2"),
    ]


@pytest.mark.parametrize("name", ["wav2vec2.ids.json", "wav2vec2.ids.npy", "wav2vec2.logits.npy"])
def test_ctc_frames_give_the_words_that_transformers_gave(name):
    got = read(RECORDINGS / "jfk" / name, published(WAV2VEC2))
    assert spans(got["words"]) == close_to(spans(read(RECORDINGS / "jfk/wav2vec2.offsets.json")["words"]))


FORMS = {
    "list.json": json.dumps,
    "batch.jsonl": lambda ids: json.dumps({"ids": ids}) + "\n",
    "spaces.txt": lambda ids: " ".join(map(str, ids)),
    "column.txt": lambda ids: "\r\n".join(map(str, ids)),
    "numpy.txt": lambda ids: str(np.array([ids])),
    "tensor.txt": lambda ids: f"tensor([{ids}], device='cuda:0')",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("whisper", None),
        ("cohere_asr", None),
        ("speech2text_multilingual", None),
        ("gpt_sw3", None),
        ("sai", None),
        ("sai", "sentencepiece"),
        ("cohere_asr", "tokenizer_json"),
    ],
)
def test_raw_ids_of_every_family_in_every_form(tmp_path, name, family, form):
    tokenizer = load_tokenizer(stand_in(name), family)
    ids = tokenizer.encode("the cat sat", add_special_tokens=True).ids
    got = read(written(tmp_path, form, FORMS[form](ids)), tokenizer)
    unused = ["The ids may be meant to come from added_tokens.json, which is not used here."]
    assert texts(got["words"]) == ["the", "cat", "sat"]
    assert got["warnings"] == (unused if family == "sentencepiece" else [])  # the bare model lacks SAI's added tokens
    assert [token["id"] for token in got["tokens"]] == ids


def test_padding_that_shares_the_unknown_id_is_not_unknown(tmp_path):
    tokenizer = load_tokenizer(stand_in("sai"))
    got = read(written(tmp_path, "a.json", [*tokenizer.encode("the", add_special_tokens=True).ids, 0, 0]), tokenizer)
    assert [token["kind"] for token in got["tokens"][-3:]] == ["special"] * 3


def test_ids_of_an_unknown_tokenizer_ask_for_it():
    with pytest.raises(InspectorError, match=r"CTC frames.*Name the tokenizer"):
        read(RECORDINGS / "jfk/wav2vec2.ids.npy")


def test_an_array_is_never_unpickled_or_believed(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{"a": 1}], object))
    with pytest.raises(InspectorError, match="pickled"):
        read(tmp_path / "objects.npy")
    with (tmp_path / "huge.npy").open("wb") as out:
        np.lib.format.write_array_header_1_0(out, {"descr": "<i8", "fortran_order": False, "shape": (10**15,)})
    with pytest.raises(InspectorError, match="cut off"):
        read(tmp_path / "huge.npy")


def test_text_can_be_cut_by_a_tokenizer_and_says_so(whisper):
    got = read(RECORDINGS / "en-silence-long/openai-whisper.tiny.srt", whisper)
    assert got["own_tokens"] is False
    assert [(token["piece"], token["word"]) for token in got["tokens"][:3]] == [("ĠAnd", 0), ("ĠMr", 1), (".", 1)]


def test_nemo_gives_its_hypothesis_and_works_out_its_frames(tmp_path):
    words = [{"word": "a", "start_offset": 5, "end_offset": 10}, {"word": "b", "start_offset": 20, "end_offset": 48}]
    line = {
        "audio_filepath": "x.wav",
        "duration": 2,
        "text": "reference",
        "pred_text_model": "a b",
        "timestamps_word": words,
    }
    got = read(written(tmp_path, "a.json", line))
    assert spans(got["words"]) == [("a", 0.2, 0.4), ("b", 0.8, 1.92)]
    assert (got["words"][0]["timing"], got["segments"][0]["recording"]) == ("estimated", "x.wav")


def test_vosk_objects_in_a_row_without_their_partials(tmp_path):
    results = [
        {"partial": "on"},
        {"result": [{"word": "one", "start": 1, "end": 2, "conf": 0.5}], "text": "one"},
        {"text": ""},
    ]
    got = read(written(tmp_path, "a.json", "\n".join(json.dumps(each, indent=2) for each in results)))
    assert (got["format"], spans(got["words"]), got["words"][0]["confidence"]) == ("vosk", [("one", 1, 2)], 0.5)


def test_sherpa_among_log_lines_with_byte_tokens(tmp_path):
    result = {
        "text": " ɛ a",
        "timestamps": [0, 0.1, 0.2, 1],
        "tokens": [" ", "<0xC9>", "<0x9B>", " a"],
        "ys_probs": [0, -1, 0, 0],
        "start_time": 10,
    }
    got = read(written(tmp_path, "log.txt", f"Loading {{model}}\n{json.dumps(result)}\nDone"))
    assert spans(got["words"]) == [("ɛ", 10.1, 10.6), ("a", 11, 11.4)]
    assert got["tokens"][1]["confidence"] == pytest.approx(1 / math.e)


def test_sherpas_real_log_keeps_each_tokens_instant():
    path = public("sherpa-onnx/bengali-streaming.txt")
    results = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.startswith("{")]
    assert [token["start"] for token in read(path)["tokens"]] == [
        time for each in results for time in each["timestamps"]
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "whisper_init: loading\n[00:00:01.000 --> 00:00:02.500]  (speaker 1) Hello there\n",
            [("Hello there", 1, 2.5)],
        ),
        ("[by:whisper.cpp]\n[00:01.00] one two\n[00:03.50] three\n", [("one two", 1, 3.5), ("three", 3.5, 3.85)]),
        ("[_BEG_]\t0.9\n Hel\t0.5\nlo\t0.8\n[_TT_50]\t0.1\n", [("Hello", None, None)]),
    ],
)
def test_whisper_cpps_lesser_outputs(tmp_path, content, expected):
    assert spans(read(written(tmp_path, "a.txt", content))["segments"]) == expected


def test_nemo_shows_its_newest_hypothesis_over_its_duration(tmp_path):
    line = {"audio_filename": "x.wav", "duration": 2, "pred_text": "old", "pred_text_b": "new", "pred_text_score": 1}
    got = read(written(tmp_path, "a.json", line | {"speaker": 4}))
    assert spans(got["segments"]) == [("new", 0, 2)]
    assert (got["segments"][0]["recording"], got["segments"][0]["speaker"]) == ("x.wav", "4")
    assert got["warnings"] == ["This is the manifest's pred_text_b. It also has pred_text, left out here."]


@pytest.mark.parametrize("names", [["/day one/a.wav", "/day one/b.wav"], ["", ""]])
def test_sherpas_recordings_stay_apart(tmp_path, names):
    result = json.dumps({"text": " we", "timestamps": [0.1], "tokens": [" we"]})
    log = "sherpa-onnx --tokens=t.txt a.wav\n" + "".join(f"{name}\n{result}\n" for name in names)
    got = read(written(tmp_path, "log.txt", log))
    assert [each["recording"] for each in got["segments"]] == (names if names[0] else ["1", "2"])


def test_a_mark_for_a_change_of_speaker_is_no_word(tmp_path):
    got = read(written(tmp_path, "a.txt", "[00:00:01.000 --> 00:00:02.000]   we plant [SPEAKER_TURN]\n"))
    assert texts(got["words"]) == ["we", "plant"]
    assert "changes of speaker" in got["warnings"][0]
