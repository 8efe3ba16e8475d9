"""Whether a JSON file has Whisper's list of segments, and where. Other shapes go to the reader of any timed text."""

from itertools import islice

from inspector.backend.formats.engines.timed_json import keys
from inspector.backend.formats.engines.timed_json.entries import (
    Entry,
    are_words,
    holds_speech,
)
from inspector.backend.formats.engines.timed_json.fields import Fields
from inspector.backend.formats.engines.timed_json.units import impossible_pace
from inspector.backend.formats.json_tree import Json

_SAMPLE = 40


def is_segment(item: Json) -> bool:
    """Whether an object looks like one of Whisper's segments."""
    return item.has("text", "start") or item.has("text", "tokens") or (item.has("start") and len(item["words"]) > 0)


def find_segments(root: Json) -> Json | None:
    """Under `segments`, or the file itself, or a list of objects with timed words under any other key."""
    if (listed := root["segments"]).is_list:
        return listed if not len(listed) or listed[0].has("text") or is_segment(listed[0]) else None
    if root.has("text", "language", "duration") and (len(root["words"]) or not holds_speech(root, must_be_timed=True)):
        return listed
    if is_segment(root.as_list()[0]) or (root.is_list and not len(root)):
        return root.as_list()
    key = other_key(root)
    return None if key is None else root[key]


def other_key(root: Json) -> str | None:
    """The key of the segments, if that is not the usual one."""
    candidates = [] if root.has("segments") else root.keys()[:20]
    return next((key for key in candidates if root[key][0].has("start", "words")), None)


def sample_of(listed: Json) -> list[Json]:
    """Items from all over a list. They stand for it, since to look at each would double the time to read it."""
    return [listed[at] for at in range(0, len(listed), len(listed) // _SAMPLE + 1)]


def fits(root: Json) -> bool:
    """Whether the file has segments with Whisper's names for their fields, timed in seconds."""
    listed = find_segments(root)
    if listed is None:
        return False
    sample = sample_of(listed)
    if sample and sample[0].has("seek") and not _is_clocked(sample[0]):
        return True
    words = [word for holder in (*sample, root) for word in islice(holder["words"], 3)]
    if not all(map(_has_whispers_fields, [*sample, *words])) or any(each["tokens"][0].keys() for each in sample):
        return False
    if not sample and any(word.has("type") for word in words):  # ElevenLabs lists spaces among its words
        return False
    entries = [Entry(Fields(each).take(keys.TEXT, str), Fields(each).span()) for each in sample or words]
    is_bare = not words and not root.has("segments") and not any(each.has("tokens") for each in sample)
    return not (is_bare and are_words(entries)) and impossible_pace(entries) is None


def _is_clocked(item: Json) -> bool:
    return isinstance(item["start"].value, str)


def _has_whispers_fields(item: Json) -> bool:
    fields = Fields(item)
    times = {*fields.named(keys.START), *fields.named(keys.END)}
    if times - {"start", "end"} or _is_clocked(item) or (fields.named(keys.LENGTH) and not item.has("end")):
        return False
    if fields.named(keys.CHANNEL) or set(fields.named(keys.WORDS)) - {"word", "words", "tokens"}:
        return False
    if any(item[key].keys() for key in fields.named(keys.SPEAKER)):
        return False
    return item.has("text") or item.has("word") or (item.has("words") and not fields.named(keys.TEXT))
