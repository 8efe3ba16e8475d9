"""What findings and scoring both ask about a transcript's words."""

import numpy as np

from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import Mask, Times


def checked_segments(transcript: Transcript) -> Mask:
    """For each segment, whether it is marked as checked, in its source file or since."""
    statuses = map(transcript.status, range(len(transcript.segments)))
    return np.array([status == "checked" for status in statuses], bool)


def places_in_recording(transcript: Transcript) -> Times:
    """For each word, how many words of its recording come before it. They stand in for times where a file has none."""
    recording = transcript.segments.recording[transcript.words.segment]
    order = np.argsort(recording, kind="stable")
    first_of_recording = recording[order].searchsorted(recording[order])
    places = np.zeros(len(recording), np.int64)
    places[order] = np.arange(len(order)) - first_of_recording
    return places
