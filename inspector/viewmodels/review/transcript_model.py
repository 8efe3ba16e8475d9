"""The transcript as readable text, a segment to a row."""

from typing import Literal, NamedTuple, get_args

from PySide6.QtCore import Signal

from inspector.backend.corrections.document import Outcome
from inspector.backend.display.before_correction import earlier_text
from inspector.backend.text.characters import is_right_to_left
from inspector.backend.text.wording import clock
from inspector.backend.transcript.selection import SEGMENTS, WORDS, Selection
from inspector.backend.transcript.tiers import NO_ROW, Timing
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.common.table import ROOT, Column, TableModel, Tone
from inspector.viewmodels.review.state import ReviewState

WHEN, TEXT = range(2)
_NOBODY = "—"
_SAMPLED = 100  # segments, to tell which way the transcript runs
Style = Literal["unsure", "typed", "selected", "heard", "struck"]  # each is drawn over those before it


class TextRange(NamedTuple):
    """In code points."""

    start: int
    end: int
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
        """The mark, and the speaker's name in full."""
        if column != WHEN:
            return ""
        transcript = self.review.transcript
        status = {"checked": self.tr("Checked"), "doubtful": self.tr("Doubtful"), None: ""}[transcript.status(row)]
        return " · ".join(filter(None, (transcript.speaker(row), status)))

    @property
    def is_current(self) -> bool:
        """False for the moment in which the document has changed and the rows have yet to follow."""
        return bool(self.review.file) and self._size == len(self.review.transcript.segments)

    @property
    def runs_right_to_left(self) -> bool:
        """Whether most of the transcript's text does."""
        rows = range(0, self._size, self._size // _SAMPLED + 1)
        return 2 * sum(is_right_to_left(self.cell(row, TEXT)) for row in rows) > len(rows)

    @property
    def speaker_names(self) -> tuple[str, ...]:
        """All that `new_speaker` may give."""
        speakers = self.review.transcript.speakers
        return (*speakers, _NOBODY) if speakers else ()

    def heading(self, row: int) -> str:
        """The recording, where there are several and it is not that of the row before."""
        transcript = self.review.transcript
        if len(transcript.recordings) < 2 or (row and transcript.recording(row) == transcript.recording(row - 1)):
            return ""
        return transcript.recording(row) or ""

    def new_speaker(self, row: int) -> str:
        """The speaker, where it is not that of the row before."""
        transcript = self.review.transcript
        if not row or self.heading(row):
            return transcript.speaker(row) or ""
        return "" if transcript.speaker(row) == transcript.speaker(row - 1) else transcript.speaker(row) or _NOBODY

    def stretches(self, row: int, start: int, end: int) -> list[TextRange]:
        """How the words are coloured that touch a part of the row's text."""
        transcript = self.review.transcript
        review = self.review
        selected = review.related(WORDS) if review.selection and review.selection.tier != SEGMENTS else range(0)
        starts, ends = spans = transcript.word_span_columns(row)
        part = slice(ends.searchsorted(start, "right"), starts.searchsorted(end))
        found: list[TextRange] = []
        previous: dict[Style, int] = {}  # the place in `found` of each style of the word before
        for word, (first, stop) in zip(transcript.words_of(row)[part], spans.T[part].tolist(), strict=True):
            styles: dict[Style, object] = {
                "unsure": transcript.unsure[word],
                "typed": transcript.words.row_id[word] == NO_ROW,
                "selected": word in selected,
                "heard": word == self.heard,
            }
            for style, applies in styles.items():
                if not applies:
                    previous.pop(style, None)
                elif style in previous and style != "unsure":  # Qt draws the paragraph again for each stretch
                    found[previous[style]] = found[previous[style]]._replace(end=stop)
                else:
                    previous[style] = len(found)
                    found.append(TextRange(first, stop, style))
        return sorted(found, key=lambda each: get_args(Style).index(each.style))

    def earlier(self, row: int) -> tuple[str, list[TextRange]]:
        """What the recogniser wrote, where the user has replaced any of it."""
        if not (found := earlier_text(self.review.transcript, row)):
            return "", []
        return found.text, [TextRange(*span, "struck") for span in found.struck]

    def item_at(self, row: int, position: int | None) -> Selection:
        """The word at a position in the row's text, or the whole segment."""
        if position is None:
            return Selection.of(SEGMENTS, row)
        return Selection.of(WORDS, self.review.transcript.word_at(row, position))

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
