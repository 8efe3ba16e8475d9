"""Whisper segments, rewritten in the shape of each engine and service that we read but do not write."""

import json
from collections.abc import Callable
from typing import Any

Segments = list[dict[str, Any]]


def _words(segments: Segments) -> list[tuple[str, float, float]]:
    return [(word["word"].strip(), word["start"], word["end"]) for each in segments for word in each["words"]]


def _lines(items: Any) -> str:
    return "".join(f"{each if isinstance(each, str) else json.dumps(each)}\n" for each in items)


def _clock(seconds: float) -> str:
    return f"{int(seconds // 60):02}:{seconds % 60:06.3f}"


def _offsets(start: float, end: float) -> dict[str, int]:
    return {"from": round(start * 1000), "to": round(end * 1000)}


def _timed(segments: Segments, text_key: str = "word") -> list[dict[str, Any]]:
    return [{text_key: text, "start": start, "end": end} for text, start, end in _words(segments)]


def _contents(segments: Segments) -> list[dict[str, Any]]:
    return [
        {"type": "word", "start_time": start, "end_time": end, "alternatives": [{"content": text}]}
        for text, start, end in _words(segments)
    ]


def _whisper_cpp(segment: dict[str, Any]) -> dict[str, Any]:
    offsets = _offsets(segment["start"], segment["end"])
    return {"text": segment["text"], "offsets": offsets}


def _google(segment: dict[str, Any]) -> dict[str, Any]:
    words = [{"word": text, "startTime": f"{start}s", "endTime": f"{end}s"} for text, start, end in _words([segment])]
    return {"alternatives": [{"transcript": segment["text"], "words": words}]}


def _azure(segment: dict[str, Any]) -> dict[str, Any]:
    def ticks(start: float, end: float) -> dict[str, int]:
        return {"offsetInTicks": round(start * 1e7), "durationInTicks": round((end - start) * 1e7)}

    words = [{"word": text, **ticks(start, end)} for text, start, end in _words([segment])]
    return {**ticks(segment["start"], segment["end"]), "nBest": [{"display": segment["text"], "words": words}]}


def _sherpa(segment: dict[str, Any]) -> dict[str, Any]:
    words = _words([segment])
    return {
        "text": segment["text"],
        "timestamps": [each[1] for each in words],
        "tokens": [f" {each[0]}" for each in words],
    }


def _in_frames(segments: Segments, start_key: str, end_key: str, per_second: int) -> list[dict[str, Any]]:
    return [
        {"word": text, start_key: round(start * per_second), end_key: round(end * per_second)}
        for text, start, end in _words(segments)
    ]


# By file name. Each gives the file's text, or a value to save as JSON.
SHAPES: dict[str, Callable[[Segments], Any]] = {
    "faster-whisper.jsonl": _lines,
    "openai-verbose.json": lambda s: {
        "text": "",
        "language": "english",
        "duration": s[-1]["end"],
        "segments": [{key: each[key] for key in ("text", "start", "end")} for each in s],
        "words": _timed(s),
    },
    "whisper-cpp.json": lambda s: {"transcription": list(map(_whisper_cpp, s))},
    "whisper-console.txt": lambda s: _lines(f"[{_clock(e['start'])} --> {_clock(e['end'])}] {e['text']}" for e in s),
    "whisper-cpp.lrc": lambda s: _lines(f"[{_clock(each['start'])}]{each['text']}" for each in s),
    "whisper-cpp.score.txt": lambda s: _lines(
        _lines(f" {text}\t0.5" for text, _, _ in _words([each])) + "[_TT_100]\t0.5" for each in s
    ),
    "whisper-ids.json": lambda s: [[id for each in s for id in each["tokens"]]],
    "pipeline.json": lambda s: {
        "text": "",
        "chunks": [{"text": f" {text}", "timestamp": [start, end]} for text, start, end in _words(s)],
    },
    "ctc-offsets.json": lambda s: {"word_offsets": _in_frames(s, "start_offset", "end_offset", 50)},
    "pocketsphinx.json": lambda s: _in_frames(s, "start_frame", "end_frame", 100),
    "nemo.jsonl": lambda s: _lines(
        {"audio_filepath": f"{each['id']}.wav", "pred_text": each["text"], "word": _timed([each])} for each in s
    ),
    "sherpa-onnx.txt": lambda s: _lines(map(_sherpa, s)),
    "vosk.jsonl": lambda s: _lines({"text": each["text"], "result": _timed([each])} for each in s),
    "amazon.json": lambda s: {"results": {"transcripts": [], "items": _contents(s)}},
    "assemblyai.json": lambda s: {
        "audio_url": "",
        "words": [
            {"text": text, "start": round(start * 1000), "end": round(end * 1000)} for text, start, end in _words(s)
        ],
    },
    "azure.json": lambda s: {"recognizedPhrases": list(map(_azure, s))},
    "deepgram.json": lambda s: {"results": {"channels": [{"alternatives": [{"words": _timed(s)}]}]}},
    "google.json": lambda s: {"results": list(map(_google, s))},
    "rev.json": lambda s: {
        "monologues": [
            {"elements": [{"type": "text", "value": text, "ts": a, "end_ts": b} for text, a, b in _words(s)]}
        ]
    },
    "speechmatics.json": lambda s: {"results": _contents(s)},
    "vibe.json": lambda s: [
        {"text": each["text"], "start": round(each["start"] * 100), "stop": round(each["end"] * 100)} for each in s
    ],
    "parakeet-cpp.json": lambda s: {"text": "".join(each["text"] for each in s), "words": _timed(s, "w")},
    "funasr.json": lambda s: {
        "key": "talk",
        "text": " ".join(text for text, _, _ in _words(s)),
        "timestamp": [list(_offsets(start, end).values()) for _, start, end in _words(s)],
    },
    "word-speakers.json": lambda s: {
        "segments": [
            each | {"words": [word | {"speaker": at // 5} for at, word in enumerate(each["words"])]} for each in s
        ]
    },
    "audacity.txt": lambda s: _lines(f"{each['start']:.6f}\t{each['end']:.6f}\t{each['text']}" for each in s),
    "allosaurus.txt": lambda s: _lines(f"{start:.3f} 0.045 {text.strip()}" for text, start, _ in _words(s)),
    "noscribe.html": lambda s: _lines(
        f'<p><a name="ts_{each["start"] * 1000:.0f}_{each["end"] * 1000:.0f}_S00">S00:{each["text"]}</a></p>'
        for each in s
    ),
    "nist.stm": lambda s: _lines(f"talk 1 A {each['start']} {each['end']}{each['text']}" for each in s),
    "nist.trn": lambda s: _lines(f"{each['text']} (talk_{each['id']})" for each in s),
}
