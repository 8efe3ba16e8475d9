"""The JSON of openai-whisper, and of the relatives that keep its list of segments."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import Any

import numpy as np
from msgspec import Struct, ValidationError, convert, defstruct, field

from inspector.backend.formats.engines import whisper_evidence, whisper_ids, whisper_shape, whisper_words
from inspector.backend.formats.engines.speakers import Speaker, Turns, cut_at_speakers, word_speakers
from inspector.backend.formats.engines.timed_json import keys
from inspector.backend.formats.engines.timed_json.entries import (
    read_turns,
    speaker_names,
    turns_key,
)
from inspector.backend.formats.engines.timed_json.left_out import left_out, mention
from inspector.backend.formats.engines.token_logprobs import Step, runners_up
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.whisper_layouts import WINDOW_S
from inspector.backend.transcript.build.draft import Draft, Segment, Token, Window, Word
from inspector.backend.transcript.build.segments import share_words
from inspector.backend.transcript.tiers import Floats, WindowScores

_CONFIDENCES = ("probability", "score", "confidence", "conf")
_TAKEN = ("segments", "text", "start", "end", "words", "word", "word_segments", "tokens", "logprobs", "info")


class _Segment(Struct, gc=False):
    text: str | None = None
    start: float | None = None
    end: float | None = None
    seek: float | None = None
    tokens: list[int] | None = None
    logprobs: Any = None  # not Whisper's own; see docs/formats.md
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


def recognises(source: SourceFile) -> bool:
    return whisper_shape.fits(source.json)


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
    listed = whisper_shape.find_segments(root)
    assert listed is not None
    sample = whisper_shape.sample_of(listed)
    words = _sample_of_words(root, listed, sample)
    word_keys = {key for word in words for key in word.keys()}  # noqa: SIM118
    all_keys = word_keys.union(*(each.keys() for each in sample))
    speaker_keys = keys.among(sorted(all_keys), keys.SPEAKER)
    speaker_key = speaker_keys[0] if speaker_keys and "speaker" not in speaker_keys else "speaker"
    word_shape, shape = _shapes(
        "word" if "word" in word_keys else "text",
        next((key for key in _CONFIDENCES if key in word_keys), "probability"),
        speaker_key,
    )
    name = _writer(root, listed[0], word_keys)
    segments: Iterable[Segment] = (_segment(each, 1 if name == "stable-ts" else 100) for each in listed.each(shape))
    lists_words_apart = name == "openai-verbose-json" or (root.has("segments") and len(root["words"]) > 0)
    if lists_words_apart and not any(len(each["words"]) for each in sample):
        found = share_words(list(segments), list(root["words"].each(word_shape)))
        segments = found or [Segment(root["text"].read(str | None))]
    if words and all(len(str(word["word"].value)) == 1 for word in words):
        segments = map(whisper_words.join_letters, segments)

    taken = {*_TAKEN, speaker_key, whisper_shape.other_key(root) or ""}
    turns = None
    if not speaker_keys and (key := turns_key(root, taken)):
        turns = Turns(turn.as_turn() for turn in read_turns(root[key]))
        taken.add(key)
    speakers: list[Speaker] = []
    if turns or speaker_key in word_keys:
        segments = _noting_speakers(segments, turns, speakers)

    about = root["info"] if root["info"].has("language") else root
    draft = Draft.gather(
        name, segments, language=about["language"].read(str | None), duration=about["duration"].number()
    )
    draft.words_lead_with_spaces = whisper_words.lead_with_spaces(draft)
    if len(draft.tokens):
        _read_ids(draft, source)
    if speakers:
        cut_at_speakers(draft, speakers)
    if _name_speakers(draft, speaker_names(root["speakers"])):
        taken.add("speakers")
    draft.warnings += mention(key for each in (root, *sample, *words) for key in left_out(each, taken))
    return draft


def _sample_of_words(root: Json, listed: Json, sample: list[Json]) -> list[Json]:
    worded = islice((each for each in islice(listed, 500) if len(each["words"])), 5)
    return [word for holder in (*worded, *sample, root) for word in islice(holder["words"], 20)]


def _name_speakers(draft: Draft, names: dict[str, str]) -> bool:
    """Put names for the speakers' ids, unless two would be the same. Returns whether any changed."""
    named = [names.get(each, each).encode(errors="replace").decode() for each in draft.speakers]
    if named == draft.speakers or len(set(named)) < len(named):
        return False
    draft.speakers = named
    return True


def _noting_speakers(segments: Iterable[Segment], turns: Turns | None, speakers: list[Speaker]) -> Iterator[Segment]:
    """The segments, while the speaker of each word is added to `speakers`."""
    for segment in segments:
        if turns:
            turns.label(segment)
        speakers += word_speakers(segment)
        yield segment


def _segment(found: _Segment, seeks_per_second: int) -> Segment:
    start = None if found.seek is None else found.seek / seeks_per_second
    window = _window(start, found.avg_logprob, found.no_speech_prob, found.compression_ratio, found.temperature)
    words = found.words or ()
    speaker = words[0].speaker if words and found.speaker is None else found.speaker
    scored = _scored_tokens(found) if found.logprobs else ()
    has_window = found.seek is not None or found.avg_logprob is not None
    return Segment(
        found.text,
        found.start,
        found.end,
        words,
        () if scored else found.tokens or (),
        scored,
        speaker,
        None,
        window if has_window else None,
        found.confidence,
    )


@lru_cache(maxsize=1)  # each of a window's segments repeats it
def _window(start: float | None, *scores: float | None) -> Window:
    return Window(start, WindowScores(*scores))


def _scored_tokens(found: _Segment) -> list[Token]:
    """The tokens with their scores, if `logprobs` has a number, an object or null for each. It may mean anything."""
    try:
        entries = convert(found.logprobs, list[Step | float | None])
    except (ValidationError, UnicodeError):
        return []
    if len(entries) != len(found.tokens or ()):
        return []
    tokens = []
    for id, entry in zip(found.tokens or (), entries, strict=True):
        step = entry if isinstance(entry, Step) else Step(logprob=entry)
        others = runners_up(step.top_logprobs, step.type._replace(id=id))
        tokens.append(Token(id, confidence=step.probability, alternatives=others))
    return tokens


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
