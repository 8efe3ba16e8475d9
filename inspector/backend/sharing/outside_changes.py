"""Which exports have been changed elsewhere, and how. A file's content decides, and never its date."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import digest_of
from inspector.backend.corrections.entries import Entry
from inspector.backend.corrections.merge.linking import groups
from inspector.backend.corrections.merge.passages import Passage, is_timed
from inspector.backend.sharing.returned import Returned, returned
from inspector.backend.sharing.work import Work
from inspector.backend.text.wording import clock, counted, listed
from inspector.backend.transcript.tier_names import STATUS
from inspector.backend.transcript.tiers import SECOND

_KINDS = (
    "the text of {}",
    "the times of {}",
    "the speaker of {}",
    "the notes of {}",
    "the mark of {}",
    "{} split or joined",
    "{} added",
    "{} deleted",
)
_TEXT, _TIMES, _SPEAKER, _NOTES, _MARK, _RECUT, _ADDED, _DELETED = _KINDS


class OutsideChange(NamedTuple):
    """An export with changes that are not merged."""

    path: Path
    sentence: str
    can_merge: bool = True  # otherwise it is damaged, or another file has taken its place


def changed_exports(work: Work) -> list[OutsideChange]:
    """The remembered exports that have changes. One whose bytes are as they were is not parsed."""
    return [change for path in work.shared_files() if (change := unmerged_changes(work, path))]


def unmerged_changes(work: Work, path: Path) -> OutsideChange | None:
    """The outside changes that exporting to a path would overwrite. Of a stranger's file there are none to name."""
    last = work.last_seen_at(path)
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file can raise)
        return None
    try:
        if last and digest_of(path) == last.sha256:
            return None
        changes = changes_in(returned(work, path))
    except InspectorError as error:
        return OutsideChange(path, f"{path.name} has changed, and cannot be merged. {error}", False) if last else None
    return OutsideChange(path, f"{path.name} was changed elsewhere: {listed(changes, 12)}.") if changes else None


def changes_in(file: Returned) -> list[str]:
    """A phrase for each kind of change to an export."""
    phrases = differences(file.old, file.new)
    if file.overruled:
        places = listed((clock((each.start_us or 0) / SECOND) for each in file.overruled), 3)
        phrases.append(f"the tier of words at {places} (which disagrees with the utterance, and is left out)")
    added = [name for name in file.new_note_tiers if name != STATUS]
    added += [tier.name for tier in file.changed_tiers if tier.name not in file.base.other_tiers]
    changed = [tier.name for tier in file.changed_tiers if tier.name in file.base.other_tiers]
    for names, what in ((added, "added"), (changed, "edited"), (file.removed_tiers, "removed")):
        if names:
            phrases.append(f"the {'tiers' if names[1:] else 'tier'} {listed(f'“{name}”' for name in names)} {what}")
    return phrases


def differences(old: list[Passage], new: list[Passage]) -> list[str]:
    """A phrase for each way in which segments differ, such as "the text of 2 segments"."""
    before = [each.entry for each in old]
    after = [each.entry for each in new]
    counts = Counter[str]()
    for group in groups(before, [], after):
        if len(group.base) == len(group.theirs) == 1:
            counts.update(_kinds(before[group.base[0]], after[group.theirs[0]]))
        elif group.base:
            counts[_RECUT if group.theirs else _DELETED] += len(group.base)
        else:
            counts[_ADDED] += len(group.theirs)
    return [kind.format(counted(counts[kind], "segment")) for kind in _KINDS if counts[kind]]


def _kinds(old: Entry, new: Entry) -> Iterator[str]:
    if old.text != new.text:
        yield _TEXT
    if (old.start_us, old.end_us) != (new.start_us, new.end_us) or _is_retimed(old, new):
        yield _TIMES
    if old.speaker != new.speaker:
        yield _SPEAKER
    if old.notes != new.notes:
        yield _NOTES
    if old.status != new.status:
        yield _MARK


def _is_retimed(old: Entry, new: Entry) -> bool:
    if old.words == new.words:
        return False
    spans = {(word.start_us, word.end_us) for word in old.words}
    moved = [word for word in new.words if is_timed(word) and (word.start_us, word.end_us) not in spans]
    if old.text == new.text:
        return bool(moved)
    texts = {word.text for word in old.words}  # a word that was typed has new times as a matter of course
    return any(word.timing == "edited" and word.text in texts for word in moved)
