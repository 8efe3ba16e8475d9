"""Search results in the open transcript: places where a text or a token occurs."""

import numpy as np
from PySide6.QtCore import Signal

from inspector.backend.errors import InspectorError
from inspector.backend.transcript import search
from inspector.backend.transcript.search import Hits, TextQuery
from inspector.backend.transcript.selection import TOKENS, Selection
from inspector.backend.wording import clock, counted
from inspector.viewmodels.jobs import Jobs, Queue
from inspector.viewmodels.review import Review
from inspector.viewmodels.table import Column, TableModel, Tone


class SearchModel(TableModel):
    status_changed = Signal(str)

    def __init__(self, review: Review, jobs: Jobs) -> None:
        super().__init__(parent=review)
        self.columns = [Column(self.tr("Time"), numeric=True), Column(self.tr("Text"))]
        self._review, self._jobs, self.query = review, jobs, TextQuery("")
        self._hits: Hits = np.zeros((0, 3), np.int64)
        self._tokens: list[int] = []  # the uses of an id, when those are listed instead
        review.about_to_open.connect(self._clear)
        review.opened.connect(self._search_again)

    def size(self) -> int:
        return len(self._tokens) or len(self._hits)

    def cell(self, row: int, column: int) -> str:
        if column:
            return "".join(self.context(row))
        item, transcript = self._item(row), self._review.transcript
        seconds = getattr(transcript, str(item.tier)).seconds(item.first)
        return clock(seconds[0], 1) if seconds else str(self._place(row)[0] + 1)

    def tone(self, row: int, column: int) -> Tone:
        return None if column else "muted"

    def context(self, row: int) -> tuple[str, str, str]:
        segment, start, end = self._place(row)
        text = self._review.transcript.segments.text(segment) if segment >= 0 else ""
        return search.in_context(text, start, end)

    def find(self, query: TextQuery) -> None:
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
            self._hits, self._tokens = hits, []
        self.status_changed.emit(counted(len(hits), "match", "matches") if len(hits) else self.tr("No matches"))

    def _failed(self, error: InspectorError) -> None:
        self._clear()
        self.status_changed.emit(str(error))

    def _search_again(self) -> None:
        self.find(self.query)

    def _clear(self) -> None:
        self._jobs.cancel("find", at_once=False)
        with self.resetting():
            self._hits, self._tokens = self._hits[:0], []
        self.status_changed.emit("")
