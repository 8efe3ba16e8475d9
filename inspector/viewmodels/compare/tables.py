"""The Compare page's tables."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from inspector.backend.analysis.scoring.alignment import Verdict
from inspector.backend.analysis.scoring.alignment_layout import Columns
from inspector.backend.analysis.scoring.examples import Confusions, Example, Tables
from inspector.backend.analysis.scoring.rates import Rates, Report, percent
from inspector.backend.text.characters import character_name, is_right_to_left, visible
from inspector.backend.text.wording import clock, shortened
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.common.table import Column, RowsModel, TableModel, Tone

WHEN = 0
TEXT = 1
_SAMPLED = 15  # lines
Titles = tuple[str, str]
Look = Literal["same", "other", "marks", "alone"]


class AlignedCell(NamedTuple):
    """A word above its partner."""

    column: int
    texts: tuple[str, str]
    look: Look
    tight: bool


def shown(text: str) -> str:
    return visible(shortened(text, 200), spaces=False, joiners=False)


def _when(columns: Columns, column: int) -> str:
    span = columns.span(column)
    if columns.timed and span:
        return clock(span[0] / SECOND, 1)
    return "" if not span else f"{span[0] // SECOND + 1:,}"


class LinesModel(TableModel):
    """The two texts, in lines as long as the view has room for."""

    def __init__(self, parent: QObject) -> None:
        super().__init__([Column(self.tr("Time")), Column(self.tr("Text"))], parent)
        self.titles = ("", "")
        self.only_differences = False
        self._room = 60
        self._found: Columns | None = None
        self._starts = self._stops = np.zeros(0, np.int64)

    def show(self, found: Columns | None, titles: Titles) -> None:
        when = self.tr("Time") if found is None or found.timed else self.tr("Word")
        self.titles = titles
        self.columns = [Column(when), Column(self.tr("Above: {}. Below: {}.").format(*titles))]
        self._arrange(found)

    def set_room(self, letters: int) -> None:
        if letters != self._room:
            self._room = letters
            self._arrange(self._found)

    def set_only_differences(self, only: bool) -> None:
        self.only_differences = only
        self._arrange(self._found)

    def _arrange(self, found: Columns | None) -> None:
        edges = np.array(found.line_starts(self._room) if found else [0])
        kept = np.ones(len(edges) - 1, bool)
        if found and self.only_differences:
            kept = np.maximum.reduceat(found.verdict, edges[:-1]) > 0
        with self.resetting():
            self._found = found
            self._starts = edges[:-1][kept]
            self._stops = edges[1:][kept]

    def size(self) -> int:
        return len(self._starts)

    def line(self, row: int) -> range:
        return range(self._starts[row], self._stops[row])

    def row_of(self, column: int) -> int | None:
        row = int(self._stops.searchsorted(column, "right"))
        return row if row < self.size() and self._starts[row] <= column else None

    def recording(self, row: int) -> str:
        """Its name, on the first of its lines."""
        assert self._found
        group = self._found.group[self._starts[max(row - 1, 0) : row + 1]]
        return shown(self._found.names[group[-1]] or "") if not row or group[0] != group[-1] else ""

    @property
    def runs_right_to_left(self) -> bool:
        """Whether most of the lines do, judged by a few from all over."""
        rows = range(0, self.rowCount(), self.rowCount() // _SAMPLED + 1)
        return 2 * sum(self.cells(row)[1] for row in rows) > len(rows)

    def cells(self, row: int) -> tuple[list[AlignedCell], bool]:
        """In the order in which they stand from the line's start, and whether that is on the right."""
        found = self._found
        assert found
        cells: list[AlignedCell] = []
        directions: list[bool | None] = []
        for column in self.line(row):
            upper, lower = found.texts(column)
            cells.append(
                AlignedCell(column, (shown(upper), shown(lower)), self._look(column), bool(found.tight[column]))
            )
            text = upper or lower
            directions.append(is_right_to_left(text) if any(map(str.isalpha, text)) else None)
        leftwards = directions.count(True) > directions.count(False)
        runs = groupby(zip(cells, directions, strict=True), lambda each: each[1] == (not leftwards))
        return [cell for against, run in runs for cell, _ in list(run)[:: -1 if against else 1]], leftwards

    def _look(self, column: int) -> Look:
        assert self._found
        if (verdict := self._found.verdict[column]) == Verdict.SUBSTITUTION:
            return "marks" if self._found.marks_only[column] else "other"
        return "alone" if verdict else "same"

    def cell(self, row: int, column: int) -> str:
        assert self._found
        if column == WHEN:
            return _when(self._found, int(self._starts[row]))
        texts = (shown(join_words(map(side.text, self.line(row)))) for side in self._found.sides)
        return "\n".join(f"{title}: {text}" for title, text in zip(self.titles, texts, strict=True))

    def tip(self, row: int, column: int) -> str:
        return self.recording(row) if column == WHEN else ""


