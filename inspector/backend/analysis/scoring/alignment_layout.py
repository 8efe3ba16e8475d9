"""An alignment laid out for the window: in lines of text, and on the open transcript's timeline."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.analysis.arrays import looked_up, nearest_places
from inspector.backend.analysis.scoring.alignment import Verdict
from inspector.backend.analysis.scoring.comparison import HYPOTHESIS, REFERENCE, Comparison, other_side
from inspector.backend.analysis.words import places_in_recording
from inspector.backend.base.sums import sums_before
from inspector.backend.display.lanes import Lane, lane_of
from inspector.backend.text.characters import GRAPHEME, UNSPACED
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.selection import WORDS
from inspector.backend.transcript.tiers import NO_ROW, NO_TIME, SECOND, Floats, Indexes, Mask, Tier, Times, Timing

ELSEWHERE = -2  # the recording of a column that the open transcript has no place for
_WORD = SECOND * 2 // 5  # how long a word with no times is taken to last, where nothing follows to bound it
_FIRST_WIDE = "\u2e80"  # where the scripts of East Asia begin


@dataclass(frozen=True, eq=False)
class Columns:
    """An alignment of words, with all that the window needs of each column."""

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

    @property
    def theirs(self) -> int:
        """Which of the sides is not the open transcript."""
        return other_side(self.mine)

    def __len__(self) -> int:
        return len(self.verdict)

    def texts(self, column: int) -> tuple[str, str]:
        """A column's word in the reference and in the hypothesis. A side that has none there is empty."""
        return self.sides[0].text(column), self.sides[1].text(column)

    def span(self, column: int) -> tuple[int, int] | None:
        """A column's place on the timeline: that of the open transcript's word, or else of the other's."""
        side = self.sides[self.mine if self.row[column] != NO_ROW else self.theirs]
        start, end = int(side.start[column]), int(side.end[column])
        return None if NO_TIME in (start, end) else (min(start, end), max(start, end))

    def start_us(self, column: int) -> int | None:
        """When a column starts, or None where the file has no times."""
        span = self._timed_span(column)
        return span[0] if span else None

    def _timed_span(self, column: int) -> tuple[int, int] | None:
        return self.span(column) if self.timed else None

    def in_context(self, column: int) -> tuple[str, str]:
        """Each side's word in brackets, between its neighbours in the line."""
        gap = "" if self.tight[column] else " "
        reach = 4 if self.tight[column] else 1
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
        """Each column as plain values, for JSON."""

        def entry(column: int) -> dict[str, Any]:
            reference, hypothesis = self.texts(column)
            span = self._timed_span(column)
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
        """The reference and the hypothesis as timeline lanes, for one recording."""
        here = np.flatnonzero(self.recording == recording)
        wrong = self.verdict != Verdict.CORRECT
        return [lane_of("words", None, WORDS, here, (side.start, side.end), wrong) for side in self.sides]

    def line_starts(self, room: float) -> list[int]:
        """The first column of each line that is `room` letters wide and, last, the number of columns.

        A segment starts a new line, and a word too long for one has it alone.
        """
        edges = sums_before(self.width)
        # Where a line would stop if it started at each column.
        fitting = np.maximum(edges.searchsorted(edges[:-1] + room, "right") - 1, np.arange(1, len(edges)))
        openings = np.append(np.flatnonzero(self.opens), len(self))
        stops = np.minimum(fitting, openings[openings.searchsorted(np.arange(len(self)), "right")])
        starts = [0]
        while starts[-1] < len(self):
            starts.append(int(stops[starts[-1]]))
        return starts


class _Timed(NamedTuple):
    """One side's times, for each column."""

    start: Times
    end: Times
    timing: NDArray[np.uint8]


def lay_out(comparison: Comparison, mine: int) -> Columns:
    """A comparison's words as columns. `mine` is the side that is the open transcript: REFERENCE or HYPOTHESIS."""
    words = comparison.words
    theirs = other_side(mine)
    transcript = comparison.transcripts[mine]
    has_text = len(transcript.segments) > 0  # a recogniser may have heard nothing at all
    timed = transcript.is_timed or not has_text
    near = comparison.nearest_rows(mine)
    segment = looked_up(transcript.words.segment, near)
    recording = looked_up(transcript.segments.recording, segment, ELSEWHERE if has_text else NO_ROW)

    other = comparison.transcripts[theirs]
    other_rows = comparison.rows(theirs)
    other_has_word = other_rows != NO_ROW
    other_segment = looked_up(other.words.segment, other_rows)
    clocks = len(np.unique(other.segments.recording[other_segment[other_has_word]]))
    times = {mine: _own_times(comparison, mine, timed)}
    if timed and other.is_timed and clocks <= len(words.units.names):
        times[theirs] = _own_times(comparison, theirs, timed=True)
    else:
        times[theirs] = _borrowed(times[mine], other_has_word, recording, timed)

    labels = (*words.units.written, "")
    reference = _tier(comparison, REFERENCE, times[REFERENCE], labels)
    hypothesis = _tier(comparison, HYPOTHESIS, times[HYPOTHESIS], labels)
    either_label = np.where(words.reference != NO_ROW, reference.label, hypothesis.label)
    is_one_character = np.array(list(map(_is_unspaced_character, words.units.plain)), bool)
    tight = is_one_character[either_label]
    widths = np.array(list(map(_width, labels)))
    gaps = np.where(tight, 0.2, 1)
    opens_group = np.diff(words.group, prepend=-1) != 0
    return Columns(
        sides=(reference, hypothesis),
        mine=mine,
        timed=timed,
        verdict=words.verdict,
        marks_only=words.marks_only,
        row=comparison.rows(mine),
        near=near,
        recording=recording,
        group=words.group,
        names=words.units.names,
        opens=_openings(segment, other_segment, words.verdict) | opens_group,
        tight=tight,
        width=np.maximum(widths[reference.label], widths[hypothesis.label]) + gaps,
    )


