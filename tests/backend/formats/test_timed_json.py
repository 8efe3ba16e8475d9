"""Lists of timed text, whatever their keys and units, and speakers that are given apart from their segments."""

import json
import math

import pytest

from inspector import InspectorError
from tests.backend.robustness.samples import SAID, TIMED_JSON
from tests.support import RECORDINGS, close_to, read, spans, texts, written

LINES = [("the river rose", 1.2, 2.5), ("which year", 3.6, 4.4)]


@pytest.fixture
def opened(tmp_path):
    return lambda content: read(written(tmp_path, "a.json", content))


def speakers(got):
    return [(each["text"], each["speaker"]) for each in got["segments"]]


def timed(*rows, key="text", **more):
    return [{key: text, "start": start, "end": end, **more} for text, start, end in rows]


@pytest.mark.parametrize("name", TIMED_JSON)
def test_each_tool_gives_its_words_with_their_starts(opened, name):
    got = opened(TIMED_JSON[name])
    assert [(each["text"].strip(".,"), each["start"]) for each in got["words"]] == [word[:2] for word in SAID]
    assert got["words"][-1]["end"] == SAID[-1][2]


SEGMENTS = {
    "stop": lambda t, a, b: {"text": t, "start": a, "stop": b},
    "duration": lambda t, a, b: {"text": t, "start": a, "duration": b - a},
    "clock": lambda t, a, b: {"text": t, "start": f"00:00:{a:06.3f}", "end": f"00:00:{b:06.3f}"},
    "clock with a comma": lambda t, a, b: {"text": t, "from": f"0:0{a}".replace(".", ","), "to": f"0:0{b}"},
    "quoted": lambda t, a, b: {"text": t, "start": str(a), "end": f"{b}s"},
    "named unit": lambda t, a, b: {"text": t, "startMs": a * 1000, "end_ms": b * 1000},
    "capitals": lambda t, a, b: {"Content": t, "Start time": a, "End time": b},
    "range": lambda t, a, b: {"text": t, "timestamp": f"00:0{a} --> 00:0{b}"},
    "pair": lambda t, a, b: {"text": t, "timestamp": [a, b]},
    "object": lambda t, a, b: {"transcript": t, "time": {"start": a, "end": b}},
}
HOLDERS = {
    "list": lambda items: items,
    "lines": lambda items: "\n".join(map(json.dumps, items)),
    "segments": lambda items: {"segments": items},
    "transcription": lambda items: {"transcription": items},
    "nested": lambda items: {"result": {"my cues": items}},
}


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("shape", SEGMENTS)
def test_times_however_they_are_written(opened, shape, holder):
    got = opened(HOLDERS[holder]([SEGMENTS[shape](*line) for line in LINES]))
    assert (spans(got["segments"]), got["warnings"]) == (close_to(LINES), [])


@pytest.mark.parametrize(("end", "unit", "named"), [("stop", 100, "hundredths"), ("end", 1000, "milliseconds")])
def test_whole_numbers_too_slow_for_seconds(opened, end, unit, named):
    got = opened({"segments": [{"text": t, "start": round(a * unit), end: round(b * unit)} for t, a, b in LINES]})
    assert spans(got["segments"]) == close_to(LINES)
    assert named in got["warnings"][0]


def test_words_in_milliseconds_are_cut_at_real_pauses(opened):
    got = opened({"words": timed(("we", 0, 300), ("plant", 350, 800), ("maize", 3000, 3400), key="word")})
    assert spans(got["segments"]) == [("we plant", 0, 0.8), ("maize", 3, 3.4)]


@pytest.mark.parametrize("rows", [[("You", 0, 30), ("Oh", 30, 60)], [("the river rose", 1, 3), ("which year", 4, 5)]])
def test_whole_seconds_stay_seconds(opened, rows):
    got = opened(timed(*rows))
    assert (spans(got["segments"]), got["warnings"]) == (rows, [])


