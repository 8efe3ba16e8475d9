"""Vosk: one object for each utterance, however the caller joined them, or its transcriber's monologues."""

from itertools import islice

from msgspec import field

from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.alternatives import Reading
from inspector.backend.transcript.build.draft import Draft, Segment, Word
from inspector.backend.transcript.build.readings import shares_of, with_readings
from inspector.backend.transcript.build.segments import with_words


class _Word(Word):
    text: str = field(name="word")
    confidence: float | None = field(name="conf", default=None)


def _best(result: Json) -> Json:
    return result["alternatives"][0] if result["alternatives"][0].has("text") else result


def recognises(source: SourceFile) -> bool:
    results = map(_best, islice(source.json.as_list(), 200))
    return source.json["monologues"][0].has("terms") or any(
        each.has("partial") or each["result"][0].has("word") for each in results
    )


def read(source: SourceFile) -> Draft:
    if source.json.has("monologues"):
        found = (with_words(Segment(), list(each["terms"].each(Word))) for each in source.json["monologues"].items())
        return Draft.gather("vosk", [segment for segments in found for segment in segments])
    results = list(source.json.as_list())
    segments = [segment for each in results if not _best(each).has("partial") for segment in _segments(each)]
    draft = Draft.gather("vosk", segments)
    if results[-1]["partial"].read(str | None):
        draft.warn("The file ends with a provisional result, which was left out. Save Vosk's FinalResult() as well.")
    return draft


def _segments(result: Json) -> list[Segment]:
    """In an n-best list, `confidence` is a log likelihood, so only its differences mean anything."""
    best = _best(result)
    segments = with_words(Segment(best["text"].read(str)), list(best["result"].each(_Word)))
    listed = list(result["alternatives"])
    scores = [each["confidence"].number() for each in listed]
    readings = map(Reading, (each["text"].read(str) for each in listed), scores, shares_of(scores))
    return with_readings(segments, list(readings)[1:])
