"""Speakers, the marks checked and doubtful, and the user's own tiers."""

from collections.abc import Callable, Iterable

import numpy as np
from msgspec.structs import replace

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.text import storable
from inspector.backend.corrections.entries import Change, Entry, Status
from inspector.backend.transcript.tiers import NO_ROW


def set_status(transcript: Corrected, rows: Iterable[int], status: Status | None) -> Change:
    return _each(transcript, rows, lambda entry: replace(entry, status=status))


def set_speaker(transcript: Corrected, rows: Iterable[int], name: str | None) -> Change:
    name = _name(name or "") or None
    return _each(transcript, rows, lambda entry: replace(entry, speaker=name))


def rename_speaker(transcript: Corrected, old: str | None, new: str) -> Change:
    """With None, it names all the segments that have no speaker. A name in use merges the two speakers."""
    number = NO_ROW if old is None else transcript.speakers.index(old)
    return set_speaker(transcript, np.flatnonzero(transcript.segments.speaker == number).tolist(), new)


def set_note(transcript: Corrected, row: int, tier: str, text: str) -> Change:
    return _each(transcript, [row], lambda entry: _with_notes(entry, {tier: storable(text).strip()}))


def add_tier(transcript: Corrected, name: str) -> Change:
    return Change(tiers=(*transcript.own_tiers, _free_name(transcript, name)))


def rename_tier(transcript: Corrected, old: str, new: str) -> Change:
    if _name(new) == old:
        return Change()
    new = _free_name(transcript, new)
    moved = _each(
        transcript, _noted(transcript, old), lambda entry: _with_notes(entry, {old: "", new: entry.note(old)})
    )
    return moved.then(Change(tiers=tuple(new if each == old else each for each in transcript.own_tiers)))


def remove_tier(transcript: Corrected, name: str) -> Change:
    emptied = _each(transcript, _noted(transcript, name), lambda entry: _with_notes(entry, {name: ""}))
    return emptied.then(Change(tiers=tuple(each for each in transcript.own_tiers if each != name)))


def next_unchecked(transcript: Corrected, row: int) -> int | None:
    """The first segment after this one that has no mark, going round at the end."""
    rows = np.flatnonzero(transcript.segments.status == 0)
    return int(rows[rows.searchsorted(row, "right") % len(rows)]) if len(rows) else None


def _each(transcript: Corrected, rows: Iterable[int], change: Callable[[Entry], Entry]) -> Change:
    return transcript.revised({row: change(transcript.stored_entry(row)) for row in rows})


def _with_notes(entry: Entry, notes: dict[str, str]) -> Entry:
    return replace(entry, notes=tuple(sorted(each for each in (dict(entry.notes) | notes).items() if each[1])))


def _noted(transcript: Corrected, tier: str) -> list[int]:
    return [row for row, entry in enumerate(transcript.segments.entry) if entry and entry.note(tier)]


def _name(text: str) -> str:
    return " ".join(storable(text).split())


def _free_name(transcript: Corrected, text: str) -> str:
    name = _name(text)
    # An export with a second tier of one of these names would be read back wrongly.
    if not name or name in transcript.own_tiers or name.lower().rpartition(" - ")[2] in ("utterances", "words"):
        raise InspectorError(f"There is already a tier named “{name}”. Choose another name.")
    return name
