"""Changing someone's own EAF to match a plan, with all else in it left as it is."""

import heapq
import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException, ElementTree

from inspector.backend.base.errors import InspectorError
from inspector.backend.export.in_place.plan import Annotation, PlannedTier
from inspector.backend.export.repair import MILLISECOND
from inspector.backend.formats.exchange.eaf import read_tiers
from inspector.backend.transcript.tier_links import Span

_ORDER = ("LICENSE", "HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT")
_SLOT_REFS = ("TIME_SLOT_REF1", "TIME_SLOT_REF2")
_SYMBOLIC = ("associated", "symbolic_subdivision")


def rewritten(xml: str, tiers: list[PlannedTier], blank_xml: str, origin_us: int) -> str:
    """An EAF with these tiers. `blank_xml` is one of ours with none, which lends its media link and tier types."""
    try:
        own = ElementTree.fromstring(xml, forbid_dtd=True)
        root = _Editor(own, ElementTree.fromstring(blank_xml), tiers, origin_us).edited()
    except (ParseError, DefusedXmlException, LookupError, ValueError, RecursionError) as error:
        raise InspectorError(f"The EAF inside the review file is damaged ({error}). Export only the speech.") from None
    return tostring(root, "unicode").replace("\r", "&#13;") + "\n"


class _Editor:
    def __init__(self, root: Element, blank: Element, tiers: list[PlannedTier], origin_us: int) -> None:
        self._root = root
        self._blank = blank
        self._tiers = tiers
        self._by_name = {tier.name: tier for tier in tiers}
        self._origin_ms = round(origin_us / MILLISECOND)
        self._own_elements = root.findall("TIER")
        self._own_annotations = [annotations for _, annotations in read_tiers(root, origin_us)]
        self._elements: dict[PlannedTier, Element] = {}  # of the tiers that are done
        self._by_span: dict[PlannedTier, dict[Span, Element]] = {}
        self._by_parent: dict[PlannedTier, dict[str, Element]] = {}
        self._new_slots: list[Element] = []
        self._used_before = self._last_number = _highest_number(root)

    def edited(self) -> Element:
        """The document, once all changes are made."""
        root = self._root
        slots_before = _slots_in_use(root)
        elements_before = set(root.iter())
        if root.find("HEADER/MEDIA_DESCRIPTOR") is None:
            _child(root, "HEADER")[:0] = self._blank.findall("HEADER/MEDIA_DESCRIPTOR")
        for tier in self._tiers:
            self._written(tier)
        self._update_slots(freed=slots_before - _slots_in_use(root))
        if self._last_number > self._used_before:
            last = root.find("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']")
            if last is None:
                last = SubElement(_child(root, "HEADER"), "PROPERTY", NAME="lastUsedAnnotationId")
            last.text = str(self._last_number)
        if set(root.iter()) != elements_before:
            root[:] = sorted(root, key=lambda each: _ORDER.index(each.tag) if each.tag in _ORDER else len(_ORDER))
            indent(root, "    ")
        return root

    def _written(self, tier: PlannedTier) -> Element:
        """A tier's element, which is brought up to date when it is first asked for."""
        if tier not in self._elements:
            element = self._new_tier(tier) if tier.place is None else self._own_elements[tier.place]
            self._elements[tier] = element
            if tier.source is None or tier.info != tier.source.info:
                _describe(element, tier)
            if tier.items is not None:
                self._write_items(tier, element, tier.items)
        return self._elements[tier]

    def _write_items(self, tier: PlannedTier, element: Element, items: list[Annotation]) -> None:
        before = [] if tier.place is None else self._own_annotations[tier.place]
        spans_before = [] if tier.source is None else tier.source.spans()
        wrappers = {annotation: wrapper for wrapper in element for annotation in wrapper}
        annotations = []
        for item in items:
            if item.was is None:
                wrapper = self._new_annotation(tier)
                annotation = wrapper[0]
                wrappers[annotation] = wrapper
            else:
                annotation = before[item.was]
            if tier.info.relation not in _SYMBOLIC:
                self._set_times(annotation, item.span, None if item.was is None else spans_before[item.was])
            elif item.was is None or tier.has_new_parent:
                annotation.set("ANNOTATION_REF", self._parent_id(tier, item.span))
            _child(annotation, "ANNOTATION_VALUE").text = item.text
            annotations.append(annotation)
        if set(annotations) != set(before):
            element[:] = [wrappers[annotation] for annotation in annotations]
        self._by_span[tier] = {item.span: annotation for item, annotation in zip(items, annotations, strict=True)}

    def _parent_id(self, tier: PlannedTier, span: Span) -> str:
        return self._annotation_at(self._by_name[tier.info.parent or ""], span).attrib["ANNOTATION_ID"]

    def _annotation_at(self, tier: PlannedTier, span: Span) -> Element:
        """A tier's annotation at these times. An associated tier that has none gets an empty one, to hang a note on."""
        element = self._written(tier)
        if tier.info.relation != "associated":
            if tier not in self._by_span and tier.source is not None and tier.place is not None:
                self._by_span[tier] = dict(zip(tier.source.spans(), self._own_annotations[tier.place], strict=True))
            return self._by_span[tier][span]
        if tier not in self._by_parent:
            self._by_parent[tier] = {each.attrib["ANNOTATION_REF"]: each for each in element.iter("REF_ANNOTATION")}
        parent_id = self._parent_id(tier, span)
        if parent_id not in self._by_parent[tier]:
            wrapper = self._new_annotation(tier)
            wrapper[0].set("ANNOTATION_REF", parent_id)
            element.append(wrapper)
            self._by_parent[tier][parent_id] = wrapper[0]
        return self._by_parent[tier][parent_id]

    def _new_annotation(self, tier: PlannedTier) -> Element:
        wrapper = Element("ANNOTATION")
        tag = "REF_ANNOTATION" if tier.info.relation in _SYMBOLIC else "ALIGNABLE_ANNOTATION"
        SubElement(SubElement(wrapper, tag, ANNOTATION_ID=self._new_id("a")), "ANNOTATION_VALUE")
        return wrapper

    def _new_id(self, prefix: str) -> str:
        self._last_number += 1
        return f"{prefix}{self._last_number}"

    def _set_times(self, annotation: Element, span: Span, before: Span | None) -> None:
        """An edge that moves gets a slot of its own, since other annotations may share the one it had."""
        for edge, key in enumerate(_SLOT_REFS):
            if before is None or before[edge] != span[edge]:
                time = max(round(span[edge] / MILLISECOND) - self._origin_ms, 0)
                slot = Element("TIME_SLOT", TIME_SLOT_ID=self._new_id("ts"), TIME_VALUE=str(time))
                self._new_slots.append(slot)
                annotation.set(key, slot.attrib["TIME_SLOT_ID"])

    def _update_slots(self, freed: set[str]) -> None:
        if freed or self._new_slots:
            order = _child(self._root, "TIME_ORDER")
            kept = [slot for slot in order if slot.get("TIME_SLOT_ID") not in freed]
            new = sorted(_with_times(self._new_slots), key=lambda each: each[0])
            order[:] = [slot for _, slot in heapq.merge(_with_times(kept), new, key=lambda each: each[0])]

    def _new_tier(self, tier: PlannedTier) -> Element:
        return SubElement(self._root, "TIER", LINGUISTIC_TYPE_REF=self._type_for(tier.info.relation))

    def _type_for(self, relation: str) -> str:
        """The id of a linguistic type for a new tier. One of ours is added, unless the file has its very like."""
        ours = next(each for each in self._blank.iter("LINGUISTIC_TYPE") if each.get("LINGUISTIC_TYPE_ID") == relation)
        taken = {each.get("LINGUISTIC_TYPE_ID"): each.attrib for each in self._root.findall("LINGUISTIC_TYPE")}
        wanted = dict(ours.attrib)
        while taken.get(wanted["LINGUISTIC_TYPE_ID"], wanted) != wanted:
            wanted["LINGUISTIC_TYPE_ID"] = f"corrected {wanted['LINGUISTIC_TYPE_ID']}"
        if wanted["LINGUISTIC_TYPE_ID"] not in taken:
            SubElement(self._root, "LINGUISTIC_TYPE", wanted)
        constraint = f"CONSTRAINT[@STEREOTYPE='{wanted.get('CONSTRAINTS')}']"
        if self._root.find(constraint) is None:
            self._root.extend(self._blank.findall(constraint))
        return wanted["LINGUISTIC_TYPE_ID"]


