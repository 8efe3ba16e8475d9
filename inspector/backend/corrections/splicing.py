"""Putting new rows in the place of old ones in a tier's columns."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from inspector.backend.transcript.tiers import Tier

T = TypeVar("T", bound=Tier)
Columns = dict[str, NDArray[Any]]


class Cut(NamedTuple):
    """Rows of a tier that go, and the new rows that come in their place. Either may be none."""

    start: int
    stop: int
    new_start: int
    new_stop: int

    @property
    def growth(self) -> int:
        """How many more rows come than go."""
        return (self.new_stop - self.new_start) - (self.stop - self.start)


def cuts_at(starts: NDArray[Any], stops: NDArray[Any], new_edges: NDArray[Any]) -> list[Cut]:
    """A cut for each start and stop, which takes the new rows between two neighbouring edges."""
    return list(map(Cut, starts.tolist(), stops.tolist(), new_edges[:-1].tolist(), new_edges[1:].tolist()))


def rows_spanned(cuts: list[Cut]) -> tuple[range, range]:
    """The rows from the first cut to the last, before they are made and after."""
    start = cuts[0].start
    stop = cuts[-1].stop
    return range(start, stop), range(start, stop + sum(cut.growth for cut in cuts))


def spliced(
    tier: T, new: Columns, new_labels: list[str], cuts: list[Cut], shifts: dict[str, list[int]] | None = None
) -> T:
    """The tier with the cuts made.

    `shifts` is for a column that holds rows of another tier. It gives what to add to that column after each cut.
    """
    changes: dict[str, Any] = {"labels": tier.labels + tuple(new_labels)}
    cuts, lasts = _joined(cuts)
    for name, column in tier.columns().items():
        shift = [shifts[name][last] for last in lasts] if shifts and name in shifts else [0] * len(cuts)
        if any(shift) or _differs(column, new[name], cuts):  # most edits leave most columns alone
            changes[name] = _spliced_column(column, new[name], cuts, shift)
    return replace(tier, **changes)


def without_stale_labels(tier: T, source_labels: int) -> T:
    """The tier without the typed labels that no row has any more, once they outnumber those in use."""
    is_typed = tier.label >= source_labels
    in_use = int(np.count_nonzero(is_typed))
    stale = len(tier.labels) - source_labels - in_use
    if stale <= in_use:
        return tier
    typed = tuple(tier.labels[each] for each in tier.label[is_typed].tolist())
    label = tier.label.copy()
    label[is_typed] = source_labels + np.arange(in_use)
    return replace(tier, label=label, labels=tier.labels[:source_labels] + typed)


def _joined(cuts: list[Cut]) -> tuple[list[Cut], list[int]]:
    """One cut for each run of cuts that touch, and the place of each run's last. A whole file's are then one slice."""
    lasts = [at for at, (cut, following) in enumerate(pairwise(cuts)) if cut.stop != following.start]
    lasts.append(len(cuts) - 1)
    firsts = [0, *(last + 1 for last in lasts[:-1])]
    runs = ((cuts[first], cuts[last]) for first, last in zip(firsts, lasts, strict=True))
    return [Cut(first.start, last.stop, first.new_start, last.new_stop) for first, last in runs], lasts


def _differs(column: NDArray[Any], new: NDArray[Any], cuts: list[Cut]) -> bool:
    """Compared as bytes, so that NaN equals NaN."""
    return any(column[cut.start : cut.stop].tobytes() != new[cut.new_start : cut.new_stop].tobytes() for cut in cuts)


def _spliced_column(column: NDArray[Any], new: NDArray[Any], cuts: list[Cut], shifts: list[int]) -> NDArray[Any]:
    next_starts = [*(cut.start for cut in cuts[1:]), len(column)]
    parts = [column[: cuts[0].start]]
    for cut, next_start, shift in zip(cuts, next_starts, shifts, strict=True):
        kept = column[cut.stop : next_start]
        parts.append(new[cut.new_start : cut.new_stop])
        parts.append(kept + shift if shift else kept)
    return np.concatenate(parts)
