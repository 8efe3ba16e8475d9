"""Google Cloud Speech-to-Text, versions 1 and 2."""

from itertools import islice
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.engines.timed_json.fields import error_message
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted, listed, parse_clock
from inspector.backend.transcript.alternatives import Reading
from inspector.backend.transcript.build.draft import Draft, Segment, Word
from inspector.backend.transcript.build.readings import end_to_end, with_readings
from inspector.backend.transcript.build.segments import segments_from, with_words


class _Result(NamedTuple):
    """A stretch of one channel."""

    fields: Json
    words: list[Word]
    channel: int | None


def _results(root: Json) -> Json:
    """A list of results, or in a batch of version 2 an object with a member for each recording."""
    return root if root.is_list else (root["response"] if root.has("response") else root)["results"]


def _transcript(recording: Json) -> Json:
    """The results for one recording of a batch. The Python client spells keys with underscores."""
    for holder in (recording["inlineResult"], recording["inline_result"]):
        if holder["transcript"].has("results"):
            return holder["transcript"]["results"]
    return recording["transcript"]["results"]


def recognises(source: SourceFile) -> bool:
    results = _results(source.json)
    names = results.keys()
    if names and names[0].startswith("gs://"):
        return True
    lists = [_transcript(results[name]) for name in names[:20]] or [results]
    firsts = [result["alternatives"][0] for each in lists for result in islice(each, 20)]
    is_watsons = any(each.has("timestamps") for each in firsts)
    return not is_watsons and any(each.has("transcript") or each.has("words") for each in firsts)


def read(source: SourceFile) -> Draft:
    results = _results(source.json)
    names = results.keys()
    recordings = {name: _transcript(results[name]) for name in names} or {"": results}
    failures = [failure for name in names if (failure := _failure(name, results[name]))]
    language = None
    segments: list[Segment] = []
    for name, each in recordings.items():
        found = list(each.with_plain_keys().items())
        language = language or (found[0]["languagecode"].read(str | None) if found else None)
        for segment in _segments(found):
            segment.recording = name if len(recordings) > 1 else None
            segments.append(segment)
    problem = f"Google gave no text for {counted(len(failures), 'recording')}: {listed(failures)}."
    if failures and not segments:
        raise InspectorError(f"{source.name} holds no transcript. {problem}")
    return Draft.gather("google", segments, language=language, warnings=[problem] if failures else [])


def _failure(name: str, recording: Json) -> str | None:
    """Why a recording of a batch has no text here."""
    name = name.encode(errors="replace").decode()
    if recording["error"]["message"].value or recording["error"]["code"].value:
        return f"{name} ({error_message(recording['error'])})"
    stored = (recording[key]["uri"].value for key in ("cloudStorageResult", "cloud_storage_result"))
    if not len(_transcript(recording)) and (recording["uri"].value or any(stored)):
        return f"{name} (its result was written to Cloud Storage)"
    return None


def _segments(listed_results: list[Json]) -> list[Segment]:
    results = [
        _Result(each, list(map(_word, each["alternatives"][0]["words"].items())), each["channeltag"].read(int | None))
        for each in listed_results
    ]
    all_results = results
    results = _without_repeats(results)
    several_channels = len({each.channel for each in results if each.channel}) > 1
    segments = []
    for fields, words, channel in results:
        best = fields["alternatives"][0]
        text = best["transcript"].read(str | None) or ""
        speaker = f"channel {channel}" if several_channels else None
        for word in words:
            if speaker:  # speakers are numbered afresh in each channel
                word.speaker = speaker if word.speaker is None else f"{speaker} speaker {word.speaker}"
        if words and (not text or (len(results) < len(listed_results) and words[0].speaker is not None)):
            found = segments_from(words)
        else:
            end = None if words else _seconds(fields, "resultendtime", "resultendoffset")
            confidence = best["confidence"].number() or None
            found = with_words(Segment(text, None, end, speaker=speaker, confidence=confidence), words)
        replaced = [] if len(results) == len(all_results) else _replaced_by(fields, channel, all_results, results)
        segments += with_readings(found, end_to_end(list(map(_texts, replaced))) if replaced else _readings(fields))
    return segments


def _replaced_by(fields: Json, channel: int | None, listed: list[_Result], kept: list[_Result]) -> list[Json]:
    """The results whose words a last one repeats with their speakers. Only they have the other readings."""
    if sum(each.channel == channel for each in kept) > 1:
        return []
    return [each.fields for each in listed if each.fields is not fields and channel in (None, 0, each.channel)]


def _texts(fields: Json) -> list[str]:
    return [each["transcript"].read(str | None) or "" for each in fields["alternatives"]]


def _readings(fields: Json) -> list[Reading]:
    confidences = (each["confidence"].number() or None for each in fields["alternatives"])
    return list(map(Reading, _texts(fields), confidences))[1:]


def _without_repeats(results: list[_Result]) -> list[_Result]:
    """With diarisation, a last result repeats every word of its channel or of all, this time with its speaker."""
    if _repeats_all(results) and not results[-1].channel:
        return results[-1:]
    channels: dict[int | None, list[_Result]] = {}
    for result in results:
        channels.setdefault(result.channel, []).append(result)
    last = {channel: each[-1] for channel, each in channels.items() if _repeats_all(each)}
    return [result for result in results if last.get(result.channel, result) is result]


def _repeats_all(results: list[_Result]) -> bool:
    """Whether the last result starts again from the first word, and has speakers."""
    worded = [each.words for each in results[:-1] if each.words]
    if not worded or not (last := results[-1].words) or last[0].speaker is None:
        return False
    return (last[0].start, last[0].text) == (worded[0][0].start, worded[0][0].text)


def _word(item: Json) -> Word:
    start = _seconds(item, "starttime", "startoffset")
    end = _seconds(item, "endtime", "endoffset")
    speaker = item["speakerlabel"].read(str | None) or item["speakertag"].read(int | None) or None
    # Protocol buffers leave a zero out.
    return Word(
        item["word"].read(str),
        0 if start is None and end is not None else start,
        end,
        item["confidence"].number() or None,
        speaker,
    )


def _seconds(holder: Json, *keys: str) -> float | None:
    value = next((holder[key] for key in keys if holder.has(key)), None)
    if value is None or value.is_null:
        return None
    found = value.read(str | float | dict[str, str | float])
    try:
        if isinstance(found, str) and (clocked := parse_clock(found)) is not None:  # as Python prints a timedelta
            return clocked
        if not isinstance(found, dict):
            return float(str(found).removesuffix("s"))
        if found.keys() <= {"seconds", "nanos"}:
            return float(found.get("seconds", 0)) + float(found.get("nanos", 0)) / 1e9
    except ValueError:
        pass
    raise value.refusal('expected a time such as "1.5s"')