def _describe(element: Element, tier: PlannedTier) -> None:
    facts = {"TIER_ID": tier.name, "PARENT_REF": tier.info.parent, "PARTICIPANT": tier.info.speaker}
    for key, value in facts.items():
        if value:
            element.set(key, value)
        else:
            element.attrib.pop(key, None)


def _child(parent: Element, tag: str) -> Element:
    found = parent.find(tag)
    return SubElement(parent, tag) if found is None else found


def _highest_number(root: Element) -> int:
    """The highest number in any id that the file has used. ELAN counts on from `lastUsedAnnotationId`."""
    names = [root.findtext("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']") or ""]
    names += filter(None, (each.get("ANNOTATION_ID") or each.get("TIME_SLOT_ID") for each in root.iter()))
    endings = (re.search(r"[0-9]{1,9}$", name) for name in names)
    return max((int(ending[0]) for ending in endings if ending), default=0)


def _slots_in_use(root: Element) -> set[str]:
    return {each.attrib[key] for each in root.iter("ALIGNABLE_ANNOTATION") for key in _SLOT_REFS}


def _with_times(slots: Iterable[Element]) -> Iterator[tuple[float, Element]]:
    """Each slot after its time. One with none keeps its place after the one before it."""
    time = 0.0
    for slot in slots:
        time = float(slot.get("TIME_VALUE") or time)
        yield time, slot
