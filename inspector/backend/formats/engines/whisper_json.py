"""The JSON of openai-whisper, and of the relatives that keep its list of segments."""

from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise
from typing import Any

import numpy as np
import regex
from msgspec import Struct, defstruct, field

from inspector.backend.formats.engines import whisper_evidence, whisper_ids
from inspector.backend.formats.engines.speakers import Speaker, Turns, cut_at_speakers, word_speakers
from inspector.backend.formats.engines.timed_json import keys
from inspector.backend.formats.engines.timed_json.entries import (
    Entry,
    holds_speech,
    read_turns,
    speaker_names,
    turns_key,
)
from inspector.backend.formats.engines.timed_json.fields import Fields
from inspector.backend.formats.engines.timed_json.left_out import left_out, mention
from inspector.backend.formats.engines.timed_json.reader import are_words
from inspector.backend.formats.engines.timed_json.units import impossible_pace
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.characters import UNSPACED
from inspector.backend.tokenizer.whisper_layouts import WINDOW_S
from inspector.backend.transcript.build.draft import Draft, Segment, Window, Word
from inspector.backend.transcript.build.segments import share_words
from inspector.backend.transcript.tiers import Floats, WindowScores

_CONFIDENCES = ("probability", "score", "confidence", "conf")
_LEAD_WITH_SPACES = ("openai-whisper", "faster-whisper", "stable-ts")
_TAKEN = ("segments", "text", "start", "end", "words", "word", "word_segments", "tokens", "info")
_SAMPLE = 40
_WORD = regex.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})[^\s\x1c-\x1f])+")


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
def _shapes(text_key: str, confidence_key: str, speaker_key: str) -> tuple[type[Word], type[_Segment]]:
    """The relatives differ in what they call some fields. Decoding straight into `Word` saves a pass."""
    speaker = ("speaker", str | int | None, field(name=speaker_key, default=None))
    fields = [
        ("text", str, field(name=text_key)),
        ("confidence", float | None, field(name=confidence_key, default=None)),
        speaker,
    ]
    word: Any = defstruct("Word", fields, bases=(Word,), gc=False)
    segment: Any = defstruct("Segment", [("words", list[word] | None, None), speaker], bases=(_Segment,), gc=False)
    return word, segment


def _is_segment(item: Json) -> bool:
    return item.has("text", "start") or item.has("text", "tokens") or (item.has("start") and len(item["words"]) > 0)


def _segments(root: Json) -> Json | None:
    """Under `segments`, or the file itself, or a list of objects with timed words under any other key."""
    if (listed := root["segments"]).is_list:  # looked up once, since each lookup scans the list again
        return listed if not len(listed) or listed[0].has("text") or _is_segment(listed[0]) else None
    if root.has("text", "language", "duration") and (len(root["words"]) or not holds_speech(root, must_be_timed=True)):
        return listed
    if _is_segment(root.as_list()[0]) or (root.is_list and not len(root)):
        return root.as_list()
    return next((root[key] for key in root.keys()[:20] if root[key][0].has("start", "words")), None)


