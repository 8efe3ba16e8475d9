"""The objects of a file as a tree of entries: results hold segments, and segments hold words."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import regex
from msgspec import Struct

from inspector.backend.formats.engines.speakers import Turn
from inspector.backend.formats.engines.timed_json import keys
from inspector.backend.formats.engines.timed_json.fields import Fields, Stretch, both_ends, instant
from inspector.backend.formats.engines.timed_json.left_out import left_out
from inspector.backend.formats.json_tree import Json
from inspector.backend.text.characters import UNSPACED
from inspector.backend.transcript.build.byte_alignment import without_markers
from inspector.backend.transcript.build.words import join_words, letters

_DEEPEST = 7
_SAMPLE = 5
_FEWEST_WORDS = 3  # fewer entries than this, of one word each, may as well be short segments
_QUOTED_SPANS = re.compile(r"\s*\[\s*\[")
# FunASR times each letter of a script without spaces and each word of any other, but no punctuation.
_TIMED_UNIT = regex.compile(rf"{UNSPACED.pattern}\p{{M}}*|(?:(?!{UNSPACED.pattern})[^\s，？！；：,?!;])+")


class Entry(Struct, gc=False):
    """A result, a segment, a word or a speaker's turn."""

    text: str | None = None
    span: Stretch = Stretch()
    confidence: float | None = None
    speaker: str | int | None = None
    channel: str | int | None = None
    recording: str | None = None
    parts: list["Entry"] = []
    words: list["Entry"] = []
    turns: list["Entry"] = []
    words_are_tokens: bool = False
    is_word: bool = False  # by the name of its field

    def walk(self) -> Iterator["Entry"]:
        """This entry and all those inside it."""
        yield self
        for part in self.parts:
            yield from part.walk()
        yield from self.words
        yield from self.turns

    def as_turn(self) -> Turn:
        """For an entry that says who speaks when."""
        return Turn(self.span.start or 0, self.span.end, self.speaker)


def are_words(entries: Sequence[Entry]) -> bool:
    """Whether a list has a word in each entry, and not a segment."""
    if not entries or any(each.parts or each.words or each.text is None for each in entries):
        return False
    if all(each.is_word for each in entries):
        return True
    if len(entries) < _FEWEST_WORDS or any(each.span.start is None for each in entries):
        return False
    texts = [entry.text or "" for entry in entries]
    if sum(len(text.split()) > 1 for text in texts) > 0.05 * len(texts):
        return False
    return sum(len(UNSPACED.findall(text)) for text in texts) <= 3 * len(texts)


def holds_speech(node: Json, must_be_timed: bool = False, depth: int = _DEEPEST) -> bool:
    """Whether this is an entry with text or a list of such, or has one inside it."""
    if node.is_list:
        return depth > 0 and any(holds_speech(each, must_be_timed, depth - 1) for each in islice(node, _SAMPLE))
    if not node.keys():
        return False
    fields = Fields(node)
    if fields.is_timed and (node["segs"].is_list or fields.take(keys.TEXT, str) is not None):
        return True
    if not must_be_timed and fields.take(keys.WHOLE_TEXT, str) is not None:
        return True
    return depth > 0 and (_word_spans_key(fields) is not None or any(_lists_of_speech(fields, depth - 1)))


def _lists_of_speech(fields: Fields, depth: int) -> Iterator[str]:
    """The keys under which an object holds further entries, the best first."""
    known = fields.named(keys.PARTS)
    yield from (key for key in known if holds_speech(fields.node[key], depth=depth))
    others = (key for key in islice(fields.node.keys(), 100) if key not in known)
    yield from (key for key in others if holds_speech(fields.node[key], must_be_timed=True, depth=depth))


def _word_spans_key(fields: Fields) -> str | None:
    for key in fields.named(keys.WORD_SPANS):
        field = fields.node[key]
        if field[0].is_list or (isinstance(field.value, str) and _QUOTED_SPANS.match(field.value)):
            return key
    return None


def turns_key(node: Json, taken: set[str]) -> str | None:
    """The key of a list that says who speaks when."""
    for key in islice(node.keys(), 100):
        if key not in taken:
            first = Fields(node[key][0])
            if first.speaker() is not None and first.is_timed:
                return key
    return None


def read_turns(listed: Json) -> list[Entry]:
    """The turns in a list that `turns_key` found."""
    return [Entry(span=each.span(), speaker=each.speaker()) for each in map(Fields, listed)]


def speaker_names(listed: Json) -> dict[str, str]:
    """The names for speakers' ids, from a list of objects or from one object."""
    pairs = [(each["id"].value, each["name"].value) for each in listed]
    pairs += [(key, listed[key]["name"].value or listed[key].value) for key in listed.keys()]  # noqa: SIM118
    return {str(id): name for id, name in pairs if type(id) in (str, int) and isinstance(name, str) and name}


