"""The timeline's lanes. Speakers overlap and engines write times out of order, so each lane has its own index."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from inspector.backend.transcript.build import missing_times
from inspector.backend.transcript.build.draft import Rows
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.selection import ORIGINAL, SEGMENTS, TOKENS, WORDS, Selection, TierKey, related
from inspector.backend.transcript.tiers import (
    NO_ROW,
    NO_TIME,
    SECOND,
    Indexes,
    Mask,
    Times,
    Timing,
    TokenKind,
)

Role = Literal["segments", "words", "original", "tokens", "marks", "tier"]


@dataclass(frozen=True, eq=False)
class Lane:
    """Items in order of their start. A `place` is a position in that order, and `rows` gives its row in the tier."""

    role: Role
    owner: str | None  # the speaker, or the name of a file's own tier
    tier: TierKey
    rows: Indexes
    start: Times
    end: Times
    reach: Times  # the latest end so far
    is_flagged: Mask  # deserves a listen
    flagged: Times  # the starts of those items

    def __len__(self) -> int:
        return len(self.rows)

    def between(self, start: int, end: int) -> NDArray[np.intp]:
        first = self.reach.searchsorted(start)
        stop = self.start.searchsorted(end, side="right")
        return np.flatnonzero(self.end[first:stop] >= start) + first

    def count_starting(self, start: int, end: int) -> int:
        return int(self.start.searchsorted(end, side="right") - self.start.searchsorted(start))

    def covered(self, edges: Times) -> Mask:
        """For each stretch between two edges, whether any item touches it."""
        before = self.start.searchsorted(edges[1:])
        covered: Mask = (before > 0) & (self.reach[before - 1] >= edges[:-1])
        return covered

    def place_at(self, time: int, slack: int) -> int | None:
        """The item under a pointer. One too short to hit wins over the long one beside it."""
        places = self.between(time - slack, time + slack)
        if not len(places):
            return None
        start, end = self.start[places], self.end[places]
        distance = np.where(end - start <= slack, 0, np.maximum(np.maximum(start - time, time - end), 0))
        return int(places[np.lexsort((end - start, distance))[0]])

    def place_near(self, time: int) -> int:
        place = min(int(self.reach.searchsorted(time, side="right")), len(self) - 1)
        nearer = place > 0 and time - self.end[place - 1] < self.start[place] - time
        return place - bool(nearer)

    def edge_near(self, time: int, slack: int, leftwards: bool) -> tuple[int, Literal["start", "end"]] | None:
        """The row and side of a boundary. Of two items that share one, it is that of the one that would grow."""
        found: list[tuple[int, bool, int, Literal["start", "end"]]] = []
        for place in self.between(time - slack, time + slack).tolist():
            if self.end[place] - self.start[place] > 3 * slack:  # a narrower item could not be clicked or panned by
                found.append((abs(int(self.start[place]) - time), not leftwards, int(self.rows[place]), "start"))
                found.append((abs(int(self.end[place]) - time), leftwards, int(self.rows[place]), "end"))
        return min(found)[2:] if found and min(found)[0] <= slack else None

    def place_of(self, row: int) -> int | None:
        if row < len(self) and self.rows[row] == row:  # as it is with one speaker and sound times
            return row
        places = np.flatnonzero(self.rows == row)
        return int(places[0]) if len(places) else None


@dataclass(frozen=True, eq=False)
class Lanes:
    """All the lanes of one recording."""

    lanes: tuple[Lane, ...] = ()
    recording: int = NO_ROW
    timed: bool = True  # if not, a "second" on the axis is one word
    start: int = 0
    end: int = SECOND
    windows: Times | None = None  # where each of Whisper's windows starts

    def locate(self, tier: TierKey, row: int) -> tuple[int, int] | None:
        """The lane that holds a row, and the row's place in it."""
        for number, lane in enumerate(self.lanes):
            if lane.tier == tier and (place := lane.place_of(row)) is not None:
                return number, place
        return None

    def span(self, selection: Selection) -> tuple[int, int] | None:
        found = [self.locate(selection.tier, row) for row in {selection.first, selection.last}]
        items = [(self.lanes[number], place) for number, place in filter(None, found)]
        if not items:
            return None
        return int(min(lane.start[at] for lane, at in items)), int(max(lane.end[at] for lane, at in items))

    def word_at(self, time: int) -> int | None:
        found = ((lane, lane.between(time, time)) for lane in self.lanes if lane.role == "words" and self.timed)
        return next((int(lane.rows[places[-1]]) for lane, places in found if len(places)), None)

    def beside(self, selection: Selection, step: int) -> Selection | None:
        """The next or previous item in the same lane."""
        if not (found := self.locate(selection.tier, selection.last if step > 0 else selection.first)):
            return None
        lane = self.lanes[found[0]]
        return Selection.of(lane.tier, lane.rows[min(max(found[1] + step, 0), len(lane) - 1)])

    def above_or_below(self, transcript: Transcript, selection: Selection, step: int) -> Selection | None:
        """In the next lane up or down: the item that the selection belongs to or starts with, or else the nearest."""
        if not (found := self.locate(selection.tier, selection.first)) or not 0 <= found[0] + step < len(self.lanes):
            return None
        lane = self.lanes[found[0] + step]
        for row in related(transcript, selection, lane.tier)[:3] if lane.tier != selection.tier else ():
            if lane.place_of(row) is not None:
                return Selection.of(lane.tier, row)
        return Selection.of(lane.tier, lane.rows[lane.place_near(int(self.lanes[found[0]].start[found[1]]))])


