"""Scores, beams, logprobs and n-best lists, from the file to the findings and the plan."""

import json
import math

import numpy as np
import pytest

import inspector
from inspector.backend.base import bundled
from tests.support import read, texts, written


def others(found):
    return [texts(each.get("alternatives", [])) for each in found["segments"]]


def scored(found):
    spoken = (each for each in found["tokens"] if each["kind"] == "text")
    return [each["confidence"] and round(each["confidence"], 3) for each in spoken]


def runners_up(token):
    return [(each["piece"], round(each["probability"], 3)) for each in token.get("alternatives", [])]


# generate()


@pytest.fixture(scope="module")
def letters():
    """A small Whisper tokenizer, and a function from letters to a row of its ids."""
    tokenizer = inspector.load_tokenizer(bundled.SAMPLE_TOKENIZER)
    start = [tokenizer.special_ids["sot"], tokenizer.special_ids["no_timestamps"]]
    return tokenizer, lambda text, padding=0: [
        *start,
        *map(tokenizer.piece_to_id, text),
        *[tokenizer.special_ids["eot"]] * (1 + padding),
    ]


def test_transition_scores_belong_to_the_last_ids_of_each_row(tmp_path, letters):
    tokenizer, row = letters
    output = {
        "sequences": [row("ab", 1), row("xyz")],
        "transition_scores": np.log([[0.9, 0.2, 1, 0.5], [0.7, 0.6, 0.3, 1]]).tolist(),
    }
    found = read(written(tmp_path, "a.json", output), tokenizer)
    assert (texts(found["segments"]), scored(found)) == (["ab", "xyz"], [0.9, 0.2, 0.7, 0.6, 0.3])
    assert [each["confidence"] for each in found["tokens"][:6]] == pytest.approx([None, None, 0.9, 0.2, 1, None])


def test_logits_are_not_taken_for_log_probabilities(tmp_path, letters):
    tokenizer, row = letters
    found = read(
        written(tmp_path, "a.json", {"sequences": [row("ab")], "transition_scores": [[21.5, -2, 18]]}), tokenizer
    )
    assert scored(found) == [None, None]
    assert "normalize_logits=True" in found["warnings"][-1]


def test_scores_follow_each_beam_and_give_its_runners_up(tmp_path, letters):
    tokenizer, row = letters

    def step(**chances):
        logits = [-math.inf] * tokenizer.total_size
        for piece, chance in chances.items():
            logits[tokenizer.special_ids["eot"] if piece == "end" else tokenizer.piece_to_id(piece)] = (
                math.log(chance) + 7
            )
        return logits

    output = {
        "sequences": [row("bc"), row("ad")],
        "scores": [[step(a=0.6, b=0.4)] * 2, [step(d=0.5, e=0.5), step(c=0.9, k=0.1)], [step(end=1)] * 2],
        "beam_indices": [[0, 1, 0], [0, 0, 1]],
        "sequences_scores": [math.log(0.36) / 3, math.log(0.3) / 3],
    }
    found = read(written(tmp_path, "a.json", output), tokenizer)
    assert scored(found) == [0.4, 0.9]
    assert list(map(runners_up, found["tokens"][2:4])) == [[("a", 0.6)], [("k", 0.1)]]
    [other] = found["segments"][0]["alternatives"]
    assert (other["text"], other["probability"]) == ("ad", pytest.approx(0.3 / 0.66, abs=1e-5))


@pytest.mark.parametrize(
    ("rows", "more", "expected", "is_guessed"),
    [
        (["cat", "cot"], {}, [["cot"]], True),
        (["cat", "cot"], {"num_return_sequences": 1}, [[], []], False),
        (["cat", "dog"], {"num_return_sequences": 2}, [["dog"]], False),
        (["cat", "cot"], {"beam_indices": [[0, 0, 1, 0], [3, 3, 3, 4]]}, [[], []], False),
        (["abcdefgh", "stuvwxyz"], {}, [[], []], False),
        (["cat", "cat"], {"sequences_scores": [-0.1, -0.1], "beam_indices": [[0] * 4, [3] * 4]}, [[]], False),
    ],
)
def test_beams_are_told_from_a_batch(tmp_path, letters, rows, more, expected, is_guessed):
    tokenizer, row = letters
    output = {"sequences": list(map(row, rows)), "sequences_scores": [-0.1, -0.2], **more}
    found = read(written(tmp_path, "a.json", output), tokenizer)
    assert (others(found), any("as beams" in each for each in found["warnings"])) == (expected, is_guessed)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"transition_scores": [[-0.1] * 9]}, "scores for 9 steps, and only 5 ids"),
        ({"transition_scores": [[-0.1], [-0.2]]}, "each of the 1 sequences"),
        ({"scores": [[[0.1, 0.2], [0.1, 0.2]]]}, "Save beam_indices"),
        ({"scores": [[[0.1, 0.2]], [[]]]}, r"scores\[1\]"),
        ({"num_return_sequences": 0}, "cannot be shared out"),
    ],
)
def test_scores_that_do_not_fit_are_refused(tmp_path, letters, more, cause):
    tokenizer, row = letters
    with pytest.raises(inspector.InspectorError, match=cause):
        read(written(tmp_path, "a.json", {"sequences": [row("ab")], **more}), tokenizer)