class EntryReader:
    """Reads a file's entries, and keeps what else it learns on the way."""

    def __init__(self, file: str) -> None:
        self._file = file
        self.keys_seen: set[str] = set()
        self.left_out: dict[str, None] = {}
        self.errors: list[str] = []
        self.names: dict[str, str] = {}
        self.language: str | None = None
        self.provisional = 0
        self.miscounted = 0  # texts that do not have one word for each of their spans

    def entry(self, node: Json, depth: int = _DEEPEST) -> Entry:
        """An object or a list, with everything in it."""
        if node.is_list and depth > 0:
            return Entry(parts=self._parts(node, depth))
        fields = Fields(node)
        entry = self._own_fields(fields, may_be_timed=depth < _DEEPEST or fields.is_bounded)
        entry.recording = fields.take(keys.RECORDING, str)
        self.language = self.language or fields.take(keys.LANGUAGE, str)
        if error := fields.error():
            self.errors.append(error)
        self._add_words(entry, fields)
        if depth > 0:
            self._add_parts(entry, fields, depth - 1)
        has_speakers = any(each.speaker is not None for each in (*entry.parts, *entry.words))
        if not has_speakers and (key := turns_key(node, fields.taken)):
            entry.turns = read_turns(node[key])
            fields.taken.add(key)
        elif names := speaker_names(node["speakers"]):
            self.names |= names
            fields.taken.add("speakers")
        self._finish(fields)
        return entry

    def _own_fields(self, fields: Fields, may_be_timed: bool = True) -> Entry:
        node = fields.node
        if not isinstance(node.value, dict):
            raise node.refusal("expected an object with text")
        text = fields.take(keys.TEXT, str)
        if text is None and not node["text"].is_null:  # FunASR lists the words of a text that it did not punctuate
            text = " ".join(node["text"].read(list[str])) if node["text"].is_list else node["text"].read(str)
            fields.taken.add("text")
        if text is not None and node["text_seg"].value == text:  # FunASR's server spaces out every character
            text = join_words(text.split())
        if text is not None:
            text += fields.take(keys.CLOSING_MARK, str) or ""
        return Entry(
            text,
            fields.span() if may_be_timed else Stretch(),
            fields.confidence(),
            fields.speaker(),
            fields.take(keys.CHANNEL, str, int),
            is_word=fields.take(keys.WORD, str) is not None,
        )

    def _finish(self, fields: Fields) -> None:
        self.keys_seen.update(fields.node.keys())
        if len(fields.taken) < len(fields.node.value):
            self.left_out.update(dict.fromkeys(left_out(fields.node, fields.taken)))

    def _parts(self, listed: Json, depth: int) -> list[Entry]:
        finals = [each for each in listed if not _is_provisional(each)]
        self.provisional += len(listed) - len(finals)
        return [self.entry(each, depth - 1) for each in finals]

    def _add_parts(self, entry: Entry, fields: Fields, depth: int) -> None:
        if entry.text is not None and entry.span.start is not None and not fields.named(keys.PARTS + keys.LIKELY_WORDS):
            return  # what else a segment holds, such as its translation, is not its speech
        key = next((key for key in _lists_of_speech(fields, depth) if _may_hold_parts(key, fields)), None)
        if key is None:
            return
        fields.taken.add(key)
        inner = fields.node[key]
        if key == "alternatives":
            inner = inner[0]
        entry.parts = self._parts(inner, depth) if inner.is_list else [self.entry(inner, depth)]
        if inner.is_list and keys.plain(key) in keys.LIKELY_WORDS:
            for part in entry.parts:
                part.is_word = len((part.text or "").split()) == 1

    def _add_words(self, entry: Entry, fields: Fields) -> None:
        for key in fields.named(keys.WORDS):
            listed = fields.node[key]
            if Fields(listed[0]).take(keys.TEXT, str) is not None:
                fields.taken.add(key)
                entry.words = [self._word(each, entry.span) for each in listed]
                entry.words_are_tokens = keys.plain(key) in keys.TOKENS
                if key == "segs" and entry.words[0].span.start is None:  # YouTube leaves an offset of zero out
                    entry.words[0].span = Stretch(entry.span.start)
                return
        if spans_key := _word_spans_key(fields):
            fields.taken.add(spans_key)
            self._add_spanned_words(entry, fields, fields.node[spans_key])

    def _word(self, node: Json, parent: Stretch) -> Entry:
        fields = Fields(node)
        word = self._own_fields(fields)
        if word.text is None:
            raise node.refusal("expected a word with its text")
        if parent.start is not None and (offsets := fields.named(keys.AFTER_PARENT)):
            fields.taken.add(offsets[0])
            word.span = Stretch(parent.start + (instant(node[offsets[0]], offsets[0]).start or 0))
        self._finish(fields)
        return word

    def _add_spanned_words(self, entry: Entry, fields: Fields, listed: Json) -> None:
        """Words from a list of `[start, end]`, which goes with the text, or of `[word, start, end]`."""
        if isinstance(listed.value, str):
            listed = Json.parse(listed.value, self._file)
        if len(listed[0]) == 3:
            rows = listed.each(tuple[str, float, float])
            entry.words = [Entry(text, Stretch(start, end, bare=True)) for text, start, end in rows]
            return
        if any(len(each) != 2 for each in listed):
            raise listed.refusal("expected a start and an end in each item")
        spans = list(map(both_ends, listed))
        text = without_markers(entry.text or "")
        cuts = [[unit for unit in _TIMED_UNIT.findall(text) if letters(unit)], text.split()]
        if isinstance(fields.node["words"][0].value, str):
            cuts.insert(0, fields.node["words"].read(list[str]))
            fields.taken.add("words")
        if texts := next((each for each in cuts if len(each) == len(spans)), None):
            entry.words = [Entry(text, span) for text, span in zip(texts, spans, strict=True)]
        elif not any(_lists_of_speech(fields, 1)):
            self.miscounted += 1
            if entry.span.start is None:
                entry.span = Stretch(spans[0].start, spans[-1].end, bare=True)


def _may_hold_parts(key: str, fields: Fields) -> bool:
    return key not in fields.taken and keys.plain(key) not in keys.WORDS


def _is_provisional(result: Json) -> bool:
    """Whether a streaming recogniser will say this again. FunASR's `is_final` marks only the end of the stream."""
    return result["mode"].is_text("2pass-online") if result.has("mode") else result["is_final"].value is False
