"""The transcript as readable text, a segment to a row."""

from bisect import bisect_right
from typing import Literal, NamedTuple

from inspector.backend.characters import utf16_positions
from inspector.backend.transcript.selection import SEGMENTS, WORDS, Selection
from inspector.backend.transcript.tiers import Timing
from inspector.backend.wording import clock
from inspector.viewmodels.review import Review
from inspector.viewmodels.table import Column, TableModel, Tone

WHEN, TEXT = range(2)


class Stretch(NamedTuple):
    """In the UTF-16 units that Qt counts."""

    start: int
    length: int
    style: Literal["unsure", "selected"]


class TranscriptModel(TableModel):
    def __init__(self, review: Review) -> None:
        super().__init__(parent=review)
        self.review, self.columns = review, [Column(self.tr("Time"), numeric=True), Column(self.tr("Text"))]
        review.about_to_open.connect(self.beginResetModel)
        review.opened.connect(self.endResetModel)

    def size(self) -> int:
        return len(self.review.transcript.segments) if self.review.file else 0

    def cell(self, row: int, column: int) -> str:
        segments = self.review.transcript.segments
        if column == TEXT:
            return segments.text(row)
        seconds = segments.seconds(row)
        return "≈ " * int(segments.timing[row] == Timing.ESTIMATED) + clock(seconds[0], 1) if seconds else str(row + 1)

    def tone(self, row: int, column: int) -> Tone:
        return "muted" if column == WHEN else None

    def tip(self, row: int, column: int) -> str:
        return ""

    def heading(self, row: int) -> str:
        """The recording and the speaker, where they are not those of the row before."""
        transcript = self.review.transcript
        finders = [transcript.recording] * (len(transcript.recordings) > 1) + [transcript.speaker]
        changed = not row or any(find(row) != find(row - 1) for find in finders)
        return " · ".join(filter(None, (find(row) for find in finders))) if changed else ""

    def stretches(self, row: int) -> list[Stretch]:
        transcript, review = self.review.transcript, self.review
        selected = review.related(WORDS) if review.selection and review.selection.tier != SEGMENTS else range(0)
        found = []
        for word, (start, end) in zip(transcript.words_of(row), self._spans(row), strict=True):
            if transcript.unsure[word]:
                found.append(Stretch(start, end - start, "unsure"))
            if word in selected:
                found.append(Stretch(start, end - start, "selected"))
        return found

    def item_at(self, row: int, position: int | None) -> Selection:
        """The word at a position in the row's text, or the whole segment."""
        if position is None:
            return Selection.of(SEGMENTS, row)
        place = bisect_right([start for start, _ in self._spans(row)], position) - 1
        return Selection.of(WORDS, self.review.transcript.words_of(row)[max(place, 0)])

    def _spans(self, row: int) -> list[tuple[int, int]]:
        units = utf16_positions(self.cell(row, TEXT)).tolist()
        return [
            (units[min(start, len(units) - 1)], units[min(end, len(units) - 1)])
            for start, end in self.review.transcript.word_spans(row)
        ]
