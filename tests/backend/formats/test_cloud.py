"""The services' replies: real ones item by item, and small ones for their traps."""

import json

import pytest

from inspector import InspectorError
from inspector.backend.transcript.build.words import letters
from tests.support import close_to, public, read, spans, texts, written


def seconds(text):
    return float(text.removesuffix("s"))


REAL = {
    "amazon-transcribe/two-channels.json": lambda root: [
        (w["alternatives"][0]["content"], float(w["start_time"]), float(w["end_time"]))
        for w in root["results"]["items"]
        if "start_time" in w
    ],
    "assemblyai/speakers-wrapped.json": lambda root: [
        (w["text"], w["start"] / 1000, w["end"] / 1000) for w in root["words"]
    ],
    "deepgram/speakers-utterances.json": lambda root: [
        (w["word"], w["start"], w["end"]) for w in root["results"]["channels"][0]["alternatives"][0]["words"]
    ],
    "google-stt/v1-operation.json": lambda root: [
        (w["word"], seconds(w["startTime"]), seconds(w["endTime"]))
        for r in root["response"]["results"]
        for w in r["alternatives"][0]["words"]
    ],
    "rev-ai/monologues.json": lambda root: [
        (w["value"], w["ts"], w["end_ts"]) for m in root["monologues"] for w in m["elements"] if w["type"] == "text"
    ],
    "speechmatics/v2-batch.json": lambda root: [
        (w["alternatives"][0]["content"], w["start_time"], w["end_time"])
        for w in root["results"]
        if w["type"] == "word"
    ],
    "speechmatics/v1-legacy.json": lambda root: [
        (w["name"], float(w["time"]), float(w["time"]) + float(w["duration"]))
        for w in root["words"]
        if w["name"] != "."
    ],
    "vosk-json/jfk-rewrapped.json": lambda root: [(w["word"], w["start"], w["end"]) for s in root for w in s["words"]],
    "openai-verbose-json/words-only.json": lambda root: [(w["word"], w["start"], w["end"]) for w in root["words"]],
    "whisperx-json/numerals-untimed.json": lambda root: [
        (w["word"], w["start"], w["end"]) for w in root["word_segments"] if "start" in w
    ],
}


@pytest.mark.parametrize("name", REAL)
def test_every_word_of_a_real_reply_has_its_times(name, tmp_path):
    root = json.loads(public(name).read_bytes())
    root = root.get("original_response", root) if isinstance(root, dict) else root
    words = [word for word in read(written(tmp_path, "reply.json", root))["words"] if word["timing"] == "source"]
    assert [(letters(text), start, end) for text, start, end in spans(words)] == close_to(
        (letters(text), start, end) for text, start, end in REAL[name](root)
    )


def test_every_phrase_of_a_real_azure_reply_has_its_times():
    path = public("azure-speech/batch-phrases.json")
    phrases = json.loads(path.read_bytes())["recognizedPhrases"]
    assert spans(read(path)["segments"]) == close_to(
        (p["nBest"][0]["display"], p["offsetInTicks"] / 1e7, (p["offsetInTicks"] + p["durationInTicks"]) / 1e7)
        for p in phrases
    )


def amazon():
    a, b = (
        {
            "type": "pronunciation",
            "start_time": str(at),
            "end_time": str(at + 1),
            "alternatives": [{"content": text, "confidence": "0.5"}],
        }
        for at, text in enumerate("ab")
    )
    stop = {"type": "punctuation", "alternatives": [{"content": "."}]}
    channels = [{"channel_label": "ch_0", "items": [a, stop]}, {"channel_label": "ch_1", "items": [b]}]
    return {
        "results": {
            "transcripts": [{"transcript": "a. b"}],
            "items": [a, stop, b],
            "channel_labels": {"channels": channels},
        }
    }


def google():
    words = [
        {"word": "a.", "end_time": "1s"},
        {"word": "b", "start_time": {"seconds": "1"}, "end_time": {"seconds": 2, "nanos": 0}},
    ]
    tagged = [word | {"speaker_tag": at} for at, word in enumerate(words, 1)]
    return {
        "results": [{"alternatives": [{"transcript": "a. b", "words": words}]}, {"alternatives": [{"words": tagged}]}]
    }


def azure():
    return [
        {
            "SpeakerId": text,
            "Offset": at * 10**7,
            "Duration": 10**7,
            "NBest": [{"Display": text, "Words": [{"Word": text[0], "Offset": at * 10**7, "Duration": 10**7}]}],
        }
        for at, text in enumerate(["a.", "b"])
    ]


def deepgram():
    words = [
        {"word": text[0], "punctuated_word": text, "start": at, "end": at + 1} for at, text in enumerate(["a.", "b"])
    ]
    return {
        "results": {
            "channels": [{"alternatives": [{"words": [word]}]} for word in words],
            "utterances": [{"words": words}],
        }
    }


def assemblyai():
    words = [
        {"text": text, "start": at * 1000, "end": at * 1000 + 1000, "speaker": "AB"[at]}
        for at, text in enumerate(["a.", "b"])
    ]
    return {"audio_url": "https://example.org/signed", "words": words, "utterances": [{"words": words}]}


def speechmatics():
    items = [("word", "a", 0, 1, "S1"), ("punctuation", ".", 1, 1, "S1"), ("entity", "b", 1, 2, "S2")]
    return {
        "results": [
            {"type": kind, "start_time": start, "end_time": end, "alternatives": [{"content": text, "speaker": who}]}
            for kind, text, start, end, who in items
        ]
    }


