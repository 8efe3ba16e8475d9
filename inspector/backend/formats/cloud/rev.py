"""Rev AI."""

from typing import Literal

from msgspec import Struct

from inspector.backend.formats.cloud.punctuation import PunctuatedWords
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted
from inspector.backend.transcript.build.draft import Draft, Word
from inspector.backend.transcript.build.segments import segments_from


class _Element(Struct):
    type: Literal["text", "punct", "unknown"]
    value: str
    ts: float | None = None
    end_ts: float | None = None
    confidence: float | None = None


def recognises(source: SourceFile) -> bool:
    return source.json["monologues"].is_list


def read(source: SourceFile) -> Draft:
    words = PunctuatedWords()
    unheard = 0
    for monologue in source.json["monologues"].items():
        speaker = monologue["speaker_info"]["display_name"].read(str | None) or monologue["speaker"].read(
            int | str | None
        )
        for each in monologue["elements"].read(list[_Element]):
            if each.type == "text":
                words.add_word(Word(each.value, each.ts, each.end_ts, each.confidence, speaker))
            elif each.type == "punct":
                words.add_mark(each.value)
            else:
                unheard += 1
    draft = Draft.gather("rev-ai", segments_from(words.finish()))
    if unheard:
        draft.warn(f"Rev AI could not make out {counted(unheard, 'stretch', 'stretches')}, which have no text here.")
    return draft
