"""Deepgram."""

from msgspec import Struct

from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.alternatives import Reading
from inspector.backend.transcript.build.draft import Draft, Segment, Word
from inspector.backend.transcript.build.readings import with_readings
from inspector.backend.transcript.build.segments import segments_from


class _Word(Struct):
    word: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    speaker: int | str | None = None
    punctuated_word: str | None = None


def recognises(source: SourceFile) -> bool:
    return source.json["results"].has("channels")


def read(source: SourceFile) -> Draft:
    channels = list(source.json["results"]["channels"].items())
    segments: list[Segment] = []
    for number, channel in enumerate(channels):
        best = channel["alternatives"][0]
        words = [
            Word(each.punctuated_word or each.word, each.start, each.end, each.confidence, each.speaker)
            for each in best["words"].each(_Word)
        ]
        for word in words if len(channels) > 1 else ():  # speakers are numbered afresh in each channel
            word.speaker = f"channel {number}" + ("" if word.speaker is None else f" speaker {word.speaker}")
        found = segments_from(words) or [Segment(best["transcript"].read(str | None) or "")]
        others = list(channel["alternatives"])[1:]
        readings = [Reading(each["transcript"].read(str | None) or "", each["confidence"].number()) for each in others]
        segments += with_readings(found, readings)
    language = channels[0]["detected_language"].read(str | None) if channels else None
    return Draft.gather("deepgram", segments, language=language, duration=source.json["metadata"]["duration"].number())
