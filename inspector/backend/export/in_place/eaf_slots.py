"""The time slots of an EAF that is being changed."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element

from inspector.backend.export.repair import MILLISECOND
from inspector.backend.transcript.tier_links import Span

START = "TIME_SLOT_REF1"
END = "TIME_SLOT_REF2"


class Slots:
    """A slot is never changed, since neighbours and children may share it. An edge that moves gets a new one."""

    def __init__(self, root: Element, origin_us: int, new_id: Callable[[str], str]) -> None:
        self._root = root
        self._origin_ms = round(origin_us / MILLISECOND)
        self._new_id = new_id
        self._used_before = self._in_use()
        self._new: list[Element] = []
        self._times: dict[str, int] = {}  # in microseconds; for a slot with no time, as it was estimated

    def note(self, annotation: Element, span: Span) -> None:
        """Remember when the slots of one of the source's annotations are."""
        if annotation.tag == "ALIGNABLE_ANNOTATION":
            self._times[annotation.attrib[START]] = span[0]
            self._times[annotation.attrib[END]] = span[1]

    def set_times(self, annotation: Element, span: Span) -> None:
        """Give an annotation these times."""
        for key, time in zip((START, END), span, strict=True):
            if self._times.get(annotation.get(key, "")) != time:
                annotation.set(key, self._added(time, is_aligned=True))

    def subdivide(self, parent: Element, children: list[tuple[Element, Span]], unaligned: set[int]) -> None:
        """Chain annotations from their parent's first slot to its last, which is how ELAN knows that they are its."""
        children[0][0].set(START, parent.attrib[START])
        children[-1][0].set(END, parent.attrib[END])
        for (before, _), (after, (time, _)) in pairwise(children):
            slot = before.get(END, "")
            if slot != after.get(START) or self._times.get(slot) != time:
                slot = self._added(time, is_aligned=time not in unaligned)
            before.set(END, slot)
            after.set(START, slot)

    def _added(self, time: int, is_aligned: bool) -> str:
        name = self._new_id("ts")
        slot = Element("TIME_SLOT", TIME_SLOT_ID=name)
        if is_aligned:
            slot.set("TIME_VALUE", str(max(round(time / MILLISECOND) - self._origin_ms, 0)))
        self._new.append(slot)
        self._times[name] = time
        return name

    def write(self, order: Element) -> None:
        """Put the new slots in their places, and drop those that have fallen out of use."""
        in_use = self._in_use()
        freed = self._used_before - in_use
        if freed or self._new:
            kept = [slot for slot in order if slot.get("TIME_SLOT_ID") not in freed]
            new = self._timed(slot for slot in self._new if slot.get("TIME_SLOT_ID") in in_use)
            merged = heapq.merge(self._timed(kept), sorted(new, key=lambda each: each[0]), key=lambda each: each[0])
            order[:] = [slot for _, slot in merged]

    def _in_use(self) -> set[str]:
        return {each.attrib[key] for each in self._root.iter("ALIGNABLE_ANNOTATION") for key in (START, END)}

    def _timed(self, slots: Iterable[Element]) -> Iterator[tuple[float, Element]]:
        """Each slot after its time in the file. One whose time is unknown stays after the one before it."""
        time = 0.0
        for slot in slots:
            if value := slot.get("TIME_VALUE"):
                time = float(value)
            elif (estimate := self._times.get(slot.attrib["TIME_SLOT_ID"])) is not None:
                time = estimate / MILLISECOND - self._origin_ms
            yield time, slot
