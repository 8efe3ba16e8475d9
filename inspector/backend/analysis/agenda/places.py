"""Finding a stop in the transcript as it is now. Edits since the plan was made have moved its rows, but no times."""

from dataclasses import replace

import numpy as np

from inspector.backend.analysis.agenda.model import Agenda
from inspector.backend.analysis.agenda.spans import Span, as_rows, covered
from inspector.backend.analysis.words import checked_segments, places_in_recording
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND, Timing


def words_at(transcript: Transcript, span: Span, timed: bool) -> range:
    """The words in a span of the timeline. Typing replaces words of one segment, so it is the one with most of them."""
    recording, start, end = span
    words = transcript.words
    if timed:
        rows = np.flatnonzero((words.end >= start) & (words.start < end))
        middle = (words.start[rows] + words.end[rows]) // 2
        rows = rows[(start <= middle) & (middle < end) & (words.timing[rows] != Timing.NONE)]
    else:
        places = places_in_recording(transcript)
        rows = np.flatnonzero((places >= start // SECOND) & (places < end // SECOND))
    rows = rows[transcript.segments.recording[words.segment[rows]] == recording]
    if not len(rows):
        return range(0)
    segments, counts = np.unique(words.segment[rows], return_counts=True)
    rows = rows[words.segment[rows] == segments[counts.argmax()]]
    return range(rows[0], rows[-1] + 1)


def without_checked(agenda: Agenda, transcript: Transcript) -> Agenda:
    """The agenda less the stretches in segments that have been checked since it was made."""
    segments = transcript.segments
    checked = np.flatnonzero(checked_segments(transcript) & (segments.timing != Timing.NONE))
    spans = np.zeros(len(checked), as_rows([]).dtype)
    spans["recording"] = segments.recording[checked]
    spans["start"] = segments.start[checked]
    spans["end"] = segments.end[checked]
    return replace(agenda, stretches=agenda.stretches.take(~covered(agenda.stretches.rows, spans)))
