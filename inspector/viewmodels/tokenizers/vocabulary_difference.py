"""The current tokenizer's vocabulary beside another's."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.text.characters import visible
from inspector.backend.tokenizer.explain.vocabulary_difference import ChangeKind, VocabularyDifference, compare_specs
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.table import Column, TableModel, Tone
from inspector.viewmodels.tokenizers.loaded import LoadedTokenizers

_TONES: dict[ChangeKind, Tone] = {"added": None, "removed": "alert", "renumbered": "warning"}


class DifferenceModel(TableModel):
    """The changes from an old tokenizer, which the user chooses, to the current one."""

    changed = Signal()

    def __init__(self, loaded_tokenizers: LoadedTokenizers, jobs: Jobs) -> None:
        super().__init__(parent=loaded_tokenizers)
        self._loaded_tokenizers = loaded_tokenizers
        self._jobs = jobs
        self.old_source: str | None = None
        self.difference: VocabularyDifference | None = None
        self._specs: tuple[TokenizerSpec, TokenizerSpec] | None = None
        self._change: ChangeKind | None = None
        self._search = ""
        self._problem = ""
        self._rows = np.zeros(0, np.intp)
        self.columns = [
            Column(self.tr("Change")),
            Column(self.tr("Piece"), self.tr("The token as its vocabulary spells it. Ġ and ▁ stand for a space.")),
            Column(self.tr("Text"), self.tr("What it writes. ␣ is a space, and ‹CA› a byte of a longer character.")),
            Column(self.tr("Old id"), numeric=True),
            Column(self.tr("New id"), numeric=True),
        ]

    def others(self) -> list[tuple[str, str]]:
        """The name and source of each tokenizer that the current one can be compared with."""
        loaded = self._loaded_tokenizers
        return [(item.name, item.spec.source) for item in loaded.items if item is not loaded.current]

    def compare_with(self, source: str | None) -> None:
        """None ends the comparison."""
        self.old_source = source
        self.refresh()

    def swap(self) -> None:
        self._loaded_tokenizers.choose(self._loaded_tokenizers.row_of(self.old_source))

    def set_change(self, change: ChangeKind | None) -> None:
        self._change = change
        self._ask()

    def set_search(self, text: str) -> None:
        self._search = text
        self._ask()

    def refresh(self) -> None:
        loaded = self._loaded_tokenizers
        if self._specs and loaded.current and loaded.current.spec.source == self.old_source:
            self.old_source = self._specs[1].source  # the old one was made current, so the two change places
        row = loaded.row_of(self.old_source)
        specs = (loaded.items[row].spec, loaded.current.spec) if loaded.current and row >= 0 else None
        if not specs:
            self.old_source = None
        if specs != self._specs:
            self._specs = specs
            self._jobs.cancel("difference", at_once=False)
            self._show((None, self._rows[:0]))
            self._ask()

    def summary(self) -> str:
        return self._problem or (self.tr("Comparing…") if self.difference is None else self.difference.summary)

    def save(self, path: Path, done: Callable[[int], object]) -> None:
        count = self.size()
        if self.difference is not None:
            arguments = self.difference, path, self._rows
            self._jobs.submit(
                Queue.WRITES,
                "export",
                VocabularyDifference.save,
                *arguments,
                done=lambda _: done(count),
                activity=self.tr("Saving"),
            )

    def size(self) -> int:
        return len(self._rows)

    def new_id_at(self, row: int) -> int | None:
        return self.difference[int(self._rows[row])].new_id if self.difference and row >= 0 else None

    def cell(self, row: int, column: int) -> str:
        assert self.difference
        value = self.difference[int(self._rows[row])][column]
        return "" if value is None else visible(str(value)) if column == 1 else str(value)

    def tone(self, row: int, column: int) -> Tone:
        assert self.difference
        return None if column else _TONES[self.difference[int(self._rows[row])].change]

    def _ask(self) -> None:
        if self._specs:
            arguments = *self._specs, self._change, self._search
            self._jobs.submit(Queue.SEARCH, "difference", compare_specs, *arguments, done=self._show, failed=self._fail)

    def _show(self, found: tuple[VocabularyDifference | None, NDArray[np.intp]], problem: str = "") -> None:
        with self.resetting():
            self.difference, self._rows = found
        self._problem = problem
        self.changed.emit()

    def _fail(self, error: InspectorError) -> None:
        self._show((None, self._rows[:0]), str(error))
