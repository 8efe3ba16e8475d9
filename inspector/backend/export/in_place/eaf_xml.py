"""Changing someone's own EAF to match a plan, with all else in it left as it is."""

import re
from bisect import bisect_right
from itertools import groupby
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException, ElementTree

from inspector.backend.base.errors import InspectorError
from inspector.backend.export.in_place.branches import middle
from inspector.backend.export.in_place.eaf_slots import START, Slots
from inspector.backend.export.in_place.plan import SYMBOLIC, Annotation, PlannedTier
from inspector.backend.formats.exchange.eaf import read_tiers
from inspector.backend.transcript.tier_links import Span

_ORDER = ("LICENSE", "HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT")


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
        self._own_elements = root.findall("TIER")
        self._own_annotations = [annotations for _, annotations in read_tiers(root, origin_us)]
        self._elements: dict[PlannedTier, Element] = {}  # of the tiers that are done
        self._by_span: dict[PlannedTier, dict[Span, Element]] = {}
        self._by_parent: dict[PlannedTier, dict[str, Element]] = {}
        self._in_order: dict[PlannedTier, list[Span]] = {}
        self._wrappers = {each: wrapper for wrapper in root.iterfind("TIER/ANNOTATION") for each in wrapper}
        self._vocabularies = _vocabularies(root)
        self._slots = Slots(root, origin_us, self._new_id)
        for tier in tiers:
            if tier.source is not None and tier.place is not None:
                for annotation, span in zip(self._own_annotations[tier.place], tier.source.spans(), strict=True):
                    self._slots.note(annotation, span)
        self._used_before = self._last_number = _highest_number(root)

    def edited(self) -> Element:
        """The document, once all changes are made."""
        root = self._root
        elements_before = set(root.iter())
        if root.find("HEADER/MEDIA_DESCRIPTOR") is None:
            _child(root, "HEADER")[:0] = self._blank.findall("HEADER/MEDIA_DESCRIPTOR")
        for tier in self._tiers:
            self._written(tier)
        self._slots.write(_child(root, "TIME_ORDER"))
        _drop_dead_links(root)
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
            if tier.info.relation == "time_subdivision" and tier.info.parent in self._by_name:
                self._chain(tier, self._by_name[tier.info.parent or ""])
        return self._elements[tier]

    def _write_items(self, tier: PlannedTier, element: Element, items: list[Annotation]) -> None:
        before = [] if tier.place is None else self._own_annotations[tier.place]
        annotations = [self._annotation_for(tier, item) for item in items]
        for item, annotation in zip(items, annotations, strict=True):
            if tier.info.relation not in SYMBOLIC:
                if tier.info.relation != "time_subdivision" or START not in annotation.attrib:
                    self._slots.set_times(annotation, item.span)
            elif item.was is None or tier.has_new_parent or tier.is_rehung:
                annotation.set("ANNOTATION_REF", self._parent_id(tier, item.span))
            self._set_text(element, annotation, item.text)
        if tier.info.relation == "symbolic_subdivision" and tier.is_rehung:
            _link_siblings(annotations)
        if annotations != before:
            element[:] = [self._wrappers[annotation] for annotation in annotations]
        self._by_span[tier] = {item.span: annotation for item, annotation in zip(items, annotations, strict=True)}

    def _annotation_for(self, tier: PlannedTier, item: Annotation) -> Element:
        if item.moved_from:
            return self._own_annotations[item.moved_from.place][item.moved_from.row]
        if item.was is not None and tier.place is not None:
            return self._own_annotations[tier.place][item.was]
        wrapper = self._new_annotation(tier)
        self._wrappers[wrapper[0]] = wrapper
        return wrapper[0]

    def _set_text(self, tier: Element, annotation: Element, text: str) -> None:
        """ELAN shows the entry of a vocabulary that an annotation refers to, so that must follow the text."""
        value = _child(annotation, "ANNOTATION_VALUE")
        if (value.text or "") != text:
            value.text = text
            annotation.attrib.pop("CVE_REF", None)
            if entry := self._vocabularies.get(tier.get("LINGUISTIC_TYPE_REF"), {}).get(text):
                annotation.set("CVE_REF", entry)

    def _chain(self, tier: PlannedTier, parent: PlannedTier) -> None:
        """Make a subdivision's annotations share their slots with each other and with their parents."""
        if tier.items is None and parent.items is None:
            return
        children = sorted(self._spans_of(tier).items(), key=lambda each: each[0])
        for around, group in groupby(children, lambda each: self._annotation_at(parent, each[0])):
            chained = [(annotation, span) for span, annotation in group]
            if START in around.attrib:
                self._slots.subdivide(around, chained, tier.unaligned)
            else:
                for annotation, span in chained:
                    self._slots.set_times(annotation, span)

    def _spans_of(self, tier: PlannedTier) -> dict[Span, Element]:
        if tier not in self._by_span:
            own = [] if tier.place is None else self._own_annotations[tier.place]
            self._by_span[tier] = dict(zip([item.span for item in tier.source_items()], own, strict=True))
        return self._by_span[tier]

    def _around(self, tier: PlannedTier, span: Span) -> Element:
        """A tier's annotation that has these times, or else the one that lies around them."""
        annotations = self._spans_of(tier)
        if span in annotations:
            return annotations[span]
        if tier not in self._in_order:
            self._in_order[tier] = sorted(annotations)
        spans = self._in_order[tier]
        return annotations[spans[bisect_right(spans, middle(span), key=lambda each: each[0]) - 1]]

    def _parent_id(self, tier: PlannedTier, span: Span) -> str:
        return self._annotation_at(self._by_name[tier.info.parent or ""], span).attrib["ANNOTATION_ID"]

    def _annotation_at(self, tier: PlannedTier, span: Span) -> Element:
        """A tier's annotation at these times. An associated tier that has none gets an empty one, to hang a note on."""
        element = self._written(tier)
        if tier.info.relation != "associated":
            return self._around(tier, span)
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
        tag = "REF_ANNOTATION" if tier.info.relation in SYMBOLIC else "ALIGNABLE_ANNOTATION"
        SubElement(SubElement(wrapper, tag, ANNOTATION_ID=self._new_id("a")), "ANNOTATION_VALUE")
        return wrapper

    def _new_id(self, prefix: str) -> str:
        self._last_number += 1
        return f"{prefix}{self._last_number}"

    def _new_tier(self, tier: PlannedTier) -> Element:
        if tier.like is not None:
            return SubElement(self._root, "TIER", self._own_elements[tier.like].attrib)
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


