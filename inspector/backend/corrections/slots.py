"""Slots: the places where corrections are kept, numbered after the recogniser's segments.

Rows shift with every split and merge, but the recogniser's segments never do. Each has a slot, and so has each gap
around them, for segments that the user inserts:

    slot    0     1           2     3           4
    holds   gap   segment 0   gap   segment 1   gap
"""

from typing import TypeVar

import numpy as np

from inspector.backend.transcript.tiers import Indexes, Mask

Numbers = TypeVar("Numbers", int, Indexes)  # one, or a column of them


def slot_of(segment: Numbers) -> Numbers:
    """The slot of one of the recogniser's segments."""
    return 2 * segment + 1


def gap_before(segment: int) -> int:
    """The slot before one of the recogniser's segments. Given their number, it is the slot after the last."""
    return 2 * segment


def segment_of(slot: Numbers) -> Numbers:
    """The recogniser's segment that a slot stands for or, for a gap, the one after it."""
    return slot // 2


def segment_up_to(slot: int) -> int:
    """The recogniser's segment that a slot stands for or, for a gap, the one before it."""
    return (slot - 1) // 2


def segments_between(first_slot: int, last_slot: int) -> range:
    """The recogniser's segments that have these two slots or one between them."""
    return range(segment_of(first_slot), segment_up_to(last_slot) + 1)


def is_gap(slot: int) -> bool:
    """Whether a slot lies between the recogniser's segments."""
    return slot % 2 == 0


def are_gaps(slots: Indexes) -> Mask:
    """`is_gap` for a column of slots."""
    return np.equal(slots % 2, 0)
