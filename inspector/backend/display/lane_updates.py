"""The lanes after an edit. Building them afresh would take too long at a hundred hours."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.display.lanes import (
    CONTROL_KINDS,
    ODD_KINDS,
    Lane,
    Lanes,
    build_lanes,
    lane_of,
    replaced_lane,
    speakers_in,
)
from inspector.backend.transcript.lookup import values_at
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.selection import SEGMENTS, TOKENS, WORDS
from inspector.backend.transcript.tiers import NO_ROW, Indexes, Mask, Splice, Times, rows_under


class _Exchange(NamedTuple):
    """What an edit does to the lanes of one role: the rows `old` leave them, and the rows `new` come."""

    old: range
    new: range
    coming: Lane  # those of the new rows that are on this timeline, of all speakers
    speaker: Indexes  # for each place in that lane


def updated_lanes(lanes: Lanes, transcript: Transcript, splice: Splice) -> Lanes:
    """The same as `build_lanes` would give for the edited transcript, from the lanes of before the edit."""
    if splice == Splice():
        return lanes
    of_speakers = _speakers_lanes(lanes, transcript, splice)
    if not any(lane.role == "segments" for lane in of_speakers):
        return build_lanes(transcript, lanes.recording, [lane for lane in lanes.lanes if lane.role == "tier"])
    others = [lane for lane in lanes.lanes if lane.role in ("marks", "tier")]
    found = [lane for lane in (*of_speakers, replaced_lane(transcript, lanes.recording), *others) if len(lane)]
    start = min([lanes.start, *(int(lane.start[0]) for lane in found)])
    end = max([lanes.end, *(int(lane.reach[-1]) for lane in found)])
    return replace(lanes, lanes=tuple(found), start=start, end=end)


def _speakers_lanes(lanes: Lanes, transcript: Transcript, splice: Splice) -> list[Lane]:
    """Each speaker's segments, words and tokens after the edit, or none if they must be built afresh."""
    before = {(lane.role, lane.owner): lane for lane in lanes.lanes}
    if not lanes.timed or not any(role == "segments" for role, _ in before):
        return []
    speakers = speakers_in(transcript, lanes.recording)
    names = [None if speaker == NO_ROW else transcript.speakers[speaker] for speaker in speakers]
    if not names or (len(transcript.recordings) > 1 and any(("segments", name) not in before for name in names)):
        return []  # a newcomer to this recording may bring tokens that had passed to a segment of theirs in another

    exchanges = [*_speech(transcript, splice, lanes.recording), _tokens(transcript, splice, lanes.recording)]
    found = []
    for speaker, name in zip(speakers, names, strict=True):
        for old, new, coming, speaker_of in exchanges:
            added = _part(replace(coming, owner=name), speaker_of == speaker)
            lane = before.get((coming.role, name))
            found.append(_spliced(lane, old, new, added) if lane else added)
    return [lane for lane in found if len(lane)]


def _speech(transcript: Transcript, splice: Splice, recording: int) -> tuple[_Exchange, _Exchange]:
    """The segments and the words."""
    segments = transcript.segments
    words = transcript.words
    rows = np.arange(splice.new_segments.start, splice.new_segments.stop)
    rows = rows[segments.recording[rows] == recording]
    new_segments = lane_of("segments", None, SEGMENTS, rows, (segments.start, segments.end))
    rows = np.arange(splice.new_words.start, splice.new_words.stop)
    rows = rows[segments.recording[words.segment[rows]] == recording]
    new_words = lane_of("words", None, WORDS, rows, (words.start, words.end), transcript.unsure)
    return (
        _Exchange(splice.old_segments, splice.new_segments, new_segments, segments.speaker[new_segments.rows]),
        _Exchange(splice.old_words, splice.new_words, new_words, segments.speaker[words.segment[new_words.rows]]),
    )


def _tokens(transcript: Transcript, splice: Splice, recording: int) -> _Exchange:
    """Tokens keep their rows, but may change speaker. Those of a deleted segment pass to a neighbour."""
    tokens = transcript.tokens
    original = transcript.original
    near = rows_under(tokens.segment, splice.new_segments.start - 1, splice.new_segments.stop)
    rows = np.arange(near.start, near.stop)
    is_heard = values_at(original.segments.recording == recording, original.tokens.segment[rows], default=True)
    rows = rows[is_heard & ~tokens.of_kind(*CONTROL_KINDS, rows=rows)]
    coming = lane_of("tokens", None, TOKENS, rows, (tokens.start, tokens.end))
    coming = replace(coming, is_flagged=tokens.of_kind(*ODD_KINDS, rows=coming.rows))
    return _Exchange(near, near, coming, transcript.segments.speaker[tokens.segment[coming.rows]])


def _part(lane: Lane, chosen: Mask) -> Lane:
    """The lane with only some of its places."""
    rows, start, end, is_flagged = (column[chosen] for column in _columns(lane))
    reach = np.maximum.accumulate(end)
    return Lane(lane.role, lane.owner, lane.tier, rows, start, end, reach, is_flagged, start[is_flagged])


def _columns(lane: Lane) -> tuple[np.ndarray, ...]:
    return lane.rows, lane.start, lane.end, lane.is_flagged


def _spliced(lane: Lane, old: range, new: range, added: Lane) -> Lane:
    """The lane without the old rows and with the added items. Only the places around them are sorted again."""
    is_later = lane.rows >= old.stop
    gone = np.flatnonzero((lane.rows >= old.start) & ~is_later)
    if growth := len(new) - len(old):
        lane = replace(lane, rows=lane.rows + is_later * np.int32(growth))
    if not len(gone) and not len(added):
        return lane

    first, stop = _places_touched(lane, gone, added)
    pairs = zip(_columns(lane), _columns(added), strict=True)
    middle = [np.append(np.delete(column[first:stop], gone - first), more) for column, more in pairs]
    order = np.lexsort(middle[:2])  # by start, and then by row

    def joined(column: np.ndarray, inserted: np.ndarray) -> np.ndarray:
        is_same = np.array_equal(column[first:stop], inserted)
        return column if is_same else np.concatenate((column[:first], inserted, column[stop:]))

    rows, start, end, is_flagged = map(joined, _columns(lane), (column[order] for column in middle))
    reach = lane.reach if end is lane.end else _reach(lane, end, first, stop)
    flagged = lane.flagged if start is lane.start and is_flagged is lane.is_flagged else start[is_flagged]
    return Lane(lane.role, lane.owner, lane.tier, rows, start, end, reach, is_flagged, flagged)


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