def _tier(comparison: Comparison, which: int, times: _Timed, labels: tuple[str, ...]) -> Tier:
    """One side, with a row for each column. Where it has no word it takes the last label, which is empty."""
    side, unit = comparison.side(which)
    return Tier(
        row_id=np.arange(len(unit), dtype=np.int32),
        start=times.start,
        end=times.end,
        timing=times.timing,
        confidence=np.full(len(unit), np.nan),
        label=looked_up(side.form, unit, len(labels) - 1).astype(np.int32),
        labels=labels,
    )


def _is_unspaced_character(text: str) -> bool:
    return bool(UNSPACED.match(text)) and len(GRAPHEME.findall(text)) == 1


def _openings(segment: Indexes, other_segment: Indexes, verdict: NDArray[np.uint8]) -> Mask:
    """The columns that start a line: the open transcript's segments, and those of the other's that it skipped whole."""
    opens: Mask = np.diff(segment, prepend=-2) != 0
    places = np.flatnonzero(other_segment != NO_ROW)
    firsts = np.flatnonzero(np.diff(other_segment[places], prepend=-2))
    skipped = np.minimum.reduceat(verdict[places], firsts) >= Verdict.DELETION  # no word of it has a partner
    follows_skipped = np.append(False, skipped[:-1])
    opens[places[firsts[skipped | follows_skipped]]] = True
    return opens


def _width(text: str) -> float:
    """Roughly how wide a text is drawn, in Latin letters."""
    if text.isascii():
        return len(text) * (1.25 if text.isupper() else 1)
    return sum(1.9 if each[0] >= _FIRST_WIDE else 1.15 for each in GRAPHEME.findall(text))


def _own_times(comparison: Comparison, which: int, timed: bool) -> _Timed:
    """A side's times from its own file. Units that come from one word share its time."""
    transcript = comparison.transcripts[which]
    side, unit = comparison.side(which)
    words = transcript.words
    if timed:
        start, end = words.start[side.source], words.end[side.source]
    else:
        start = places_in_recording(transcript)[side.source] * SECOND
        end = start + SECOND
    starts_word = np.diff(side.source, prepend=-1) != 0
    start, end, is_shared = _shared(start, end, starts_word)
    timing = words.timing[side.source]
    timing[is_shared & (timing != Timing.NONE)] = Timing.ESTIMATED
    return _Timed(
        looked_up(start, unit, NO_TIME), looked_up(end, unit, NO_TIME), looked_up(timing, unit, np.uint8(Timing.NONE))
    )


def _shared(start: Times, end: Times, is_first: Mask) -> tuple[Times, Times, Mask]:
    """Each run of items with the same stretch divides it evenly. Also gives which items had to share."""
    firsts = np.flatnonzero(is_first)
    run = np.cumsum(is_first) - 1
    count = np.diff(firsts, append=len(run))[run]
    place = np.arange(len(run)) - firsts[run]
    length = np.where(start == NO_TIME, 0, end - start)
    return start + length * place // count, start + length * (place + 1) // count, count > 1


def _borrowed(partner: _Timed, present: Mask, recording: Indexes, timed: bool) -> _Timed:
    """Times for a side that has none: a word takes those of its partner or, with no partner, a share of the gap."""
    no_recording = ELSEWHERE - 1
    known = partner.start != NO_TIME
    before, after = nearest_places(known)
    has_before = looked_up(recording, before, no_recording) == recording
    has_after = looked_up(recording, after, no_recording) == recording

    # A run is a column with a partner, or all those without one in the same gap.
    starts_run = known | np.roll(known, 1) | (np.diff(recording, prepend=no_recording) != 0)
    run = np.cumsum(starts_run)
    gap_start = np.where(has_before, looked_up(partner.end, before, 0), 0)
    guessed_end = gap_start + np.bincount(run)[run] * (_WORD if timed else 0)
    gap_end = np.maximum(np.where(has_after, looked_up(partner.start, after, 0), guessed_end), gap_start)

    start = np.where(known, partner.start, gap_start)
    end = np.where(known, partner.end, gap_end)
    start, end, _ = _shared(start, end, starts_run)
    timing = np.full(len(start), Timing.ESTIMATED, np.uint8)
    return _Timed(np.where(present, start, NO_TIME), np.where(present, end, NO_TIME), timing)
