"""AssemblyAI. Its `audio_url` may be a signed link, and is never kept or followed."""

from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.engines.speakers import segments_by_channel
from inspector.backend.formats.engines.timed_json.fields import error_message
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.draft import Draft, Segment, Word


class _Word(Word):
    channel: str | int | None = None


def recognises(source: SourceFile) -> bool:
    return source.json.has("audio_url", "words")


def read(source: SourceFile) -> Draft:
    root = source.json
    if (status := root["status"].read(str | None)) not in (None, "completed"):
        reason = f" It says: “{error_message(root['error'])}”" if root["error"].value else ""
        raise InspectorError(
            f"{source.name} holds no transcript: AssemblyAI gives its status as {status!r:.30}.{reason}"
        )
    words = list(root["words"].each(_Word))
    several_channels = len({word.channel for word in words}) > 1
    for word in words:
        word.start, word.end = (None if time is None else time / 1000 for time in (word.start, word.end))
        if word.speaker is None and several_channels:
            word.speaker = f"channel {word.channel}"
    segments = segments_by_channel(words, [word.channel for word in words]) or [
        Segment(root["text"].read(str | None) or "")
    ]
    return Draft.gather(
        "assemblyai",
        segments,
        language=root["language_code"].read(str | None),
        duration=root["audio_duration"].number(),
    )
