"""Journal lines that leave out what an earlier line of the same journal has said.

A change assigns whole slots, and a slot may hold 10,000 words. Only its first line in a journal has them all. Patches
are made as a line is written and worked in as it is read, so nothing else meets one.
"""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace
from rapidfuzz.distance import Postfix, Prefix

from inspector.backend.corrections.entries import Entries, Entry
from inspector.backend.storage.review_file.schema import Correction, JournalLine, Kept, Patch

Journalled = dict[int, Entries | None]  # what the latest line about each slot made of it
Items = TypeVar("Items", str, tuple)  # type: ignore[type-arg]

_WORTH_A_PATCH = 1000  # characters; a shorter slot is written whole, for people to read


def shortened(line: JournalLine, earlier: Journalled) -> JournalLine:
    """The line with patches in place of its long slots that earlier lines hold."""
    whole = []
    patches = []
    for each in line.corrections:
        old = earlier.get(each.slot)
        if old and each.becomes and _length(each.becomes) >= _WORTH_A_PATCH:
            patches.append(_patch(each.slot, old, each.becomes))
        else:
            whole.append(each)
    return replace(line, corrections=tuple(whole), patches=tuple(patches))


def in_full(lines: Sequence[JournalLine]) -> list[JournalLine]:
    """All the lines of a journal, with their patches worked in after their other corrections."""
    earlier: Journalled = {}
    found = []
    for line in lines:
        patched = (Correction.of(each.slot, _patched(earlier.get(each.slot), each)) for each in line.patches)
        found.append(replace(line, corrections=(*line.corrections, *patched), patches=()))
        earlier.update(found[-1].change().slots)
    return found


def _length(entries: Entries) -> int:
    return sum(len(entry.text) + sum(len(note) for _, note in entry.notes) for entry in entries)


def _patch(slot: int, old: Entries, new: Entries) -> Patch:
    segments, between = _difference(old, new)
    if len(between) != 1 or len(old) != len(new):
        return Patch(slot, segments, between)
    before = old[segments[0]]
    entry = between[0]
    text, new_text = _difference(before.text, entry.text)
    words, new_words = _difference(before.words, entry.words)
    notes = {tier: _difference(before.note(tier), note) for tier, note in entry.notes}
    new_notes = tuple((tier, note) for tier, (_, note) in notes.items())
    rest = replace(entry, text=new_text, words=new_words, notes=new_notes)
    return Patch(slot, segments, (rest,), text, words, tuple(kept for kept, _ in notes.values()))


def _patched(old: Entries | None, patch: Patch) -> Entries:
    if not old:
        raise ValueError("a line patches a segment that no earlier line has")
    if patch.text is None:
        return _put_between(old, patch.segments, patch.between)
    (before,) = old[patch.segments[0] : len(old) - patch.segments[1]]
    (rest,) = patch.between
    return _put_between(old, patch.segments, (_patched_entry(before, rest, patch.text, patch),))


def _patched_entry(before: Entry, rest: Entry, text: Kept, patch: Patch) -> Entry:
    notes = zip(rest.notes, patch.notes, strict=True)
    return replace(
        rest,
        text=_put_between(before.text, text, rest.text),
        words=_put_between(before.words, patch.words, rest.words),
        notes=tuple((tier, _put_between(before.note(tier), kept, note)) for (tier, note), kept in notes),
    )


def _difference(old: Items, new: Items) -> tuple[Kept, Items]:
    """How many items stay at the start and at the end, and the new ones between."""
    if isinstance(old, str):
        start = Prefix.similarity(old, new)
        end = Postfix.similarity(old[start:], new[start:])
    else:  # rapidfuzz would compare only their hashes
        start = _shared_start(old, new)
        end = _shared_start(old[start:][::-1], new[start:][::-1])
    return (start, end), new[start : len(new) - end]


def _shared_start(old: Sequence[object], new: Sequence[object]) -> int:
    differing = (at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))


def _put_between(old: Items, kept: Kept, between: Items) -> Items:
    start, end = kept
    if start + end > len(old):
        raise ValueError("a line keeps more of a segment than there is")
    return old[:start] + between + old[len(old) - end :]
