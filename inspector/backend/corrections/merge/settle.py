"""Settling a conflict, by keeping my side of it or theirs. These are edits like any other."""

from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.marks import set_note
from inspector.backend.corrections.edits.text import retype
from inspector.backend.corrections.entries import Change, Conflict
from inspector.backend.corrections.merge.conflicts import shown, with_new
from inspector.backend.corrections.merge.linking import links
from inspector.backend.corrections.merge.passages import Passage
from inspector.backend.corrections.merge.three_way import merge_passages
from inspector.backend.transcript.tiers import rows_under

_MARGIN = 3  # segments on each side, into which a conflict's words may have been joined since


def keep_mine(transcript: Corrected, conflict: Conflict) -> Change:
    """Leave the transcript as it is, and forget their side."""
    return Change(conflicts=tuple(each for each in transcript.conflicts if each != conflict))


def keep_theirs(transcript: Corrected, conflict: Conflict) -> Change:
    """Put their side in the place of mine. The segments get their author, so make this edit with `keep_authors`."""
    if conflict.slots is None:
        change = _their_text(transcript, conflict)
    else:
        mine = [
            Passage(transcript.full_entry(row), transcript.slot(row)) for row in _around(transcript, conflict.slots)
        ]
        base = [Passage(entry) for entry in conflict.my_segments]
        is_text = conflict.kind == "text"
        slot = None if base else conflict.slots[0]
        theirs = [Passage(replace(entry, author=conflict.author), slot, is_text) for entry in conflict.their_segments]
        change, _ = merge_passages(transcript, base, mine, theirs, theirs_win=True)
        if is_text and not theirs:  # even what has been typed there since
            change = transcript.revised(dict.fromkeys(rows_of(transcript, conflict)))
    used = [*(tier for entry in conflict.their_segments for tier, _ in entry.notes), *filter(None, [conflict.tier])]
    missing = dict.fromkeys(tier for tier in used if tier not in transcript.note_tiers)
    return change.then(Change(tiers=(*transcript.own_tiers, *missing))).then(keep_mine(transcript, conflict))


def with_my_sides_kept(before: Corrected, merge: Change, incoming: Iterable[Conflict]) -> Change:
    """A merge, in which the conflicts that the other copy has with our own text are turned round.

    There, their side is in the transcript and ours in the conflict. Here ours must stay.
    """
    ours = [conflict for conflict in incoming if _is_against(before, conflict)]
    if not ours:
        return merge
    transcript, _ = applied(before, merge)
    for conflict in ours:
        change = keep_theirs(transcript, conflict)
        change = change.then(Change(conflicts=with_new(change.conflicts or (), [_turned(conflict)], set())))
        transcript, _ = applied(transcript, change)
        merge = merge.then(change)
    return merge


def _is_against(transcript: Corrected, conflict: Conflict) -> bool:
    """Whether the side that a conflict calls theirs is what this transcript has."""
    if conflict.slots is None:
        return False
    rows = sorted({*rows_of(transcript, conflict), *rows_of(transcript, _turned(conflict))})
    return shown(conflict.kind, conflict.tier, [transcript.full_entry(row) for row in rows]) == conflict.theirs


def _turned(conflict: Conflict) -> Conflict:
    return replace(
        conflict,
        mine=conflict.theirs,
        theirs=conflict.mine,
        my_segments=conflict.their_segments,
        their_segments=conflict.my_segments,
        author=next((entry.author for entry in conflict.my_segments if entry.author), None),
    )


def rows_of(transcript: Corrected, conflict: Conflict) -> list[int]:
    """The segments that a conflict is about now. There are none where we have deleted what they have changed."""
    if conflict.slots is None:
        segments = transcript.segments
        rows = np.flatnonzero((segments.start < conflict.end_us) & (segments.end > conflict.start_us)).tolist()
        rows = [row for row in rows if transcript.recording(row) == conflict.recording]
        return [row for row in rows if conflict.speaker in (None, transcript.speaker(row))]
    near = _around(transcript, conflict.slots)
    return sorted({near[at] for _, at in links(conflict.my_segments, [transcript.full_entry(row) for row in near])})


def _around(transcript: Corrected, slots: tuple[int, int]) -> range:
    """The segments in these slots and a few more, so that each slot is there whole."""
    column = transcript.segments.slot
    if not len(column):
        return range(0)
    rows = rows_under(column, *slots)
    first = max(rows.start - _MARGIN, 0)
    last = min(rows.stop + _MARGIN, len(column)) - 1
    return rows_under(column, int(column[first]), int(column[last]))


def _their_text(transcript: Corrected, conflict: Conflict) -> Change:
    """For a conflict that holds only the two texts."""
    rows = rows_of(transcript, conflict)
    if len(rows) != 1:
        raise InspectorError(f"There is no single segment left for “{conflict.theirs}”. Type it where it belongs.")
    if conflict.tier:
        return set_note(transcript, rows[0], conflict.tier, conflict.theirs)
    return retype(transcript, rows[0], conflict.theirs)
