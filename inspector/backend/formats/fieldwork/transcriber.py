"""Transcriber's .trs: turns of one or more speakers, cut by points in time."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.fieldwork.utterance_tiers import draft_from_utterances
from inspector.backend.formats.fieldwork.utterances import Utterance, seconds, unread
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.formats.xml_tree import LANG, parse_xml, root_name, text_of
from inspector.backend.text.wording import shortened
from inspector.backend.transcript.build.draft import Draft

_TYPED_EVENT = re.compile(r"\{[^{}]*\}|(?<!\S)\[[^\s\[\]]+\](?!\S)")
# As Transcriber shows an event that has a length, or that is about a neighbouring word.
_EXTENTS = {"begin": "[{}-]", "end": "[-{}]", "previous": "+[{}]", "next": "[{}]+"}
_DETAILS = {
    "the speakers' sex": "Speakers/Speaker[@type]",
    "the programme": "Episode[@program]",
    "the date": "Episode[@air_date]",
    "the turns' mode": ".//Turn[@mode]",
    "the turns' fidelity": ".//Turn[@fidelity]",
    "the turns' channel": ".//Turn[@channel]",
}

_Piece = str | Element  # text, or an event or comment


def recognises(source: SourceFile) -> bool:
    return root_name(source) == "Trans"


def read(source: SourceFile) -> Draft:
    root = parse_xml(source)
    names = {each.get("id", ""): each.get("name", "").strip() for each in root.iter("Speaker")}
    utterances: list[Utterance] = []
    for turn in root.iter("Turn"):
        speakers = [names.get(id) or id for id in turn.get("speaker", "").split()]
        utterances += _utterances(source, turn, speakers)
    topics = {each.get("id"): each.get("desc", "").strip() for each in root.iter("Topic")}
    for section in root.iter("Section"):
        if topic := topics.get(section.get("topic", "")):
            utterances.append(Utterance(None, *_span(source, section), {"topic": topic}))
    warnings = unread(name for name, path in _DETAILS.items() if root.find(path) is not None)
    media = [root.get("audio_filename", "")]
    return draft_from_utterances(source, "transcriber", utterances, warnings, media, root.get(LANG))


def _span(source: SourceFile, element: Element) -> tuple[float | None, float | None]:
    return seconds(source, element.get("startTime")), seconds(source, element.get("endTime"))


def _utterances(source: SourceFile, turn: Element, speakers: list[str]) -> Iterator[Utterance]:
    """What each of a turn's speakers says between one point in time and the next."""
    start, end = _span(source, turn)
    times = [start]
    speaker = speakers[0] if speakers else None
    stretches: list[dict[str | None, list[_Piece]]] = [{speaker: [turn.text or ""]}]
    for child in turn:
        if child.tag == "Sync":
            times.append(seconds(source, child.get("time")))
            stretches.append({})
        elif child.tag == "Who":
            speaker = _who(source, child, speakers)
        else:
            stretches[-1].setdefault(speaker, []).append(child)
        stretches[-1].setdefault(speaker, []).append(child.tail or "")
    is_shared = len(speakers) > 1 and turn.find("Who") is None
    for stretch, start, stop in zip(stretches, times, [*times[1:], end], strict=True):
        for speaker, pieces in stretch.items():
            written = " ".join(each if isinstance(each, str) else _shown(each) for each in pieces)
            if written.strip():
                utterance = Utterance(speaker, start, stop)
                spoken = " ".join(each for each in pieces if isinstance(each, str))
                utterance.set_speech(_TYPED_EVENT.sub(" ", spoken), written)
                if is_shared:
                    utterance.lines["together with"] = shortened(", ".join(speakers[1:20]), 200)
                yield utterance


def _who(source: SourceFile, who: Element, speakers: list[str]) -> str | None:
    """The speaker of what follows. They are numbered from 1 within the turn."""
    number = who.get("nb", "").strip()
    if not re.fullmatch(r"[1-9]\d{0,5}", number):
        raise InspectorError(f"{source.name} is damaged: “{shortened(number, 20)}” is no speaker's number in a turn.")
    return speakers[int(number) - 1] if int(number) <= len(speakers) else None


def _shown(event: Element) -> str:
    """An event, comment or change of background as text."""
    description = event.get("desc") or text_of(event)
    if event.tag == "Comment":
        return f"{{{description}}}"
    if event.tag == "Background":
        return f"[background {event.get('type', '')} {event.get('level', '')}]"
    if event.get("type", "noise") != "noise":
        description = f"{event.get('type')}={description}"
    return _EXTENTS.get(event.get("extent", ""), "[{}]").format(description or event.tag)
