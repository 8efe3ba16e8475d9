"""Google Cloud Speech-to-Text, versions 1 and 2."""

from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.draft import Draft, Segment, Word
from inspector.backend.transcript.build.segments import segments_from, with_words


def _recordings(root: Json) -> list[tuple[str, Json]]:
    """Each recording's list of results. A batch of version 2 has one for each address."""
    results = (root["response"] if root.has("response") else root)["results"]
    if results.is_list:
        return [("", results)]
    inner = ((key, results[key]) for key in results.keys())  # noqa: SIM118
    return [
        (key, (each if each.has("transcript") else each["inlineResult"])["transcript"]["results"])
        for key, each in inner
    ]


def recognises(source: SourceFile) -> bool:
    firsts = [result["alternatives"][0] for _, results in _recordings(source.json)[:3] for result in list(results)[:20]]
    return any(each.has("transcript") or each.has("words") for each in firsts)


def read(source: SourceFile) -> Draft:
    recordings = _recordings(source.json)
    language = None
    segments: list[Segment] = []
    for name, listed in recordings:
        results = list(listed.with_plain_keys().items())
        language = language or (results[0]["languagecode"].read(str | None) if results else None)
        for segment in _segments(results):
            segment.recording = name if len(recordings) > 1 else None
            segments.append(segment)
    return Draft.gather("google", segments, language=language)


def _segments(results: list[Json]) -> list[Segment]:
    words = [list(map(_word, each["alternatives"][0]["words"].items())) for each in results]
    earlier = [word for each in words[:-1] for word in each]
    # With diarisation the last result repeats every word, this time with its speaker.
    if (
        earlier
        and words[-1]
        and words[-1][0].speaker is not None
        and (words[-1][0].start, words[-1][0].text) == (earlier[0].start, earlier[0].text)
    ):
        return segments_from(words[-1])
    channels = [each["channeltag"].read(int | None) for each in results]
    segments = []
    for result, found, channel in zip(results, words, channels, strict=True):
        best = result["alternatives"][0]
        end = None if found else _seconds(result, "resultendtime", "resultendoffset")
        speaker = f"channel {channel}" if len(set(channels)) > 1 else None
        segment = Segment(
            best["transcript"].read(str | None) or "",
            None,
            end,
            speaker=speaker,
            confidence=best["confidence"].number() or None,
        )
        segments += with_words(segment, found)
    return segments


def _word(item: Json) -> Word:
    start, end = _seconds(item, "starttime", "startoffset"), _seconds(item, "endtime", "endoffset")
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
        if not isinstance(found, dict):
            return float(str(found).removesuffix("s"))
        if found.keys() <= {"seconds", "nanos"}:
            return float(found.get("seconds", 0)) + float(found.get("nanos", 0)) / 1e9
    except ValueError:
        pass
    raise value.refusal('expected a time such as "1.5s"')
