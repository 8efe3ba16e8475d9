"""Rev AI."""

from typing import Literal

from msgspec import Struct

from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted
from inspector.backend.transcript.build.draft import Draft, Word
from inspector.backend.transcript.build.segments import add_punctuation, segments_from


class _Element(Struct):
    type: Literal["text", "punct", "unknown"]
    value: str
    ts: float | None = None
    end_ts: float | None = None
    confidence: float | None = None


def recognises(source: SourceFile) -> bool:
    return source.json["monologues"].is_list


def read(source: SourceFile) -> Draft:
    words: list[Word] = []
    unheard = 0
    for monologue in source.json["monologues"].items():
        speaker = monologue["speaker_info"]["display_name"].read(str | None) or monologue["speaker"].read(
            int | str | None
        )
        for each in monologue["elements"].read(list[_Element]):
            if each.type == "text":
                words.append(Word(each.value, each.ts, each.end_ts, each.confidence, speaker))
            elif each.type == "punct":
                add_punctuation(words, each.value)
            else:
                unheard += 1
    warnings = [
        f"Rev AI could not make out {counted(unheard, 'stretch', 'stretches')}, which have no text here."
    ] * bool(unheard)
    return Draft.gather("rev-ai", segments_from(words), warnings=warnings)
