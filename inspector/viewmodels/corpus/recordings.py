"""The recordings of the open folder, whose figures fill in as the workers get to them."""

import os
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus import survey
from inspector.backend.corpus.listing import natural_order
from inspector.backend.corpus.members import Corpus, Member
from inspector.backend.corpus.survey import Summary
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.storage.tier_options import TierOptions
from inspector.backend.text.wording import clock, counted
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.reading_menu import ReadingMenu
from inspector.viewmodels.common.table import Column, TableModel, Tone

NAME, LENGTH, ENGINE, LANGUAGE, WORDS, SERIOUS, RATE, VERDICT, PROGRESS, NOTE = range(10)
_WORKERS = min(os.cpu_count() or 1, 16)
_FILES_AT_ONCE = 8
_FIGURES: dict[int, Callable[[Summary], Any]] = {
    LENGTH: lambda each: each.duration_us or None,
    ENGINE: lambda each: each.format,
    LANGUAGE: lambda each: each.language or None,
    WORDS: lambda each: each.words,
    SERIOUS: lambda each: each.high,
    RATE: lambda each: each.findings_per_hour,
    VERDICT: lambda each: each.verdict and each.verdict.title,
    PROGRESS: lambda each: each.progress,
}


class CorpusTable(TableModel):
    listed = Signal()
    finished = Signal()  # every row has its final figures
    reading_chosen = Signal()
    status_changed = Signal()

    def __init__(self, jobs: Jobs, settings: Callable[[], CheckSettings], parent: QObject) -> None:
        super().__init__(parent=parent)
        self.columns = [
            Column(self.tr("Recording")),
            Column.of_amounts(self.tr("Length")),
            Column(self.tr("Engine"), self.tr("The recogniser or format of its richest file")),
            Column(self.tr("Language")),
            Column.of_amounts(self.tr("Words")),
            Column.of_amounts(self.tr("Serious"), self.tr("Findings of text that is probably invented or missing")),
            Column.of_amounts(
                self.tr("Findings an hour"), self.tr("Serious and medium findings in an hour of recording")
            ),
            Column(self.tr("Verdict"), self.tr("Whether it is worth correcting, or quicker to type afresh")),
            Column(self.tr("Checked"), self.tr("The share of its segments that you have checked"), True),
            Column(self.tr("Note")),
        ]
        self._jobs = jobs
        self._settings = settings
        self._request: OpenRequest | None = None
        self.corpus: Corpus | None = None
        self._summaries: list[Summary | None] = []
        self._order: list[int] = []
        self._sorting = NAME, Qt.SortOrder.AscendingOrder
        self._to_read = deque[int]()
        self._to_hear = deque[int]()
        self._was_working = False
        jobs.changed.connect(self._on_jobs)

    def open(self, request: OpenRequest, afresh: bool = False) -> None:
        work = partial(survey.list_corpus, request, self._settings(), afresh)
        activity = self.tr("Listing {}").format(request.path.name)
        self._jobs.submit(Queue.LISTING, "corpus", work, done=partial(self._listed, request), activity=activity)

    @property
    def request(self) -> OpenRequest | None:
        """How the open folder was asked for."""
        return self._request

    def reading_menu(self) -> ReadingMenu | None:
        """The choices for all of the folder's files."""
        if not self.corpus:
            return None
        tiers = TierOptions.of_all([each.tiers for each in self._summaries if each])
        return ReadingMenu(self.corpus.choice, tiers, self._read_as, is_for_corpus=True)

    def reread(self, afresh: bool = False) -> None:
        """Only the files that have changed, unless told."""
        if self._request and not self._jobs.is_pending("corpus"):
            self.open(self._request, afresh)

    @property
    def is_paused(self) -> bool:
        """The user cancelled the work before it was done."""
        return bool(self._unfinished) and not self._is_working

    def carry_on(self) -> None:
        """Files are only put off, never dropped, so this is also how the work starts."""
        for worker_number in range(_WORKERS):
            self._jobs.cancel(_key(worker_number), at_once=False)
        self._to_read = deque(at for at, each in enumerate(self._summaries) if not each)
        self._to_hear = deque(at for at, each in enumerate(self._summaries) if each and not each.listened)
        for worker_number in range(_WORKERS):
            self._feed(worker_number)

    def status(self) -> str:
        known = [each for each in self._summaries if each]
        unread = sum(not each.format for each in known)
        parts = [
            counted(len(self._summaries), "transcript"),
            clock(sum(each.duration_us for each in known) / SECOND, 0),
            counted(sum(each.words for each in known), "word"),
            counted(sum(each.high for each in known), "serious finding"),
        ]
        if unread:
            parts.append(self.tr("{} cannot be read").format(unread))
        if self._unfinished:
            parts.append(self.tr("{} to go").format(self._unfinished))
        return " · ".join(parts)

    def member(self, row: int) -> Member:
        assert self.corpus, "a table with no corpus has no rows"
        return self.corpus.members[self._order[row]]

    def row_of(self, path: object) -> int | None:
        """By any of its files."""
        return next((row for row in range(self.size()) if path in self.member(row).group.files), None)

    def size(self) -> int:
        return len(self._order)

    def cell(self, row: int, column: int) -> str:
        if column == NAME:
            return self.member(row).group.title
        value = self._value(self._order[row], column)
        if value is None or isinstance(value, str):
            return value or ""
        if column == LENGTH:
            return clock(value / SECOND, 0)
        if column == PROGRESS:
            return self.tr("done") if value == 1 else f"{int(value * 100)}%"
        summary = self._summaries[self._order[row]]
        is_final = column == WORDS or not summary or summary.listened
        return f"{value:,.0f}" if is_final else f"{value:,.0f}…"

    def tone(self, row: int, column: int) -> Tone:
        summary = self._summaries[self._order[row]]
        if column == NOTE:
            if not (summary and summary.format):
                return "alert"
            return "warning" if summary.has_warnings else "muted"
        if column == VERDICT:
            return "warning" if summary and summary.verdict and summary.verdict.advice == "retype" else "muted"
        if column in (SERIOUS, RATE, PROGRESS) and not self._value(self._order[row], column):
            return "muted"
        return "alert" if column == SERIOUS else None

    def tip(self, row: int, column: int) -> str:
        if column == NAME:
            return "\n".join(path.name for path in self.member(row).group.files)
        if column == VERDICT and (summary := self._summaries[self._order[row]]) and summary.verdict:
            return summary.verdict.reason
        return self.cell(row, column) if column in (ENGINE, NOTE) else ""

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Rows with no figure come last either way."""
        self.layoutAboutToBeChanged.emit()
        self._sorting = column, order
        before = self._order
        held = self.persistentIndexList()
        values = [self._value(at, max(column, NAME)) for at in range(len(self._summaries))]
        keys = {
            at: natural_order(each) if isinstance(each, str) else each
            for at, each in enumerate(values)
            if each is not None
        }
        known = sorted(keys, key=keys.__getitem__, reverse=order == Qt.SortOrder.DescendingOrder)
        self._order = known + [at for at in range(len(values)) if at not in keys]
        rows = {at: row for row, at in enumerate(self._order)}
        self.changePersistentIndexList(held, [self.index(rows[before[each.row()]], each.column()) for each in held])
        self.layoutChanged.emit()

    def _read_as(self, choice: ReadingChoice) -> None:
        assert self._request, "only offered while a corpus is open"
        self.open(replace(self._request, choice=choice))

    @property
    def _is_working(self) -> bool:
        return any(self._jobs.is_pending(_key(worker_number)) for worker_number in range(_WORKERS))

    def _on_jobs(self) -> None:
        """The status walks every row, so it is not worked out for each step of some other job's progress."""
        if self._was_working != self._is_working:
            self._was_working = self._is_working
            self.status_changed.emit()

    @property
    def _unfinished(self) -> int:
        return sum(not (each and each.listened) for each in self._summaries)

    def _value(self, at: int, column: int) -> Any:
        summary = self._summaries[at]
        if column == NAME:
            return self.corpus and self.corpus.members[at].group.name
        if summary and column == NOTE:
            return summary.note or (self.tr("No recording") if not summary.has_audio and summary.duration_us else None)
        return _FIGURES[column](summary) if summary and summary.format else None

    def _listed(self, request: OpenRequest, found: tuple[Corpus, list[Summary | None]]) -> None:
        if request.choice:
            self.reading_chosen.emit()
        if found[0] == self.corpus and found[1] == self._summaries:
            return
        with self.resetting():
            self._request = replace(request, choice=NO_CHOICE)  # or each visit would undo the files' own choices
            self.corpus, self._summaries = found
            self._order = list(range(len(self._summaries)))
        self.sort(*self._sorting)
        self.listed.emit()
        self.carry_on()
        self.status_changed.emit()

    def _feed(self, worker_number: int) -> None:
        listen = not self._to_read
        waiting = self._to_hear if listen else self._to_read
        count = len(self._summaries)
        share = 1 if listen else min(_FILES_AT_ONCE, -(-len(waiting) // _WORKERS))
        if self.corpus and waiting:
            places = [waiting.popleft() for _ in range(share)]
            self._jobs.submit(
                Queue.SURVEY,
                _key(worker_number),
                survey.survey,
                [self.corpus.members[at] for at in places],
                self._settings(),
                listen,
                done=partial(self._surveyed, worker_number, places),
                failed=partial(self._crashed, worker_number, places),
                activity=self.tr("Listening to the corpus") if listen else self.tr("Reading the corpus"),
                fraction=1 - (len(waiting) + share) / count,
                worker_number=worker_number,
            )

    def _surveyed(self, worker_number: int, places: list[int], summaries: list[Summary]) -> None:
        for at, summary in zip(places, summaries, strict=True):
            self._summaries[at] = summary
            if not summary.listened:
                self._to_hear.append(at)
            row = self._order.index(at)  # row by row, so that those out of sight cost no painting
            self.dataChanged.emit(self.index(row, 0), self.index(row, NOTE))
        for each in range(_WORKERS):
            if each == worker_number or not self._jobs.is_pending(_key(each)):
                self._feed(each)
        if not self._unfinished:
            self.sort(*self._sorting)
            self.finished.emit()
        self.status_changed.emit()

    def _crashed(self, worker_number: int, places: list[int], error: InspectorError) -> None:
        """These rows are not cached, so they are tried again when the folder is next shown."""
        self._surveyed(worker_number, places, [Summary(listened=True, note=str(error))] * len(places))


def _key(worker_number: int) -> str:
    return f"survey {worker_number}"
