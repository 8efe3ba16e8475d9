"""What ELAN's tab-delimited export no longer says about its tiers, recovered from their annotations."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from inspector.backend.base.limits import MAX_TIERS, check_count
from inspector.backend.formats.exchange.source_tier import Item, SourceTier
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.missing_times import spoken_seconds
from inspector.backend.transcript.tier_names import tier_name
from inspector.backend.transcript.tiers import TierInfo


class Owner(NamedTuple):
    """The tier and participant of an annotation."""

    tier: str
    participant: str | None = None


Annotations = dict[Owner, list[Item]]


def with_ends(annotations: Annotations) -> Annotations:
    """Each tier's items in order of time. One that has no end lasts as long as its text takes, or up to the next."""
    found = {}
    for owner, items in annotations.items():
        items = sorted(items, key=lambda item: item.start or 0)
        for at, item in enumerate(items):
            if item.end is None:
                start = item.start or 0
                end = start + spoken_seconds(item.text)
                following = items[at + 1].start if at + 1 < len(items) else None
                items[at] = Item(item.text, start, min(end, following or end), estimated=True)
        found[owner] = items
    return found


def without_repeats(annotations: Annotations, warnings: list[str]) -> Annotations:
    """Undo ELAN's option to repeat an annotation on the row of each one that it spans."""
    found = dict(annotations)
    for owner, items in annotations.items():
        repeats = sum(_continues(before, item) for before, item in pairwise(items))
        if len(annotations) == 1 or 2 * repeats < len(items):
            continue
        joined = items[:1]
        for item in items[1:]:
            if _continues(joined[-1], item):
                joined[-1] = joined[-1]._replace(end=max(joined[-1].end or 0, item.end or 0))
            else:
                joined.append(item)
        found[owner] = joined
        warnings.append(f"In “{owner.tier}”, a text that is repeated from row to row is read once.")
    return found


def _continues(before: Item, item: Item) -> bool:
    return item.text == before.text and before.end is not None and (item.start or 0) <= before.end


def described(source: SourceFile, annotations: Annotations) -> list[SourceTier]:
    """The tiers. One whose every annotation has the times of one on an earlier tier is taken to depend on that."""
    check_count(len(annotations), "tiers", source.name, MAX_TIERS)
    uses = Counter(owner.tier for owner in annotations)
    tiers = []
    roots: dict[tuple[str | None, float | None, float | None], str] = {}  # by participant and times
    for owner, items in annotations.items():
        name = tier_name(owner.participant or "", owner.tier) if uses[owner.tier] > 1 else owner.tier
        places = [(owner.participant, item.start, item.end) for item in items]
        parents = {roots.get(place) for place in places}
        if len(parents) == 1 and None not in parents and len(set(places)) == len(places):
            info = TierInfo(name, owner.participant, parents.pop(), "associated")
            tiers.append(SourceTier(info, items, aligned=False))
        else:
            tiers.append(SourceTier(TierInfo(name, owner.participant), items))
            for place in places:
                roots.setdefault(place, name)
    return tiers
