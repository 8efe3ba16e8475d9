"""The JSON of openai-whisper, and of the relatives that keep its list of segments."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
from msgspec import Struct, defstruct, field

from inspector.backend.formats.engines import whisper_evidence, whisper_ids
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.whisper_layouts import WINDOW_S
from inspector.backend.transcript.build.draft import Draft, Segment, Window, Word
from inspector.backend.transcript.build.segments import share_words
from inspector.backend.transcript.tiers import Floats, WindowScores

_CONFIDENCES = ("probability", "score", "confidence", "conf")
_LEAD_WITH_SPACES = ("openai-whisper", "faster-whisper", "stable-ts")


class _Segment(Struct, gc=False):
    text: str | None = None
    start: float | None = None
    end: float | None = None
    seek: float | None = None
    tokens: list[int] | None = None
    words: Any = None
    speaker: str | int | None = None
    confidence: float | None = None
    avg_logprob: float | None = None
    no_speech_prob: float | None = None
    compression_ratio: float | None = None
    temperature: float | None = None


@cache
def _shapes(text_key: str, confidence_key: str) -> tuple[type[Word], type[_Segment]]:
    """The relatives differ in what they call a word's fields. Decoding straight into `Word` saves a pass."""
    fields = [
        ("text", str, field(name=text_key)),
        ("confidence", float | None, field(name=confidence_key, default=None)),
    ]
    word: Any = defstruct("Word", fields, bases=(Word,), gc=False)
    segment: Any = defstruct("Segment", [("words", list[word] | None, None)], bases=(_Segment,), gc=False)
    return word, segment


def _is_segment(item: Json) -> bool:
    return item.has("text", "start") or item.has("text", "tokens") or item["words"][0].has("start")


def _segments(root: Json) -> Json | None:
    """Under `segments`, or the file itself, or a list of objects with timed words under any other key."""
    if (listed := root["segments"]).is_list:  # looked up once, since each lookup scans the list again
        return listed if not len(listed) or listed[0].has("text") or _is_segment(listed[0]) else None
    if root.has("text", "language", "duration"):
        return listed
    if _is_segment(root.as_list()[0]) or (root.is_list and not len(root)):
        return root.as_list()
    return next((root[key] for key in root.keys()[:20] if root[key][0]["words"][0].has("start")), None)


def recognises(source: SourceFile) -> bool:
    return _segments(source.json) is not None


def _writer(root: Json, first: Json, word_keys: set[str]) -> str:
    if root.has("ori_dict") or root.has("regroup_history") or "tokens" in word_keys:
        return "stable-ts"
    if root.has("word_segments") or "score" in word_keys:
        return "whisperx"
    if root.has("duration", "text"):
        return "openai-verbose-json"
    if first.has("confidence", "tokens"):
        return "whisper-timestamped"
    if root.has("text", "segments"):
        return "openai-whisper"
    return "faster-whisper" if first.has("tokens") or first.is_null else "segments-json"


def read(source: SourceFile) -> Draft:
    root = source.json
    listed = _segments(source.json)
    assert listed is not None
    worded = islice((each["words"] for each in islice(listed, 500) if len(each["words"])), 5)
    keys = {key for words in (*worded, root["words"]) for word in islice(words, 20) for key in word.keys()}  # noqa: SIM118
    word_shape, shape = _shapes(
        "word" if "word" in keys else "text", next((key for key in _CONFIDENCES if key in keys), "probability")
    )
    name = _writer(root, listed[0], keys)
    segments: Iterator[Segment] = (_segment(each, 1 if name == "stable-ts" else 100) for each in listed.each(shape))
    if name == "openai-verbose-json":
        found = share_words(list(segments), list(root["words"].each(word_shape)))
        segments = iter(found or [Segment(root["text"].read(str))])
    about = root["info"] if root["info"].has("language") else root
    draft = Draft.gather(
        name, segments, language=about["language"].read(str | None), duration=about["duration"].number()
    )
    draft.words_lead_with_spaces = name in _LEAD_WITH_SPACES and (
        name == "openai-whisper" or any(text[:1] == " " for text in draft.word_texts)
    )
    if len(draft.tokens):
        _read_ids(draft, source)
    return draft


def _segment(found: _Segment, seeks_per_second: int) -> Segment:
    scores = WindowScores(found.avg_logprob, found.no_speech_prob, found.compression_ratio, found.temperature)
    window = Window(None if found.seek is None else found.seek / seeks_per_second, scores)
    words = found.words or ()
    speaker = words[0].speaker if words and found.speaker is None else found.speaker
    has_window = found.seek is not None or found.avg_logprob is not None
    return Segment(
        found.text,
        found.start,
        found.end,
        words,
        found.tokens or (),
        (),
        speaker,
        None,
        window if has_window else None,
        found.confidence,
    )


def _read_ids(draft: Draft, source: SourceFile) -> None:
    ids = draft.token_ids()
    evidence = (
        whisper_evidence.from_prefix(ids)
        or whisper_evidence.from_closing_times(draft)
        or whisper_evidence.from_timestamps(ids)
    )
    seconds = whisper_ids.token_seconds(draft, whisper_ids.settle(draft, source.tokenizer, evidence))
    offsets = np.array([*(window.start for window in draft.windows), None], float)[draft.segments.parent]
    times = seconds + offsets[draft.tokens.parent]
    if draft.format == "faster-whisper" and _has_two_clocks(draft, times):
        first = np.flatnonzero(np.diff(draft.segments.parent, prepend=-1) > 0)
        draft.windows = [
            each._replace(start=float(draft.segments.start[at]), estimated=True)
            for each, at in zip(draft.windows, first, strict=False)
        ]
        draft.warn(
            "Voice detection cut pauses out before recognition, so the timestamp tokens count on a shortened clock. "
            "They are shown at the edges of their segments instead."
        )
    else:
        draft.tokens.start, draft.tokens.end = times, times.copy()


def _has_two_clocks(draft: Draft, times: Floats) -> bool:
    """Cut pauses add up, so they show by the last segment. Word timing alone moves an end only a little later."""
    edges = draft.tokens.edges(len(draft.segments))
    late = (draft.segments.end - times[edges[1:] - 1])[edges[1:] > edges[:-1]]
    late = late[~np.isnan(late)]
    if len(draft.words) and len(late) < 2:  # an invention over silence is timed anywhere in its window
        return bool(len(late) and late[0] > WINDOW_S)
    return bool(len(late) and late[-2:].min() > (0.5 if len(draft.words) else 0.1))