def _sample(listed: Json) -> list[Json]:
    """Items from all over a list, which stand for it where looking at each would double the time to read it."""
    return [listed[at] for at in range(0, len(listed), len(listed) // _SAMPLE + 1)]


def recognises(source: SourceFile) -> bool:
    """Other names, units and shapes are left to the reader of any timed text."""
    listed = _segments(source.json)
    if listed is None:
        return False
    sample = _sample(listed)
    if any(each.has("seek") or each["tokens"][0].is_number for each in sample) and not _is_clocked(sample[0]):
        return True
    words = [word for holder in (*sample, source.json) for word in islice(holder["words"], 3)]
    if not all(map(_has_whispers_fields, [*sample, *words])) or any(each["tokens"][0].keys() for each in sample):
        return False
    entries = [Entry(each["text"].read(str | None), Fields(each).span()) for each in sample or words]
    lists_words = are_words(entries) and not words and not source.json.has("segments")
    return not lists_words and impossible_pace(entries) is None


def _is_clocked(item: Json) -> bool:
    return isinstance(item["start"].value, str)


def _has_whispers_fields(item: Json) -> bool:
    fields = Fields(item)
    names = {*fields.named(keys.START), *fields.named(keys.END), *fields.named(keys.CHANNEL)}
    timed_otherwise = names - {"start", "end"} or (fields.named(keys.LENGTH) and not item.has("end"))
    worded_otherwise = set(fields.named(keys.WORDS)) - {"word", "words", "tokens"}
    has_text = item.has("text") or item.has("word") or item.has("words")
    has_plain_speaker = not any(item[key].keys() for key in fields.named(keys.SPEAKER))
    return has_text and has_plain_speaker and not (timed_otherwise or worded_otherwise or _is_clocked(item))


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
    sample = _sample(listed)
    worded = islice((each["words"] for each in islice(listed, 500) if len(each["words"])), 5)
    word_lists = [*worded, *(each["words"] for each in sample), root["words"]]
    words = [word for each in word_lists for word in islice(each, 8)]
    word_keys = {key for word in words for key in word.keys()}  # noqa: SIM118
    segment_keys = {key for each in sample for key in each.keys()}  # noqa: SIM118
    speaker_key = next(iter(keys.among(sorted(word_keys | segment_keys), keys.SPEAKER)), "speaker")
    word_shape, shape = _shapes(
        "word" if "word" in word_keys else "text",
        next((key for key in _CONFIDENCES if key in word_keys), "probability"),
        speaker_key,
    )
    name = _writer(root, listed[0], word_keys)
    segments: Iterator[Segment] = (_segment(each, 1 if name == "stable-ts" else 100) for each in listed.each(shape))
    if name == "openai-verbose-json" and not any(len(each["words"]) for each in sample):
        found = share_words(list(segments), list(root["words"].each(word_shape)))
        segments = iter(found or [Segment(root["text"].read(str))])
    elif root.has("segments") and len(root["words"]) and "words" not in segment_keys:
        segments = iter(share_words(list(segments), list(root["words"].each(word_shape))))
    if words and all(len(str(word["word"].value)) == 1 for word in words):
        segments = map(_join_letters, segments)
    taken = {*_TAKEN, speaker_key}
    turns = None
    if not _is_segment(root) and (key := turns_key(root, taken | _keys_of_segments(root))):
        turns = Turns(turn.as_turn() for turn in read_turns(root[key]))
        taken.add(key)
    if names := speaker_names(root["speakers"]):
        taken.add("speakers")
    speakers: list[Speaker] = []
    if turns or speaker_key in word_keys:
        segments = _noting_speakers(segments, turns, speakers)
    about = root["info"] if root["info"].has("language") else root
    draft = Draft.gather(
        name, segments, language=about["language"].read(str | None), duration=about["duration"].number()
    )
    draft.words_lead_with_spaces = _lead_with_spaces(draft)
    if len(draft.tokens):
        _read_ids(draft, source)
    if speakers:
        cut_at_speakers(draft, speakers)
    if len(set(named := [names.get(each, each) for each in draft.speakers])) == len(named):
        draft.speakers = [each.encode(errors="replace").decode() for each in named]
    unused = [key for each in (*sample, *words) for key in left_out(each, taken)]
    draft.warnings += mention([*left_out(root, taken | _keys_of_segments(root)), *unused])
    return draft


def _keys_of_segments(root: Json) -> set[str]:
    """The key under which `_segments` finds them, if that is not the usual one."""
    if root.has("segments"):
        return set()
    return set(islice((key for key in root.keys()[:20] if root[key][0].has("start", "words")), 1))


def _noting_speakers(segments: Iterator[Segment], turns: Turns | None, speakers: list[Speaker]) -> Iterator[Segment]:
    """The segments, while the speaker of each word is added to `speakers`."""
    for segment in segments:
        if turns:
            turns.label(segment)
        speakers += word_speakers(segment)
        yield segment


def _lead_with_spaces(draft: Draft) -> bool:
    """Whether the words still have Whisper's spaces, which scripts that save them often strip."""
    labels = list(draft.word_texts)
    if not any(text[:1] == " " and text.strip() for text in labels):
        return draft.format == "openai-whisper" and any(map(UNSPACED.search, labels))
    if draft.format in _LEAD_WITH_SPACES:
        return True
    # In a relative, only the first word of each segment may have kept its space.
    edges = pairwise(draft.words.edges(len(draft.texts)).tolist())
    several = ((text, first, last) for text, (first, last) in zip(draft.texts, edges, strict=True) if last - first > 1)
    verdicts = []
    for text, first, last in islice(several, _SAMPLE):
        words = [labels[label] for label in draft.words.label[first:last].tolist()]
        verdicts.append(any(word[:1] == " " for word in words[1:]) or "".join(words).strip() == (text or "").strip())
    return sum(verdicts) * 2 > len(verdicts)


def _join_letters(segment: Segment) -> Segment:
    """WhisperX aligns each letter if it takes the language for Chinese or Japanese, whatever the text is in."""
    text = segment.text or ""
    given = [word for word in segment.words if word.text.strip()]
    if 2 * len(UNSPACED.findall(text)) > len(given) or [word.text for word in given] != list("".join(text.split())):
        return segment
    remaining = iter(given)
    segment.words = [_joined(list(islice(remaining, len(word)))) for word in _WORD.findall(text)]
    return segment


def _joined(letters: list[Word]) -> Word:
    return Word(
        "".join(each.text for each in letters),
        next((each.start for each in letters if each.start is not None), None),
        next((each.end for each in reversed(letters) if each.end is not None), None),
        min((each.confidence for each in letters if each.confidence is not None), default=None),
        next((each.speaker for each in letters if each.speaker is not None), None),
    )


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
