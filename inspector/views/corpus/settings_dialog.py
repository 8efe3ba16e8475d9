"""The dialog that edits a corpus's settings file."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)
from shiboken6 import isValid

from inspector.backend.analysis.findings.settings import SpellingRule
from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus.settings.model import CorpusSettings
from inspector.viewmodels.corpus.settings_editor import Draft, SettingsEditor, names_in, rules_in
from inspector.views.common import dialogs
from inspector.views.common.widgets import ElidedLabel, button, column, label, row

OLD, NEW, WHOLE_WORDS = range(3)
_Buttons = QDialogButtonBox.StandardButton


class RuleTable(QTableWidget):
    """The spelling rules, with an empty row at the end for the next."""

    def __init__(self, rules: tuple[SpellingRule, ...]) -> None:
        super().__init__(0, 3)
        self.setAccessibleName(self.tr("Spelling rules"))
        self.setHorizontalHeaderLabels([self.tr("Old spelling"), self.tr("New spelling"), self.tr("Whole words only")])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.verticalHeader().hide()
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setEditTriggers(self.editTriggers() | QAbstractItemView.EditTrigger.SelectedClicked)
        self.setTabKeyNavigation(False)  # Tab leaves the table, unless a cell is being typed in
        for rule in (*rules, SpellingRule("", "")):
            self._add(rule)
        self.cellChanged.connect(self._keep_an_empty_row)

    def rows(self) -> list[SpellingRule]:
        return [self._rule(at) for at in range(self.rowCount())]

    def _rule(self, at: int) -> SpellingRule:
        old, new, whole_words = (self.model().index(at, each) for each in (OLD, NEW, WHOLE_WORDS))
        state = Qt.CheckState(whole_words.data(Qt.ItemDataRole.CheckStateRole))
        return SpellingRule(old.data(), new.data(), state == Qt.CheckState.Checked)

    def _add(self, rule: SpellingRule) -> None:
        at = self.rowCount()
        box = QTableWidgetItem()
        box.setFlags(box.flags() & ~Qt.ItemFlag.ItemIsEditable)
        box.setCheckState(Qt.CheckState.Checked if rule.whole_words else Qt.CheckState.Unchecked)
        self.insertRow(at)
        self.blockSignals(True)
        for place, item in enumerate((QTableWidgetItem(rule.old), QTableWidgetItem(rule.new), box)):
            self.setItem(at, place, item)
        self.blockSignals(False)

    def _keep_an_empty_row(self) -> None:
        if self._rule(self.rowCount() - 1).old:
            self._add(SpellingRule("", ""))


class CorpusSettingsDialog(QDialog):
    """It stays open, with the reason, if the settings cannot be saved."""

    def __init__(self, parent: QWidget, editor: SettingsEditor, draft: Draft) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Corpus settings"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._editor = editor
        self._draft = draft
        settings = draft.settings
        self._word_list = settings.word_list
        self.alphabet = QLineEdit(settings.alphabet)
        self.alphabet.setPlaceholderText(self.tr("Letters with spaces between them, such as: a b ch ɛ ŋ ◌́"))
        self.letters = QLineEdit(settings.letters)
        self.letters.setPlaceholderText(self.tr("For the bar under the transcript, with spaces between them"))
        self.word_list = ElidedLabel("muted")
        self.choose = button(self.tr("Choose…"), self._ask_for_word_list)
        self.remove = button(self.tr("Use none"), lambda: self._set_word_list(""))
        self.speakers = self._lines(settings.speakers, self.tr("Speakers"), self.tr("A name on each line"))
        self.tiers = self._lines(settings.tiers, self.tr("Tiers"), self.tr("Such as translation, one on each line"))
        self.rules = RuleTable(settings.spelling)
        self.problem = label("", "alert", wrap=True)
        self.problem.hide()
        self.buttons = QDialogButtonBox(_Buttons.Save | _Buttons.Cancel)
        self.buttons.accepted.connect(self._save)
        self.buttons.rejected.connect(self.reject)
        for each in (self.choose, self.remove):
            each.setAutoDefault(False)
        self._lay_out()
        self._set_word_list(self._word_list)
        self.resize(620, 560)

    def _lay_out(self) -> None:
        path = self._draft.path
        about = self.tr("For all transcripts in “{}” and its subfolders. They are saved there as {}.")
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setVerticalSpacing(8)
        form.addRow(self.tr("&Alphabet"), self.alphabet)
        form.addRow(self.tr("Special &letters"), self.letters)
        form.addRow(self.tr("Word list"), row(self.word_list, self.choose, self.remove, stretch=self.word_list))
        names = row(
            column(label(self.tr("Speakers"), bold=True), self.speakers, spacing=6),
            column(label(self.tr("Tiers of notes"), bold=True), self.tiers, spacing=6),
            spacing=14,
        )
        advice = self.tr("An old spelling becomes a finding with a fix. Empty a row to remove its rule.")
        rules = column(
            label(self.tr("Spelling rules"), bold=True), self.rules, label(advice, "muted", wrap=True), spacing=6
        )
        heading = label(about.format(path.parent.name, path.name), "muted", wrap=True)
        parts = heading, form, names, rules, self.problem, self.buttons
        self.setLayout(column(*parts, margins=(14, 14, 14, 14), spacing=14, stretch=rules))

    def _lines(self, names: tuple[str, ...], title: str, hint: str) -> QPlainTextEdit:
        made = QPlainTextEdit("\n".join(names))
        made.setAccessibleName(title)
        made.setPlaceholderText(hint)
        made.setTabChangesFocus(True)
        made.setFixedHeight(made.fontMetrics().lineSpacing() * 5 + 12)
        return made

    def _ask_for_word_list(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self._set_word_list(str(paths[0]))

        filters = self.tr("Text (*.txt *.tsv *.dic *.dict);;All files (*)")
        dialogs.ask_for_files(self, self.tr("Choose a word list"), str(self._draft.path.parent), filters, chosen)

    def _set_word_list(self, word_list: str | tuple[str, ...]) -> None:
        self._word_list = word_list
        self.word_list.setText(self._editor.describe_word_list(self._draft, word_list))
        self.remove.setEnabled(bool(word_list))

    def _save(self) -> None:
        self.buttons.setFocus()  # which ends the typing in a cell
        try:
            rules = rules_in(self.rules.rows())
        except InspectorError as error:
            self._refused(str(error))
            return
        settings = CorpusSettings(
            alphabet=self.alphabet.text(),
            letters=self.letters.text(),
            speakers=names_in(self.speakers.toPlainText()),
            tiers=names_in(self.tiers.toPlainText()),
            word_list=self._word_list,
            spelling=rules,
        )
        self.buttons.setEnabled(False)
        self._editor.save(self._draft, settings, self._saved, self._refused)

    def _saved(self) -> None:
        if isValid(self):  # it may have been closed in the meantime
            self.accept()

    def _refused(self, reason: str) -> None:
        if isValid(self):
            self.buttons.setEnabled(True)
            self.problem.setText(reason)
            self.problem.show()


def show_corpus_settings(parent: QWidget, editor: SettingsEditor) -> None:
    """Open the dialog, once the settings have been read."""
    editor.begin(lambda draft: CorpusSettingsDialog(parent, editor, draft).open())
