"""Merging whole transcripts."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Change, Conflict, Corrections
from inspector.backend.corrections.merge.conflicts import with_new
from inspector.backend.corrections.merge.linking import groups
from inspector.backend.corrections.merge.passages import Passage, passages, plain_entries
from inspector.backend.corrections.merge.placing import Replacement, placed

T = TypeVar("T", bound=Hashable)


class Merger:
    """Merges sets of corrections to one original."""

    def __init__(self, transcript: Corrected) -> None:
        self._transcript = transcript
        self._plain = plain_entries(transcript.source)

    def passages(self, corrections: Corrections) -> list[Passage]:
        """The segments that stand after some corrections."""
        return passages(self._plain, corrections)

    def merge(self, base: Corrections, mine: Corrections, theirs: Corrections, came_from: str | None = None) -> Change:
        """The change that brings into my corrections what theirs have changed since the base."""
        old, own, other = (self.passages(each) for each in (base, mine, theirs))
        change, found = merge_passages(self._transcript, old, own, other)
        found = [replace(conflict, came_from=came_from) for conflict in found]
        standing = _merged_items(base.conflicts, mine.conflicts, theirs.conflicts)
        withdrawn = {each.entry.text for each in old} - {each.entry.text for each in other}
        conflicts = with_new(standing, found, withdrawn)
        tiers = _merged_items(base.tiers, mine.tiers, theirs.tiers)
        dismissed = _merged_items(base.dismissed, mine.dismissed, theirs.dismissed)
        tiers = self._with_tiers_in_use(tiers, mine, change)
        heard = _merged_items((), mine.heard, theirs.heard)  # what either has heard stays heard
        lists = Change(tiers=tiers, dismissed=dismissed, conflicts=conflicts, heard=heard)
        return mine.without_unchanged(change.then(lists))

    def translated(self, old: list[Passage], new: list[Passage], onto: Corrections) -> Corrections:
        """Corrections with the edits that turn `old` into `new`, which are segments of some other file.

        Whatever else tells `old` from our own segments, such as an export's repairs, is no edit and stays as it is.
        """
        change, _ = merge_passages(self._transcript, old, self.passages(onto), new, theirs_win=True)
        result = onto.copy()
        result.update(change.then(Change(tiers=self._with_tiers_in_use(onto.tiers, onto, change))))
        return result

    def _with_tiers_in_use(self, tiers: tuple[str, ...], before: Corrections, change: Change) -> tuple[str, ...]:
        slots = before.slots | change.slots
        used = (tier for entries in slots.values() for entry in entries or () for tier, _ in entry.notes)
        own = (tier for tier in used if tier not in self._transcript.source_note_tiers)
        return tuple(dict.fromkeys((*tiers, *own)))


def merge_passages(
    transcript: Corrected, base: list[Passage], mine: list[Passage], theirs: list[Passage], theirs_win: bool = False
) -> tuple[Change, list[Conflict]]:
    """The change to my segments, and the conflicts in which they stay as they are."""
    from inspector.backend.corrections.merge.stretch import Stretch

    replacements = []
    conflicts = []
    follows = -1
    for group in groups(*([each.entry for each in side] for side in (base, mine, theirs))):
        own = [mine[at] for at in group.mine]
        stretch = Stretch([base[at] for at in group.base], own, [theirs[at] for at in group.theirs], theirs_win)
        conflicts += stretch.conflicts
        if stretch.passages != own:
            replacements.append(Replacement(group.mine, stretch.passages, follows))
        if group.mine and group.theirs:
            follows = group.mine[-1]
    return Change(placed(transcript, mine, replacements)), conflicts


def _merged_items(base: Sequence[T], mine: Sequence[T], theirs: Sequence[T]) -> tuple[T, ...]:
    """Mine, without those that they have removed and with those that they have added."""
    old = set(base)
    removed = old - set(theirs)
    kept = (item for item in mine if item not in removed)
    return tuple(dict.fromkeys((*kept, *(item for item in theirs if item not in old))))
