"""The parts of the export dialog for transcripts to read, for FLEx, and for a project's ELAN files."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import Format
from inspector.backend.text.wording import shortened
from inspector.views.common import dialogs
from inspector.views.common.widgets import column, label, row, without_mnemonics


class ReadingChoices(QWidget):
    """What is shown beside the speech. A corpus has no one list of tiers, so it is given None for them."""

    def __init__(self, last: ExportOptions, tiers: Sequence[str] | None) -> None:
        super().__init__()
        self.labels = QCheckBox()
        self.labels.setChecked(last.labels)
        self.translations = QCheckBox(self.tr("Translations under the speech"), self)
        self.translations.setChecked(last.translations and tiers is None)
        self.translations.setVisible(tiers is None)
        self.notes: dict[str, QCheckBox] = {}
        for tier in tiers or ():
            text = self.tr("The tier “{}” under the speech").format(f"\u2068{shortened(tier)}\u2069")
            self.notes[tier] = QCheckBox(without_mnemonics(text))
            self.notes[tier].setChecked(tier in last.notes)
        self._offers_notes = tiers is None or bool(tiers)
        self.setLayout(column(self.labels, self.translations, *self.notes.values(), spacing=8))

    def ticked_notes(self) -> tuple[str, ...]:
        return tuple(tier for tier, tick in self.notes.items() if tick.isChecked())

    def show_for(self, format: Format) -> None:
        is_subtitles = format.one_recording
        self.labels.setText(self.tr("Speakers' names in the text") if is_subtitles else self.tr("Speakers and times"))
        self.labels.setVisible(format.takes_labels)
        self.setVisible(format.takes_labels or (format.takes_notes and self._offers_notes))


class WritingSystems(QWidget):
    """The codes by which a FLEx project knows the language and that of its translations."""

    def __init__(self, last: ExportOptions, stated: str | None, changed: Callable[[], object]) -> None:
        super().__init__()
        self.speech = QLineEdit(last.language or stated or "")
        self.speech.setPlaceholderText(self.tr("such as qaa-x-kal"))
        self.translations = QLineEdit(last.translation_language)
        self._hint = label(tone="muted", wrap=True)
        form = QFormLayout()
        form.addRow(self.tr("Speech"), self.speech)
        form.addRow(self.tr("Translations"), self.translations)
        self.setLayout(column(form, self._hint, spacing=8))
        for line in (self.speech, self.translations):
            line.textEdited.connect(changed)

    def show_problem(self, problem: str) -> None:
        self._hint.setText(problem or self.tr("Give the codes of these writing systems in your FLEx project."))


class ProjectFile(QWidget):
    """What an EAF starts from: nothing, a template or another EAF. Choosing one of the last two asks for the file."""

    def __init__(self, last: ExportOptions, can_add: bool) -> None:
        super().__init__()
        self._path = last.template  # an EAF to add to belongs to one recording, so it is not offered again
        self.kind = QComboBox()
        self.kind.setAccessibleName(self.tr("Start from"))
        self.kind.addItem(self.tr("An empty file"), None)
        self.kind.addItem(self.tr("An ELAN template…"), "template")
        if can_add:
            self.kind.addItem(self.tr("An EAF, to add these tiers to…"), "add_to")
        self._chosen = "template" if last.template else None
        self.file = label(tone="muted", wrap=True)
        self.title = label(self.tr("Start from"))
        self.setLayout(column(row(self.title, self.kind, stretch=self.kind), self.file, spacing=6))
        self.kind.activated.connect(self._ask)
        self._show()

    def chosen(self, kind: str) -> str | None:
        """The file's path, if it was chosen for this option."""
        return self._path if kind == self._chosen else None

    def _ask(self) -> None:
        kind = self.kind.currentData()
        if kind is None:
            self._take(None, [])
            return
        self._show()  # as it was, until a file is chosen
        filters = self.tr("ELAN templates (*.etf)") if kind == "template" else self.tr("ELAN files (*.eaf)")
        folder = str(Path(self._path).parent) if self._path else ""
        dialogs.ask_for_files(self, self.tr("Start from"), folder, filters, lambda paths: self._take(kind, paths))

    def _take(self, kind: str | None, paths: list[Path]) -> None:
        self._chosen = kind
        self._path = str(paths[0]) if paths else None
        self._show()

    def _show(self) -> None:
        self.kind.setCurrentIndex(max(self.kind.findData(self._chosen), 0))
        if self._chosen == "template":
            text = self.tr("The speech, words and notes go into the tiers of {}.")
        else:
            text = self.tr("The export holds all of {}, and then these tiers.")
        self.file.setText(text.format(Path(self._path or "").name))
        self.file.setVisible(self._path is not None)
