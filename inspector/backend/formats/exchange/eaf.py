"""ELAN's EAF. pympi is not used: it loses what it does not model, and cannot time unaligned or nested annotations."""

import io
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, tostring

import numpy as np
from defusedxml import DefusedXmlException, ElementTree

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_DEPTH, MAX_TIERS, check_count, too_deep
from inspector.backend.formats.exchange.annotation_tiers import Item, SourceTier, draft_from_tiers
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.draft import Draft
from inspector.backend.transcript.tiers import Relation, TierInfo

_DECLARATION = re.compile(r"\A\s*(?:<\?xml[^>]*\?>\s*)?")
_RELATIONS: dict[str | None, Relation] = {
    "Included_In": "included",
    "Time_Subdivision": "time_subdivision",
    "Symbolic_Subdivision": "symbolic_subdivision",
    "Symbolic_Association": "associated",
}


class Eaf(NamedTuple):
    """An EAF source whole, kept so that it can be written again with nothing lost."""

    xml: str  # without its declaration
    extras: list[str]  # what it holds beyond named tiers of timed text


class MediaLink(NamedTuple):
    """A recording that an EAF names."""

    paths: list[str]  # where it may be, best first
    origin_us: int  # the time in it at which the annotations' clock starts


def recognises(source: SourceFile) -> bool:
    return source.head.lstrip()[:1] == "<" and "<ANNOTATION_DOCUMENT" in source.head[:5000]


def read(source: SourceFile) -> Draft:
    xml = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), source.text)
    try:
        root = ElementTree.fromstring(xml, forbid_dtd=True)
    except ParseError as error:
        raise InspectorError(f"{source.name} is damaged or cut off: {error}. Save it again in ELAN.") from None
    except DefusedXmlException:
        raise InspectorError(
            f"{source.name} defines XML entities or a document type, which ELAN never writes and we never expand."
        ) from None
    check_count(len(root.findall("TIER")), "tiers", source.name, MAX_TIERS)
    if _is_too_deep(root):
        raise too_deep(source.name)
    try:
        tiers = [tier for tier, _ in _tiers(root)]
    except (KeyError, ValueError) as error:
        raise InspectorError(
            f"{source.name} is damaged: it refers to {error}, which is missing or not a time."
        ) from None
    return draft_from_tiers(source, "eaf", tiers, Eaf(xml.lstrip(), _extras(root)))


def _is_too_deep(root: Element) -> bool:
    """The parser takes any depth, but the writer recurses."""
    level = [root]
    for _ in range(MAX_DEPTH):
        level = list(chain.from_iterable(level))
    return bool(level)


def media_links(eaf: Eaf) -> list[MediaLink]:
    """The recordings that an EAF names. Only its header is parsed."""
    links = []
    for _, element in ElementTree.iterparse(io.StringIO(eaf.xml), forbid_dtd=True):
        if element.tag in ("HEADER", "TIME_SLOT"):
            break
        if element.tag == "MEDIA_DESCRIPTOR":
            urls = filter(None, map(element.get, ("RELATIVE_MEDIA_URL", "MEDIA_URL")))
            origin = 0
            with suppress(ValueError, OverflowError):
                origin = round(float(element.get("TIME_ORIGIN") or 0) * 1000)
            links.append(MediaLink([path for url in urls for path in _paths_of(url)], origin))
    return links


def _paths_of(url: str) -> list[str]:
    """What a link may mean: ELAN escapes nothing in its links, and other programs do."""
    path = re.sub(r"^file:(//(localhost)?(?=/))?(/(?=[A-Za-z]:))?", "", url)
    return list(dict.fromkeys([path, unquote(path)]))


def described_tiers(eaf: Eaf) -> list[TierInfo]:
    """What each tier of a kept EAF is. The list is empty if its XML is damaged."""
    try:
        return _tier_infos(ElementTree.fromstring(eaf.xml, forbid_dtd=True))
    except (ParseError, DefusedXmlException):
        return []


def _tier_infos(root: Element) -> list[TierInfo]:
    constraints = {each.get("LINGUISTIC_TYPE_ID"): each.get("CONSTRAINTS") for each in root.findall("LINGUISTIC_TYPE")}
    return [
        TierInfo(
            name=tier.get("TIER_ID", ""),
            speaker=tier.get("PARTICIPANT", "").strip() or None,
            parent=tier.get("PARENT_REF") or None,
            relation=_relation(tier, constraints.get(tier.get("LINGUISTIC_TYPE_REF"))),
        )
        for tier in root.findall("TIER")
    ]


def _relation(tier: Element, constraint: str | None) -> Relation:
    """What the tier's type declares or, where a script left that out or got it wrong, what its annotations show."""
    if not tier.get("PARENT_REF"):
        return "root"
    declared = _RELATIONS.get(constraint)
    if tier.find("ANNOTATION/ALIGNABLE_ANNOTATION") is not None:
        return "time_subdivision" if declared == "time_subdivision" else "included"
    parents = [each.get("ANNOTATION_REF") for each in tier.iter("REF_ANNOTATION")]
    if not parents:
        return declared or "included"
    if declared == "symbolic_subdivision" or len(set(parents)) < len(parents):
        return "symbolic_subdivision"
    return "associated"