class ConfusionsModel(TableModel):
    """The commonest confusions, with their counts."""

    def __init__(self, parent: QObject) -> None:
        super().__init__((), parent)
        self.show(None, ("", ""))

    def show(self, found: Confusions | None, titles: Titles) -> None:
        with self.resetting():
            self._found = found
            self.columns = [Column(self.tr("Times"), numeric=True), *map(Column, titles), Column("")]

    def size(self) -> int:
        return len(self._found or ())

    def examples(self, row: int) -> list[int]:
        return self._found.examples(row) if self._found and row >= 0 else []

    def cell(self, row: int, column: int) -> str:
        assert self._found
        found = self._found[row]
        if column in (1, 2):
            text = self._found.texts[column - 1][row]
            return self.tr("(space)") if text == " " else shown(text) or self.tr("(nothing)")
        return self.tr("tone, diacritic") * found.marks_only if column else f"{found.times:,}"

    def tip(self, row: int, column: int) -> str:
        """Letters that look alike can be told apart by name."""
        text = self._found.texts[column - 1][row] if self._found and column in (1, 2) else ""
        return "\n".join([self.cell(row, column), *map(character_name, text if len(text) < 5 else "")])

    def tone(self, row: int, column: int) -> Tone:
        return None if self._found and column in (1, 2) and self._found.texts[column - 1][row].strip() else "muted"


class ExamplesModel(TableModel):
    """The places where the chosen confusion occurs."""

    def __init__(self, parent: QObject) -> None:
        super().__init__((), parent)
        self.show(None, ("", ""))

    def show(self, example_at: Callable[[int], Example] | None, titles: Titles, where: str = "") -> None:
        with self.resetting():
            self._example_at = example_at
            self.places: list[int] = []
            self.columns = [Column(where), *map(Column, titles)]

    def fill(self, places: list[int]) -> None:
        with self.resetting():
            self.places = places

    def size(self) -> int:
        return len(self.places)

    def cell(self, row: int, column: int) -> str:
        assert self._example_at
        found = self._example_at(self.places[row])
        if column:
            return shown(found.texts[column - 1])
        when = "" if found.start_us is None else clock(found.start_us / SECOND, 1)
        return shown(found.file or when or found.recording or "")

    def tone(self, row: int, column: int) -> Tone:
        return None if column else "muted"


def rate_cells(rates: Rates) -> tuple[str, str, str, str]:
    return percent(rates.words), percent(rates.characters), f"{rates.words.reference_units:,}", f"{rates.marks_only:,}"


class RatesModel(TableModel):
    """Error rates by speaker or by recording."""

    def __init__(self, title: str, parent: QObject) -> None:
        columns = [
            Column(title),
            Column(self.tr("WER"), self.tr("Word error rate"), numeric=True),
            Column(self.tr("CER"), self.tr("Character error rate, counted in graphemes"), numeric=True),
            Column(self.tr("Words"), self.tr("The number of words that the rate is counted against"), numeric=True),
            Column(self.tr("Tone, diacritics"), self.tr("Words that differ in tone or diacritics alone"), numeric=True),
        ]
        super().__init__(columns, parent)
        self.names: Sequence[str | None] = []
        self._rates: dict[str | None, Rates] = {}

    def show(self, rates: dict[str | None, Rates]) -> None:
        with self.resetting():
            self._rates = rates
            self.names = list(rates)

    def size(self) -> int:
        return len(self.names)

    def cell(self, row: int, column: int) -> str:
        rates = self._rates[self.names[row]]
        name = shown(self.names[row] or "") or self.tr("(none)")
        return (name, *rate_cells(rates))[column]


class Breakdown(QObject):
    """The confusions with their examples, and the rates by speaker and recording."""

    changed = Signal()
    example_listed = Signal(int)  # the place of the first
    example_chosen = Signal(int)
    recording_chosen = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.words, self.graphemes, self.marks = (ConfusionsModel(self) for _ in range(3))
        self.speakers = RatesModel(self.tr("Speaker"), self)
        self.recordings = RatesModel(self.tr("Recording"), self)
        columns = [
            Column(self.tr("Reference words"), self.tr("Each counts once by its tokens, and once by its letters.")),
            Column(self.tr("Wrong"), self.tr("The share that was substituted or deleted"), numeric=True),
            Column(self.tr("Errors"), numeric=True),
            Column(self.tr("Words"), numeric=True),
        ]
        self.word_costs = RowsModel(columns, self)
        self.examples = ExamplesModel(self)

    def show(
        self,
        report: Report,
        tables: Tables | None,
        example_at: Callable[[int], Example] | None,
        titles: Titles,
        where: str,
    ) -> None:
        self.examples.show(example_at, titles, where)
        for model, found in zip((self.words, self.graphemes, self.marks), tables or [None] * 3, strict=True):
            model.show(found, titles)
        self.speakers.show(report.speakers if any(report.speakers) else {})
        self.recordings.show(report.recordings)
        self.word_costs.fill([each.cells() for each in (*report.word_costs.by_tokens, *report.word_costs.by_letters)])
        self.changed.emit()

    def clear(self) -> None:
        self.show(Report(), None, None, ("", ""), "")

    def list_examples(self, confusions: ConfusionsModel, row: int) -> None:
        self.examples.fill(confusions.examples(row))
        if self.examples.places:
            self.example_listed.emit(self.examples.places[0])

    def choose_example(self, row: int) -> None:
        if 0 <= row < self.examples.size():
            self.example_chosen.emit(self.examples.places[row])

    def choose_recording(self, row: int) -> None:
        self.recording_chosen.emit(self.recordings.names[row])