def test_slow_fractions_are_kept_with_a_warning(opened):
    got = opened(timed(("the river rose", 1200.5, 2500.5)))
    assert spans(got["segments"]) == [("the river rose", 1200.5, 2500.5)]
    assert "impossibly slow" in got["warnings"][0]


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        ({"text": "b", "start": "soon", "stop": 2}, r"at \[1\]\.start, expected a time"),
        ({"text": 5, "start": 1, "stop": 2}, r"at \[1\]\.text, expected str"),
        ("b", r"at \[1\], expected an object"),
    ],
)
def test_one_item_that_does_not_fit_is_refused_with_its_place(opened, item, cause):
    with pytest.raises(InspectorError, match=cause):
        opened([{"text": "a", "start": 0, "stop": 1}, item])


@pytest.mark.parametrize("content", [{"name": "a", "items": [{"start": 1, "end": 2}]}, [{"role": "a", "content": "b"}]])
def test_json_without_speech_is_refused(opened, content):
    with pytest.raises(InspectorError, match="not a transcript"):
        opened(content)


@pytest.mark.parametrize("end", ["end", "stop"])
def test_fields_that_are_left_out_are_named(opened, end):
    segment = {"id": 1, "text": "ha ta", "start": 0, end: 1, "translation": "yes", "speaker": "A"}
    got = opened({"model": "tiny", "segments": [segment], "utterances": timed(("ha", 0, 1), speaker="B")})
    assert speakers(got) == [("ha ta", "A")]
    assert len(got["warnings"]) == 1
    assert sorted(got["warnings"][0].split("“")[1:])[0].startswith("translation")
    assert "“utterances”" in got["warnings"][0]


def test_the_date_of_a_result_is_not_its_start(opened):
    got = opened({"timestamp": 1_700_000_000, "start_time": "2024-01-02T10:00", "words": timed(("a", 1, 2))})
    assert spans(got["segments"]) == [("a", 1, 2)]


def test_failed_results_are_named(opened):
    with pytest.raises(InspectorError, match="an error: “Invalid file format”"):
        opened({"error": {"message": "Invalid file format", "code": None}})
    got = opened([{"file": "a.wav", "text": "ha"}, {"file": "b.wav", "error": "no sound"}])
    assert (texts(got["segments"]), got["warnings"]) == (["ha"], ["1 result failed, first with “no sound”"])


def test_a_plain_reply_keeps_its_tokens_probabilities(opened):
    logprobs = [{"token": piece, "logprob": -1.0} for piece in ("We", " pl", "ant")]
    got = opened({"text": "We plant", "usage": {"type": "tokens"}, "logprobs": logprobs})
    assert (texts(got["words"]), got["warnings"]) == (["We", "plant"], [])
    assert [each["confidence"] for each in got["tokens"]] == pytest.approx([1 / math.e] * 3)


def test_aligned_words_take_their_punctuation_from_the_text(opened):
    items = [{"text": t, "start_time": a, "end_time": b} for t, a, b in [("Hola", 0, 1), ("cómo", 2, 3), ("vas", 3, 4)]]
    got = opened([{"language": "Spanish", "text": "Hola. ¿Cómo vas?", "time_stamps": {"items": items}}])
    assert (got["language"], spans(got["segments"])) == ("es", [("Hola.", 0, 1), ("¿Cómo vas?", 2, 4)])
    assert texts(got["words"]) == ["Hola.", "¿Cómo", "vas?"]


def test_a_text_that_its_words_do_not_spell_is_mentioned(opened):
    got = opened({"text": "we plant maize", "words": timed(("we", 0, 1), key="w")})
    assert "differs from its list of words" in got["warnings"][0]


PAIRS = [[400, 600], [600, 800], [800, 1000], [1000, 1200]]


@pytest.mark.parametrize(
    "result",
    [
        {"key": "a", "text": "河水，ok 了。", "timestamp": PAIRS},
        {"key": "a", "text": "<|zh|><|Speech|>河水，ok 了。", "timestamp": PAIRS, "words": ["河", "水", "ok", "了"]},
        {
            "wav_name": "a",
            "text": "河水，ok 了。",
            "timestamp": json.dumps(PAIRS),
            "is_final": False,
            "mode": "offline",
        },
        {"sentence_info": [{"text": "河水，ok 了。", "start": 400, "end": 1200, "timestamp": PAIRS}]},
    ],
)
def test_funasr_times_each_character_and_no_punctuation(opened, result):
    got = opened([result])
    assert spans(got["words"]) == [("河", 0.4, 0.6), ("水，", 0.6, 0.8), ("ok", 0.8, 1), ("了。", 1, 1.2)]
    assert (got["format"], texts(got["segments"]), got["warnings"]) == ("funasr", ["河水，ok 了。"], [])


