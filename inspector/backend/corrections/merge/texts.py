"""Merging plain texts, such as notes, word by word."""

from inspector.backend.corrections.entries import Entry
from inspector.backend.corrections.merge.diff import Diff, regions
from inspector.backend.corrections.merge.units import Unit, text_of, units_of


def merged_text(base: str, mine: str, theirs: str) -> str | None:
    """The text with both sides' edits, or None if they have changed the same words differently."""
    if theirs in (base, mine):
        return mine
    if mine == base:
        return theirs
    if not mine or not theirs:
        return None
    old, my_units, their_units = (units_of([Entry(text)]) for text in (base, mine, theirs))
    merged: list[Unit] = []
    for region in regions(len(old), Diff(old, my_units), Diff(old, their_units)):
        my_part = my_units[region.mine.start : region.mine.stop]
        their_part = their_units[region.theirs.start : region.theirs.stop]
        if region.is_my_edit and region.is_their_edit and text_of(my_part) != text_of(their_part):
            return None
        merged += their_part if region.is_their_edit else my_part
    return text_of(merged)
