"""Recording who made each correction."""

from dataclasses import replace

from msgspec import structs

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Change, Entries, Entry


def signed(change: Change, before: Corrected, author: str | None) -> Change:
    """The change with this author on each entry that differs from what the transcript held before.

    A change assigns whole slots, so it also carries entries that it leaves alone. Those keep their author.
    """
    slots: dict[int, Entries | None] = {}
    for slot, entries in change.slots.items():
        if not entries:
            slots[slot] = entries
            continue
        held = (before.segments.entry[row] for row in before.rows_in(slot))
        unchanged = {_by(entry, None): entry for entry in held if entry}
        slots[slot] = tuple(unchanged.get(_by(entry, None)) or _by(entry, author) for entry in entries)
    return replace(change, slots=slots)


def _by(entry: Entry, author: str | None) -> Entry:
    return structs.replace(entry, author=author)
