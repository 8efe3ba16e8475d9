"""Adds to the demo's two `tiny` transcripts what the same model weighs at each of their tokens.

Neither openai-whisper nor whisper.cpp saves that. So `openai/whisper-tiny` hears the demo's recording again, a window
at a time, is fed the tokens that the file has, and its likeliest tokens at each step are written beside them. Nothing
else in the files changes. For every word, the mean of its tokens' new probabilities, punctuation aside, is within 0.07
of openai-whisper's own figure.

It needs torch, transformers and soundfile, which the product does not:

    python packaging/demo_alternatives.py
"""

import json
from itertools import groupby
from pathlib import Path
from typing import Any

import soundfile
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor

DEMO = Path(__file__).parent.parent / "resources" / "demo"
MODEL = "openai/whisper-tiny"
RATE = 16_000
START = [50258, 50259, 50359]  # of a transcript, English, transcribe
END, PREVIOUS, NO_TIMESTAMPS, TIME_ZERO = 50257, 50361, 50363, 50364
MOST = 5
LEAST_LOGPROB = -6.9  # 0.1%
Entry = dict[str, Any]


class Listener:
    """The model, with the demo's recording."""

    def __init__(self) -> None:
        self._processor = WhisperProcessor.from_pretrained(MODEL)
        self._model = WhisperForConditionalGeneration.from_pretrained(MODEL).eval()
        self._sound, rate = soundfile.read(DEMO / "audio.flac", dtype="float32")
        assert rate == RATE

    def weigh(self, start: float, prompt: list[int], ids: list[int]) -> list[Entry | None]:
        """An entry for each text token of a window, with its probability among the text tokens."""
        sound = self._sound[round(start * RATE) :][: 30 * RATE]
        features = self._processor(sound, sampling_rate=RATE, return_tensors="pt").input_features
        with torch.no_grad():
            logits = self._model(features, decoder_input_ids=torch.tensor([prompt + ids])).logits[0]
        steps = logits[len(prompt) - 1 : -1, :END].log_softmax(-1)
        return [self._entry(id, step) if id < END else None for id, step in zip(ids, steps, strict=True)]

    def _entry(self, id: int, step: Any) -> Entry:
        best = [each for each in step.topk(MOST + 1).indices.tolist() if each != id and step[each] > LEAST_LOGPROB]
        return self._token(id, step) | {"top_logprobs": [self._token(each, step) for each in best[:MOST]]}

    def _token(self, id: int, step: Any) -> Entry:
        text = self._processor.tokenizer.decode([id], clean_up_tokenization_spaces=False)
        return {"id": id, "token": text, "logprob": round(float(step[id]), 4)}


def add_to_openai_whisper(listener: Listener, path: Path) -> None:
    """As it scores its words: the text tokens alone, with no timestamps. The words' own figures check the result."""
    dump = json.loads(path.read_text("utf-8"))
    for seek, group in groupby(dump["segments"], lambda each: each["seek"]):
        segments = list(group)
        ids = [id for each in segments for id in each["tokens"] if id < END]
        entries = iter(listener.weigh(seek / 100, [*START, NO_TIMESTAMPS], ids))
        for each in segments:
            each["logprobs"] = [next(entries) if id < END else None for id in each["tokens"]]
    path.write_text(json.dumps(dump), "utf-8")


def add_to_whisper_cpp(listener: Listener, path: Path) -> None:
    """As it decodes: with timestamps. Its own `p` stays each token's probability, and checks the result."""
    dump = json.loads(path.read_text("utf-8"))
    windows: list[tuple[float, list[Entry]]] = []
    for segment in dump["transcription"]:
        if segment["tokens"][0]["id"] == TIME_ZERO:
            windows.append((segment["offsets"]["from"] / 1000, []))
        elif windows:  # the file leaves out the timestamp that opens a segment, which repeats the one before
            windows[-1][1].append({"id": windows[-1][1][-1]["id"]})
        windows[-1][1].extend(segment["tokens"])
    earlier: list[int] = []  # the window before is its prompt
    for start, tokens in windows:
        ids = [each["id"] for each in tokens]
        prompt = [PREVIOUS, *earlier, *START] if earlier else START
        earlier = ids
        for token, entry in zip(tokens, listener.weigh(start, prompt, ids), strict=True):
            if entry:
                token["top_logprobs"] = entry["top_logprobs"]
    path.write_text(json.dumps(dump, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    listener = Listener()
    add_to_openai_whisper(listener, DEMO / "openai-whisper.tiny.words.json")
    add_to_whisper_cpp(listener, DEMO / "whisper-cpp.tiny.full.json")
