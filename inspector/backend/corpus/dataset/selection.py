"""Which segments are fit for training, as far as the transcript alone can tell."""

import re
from collections.abc import Iterator

import numpy as np

from inspector.backend.audio.speech import Stretches
from inspector.backend.corpus.dataset.model import Excerpt, Reason
from inspector.backend.corpus.dataset.options import DatasetOptions
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.merge.settle import rows_of
from inspector.backend.export.safe_text import one_line
from inspector.backend.transcript.tiers import SECOND, Timing

SHORTEST_US = SECOND // 10
SLACK_US = SECOND // 4  # boundaries are seldom set more exactly than this
_BROKEN = re.compile("[\0-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffd-\uffff]")


def judged(name: str, transcript: Corrected, options: DatasetOptions) -> Iterator[tuple[Excerpt, Reason | None]]:
    """Each segment, with the reason against it if there is one."""
    segments = transcript.segments
    disputed = {row for each in transcript.conflicts if each.tier is None for row in rows_of(transcript, each)}
    overlapping = set() if options.overlaps else overlapping_rows(transcript, options)

    def reason_against(excerpt: Excerpt) -> Reason | None:
        status = transcript.status(excerpt.row)
        if status == "doubtful":
            return Reason.DOUBTFUL
        if status is None and not options.unchecked:
            return Reason.UNCHECKED
        if excerpt.row in disputed:
            return Reason.CONFLICT
        if not any(map(str.isalnum, excerpt.text)):
            return Reason.NO_TEXT
        if _BROKEN.search(excerpt.text):
            return Reason.BROKEN_TEXT
        if segments.timing[excerpt.row] == Timing.NONE:
            return Reason.UNTIMED
        return Reason.OVERLAP if excerpt.row in overlapping else None

    for row, span in enumerate(segments.spans()):
        start, end = (0, 0) if segments.timing[row] == Timing.NONE else span
        excerpt = Excerpt(name, row, start, end, one_line(segments.text(row)).strip(), transcript.speaker(row))
        yield excerpt, reason_against(excerpt)


def overlapping_rows(transcript: Corrected, options: DatasetOptions) -> set[int]:
    """The segments whose clips would also hold the speech of another segment, checked or not."""
    segments = transcript.segments
    mixed = 0
    channels = np.array([options.channel_of(transcript.speaker(row)) or mixed for row in range(len(segments))], int)
    lasts = (segments.timing != Timing.NONE) & (segments.end > segments.start)
    by_recording: dict[int, list[int]] = {}
    for row in np.flatnonzero(lasts).tolist():
        by_recording.setdefault(int(segments.recording[row]), []).append(row)
    found: set[int] = set()
    for rows in map(np.array, by_recording.values()):
        for channel in np.unique(channels[rows]):
            own = rows[channels[rows] == channel]
            heard = rows if channel == mixed else rows[np.isin(channels[rows], (channel, mixed))]
            heard = heard[np.argsort(segments.start[heard], kind="stable")]
            # Two speak at once from where a segment starts until it, or the last of the earlier ones, ends.
            starts = segments.start[heard][1:]
            ends = np.minimum(segments.end[heard][1:], np.maximum.accumulate(segments.end[heard])[:-1])
            at_once = Stretches.of(starts[ends > starts], ends[ends > starts])
            shared = at_once.within(segments.start[own], segments.end[own])
            tolerated = np.minimum(SLACK_US, (segments.end[own] - segments.start[own]) // 2)
            found.update(own[shared > tolerated].tolist())
    return found
