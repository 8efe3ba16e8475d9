"""Keeps the window in step with the settings files of the open transcript and of the open corpus."""

from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer

from inspector.backend.corpus.settings.finding import settings_for, word_list_path
from inspector.backend.corpus.settings.model import CorpusSettings, SettingsFile
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.corpus.recordings import CorpusTable
from inspector.viewmodels.findings.settings import FindingSettings
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.letters import Letters
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput

_Page = Literal["review", "corpus"]
_AFTER_CHANGE_MS = 300  # an editor may empty a file before it fills it


class CorpusSettingsState(QObject):
    """Reads them whenever something is opened or they change on the disk, and hands each setting to its user."""

    def __init__(
        self,
        review: ReviewState,
        table: CorpusTable,
        findings: FindingSettings,
        letters: Letters,
        editor: Editor,
        text_input: TextInput,
        jobs: Jobs,
        notices: Notices,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._table = table
        self._findings = findings
        self._letters = letters
        self._editor = editor
        self._text_input = text_input
        self._jobs = jobs
        self._notices = notices
        self._found: dict[_Page, SettingsFile | None] = {"review": None, "corpus": None}
        self._timer = QTimer(self, interval=_AFTER_CHANGE_MS, singleShot=True)
        self._timer.timeout.connect(self.reread)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(lambda _: self._timer.start())
        review.opened.connect(self._read_for_transcript)
        table.listed.connect(self._read_for_corpus)

    def reread(self) -> None:
        """After a settings file or its word list has changed. The corpus's figures follow."""
        self._read_for_transcript()
        self._table.reread()

    def _read_for_transcript(self) -> None:
        file = self._review.file
        self._read("review", file.request.path.parent if file and not file.is_demo else None)

    def _read_for_corpus(self) -> None:
        self._read("corpus", self._table.corpus.folder if self._table.corpus else None)

    def _read(self, page: _Page, folder: Path | None) -> None:
        key = f"settings for {page}"
        if folder:
            self._jobs.submit(Queue.LISTING, key, settings_for, folder, done=partial(self._take, page))
        else:
            self._jobs.cancel(key)
            self._take(page, None)

    def _take(self, page: _Page, found: SettingsFile | None) -> None:
        has_changed = found != self._found[page]
        self._found[page] = found
        self._watch()
        if has_changed:
            self._tell(page, found)
        if has_changed and page == "review":
            self._put_to_use(found if found and not found.damage else None)

    def _put_to_use(self, found: SettingsFile | None) -> None:
        settings = found.settings if found else CorpusSettings()
        self._findings.use_corpus(found)
        self._letters.use_corpus(settings.letters)
        self._editor.corpus_speakers = settings.speakers
        self._text_input.use_corpus_tiers(settings.tiers)

    def _tell(self, page: _Page, found: SettingsFile | None) -> None:
        key = f"settings for {page}"
        if found and found.damage:
            lines = [self.tr("The corpus's settings are not used. {}").format(found.damage)]
        else:
            lines = list(filter(None, [found.word_list_problem, *found.warnings])) if found else []
        if lines:
            again = self.tr("Read again"), self.reread
            self._notices.post(key, Notice("warning", tuple(lines), (again,), page, self.tr("Details…")))
        else:
            self._notices.dismiss(key)

    def _watch(self) -> None:
        """Anew each time, as the watch ends when an editor replaces the file."""
        files = [each for each in self._found.values() if each]
        paths = {each.path for each in files} | {word_list_path(each.path, each.settings) for each in files}
        if watched := self._watcher.files():
            self._watcher.removePaths(watched)
        if wanted := [str(path) for path in paths if path]:
            self._watcher.addPaths(wanted)
