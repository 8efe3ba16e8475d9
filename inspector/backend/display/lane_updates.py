"""The lanes after an edit. Building them afresh would take too long at a hundred hours."""

from dataclasses import replace

import numpy as np

from inspector.backend.display.lanes import Lane, Lanes, build_lanes, lane_of, replaced_lane
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.selection import tier_of
from inspector.backend.transcript.tiers import Splice, Times

_OF_A_SPEAKER = ("segments", "words", "tokens")


def updated_lanes(lanes: Lanes, transcript: Transcript, splice: Splice) -> Lanes:
    if splice == Splice():
        return lanes
    if not _moves_no_token(lanes, transcript, splice):
        return build_lanes(transcript, lanes.recording)
    speaker = transcript.speaker(min(splice.new_segments.start, len(transcript.segments) - 1))
    changed = {"segments": (splice.old_segments, splice.new_segments), "words": (splice.old_words, splice.new_words)}
    found = [
        _spliced(lane, transcript, *changed[lane.role], lane.owner == speaker) if lane.role in changed else lane
        for lane in lanes.lanes
        if lane.role != "original"
    ]
    found.insert(sum(lane.role in _OF_A_SPEAKER for lane in found), replaced_lane(transcript, lanes.recording))
    found = [lane for lane in found if len(lane)]
    end = max([lanes.end, *(int(lane.reach[-1]) for lane in found)])
    return replace(lanes, lanes=tuple(found), end=end)


def _moves_no_token(lanes: Lanes, transcript: Transcript, splice: Splice) -> bool:
    """None goes to another lane while the edit stays within one speaker's segments, in a file of one recording."""
    turns = {lane.owner: lane for lane in lanes.lanes if lane.role == "segments"}
    worded = [lane.owner for lane in lanes.lanes if lane.role == "words"]
    if not (lanes.timed and len(transcript.segments) and len(transcript.recordings) < 2 and [*turns] == worded):
        return False
    if len(turns) == 1:
        return transcript.speakers == (*filter(None, turns),) and not np.ptp(transcript.segments.speaker)
    old, new = splice.old_segments, splice.new_segments
    if min(len(old), len(new)) != 1 or max(len(old), len(new)) > 2:
        return False
    lane = turns.get(speaker := transcript.speaker(new.start))
    return lane is not None and speaker == transcript.speaker(new[-1]) and None not in map(lane.place_of, old)


def _spliced(lane: Lane, transcript: Transcript, old: range, new: range, is_theirs: bool) -> Lane:
    """Another speaker's lane only counts its rows differently."""
    growth = len(new) - len(old)
    rows = lane.rows + (lane.rows >= old.stop) * np.int32(growth) if growth else lane.rows
    if not is_theirs:
        return replace(lane, rows=rows)
    tier = tier_of(transcript, lane.tier)
    flags = transcript.unsure if lane.role == "words" else None
    added = lane_of(lane.role, lane.owner, lane.tier, np.arange(new.start, new.stop), (tier.start, tier.end), flags)
    gone = np.flatnonzero((lane.rows >= old.start) & (lane.rows < old.stop))
    edges = [*gone[:1], *(gone[-1:] + 1), *lane.start.searchsorted(added.start[:1])]
    edges += lane.start.searchsorted(added.start[-1:], "right").tolist()
    first = min(edges, default=0)
    stop = max(edges, default=0)
    staying = np.delete(rows[first:stop], gone - first)
    middle = lane_of(
        lane.role, lane.owner, lane.tier, np.sort(np.append(staying, added.rows)), (tier.start, tier.end), flags
    )

    def joined(column: np.ndarray, inserted: np.ndarray) -> np.ndarray:
        same = np.array_equal(column[first:stop], inserted)
        return column if same else np.concatenate((column[:first], inserted, column[stop:]))

    start, end = joined(lane.start, middle.start), joined(lane.end, middle.end)
    is_flagged = joined(lane.is_flagged, middle.is_flagged)
    reach = lane.reach if end is lane.end else _reach(lane, end, first, stop)
    flagged = lane.flagged if start is lane.start and is_flagged is lane.is_flagged else start[is_flagged]
    return Lane(lane.role, lane.owner, lane.tier, joined(rows, middle.rows), start, end, reach, is_flagged, flagged)


def _reach(old: Lane, end: Times, first: int, stop: int) -> Times:
    """It can differ only from the change up to the first item that starts after all the changed ones have ended."""
    growth = len(end) - len(old)
    before = old.reach[:first]
    latest = np.concatenate((old.reach[:stop][-1:], end[first : stop + growth], [0])).max()
    resume = max(stop, int(old.start.searchsorted(latest)))
    changed = np.maximum.accumulate(np.concatenate((before[-1:], end[first : resume + growth])))[len(before[-1:]) :]
    return np.concatenate((before, changed, old.reach[resume:]))
