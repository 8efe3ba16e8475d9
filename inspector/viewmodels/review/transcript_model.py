"""The transcript as readable text, a segment to a row."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal, NamedTuple

from PySide6.QtCore import Signal

from inspector.backend.corrections.document import Outcome
from inspector.backend.display.before_correction import earlier_text
from inspector.backend.text.characters import utf16_positions
from inspector.backend.text.wording import clock
from inspector.backend.transcript.selection import SEGMENTS, WORDS, Selection
from inspector.backend.transcript.tiers import NO_ROW, Timing
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.common.table import ROOT, Column, TableModel, Tone
from inspector.viewmodels.review.state import ReviewState

WHEN, TEXT = range(2)
Style = Literal["unsure", "typed", "selected", "heard", "struck"]


class TextRange(NamedTuple):
    """In the UTF-16 units that Qt counts."""

    start: int
    length: int
    style: Style


class TranscriptModel(TableModel):
    heard_changed = Signal()

    def __init__(self, review: ReviewState, player: Player) -> None:
        super().__init__(parent=review)
        self.review = review
        self.columns = [Column(self.tr("Time"), numeric=True), Column(self.tr("Text"))]
        self._player = player
        self._size = 0
        self.heard: int | None = None  # the word that is being played
        review.about_to_open.connect(self.beginResetModel)
        review.opened.connect(self._on_opened)
        review.edited.connect(self._on_edited)
        for signal in (player.moved, player.changed):
            signal.connect(self._listen)

    def size(self) -> int:
        return self._size

    def cell(self, row: int, column: int) -> str:
        segments = self.review.transcript.segments
        if row >= len(segments):  # asked for while rows are being removed
            return ""
        if column == TEXT:
            return segments.text(row)
        seconds = segments.seconds(row)
        return "≈ " * int(segments.timing[row] == Timing.ESTIMATED) + clock(seconds[0], 1) if seconds else str(row + 1)

    def tone(self, row: int, column: int) -> Tone:
        return "muted" if column == WHEN else None

    def tip(self, row: int, column: int) -> str:
        status = self.review.transcript.status(row) if column == WHEN else None
        return {"checked": self.tr("Checked"), "doubtful": self.tr("Doubtful"), None: ""}[status]

    @property
    def is_current(self) -> bool:
        """False for the moment in which the document has changed and the rows have yet to follow."""
        return bool(self.review.file) and self._size == len(self.review.transcript.segments)

    def heading(self, row: int) -> str:
        """The recording and the speaker, where they are not those of the row before."""
        transcript = self.review.transcript
        finders = [transcript.speaker]
        if len(transcript.recordings) > 1:
            finders.insert(0, transcript.recording)
        if row and all(find(row) == find(row - 1) for find in finders):
            return ""
        if names := [name for find in finders if (name := find(row))]:
            return " · ".join(names)
        return self.tr("No speaker") if row > 0 else ""

    def stretches(self, row: int) -> list[TextRange]:
        transcript = self.review.transcript
        review = self.review
        selected = review.related(WORDS) if review.selection and review.selection.tier != SEGMENTS else range(0)
        found = []
        for word, (start, end) in zip(transcript.words_of(row), self._spans(row), strict=True):
            styles: dict[Style, object] = {
                "unsure": transcript.unsure[word],
                "typed": transcript.words.row_id[word] == NO_ROW,
                "selected": word in selected,
                "heard": word == self.heard,
            }
            found += [TextRange(start, end - start, style) for style, applies in styles.items() if applies]
        return found

    def earlier(self, row: int) -> tuple[str, list[TextRange]]:
        """What the recogniser wrote, where the user has replaced any of it."""
        if not (found := earlier_text(self.review.transcript, row)):
            return "", []
        text, struck = found
        return text, [TextRange(start, end - start, "struck") for start, end in _in_units(text, struck)]

    def item_at(self, row: int, position: int | None) -> Selection:
        """The word at a position in the row's text, or the whole segment."""
        if position is None:
            return Selection.of(SEGMENTS, row)
        place = bisect_right([start for start, _ in self._spans(row)], position) - 1
        return Selection.of(WORDS, self.review.transcript.words_of(row)[max(place, 0)])

    def _spans(self, row: int) -> list[tuple[int, int]]:
        return _in_units(self.cell(row, TEXT), self.review.transcript.word_spans(row))

    def _on_opened(self) -> None:
        self._size = len(self.review.transcript.segments) if self.review.file else 0
        self.heard = None
        self.endResetModel()

    def _on_edited(self, outcome: Outcome) -> None:
        old = outcome.splice.old_segments
        new = outcome.splice.new_segments
        self.heard = None
        if len(new) > len(old):
            self.beginInsertRows(ROOT, old.stop, new.stop - 1)
            self._size += len(new) - len(old)
            self.endInsertRows()
        elif len(new) < len(old):
            self.beginRemoveRows(ROOT, new.stop, old.stop - 1)
            self._size += len(new) - len(old)
            self.endRemoveRows()
        if self._size:
            # The neighbours show headings and deleted text that depend on these rows, and all rows show the tiers.
            first, last = (0, self._size) if outcome.change.tiers is not None else (new.start - 1, new.stop)
            self.dataChanged.emit(self.index(max(first, 0), WHEN), self.index(min(last, self._size - 1), TEXT))

    def _listen(self) -> None:
        heard = self.review.lanes.word_at(self.review.cursor) if self._player.is_playing else None
        if heard != self.heard:
            self.heard = heard
            self.heard_changed.emit()


def _in_units(text: str, spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    units = utf16_positions(text).tolist()
    return [(units[min(start, len(text))], units[min(end, len(text))]) for start, end in spans]
