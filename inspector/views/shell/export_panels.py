"""The parts of the export dialog for transcripts to read, and for FLEx."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import Format
from inspector.backend.text.wording import shortened
from inspector.views.common.widgets import column, label, without_mnemonics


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