def with_texts(eaf: Eaf, texts: Mapping[int, Mapping[int, str]]) -> Eaf:
    """With other texts for some annotations, given by the place of their tier and their row in it."""
    try:
        tiers = _tiers(root := ElementTree.fromstring(eaf.xml, forbid_dtd=True))
        for place, rows in texts.items():
            for row, text in rows.items():
                for value in tiers[place][1][row].iter("ANNOTATION_VALUE"):
                    value.text = text
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        raise InspectorError(f"The EAF inside the review file is damaged ({error}). Export only the speech.") from None
    return eaf._replace(xml=tostring(root, "unicode").replace("\r", "&#13;") + "\n")


def _tiers(root: Element) -> list[tuple[SourceTier, list[Element]]]:
    """Each with the elements that its items came from."""
    header = root.find("HEADER")
    media = root.find("HEADER/MEDIA_DESCRIPTOR")
    if header is not None and (unit := header.get("TIME_UNITS", "milliseconds")) != "milliseconds":
        raise ValueError(f"the time unit {unit}")
    origin = float(media.get("TIME_ORIGIN") or 0) if media is not None else 0
    slots = {each.attrib["TIME_SLOT_ID"]: each.get("TIME_VALUE") for each in root.iter("TIME_SLOT")}
    stated = {slot: (float(value) + origin) / 1000 for slot, value in slots.items() if value}
    elements = root.findall("TIER")
    aligned = [
        [
            (each, each.attrib["TIME_SLOT_REF1"], each.attrib["TIME_SLOT_REF2"])
            for each in tier.iter("ALIGNABLE_ANNOTATION")
        ]
        for tier in elements
    ]
    times = _with_unaligned(stated, list(slots), [[(first, last) for _, first, last in tier] for tier in aligned])
    items = {
        each.attrib["ANNOTATION_ID"]: Item(
            _value(each), times[first], times[last], first not in stated or last not in stated
        )
        for tier in aligned
        for each, first, last in tier
    }
    _add_references(items, [list(tier.iter("REF_ANNOTATION")) for tier in elements])
    found = []
    for tier, info, own in zip(elements, _tier_infos(root), aligned, strict=True):
        ordered = sorted(tier.iterfind("ANNOTATION/*"), key=lambda each: items[each.attrib["ANNOTATION_ID"]].start or 0)
        read = SourceTier(
            info,
            [items[each.attrib["ANNOTATION_ID"]] for each in ordered],
            aligned=bool(own),
            type=tier.get("LINGUISTIC_TYPE_REF", ""),
        )
        found.append((read, ordered))
    return found


def _value(annotation: Element) -> str:
    return annotation.findtext("ANNOTATION_VALUE") or ""


def _with_unaligned(
    stated: dict[str, float], order: list[str], tiers: list[list[tuple[str, str]]]
) -> dict[str, float | None]:
    """Slots with no time are spread evenly along the chain of annotations that leads through them."""
    times: dict[str, float | None] = dict(stated)
    for spans in tiers if len(stated) < len(order) else ():
        following = dict(spans)
        for first, last in spans:
            if first in times and last not in times:
                run = [last]
                while run[-1] not in times and run[-1] in following:
                    run.append(following.pop(run[-1]))
                if (start := times[first]) is not None and (end := times.get(run[-1])) is not None:
                    times.update({slot: start + (end - start) * at / len(run) for at, slot in enumerate(run[:-1], 1)})
    known = [(at, time) for at, slot in enumerate(order) if (time := times.get(slot)) is not None]
    places = [at for at, _ in known]
    values = [time for _, time in known]
    between = np.interp(np.arange(len(order)), places, values).tolist() if known else [None] * len(order)
    return dict(zip(order, between, strict=True)) | times


def _add_references(items: dict[str, Item], tiers: list[list[Element]]) -> None:
    """An annotation with no times shares its parent's with its siblings. That is an estimate, not its own timing."""
    children: defaultdict[str, defaultdict[int, list[Element]]] = defaultdict(lambda: defaultdict(list))
    for number, tier in enumerate(tiers):
        for each in tier:
            children[each.attrib["ANNOTATION_REF"]][number].append(each)
    waiting = list(items)
    while waiting:
        parent = items[name := waiting.pop()]
        for siblings in children.pop(name, {}).values():
            for at, each in enumerate(_in_order(siblings)):
                start, end = parent.start, parent.end
                if start is not None and end is not None:
                    start, end = (start + (end - start) * edge / len(siblings) for edge in (at, at + 1))
                items[each.attrib["ANNOTATION_ID"]] = Item(_value(each), start, end, True)
                waiting.append(each.attrib["ANNOTATION_ID"])
    if children:
        raise KeyError(next(iter(children)))


def _in_order(siblings: list[Element]) -> list[Element]:
    after = {each.get("PREVIOUS_ANNOTATION"): each for each in siblings}
    ordered: list[Element] = []
    previous = None
    while (each := after.pop(previous, None)) is not None:
        ordered.append(each)
        previous = each.get("ANNOTATION_ID")
    return ordered if len(ordered) == len(siblings) else siblings


def _extras(root: Element) -> list[str]:
    paths = {
        "which tier depends on which": "TIER[@PARENT_REF]",
        "tier types": "LINGUISTIC_TYPE",
        "controlled vocabularies": "CONTROLLED_VOCABULARY",
        "media links": "HEADER/MEDIA_DESCRIPTOR",
        "linked files": "HEADER/LINKED_FILE_DESCRIPTOR",
        "annotators": "TIER[@ANNOTATOR]",
    }
    participants = ["participants"] * any(tier.get("PARTICIPANT") for tier in root.findall("TIER"))
    return [name for name, path in paths.items() if root.find(path) is not None] + participants
