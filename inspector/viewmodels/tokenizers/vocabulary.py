"""The current tokenizer's pieces, filtered and sorted through an index array."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.text.characters import visible
from inspector.backend.tokenizer.explain import vocabulary_search
from inspector.backend.tokenizer.explain.vocabulary import Row, Vocabulary, piece_facts
from inspector.backend.tokenizer.explain.vocabulary_search import COLUMNS, Found, Query
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript.selection import uses_of_ids
from inspector.viewmodels.common.fact_model import FactModel
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.table import Column, TableModel, Tone
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.tokenizers.loaded import LoadedTokenizers
from inspector.viewmodels.tokenizers.vocabulary_difference import DifferenceModel


class VocabularyModel(TableModel):
    loaded = Signal()
    searched = Signal()
    query_cleared = Signal()
    current_changed = Signal()

    def __init__(self, loaded_tokenizers: LoadedTokenizers, review: ReviewState, jobs: Jobs) -> None:
        super().__init__(parent=loaded_tokenizers)
        self.loaded_tokenizers = loaded_tokenizers
        self._review = review
        self._jobs = jobs
        self.vocabulary: Vocabulary | None = None
        self.query = Query()
        self.hint = ""
        self.active = False
        self.current_id: int | None = None
        self.details = FactModel(self)
        self.changes = DifferenceModel(loaded_tokenizers, jobs)
        self._rows = np.zeros(0, np.intp)
        self._spec: TokenizerSpec | None = None
        self._row_at: Callable[[int], Row]
        self.columns = [
            Column(self.tr("Id"), self.tr("The number that the model sees"), numeric=True),
            Column(self.tr("Piece"), self.tr("The token as its vocabulary spells it. Ġ and ▁ stand for a space.")),
            Column(self.tr("Text"), self.tr("What it writes. ␣ is a space, and ‹CA› a byte of a longer character.")),
            Column(self.tr("Bytes"), self.tr("Its text in UTF-8")),
            Column(
                self.tr("Kind"), self.tr("A letter with no token of its own is spelt in byte tokens (byte fallback).")
            ),
            Column(self.tr("Score"), self.tr("Pieces with a higher score or an earlier merge are preferred."), True),
            Column(self.tr("Script")),
            Column(self.tr("Uses"), self.tr("How often it occurs in the open transcript"), numeric=True),
        ]
        loaded_tokenizers.changed.connect(self.refresh)
        review.opened.connect(self.refresh)
        self.details.followed.connect(self.reveal)

    @property
    def counts_apply(self) -> bool:
        """Ids mean something only in the tokenizer that the transcript was read with."""
        choice = self._review.transcript.choice if self._review.file else None
        return bool(
            choice
            and self.loaded_tokenizers.current
            and choice.spec.source == self.loaded_tokenizers.current.spec.source
        )

    def size(self) -> int:
        return len(self._rows)

    def cell(self, row: int, column: int) -> str:
        found = self._row_at(int(self._rows[row]))
        if COLUMNS[column] == "count":
            return f"{self.query.uses[found.id]:,}" if found.id in self.query.uses else ""
        value = found[column]
        if COLUMNS[column] == "text" and found.kind == "byte":
            return found.text
        return "" if value is None else visible(str(value), spaces=COLUMNS[column] in ("piece", "text"))

    def tone(self, row: int, column: int) -> Tone:
        return "muted" if COLUMNS[column] in ("bytes", "score", "script") else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.change(sort=COLUMNS[column] if column >= 0 else None, descending=order == Qt.SortOrder.DescendingOrder)

    def status(self) -> str:
        if self.hint or not self.vocabulary:
            return self.hint
        shown = len(self._rows)
        total = len(self.vocabulary)
        return (
            self.tr("{:,} pieces").format(total)
            if shown == total
            else self.tr("{:,} of {:,} pieces").format(shown, total)
        )

    def change(self, **changes: Any) -> None:
        self.query = replace(self.query, **changes)
        if self._spec and self.vocabulary:
            self._jobs.submit(
                Queue.SEARCH,
                "pieces",
                vocabulary_search.search,
                self._spec,
                self.query,
                done=self._found,
                failed=self._failed,
            )

    def refresh(self) -> None:
        if not (self.active and self.loaded_tokenizers.current):
            return
        self.changes.refresh()
        spec = self.loaded_tokenizers.current.spec
        uses = uses_of_ids(self._review.transcript) if self.counts_apply else {}
        if spec != self._spec or not self.vocabulary:
            self._jobs.cancel("pieces", at_once=False)
            with self.resetting():
                self._spec = spec
                self.vocabulary = None
                self._rows = self._rows[:0]
                self.hint = ""
            self._jobs.submit(
                Queue.SEARCH,
                "vocabulary",
                vocabulary_search.prepare,
                spec,
                done=self._loaded,
                activity=self.tr("Listing the pieces"),
            )
        self.change(uses=uses, used_only=self.query.used_only and bool(uses))

    def id_at(self, row: int) -> int | None:
        return int(self.vocabulary.ids[self._rows[row]]) if self.vocabulary and 0 <= row < self.size() else None

    def current_row(self) -> int | None:
        at = self.vocabulary.find(self.current_id) if self.vocabulary and self.current_id is not None else None
        rows = np.flatnonzero(self._rows == at)
        return int(rows[0]) if len(rows) else None

    def set_current(self, id: int | None) -> None:
        self.current_id = id
        if id is not None and self._spec and self.vocabulary and self.vocabulary.find(id) is not None:
            self._jobs.submit(Queue.SEARCH, "piece", piece_facts, self._spec, id, done=self.details.fill)
        else:
            self.details.fill(())
        self.current_changed.emit()

    def reveal(self, id: int) -> None:
        """Go to a piece, lifting any filter that hides it."""
        self.changes.compare_with(None)
        self.set_current(id)
        if self.current_row() is None:
            self.change(text="", kind=None, script=None, used_only=False)
            self.query_cleared.emit()

    def export(self, path: Path, done: Callable[[int], object]) -> None:
        if self._spec:
            self._jobs.submit(
                Queue.WRITES,
                "export",
                vocabulary_search.export_rows,
                self._spec,
                self.query,
                path,
                done=done,
                activity=self.tr("Saving"),
            )

    def _loaded(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._row_at = lru_cache(maxsize=256)(vocabulary.row)  # the view asks for a row once for each column
        self.columns[5] = self.columns[5]._replace(title=vocabulary.score_name or self.tr("Score"))
        self.change(script=self.query.script if self.query.script in vocabulary.scripts else None)
        self.loaded.emit()
        self.set_current(self.current_id)

    def _found(self, found: Found) -> None:
        with self.resetting():
            self._rows, self.hint = found
        self.searched.emit()

    def _failed(self, error: InspectorError) -> None:
        self._found(Found(self._rows[:0], str(error)))
