"""What the user wants looked for. It is remembered between runs, and gives way to a corpus's own settings."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inspector.backend.analysis.findings.settings import KINDS, CheckSettings, read_word_list
from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus.settings.model import SettingsFile
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.common.preferences import Preferences

_SKIP = "findings/skip"
_ALPHABET = "findings/alphabet"
_WORD_LIST = "findings/word list"


class FindingSettings(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, notices: Notices, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._notices = notices
        self._preferences = preferences
        self.own = CheckSettings(frozenset(preferences.texts(_SKIP)) & frozenset(KINDS), preferences.text(_ALPHABET))
        self.corpus: SettingsFile | None = None  # the settings of the open transcript's corpus

    @property
    def value(self) -> CheckSettings:
        """What the open transcript is checked against."""
        return self.corpus.in_place_of(self.own) if self.corpus else self.own

    def use_corpus(self, corpus: SettingsFile | None) -> None:
        if corpus != self.corpus:
            self.corpus = corpus
            self.changed.emit()

    @property
    def word_list(self) -> Path | None:
        return Path(name) if (name := self._preferences.text(_WORD_LIST)) else None

    def switch(self, kind: str, on: bool) -> None:
        skip = self.own.skip - {kind} if on else self.own.skip | {kind}
        self._preferences.put(_SKIP, sorted(skip))
        self._use(self.own._replace(skip=skip))

    def set_alphabet(self, text: str) -> None:
        self._preferences.put(_ALPHABET, text)
        self._use(self.own._replace(alphabet=text))

    def choose_word_list(self, path: Path | None) -> None:
        def read(words: str) -> None:
            self._preferences.put(_WORD_LIST, str(path or ""))
            self._notices.dismiss(_WORD_LIST)
            self.own = self.own._replace(word_list=words)
            self.changed.emit()

        self._jobs.cancel(_WORD_LIST)
        if path:
            self._jobs.submit(Queue.FINDINGS, _WORD_LIST, read_word_list, path, done=read, failed=self._failed)
        else:
            read("")

    def refresh(self) -> None:
        """The list is read again for each transcript, since the user goes on adding to it."""
        if self.word_list:
            self.choose_word_list(self.word_list)

    def _failed(self, error: InspectorError) -> None:
        text = self.tr("The word list cannot be used. {}").format(error)
        offer = self.tr("Use no word list"), lambda: self.choose_word_list(None)
        self._notices.post(_WORD_LIST, Notice("warning", (text,), (offer,), "review"))

    def _use(self, value: CheckSettings) -> None:
        if value != self.own:
            self.own = value
            self.changed.emit()
