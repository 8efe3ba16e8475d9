"""Azure Speech: batch, fast and real-time transcription."""

import re

from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted
from inspector.backend.transcript.alternatives import Reading
from inspector.backend.transcript.build.draft import Draft, Segment, Word
from inspector.backend.transcript.build.readings import with_readings
from inspector.backend.transcript.build.segments import with_words

_TICKS_PER_SECOND = 10_000_000
_SUCCEEDED = (None, 0, "Success", "EndOfDictation")
_ISO = re.compile(r"PT(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?")


def recognises(source: SourceFile) -> bool:
    first = source.json.as_list()[0]
    return any(map(first.has, ("recognizedPhrases", "combinedPhrases", "NBest", "RecognitionStatus", "DisplayText")))


def read(source: SourceFile) -> Draft:
    root = source.json.with_plain_keys()
    phrases = list(
        next((root[key] for key in ("recognizedphrases", "phrases") if root.has(key)), root.as_list()).items()
    )
    several_channels = len({each["channel"].read(int | None) for each in phrases}) > 1
    segments = [segment for each in phrases for segment in _segments(each, several_channels)]
    locale = next(filter(None, (each["locale"].read(str | None) for each in phrases)), None)
    draft = Draft.gather("azure", segments, language=locale)
    statuses = (each["recognitionstatus"].read(str | int | None) for each in phrases)
    if failed := [status for status in statuses if status not in _SUCCEEDED]:
        draft.warn(f"Azure recognised nothing in {counted(len(failed), 'result')}, first with {failed[0]!r:.40}.")
    return draft


def _segments(phrase: Json, several_channels: bool) -> list[Segment]:
    # The first alternative is the service's own choice, even where a later one has a higher confidence.
    best = phrase["nbest"][0] if phrase.has("nbest") else phrase
    texts = (
        holder[key].read(str | None)
        for holder in (best, phrase)
        for key in ("display", "displaytext", "text", "lexical")
    )
    speaker = phrase["speaker" if phrase.has("speaker") else "speakerid"].read(str | int | None)
    if speaker in (None, "Unknown"):
        speaker = f"channel {phrase['channel'].read(int | None)}" if several_channels else None
    words = [
        Word(
            next(filter(None, (each[key].read(str | None) for key in ("displaytext", "word", "text"))), ""),
            *_span(each),
            each["confidence"].number(),
        )
        for each in best["displaywords" if len(best["displaywords"]) else "words"].items()
    ]
    segments = with_words(
        Segment(next(filter(None, texts), ""), *_span(phrase), speaker=speaker, confidence=best["confidence"].number()),
        words,
    )
    # Where the words win over the displayed text, numbers are spelt out, and so they must be in the other readings.
    is_lexical = segments[0].text is None and not len(best["displaywords"])
    keys = ("lexical", "display") if is_lexical else ("display", "lexical")
    readings = [
        Reading(next(filter(None, (each[key].read(str | None) for key in keys)), ""), each["confidence"].number())
        for each in list(phrase["nbest"])[1:]
    ]
    return with_readings(segments, readings)


def _span(item: Json) -> tuple[float | None, float | None]:
    start = _seconds(item, "offset")
    length = _seconds(item, "duration")
    return start, None if start is None or length is None else start + length


def _seconds(item: Json, key: str) -> float | None:
    for suffix, per_second in (("inticks", _TICKS_PER_SECOND), ("milliseconds", 1000)):
        if (value := item[key + suffix].number()) is not None:
            return value / per_second
    found = item[key].read(float | str | None)
    if not isinstance(found, str):
        return None if found is None else float(found) / _TICKS_PER_SECOND
    if not (match := _ISO.fullmatch(found)):
        raise item[key].refusal('expected a duration such as "PT1.5S"')
    return sum(float(part or 0) * unit for part, unit in zip(match.groups(), (3600, 60, 1), strict=True))