# Lone surrogates, as a program that cuts UTF-16 leaves them


def test_whispers_logprobs_with_a_lone_surrogate_leave_the_text(tmp_path, letters):
    tokenizer, _ = letters
    step = {"token": "a", "logprob": -0.1, "top_logprobs": [{"token": "\ud83d", "logprob": -3}]}
    segment = {"start": 0, "end": 1, "text": "a", "tokens": [tokenizer.piece_to_id("a")], "logprobs": [step]}
    path = written(tmp_path, "a.json", json.dumps({"text": "a", "segments": [segment]}))
    assert texts(read(path, tokenizer)["segments"]) == ["a"]


def test_our_json_with_a_lone_surrogate_among_alternatives_can_be_corrected_and_saved(tmp_path):
    data = inspector.open_transcript(bundled.OFFLINE_DEMO).to_dict()
    row = next(row for row, token in enumerate(data["tokens"]) if token.get("alternatives"))
    data["tokens"][row]["alternatives"][0]["piece"] = "a\ud83d"
    with inspector.open_review(written(tmp_path, "a.json", json.dumps(data))) as review:
        review.mark(0, "checked")
    saved = read(tmp_path / "a.review.json")
    assert (saved["segments"][0]["status"], saved["tokens"][row]["alternatives"][0]["piece"]) == ("checked", "a?")


# logprobs


def entry(data, chance, *top):
    found = {"token": data.decode("utf-8", "replace"), "logprob": math.log(chance), "bytes": list(data)}
    return found | {"top_logprobs": [found, *(entry(*each) for each in top)]} if top else found


STEPS = [entry(b"\xe1\xba", 0.9), entry(b"\xb8", 0.3, (b"\xa0", 0.6)), entry(b" ku", 0.8, (b" ko", 0.1))]
COLUMNS = {
    "tokens": ["bytes:\\xe1\\xba", "bytes:\\xb8", " ku"],
    "token_logprobs": [each["logprob"] for each in STEPS],
    "top_logprobs": [None, {"bytes:\\xa0": math.log(0.6)}, {" ku": math.log(0.8), " ko": math.log(0.1)}],
}
REPLIES = {
    "transcription": [{"text": "Ẹ ku", "logprobs": STEPS, "usage": {"type": "tokens"}}],
    "stream": [
        {"type": "transcript.text.delta", "delta": "Ẹ", "logprobs": STEPS[:2]},
        {"type": "transcript.text.delta", "delta": " ku", "logprobs": STEPS[2:]},
        {"type": "transcript.text.done", "text": "Ẹ ku", "logprobs": STEPS},
    ],
    "real time": [
        {"type": "conversation.item.input_audio_transcription.completed", "transcript": "Ẹ ku", "logprobs": STEPS},
        {"type": "response.output_audio_transcript.done", "transcript": "How can I help?"},
    ],
    "chat": [{"id": "a", "choices": [{"message": {"content": "Ẹ ku"}, "logprobs": {"content": STEPS}}]}],
    "chat stream": [
        {"id": "a", "choices": [{"index": 0, "delta": {"role": "assistant"}, "logprobs": None}]},
        {"id": "a", "choices": [{"index": 0, "delta": {"content": "Ẹ"}, "logprobs": {"content": STEPS[:2]}}]},
        {"id": "a", "choices": [{"index": 0, "delta": {"content": " ku"}, "logprobs": {"content": STEPS[2:]}}]},
        {"id": "a", "choices": [], "usage": {}},
    ],
    "completion": [{"choices": [{"text": "Ẹ ku", "logprobs": COLUMNS}]}],
    "response": [{"text": {"format": {}}, "output": [{"content": [{"text": "Ẹ ku", "logprobs": STEPS}]}]}],
}


@pytest.mark.parametrize("kind", REPLIES)
def test_logprobs_join_the_halves_of_a_character(tmp_path, kind):
    found = read(written(tmp_path, "a.json", "\n".join(map(json.dumps, REPLIES[kind]))))
    assert (texts(found["words"]), scored(found), found["warnings"]) == (["Ẹ", "ku"], [0.9, 0.3, 0.8], [])
    assert [each["word"] for each in found["tokens"]] == [0, 0, 1]
    assert [[other["bytes"] for other in each.get("alternatives", [])] for each in found["tokens"]] == [
        [],
        ["A0"],
        ["206B6F"],
    ]


