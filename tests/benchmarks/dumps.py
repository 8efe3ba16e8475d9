"""Long inputs, made by repeating the real output in tests/data."""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

DENSE_SPEECH = Path(__file__).parents[1] / "data/recordings/en-silence-long/faster-whisper.tiny.words.json"
STRETCH_S = 25  # the speech before that recording's long silence


def _stretch() -> list[dict[str, Any]]:
    return [each for each in json.loads(DENSE_SPEECH.read_text("utf-8")) if each["end"] < STRETCH_S]


def _later(item: dict[str, Any], by: int) -> dict[str, Any]:
    return item | {edge: round(item[edge] + by, 2) for edge in ("start", "end")}


def whisper_segments(hours: float) -> Iterator[dict[str, Any]]:
    """As openai-whisper writes them, with tokens and timed words."""
    stretch, number = _stretch(), 0
    for by in range(0, math.ceil(hours * 3600), STRETCH_S):
        for segment in stretch:
            words = [_later(word, by) for word in segment["words"]]
            yield _later(segment, by) | {"id": number, "seek": segment["seek"] + 100 * by, "words": words}
            number += 1


def hours_for(words: int) -> float:
    """The length of a dump that lists at least so many words."""
    return math.ceil(words / sum(len(each["words"]) for each in _stretch())) * STRETCH_S / 3600


def write_whisper_dump(path: Path, hours: float, speakers: Sequence[str] = ()) -> Path:
    """A segment at a time, since 100 hours as Python objects would take gigabytes. Speakers take turns."""
    segments = whisper_segments(hours)
    if speakers:
        segments = (each | {"speaker": speakers[each["id"] % len(speakers)]} for each in segments)
    text = "".join(each["text"] for each in _stretch()) * math.ceil(hours * 3600 / STRETCH_S)
    with path.open("w", encoding="utf-8") as out:
        out.write(f'{{"text": {json.dumps(text)}, "segments": [')
        out.writelines(", " * bool(each["id"]) + json.dumps(each) for each in segments)
        out.write('], "language": "en"}')
    return path
