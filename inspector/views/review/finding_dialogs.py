"""What to look for, and where to save the report."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QGridLayout, QLineEdit, QWidget

from inspector.backend.analysis.findings.settings import KINDS
from inspector.backend.text.wording import counted
from inspector.viewmodels.findings.queue import FindingsModel
from inspector.views.common import dialogs
from inspector.views.common.dialogs import tr
from inspector.views.common.widgets import ElidedLabel, button, check_box, column, label, row


class SettingsForm(QWidget):
    """Each change takes effect at once."""

    def __init__(self, model: FindingsModel) -> None:
        super().__init__()
        self._model = model
        settings = model.settings
        self.kinds = {
            name: check_box(
                tr(kind.title), partial(settings.switch, name), tr(kind.help), name not in settings.value.skip
            )
            for name, kind in KINDS.items()
        }
        grid = QGridLayout()
        grid.setVerticalSpacing(6)
        for at, box in enumerate(self.kinds.values()):
            grid.addWidget(box, *divmod(at, (len(KINDS) + 1) // 2)[::-1])
        self.alphabet = QLineEdit(settings.own.alphabet)
        self.alphabet.setAccessibleName(self.tr("Your alphabet"))
        self.alphabet.setPlaceholderText(self.tr("Letters with spaces between them, such as: a b ch ɛ ŋ ◌́"))
        self.alphabet.textChanged.connect(settings.set_alphabet)
        self.overruled = label("", "muted", wrap=True)
        self.word_list = ElidedLabel("muted")
        self.choose = button(self.tr("Choose…"), self._ask)
        self.remove = button(self.tr("Use none"), partial(settings.choose_word_list, None))
        self.restore = button("", self._restore)
        for each in (self.choose, self.remove, self.restore):
            each.setAutoDefault(False)
        self.setLayout(
            column(
                column(label(self.tr("Look for"), bold=True), grid, spacing=8),
                self.overruled,
                column(label(self.tr("Your alphabet"), bold=True), self.alphabet, spacing=6),
                column(
                    label(self.tr("Your word list"), bold=True),
                    row(self.word_list, self.choose, self.remove, stretch=self.word_list),
                    spacing=2,
                ),
                row(self.restore, None),
                None,
                spacing=14,
            )
        )
        settings.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        path = self._model.settings.word_list
        dismissed = self._model.dismissed
        self.word_list.setText(path.name if path else self.tr("A text file with a word on each line"))
        has_corpus = self._model.settings.corpus is not None
        self.overruled.setText(self.tr("This corpus has its own alphabet and word list, under File, Corpus settings."))
        self.overruled.setVisible(has_corpus)
        self.alphabet.setEnabled(not has_corpus)
        self.choose.setEnabled(not has_corpus)
        self.remove.setEnabled(bool(path) and not has_corpus)
        self.restore.setText(self.tr("Bring back {}").format(counted(dismissed, "dismissed finding")))
        self.restore.setVisible(bool(dismissed))

    def _restore(self) -> None:
        self._model.restore_dismissed()
        self._follow()

    def _ask(self) -> None:
        filters = self.tr("Text (*.txt *.tsv *.dic *.dict);;All files (*)")
        choose = self._model.settings.choose_word_list
        dialogs.ask_for_files(self, self.tr("Choose a word list"), "", filters, lambda paths: choose(paths[0]))


def show_settings(parent: QWidget, model: FindingsModel) -> None:
    dialogs.show_widget(parent, tr("What to look for"), SettingsForm(model), (500, 440))


def ask_for_report(parent: QWidget, model: FindingsModel) -> None:
    """The dialog itself asks before an existing file is replaced."""
    suggestion = model.checker.suggested_report()
    suffixes = {tr("Web page with the timeline (*.html)"): "html", tr("Spreadsheet (*.csv)"): "csv"}
    dialog = QFileDialog(parent.window(), tr("Save a report"), str(suggestion.parent), ";;".join(suffixes))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix("html")
    dialog.selectFile(suggestion.name)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes.get(chosen, "html")))
    dialog.fileSelected.connect(lambda name: model.checker.save_report(Path(name)))
    dialog.open()
