"""Which stretch each word is in, however its segments have been split, joined or retyped.

A word of the recogniser's stays in the stretch of its first segment. A typed word goes with the segment in which it
was typed, unless its time lies well outside that one's stretch. The words of a new segment go by their time alone.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from inspector.backend.analysis.sample.stretches import Stretch
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.structure import reach
from inspector.backend.corrections.slots import is_gap, segment_up_to, segments_between
from inspector.backend.transcript.tiers import NO_ROW, SECOND, Indexes, Timing

_SLACK = SECOND  # the times of typed words are guesses


class Membership:
    """The place in `stretches` of each word's stretch, or NO_ROW. They must be all of a file's, in order of time."""

    def __init__(self, transcript: Corrected, stretches: Sequence[Stretch]) -> None:
        self._transcript = transcript
        self._stretches = stretches
        self._timed = defaultdict[str | None, list[int]](list)  # the places of each recording's stretches
        self._of_segment = np.full(len(transcript.original.segments), NO_ROW, np.int32)
        for place, stretch in enumerate(stretches):
            self._of_segment[list(stretch.segments)] = place
            if stretch.is_timed:
                self._timed[stretch.recording].append(place)
        self.recognised: Indexes = self._of_segment[transcript.original.words.segment]
        self.corrected: Indexes = np.append(self.recognised, NO_ROW).astype(np.int32)[transcript.words.row_id]
        for word in np.flatnonzero(transcript.words.row_id == NO_ROW).tolist():
            self.corrected[word] = self._of_typed(word)

    def _of_typed(self, word: int) -> int:
        transcript = self._transcript
        words = transcript.words
        row = int(words.segment[word])
        slot = transcript.slot(row)
        sources = segments_between(slot, reach(slot, transcript.stored_entry(row)))
        if words.timing[word] == Timing.NONE or transcript.recording(row) not in self._timed:
            return self._by_order(word, row, sources)
        middle = int(words.start[word] + words.end[word]) // 2
        by_time = self._at(transcript.recording(row), middle)
        own = self._of_segment[sources.start : sources.stop].tolist()
        if is_gap(slot) or by_time in own:
            return by_time
        near = (
            at for at in own if self._stretches[at].start_us - _SLACK <= middle <= self._stretches[at].end_us + _SLACK
        )
        return next(near, by_time)

    def _at(self, recording: str | None, time: int) -> int:
        places = self._timed[recording]
        later = bisect_right(places, time, key=lambda place: self._stretches[place].start_us)
        return places[max(later - 1, 0)]

    def _by_order(self, word: int, row: int, sources: range) -> int:
        """With no times, a word goes with the one before it, and a new segment with its recording's nearest one."""
        transcript = self._transcript
        if word > 0 and transcript.words.segment[word - 1] == row:
            return int(self.corrected[word - 1])
        if sources:
            return int(self._of_segment[sources.start])
        before = segment_up_to(transcript.slot(row))
        for segment in (before, before + 1):
            is_there = 0 <= segment < len(self._of_segment)
            if is_there and transcript.original.recording(segment) == transcript.recording(row):
                return int(self._of_segment[segment])
        return NO_ROW