def rev():
    first = [
        {"type": "text", "value": "a", "ts": 0, "end_ts": 1},
        {"type": "punct", "value": "."},
        {"type": "punct", "value": " "},
    ]
    return {
        "monologues": [
            {"speaker": 0, "elements": first},
            {"speaker": 1, "elements": [{"type": "text", "value": "b", "ts": 1, "end_ts": 2}]},
        ]
    }


@pytest.mark.parametrize("reply", [amazon, google, azure, deepgram, assemblyai, speechmatics, rev])
def test_words_are_read_once_with_their_punctuation_and_speakers(reply, tmp_path):
    got = read(written(tmp_path, "reply.json", reply()))
    assert got["format"].startswith(reply.__name__)
    assert spans(got["words"]) == spans(got["segments"]) == [("a.", 0, 1), ("b", 1, 2)]
    assert len({segment["speaker"] for segment in got["segments"]} - {None}) == 2


def test_openais_bare_words_get_their_segments_punctuation(tmp_path):
    words = [{"word": text, "start": at, "end": at + 1} for at, text in enumerate(["Well", "yes", "No"])]
    segments = [{"start": 0, "end": 2.5, "text": " Well, “yes”."}, {"start": 2.5, "end": 3, "text": " No!"}]
    got = read(
        written(
            tmp_path,
            "a.json",
            {
                "task": "transcribe",
                "language": "english",
                "duration": 3,
                "text": "",
                "segments": segments,
                "words": words,
            },
        )
    )
    assert (got["language"], spans(got["words"])) == ("en", [("Well,", 0, 1), ("“yes”.", 1, 2), ("No!", 2, 3)])


SPANISH = [("Hola", 0), (".", None), ("¿", None), ("Cómo", 2), ("?", None)]


def amazon_item(text, start, **more):
    times = {"type": "punctuation"} if start is None else {"start_time": start, "end_time": start + 0.5}
    return {"alternatives": [{"content": text}], **times, **more}


@pytest.mark.parametrize(
    "reply",
    [
        {"results": {"transcripts": [], "items": [amazon_item(*each) for each in SPANISH]}},
        {"results": [amazon_item(*each) for each in SPANISH]},
        {"monologues": [{"elements": [{"type": "punct" if a is None else "text", "value": t} for t, a in SPANISH]}]},
    ],
)
def test_an_opening_mark_goes_to_the_next_word(tmp_path, reply):
    assert texts(read(written(tmp_path, "a.json", reply))["words"]) == ["Hola.", "¿Cómo?"]


OVERLAPPING = [("we", 0, "A"), ("oh", 0.2, "B"), ("plant", 0.5, "A"), ("really", 0.7, "B")]


def amazon_channels():
    items = [amazon_item(text, start, channel_label=name) for text, start, name in OVERLAPPING]
    channels = [
        {"channel_label": name, "items": [each for each in items if each["channel_label"] == name]} for name in "AB"
    ]
    return {"results": {"transcripts": [], "items": items, "channel_labels": {"channels": channels}}}


@pytest.mark.parametrize(
    "reply",
    [
        amazon_channels(),
        {"results": [amazon_item(text, start, channel=name) for text, start, name in OVERLAPPING]},
        {"audio_url": "", "words": [{"text": t, "start": a * 1000, "channel": name} for t, a, name in OVERLAPPING]},
        {"words": [{"text": t, "start": a, "end": a + 0.5, "channel_index": name} for t, a, name in OVERLAPPING]},
    ],
)
def test_overlapping_channels_keep_their_sentences(tmp_path, reply):
    segments = read(written(tmp_path, "a.json", reply))["segments"]
    assert [(each["text"], each["speaker"][-1]) for each in segments] == [("we plant", "A"), ("oh really", "B")]


def test_googles_channels_are_each_diarised_once(tmp_path):
    def result(text, channel, **tag):
        word = {"word": text, "startTime": "0:00:01.500", "endTime": "2s", **tag}
        return {"alternatives": [{"words": [word]}], "channelTag": channel}

    results = [result("we", 1), result("yes", 2), result("we", 1, speakerTag=1), result("yes", 2, speakerTag=1)]
    got = read(written(tmp_path, "a.json", {"results": results}))
    assert spans(got["words"]) == [("we", 1.5, 2), ("yes", 1.5, 2)]
    assert [each["speaker"] for each in got["segments"]] == ["channel 1 speaker 1", "channel 2 speaker 1"]


def test_a_recording_that_google_failed_on_is_named(tmp_path):
    failed = {"gs://b/b.wav": {"error": {"code": 3, "message": "Audio could not be decoded"}}}
    good = {"gs://b/a.wav": {"inline_result": {"transcript": {"results": [{"alternatives": [{"transcript": "we"}]}]}}}}
    got = read(written(tmp_path, "a.json", {"results": failed | good}))
    assert texts(got["words"]) == ["we"]
    assert "gs://b/b.wav (Audio could not be decoded)" in got["warnings"][0]
    with pytest.raises(InspectorError, match=r"holds no transcript.*could not be decoded"):
        read(written(tmp_path, "a.json", {"results": failed}))


def test_a_phrase_that_azure_failed_on_is_counted(tmp_path):
    reply = [{"RecognitionStatus": "Success", "DisplayText": "We."}, {"RecognitionStatus": "NoMatch"}]
    assert "1 result, first with 'NoMatch'" in read(written(tmp_path, "a.json", reply))["warnings"][0]
