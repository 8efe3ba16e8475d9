"""Merging a file into a review: an export that was edited elsewhere, or another copy of the corrections."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.edits.text import storable
from inspector.backend.corrections.entries import (
    Change,
    Conflict,
    Corrections,
    MergedCopy,
    Outside,
    OutsideTier,
    Snapshot,
)
from inspector.backend.corrections.merge.settle import with_my_sides_kept
from inspector.backend.corrections.merge.three_way import Merger
from inspector.backend.sharing.copies import other_copy
from inspector.backend.sharing.outside_changes import changes_in, differences
from inspector.backend.sharing.returned import returned
from inspector.backend.sharing.work import Work
from inspector.backend.storage.read_source import reading
from inspector.backend.storage.review_file.fit_check import check_fit
from inspector.backend.storage.review_file.history import contains
from inspector.backend.storage.review_file.names import is_journal_name, is_review
from inspector.backend.text.wording import counted, listed
from inspector.backend.transcript.model_scores import consolidated, not_among
from inspector.backend.transcript.tier_names import STATUS


class MergeResult(NamedTuple):
    """A merge that is worked out and not yet made. It suits only the corrections that it was worked out for."""

    path: Path
    change: Change  # to be made with `keep_authors`; empty if the file has nothing new
    changes: tuple[str, ...] = ()  # what was edited there, as in "the text of 2 segments"
    conflicts: tuple[Conflict, ...] = ()  # the new ones
    authors: tuple[str, ...] = ()  # of the corrections in another review file
    is_partial: bool = False  # it is a project's EAF, of which only the added tiers were read

    @property
    def sentence(self) -> str:
        """What the merge did."""
        rest = " The project's own tiers are not merged, and stay in that file." if self.is_partial else ""
        if not self.changes and not self.conflicts:
            return f"{self.path.name} has nothing new to merge.{rest}"
        whose = f", by {listed(self.authors, 3)}" if self.authors else ""
        left = f" {counted(len(self.conflicts), 'conflict')} to settle." if self.conflicts else ""
        return f"Merged from {self.path.name}{whose}: {listed(self.changes, 12) or 'its conflicts'}.{left}{rest}"


def merge_file(work: Work, path: Path, author: str | None = None, encoding: str | None = None) -> MergeResult:
    """Work out a merge. `author` goes on the edits that name none, and `encoding` is that of an export."""
    return reading(path, lambda: _merge(work, path, author, encoding))


def _merge(work: Work, path: Path, author: str | None, encoding: str | None) -> MergeResult:
    merger = Merger(work.transcript)
    author = storable(author or "").strip() or None
    if is_journal_name(path) or is_review(path):
        return _merge_copy(work, merger, path, author)
    return _merge_export(work, merger, path, author, encoding)


def _merge_export(work: Work, merger: Merger, path: Path, author: str | None, encoding: str | None) -> MergeResult:
    file = returned(work, path, author, encoding)
    changes = changes_in(file)
    is_partial = bool(file.now.added_tiers)
    if not changes:
        return MergeResult(path, Change(), is_partial=is_partial)
    base = (file.base.corrections or Snapshot()).corrections()
    _check(work, base, path)
    theirs = merger.translated(file.old, file.new, base)
    new_tiers = [name for name in file.new_note_tiers if name not in (STATUS, *work.transcript.source_note_tiers)]
    theirs.tiers = tuple(dict.fromkeys((*theirs.tiers, *new_tiers)))

    export = work.exported_to(path)
    seen = structs.replace(
        file.now,
        id=export.id if export else "",
        path=work.link_to(path),
        options=file.base.options,
        corrections=Snapshot.of(theirs),
    )
    outside = work.corrections.outside
    exports = (*(each for each in outside.exports if each.path != seen.path), seen)
    kept = (tier for tier in outside.tiers if tier.name not in file.removed_tiers)
    outside = structs.replace(outside, exports=exports, tiers=_by_name([*kept, *file.changed_tiers]))
    return _result(work, merger, path, base, theirs, outside, changes)._replace(is_partial=is_partial)


def _merge_copy(work: Work, merger: Merger, path: Path, author: str | None) -> MergeResult:
    ancestry, base, theirs = other_copy(work, merger, path)
    if contains(work.memory.ancestry, ancestry):
        return MergeResult(path, Change())
    _check(work, base, path)
    if author:
        theirs = _signed(theirs, base, author)
    outside = work.corrections.outside
    copies = [each for each in outside.copies if not contains(ancestry, each.ancestry)]
    copies.append(MergedCopy(work.link_to(path), ancestry, Snapshot.of(theirs)))
    names = {tier.name for tier in outside.tiers}
    tiers = (*outside.tiers, *(tier for tier in theirs.outside.tiers if tier.name not in names))
    outside = structs.replace(outside, copies=tuple(copies), tiers=tiers)
    changes = differences(merger.passages(base), merger.passages(theirs))
    if dismissed := set(theirs.dismissed) - set(base.dismissed):
        changes.append(f"{counted(len(dismissed), 'finding')} dismissed")
    if heard := set(theirs.heard) - set(work.corrections.heard):
        changes.append(f"{counted(len(heard), 'checked stretch', 'checked stretches')} of the random sample")
    scores = not_among(consolidated(theirs.model_scores), work.corrections.model_scores)
    if scores:
        changes.append(f"a model's scores for {counted(sum(len(each.text) for each in scores), 'word')}")
    result = _result(work, merger, path, base, theirs, outside, changes)
    return result._replace(change=replace(result.change, model_scores=scores), authors=_authors(theirs, base))


def _result(
    work: Work, merger: Merger, path: Path, base: Corrections, theirs: Corrections, outside: Outside, changes: list[str]
) -> MergeResult:
    change = replace(merger.merge(base, work.corrections, theirs, path.name), outside=outside)
    known = set(work.corrections.conflicts)
    incoming = set(theirs.conflicts) - set(base.conflicts) - known
    change = with_my_sides_kept(work.transcript, change, [each for each in theirs.conflicts if each in incoming])
    after = work.corrections.copy()
    after.update(change)
    _check(work, after, path)
    return MergeResult(path, change, tuple(changes), tuple(each for each in after.conflicts if each not in known))


def _check(work: Work, corrections: Corrections, path: Path) -> None:
    """Corrections that do not fit would make a review file that cannot be opened again."""
    try:
        check_fit(work.transcript.source, corrections)
    except ValueError as error:
        raise InspectorError(f"{path.name} cannot be merged into {work.name}: {error}. Nothing was changed.") from None


def _signed(theirs: Corrections, base: Corrections, author: str) -> Corrections:
    """Their corrections, with an author on each new one that has none."""
    slots = {
        slot: tuple(
            entry if entry.author or entry in base.slots.get(slot, ()) else structs.replace(entry, author=author)
            for entry in entries
        )
        for slot, entries in theirs.slots.items()
    }
    return replace(theirs, slots=slots)


def _authors(theirs: Corrections, base: Corrections) -> tuple[str, ...]:
    """Who made their new corrections."""
    new = (each for slot, entries in theirs.slots.items() for each in entries if each not in base.slots.get(slot, ()))
    return tuple(dict.fromkeys(entry.author for entry in new if entry.author))


def _by_name(tiers: Iterable[OutsideTier]) -> tuple[OutsideTier, ...]:
    """The last tier of each name."""
    return tuple({tier.name: tier for tier in tiers}.values())
