"""Speakers, the marks checked and doubtful, and tiers of notes."""

from collections.abc import Callable, Iterable

import numpy as np
from msgspec.structs import replace

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import STATUSES, Corrected
from inspector.backend.corrections.edits.text import storable
from inspector.backend.corrections.entries import Change, Entry, Status
from inspector.backend.corrections.notes import as_notes
from inspector.backend.transcript.tiers import NO_ROW

# The tiers that an export writes itself. With a second one of such a name, it would be read back wrongly.
RESERVED_TIER_NAMES = ("utterances", "words", "tokens", "confidence", "original", "status")


def set_status(transcript: Corrected, rows: Iterable[int], status: Status | None) -> Change:
    """Mark segments as checked or doubtful or, with None, clear their marks."""
    return _each(transcript, rows, lambda entry: replace(entry, status=status))


def set_speaker(transcript: Corrected, rows: Iterable[int], name: str | None) -> Change:
    """Give segments to a speaker or, with no name, to nobody."""
    name = _name(name or "") or None
    return _each(transcript, rows, lambda entry: replace(entry, speaker=name))


def rename_speaker(transcript: Corrected, old: str | None, new: str) -> Change:
    """Rename a speaker everywhere. None stands for the segments that have none. A name in use merges the two."""
    number = NO_ROW if old is None else transcript.speakers.index(old)
    return set_speaker(transcript, np.flatnonzero(transcript.segments.speaker == number).tolist(), new)


def set_note(transcript: Corrected, row: int, tier: str, text: str) -> Change:
    """Set or clear a segment's text on a tier of notes, be it the source's or the user's own."""
    return _each(transcript, [row], lambda entry: _with_notes(entry, {tier: storable(text).strip()}))


def type_note(transcript: Corrected, row: int, tier: str, text: str) -> Change:
    """As `set_note`, on a tier that is made when it gets its first text."""
    if tier in transcript.note_tiers or not text.strip():
        return set_note(transcript, row, tier, text)
    return add_tier(transcript, tier).then(set_note(transcript, row, tier, text))


def is_reserved(tier: str) -> bool:
    """Whether an export writes a tier of this name itself."""
    without_speaker = tier.rpartition(" - ")[2].partition("@")[0]  # as in "Ana - words" and "words@Ana"
    return without_speaker.lower() in RESERVED_TIER_NAMES


def add_tier(transcript: Corrected, name: str) -> Change:
    """Add an empty tier of notes."""
    return Change(tiers=(*transcript.own_tiers, _free_name(transcript, name)))


def rename_tier(transcript: Corrected, old: str, new: str) -> Change:
    """Rename one of the user's own tiers."""
    if _name(new) == old:
        return Change()
    _refuse_source_tier(transcript, old)
    new = _free_name(transcript, new)

    def moved(entry: Entry) -> Entry:
        return _with_notes(entry, {old: "", new: entry.note(old)})

    tiers = tuple(new if each == old else each for each in transcript.own_tiers)
    return _each(transcript, _rows_with_note(transcript, old), moved).then(Change(tiers=tiers))


def remove_tier(transcript: Corrected, name: str) -> Change:
    """Remove one of the user's own tiers, with all its notes."""
    _refuse_source_tier(transcript, name)
    emptied = _each(transcript, _rows_with_note(transcript, name), lambda entry: _with_notes(entry, {name: ""}))
    return emptied.then(Change(tiers=tuple(each for each in transcript.own_tiers if each != name)))


def next_with(transcript: Corrected, status: Status | None, row: int) -> int | None:
    """The first segment after this one that has this mark, going round at the end."""
    rows = np.flatnonzero(transcript.segments.status == STATUSES.index(status))
    if not len(rows):
        return None
    return int(rows[rows.searchsorted(row, "right") % len(rows)])


def _each(transcript: Corrected, rows: Iterable[int], change: Callable[[Entry], Entry]) -> Change:
    return transcript.revised({row: change(transcript.stored_entry(row)) for row in rows})


def _with_notes(entry: Entry, texts: dict[str, str]) -> Entry:
    return replace(entry, notes=as_notes(dict(entry.notes) | texts))


def _rows_with_note(transcript: Corrected, own_tier: str) -> list[int]:
    return [row for row, entry in enumerate(transcript.segments.entry) if entry and entry.note(own_tier)]


def _name(text: str) -> str:
    return " ".join(storable(text).split())


def _refuse_source_tier(transcript: Corrected, name: str) -> None:
    if name in transcript.source_note_tiers:
        raise InspectorError(
            f"The tier “{name}” belongs to {transcript.source.path.name}. You can type in it, but not rename or "
            "remove it."
        )


def _free_name(transcript: Corrected, text: str) -> str:
    name = _name(text)
    if not name:
        raise InspectorError("A tier needs a name.")
    if name in transcript.note_tiers:
        raise InspectorError(f"There is already a tier named “{name}”. Choose another name.")
    if is_reserved(name):
        raise InspectorError(f"In an export there is already a tier named “{name}”. Choose another name.")
    return name