def _link_siblings(annotations: list[Element]) -> None:
    """Put each of a symbolic subdivision's annotations after the one before it under the same parent."""
    last: dict[str, str] = {}
    for annotation in annotations:
        parent = annotation.attrib["ANNOTATION_REF"]
        if parent in last:
            annotation.set("PREVIOUS_ANNOTATION", last[parent])
        else:
            annotation.attrib.pop("PREVIOUS_ANNOTATION", None)
        last[parent] = annotation.attrib["ANNOTATION_ID"]


def _vocabularies(root: Element) -> dict[str | None, dict[str | None, str | None]]:
    """For each linguistic type, the id of each text in its controlled vocabulary."""
    entries = {
        vocabulary.get("CV_ID"): {value.text: entry.get("CVE_ID") for entry in vocabulary for value in entry}
        for vocabulary in root.findall("CONTROLLED_VOCABULARY")
    }
    return {
        each.get("LINGUISTIC_TYPE_ID"): entries.get(each.get("CONTROLLED_VOCABULARY_REF"), {})
        for each in root.findall("LINGUISTIC_TYPE")
    }


def _drop_dead_links(root: Element) -> None:
    """Remove the reference links to annotations that are gone, which would make the file invalid."""
    link_sets = root.findall("REF_LINK_SET")
    known = {each.get("ANNOTATION_ID") or each.get("REF_LINK_ID") for each in root.iter()} if link_sets else set()
    for link_set in link_sets:
        for link in list(link_set):
            if not known.issuperset(" ".join(link.get(key, "") for key in ("REF1", "REF2", "REFS")).split()):
                link_set.remove(link)
                known.discard(link.get("REF_LINK_ID"))
