"""What findings and scoring both ask about a transcript's words."""

import numpy as np

from inspector.backend.corrections.corrected import STATUSES, Corrected
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import Floats, Mask, Times, WindowScores


def checked_segments(transcript: Transcript) -> Mask:
    """For each segment, whether it is marked as checked, in its source file or since."""
    if isinstance(transcript, Corrected):
        checked: Mask = transcript.segments.status == STATUSES.index("checked")
        return checked
    marked = [row for row, remark in transcript.remarks.items() if remark.status == "checked"]
    return np.isin(transcript.segments.row_id, marked)


def places_in_recording(transcript: Transcript) -> Times:
    """For each word, how many words of its recording come before it. They stand in for times where a file has none."""
    recording = transcript.segments.recording[transcript.words.segment]
    order = np.argsort(recording, kind="stable")
    first_of_recording = recording[order].searchsorted(recording[order])
    places = np.zeros(len(recording), np.int64)
    places[order] = np.arange(len(order)) - first_of_recording
    return places


def window_score(transcript: Transcript, name: str) -> Floats:
    """One of Whisper's scores for each window, such as "avg_logprob". NaN where the file lacks it."""
    return transcript.windows.scores.reshape(-1, len(WindowScores._fields))[:, WindowScores._fields.index(name)]
