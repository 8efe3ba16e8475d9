"""The two sides of a conflict as they are shown, with their differences marked."""

from typing import NamedTuple

from rapidfuzz.distance import Indel

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.text import UNIT
from inspector.backend.corrections.entries import Conflict
from inspector.backend.corrections.merge.conflicts import shown
from inspector.backend.corrections.merge.settle import rows_of
from inspector.backend.text.characters import Span
from inspector.backend.transcript.selection import SEGMENTS, WORDS, Selection


class Side(NamedTuple):
    """One side's text, which is empty where that side has deleted it."""

    text: str
    marked: list[Span]  # the words that the other side does not have there


def sides_of(transcript: Corrected, conflict: Conflict) -> tuple[Side, Side]:
    """Mine as it is now, which may have been typed in since the merge, and theirs."""
    entries = [transcript.full_entry(row) for row in rows_of(transcript, conflict)]
    mine = shown(conflict.kind, conflict.tier, entries)
    my_units = list(UNIT.finditer(mine))
    their_units = list(UNIT.finditer(conflict.theirs))
    my_marks = []
    their_marks = []
    for step in Indel.opcodes([unit[0] for unit in my_units], [unit[0] for unit in their_units]):
        if step.tag == "delete":
            my_marks.append((my_units[step.src_start].start(), my_units[step.src_end - 1].end()))
        elif step.tag == "insert":
            their_marks.append((their_units[step.dest_start].start(), their_units[step.dest_end - 1].end()))
    return Side(mine, my_marks), Side(conflict.theirs, their_marks)


def disputed(transcript: Corrected, conflict: Conflict) -> Selection | None:
    """The words that differ or, failing that, the segments. There are none where we have deleted them."""
    rows = rows_of(transcript, conflict)
    if not rows:
        return None
    if conflict.kind == "text" and conflict.tier is None and len(rows) == 1:
        mine, _ = sides_of(transcript, conflict)
        spans = zip(transcript.words_of(rows[0]), transcript.word_spans(rows[0]), strict=True)
        words = [word for word, (start, end) in spans if any(start < stop and at < end for at, stop in mine.marked)]
        if words:
            return Selection(WORDS, words[0], words[-1])
    return Selection(SEGMENTS, rows[0], rows[-1])
