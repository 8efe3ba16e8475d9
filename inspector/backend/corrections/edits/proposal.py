"""Accepting a text that a local model has proposed."""

from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.other_readings import WordReading, take_reading, text_at
from inspector.backend.corrections.edits.structure import row_for
from inspector.backend.corrections.edits.text import retype
from inspector.backend.corrections.edits.type_over import type_over
from inspector.backend.corrections.entries import Change
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.tiers import Timing


class Place(NamedTuple):
    """Where a proposed text would go."""

    span: tuple[int, int]
    recording: int
    words: range  # that it replaces, if they are of one segment; with none, it becomes a segment of its own
    text: str  # that stands there now

    def holds_in(self, transcript: Corrected) -> bool:
        """Whether the words to be replaced are still in their rows."""
        if not self.words:
            return True
        segments = transcript.words.segment[self.words.start : self.words.stop]
        is_one_segment = len(segments) == len(self.words) and segments[0] == segments[-1]
        return bool(is_one_segment) and text_at(transcript, self.words) == self.text


def place_for(transcript: Corrected, span: tuple[int, int], recording: int, selected: range) -> Place:
    """The place of some selected words or, with none, of a stretch of time and the words that lie in it."""
    words = transcript.words
    rows = list(selected)
    if not rows:
        middle = words.start // 2 + words.end // 2
        is_inside = (words.timing != Timing.NONE) & (span[0] <= middle) & (middle < span[1])
        rows = (is_inside & (transcript.segments.recording[words.segment] == recording)).nonzero()[0].tolist()
    if selected and words.segment[selected[0]] == words.segment[selected[-1]]:
        return Place(span, recording, selected, text_at(transcript, selected))

    typed_over, _ = applied(transcript, type_over(transcript, span, recording))
    if len(typed_over.words) > len(words) - len(rows) + 1:
        raise InspectorError(
            "The selection holds text that you have corrected, checked or annotated, which a proposal would overlap. "
            "Select words of one segment, or a stretch without such text."
        )
    return Place(span, recording, range(0), join_words(map(words.text, rows)))


def take_proposal(transcript: Corrected, place: Place, text: str) -> Change:
    """Put a text in its place, as if it had been typed."""
    if place.words:
        return take_reading(transcript, WordReading(text, place.words, None, "model"))
    cleared = type_over(transcript, place.span, place.recording)
    with_segment, _ = applied(transcript, cleared)
    return cleared.then(retype(with_segment, row_of(with_segment, place), text))


def row_of(transcript: Corrected, place: Place) -> int:
    """The segment that holds the text, once it has been taken."""
    if place.words:
        return int(transcript.words.segment[place.words.start])
    return row_for(transcript, place.span[0], place.recording) - 1