def build_lanes(transcript: Transcript, recording: int | None = None) -> Lanes:
    segments = transcript.segments
    words = transcript.words
    tokens = transcript.tokens
    if recording is None:
        first = segments if len(segments) else transcript.original.segments
        recording = int(first.recording[0]) if len(first) else NO_ROW
    chosen = segments.recording == recording
    timed = not chosen.any() or bool((segments.timing[chosen] != Timing.NONE).any())
    times = {key: (tier.start, tier.end) for key, tier in ((SEGMENTS, segments), (WORDS, words), (TOKENS, tokens))}
    times = times if timed else _order_as_times(transcript, chosen)
    control = tokens.of_kind(TokenKind.TIMESTAMP, TokenKind.SPECIAL)
    odd = tokens.of_kind(TokenKind.UNKNOWN, TokenKind.OUT_OF_RANGE)
    lanes = []
    # Tokens stay with the recording that they came from, even where their segment was deleted.
    original = transcript.original
    heard = np.append(original.segments.recording == recording, True)[original.tokens.segment]
    spoken = np.append(segments.speaker, NO_ROW)[tokens.segment]
    for speaker in speakers_in(transcript, recording) or [NO_ROW]:
        mine = chosen & (segments.speaker == speaker)
        name = None if speaker == NO_ROW else transcript.speakers[speaker]
        lanes += [
            _lane("segments", name, SEGMENTS, mine, times[SEGMENTS]),
            _lane("words", name, WORDS, mine[words.segment], times[WORDS], transcript.unsure),
            _lane("tokens", name, TOKENS, heard & (spoken == speaker) & ~control, times[TOKENS], odd),
        ]
    lanes.append(replaced_lane(transcript, recording))
    lanes.append(_lane("marks", None, TOKENS, heard & control, times[TOKENS]))
    for number, tier in enumerate(transcript.tiers):
        if not tier.is_speech:  # those stand above already, as the segments and words
            lanes.append(_lane("tier", tier.name, number, np.ones(len(tier), bool), (tier.start, tier.end)))
    lanes = [lane for lane in lanes if len(lane)]
    end = max([(transcript.duration_us or 0) * timed, *(int(lane.reach[-1]) for lane in lanes)]) or SECOND
    start = min([0, *(int(lane.start[0]) for lane in lanes)])
    used = original.segments.window[original.segments.recording == recording]
    windows = transcript.windows.start[np.unique(used[used != NO_ROW])]
    return Lanes(tuple(lanes), recording, timed, start, end, np.unique(windows[windows != NO_TIME]))


def speakers_in(transcript: Transcript, recording: int) -> list[int]:
    """In the order in which they first speak."""
    speakers = transcript.segments.speaker[transcript.segments.recording == recording]
    return list(dict.fromkeys(speakers[np.diff(speakers, prepend=NO_ROW - 1) != 0].tolist()))


def replaced_lane(transcript: Transcript, recording: int) -> Lane:
    original = transcript.original
    rows = np.flatnonzero(transcript.replaced)
    rows = rows[original.segments.recording[original.words.segment[rows]] == recording]
    return lane_of("original", None, ORIGINAL, rows, (original.words.start, original.words.end))


def _lane(
    role: Role, owner: str | None, tier: TierKey, mine: Mask, times: tuple[Times, Times], flags: Mask | None = None
) -> Lane:
    return lane_of(role, owner, tier, np.flatnonzero(mine), times, flags)


def lane_of(
    role: Role,
    owner: str | None,
    tier: TierKey,
    rows: NDArray[np.intp],
    times: tuple[Times, Times],
    flags: Mask | None = None,
) -> Lane:
    rows = rows[times[0][rows] != NO_TIME].astype(np.int32)
    start = np.minimum(times[0][rows], times[1][rows])
    order = np.argsort(start, kind="stable")
    rows = rows[order]
    start = start[order]
    end = np.maximum(times[0][rows], times[1][rows])
    flagged = np.zeros(len(rows), bool) if flags is None else flags[rows]
    return Lane(role, owner, tier, rows, start, end, np.maximum.accumulate(end), flagged, start[flagged])


def _order_as_times(transcript: Transcript, chosen: Mask) -> dict[str, tuple[Times, Times]]:
    """A file with no times is laid out by order, with one unit for each word."""
    words = transcript.words
    tokens = transcript.tokens
    word_end = np.cumsum(chosen[words.segment]).astype(float)
    edges = np.append(0.0, word_end)[words.segment.searchsorted(np.arange(len(chosen) + 1))]
    rows = Rows.untimed(tokens.label, tokens.segment)
    weights = np.array([len(each.data or b"") for each in tokens.types], np.int64)[tokens.label]
    missing_times.spread(rows, weights, tokens.word, word_end - 1, word_end)
    missing_times.spread(rows, np.zeros(len(rows), np.int64), tokens.segment, edges[:-1], edges[1:])
    found = {SEGMENTS: (edges[:-1], edges[1:]), WORDS: (word_end - 1, word_end), TOKENS: (rows.start, rows.end)}
    return {
        key: ((start * SECOND).astype(np.int64), (end * SECOND).astype(np.int64)) for key, (start, end) in found.items()
    }
