"""The lanes after an edit. Building them afresh would take too long at a hundred hours."""

from dataclasses import replace

import numpy as np

from inspector.backend.transcript.lanes import Lane, Lanes, build_lanes, lane_of, replaced_lane
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.selection import tier_of
from inspector.backend.transcript.tiers import Splice


def relaid(lanes: Lanes, transcript: Transcript, splice: Splice) -> Lanes:
    if splice == Splice():
        return lanes
    roles = [lane.role for lane in lanes.lanes]
    # With one speaker and one recording, no token can have moved to another lane.
    is_plain = lanes.timed and roles.count("segments") == roles.count("words") == 1 and len(transcript.recordings) < 2
    if not (is_plain and len(transcript.segments) and _all_by(transcript, lanes.lanes[0].owner)):
        return build_lanes(transcript, lanes.recording)
    changed = {"segments": (splice.old_segments, splice.new_segments), "words": (splice.old_words, splice.new_words)}
    found = [_spliced(each, transcript, *changed[each.role]) if each.role in changed else each for each in lanes.lanes]
    found = [lane for lane in found if lane.role != "original"]
    found.insert(2 + ("tokens" in roles), replaced_lane(transcript, lanes.recording))
    found = [lane for lane in found if len(lane)]
    end = max([lanes.end, *(int(lane.reach[-1]) for lane in found)])
    return replace(lanes, lanes=tuple(found), end=end)


def _all_by(transcript: Transcript, speaker: str | None) -> bool:
    return transcript.speakers == ((speaker,) if speaker else ()) and not np.ptp(transcript.segments.speaker)


def _spliced(lane: Lane, transcript: Transcript, old: range, new: range) -> Lane:
    tier, flags = tier_of(transcript, lane.tier), transcript.unsure if lane.role == "words" else None
    added = lane_of(lane.role, lane.owner, lane.tier, np.arange(new.start, new.stop), (tier.start, tier.end), flags)
    gone = np.flatnonzero((lane.rows >= old.start) & (lane.rows < old.stop))
    edges = [*gone[:1], *(gone[-1:] + 1), *lane.start.searchsorted(added.start[:1])]
    edges += lane.start.searchsorted(added.start[-1:], "right").tolist()
    first, stop = min(edges, default=0), max(edges, default=0)
    growth = len(new) - len(old)
    rows = lane.rows + (lane.rows >= old.stop) * np.int32(growth) if growth else lane.rows
    staying = np.delete(rows[first:stop], gone - first)
    middle = lane_of(
        lane.role, lane.owner, lane.tier, np.sort(np.append(staying, added.rows)), (tier.start, tier.end), flags
    )

    def joined(column: np.ndarray, inserted: np.ndarray) -> np.ndarray:
        same = np.array_equal(column[first:stop], inserted)
        return column if same else np.concatenate((column[:first], inserted, column[stop:]))

    start, end = joined(lane.start, middle.start), joined(lane.end, middle.end)
    is_flagged = joined(lane.is_flagged, middle.is_flagged)
    reach = lane.reach if end is lane.end else np.maximum.accumulate(end)
    flagged = lane.flagged if start is lane.start and is_flagged is lane.is_flagged else start[is_flagged]
    return Lane(lane.role, lane.owner, lane.tier, joined(rows, middle.rows), start, end, reach, is_flagged, flagged)
