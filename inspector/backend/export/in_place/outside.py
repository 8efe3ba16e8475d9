"""The tiers that were added or edited in an earlier export, and merged from it, among those that are to be written."""

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import OutsideTier
from inspector.backend.export.in_place.plan import SYMBOLIC, Annotation, PlannedTier, Stretches
from inspector.backend.export.repair import MILLISECOND
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import TierInfo


def outside_tiers(transcript: Transcript) -> tuple[OutsideTier, ...]:
    """The tiers that merges have brought into a transcript."""
    return transcript.outside_tiers if isinstance(transcript, Corrected) else ()


def as_planned(tier: OutsideTier, resolution: int) -> PlannedTier:
    """A new tier with these items. Only a TextGrid, whose times are finer than milliseconds, has tiers of points."""
    keeps_points = tier.points and resolution < MILLISECOND
    shortest = MILLISECOND if tier.points and not keeps_points else 0
    items = [Annotation((start, max(end, start + shortest)), text) for text, start, end in tier.items]
    relation = tier.relation if tier.relation in ("root", "associated") else "included"
    return PlannedTier(TierInfo(tier.name, tier.speaker, tier.parent, relation), items=items, points=keeps_points)


def with_outside_tiers(
    planned: list[PlannedTier], transcript: Transcript, resolution: int, repairs: list[str]
) -> list[PlannedTier]:
    """The tiers of a source, with the outside edits in them, and then the tiers that were added outside."""
    tiers = list(planned)
    for outside in outside_tiers(transcript):
        new = as_planned(outside, resolution)
        by_name = {tier.name: tier for tier in tiers}
        if own := by_name.get(new.name):
            if _takes_edits(own, new, has_children=any(tier.info.parent == own.name for tier in tiers)):
                continue
            new.info = TierInfo(f"{own.name} (edited outside)", outside.speaker)
            repairs.append(f"The outside edits to “{own.name}” do not fit its annotations, and are in “{new.name}”.")
        elif not _fits_under(new, by_name.get(outside.parent or "")):
            new.info = TierInfo(new.name, outside.speaker)
        tiers.append(new)
    return tiers


def _takes_edits(own: PlannedTier, edited: PlannedTier, has_children: bool) -> bool:
    """Put an edited tier's items into the source's own, unless that would break what depends on what."""
    items = _items(own)
    wanted = _items(edited)
    has_same_times = [item.span for item in items] == [item.span for item in wanted]
    if has_same_times or (len(items) == len(wanted) and own.info.relation in SYMBOLIC):
        own.put(item._replace(text=new.text) for item, new in zip(items, wanted, strict=True))
        return True
    if has_children or own.info.relation != "root":
        return False
    rows = {item.span: item.was for item in items}
    own.put(item._replace(was=rows.pop(item.span, None)) for item in wanted)
    return True


def _fits_under(tier: PlannedTier, parent: PlannedTier | None) -> bool:
    if parent is None:
        return False
    spans = {item.span for item in _items(parent)}
    if tier.info.relation == "associated":
        return all(item.span in spans for item in _items(tier))
    around = Stretches(spans)
    return parent.info.relation not in SYMBOLIC and all(around.hold(item.span) for item in _items(tier))


def _items(tier: PlannedTier) -> list[Annotation]:
    return tier.source_items() if tier.items is None else tier.items
