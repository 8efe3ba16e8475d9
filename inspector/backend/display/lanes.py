"""The timeline's lanes. Speakers overlap and engines write times out of order, so each lane has its own index."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from inspector.backend.corrections.edits.boundaries import Side
from inspector.backend.transcript.build import missing_times
from inspector.backend.transcript.build.draft import Rows
from inspector.backend.transcript.lookup import values_at
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.selection import ORIGINAL, SEGMENTS, TOKENS, WORDS, Selection, TierKey, related
from inspector.backend.transcript.tier_links import read_as_remarks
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
CONTROL_KINDS = TokenKind.TIMESTAMP, TokenKind.SPECIAL  # they have a lane of their own
ODD_KINDS = TokenKind.UNKNOWN, TokenKind.OUT_OF_RANGE  # they are flagged


@dataclass(frozen=True, eq=False)
class Lane:
    """One row of the timeline. A `place` is a position in order of start, and `rows` gives its row in the tier."""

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
        """The places of the items that touch a stretch of time."""
        first = self.reach.searchsorted(start)
        stop = self.start.searchsorted(end, side="right")
        return np.flatnonzero(self.end[first:stop] >= start) + first

    def count_starting(self, start: int, end: int) -> int:
        """How many items start in a stretch of time."""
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
        start = self.start[places]
        end = self.end[places]
        length = end - start
        distance = np.maximum(np.maximum(start - time, time - end), 0)
        distance[length <= slack] = 0
        return int(places[np.lexsort((length, distance))[0]])

    def place_near(self, time: int) -> int:
        """The place of the item at a time, or of the nearest."""
        place = min(int(self.reach.searchsorted(time, side="right")), len(self) - 1)
        if place > 0 and time - self.end[place - 1] < self.start[place] - time:
            return place - 1
        return place

    def edge_near(self, time: int, slack: int, leftwards: bool) -> tuple[int, Side] | None:
        """The row and side of a boundary. Of two items that share one, it is that of the one that would grow."""
        found: list[tuple[int, bool, int, Side]] = []  # its distance, whether the item would shrink, its row and side
        for place in self.between(time - slack, time + slack).tolist():
            if self.end[place] - self.start[place] > 3 * slack:  # a narrower item could not be clicked or panned by
                found.append((abs(int(self.start[place]) - time), not leftwards, int(self.rows[place]), "start"))
                found.append((abs(int(self.end[place]) - time), leftwards, int(self.rows[place]), "end"))
        if not found:
            return None
        distance, _, row, side = min(found)
        return (row, side) if distance <= slack else None

    def place_of(self, row: int) -> int | None:
        """The place of a row of the tier, if it is in this lane."""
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
        """When a selection starts and ends, if it is in these lanes."""
        found = [self.locate(selection.tier, row) for row in {selection.first, selection.last}]
        items = [(self.lanes[number], place) for number, place in filter(None, found)]
        if not items:
            return None
        return int(min(lane.start[at] for lane, at in items)), int(max(lane.end[at] for lane, at in items))

    def word_at(self, time: int) -> int | None:
        """The row of the word that is spoken at a time."""
        if not self.timed:
            return None
        for lane in self.lanes:
            if lane.role == "words" and len(places := lane.between(time, time)):
                return int(lane.rows[places[-1]])
        return None

    def beside(self, selection: Selection, step: int) -> Selection | None:
        """The next or previous item in the same lane."""
        found = self.locate(selection.tier, selection.last if step > 0 else selection.first)
        if not found:
            return None
        number, place = found
        lane = self.lanes[number]
        return Selection.of(lane.tier, lane.rows[min(max(place + step, 0), len(lane) - 1)])

    def above_or_below(
        self, transcript: Transcript, selection: Selection, step: int, hidden: Container[int] = ()
    ) -> Selection | None:
        """In the next lane up or down: the item that the selection belongs to or starts with, or else the nearest."""
        found = self.locate(selection.tier, selection.first)
        if not found:
            return None
        number, place = found
        target = number + step
        while target in hidden:
            target += step
        if not 0 <= target < len(self.lanes):
            return None
        lane = self.lanes[target]
        if lane.tier != selection.tier:
            for row in related(transcript, selection, lane.tier)[:3]:
                if lane.place_of(row) is not None:
                    return Selection.of(lane.tier, row)
        time = int(self.lanes[number].start[place])
        return Selection.of(lane.tier, lane.rows[lane.place_near(time)])


def build_lanes(transcript: Transcript, recording: int | None = None, tier_lanes: list[Lane] | None = None) -> Lanes:
    """The lanes of one recording, by default the first. Empty lanes are left out.

    No edit changes those of the file's own tiers, so they can be passed on from the lanes of before it.
    """
    segments = transcript.segments
    if recording is None:
        first = segments if len(segments) else transcript.original.segments
        recording = int(first.recording[0]) if len(first) else NO_ROW
    chosen = segments.recording == recording
    timed = not chosen.any() or bool((segments.timing[chosen] != Timing.NONE).any())
    times = _own_times(transcript) if timed else _order_as_times(transcript, chosen)
    lanes = _speech_lanes(transcript, recording, times)
    lanes += _tier_lanes(transcript.original) if tier_lanes is None else tier_lanes
    lanes = [lane for lane in lanes if len(lane)]

    duration = transcript.duration_us if timed else None
    start = min([0, *(int(lane.start[0]) for lane in lanes)])
    end = max([duration or 0, *(int(lane.reach[-1]) for lane in lanes)]) or SECOND
    return Lanes(tuple(lanes), recording, timed, start, end, _window_starts(transcript, recording))


def _speech_lanes(transcript: Transcript, recording: int, times: dict[str, tuple[Times, Times]]) -> list[Lane]:
    """Each speaker's segments, words and tokens; then the replaced words, and the tokens that are not text."""
    segments = transcript.segments
    tokens = transcript.tokens
    is_control = tokens.of_kind(*CONTROL_KINDS)
    is_odd = tokens.of_kind(*ODD_KINDS)
    # Tokens stay with the recording that they came from, even where their segment was deleted.
    original = transcript.original
    is_heard = values_at(original.segments.recording == recording, original.tokens.segment, default=True)
    speaker_of_token = values_at(segments.speaker, tokens.segment, default=NO_ROW)
    lanes = []
    for speaker in speakers_in(transcript, recording) or [NO_ROW]:
        name = None if speaker == NO_ROW else transcript.speakers[speaker]
        their_segments = (segments.recording == recording) & (segments.speaker == speaker)
        their_words = their_segments[transcript.words.segment]
        their_tokens = is_heard & (speaker_of_token == speaker) & ~is_control
        lanes += [
            _lane("segments", name, SEGMENTS, their_segments, times[SEGMENTS]),
            _lane("words", name, WORDS, their_words, times[WORDS], transcript.unsure),
            _lane("tokens", name, TOKENS, their_tokens, times[TOKENS], is_odd),
        ]
    lanes.append(replaced_lane(transcript, recording))
    lanes.append(_lane("marks", None, TOKENS, is_heard & is_control, times[TOKENS]))
    return lanes