def test_vllms_ids_bring_back_the_bytes_that_its_texts_lose(tmp_path, letters):
    tokenizer, _ = letters
    first, second, other = map(tokenizer.piece_to_id, "ÉĽĶ")  # C9 9B is ɛ, and C9 94 is ɔ

    def output(text, last, chance):
        ranks = [{first: 1}, {last: chance, second + other - last: 1 - chance}]
        logprobs = [
            {id: {"logprob": math.log(p), "rank": 1, "decoded_token": "\ufffd"} for id, p in each.items()}
            for each in ranks
        ]
        return {"text": text, "token_ids": [first, last], "logprobs": logprobs}

    path = written(tmp_path, "a.json", {"outputs": [output("ɛ", second, 0.75), output("ɔ", other, 0.25)]})
    found = read(path, tokenizer)
    assert [(each["bytes"], runners_up(each)) for each in found["tokens"]] == [("C9", []), ("9B", [("Ķ", 0.25)])]
    assert found["segments"][0]["alternatives"] == [{"text": "ɔ", "confidence": None, "probability": 0.25}]
    assert texts(read(path)["words"]) == ["ɛ"]


# n-best lists

TIMES = [(0.0, 0.4), (0.4, 0.8), (3.0, 3.4), (3.4, 3.8)]  # with a pause, at which a service's words are cut
BEST, SECOND, THIRD = "one two three four", "won two three for", "one two tree four"


def words(shape):
    return [shape(text, start, end) for text, (start, end) in zip(BEST.split(), TIMES, strict=True)]


def google_words(**more):
    return words(lambda text, start, end: {"word": text, "startTime": f"{start}s", "endTime": f"{end}s", **more})


def item(text, start, end):
    choices = {"one": ["won"], "three": ["tree"]}.get(text, [])
    alternatives = [{"content": each, "confidence": 0.6 / rank} for rank, each in enumerate([text, *choices], 1)]
    return {"start_time": start, "end_time": end, "alternatives": alternatives}


GOOGLE = {
    "alternatives": [{"transcript": BEST, "words": google_words()}, {"transcript": SECOND}, {"transcript": THIRD}]
}
PLAIN_WORDS = words(lambda text, start, end: {"word": text, "start": start, "end": end})
CUT = [["won two"], ["three for", "tree four"]]
LISTS = {
    "google": ({"results": [GOOGLE]}, [[SECOND, THIRD]]),
    "google with speakers": ({"results": [GOOGLE, {"alternatives": [{"words": google_words(speakerTag=1)}]}]}, CUT),
    "azure": ({"NBest": [{"Display": each, "Confidence": 0.9} for each in (BEST, SECOND, THIRD)]}, [[SECOND, THIRD]]),
    "deepgram": (
        {
            "results": {
                "channels": [{"alternatives": [{"words": PLAIN_WORDS}, {"transcript": SECOND}, {"transcript": THIRD}]}]
            }
        },
        CUT,
    ),
    "amazon": (
        {
            "results": {
                "transcripts": [],
                "items": words(item),
                "segments": [
                    {
                        "alternatives": [
                            {"transcript": "one two three"},
                            {"transcript": "won two three"},
                            {"transcript": "one two tree"},
                        ]
                    },
                    {"alternatives": [{"transcript": "four"}, {"transcript": "for"}]},
                ],
            }
        },
        CUT,
    ),
    "speechmatics": ({"job": {}, "results": words(item)}, [["won two"], ["tree four"]]),
}


@pytest.mark.parametrize("service", LISTS)
def test_each_segment_gets_its_part_of_a_services_other_readings(tmp_path, service):
    reply, expected = LISTS[service]
    found = read(written(tmp_path, "a.json", reply))
    assert (" ".join(texts(found["segments"])), others(found)) == (BEST, expected)


def test_vosks_likelihoods_say_which_word_is_unsure(tmp_path):
    listed = [
        {"text": text, "confidence": score}
        for text, score in ((BEST, 200), (THIRD, 199.9), ("one two free four", 199.8))
    ]
    listed[0]["result"] = PLAIN_WORDS
    transcript = inspector.open_transcript(written(tmp_path, "a.json", {"alternatives": listed}))
    assert transcript.certainty.round(2).tolist() == [1, 1, 0.37, 1]
    assert [each["confidence"] for each in transcript.to_dict()["words"]] == [None] * 4
    [finding] = inspector.check_transcript(transcript)
    assert (finding.kind, finding.start, finding.end) == ("unsure", 3.0, 3.4)


def test_a_list_without_scores_feeds_the_findings_and_the_plan(tmp_path):
    def result(start, *readings):
        timed = [
            {"word": text, "startTime": f"{start + at}s", "endTime": f"{start + at + 1}s"}
            for at, text in enumerate(BEST.split())
        ]
        return {"alternatives": [{"transcript": BEST, "words": timed}, *({"transcript": each} for each in readings)]}

    results = [result(0, f"{BEST} uh", f"{BEST} um"), result(4, THIRD, "one two free four"), result(8, SECOND)]
    transcript = inspector.open_transcript(written(tmp_path, "a.json", {"results": results}))
    assert [each.reason for each in inspector.check_transcript(transcript)] == [
        "Of the recogniser's 3 readings, 2 have something else for “three”."
    ]
    first = inspector.listening_plan(transcript)[0]
    assert first.start <= 6 < 7 <= first.end
