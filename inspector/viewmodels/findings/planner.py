"""The listening plan in the window: the time that the user has, and what is left to hear in it."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from inspector.backend.analysis.agenda.assessment import Assessment
from inspector.backend.analysis.agenda.model import Agenda, Stop
from inspector.backend.analysis.agenda.places import without_checked
from inspector.backend.analysis.agenda.sharing import Shares
from inspector.backend.analysis.agenda.sitting import Sitting, parse_time, sitting_from
from inspector.backend.analysis.agenda.spans import as_rows
from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus.members import Member
from inspector.backend.corpus.plan import corpus_agendas
from inspector.backend.text.wording import clock
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.corpus.recordings import CorpusTable
from inspector.viewmodels.findings.queue import FindingsModel
from inspector.viewmodels.review.state import ReviewState

_KEY = "findings/plan"
_ONLY_FILE = ""  # the name that a plan for one transcript knows it by


class Planner(QObject):
    """There is one plan at a time, for a transcript or for a corpus, and it is remembered between runs."""

    changed = Signal()
    began = Signal()

    def __init__(
        self,
        review: ReviewState,
        findings: FindingsModel,
        table: CorpusTable,
        jobs: Jobs,
        notices: Notices,
        preferences: Preferences,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._findings = findings
        self._table = table
        self._jobs = jobs
        self._notices = notices
        self._preferences = preferences
        self.sitting = sitting_from(preferences.text(_KEY))
        self._unheard: dict[str, Agenda] = {}  # by file; more than there is time for, in case some drop out
        self._shares = Shares([], 0)  # of those
        self._names: list[str] = []  # of the files, as the shares number them
        self._latest: Agenda | None = None  # of the open transcript
        findings.checker.found.connect(self._on_found)
        review.about_to_open.connect(self._on_leaving)
        review.opened.connect(self._choose)
        table.listed.connect(self._plan_corpus)
        table.finished.connect(self._plan_corpus)

    @property
    def is_for_corpus(self) -> bool:
        corpus = self._table.corpus
        return bool(self.sitting and corpus and self.sitting.subject == str(corpus.folder))

    @property
    def open_name(self) -> str | None:
        """The open transcript's name in the plan, or None if the plan does not cover it."""
        if not (self.sitting and (file := self._review.file)):
            return None
        if self.is_for_corpus:
            return next((each.group.name for each in self._members if file.request.path in each.group.files), None)
        return _ONLY_FILE if self.sitting.subject == str(self._review.transcript.original.path) else None

    @property
    def is_ready(self) -> bool:
        return bool(self._unheard)

    @property
    def status(self) -> str:
        """How much of the plan is done, and what all of it is worth."""
        if not (self.sitting and self.is_ready):
            return self.tr("Planning…")
        spent = self.sitting.spent_us
        whole = spent + self._shares.cost_us
        if not whole:
            return self.tr("Nothing is left to hear")
        share = self._shares.share_of_errors(self.sitting.errors_heard)
        text = self.tr("{} of {} done · holds about {:.0%} of errors")
        return text.format(clock(spent / SECOND, 0), clock(whole / SECOND, 0), share)

    @property
    def basis(self) -> str:
        """What the open transcript's plan rests on."""
        return self._latest.stretches.basis if self._latest is not None else ""

    @property
    def lacks_scores(self) -> bool:
        return self._latest is not None and not self._latest.stretches.has_scores

    def member(self, name: str) -> Member | None:
        return next((each for each in self._members if each.group.name == name), None)

    def begin(self, time: str, for_corpus: bool) -> None:
        """Plan for so much time from now. What was heard under the last plan for the same subject stays out."""
        try:
            time_us = parse_time(time)
        except InspectorError as error:
            self._notices.post("error", Notice("warning", (str(error),)))
            return
        self._notices.dismiss("error")
        corpus = self._table.corpus
        subject = str(corpus.folder if corpus and for_corpus else self._review.transcript.original.path)
        heard = self.sitting.heard if self.sitting and self.sitting.subject == subject else {}
        self._use(Sitting(subject, time_us, heard=heard))
        self._plan_corpus()
        self._take_latest()

    def end(self) -> None:
        self._use(None)

    def next_stop(self) -> tuple[str, Stop] | None:
        """All serious findings come first. Among equals the open transcript does, since opening another takes time."""
        name = self.open_name
        if name is not None and name in self._unheard and self._findings.checker.is_checking:
            self._unheard[name] = without_checked(self._unheard[name], self._review.transcript)
            self._choose()
        if self._shares.best is None:
            return None
        best = self._names[self._shares.best]
        own = Agenda() if name is None else self.ahead_in(name)
        is_worse_elsewhere = len(self.ahead_in(best).serious) and not len(own.serious)
        if name is None or not len(own) or is_worse_elsewhere:
            name = best
        return name, next(iter(self.ahead_in(name)))

    def ahead_in(self, name: str) -> Agenda:
        """What is left to hear in one file, and fits in the time."""
        return self._shares.of(self._names.index(name)) if name in self._names else Agenda()

    def carry_on(self) -> None:
        """Work the corpus's plan out after all, if the user has cancelled that."""
        if not self._jobs.is_pending(_KEY):
            self._plan_corpus()

    def hear(self, name: str, stop: Stop) -> None:
        """Count a stop as done."""
        if self.sitting and name in self._unheard:
            self.sitting.hear(name, stop)
            self._preferences.put(_KEY, self.sitting.to_text())
            self._unheard[name] = self._unheard[name].without(as_rows([stop.span]))
            self._choose()

    def leave_out(self, name: str) -> None:
        """A file that cannot be opened must not block the others."""
        if name in self._unheard:
            self._unheard[name] = Agenda()
            self._choose()

    @property
    def _members(self) -> Sequence[Member]:
        return self._table.corpus.members if self._table.corpus else ()

    def _use(self, sitting: Sitting | None) -> None:
        self.sitting = sitting
        self._preferences.put(_KEY, sitting.to_text() if sitting else "")
        self._jobs.cancel(_KEY, at_once=False)
        self._unheard = {}
        self._choose()
        self.began.emit()

    def _choose(self) -> None:
        left_us = self.sitting.left_us if self.sitting else 0
        self._names = list(self._unheard)
        self._shares = Shares(list(self._unheard.values()), left_us)
        self.changed.emit()

    def _plan_corpus(self) -> None:
        if self.sitting and self._table.corpus and self.is_for_corpus:
            arguments = self._table.corpus, self._findings.settings.own, self.sitting
            self._jobs.submit(Queue.CORPUS, _KEY, corpus_agendas, *arguments, done=self._on_corpus)
        self.changed.emit()

    def _on_corpus(self, agendas: dict[str, Agenda]) -> None:
        assert self.sitting, "ending a plan cancels the job"
        self._unheard = {name: each.without(self.sitting.heard_in(name)) for name, each in agendas.items()}
        self._take_latest()

    def _take_latest(self) -> None:
        """The open transcript's own agenda follows its edits and its second recogniser, so it replaces the corpus's."""
        name = self.open_name
        latest = self._latest
        if self.sitting and name is not None and latest is not None and (self.is_ready or not self.is_for_corpus):
            is_poorer = self.is_for_corpus and self._unheard.get(name, latest).listened and not latest.listened
            if not is_poorer:  # as it is while the recording is still being opened
                self._unheard[name] = latest.without(self.sitting.heard_in(name)).shortlist(self.sitting.time_us)
        self._choose()

    def _on_found(self, assessment: Assessment) -> None:
        self._latest = assessment.agenda
        self._take_latest()

    def _on_leaving(self) -> None:
        self._latest = None
        self._unheard.pop(_ONLY_FILE, None)
