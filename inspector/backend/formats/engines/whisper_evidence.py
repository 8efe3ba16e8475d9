"""Which Whisper layout a dump's ids belong to, from the strongest evidence that it holds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.tokenizer.whisper_layouts import ENGLISH, LAYOUTS, MULTILINGUAL, STEP_S, V3, Layout
from inspector.backend.transcript.build.draft import Draft

_BY_TIME_ZERO = {layout.timestamp_begin: layout for layout in LAYOUTS}


class Evidence(NamedTuple):
    layout: Layout
    reason: str
    certain: bool = True


NO_EVIDENCE = Evidence(MULTILINGUAL, "nothing in the file points to another Whisper model", certain=False)


def from_size(size: int | None) -> Evidence | None:
    found = (Evidence(each, f"the file states a vocabulary of {size}") for each in LAYOUTS if each.size == size)
    return next(found, None)


def from_time_zero(id: int | None, reason: str, certain: bool = True) -> Evidence | None:
    return Evidence(_BY_TIME_ZERO[id], reason, certain) if id in _BY_TIME_ZERO else None


def from_prefix(ids: NDArray[np.int64]) -> Evidence | None:
    """The start sequence, which a prompt may precede."""
    head = ids[:512].tolist()
    for layout in LAYOUTS:
        if head[:1] == [layout.sot_prev] and layout.sot in head:
            return Evidence(layout, f"its prompt starts with id {head[0]}")
    if head[:1] == [ENGLISH.sot] and head[1:2] not in ([], [ENGLISH.sot]):
        return Evidence(ENGLISH, f"it starts with id {ENGLISH.sot}")
    if len(head) < 4 or head[0] != MULTILINGUAL.sot:
        return None
    task, following = head[2:4]
    reason = f"its start sequence is {' '.join(map(str, head[:4]))}"
    if task == V3.tasks[1]:
        return Evidence(V3, reason)
    if task == MULTILINGUAL.tasks[0] or following == MULTILINGUAL.no_timestamps:
        return Evidence(MULTILINGUAL, reason)
    # 50359 50364 is "transcribe, 0.00" before v3 and "translate, no timestamps" in it.
    if following == V3.no_timestamps:
        return Evidence(MULTILINGUAL if (ids > following).any() else V3, reason)
    return None


def from_closing_times(draft: Draft) -> Evidence | None:
    """A segment without word timing ends exactly where its closing token says."""
    if len(draft.words) or not draft.windows:
        return None
    ids = draft.token_ids()
    last = draft.tokens.edges(len(draft.segments))[1:] - 1
    offsets = np.array([*(window.start for window in draft.windows), None], float)[draft.segments.parent]
    with np.errstate(over="ignore", invalid="ignore"):  # an absurd time is refused later
        zeros = ids[last] - np.rint((draft.segments.end - offsets) / STEP_S)
    votes = {zero: int((zeros[ids[last] >= ENGLISH.timestamp_begin] == zero).sum()) for zero in _BY_TIME_ZERO}
    best = max(votes, key=votes.__getitem__)
    agreed = votes[best] * 2 > len(draft.segments)
    return from_time_zero(best, f"its segments' ends put time 0.00 at id {best}") if agreed else None


def from_timestamps(ids: NDArray[np.int64]) -> Evidence | None:
    """Windows usually open at 0.00. Mistaking v3 for the older layout costs only 20 ms."""
    times = ids[ids >= ENGLISH.timestamp_begin]
    lowest = int(times.min()) if len(times) else None
    return from_time_zero(lowest, "the file's timestamps are numbered as in that model", certain=False)
