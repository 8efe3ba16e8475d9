"""An alignment laid out for the window: in lines of text, and on the open transcript's timeline."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspector.backend.analysis.scoring.alignment import Verdict
from inspector.backend.analysis.scoring.comparison import Comparison
from inspector.backend.analysis.words import places_in_recording
from inspector.backend.display.lanes import Lane, lane_of
from inspector.backend.text.characters import GRAPHEME, UNSPACED
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.selection import WORDS
from inspector.backend.transcript.tiers import NO_ROW, NO_TIME, SECOND, Floats, Indexes, Mask, Tier, Times, Timing

ELSEWHERE = -2  # the recording of a column that the open transcript has no place for
_WORD = SECOND * 2 // 5  # how long a word with no times is taken to last, where nothing follows to bound it


@dataclass(frozen=True, eq=False)
class Columns:
    sides: tuple[Tier, Tier]  # the reference and the hypothesis, with a row for each column
    mine: int  # which of them is the open transcript
    timed: bool  # if not, the times count words, as the timeline then does
    verdict: NDArray[np.uint8]
    marks_only: Mask
    row: Indexes  # of the word in the open transcript
    near: Indexes  # the same or, where it has none, that of a neighbour
    recording: Indexes  # in the open transcript
    group: Indexes
    names: list[str | None]  # of each group
    opens: Mask  # it starts a segment
    tight: Mask  # its script has no spaces
    width: Floats  # in Latin letters

    def __len__(self) -> int:
        return len(self.verdict)

    def texts(self, column: int) -> tuple[str, str]:
        return self.sides[0].text(column), self.sides[1].text(column)

    def span(self, column: int) -> tuple[int, int] | None:
        side = self.sides[self.mine if self.row[column] != NO_ROW else 1 - self.mine]
        start, end = int(side.start[column]), int(side.end[column])
        return None if NO_TIME in (start, end) else (min(start, end), max(start, end))

    def start_us(self, column: int) -> int | None:
        return span[0] if self.timed and (span := self.span(column)) else None

    def in_context(self, column: int) -> tuple[str, str]:
        """Each side's word in brackets, between its neighbours in the line."""
        gap, reach = ("", 4) if self.tight[column] else (" ", 1)
        first = last = column
        while column - first < reach and not self.opens[first]:
            first -= 1
        while last - column < reach and last + 1 < len(self) and not self.opens[last + 1]:
            last += 1

        def quoted(side: Tier) -> str:
            texts = [side.labels[each] for each in side.label[first : last + 1].tolist()]
            at = column - first
            return gap.join([join_words(texts[:at]), f"[{texts[at] or ' '}]", join_words(texts[at + 1 :])]).strip()

        return quoted(self.sides[0]), quoted(self.sides[1])

    def to_list(self) -> list[dict[str, Any]]:
        def entry(column: int) -> dict[str, Any]:
            (reference, hypothesis), span = self.texts(column), self.timed and self.span(column)
            return {
                "reference": reference or None,
                "hypothesis": hypothesis or None,
                "verdict": Verdict(self.verdict[column]).name.lower(),
                "marks_only": bool(self.marks_only[column]),
                "recording": self.names[self.group[column]],
                "start": span[0] / SECOND if span else None,
                "end": span[1] / SECOND if span else None,
            }

        return list(map(entry, range(len(self))))

    def lanes(self, recording: int) -> list[Lane]:
        here = np.flatnonzero(self.recording == recording)
        wrong = self.verdict > 0
        return [lane_of("words", None, WORDS, here, (side.start, side.end), wrong) for side in self.sides]

    def line_starts(self, room: float) -> list[int]:
        """Ends with the number of columns. A segment starts a new line, and a word too long for one has it alone."""
        edges = np.append(0, np.cumsum(self.width))
        starts = [0]
        fitting = np.maximum(edges.searchsorted(edges[:-1] + room, "right") - 1, np.arange(1, len(edges)))
        openings = np.append(np.flatnonzero(self.opens), len(self))
        stops = np.minimum(fitting, openings[openings.searchsorted(np.arange(len(self)), "right")])
        while starts[-1] < len(self):
            starts.append(int(stops[starts[-1]]))
        return starts


