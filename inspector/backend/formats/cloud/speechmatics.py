"""Speechmatics: batch and real-time replies, and the layout of its first version."""

from bisect import bisect_right
from collections import defaultdict

from inspector.backend.formats.cloud.punctuation import PunctuatedWords
from inspector.backend.formats.cloud.word_choices import with_word_choices, word_of
from inspector.backend.formats.engines.speakers import segments_by_channel
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.draft import Draft, Segment, Word
from inspector.backend.transcript.build.segments import segments_from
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
        segments = segments_from(_first_version(root))
        language = root["job"]["lang"]
    else:
        finals = (each for each in root.as_list() if not each["message"].is_text("AddPartialTranscript"))
        segments = _segments([item for each in finals for item in each["results"].items()])
        language = root["metadata"]["transcription_config"]["language"]
    return Draft.gather(
        "speechmatics",
        segments,
        language=language.read(str | None),
        duration=root["job"]["duration"].number(),
    )


def _segments(items: list[Json]) -> list[Segment]:
    """An entity is read in its written form, which is its own first alternative."""
    several_channels = len({item["channel"].read(str | None) for item in items}) > 1
    by_channel = defaultdict[str | None, PunctuatedWords](PunctuatedWords)
    words: list[Word] = []
    channels: list[str | None] = []
    for item in filter(lambda each: len(each["alternatives"]), items):
        best = item["alternatives"][0]
        text = best["content"].read(str)
        channel = item["channel"].read(str | None)
        if item["type"].is_text("punctuation"):
            owner = channels[-1] if channel is None and channels else channel
            by_channel[owner].add_mark(text, opens=item["attaches_to"].is_text("next"))
            continue
        speaker = best["speaker"].read(str | None)
        if speaker in (None, "UU"):
            speaker = channel if several_channels else None
        word = word_of(item["alternatives"], item["start_time"].number(), item["end_time"].number(), speaker)
        by_channel[channel].add_word(word)
        words.append(word)
        channels.append(channel)
    for each in by_channel.values():
        each.finish()
    return with_word_choices(segments_by_channel(words, channels))


def _first_version(root: Json) -> list[Word]:
    turns = sorted((each["time"].number() or 0, each["name"].read(str)) for each in root["speakers"].items())
    starts = [start for start, _ in turns]
    words = PunctuatedWords()
    for item in root["words"].items():
        text = item["name"].read(str)
        start = item["time"].number()
        length = item["duration"].number()
        if not letters(text):
            words.add_mark(text)
            continue
        speaker = turns[max(bisect_right(starts, start or 0) - 1, 0)][1] if turns else None
        end = None if start is None or length is None else start + length
        words.add_word(Word(text, start, end, item["confidence"].number(), None if speaker == "UU" else speaker))
    return words.finish()
