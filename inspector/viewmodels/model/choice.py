"""Which local model listens, and in what language."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.faults import UnexpectedError
from inspector.backend.model import library
from inspector.backend.model.listening import ModelChoice
from inspector.backend.tasks import ask_model
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.common.notices import Notice, Notices, Offer
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.review.state import ReviewState

LONGEST_UNASKED = 120 * SECOND  # of a segment that the model hears in the background

_SOURCE = "model/source"
_LANGUAGE = "model/language"
_RECENT = "model/recent"
_NOTICE = "model"


class LocalModel(QObject):
    """The choice is remembered. The model itself is only ever loaded in a worker."""

    changed = Signal()
    choice_wanted = Signal()  # the user is to be asked
    listening_wanted = Signal()  # to all of the open transcript

    def __init__(
        self, review: ReviewState, jobs: Jobs, notices: Notices, messages: Messages, preferences: Preferences
    ) -> None:
        super().__init__(review)
        self._review = review
        self._jobs = jobs
        self._notices = notices
        self._messages = messages
        self._preferences = preferences
        self.source = preferences.text(_SOURCE)
        self.language = preferences.text(_LANGUAGE)
        self._has_failed = False
        self._is_warm = False
        self._next: dict[str, Callable[[], None]] = {}
        jobs.changed.connect(self._ask_next)

    @property
    def choice(self) -> ModelChoice | None:
        """For a command. With no language of its own, the model is told the open transcript's."""
        own = self._review.transcript.language if self._review.file else None
        return ModelChoice(self.source, self.language or own) if self.source else None

    @property
    def working(self) -> ModelChoice | None:
        """For what the user has not asked for, and so should not be told twice that the model fails."""
        return None if self._has_failed else self.choice

    @property
    def recent(self) -> list[str]:
        return self._preferences.texts(_RECENT)

    def choose(self, source: str, language: str, may_fetch: bool = False) -> None:
        """Take a model once it has been fetched and loaded. With an empty `source`, use none."""
        self._notices.dismiss(_NOTICE)
        self._jobs.cancel("choose model")
        if not source:
            self._chosen("", language)
            return
        self._jobs.submit(
            Queue.ALIGNING,
            "choose model",
            ask_model.make_ready,
            ModelChoice(source, language or None, may_fetch),
            done=partial(self._chosen, source, language),
            failed=self._tell_of,
            activity=self.tr("Preparing the model"),
        )

    def is_chosen_for(self, purpose: str) -> bool:
        """Whether there is a model. If not, the user is told what the command needs."""
        if not self.source:
            needs = self.tr("{} needs a local model, which listens on this computer.").format(purpose)
            text = needs if library.is_installed() else f"{needs} {library.NOT_INSTALLED}"
            self._notices.post(_NOTICE, Notice("info", (text,), self._offers(), "review"))
        return bool(self.source)

    def warm_up(self) -> None:
        """Load the model while the user is still typing."""
        if not self._is_warm and (choice := self.working):
            self._is_warm = True
            self.ask("load model", ask_model.load_quietly, choice, done=lambda _: None)

    def ask(
        self,
        key: str,
        function: Callable[..., Any],
        *args: Any,
        done: Callable[[Any], object],
        failed: Callable[[InspectorError], object] | None = None,
    ) -> None:
        """Put a short question to the worker. Of those with one key, the latest waits for the one that is running.

        To supersede that one could end the worker, and the next would have to load the model again.
        """
        submit = partial(self._jobs.submit, Queue.MODEL, key, function, *args, done=done, failed=failed or self.report)
        self._next[key] = submit
        self._ask_next()

    def report(self, error: InspectorError) -> None:
        """Say why the model gave no answer. It then does nothing unasked until it has worked again."""
        if not self._has_failed:
            self._has_failed = True
            self.changed.emit()
        self._tell_of(error)

    def has_worked(self) -> None:
        if self._has_failed:
            self._has_failed = False
            self._notices.dismiss(_NOTICE)
            self.changed.emit()

    def _ask_next(self) -> None:
        for key in list(self._next):
            if key in self._next and not self._jobs.is_pending(key):
                self._next.pop(key)()

    def _tell_of(self, error: InspectorError) -> None:
        if isinstance(error, UnexpectedError):
            self._messages.report(error)
        else:
            self._notices.post(_NOTICE, Notice("warning", (str(error),), self._offers()))

    def _offers(self) -> tuple[Offer, ...]:
        return ((self.tr("Choose a model…"), self.choice_wanted.emit),)

    def _chosen(self, source: str, language: str, warning: str = "") -> None:
        self.source = source
        self.language = language
        self._has_failed = False
        self._is_warm = False
        self._preferences.put(_SOURCE, source)
        self._preferences.put(_LANGUAGE, language)
        if source:
            self._preferences.remember(_RECENT, source)
            can_listen = self._review.file and self._review.lanes.timed
            offers = [(self.tr("Time and score all words"), self.listening_wanted.emit)] if can_listen else []
            self._messages.tell(self.tr("The model {} is ready. {}").format(source, warning).strip(), offers)
        self.changed.emit()
