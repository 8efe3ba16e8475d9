"""The concordance and the word list of the open corpus."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus import concordance, frequencies
from inspector.backend.corpus.concordance import Concordance, Line, Unit, still_joined
from inspector.backend.corpus.frequencies import Frequency
from inspector.backend.corpus.members import Corpus
from inspector.backend.text.characters import fold, is_right_to_left
from inspector.backend.text.wording import clock, counted
from inspector.backend.transcript.search import TextQuery
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.table import Column, TableModel, Tone
from inspector.viewmodels.corpus.recordings import CorpusTable

FILE, TIME, LEFT, MATCH, RIGHT, TIER = range(6)


class ConcordanceModel(TableModel):
    """The lines of the last search of the corpus."""

    status_changed = Signal(str)

    def __init__(self, table: CorpusTable, jobs: Jobs) -> None:
        super().__init__(parent=table)
        self.columns = [
            Column(self.tr("Recording")),
            Column(self.tr("Time"), numeric=True),
            Column(self.tr("Left"), numeric=True),
            Column(self.tr("Match")),
            Column(self.tr("Right")),
            Column(self.tr("Tier"), self.tr("Where the match is not in the speech")),
        ]
        self._table = table
        self._jobs = jobs
        self.corpus: Corpus | None = None  # as it was when it was searched
        self.lines: list[Line] = []
        self._asked: tuple[TextQuery, Unit] | None = None
        self._is_outdated = False
        table.listed.connect(self._on_listed)

    def expect_changes(self) -> None:
        """Search again once the folder has been listed again."""
        self._is_outdated = True

    def find(self, query: TextQuery, unit: Unit) -> None:
        self._asked = query, unit
        self._is_outdated = False
        if not query.text.strip() or not (corpus := self._table.corpus):
            self._show(None, [], "")
            return
        self._jobs.submit(
            Queue.CORPUS,
            "concordance",
            partial(concordance.concordance, corpus, query, unit),
            done=partial(self._found, corpus),
            failed=self._failed,
            activity=self.tr("Searching the corpus"),
        )

    def size(self) -> int:
        return len(self.lines)

    def cell(self, row: int, column: int) -> str:
        line = self.lines[row]
        if column == FILE:
            return self.corpus.members[line.member].group.name if self.corpus else ""
        if column == TIME:
            return "" if line.seconds is None else clock(line.seconds, 1)
        if column == TIER:
            return line.tier.name or ""
        parts = line.before, line.match, line.after
        if is_right_to_left("".join(parts)):  # what comes first stands on the right
            return "\u2067" + " ".join(still_joined(*parts)[RIGHT - column].split()) + "\u2069"
        return " ".join(parts[column - LEFT].split())

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        centred = section == MATCH and role == Qt.ItemDataRole.TextAlignmentRole
        return Qt.AlignmentFlag.AlignCenter if centred else super().headerData(section, orientation, role)

    @property
    def has_other_tiers(self) -> bool:
        """Whether any line is from outside the speech."""
        return any(line.tier.name for line in self.lines)

    def comes_before(self, row: int, column: int) -> bool:
        """Whether a cell holds the text that is read before the match."""
        return column == (RIGHT if is_right_to_left(self._text(row)) else LEFT)

    def tone(self, row: int, column: int) -> Tone:
        if column in (FILE, TIME, TIER):
            return "muted"
        return "heading" if column == MATCH else None

    def tip(self, row: int, column: int) -> str:
        if column in (FILE, TIER):
            return self.cell(row, column)
        speaker = self.lines[row].speaker
        return f"{speaker}: {self._text(row)}" if speaker else self._text(row)

    def _text(self, row: int) -> str:
        line = self.lines[row]
        return line.before + line.match + line.after

    def _found(self, corpus: Corpus, found: Concordance) -> None:
        count = len(found.lines)
        if found.is_cut:
            status = self.tr("Only the first {} are listed").format(f"{count:,}")
        elif count:
            files = counted(len({line.member for line in found.lines}), "recording")
            status = self.tr("{} in {}").format(counted(count, "match", "matches"), files)
        else:
            status = self.tr("No matches")
        if found.unread:
            status += " · " + self.tr("{} could not be searched").format(counted(len(found.unread), "file"))
        self._show(corpus, found.lines, status)

    def _failed(self, error: InspectorError) -> None:
        self._show(None, [], str(error))

    def _on_listed(self) -> None:
        if self.corpus and self._table.corpus and self.corpus.folder != self._table.corpus.folder:
            self._show(None, [], "")
        elif self._is_outdated and self._asked:
            self.find(*self._asked)

    def _show(self, corpus: Corpus | None, lines: list[Line], status: str) -> None:
        self._jobs.cancel("concordance")
        with self.resetting():
            self.corpus = corpus
            self.lines = lines
        self.status_changed.emit(status)


class FrequencyModel(TableModel):
    """The corpus's words and how often each occurs."""

    status_changed = Signal(str)

    def __init__(self, table: CorpusTable, jobs: Jobs) -> None:
        super().__init__(parent=table)
        self.columns = [
            Column(self.tr("Word")),
            Column.of_amounts(self.tr("Count")),
            Column.of_amounts(self.tr("Recordings"), self.tr("How many recordings have it")),
            Column(""),
        ]
        self._table = table
        self._jobs = jobs
        self._counted: Corpus | None = None
        self._all: list[Frequency] = []
        self._keys: dict[str, str] = {}
        self._filter = ""
        self._sorting = (1, Qt.SortOrder.DescendingOrder)
        self.rows: list[Frequency] = []

    def count(self) -> None:
        """Count the words, unless the corpus is as it was."""
        if (corpus := self._table.corpus) and corpus != self._counted:
            work = partial(frequencies.with_search_keys, corpus)
            done = partial(self._show, corpus)
            self._jobs.submit(Queue.CORPUS, "frequencies", work, done=done, activity=self.tr("Counting words"))

    def set_filter(self, text: str) -> None:
        self._filter = fold(text.strip())
        self.sort(*self._sorting)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (column, order)
        rows = [each for each in self._all if self._filter in self._keys[each.word]]
        key = (lambda each: each[min(column, 2)]) if column else (lambda each: self._keys[each.word])
        with self.resetting():
            self.rows = sorted(rows, key=key, reverse=order == Qt.SortOrder.DescendingOrder)
        total = counted(sum(each.occurrences for each in rows), "word")
        self.status_changed.emit(self.tr("{}, {} of them different").format(total, f"{len(rows):,}"))

    def size(self) -> int:
        return len(self.rows)

    def cell(self, row: int, column: int) -> str:
        word, occurrences, files = self.rows[row]
        return (word, f"{occurrences:,}", f"{files:,}", "")[column]

    def _show(self, corpus: Corpus, found: tuple[list[Frequency], dict[str, str]]) -> None:
        self._counted = corpus
        self._all, self._keys = found
        self.sort(*self._sorting)