def lay_out(comparison: Comparison, mine: int) -> Columns:
    words = comparison.words
    transcript = comparison.transcripts[mine]
    labels = (*words.units.written, "")
    near = comparison.nearest_rows(mine)
    segment = np.append(transcript.words.segment, NO_ROW)[near]
    recording = np.append(transcript.segments.recording, ELSEWHERE if len(transcript.segments) else NO_ROW)[segment]
    timed = transcript.is_timed or not len(transcript.segments)  # a recogniser may have heard nothing at all
    times = {mine: _own_times(comparison, mine, timed)}
    other = comparison.transcripts[1 - mine]
    other_rows = comparison.rows(1 - mine)
    other_segment = np.append(other.words.segment, NO_ROW)[other_rows]
    clocks = len(np.unique(other.segments.recording[other_segment[other_rows != NO_ROW]]))
    if timed and other.is_timed and clocks <= len(words.units.names):
        times[1 - mine] = _own_times(comparison, 1 - mine, True)
    else:
        times[1 - mine] = _borrowed(*times[mine][:2], other_rows != NO_ROW, recording, timed)
    forms = [
        np.append(side.form, len(labels) - 1).astype(np.int32)[unit] for side, unit in map(comparison.side, (0, 1))
    ]
    numbers = np.arange(len(words), dtype=np.int32)
    unknown = np.full(len(words), np.nan)
    first, second = (Tier(numbers, *times[which], unknown, forms[which], labels) for which in (0, 1))
    unspaced = np.array([bool(UNSPACED.match(each)) and len(GRAPHEME.findall(each)) == 1 for each in words.units.plain])
    tight = np.append(unspaced, False)[np.where(words.reference != NO_ROW, *forms)].astype(bool)
    widths = np.array(list(map(_width, labels)))
    return Columns(
        (first, second),
        mine,
        timed,
        words.verdict,
        words.marks_only,
        comparison.rows(mine),
        near,
        recording,
        words.group,
        words.units.names,
        _openings(segment, other_segment, words.verdict) | (np.diff(words.group, prepend=-1) != 0),
        tight,
        np.maximum(widths[forms[0]], widths[forms[1]]) + np.where(tight, 0.2, 1),
    )


def _openings(segment: Indexes, other_segment: Indexes, verdict: NDArray[np.uint8]) -> Mask:
    """The open transcript's segments, and those of the other's that it has skipped whole."""
    opens: Mask = np.diff(segment, prepend=-2) != 0
    places = np.flatnonzero(other_segment != NO_ROW)
    firsts = np.flatnonzero(np.diff(other_segment[places], prepend=-2))
    skipped = np.minimum.reduceat(verdict[places], firsts) >= Verdict.DELETION
    opens[places[firsts[skipped | np.append(False, skipped[:-1])]]] = True
    return opens


def _width(text: str) -> float:
    if text.isascii():
        return len(text) * (1.25 if text.isupper() else 1)
    return sum(1.9 if each[0] >= "\u2e80" else 1.15 for each in GRAPHEME.findall(text))


def _own_times(comparison: Comparison, which: int, timed: bool) -> tuple[Times, Times, NDArray[np.uint8]]:
    """Units that come from one word share its time."""
    transcript, (side, unit) = comparison.transcripts[which], comparison.side(which)
    words = transcript.words
    start, end = (each[side.source] for each in ((words.start, words.end) if timed else _by_order(transcript)))
    timing = words.timing[side.source]
    start, end, shared = _shared(start, end, np.diff(side.source, prepend=-1) != 0)
    timing[shared & (timing != Timing.NONE)] = Timing.ESTIMATED
    return np.append(start, NO_TIME)[unit], np.append(end, NO_TIME)[unit], np.append(timing, np.uint8(0))[unit]


def _by_order(transcript: Transcript) -> tuple[Times, Times]:
    place = places_in_recording(transcript)
    return place * SECOND, (place + 1) * SECOND


def _shared(start: Times, end: Times, is_first: Mask) -> tuple[Times, Times, Mask]:
    """Each run of items with the same stretch divides it evenly."""
    firsts = np.flatnonzero(is_first)
    run = np.cumsum(is_first) - 1
    count = np.diff(firsts, append=len(run))[run]
    place = np.arange(len(run)) - firsts[run]
    length = np.where(start == NO_TIME, 0, end - start)
    return start + length * place // count, start + length * (place + 1) // count, count > 1


def _borrowed(
    start: Times, end: Times, present: Mask, recording: Indexes, timed: bool
) -> tuple[Times, Times, NDArray[np.uint8]]:
    """A word with no times takes those of its partner or, with no partner, a share of the gap there."""
    known = start != NO_TIME
    places = np.arange(len(start))
    before = np.maximum.accumulate(np.where(known, places, -1))
    after = np.minimum.accumulate(np.where(known, places, len(start))[::-1])[::-1]
    owner = np.append(recording, ELSEWHERE - 1)
    low = np.where(owner[before] == recording, np.append(end, 0)[before], 0)
    is_first = known | np.roll(known, 1) | (np.diff(recording, prepend=ELSEWHERE - 1) != 0)
    run = np.cumsum(is_first)
    unbounded = low + np.bincount(run)[run] * _WORD * timed
    high = np.maximum(np.where(owner[after] == recording, np.append(start, 0)[after], unbounded), low)
    start, end, _ = _shared(np.where(known, start, low), np.where(known, end, high), is_first)
    timing = np.full(len(start), Timing.ESTIMATED, np.uint8)
    return np.where(present, start, NO_TIME), np.where(present, end, NO_TIME), timing
