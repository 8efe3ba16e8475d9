"""EXMARaLDA's basic transcription, .exb: tiers of events on a common timeline. Those of type `t` are the speech."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_TIERS, check_count
from inspector.backend.formats.exchange.eaf import paths_of
from inspector.backend.formats.fieldwork.exmaralda_events import Event, Run, annotation_runs, run_texts, utterance_runs
from inspector.backend.formats.fieldwork.utterance_tiers import draft_from_utterances
from inspector.backend.formats.fieldwork.utterances import (
    AS_WRITTEN,
    SPEECH,
    Utterance,
    line_name,
    seconds,
    split_words,
    unread,
)
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.formats.xml_tree import parse_xml, root_name, text_of
from inspector.backend.text.wording import shortened
from inspector.backend.transcript.build.draft import Draft, Word
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.tier_names import STATUS

# What the conventions HIAT and GAT put among the words.
_NO_SPEECH = re.compile(
    r"\(\([^()]*\)\)"  # an event
    r"|\((?:[.-]+|\d+(?:[.,]\d*)?\s?s?)\)|[•·]"  # a pause
    r"|<<[^<>]*>"  # how the next words are spoken
    r"|°h+|(?<!\w)h+°"  # a breath
)
_AROUND_SPEECH = re.compile(r"[\[\]]")  # overlap
_RESERVED = (SPEECH, AS_WRITTEN, STATUS, "words")
_DETAILS = {
    "the description of the transcription": ".//meta-information/ud-meta-information/*[.!='']",
    "the descriptions of the speakers": ".//ud-speaker-information/*",
    "the events' own attributes": ".//event/ud-information",
    "links from events": ".//event[@url]",
}


class _Tier(NamedTuple):
    """A tier that has any text."""

    line: str  # SPEECH, or what its annotations are called
    events: list[Event]


class _Timeline:
    """The points that events refer to. Those with no time are spread evenly between their neighbours."""

    def __init__(self, source: SourceFile, root: Element) -> None:
        points = list(root.iter("tli"))
        self._name = source.name
        self._places = {point.get("id"): place for place, point in enumerate(points)}
        self._stated = [seconds(source, point.get("time") or point.get("absolute-time")) for point in points]
        known = {place: time for place, time in enumerate(self._stated) if time is not None}
        self._times: list[float | None] = [None] * len(points)
        if len(known) > 1:
            between = np.interp(np.arange(min(known), max(known) + 1), list(known), list(known.values()))
            self._times[min(known) : max(known) + 1] = between.tolist()

    def events(self, tier: Element) -> list[Event]:
        """A tier's events that have any text, in order."""
        found = [
            Event(self._place(event.get("start")), self._place(event.get("end")), _own_text(event))
            for event in tier.findall("event")
        ]
        return sorted(event for event in found if event.text)

    def utterance(self, speaker: str | None, run: Run) -> Utterance:
        """An utterance at the time of some events, as yet with no lines."""
        first = run[0].first
        last = run[-1].last
        estimated = self._stated[first] is None or self._stated[last] is None
        return Utterance(speaker, self._times[first], self._times[last], estimated=estimated)

    def timed_words(self, run: Run) -> list[Word]:
        """The words of some events. Each event's first and last have the times that the timeline states."""
        found = []
        for event in run:
            words = [Word(text) for text in split_words(_spoken(event.text)) if letters(text)]
            if words:
                words[0].start = self._stated[event.first]
                words[-1].end = self._stated[event.last]
            found += words
        return found

    def _place(self, id: str | None) -> int:
        if id not in self._places:
            raise InspectorError(
                f"{self._name} is damaged: an event refers to “{shortened(id or '')}”, which is not on the timeline."
            )
        return self._places[id]


def recognises(source: SourceFile) -> bool:
    return root_name(source) == "basic-transcription"


def read(source: SourceFile) -> Draft:
    root = parse_xml(source)
    timeline = _Timeline(source, root)
    by_speaker = _tiers(source, root, timeline)
    placed = [each for speaker, tiers in by_speaker.items() for each in _utterances(speaker, tiers, timeline)]
    placed.sort(key=lambda each: each[0])
    warnings = unread(name for name, path in _DETAILS.items() if root.find(path) is not None)
    if placed and not any(SPEECH in each.lines for _, each in placed) and not source.speech_tiers:
        warnings.append("No tier of the type “transcription” has any text. Choose the tiers that hold the speech.")
    media = [path for each in root.iter("referenced-file") for path in paths_of(each.get("url", ""))]
    return draft_from_utterances(source, "exmaralda", [each for _, each in placed], warnings, media)


def _tiers(source: SourceFile, root: Element, timeline: _Timeline) -> dict[str | None, list[_Tier]]:
    """Each speaker's tiers. Scripts give every tier the type `t`, so only the first category of that type is speech."""
    elements = list(root.iter("tier"))
    check_count(len(elements), "tiers", source.name, MAX_TIERS)
    names = {each.get("id"): text_of(each.find("abbreviation")) for each in root.iter("speaker")}
    found: dict[str | None, list[_Tier]] = {}
    speech_categories: dict[str | None, str] = {}
    for number, element in enumerate(elements, 1):
        if not (events := timeline.events(element)):
            continue
        speaker = names.get(element.get("speaker")) or element.get("speaker") or None
        tiers = found.setdefault(speaker, [])
        line = line_name(element.get("category"))
        if element.get("type") == "t" and speech_categories.setdefault(speaker, line) == line:
            line = SPEECH
        elif not line or line.lower() in _RESERVED or any(tier.line == line for tier in tiers):
            line = f"{line or 'tier'} {number}"
        tiers.append(_Tier(line, events))
    return found


def _utterances(speaker: str | None, tiers: list[_Tier], timeline: _Timeline) -> list[tuple[int, Utterance]]:
    """One speaker's utterances, each after its first place on the timeline."""
    placed = []
    by_span: dict[tuple[int, int], Utterance] = {}
    others = [tier for tier in tiers if tier.line != SPEECH]
    for number, speech in enumerate(tier for tier in tiers if tier.line == SPEECH):
        runs = utterance_runs(speech.events, [] if number else [tier.events for tier in others])
        for run, text in zip(runs, run_texts(runs), strict=True):
            utterance = timeline.utterance(speaker, run)
            utterance.set_speech(_spoken(text), text)
            if len(run) > 1 and utterance.start is not None:
                utterance.time_words(timeline.timed_words(run))
            by_span.setdefault((run[0].first, run[-1].last), utterance)
            placed.append((run[0].first, utterance))
    spans = dict(by_span.keys())
    for tier in others:
        for run in annotation_runs(tier.events, spans):
            if not (text := " ".join(" ".join(event.text for event in run).split())):
                continue
            found = by_span.get((run[0].first, run[-1].last))
            if found is None or tier.line in found.lines:
                found = timeline.utterance(speaker, run)
                placed.append((run[0].first, found))
            found.lines[tier.line] = text
    return placed


def _spoken(text: str) -> str:
    return _AROUND_SPEECH.sub("", _NO_SPEECH.sub(" ", text))


def _own_text(event: Element) -> str:
    """An event's text, without that of its attributes."""
    return "".join([event.text or "", *(child.tail or "" for child in event)])