def test_funasrs_server_is_read_without_its_provisional_results(opened):
    sentence = {"text_seg": "河 水 涨 了", "punc": "。", "start": 400, "end": 1200, "ts_list": PAIRS}
    got = opened([{"mode": "2pass-online", "text": "河"}, {"mode": "2pass-offline", "stamp_sents": [sentence]}])
    assert spans(got["segments"]) == [("河水涨了。", 0.4, 1.2)]
    assert "1 provisional result" in got["warnings"][0]


def test_funasrs_times_that_miss_a_word_still_bound_the_text(opened):
    got = opened({"key": "a", "text": "河水涨", "timestamp": PAIRS})
    assert spans(got["segments"]) == [("河水涨", 0.4, 1.2)]
    assert "more or fewer" in got["warnings"][0]


def test_a_batch_is_several_recordings(opened):
    got = opened([{"key": name, "text": "河水涨了", "timestamp": PAIRS} for name in "ab"])
    assert [each["recording"] for each in got["segments"]] == ["a", "b"]
    got = opened([{"text": text, "words": timed((text, start, 2), key="w")} for text, start in [("a", 1), ("b", 1)]])
    assert [each["recording"] for each in got["segments"]] == ["1", "2"]


def test_youtubes_rolling_captions_end_where_the_next_begins(opened):
    events = [
        {"tStartMs": 0, "dDurationMs": 9000, "id": 1, "wpWinPosId": 1},
        {"tStartMs": 1000, "dDurationMs": 4000, "segs": [{"utf8": "we"}, {"utf8": " plant", "tOffsetMs": 400}]},
        {"tStartMs": 1990, "aAppend": 1, "segs": [{"utf8": "\n"}]},
        {"tStartMs": 2000, "dDurationMs": 1000, "segs": [{"utf8": "maize", "acAsrConf": 0}]},
    ]
    got = opened({"wireMagic": "pb3", "events": events})
    assert (spans(got["words"]), got["warnings"]) == ([("we", 1, 1.4), ("plant", 1.4, 2), ("maize", 2, 3)], [])


def test_youtubes_typed_captions_are_whole_lines(opened):
    got = opened({"events": [{"tStartMs": 1000, "dDurationMs": 2000, "segs": [{"utf8": "we plant\nmaize"}]}]})
    assert (spans(got["segments"]), len(got["words"])) == ([("we plant maize", 1, 3)], 3)


def test_parakeets_pieces_are_tokens(opened):
    pieces = timed((" bef", 0, 1), ("ore", 1, 2), (" ", 2, 2), ("5", 2, 3))
    got = opened({"text": "before 5", "sentences": [{"text": " before 5", "start": 0, "end": 3, "tokens": pieces}]})
    assert spans(got["words"]) == [("before", 0, 2), ("5", 2, 3)]
    assert [each["piece"] for each in got["tokens"]] == [" bef", "ore", " ", "5"]


def test_channels_in_results_of_their_own_are_speakers(opened):
    results = [{"channel_index": at, "text": text, "words": timed((text, 0, 1))} for at, text in enumerate("ab")]
    got = opened({"transcripts": results})
    assert speakers(got) == [("a", "channel 0"), ("b", "channel 1")]
    assert {each["recording"] for each in got["segments"]} == {None}


@pytest.mark.parametrize("end", ["end", "stop"])
@pytest.mark.parametrize(
    ("own", "beside"),
    [
        (lambda name: {"speaker_id": name}, {}),
        (lambda name: {"spk": name}, {}),
        (lambda name: {"speaker": {"id": 7, "name": name}}, {}),
        (lambda name: {"speaker": name[0]}, {"speakers": [{"id": "A", "name": "Ana"}, {"id": "B", "name": "Ben"}]}),
        (lambda name: {}, {"diarization": [{"speaker": "Ben", "start": 3, "end": 9}, {"spk": "Ana", "time": [0, 3]}]}),
    ],
)
def test_speakers_under_any_key(opened, own, beside, end):
    segments = [
        {"text": t, "start": a, end: b, **own(name)} for (t, a, b), name in zip(LINES, ["Ana", "Ben"], strict=True)
    ]
    got = opened({"segments": segments, **beside})
    assert (speakers(got), got["warnings"]) == ([("the river rose", "Ana"), ("which year", "Ben")], [])


