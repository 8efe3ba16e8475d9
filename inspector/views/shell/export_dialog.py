"""The choices for an export, before the place is asked for."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QGridLayout, QLayout, QLineEdit, QWidget

from inspector.backend.export.options import LEVELS, TIER_ROLES, ExportOptions
from inspector.backend.export.registry import FORMATS
from inspector.viewmodels.corpus.state import CorpusState
from inspector.viewmodels.review.exporter import ExportChoices, Exporter
from inspector.views.common import dialogs
from inspector.views.common.widgets import check_box, column, label, panel, row
from inspector.views.shell.export_panels import ProjectFile, ReadingChoices, WritingSystems


class ExportDialog(QDialog):
    """Exports the open transcript or, if it is given one, a whole corpus."""

    def __init__(self, window: QWidget, exporter: Exporter, corpus: CorpusState | None = None) -> None:
        super().__init__(window)
        self._window = window
        self._exporter = exporter
        self._corpus = corpus
        self._has_tokens = corpus is not None or exporter.has_tokens
        self._has_tiers = corpus is None and exporter.has_own_tiers
        self.setWindowTitle(self.tr("Export the corpus") if corpus else self.tr("Export"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        last = self._exporter.options
        self._formats = list(FORMATS.values())
        self.format = QComboBox()
        self.format.setAccessibleName(self.tr("Format"))
        self.format.addItems([f"{each.title} ({each.suffix})" for each in self._formats])
        self.format.setCurrentIndex(self._formats.index(self._exporter.format))
        self.format.setMinimumWidth(340)
        self.level = QComboBox()
        self.level.setAccessibleName(self.tr("Rows"))
        self.level.addItems([self.tr("Segment"), self.tr("Word")])
        if self._has_tokens:
            self.level.addItem(self.tr("Token"))
        self.level.setCurrentIndex(min(LEVELS.index(last.level), self.level.count() - 1))
        self._levels = panel(row(label(self.tr("A row for each")), self.level, stretch=self.level))
        tip = self.tr("The aligner reads every tier as a speaker, so it gets utterance tiers only.")
        self.aligner = check_box(self.tr("For Montreal Forced Aligner"), self._follow, tip)
        own_tip = self.tr("Corrections go back into the tiers that they came from, with all that depends on them.")
        self.own_tiers = check_box(self.tr("Keep all of the file's own tiers"), self._follow, own_tip)
        self._tiers = self._tier_choices(last)
        self.project = ProjectFile(last, can_add=corpus is None)
        self.reading = ReadingChoices(last, None if corpus else exporter.note_tiers)
        self.languages = WritingSystems(last, None if corpus else exporter.stated_language, self._follow)
        self.note = label(tone="muted", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton(self.tr("Export…"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setProperty("primary", True)
        buttons.accepted.connect(self._ask_where)
        buttons.rejected.connect(self.reject)
        title = label(self.tr("Format"))
        title.setMinimumWidth(self.project.title.sizeHint().width())
        top = row(title, self.format, stretch=self.format)
        layout = column(
            top,
            self._levels,
            self.own_tiers,
            self.project,
            self._tiers,
            self.aligner,
            self.reading,
            self.languages,
            self.note,
            buttons,
            margins=(18, 18, 18, 14),
            spacing=12,
        )
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.format.currentIndexChanged.connect(self._follow)
        self.own_tiers.setChecked(self._has_tiers)
        self.aligner.setChecked(bool(last.preset))
        self._follow()

    def _tier_choices(self, last: ExportOptions) -> QWidget:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(label(self.tr("Tier"), "muted"), 0, 0)
        grid.addWidget(label(self.tr("Its name"), "muted"), 0, 1)
        titles = (
            self.tr("Utterances"),
            self.tr("Words"),
            self.tr("Tokens"),
            self.tr("Confidence"),
            self.tr("Before correction"),
        )
        self.ticks: dict[str, QCheckBox] = {}
        self.names: dict[str, QLineEdit] = {}
        for at, (role, title) in enumerate(zip(TIER_ROLES, titles, strict=True), 1):
            self.ticks[role] = check_box(title, self._follow, checked=getattr(last, role, True))
            self.names[role] = QLineEdit(last.tier_name(role))
            self.names[role].setAccessibleName(title)
            grid.addWidget(self.ticks[role], at, 0)
            grid.addWidget(self.names[role], at, 1)
        self.ticks["utterances"].setEnabled(False)
        self.ticks["tokens"].setEnabled(self._has_tokens)
        return panel(grid)

    def _choices(self) -> ExportChoices:
        return ExportChoices(
            format=self._formats[self.format.currentIndex()],
            level=LEVELS[self.level.currentIndex()],
            keep_own_tiers=self.own_tiers.isChecked(),
            for_aligner=self.aligner.isChecked(),
            ticked_tiers={role for role, tick in self.ticks.items() if tick.isChecked() and tick.isEnabled()},
            tier_names={role: line.text() for role, line in self.names.items()},
            whole_corpus=self._corpus is not None,
            template=self.project.chosen("template"),
            add_to=self.project.chosen("add_to"),
            labels=self.reading.labels.isChecked(),
            translations=self.reading.translations.isChecked(),
            ticked_notes=self.reading.ticked_notes(),
            language=self.languages.speech.text(),
            translation_language=self.languages.translations.text(),
        )

    def _follow(self, *_: object) -> None:
        choices = self._choices()
        format = choices.format
        self._levels.setVisible(format.has_levels)
        self.own_tiers.setVisible(format.has_tiers and self._has_tiers)
        self._tiers.setVisible(choices.lays_out_tiers)
        self._tiers.setEnabled(choices.preset is None)
        self.project.setVisible(choices.takes_project_file)
        self.aligner.setVisible(choices.suits_aligner)
        self.reading.show_for(format)
        self.languages.setVisible(format.has_writing_systems)
        self.languages.show_problem(choices.problem)
        self.go.setEnabled(not choices.problem)
        recording = None if self._corpus else self._exporter.recording_for(format)
        self.note.setText(
            self.tr("This format holds one recording, so it gets the one on the timeline: {}.").format(recording)
        )
        self.note.setVisible(recording is not None)

    def _ask_where(self) -> None:
        choices = self._choices()
        format = choices.format
        answer = partial((self._corpus or self._exporter).export, format=format, options=choices.options())
        self.accept()
        if self._corpus:
            dialogs.ask_for_folder(self._window, self.tr("Choose a folder for the exports"), answer)
        else:
            dialogs.ask_where_to_save(
                self._window, self.tr("Export"), self._exporter.suggested_path(format), format.title, answer
            )
