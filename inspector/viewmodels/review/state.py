"""The open transcript, and the one selection that every view shares."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, Signal

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import Document, Outcome
from inspector.backend.corrections.edits.structure import row_for
from inspector.backend.display import before_correction
from inspector.backend.display.first_view import readable_length
from inspector.backend.display.lane_updates import updated_lanes
from inspector.backend.display.lanes import Lanes, build_lanes
from inspector.backend.storage.last_session import Position
from inspector.backend.tasks.open_file import Opened
from inspector.backend.transcript import selection as selections
from inspector.backend.transcript.selection import ORIGINAL, SEGMENTS, WORDS, Selection, TierKey
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.common.fact_model import FactModel
from inspector.viewmodels.review.viewport import AT_FIRST, Viewport


class ReviewState(QObject):
    about_to_open = Signal()
    opened = Signal()
    lanes_changed = Signal()
    selection_changed = Signal()
    picked = Signal()  # the user clicked the item itself
    cursor_changed = Signal()
    bounds_changed = Signal()
    returned = Signal(int)  # to where the user left the file, which is at this segment
    edited = Signal(object)  # the Outcome
    amended = Signal(object)  # the Outcome of work in the background, which changed only word times or scores
    moved_on = Signal()  # the user chose another selection, which an edit or the caret does not count as

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.file: Opened | None = None
        self.lanes = Lanes()
        self.hidden_lanes: set[int] = set()  # by their numbers
        self.selection: Selection | None = None
        self.span: tuple[int, int] | None = None  # of the selection, on the timeline's axis
        self.bounds: tuple[int, int] | None = None  # of the stretch that is being checked, whatever is selected
        self.cursor = 0  # where playing starts, or what is being heard
        self._audio_length = 0
        self.viewport = Viewport(self)
        self.details = FactModel(self)
        self._related: dict[TierKey, range] = {}
        self._anchor: Selection | None = None
        self.details.followed.connect(self._follow_link)

    @property
    def document(self) -> Document:
        assert self.file, "only asked for while a file is open"
        return self.file.review.document

    @property
    def transcript(self) -> Corrected:
        return self.document.transcript

    def show(self, file: Opened | None) -> None:
        same = bool(file and self.file and file.request.path == self.file.request.path)
        self.select(None)
        self.about_to_open.emit()
        self.file = file
        if not same:
            self.cursor = 0
            self._audio_length = 0
        self._set_lanes(file.lanes if file else Lanes(), keep_view=same)
        self.opened.emit()

    @property
    def position(self) -> Position:
        return Position(self.viewport.start, self.viewport.end, self.cursor, self.lanes.recording)

    def return_to(self, position: Position) -> None:
        """Show a position again. Nothing is selected, so that a stray key types over nothing."""
        if 0 <= position.recording < len(self.transcript.recordings):
            self._show_recording(position.recording)
        self.viewport.show(position.start, position.end)
        self.set_cursor(max(position.cursor, 0))
        in_view = position.start <= position.cursor <= position.end
        word = self._word_near(position.cursor if in_view else position.start)
        if word and (segments := selections.segments_of(self.transcript, word)):
            self.returned.emit(segments[0])

    def select(self, selection: Selection | None, extend: bool = False) -> None:
        anchor = self._anchor if selection and extend else None
        self.follow(anchor.extended_to(selection) if anchor and selection else selection)
        self._anchor = anchor or selection
        if self.span:
            self.viewport.reveal(*self.span)
            self.set_cursor(self.span[0])
        self.moved_on.emit()

    def follow(self, selection: Selection | None) -> None:
        """Select, and leave the view and the sound where they are."""
        self.selection = selection
        self._anchor = selection
        self._related = {}
        if selection and (recording := selections.recording_of(self.transcript, selection)) is not None:
            self._show_recording(recording)
        self.span = self.lanes.span(selection) if selection else None
        self.details.fill(before_correction.facts(self.transcript, selection) if selection else ())
        self.selection_changed.emit()

    def take(self, outcome: Outcome, choose: Callable[[], Selection | None] | None = None) -> None:
        """Follow a change to the document. The selection stays with its items, unless another is chosen."""
        kept = self.selection and selections.after_edit(self.selection, outcome.splice, self.transcript)
        if kept and kept.tier == ORIGINAL and not self.transcript.replaced[kept.first]:
            kept = Selection.of(WORDS, int((self.transcript.words.row_id == kept.first).argmax()))
        self.selection = kept
        self._related = {}
        self._set_lanes(updated_lanes(self.lanes, self.transcript, outcome.splice), keep_view=True)
        self.edited.emit(outcome)
        self.follow(choose() if choose else kept)

    def take_amendment(self, outcome: Outcome) -> None:
        """Follow a change that moved no row and that the user did not make, so whatever they are doing goes on."""
        self._set_lanes(updated_lanes(self.lanes, self.transcript, outcome.splice), keep_view=True)
        self.amended.emit(outcome)
        if self.selection:
            anchor = self._anchor
            self.follow(self.selection)
            self._anchor = anchor

    def select_stretch(self, start: int, end: int) -> None:
        """A stretch of time and no item, such as speech that the recogniser skipped."""
        self.selection = None
        self._anchor = None
        self._related = {}
        start, end = sorted(min(max(time, self.viewport.low), self.viewport.high) for time in (start, end))
        self.span = (start, end) if end > start else None
        self.set_cursor(start)
        self.details.fill(())
        self.selection_changed.emit()
        self.moved_on.emit()

    def set_cursor(self, time: int) -> None:
        self.cursor = time
        self.cursor_changed.emit()

    def set_bounds(self, bounds: tuple[int, int] | None) -> None:
        if bounds != self.bounds:
            self.bounds = bounds
            self.bounds_changed.emit()

    def set_audio_length(self, length: int) -> None:
        self._audio_length = length
        self._set_lanes(self.lanes, keep_view=True)

    def pick(self, selection: Selection | None, extend: bool = False) -> None:
        self.select(selection, extend)
        if selection:
            self.picked.emit()

    def jump_to(self, selection: Selection) -> None:
        """Select, and zoom in if the item would be too small to read."""
        if self.viewport.length > 3 * AT_FIRST:
            self.viewport.zoom(self.viewport.length / AT_FIRST)
        self.select(selection)

    def related(self, tier: TierKey) -> range:
        if tier not in self._related:
            self._related[tier] = (
                selections.related(self.transcript, self.selection, tier) if self.selection else range(0)
            )
        return self._related[tier]

    def segment_in_view(self) -> int | None:
        """The one that the text should show: the selected one, or the last before a selected stretch of time."""
        if self.span and not self.selection and len(self.transcript.segments):
            return max(row_for(self.transcript, self.span[0], self.lanes.recording) - 1, 0)
        return rows[0] if len(rows := self.related(SEGMENTS)) == 1 else None

    def step(self, by: int, extend: bool = False) -> None:
        self.select(self.lanes.beside(self.selection, by) if self.selection else self._first_in_sight(), extend)

    def climb(self, by: int) -> None:
        found = self.selection and self.lanes.above_or_below(self.transcript, self.selection, by, self.hidden_lanes)
        self.select(found or self.selection or self._first_in_sight())

    def next_unsure(self, by: int = 1) -> None:
        words = self.related(WORDS)
        if found := selections.unsure_after(
            self.transcript, (words[-1] if by > 0 else words[0]) if words else None, by
        ):
            self.jump_to(found)

    def step_segment(self, by: int, extend: bool = False) -> None:
        """Extending from a word takes in the word's own segment too."""
        if not (count := len(self.transcript.segments)):
            return
        rows = self.related(SEGMENTS)
        if not rows:
            row = row_for(self.transcript, self.cursor, self.lanes.recording) - 1
        elif extend:
            if not (self._anchor and self._anchor.tier == SEGMENTS):
                self._anchor = Selection.of(SEGMENTS, rows[0 if by > 0 else -1])
            row = (rows[-1] if rows[0] == self._anchor.first else rows[0]) + by
        else:
            row = rows[-1 if by > 0 else 0] + by
        self.select(Selection.of(SEGMENTS, min(max(row, 0), count - 1)), extend)

    def point_at(self, time: int) -> None:
        """Set the cursor. A selected item stays selected while it is in sight, so that its edges can be put there."""
        if self.selection and self.span and self.span[0] < self.viewport.end and self.span[1] > self.viewport.start:
            self.set_cursor(time)
        else:
            self.select_stretch(time, time)

    def go_to(self, seconds: float) -> None:
        """Select the nearest word, and put the cursor at the very time, as for reading the pitch or setting an edge."""
        time = round(seconds * SECOND)
        self.go_to_time(time)
        self.set_cursor(min(max(time, self.viewport.low), self.viewport.high))

    def go_to_time(self, time: int) -> None:
        self.select(self._word_near(time))
        self.viewport.centre(time)

    def zoom(self, factor: float) -> None:
        middle = sum(self.span) / 2 if self.span else None
        self.viewport.zoom(factor, middle if middle and self.viewport.start <= middle <= self.viewport.end else None)

    def zoom_to_selection(self) -> None:
        if self.span:
            self.viewport.frame(*self.span)

    def choose_recording(self, recording: int) -> None:
        rows = np.flatnonzero(self.transcript.segments.recording == recording)
        self.select(Selection.of(SEGMENTS, rows[0]) if len(rows) else None)
        self._show_recording(recording)

    def selected_text(self) -> str:
        return selections.text_of(self.transcript, self.selection) if self.selection else ""

    def selected_id(self) -> int | None:
        """The id of the first selected token that has one, preferring text to timestamps."""
        types = [self.transcript.tokens.type(row) for row in self.related(selections.TOKENS)[:8]]
        known = sorted((each for each in types if each.id is not None), key=lambda each: not each.data)
        return known[0].id if known else None

    def _follow_link(self, link: object) -> None:
        if isinstance(link, Selection):
            self.select(link)

    def _show_recording(self, recording: int) -> None:
        if recording != self.lanes.recording:
            self._set_lanes(build_lanes(self.transcript, recording))

    def _set_lanes(self, lanes: Lanes, keep_view: bool = False) -> None:
        self.lanes = lanes
        self.lanes_changed.emit()
        self.viewport.set_bounds(lanes.start, max(lanes.end, self._audio_length * lanes.timed), keep_view)
        if keep_view:
            return
        if self.file:
            self.viewport.show(lanes.start, lanes.start + readable_length(self.transcript, lanes))
        first = min((int(lane.start[0]) for lane in lanes.lanes if lane.role == "segments"), default=0)
        if first > self.viewport.end - self.viewport.length // 4:  # or it would open on an empty stretch
            self.viewport.pan(first - SECOND - self.viewport.start)

    def _first_in_sight(self) -> Selection | None:
        return self._word_near(self.viewport.start)

    def _word_near(self, time: int) -> Selection | None:
        lanes = [lane for lane in self.lanes.lanes if lane.role == "words"] or self.lanes.lanes
        found = [(lane, lane.place_near(time)) for lane in lanes]
        lane, place = min(found, key=lambda each: abs(each[0].start[each[1]] - time), default=(None, 0))
        return Selection.of(lane.tier, lane.rows[place]) if lane else None