def test_a_segment_is_cut_where_its_words_change_speaker(opened):
    words = [
        *timed(("Page", 1, 2), key="word", speaker="A"),
        {"word": "12."},
        *timed(("Qué", 4, 5), key="word", speaker="B"),
    ]
    got = opened({"segments": [{"text": " Page 12. ¿Qué?", "start": 0, "end": 6, "speaker": "A", "words": words}]})
    assert speakers(got) == [("Page 12.", "A"), ("¿Qué?", "B")]
    assert (got["segments"][0]["start"], *spans(got["segments"])[1]) == (0, "¿Qué?", 4, 6)
    assert got["segments"][0]["end"] <= 4


def test_tokens_follow_their_words_to_the_next_speaker(opened, whisper):
    root = json.loads((RECORDINGS / "jfk/openai-whisper.tiny.words.json").read_bytes())
    whole = opened(root)
    for at, word in enumerate(word for segment in root["segments"] for word in segment["words"]):
        word["speaker"] = "AB"[at // 5 % 2]
    got = opened(root)
    assert len(got["segments"]) > 4
    assert (spans(got["words"]), got["warnings"]) == (spans(whole["words"]), [])
    assert [each["word"] for each in got["tokens"]] == [each["word"] for each in whole["tokens"]]


def test_chunks_that_the_diariser_did_not_reach_are_kept(opened):
    chunks = [{"text": t, "timestamp": [a, b]} for t, a, b in LINES]
    got = opened({"speakers": [chunks[0] | {"speaker": "A"}], "chunks": chunks, "text": ""})
    assert speakers(got) == [("the river rose", "A"), ("which year", None)]


@pytest.mark.parametrize(("between", "second"), [([], 31), ([{"text": "", "timestamp": [27, 0]}], 28)])
def test_a_pipelines_windows_follow_one_another(opened, between, second):
    chunks = [{"text": " we plant", "timestamp": [0, 27]}, *between, {"text": " the maize", "timestamp": [1, 4]}]
    got = opened({"text": "", "chunks": chunks})
    assert spans(got["segments"]) == [("we plant", 0, 27), ("the maize", second, second + 3)]
    assert [each["timing"] for each in got["segments"]] == ["source", "estimated"]
    assert "fall back to zero" in got["warnings"][0]


@pytest.mark.parametrize(("text", "words"), [("we go", ["we", "go"]), ("河水", ["河", "水"])])
def test_letters_aligned_one_by_one_become_words_in_a_script_with_spaces(opened, text, words):
    letters = timed(*((each, at, at + 1) for at, each in enumerate(text.replace(" ", ""))), key="word", score=0.5)
    got = opened({"segments": [{"text": text, "start": 0, "end": 4, "words": letters}]})
    assert texts(got["words"]) == words
    assert got["words"][-1]["end"] == len(letters)


@pytest.mark.parametrize("holder", [lambda segment: [segment], lambda segment: {"text": "", "segments": [segment]}])
@pytest.mark.parametrize("pieces", [[" l", "'eau", " vive"], ["l'eau", "vive"]])
def test_only_words_that_kept_their_spaces_are_joined(opened, holder, pieces):
    words = timed(*((each, at, at + 1) for at, each in enumerate(pieces)), key="word")
    got = opened(holder({"text": " l'eau vive", "start": 0, "end": 3, "words": words}))
    assert texts(got["words"]) == ["l'eau", "vive"]


@pytest.mark.parametrize("start", [math.nan, math.inf, None])
def test_one_missing_time_does_not_change_the_unit(opened, start):
    got = opened(
        [
            {"text": "the river rose", "start": start, "stop": 250, "speaker": 1.0},
            {"text": "which year", "start": 360, "stop": 440},
        ]
    )
    assert [(each["end"], each["speaker"]) for each in got["segments"]] == [(2.5, "1"), (4.4, None)]
    got = opened({"key": "a", "text": "河水涨了", "timestamp": [[start, "600"], *PAIRS[1:]]})
    assert [each["end"] for each in got["words"]] == [0.6, 0.8, 1, 1.2]