def _tier_lanes(original: Transcript) -> list[Lane]:
    """The file's own tiers, but for the speech, notes and marks. Those are shown as they have been corrected."""
    with_segments = read_as_remarks(original)
    return [
        lane_of("tier", tier.name, place, np.arange(len(tier)), (tier.start, tier.end))
        for place, tier in enumerate(original.tiers)
        if not tier.is_speech and place not in with_segments
    ]


def _window_starts(transcript: Transcript, recording: int) -> Times:
    segments = transcript.original.segments
    used = segments.window[segments.recording == recording]
    starts = transcript.windows.start[np.unique(used[used != NO_ROW])]
    return np.unique(starts[starts != NO_TIME])


def speakers_in(transcript: Transcript, recording: int) -> list[int]:
    """The speakers of a recording, in the order in which they first speak."""
    speakers = transcript.segments.speaker[transcript.segments.recording == recording]
    first = np.full(len(transcript.speakers) + 1, len(speakers))  # NO_ROW has the first place
    np.minimum.at(first, speakers + 1, np.arange(len(speakers)))
    return [place - 1 for place in np.argsort(first).tolist() if first[place] < len(speakers)]


def replaced_lane(transcript: Transcript, recording: int) -> Lane:
    """The lane of the recogniser's words that the user has replaced or deleted."""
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
    """The lane of those of these rows that have times. `times` and `flags` are columns of the whole tier."""
    starts, ends = times
    rows = rows[starts[rows] != NO_TIME].astype(np.int32)
    start = np.minimum(starts[rows], ends[rows])  # an engine may write the two the wrong way round
    order = np.argsort(start, kind="stable")
    rows = rows[order]
    start = start[order]
    end = np.maximum(starts[rows], ends[rows])
    flagged = np.zeros(len(rows), bool) if flags is None else flags[rows]
    return Lane(role, owner, tier, rows, start, end, np.maximum.accumulate(end), flagged, start[flagged])


def _own_times(transcript: Transcript) -> dict[str, tuple[Times, Times]]:
    tiers = {SEGMENTS: transcript.segments, WORDS: transcript.words, TOKENS: transcript.tokens}
    return {key: (tier.start, tier.end) for key, tier in tiers.items()}


def _order_as_times(transcript: Transcript, chosen: Mask) -> dict[str, tuple[Times, Times]]:
    """Stand-in times for a file that has none: it is laid out by order, with one unit for each word."""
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
