"""Adding tiers and a media link to someone's own EAF, with all else in it left as it is."""

import heapq
import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException, ElementTree

from inspector.backend.base.errors import InspectorError

_ORDER = ("LICENSE", "HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT")
_IDS = ("TIME_SLOT_ID", "TIME_SLOT_REF1", "TIME_SLOT_REF2", "ANNOTATION_ID", "ANNOTATION_REF")


def merged(own_xml: str, added_xml: str, renamed: Callable[[list[str]], list[str]]) -> str:
    try:
        own, added = (ElementTree.fromstring(each, forbid_dtd=True) for each in (own_xml, added_xml))
    except (ParseError, DefusedXmlException) as error:
        raise InspectorError(f"The EAF inside the review file is damaged ({error}). Export only the speech.") from None
    header, times = (_child(own, tag) for tag in ("HEADER", "TIME_ORDER"))
    media = header.find("MEDIA_DESCRIPTOR")
    if media is None:
        header[:0] = added.findall("HEADER/MEDIA_DESCRIPTOR")
    if tiers := added.findall("TIER"):
        _rename_tiers(own, renamed)
        _renumber(own, added, header)
        origin = round(float(media.get("TIME_ORIGIN") or 0)) if media is not None else 0
        for slot in added.iter("TIME_SLOT"):
            slot.set("TIME_VALUE", str(max(int(slot.attrib["TIME_VALUE"]) - origin, 0)))
        times[:] = [slot for _, slot in heapq.merge(_timed(times), _timed(added), key=lambda each: each[0])]
        own.extend([*tiers, *_types(own, added)])
    own[:] = sorted(own, key=lambda each: _ORDER.index(each.tag) if each.tag in _ORDER else len(_ORDER))
    indent(own, "    ")
    return tostring(own, "unicode").replace("\r", "&#13;") + "\n"


def _child(root: Element, tag: str) -> Element:
    found = root.find(tag)
    return SubElement(root, tag) if found is None else found


def _rename_tiers(own: Element, renamed: Callable[[list[str]], list[str]]) -> None:
    names = [tier.get("TIER_ID", "") for tier in own.findall("TIER")]
    new = dict(zip(names, renamed(names), strict=True))
    for tier in own.findall("TIER"):
        tier.attrib.update({key: new.get(name, name) for key in ("TIER_ID", "PARENT_REF") if (name := tier.get(key))})


def _renumber(own: Element, added: Element, header: Element) -> None:
    """Past every number that the file has used, since ELAN counts on from `lastUsedAnnotationId`."""
    last = header.find("PROPERTY[@NAME='lastUsedAnnotationId']")
    last = SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId") if last is None else last
    names = [last.text or "", *(each.get(key, "") for each in own.iter() for key in ("ANNOTATION_ID", "TIME_SLOT_ID"))]
    used = max((int(found[0]) for name in names if (found := re.search(r"[0-9]{1,9}$", name))), default=0)
    for each in added.iter():
        for key in each.attrib.keys() & _IDS:
            each.set(key, re.sub(r"\d+", lambda number: str(int(number[0]) + used), each.attrib[key]))
    last.text = str(used + int(added.findtext("HEADER/PROPERTY") or 0))


def _timed(root: Element) -> Iterator[tuple[float, Element]]:
    """A slot with no time keeps its place after the one before it."""
    time = 0.0
    for slot in list(root.iter("TIME_SLOT")):
        time = float(slot.get("TIME_VALUE") or time)
        yield time, slot


def _types(own: Element, added: Element) -> Iterator[Element]:
    taken = {each.get("LINGUISTIC_TYPE_ID"): each.attrib for each in own.findall("LINGUISTIC_TYPE")}
    for kind in added.findall("LINGUISTIC_TYPE"):
        users = added.findall(f"TIER[@LINGUISTIC_TYPE_REF='{kind.get('LINGUISTIC_TYPE_ID')}']")
        while taken.get(name := kind.attrib["LINGUISTIC_TYPE_ID"], kind.attrib) != kind.attrib:
            kind.set("LINGUISTIC_TYPE_ID", f"corrected {name}")
        for tier in users:
            tier.set("LINGUISTIC_TYPE_REF", name)
        if users and name not in taken:
            yield kind
    known = {each.get("STEREOTYPE") for each in own.findall("CONSTRAINT")}
    yield from (each for each in added.findall("CONSTRAINT") if each.get("STEREOTYPE") not in known)
