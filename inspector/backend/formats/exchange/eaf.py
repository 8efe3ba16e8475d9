"""ELAN's EAF. pympi is not used: it loses what it does not model, and cannot time unaligned or nested annotations."""

import io
import re
from collections import defaultdict
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml import DefusedXmlException, ElementTree

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_TIERS, check_count, too_deep
from inspector.backend.base.media_files import rank
from inspector.backend.formats.exchange.source_tier import Item, SourceTier
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.formats.xml_tree import is_too_deep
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
    origin_us: int | None = None  # of the medium whose clock the times are on; None in older reviews, for the first


class MediaLink(NamedTuple):
    """A recording that an EAF names."""

    paths: list[str]  # where it may be, best first
    origin_us: int  # the time in it at which the annotations' clock starts

    @property
    def rank(self) -> int:
        """A number that is lower for a better format to listen to."""
        return min(rank(Path(path)) for path in self.paths or [""])


def recognises(source: SourceFile) -> bool:
    return source.head.lstrip()[:1] == "<" and "<ANNOTATION_DOCUMENT" in source.head[:5000]


def read(source: SourceFile) -> Draft:
    from inspector.backend.formats.exchange.annotation_tiers import draft_from_tiers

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
    if is_too_deep(root):
        raise too_deep(source.name)
    try:
        origin_us = _best_origin_us(root)
        tiers = [tier for tier, _ in read_tiers(root, origin_us)]
    except (KeyError, ValueError, OverflowError) as error:
        raise InspectorError(
            f"{source.name} is damaged: it refers to {error}, which is missing or not a time."
        ) from None
    return draft_from_tiers(source, "eaf", tiers, Eaf(xml.lstrip(), _extras(root), origin_us))


def media_links(eaf: Eaf) -> list[MediaLink]:
    """The recordings that an EAF names. Only its header is parsed."""
    links = []
    for _, element in ElementTree.iterparse(io.StringIO(eaf.xml), forbid_dtd=True):
        if element.tag in ("HEADER", "TIME_SLOT"):
            break
        if element.tag == "MEDIA_DESCRIPTOR":
            links.append(_media_link(element))
    return links


def _media_link(descriptor: Element) -> MediaLink:
    urls = filter(None, map(descriptor.get, ("RELATIVE_MEDIA_URL", "MEDIA_URL")))
    origin = 0
    with suppress(ValueError, OverflowError):
        origin = round(float(descriptor.get("TIME_ORIGIN") or 0) * 1000)
    return MediaLink([path for url in urls for path in paths_of(url)], origin)


def _best_origin_us(root: Element) -> int:
    """The offset of the medium that is best to listen to, which is also the one that Praat would be given."""
    descriptors = root.findall("HEADER/MEDIA_DESCRIPTOR")
    if not descriptors:
        return 0
    best = min(descriptors, key=lambda each: _media_link(each).rank)
    return round(float(best.get("TIME_ORIGIN") or 0) * 1000)  # raises for one that is no number


def clock_origin_us(eaf: Eaf) -> int:
    """What was added to an EAF's own times when it was read."""
    if eaf.origin_us is not None:
        return eaf.origin_us
    return next((link.origin_us for link in media_links(eaf)), 0)


def paths_of(url: str) -> list[str]:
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


def read_tiers(root: Element, origin_us: int) -> list[tuple[SourceTier, list[Element]]]:
    """Each tier, and the annotations that its items came from. Raises KeyError or ValueError if one is damaged."""
    elements = root.findall("TIER")
    items = _aligned_items(root, elements, origin_us / 1000)
    _add_references(items, [list(tier.iter("REF_ANNOTATION")) for tier in elements])
    found = []
    for element, info in zip(elements, _tier_infos(root), strict=True):
        annotations = element.findall("ANNOTATION/*")
        annotations.sort(key=lambda each: items[each.attrib["ANNOTATION_ID"]].start or 0)
        tier = SourceTier(
            info,
            [items[each.attrib["ANNOTATION_ID"]] for each in annotations],
            aligned=element.find(".//ALIGNABLE_ANNOTATION") is not None,
            type=element.get("LINGUISTIC_TYPE_REF", ""),
        )
        found.append((tier, annotations))
    return found


def _aligned_items(root: Element, tiers: list[Element], origin_ms: float) -> dict[str, Item]:
    """The annotations that refer to time slots, by their id."""
    header = root.find("HEADER")
    if header is not None and (unit := header.get("TIME_UNITS", "milliseconds")) != "milliseconds":
        raise ValueError(f"the time unit {unit}")
    slots = {each.attrib["TIME_SLOT_ID"]: each.get("TIME_VALUE") for each in root.iter("TIME_SLOT")}
    stated = {slot: (float(value) + origin_ms) / 1000 for slot, value in slots.items() if value}
    annotations = [list(tier.iter("ALIGNABLE_ANNOTATION")) for tier in tiers]
    spans = [list(map(_slots_of, tier)) for tier in annotations]
    times = _with_unaligned(stated, list(slots), spans)
    items = {}
    for each, (first, last) in zip(chain.from_iterable(annotations), chain.from_iterable(spans), strict=True):
        estimated = first not in stated or last not in stated
        items[each.attrib["ANNOTATION_ID"]] = Item(_value(each), times[first], times[last], estimated)
    return items


def _slots_of(annotation: Element) -> tuple[str, str]:
    return annotation.attrib["TIME_SLOT_REF1"], annotation.attrib["TIME_SLOT_REF2"]


def _value(annotation: Element) -> str:
    return annotation.findtext("ANNOTATION_VALUE") or ""


def _with_unaligned(
    stated: dict[str, float], order: list[str], tiers: list[list[tuple[str, str]]]
) -> dict[str, float | None]:
    """The time of every slot. Those with none are spread evenly between their neighbours."""
    times: dict[str, float | None] = dict(stated)
    if len(stated) < len(order):
        for spans in tiers:
            _spread_along(spans, times)
    known = [(at, time) for at, slot in enumerate(order) if (time := times.get(slot)) is not None]
    places = [at for at, _ in known]
    values = [time for _, time in known]
    between = np.interp(np.arange(len(order)), places, values).tolist() if known else [None] * len(order)
    return dict(zip(order, between, strict=True)) | times


def _spread_along(spans: list[tuple[str, str]], times: dict[str, float | None]) -> None:
    """Give times to the slots that a chain of one tier's annotations leads through, between two that have them."""
    following = dict(spans)
    for first, last in spans:
        if first not in times or last in times:
            continue
        run = [last]
        while run[-1] not in times and run[-1] in following:
            run.append(following.pop(run[-1]))
        start = times[first]
        end = times.get(run[-1])
        if start is not None and end is not None:
            for at, slot in enumerate(run[:-1], 1):
                times[slot] = start + (end - start) * at / len(run)


def _add_references(items: dict[str, Item], tiers: list[list[Element]]) -> None:
    """Add the annotations that have no times. Siblings share their parent's, which counts as an estimate."""
    children: defaultdict[str, defaultdict[int, list[Element]]] = defaultdict(lambda: defaultdict(list))
    for number, tier in enumerate(tiers):
        for each in tier:
            children[each.attrib["ANNOTATION_REF"]][number].append(each)
    waiting = list(items)
    while waiting:
        name = waiting.pop()
        parent = items[name]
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
    """Annotations in the order of their links to the previous one, if those make a whole chain."""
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
    extras = [name for name, path in paths.items() if root.find(path) is not None]
    if any(tier.get("PARTICIPANT") for tier in root.findall("TIER")):
        extras.append("participants")
    return extras
