"""What the dialog of corpus settings starts from, and saving what it ends with."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject

from inspector.backend.analysis.findings.settings import SpellingRule
from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus.settings.finding import settings_for
from inspector.backend.corpus.settings.model import FILE_NAME, CorpusSettings, SettingsFile
from inspector.backend.corpus.settings.reading import composed
from inspector.backend.text.wording import counted
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.navigation import Navigation
from inspector.viewmodels.corpus.recordings import CorpusTable
from inspector.viewmodels.corpus.settings import CorpusSettingsState
from inspector.viewmodels.findings.settings import FindingSettings
from inspector.viewmodels.review.letters import Letters
from inspector.viewmodels.review.state import ReviewState


class Draft(NamedTuple):
    """The settings that the dialog opens with, and the file that they go to."""

    path: Path
    settings: CorpusSettings
    is_new: bool


def names_in(text: str) -> tuple[str, ...]:
    """The names in a text that has one on each line."""
    return tuple(dict.fromkeys(filter(None, map(composed, text.splitlines()))))


def rules_in(rows: Iterable[SpellingRule]) -> tuple[SpellingRule, ...]:
    """The rules in the rows of a table. A row that was left empty is none."""
    rules = [SpellingRule(composed(row.old), composed(row.new), row.whole_words) for row in rows]
    if lacking := next((rule for rule in rules if rule.new and not rule.old), None):
        raise InspectorError(f"The rule for “{lacking.new}” has no old spelling. Give it one, or empty its row.")
    return tuple(rule for rule in rules if rule.old)


class SettingsEditor(QObject):
    """Nothing is written until `save`."""

    def __init__(
        self,
        state: CorpusSettingsState,
        findings: FindingSettings,
        letters: Letters,
        review: ReviewState,
        table: CorpusTable,
        navigation: Navigation,
        jobs: Jobs,
    ) -> None:
        super().__init__(state)
        self._state = state
        self._findings = findings
        self._letters = letters
        self._review = review
        self._table = table
        self._navigation = navigation
        self._jobs = jobs

    @property
    def folder(self) -> Path | None:
        """Of what is in view: the open corpus, or the open transcript."""
        file = self._review.file
        corpus = self._table.corpus
        if file and not file.is_demo and not (corpus and self._navigation.page == "corpus"):
            return file.request.path.parent
        return corpus.folder if corpus else None

    def begin(self, show: Callable[[Draft], object]) -> None:
        """Read the settings as they are on the disk now. A damaged file is reported, and cannot be edited here."""

        def read(found: SettingsFile | None) -> None:
            if found and found.damage:
                self._jobs.failed.emit(InspectorError(found.damage))
            elif found:
                show(Draft(found.path, found.settings, is_new=False))
            elif folder:
                show(self._first_draft(folder))

        if folder := self.folder:
            self._jobs.submit(Queue.LISTING, "settings to edit", settings_for, folder, done=read)

    def save(
        self, draft: Draft, settings: CorpusSettings, done: Callable[[], object], failed: Callable[[str], object]
    ) -> None:
        from inspector.backend.corpus.settings.writing import save_settings  # slow to import

        def saved(_: None) -> None:
            self._state.reread()
            done()

        before = CorpusSettings() if draft.is_new else draft.settings
        arguments = draft.path, before, settings
        self._jobs.submit(
            Queue.WRITES,
            "save settings",
            save_settings,
            *arguments,
            done=saved,
            failed=lambda error: failed(str(error)),
        )

    def describe_word_list(self, draft: Draft, word_list: str | tuple[str, ...]) -> str:
        if not word_list:
            return self.tr("A text file with a word on each line")
        if not isinstance(word_list, str):
            return self.tr("{}, listed in the settings file").format(counted(len(word_list), "word"))
        path = draft.path.parent / word_list
        if path.is_relative_to(draft.path.parent):
            return path.relative_to(draft.path.parent).as_posix()
        return self.tr("{}, to be copied into the folder").format(path.name)

    def _first_draft(self, folder: Path) -> Draft:
        """The user's own settings, with the open transcript's speakers and tiers, for the top of the corpus."""
        corpus = self._table.corpus
        if corpus and folder.is_relative_to(corpus.folder):
            folder = corpus.folder
        word_list = str(self._findings.word_list or "")
        settings = CorpusSettings(self._findings.own.alphabet, self._letters.own_text, word_list=word_list)
        file = self._review.file
        if file and file.request.path.is_relative_to(folder):
            transcript = self._review.transcript
            settings = settings._replace(speakers=tuple(transcript.speakers), tiers=transcript.own_tiers)
        return Draft(folder / FILE_NAME, settings, is_new=True)
