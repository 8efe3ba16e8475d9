"""Speechmatics: batch and real-time replies, and the layout of its first version."""

from bisect import bisect_right

from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.draft import Draft, Word
from inspector.backend.transcript.build.segments import add_punctuation, segments_from
from inspector.backend.transcript.build.words import letters


def recognises(source: SourceFile) -> bool:
    root = source.json
    first = source.json.as_list()[0]
    return (
        root.has("job", "words")
        or root.has("job", "results")
        or first["results"][0]["alternatives"][0].has("content")
        or first["message"].is_text("RecognitionStarted", "AddTranscript", "AddPartialTranscript")
    )


def read(source: SourceFile) -> Draft:
    root = source.json
    if root.has("words"):
        words = _first_version(root)
        language = root["job"]["lang"]
    else:
        finals = (each for each in root.as_list() if not each["message"].is_text("AddPartialTranscript"))
        words = _words([item for each in finals for item in each["results"].items()])
        language = root["metadata"]["transcription_config"]["language"]
    return Draft.gather(
        "speechmatics",
        segments_from(words),
        language=language.read(str | None),
        duration=root["job"]["duration"].number(),
    )


def _words(items: list[Json]) -> list[Word]:
    """An entity is read in its written form, which is its own first alternative."""
    several_channels = len({item["channel"].read(str | None) for item in items}) > 1
    words: list[Word] = []
    opening = ""
    for item in filter(lambda each: len(each["alternatives"]), items):
        best = item["alternatives"][0]
        text = best["content"].read(str)
        speaker = best["speaker"].read(str | None)
        if not item["type"].is_text("punctuation"):
            speaker = (
                speaker
                if speaker not in (None, "UU")
                else item["channel"].read(str | None)
                if several_channels
                else None
            )
            words.append(
                Word(
                    opening + text,
                    item["start_time"].number(),
                    item["end_time"].number(),
                    best["confidence"].number(),
                    speaker,
                )
            )
            opening = ""
        elif item["attaches_to"].is_text("next"):
            opening += text
        else:
            add_punctuation(words, text)
    return words


def _first_version(root: Json) -> list[Word]:
    turns = sorted((each["time"].number() or 0, each["name"].read(str)) for each in root["speakers"].items())
    starts = [start for start, _ in turns]
    words: list[Word] = []
    for item in root["words"].items():
        text = item["name"].read(str)
        start = item["time"].number()
        length = item["duration"].number()
        if not letters(text):
            add_punctuation(words, text)
            continue
        speaker = turns[max(bisect_right(starts, start or 0) - 1, 0)][1] if turns else None
        end = None if start is None or length is None else start + length
        words.append(Word(text, start, end, item["confidence"].number(), None if speaker == "UU" else speaker))
    return words
