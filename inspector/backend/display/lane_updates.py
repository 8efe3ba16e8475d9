"""The lanes after an edit. Building them afresh would take too long at a hundred hours."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from inspector.backend.display.lanes import Lane, Lanes, build_lanes, lane_of, replaced_lane
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.selection import tier_of
from inspector.backend.transcript.tiers import Splice, Times


def updated_lanes(lanes: Lanes, transcript: Transcript, splice: Splice) -> Lanes:
    """The same as `build_lanes` would give for the edited transcript, from the lanes of before the edit."""
    if splice == Splice():
        return lanes
    if not _moves_no_token(lanes, transcript, splice):
        return build_lanes(transcript, lanes.recording, [lane for lane in lanes.lanes if lane.role == "tier"])
    speaker = transcript.speaker(min(splice.new_segments.start, len(transcript.segments) - 1))
    changed = {"segments": (splice.old_segments, splice.new_segments), "words": (splice.old_words, splice.new_words)}
    of_speakers = []
    others = []
    for lane in lanes.lanes:
        if lane.role in changed:
            old, new = changed[lane.role]
            is_edited = lane.owner == speaker
            of_speakers.append(_spliced(lane, transcript, old, new) if is_edited else _renumbered(lane, old, new))
        elif lane.role == "tokens":
            of_speakers.append(lane)
        elif lane.role != "original":
            others.append(lane)
    found = [lane for lane in (*of_speakers, replaced_lane(transcript, lanes.recording), *others) if len(lane)]
    end = max([lanes.end, *(int(lane.reach[-1]) for lane in found)])
    return replace(lanes, lanes=tuple(found), end=end)


def _moves_no_token(lanes: Lanes, transcript: Transcript, splice: Splice) -> bool:
    """Whether every token keeps its lane, as when an edit stays within one speaker's segments in one recording."""
    if not lanes.timed or not len(transcript.segments) or len(transcript.recordings) > 1:
        return False
    segment_lanes = {lane.owner: lane for lane in lanes.lanes if lane.role == "segments"}
    if list(segment_lanes) != [lane.owner for lane in lanes.lanes if lane.role == "words"]:
        return False
    if len(segment_lanes) == 1:
        names = tuple(name for name in segment_lanes if name)
        return transcript.speakers == names and not np.ptp(transcript.segments.speaker)

    old = splice.old_segments
    new = splice.new_segments
    if (len(old), len(new)) not in ((1, 1), (1, 2), (2, 1)):  # typing, a split or a merge
        return False
    speaker = transcript.speaker(new.start)
    if speaker not in segment_lanes or speaker != transcript.speaker(new[-1]):
        return False
    if len(new) < len(old) and speaker != transcript.speaker(max(new.start - 1, 0)):
        return False  # if the first was deleted, its tokens have passed to the segment before
    return all(segment_lanes[speaker].place_of(row) is not None for row in old)


def _renumbered(lane: Lane, old: range, new: range) -> Lane:
    """The lane with its rows counted as they are after the edit."""
    growth = len(new) - len(old)
    if not growth:
        return lane
    return replace(lane, rows=np.where(lane.rows >= old.stop, lane.rows + growth, lane.rows))


def _spliced(lane: Lane, transcript: Transcript, old: range, new: range) -> Lane:
    """The lane with the new rows in place of the old. Only the places around them are sorted again."""
    tier = tier_of(transcript, lane.tier)
    flags = transcript.unsure if lane.role == "words" else None

    def in_order(rows: NDArray[np.intp]) -> Lane:
        return lane_of(lane.role, lane.owner, lane.tier, rows, (tier.start, tier.end), flags)

    added = in_order(np.arange(new.start, new.stop))
    gone = np.flatnonzero((lane.rows >= old.start) & (lane.rows < old.stop))
    first, stop = _places_touched(lane, gone, added)
    rows = _renumbered(lane, old, new).rows
    staying = np.delete(rows[first:stop], gone - first)
    middle = in_order(np.sort(np.append(staying, added.rows)))

    def joined(column: np.ndarray, inserted: np.ndarray) -> np.ndarray:
        is_same = np.array_equal(column[first:stop], inserted)
        return column if is_same else np.concatenate((column[:first], inserted, column[stop:]))

    start = joined(lane.start, middle.start)
    end = joined(lane.end, middle.end)
    is_flagged = joined(lane.is_flagged, middle.is_flagged)
    reach = lane.reach if end is lane.end else _reach(lane, end, first, stop)
    flagged = lane.flagged if start is lane.start and is_flagged is lane.is_flagged else start[is_flagged]
    return Lane(lane.role, lane.owner, lane.tier, joined(rows, middle.rows), start, end, reach, is_flagged, flagged)


def _places_touched(lane: Lane, gone: NDArray[np.intp], added: Lane) -> tuple[int, int]:
    """Where the places start and stop that lose an item or gain one."""
    edges = []
    if len(gone):
        edges += [int(gone[0]), int(gone[-1]) + 1]
    if len(added):
        edges.append(int(lane.start.searchsorted(added.start[0], "left")))
        edges.append(int(lane.start.searchsorted(added.start[-1], "right")))
    return min(edges, default=0), max(edges, default=0)


def _reach(old: Lane, end: Times, first: int, stop: int) -> Times:
    """A lane's `reach` for these ends, which differ from the old lane's between the places `first` and `stop`."""
    growth = len(end) - len(old)
    # It is as before from the first item that starts after all the changed ones, old and new, have ended.
    latest = end[first : stop + growth].max(initial=0)
    if stop:
        latest = max(latest, old.reach[stop - 1])
    resume = max(stop, int(old.start.searchsorted(latest)))
    changed = np.maximum.accumulate(end[first : resume + growth])
    if first:
        changed = np.maximum(changed, old.reach[first - 1])
    return np.concatenate((old.reach[:first], changed, old.reach[resume:]))
