"""Vosk: one object for each utterance, however the caller joined them, or its transcriber's monologues."""

from itertools import islice

from msgspec import field

from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.draft import Draft, Segment, Word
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
    results = list(map(_best, source.json.as_list()))
    finals = [each for each in results if not each.has("partial")]
    segments = [
        segment
        for each in finals
        for segment in with_words(Segment(each["text"].read(str)), list(each["result"].each(_Word)))
    ]
    draft = Draft.gather("vosk", segments)
    if results[-1]["partial"].read(str | None):
        draft.warn("The file ends with a provisional result, which was left out. Save Vosk's FinalResult() as well.")
    return draft
