"""Search results in the open transcript: places where a text or a token occurs."""

import numpy as np
from PySide6.QtCore import Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.document import Outcome
from inspector.backend.corrections.edits import replace
from inspector.backend.corrections.entries import Change
from inspector.backend.text.wording import clock, counted
from inspector.backend.transcript import search
from inspector.backend.transcript.search import Hits, TextQuery
from inspector.backend.transcript.selection import TOKENS, Selection
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.table import Column, TableModel, Tone
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.state import ReviewState

_FEW_SEGMENTS = 50


class SearchModel(TableModel):
    """The matches of the current search, kept up to date through edits, and their replacement."""

    status_changed = Signal(str)

    def __init__(self, review: ReviewState, editor: Editor, jobs: Jobs) -> None:
        super().__init__(parent=review)
        self.columns = [Column(self.tr("Time"), numeric=True), Column(self.tr("Text"))]
        self._review = review
        self._jobs = jobs
        self.query = TextQuery("")
        self._hits: Hits = np.zeros((0, 3), np.int64)
        self._tokens: list[int] = []  # the uses of an id, when those are listed instead
        self._editor = editor
        self._after = (0, 0)  # the segment, and the place in its text, that stepping goes on from
        self._is_valid = False  # the query has been run, and did not fail
        self.replacement: str | None = None  # while the user is replacing
        review.edited.connect(self._on_edited)
        review.about_to_open.connect(self._clear)
        review.opened.connect(self._search_again)

    def size(self) -> int:
        return len(self._tokens) or len(self._hits)

    def cell(self, row: int, column: int) -> str:
        if column:
            return "".join(self.context(row))
        item = self._item(row)
        transcript = self._review.transcript
        seconds = getattr(transcript, str(item.tier)).seconds(item.first)
        return clock(seconds[0], 1) if seconds else str(self._place(row)[0] + 1)

    def tone(self, row: int, column: int) -> Tone:
        return None if column else "muted"

    def context(self, row: int) -> tuple[str, str, str]:
        segment, start, end = self._place(row)
        text = self._review.transcript.segments.text(segment) if segment >= 0 else ""
        return search.in_context(text, start, end)

    def preview(self, row: int) -> str | None:
        """What the match would become, or None if it would stay as it is."""
        if self.replacement is None or self._tokens:
            return None
        segment, start, end = self._place(row)
        text = self._review.transcript.segments.text(segment)
        return replace.replacements(text, self.query, self.replacement).get((start, end))

    def set_replacement(self, text: str | None) -> None:
        self.replacement = text
        if self.size():
            self.dataChanged.emit(self.index(0, 1), self.index(self.size() - 1, 1))

    def replace(self, row: int) -> None:
        """Replace one match. The selection moves past what was put in its place."""
        template = self.replacement
        if template is None or not 0 <= row < len(self._hits):
            return
        new = self.preview(row)
        if new is None:
            self.status_changed.emit(self.tr("Left as it is, to keep its marks"))
            return
        segment, start, _ = self._place(row)
        self._after = segment, start + len(new)
        hit = self._hits[row : row + 1]
        self._editor.apply(self.tr("replace"), lambda now: replace.replace_hits(now, hit, self.query, template)[0])

    def replace_all(self) -> None:
        """Replace every match whose marks can be kept, as one step to undo."""
        transcript = self._review.transcript
        found = len(self._hits)

        def done(result: tuple[Change, int]) -> None:
            change, count = result
            if transcript is not self._review.transcript:
                return
            if self._editor.apply(self.tr("replace all"), lambda _: change) or not count:
                self.status_changed.emit(self._replaced_line(count, found - count))

        if self.replacement is not None and found:
            arguments = transcript, self._hits, self.query, self.replacement
            activity = self.tr("Replacing")
            self._jobs.submit(Queue.SEARCH, "replace", replace.replace_hits, *arguments, done=done, activity=activity)

    def _replaced_line(self, replaced: int, left: int) -> str:
        line = self.tr("Replaced {}").format(counted(replaced, "match", "matches"))
        if left:
            line += self.tr(", and left {} to keep marks that you did not type").format(f"{left:,}")
        return line

    def row_after(self, current: int, by: int) -> int:
        """An edit renews the list, so with no current row it goes on from where the last match was."""
        if current >= 0:
            return (current + by) % self.size()
        segment, start = self._after
        before = (self._hits[:, 0] < segment) | ((self._hits[:, 0] == segment) & (self._hits[:, 1] < start))
        return (int(before.sum()) + min(by, 0)) % self.size()

    def find(self, query: TextQuery) -> None:
        """Search in the background, and list the matches when they come."""
        if query != self.query:
            self._after = (0, 0)
        self.query = query
        if not query.text or not self._review.file:
            self._clear()
            return
        segments = self._review.transcript.segments
        self._jobs.submit(
            Queue.SEARCH,
            "find",
            search.find_text,
            segments.labels,
            segments.label,
            query,
            done=self._found,
            failed=self._failed,
        )

    def list_uses(self, id: int, rows: list[int]) -> None:
        self.query = TextQuery("")
        self._clear()
        with self.resetting():
            self._tokens = rows
        self.status_changed.emit(self.tr("{} of token {}").format(counted(len(rows), "use"), id))

    def go_to(self, row: int) -> None:
        if 0 <= row < self.size():
            self._after = self._place(row)[0], self._place(row)[1] + 1
            self._review.jump_to(self._item(row))

    def _item(self, row: int) -> Selection:
        if self._tokens:
            return Selection.of(TOKENS, self._tokens[row])
        return search.selection_of_hit(self._review.transcript, *self._place(row))

    def _place(self, row: int) -> tuple[int, int, int]:
        if self._tokens:
            return search.place_of_token(self._review.transcript, self._tokens[row])
        segment, start, end = self._hits[row].tolist()
        return segment, start, end

    def _found(self, hits: Hits) -> None:
        with self.resetting():
            self._hits = hits
            self._tokens = []
            self._is_valid = True
        self.status_changed.emit(counted(len(hits), "match", "matches") if len(hits) else self.tr("No matches"))

    def _failed(self, error: InspectorError) -> None:
        self._clear()
        self.status_changed.emit(str(error))

    def _on_edited(self, outcome: Outcome) -> None:
        """A few changed segments are searched here and now, so that the list never shows text that is gone."""
        old, new = outcome.splice.old_segments, outcome.splice.new_segments
        if self._tokens:
            self.dataChanged.emit(self.index(0, 0), self.index(self.size() - 1, 1))
        elif self.query.text and (len(new) > _FEW_SEGMENTS or self._jobs.is_pending("find") or not self._is_valid):
            self._clear()
            self._search_again()
        elif self.query.text:
            texts = tuple(map(self._review.transcript.segments.text, new))
            found = search.find_text(texts, np.arange(len(new), dtype=np.int32), self.query)
            rows = self._hits[:, 0]
            later = self._hits[rows >= old.stop] + (len(new) - len(old), 0, 0)
            self._found(np.concatenate((self._hits[rows < old.start], found + np.array([new.start, 0, 0]), later)))

    def _search_again(self) -> None:
        self.find(self.query)

    def _clear(self) -> None:
        self._jobs.cancel("find", at_once=False)
        with self.resetting():
            self._hits = self._hits[:0]
            self._tokens = []
            self._is_valid = False
        self.status_changed.emit("")
