"""The dialog that mends a tokenizer for Fit's sample, or makes a new one."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QRadioButton,
    QSpinBox,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from inspector.backend.base.limits import MAX_TRAINED_PIECES
from inspector.viewmodels.tokenizers.mender import Mender
from inspector.views.common import dialogs
from inspector.views.common.language_table import ReadingTable
from inspector.views.common.widgets import Table, button, check_box, column, label, panel, row

_CHOICES_WIDTH = 40  # characters


def open_mend_dialog(page: QWidget, mender: Mender) -> None:
    """Show the dialog for the sample and the tokenizers that are on Fit."""
    if mender.begin():
        MendDialog(page.window(), mender).open()


class MendDialog(QDialog):
    """The choices on the left, and on the right what they give."""

    def __init__(self, window: QWidget, mender: Mender) -> None:
        super().__init__(window)
        self._mender = mender
        self.setWindowTitle(self.tr("Mend a tokenizer"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        choices = panel(self._choices())
        choices.setFixedWidth(_CHOICES_WIDTH * self.fontMetrics().horizontalAdvance("0"))
        self._stack = QStackedWidget()
        self._stack.addWidget(panel(self._waiting(), "pane"))
        self._stack.addWidget(panel(self._results(), "pane"))
        buttons = QDialogButtonBox()
        buttons.addButton(self.tr("Close"), QDialogButtonBox.ButtonRole.RejectRole)
        self.save = buttons.addButton(self.tr("Save as a folder…"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.save.setProperty("primary", True)
        buttons.accepted.connect(self._ask_where)
        buttons.rejected.connect(self.reject)
        self.saving_problem = label(tone="alert", wrap=True)
        both = row(choices, self._stack, spacing=16, stretch=self._stack)
        bottom = row(self.saving_problem, buttons, stretch=self.saving_problem)
        self.setLayout(column(both, bottom, margins=(18, 16, 16, 14), spacing=12, stretch=both))
        self.resize(980, 620)
        mender.changed.connect(self._show)
        mender.saved.connect(self.accept)
        self.finished.connect(mender.stop)
        self._show()

    def _choices(self) -> QLayout:
        mender = self._mender
        request = mender.request
        assert request
        self.tokenizer = QComboBox()
        self.tokenizer.setAccessibleName(self.tr("The old tokenizer"))
        self.tokenizer.addItems([each.name for each in mender.tokenizers])
        self.tokenizer.setCurrentIndex([each.spec for each in mender.tokenizers].index(request.tokenizer))
        self.tokenizer.currentIndexChanged.connect(lambda at: mender.change(tokenizer=mender.tokenizers[at].spec))
        self.ways: dict[str, QRadioButton] = {}
        ways = [
            self._way("letters", self.tr("Add the missing letters"), self.tr("Every old id stays as it is.")),
            self._way("ctc", self.tr("Build a CTC vocabulary"), self.tr("A token for each letter, as for wav2vec2.")),
            self._way(
                "sentencepiece", self.tr("Train a SentencePiece model"), self.tr("Parts of words, with their marks.")
            ),
        ]
        self.ways[request.way].setChecked(True)
        self.alphabet = QLineEdit(request.alphabet)
        self.alphabet.setAccessibleName(self.tr("Alphabet"))
        self.alphabet.setPlaceholderText(self.tr("Optional, such as a b gb e ẹ"))
        self.alphabet.textEdited.connect(lambda text: mender.change(alphabet=text))
        self.lower_case = check_box(
            self.tr("Lower-case the text"), lambda on: mender.change(lower_case=on), checked=request.lower_case
        )
        self.leave_out_rare = check_box(
            self.tr("Leave out words with rare letters"), lambda on: mender.change(leave_out_rare=on)
        )
        self.punctuation = check_box(self.tr("Keep punctuation"), lambda on: mender.change(keep_punctuation=on))
        self.pieces = QSpinBox()
        self.pieces.setAccessibleName(self.tr("Number of pieces"))
        self.pieces.setRange(0, MAX_TRAINED_PIECES)
        self.pieces.setSingleStep(100)
        self.pieces.setSpecialValueText(self.tr("To suit the text"))
        self.pieces.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.pieces.valueChanged.connect(lambda size: mender.change(size=size or None))
        self._pieces_row = panel(row(label(self.tr("Number of pieces")), self.pieces, stretch=self.pieces))
        return column(
            column(label(self.tr("The old tokenizer"), bold=True), self.tokenizer, spacing=4),
            column(*ways, spacing=8),
            column(label(self.tr("Alphabet"), bold=True), self.alphabet, spacing=4),
            column(self.lower_case, self.leave_out_rare, self.punctuation, self._pieces_row, spacing=6),
            None,
            spacing=16,
        )

    def _way(self, way: str, title: str, about: str) -> QLayout:
        choice = self.ways[way] = QRadioButton(title)
        choice.setAccessibleDescription(about)
        choice.clicked.connect(partial(self._choose, way))
        return column(choice, column(label(about, "muted", wrap=True), margins=(22, 0, 0, 0)), spacing=1)

    def _choose(self, way: str) -> None:
        self._mender.change(way=way)

    def _waiting(self) -> QLayout:
        self.status = label(wrap=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.bar = QProgressBar()
        self.bar.setAccessibleName(self.tr("Progress"))
        self.bar.setTextVisible(False)
        self.cancel = button(self.tr("Cancel"), self._mender.stop)
        self.again = button(self.tr("Start again"), self._mender.start)
        for each in (self.cancel, self.again):
            each.setAutoDefault(False)
        actions = row(None, self.cancel, self.again, None)
        return column(None, self.status, self.bar, actions, None, margins=(70, 0, 70, 0), spacing=12)

    def _results(self) -> QLayout:
        mender = self._mender
        self.headline = label(wrap=True, bold=True)
        self.training = label(tone="warning", wrap=True)
        self.test_line = label(tone="muted", wrap=True)
        self.figures = Table(mender.figures, self.tr("Before and after"))
        header = self.figures.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.notes = QPlainTextEdit()
        self.notes.setReadOnly(True)
        self.notes.document().setDocumentMargin(10)
        self.notes.setTabChangesFocus(True)
        self.notes.setAccessibleName(self.tr("Notes"))
        self.tabs = QTabWidget()
        self.tabs.addTab(self.notes, self.tr("Notes"))
        self.tabs.addTab(ReadingTable(mender.added, self.tr("New tokens"), [7, 16], [1], 1.15), "")
        self.tabs.addTab(ReadingTable(mender.suspects, self.tr("Likely typos"), [7, 7, 22], [0, 2], 1.15), "")
        top = column(self.headline, self.training, margins=(10, 10, 10, 0), spacing=4)
        return column(
            top, self.figures, column(self.test_line, margins=(10, 0, 10, 0)), self.tabs, spacing=6, stretch=self.tabs
        )

    def _show(self) -> None:
        mender = self._mender
        result = mender.result
        progress = mender.progress
        if mender.request and mender.request.alphabet != self.alphabet.text():  # the corpus's has come
            self.alphabet.setText(mender.request.alphabet)
            self.alphabet.setCursorPosition(0)
        self.punctuation.setVisible(mender.makes_ctc)
        self._pieces_row.setVisible(self.ways["sentencepiece"].isChecked())
        self.save.setEnabled(bool(result) and not mender.is_saving)
        self.saving_problem.setText(mender.problem if result else "")
        self._stack.setCurrentIndex(bool(result))
        self.bar.setVisible(bool(progress))
        self.cancel.setVisible(bool(progress))
        self.again.setVisible(not progress and not mender.problem)
        self.status.setText(progress[0] if progress else mender.problem or self.tr("Cancelled. Nothing was saved."))
        if progress:
            self.bar.setRange(0, 0 if progress[1] is None else 100)
            self.bar.setValue(round((progress[1] or 0) * 100))
        if not result:
            return
        self.headline.setText(result.headline)
        self.training.setText(result.training)
        self.test_line.setText(result.test_line)
        if (notes := "\n\n".join(result.notes) or self.tr("None.")) != self.notes.toPlainText():
            self.notes.setPlainText(notes)
        self.tabs.setTabText(1, self.tr("New tokens ({:,})").format(len(result.added)))
        self.tabs.setTabText(2, self.tr("Likely typos ({:,})").format(len(result.suspects)))
        rows = mender.figures.size() * self.figures.verticalHeader().defaultSectionSize()
        self.figures.setFixedHeight(self.figures.horizontalHeader().sizeHint().height() + rows + 4)

    def _ask_where(self) -> None:
        title = self.tr("Name a new folder for the tokenizer")
        dialogs.ask_for_new_folder(self, title, self._mender.suggested_folder(), self._mender.save)
