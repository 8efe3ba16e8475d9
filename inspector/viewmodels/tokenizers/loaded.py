"""The tokenizers that are loaded, and the one that Encode and Vocabulary use."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractListModel, QObject, Qt, Signal

from inspector.backend.base.errors import FamilyNeededError, InspectorError, OptionNeededError
from inspector.backend.tokenizer.explain.summary import TokenizerSummary, summarise, summarise_default
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.table import ROOT, Index, plain_tip

Then = Callable[[TokenizerSummary], object]


class LoadedTokenizers(QAbstractListModel):
    changed = Signal()  # the current tokenizer, its options, or which ones are loaded
    option_needed = Signal(object, object)  # the error, and a function that takes the user's answer

    def __init__(self, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.items: list[TokenizerSummary] = []
        self.current_row = -1
        self._wanted: TokenizerSpec | None = None  # the current spec with option changes that are still on their way

    @property
    def current(self) -> TokenizerSummary | None:
        return self.items[self.current_row] if self.items else None

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        item = self.items[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(item.spec.source)
        return item.label if role == Qt.ItemDataRole.DisplayRole else None

    def row_of(self, source: str | None) -> int:
        return next((row for row, item in enumerate(self.items) if item.spec.source == source), -1)

    def choose(self, row: int) -> None:
        if row != self.current_row and 0 <= row < len(self.items):
            self.current_row = row
            self._wanted = None
            self.changed.emit()

    def add(self, spec: TokenizerSpec, then: Then | None = None) -> None:
        def loaded(summary: TokenizerSummary) -> None:
            self.put(summary)
            if then:
                then(summary)

        def failed(error: InspectorError) -> None:
            if isinstance(error, FamilyNeededError):
                self.option_needed.emit(error, lambda family: self.add(replace(spec, family=family), then))
            elif isinstance(error, OptionNeededError):
                self.option_needed.emit(error, lambda value: self.add(spec.with_options(**{error.option: value}), then))
            else:
                self._jobs.failed.emit(error)

        key = f"load {spec.source}"
        activity = self.tr("Loading the tokenizer")
        self._jobs.submit(Queue.BATCH, key, summarise, spec, done=loaded, failed=failed, activity=activity)

    def add_again(self, spec: TokenizerSpec, choose: bool) -> None:
        """Load one that was open before a restart, unless the user is asking for that one anyway."""
        key = f"load {spec.source}"
        if not self._jobs.is_pending(key):
            self._jobs.submit(Queue.BATCH, key, summarise, spec, done=lambda found: self.put(found, choose))

    def ensure_one(self) -> None:
        """So that every page works at once, with no network."""
        if not self.items:
            self._jobs.submit(
                Queue.BATCH, "default", summarise_default, done=lambda found: self.put(found, choose=False)
            )

    def put(self, summary: TokenizerSummary, choose: bool = True) -> None:
        if (row := self.row_of(summary.spec.source)) >= 0:
            self.items[row] = summary
            self.dataChanged.emit(self.index(row), self.index(row))
        else:
            row = len(self.items)
            self.beginInsertRows(ROOT, row, row)
            self.items.append(summary)
            self.current_row = max(self.current_row, 0)
            self.endInsertRows()
        if choose:
            self.current_row = row
        self._wanted = None
        self.changed.emit()

    def remove_current(self) -> None:
        if len(self.items) > 1:
            self.beginRemoveRows(ROOT, self.current_row, self.current_row)
            del self.items[self.current_row]
            self.current_row = max(self.current_row - 1, 0)
            self._wanted = None
            self.endRemoveRows()
            self.changed.emit()

    def set_option(self, name: str, value: Any) -> None:
        if self.current:
            self._change((self._wanted or self.current.spec).with_options(**{name: value}))

    def set_family(self, family: str | None) -> None:
        """Options belong to a family, so they start afresh."""
        if self.current:
            self._change(replace(self.current.spec, family=family, options_json="{}"))

    def _change(self, spec: TokenizerSpec) -> None:
        def refused(error: InspectorError) -> None:
            self._wanted = None
            self._jobs.failed.emit(error)
            self.changed.emit()  # the controls go back to what holds

        self._wanted = spec
        self._jobs.submit(
            Queue.INTERACTIVE,
            "options",
            summarise,
            spec,
            done=lambda found: self.put(found, choose=False),
            failed=refused,
        )
