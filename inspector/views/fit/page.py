"""The Fit page: can these tokenizers write this language?"""

import html
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QListView,
    QSpinBox,
    QStackedWidget,
    QTabWidget,
    QTextBrowser,
    QWidget,
)

from inspector.backend.fit.sample import SAMPLE_KINDS
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.links import PageLinks
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.tokenizers.encode import Encoder
from inspector.viewmodels.tokenizers.fit import Fitter
from inspector.viewmodels.tokenizers.mender import Mender
from inspector.views.common import dialogs
from inspector.views.common.language_table import ReadingTable
from inspector.views.common.theme import THEME, FollowsTextSize
from inspector.views.common.widgets import (
    ElidedLabel,
    Table,
    button,
    check_box,
    column,
    label,
    panel,
    row,
    splitter,
)
from inspector.views.encode.options_panel import OptionsPanel
from inspector.views.encode.token_editor import EditorBox
from inspector.views.fit.bar_delegate import BarDelegate
from inspector.views.fit.mend_dialog import open_mend_dialog
from inspector.views.fit.wrapping_table import WrappingTable
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import WAYS_TO_ADD_A_TOKENIZER


class FitPage(QWidget):
    def __init__(
        self,
        fitter: Fitter,
        mender: Mender,
        encoder: Encoder,
        review: ReviewState,
        links: PageLinks,
        messages: Messages,
        actions: Actions,
    ) -> None:
        super().__init__()
        self._fitter = fitter
        self._mender = mender
        self._encoder = encoder
        self._loaded_tokenizers = encoder.loaded_tokenizers
        self._links = links
        self._messages = messages
        self._names_shown: list[str] = []
        self._hint = label(tone="muted", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.addWidget(panel(column(self._hint, margins=(60, 0, 60, 0)), "pane"))
        self._stack.addWidget(self._results())
        whole = splitter("fit", Qt.Orientation.Horizontal, (self._inputs(actions), 0), (self._stack, 1))
        whole.setSizes([320, 960])
        self.setLayout(column(whole))
        self._fitter.reported.connect(self._show)
        self._fitter.options_changed.connect(self._show_options)
        self._fitter.work_changed.connect(self._show_hint)
        THEME.changed.connect(self._show)
        review.opened.connect(lambda: self.from_transcript.setVisible(bool(review.file)))
        self.from_transcript.setVisible(bool(review.file))
        self._show_options()
        self._show()

    def _inputs(self, actions: Actions) -> QWidget:
        fitter = self._fitter
        self.from_transcript = button(
            self.tr("Transcript"), self._links.fit_transcript, self.tr("Use the transcript that is open."), "link"
        )
        self.opener = button(self.tr("Open…"), self._open, self.tr("Transcripts, manifests or texts"), "link")
        tip = self.tr("Every transcript in a folder, with its corrections")
        self.folder_opener = button(self.tr("Folder…"), self._open_folder, tip, "link")
        self.sample = EditorBox(
            fitter.sample,
            self.tr("Sample"),
            self.tr("A text, words or an alphabet"),
            self.from_transcript,
            self.opener,
            self.folder_opener,
        )
        self.kind = QComboBox()
        self.kind.setAccessibleName(self.tr("Read the sample as"))
        self.kind.addItems(
            [
                self.tr("Whatever it looks like"),
                self.tr("A text or word list"),
                self.tr("An alphabet"),
                self.tr("Pronunciations"),
            ]
        )
        self.kind.activated.connect(lambda at: fitter.set_kind(SAMPLE_KINDS[at - 1] if at else None))
        self.alphabet = QLineEdit()
        self.alphabet.setAccessibleName(self.tr("Letters of several characters"))
        self.alphabet.setPlaceholderText(self.tr("Such as kʷ ngb tsʼ"))
        self.alphabet.textChanged.connect(fitter.set_alphabet)
        tip = self.tr("Put the text in lower case first, as many training scripts do.")
        self.lower_case = check_box(self.tr("Lower case"), fitter.set_lower_case, tip)
        tip = self.tr("Join each letter with its accents first. Tick this if your training script does so too.")
        self.nfc = check_box(self.tr("Compose accents (NFC)"), fitter.set_nfc, tip)
        self.tokenizers = QListView()
        self.tokenizers.setModel(fitter.tokenizers)
        self.tokenizers.setAccessibleName(self.tr("Tokenizers to compare"))
        self.tokenizers.setFixedHeight(4 * (self.fontMetrics().height() + 6))
        self.tokenizers.setObjectName("boxed")
        self.tokenizers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        adder = button(self.tr("Add…"), style="link")
        menu = actions.menu_of(WAYS_TO_ADD_A_TOKENIZER, self)
        tip = self.tr("The options of the tokenizer that is selected here")
        self.options_switch = button(self.tr("Options…"), self._switch_options, tip, "link")
        adder.clicked.connect(lambda: menu.popup(adder.mapToGlobal(adder.rect().bottomLeft())))
        self.tokenizers.selectionModel().currentRowChanged.connect(self._follow_selection)
        about_sample = column(
            self.sample,
            row(label(self.tr("Read as")), self.kind, stretch=self.kind),
            row(self.lower_case, self.nfc, None, spacing=12),
            column(label(self.tr("Letters of several characters")), self.alphabet, spacing=3),
            margins=(12, 8, 12, 0),
            spacing=9,
            stretch=self.sample,
        )
        self._upper = QStackedWidget()
        self._upper.addWidget(panel(about_sample))
        self._upper.addWidget(self._options())
        heading = row(label(self.tr("Tokenizers"), bold=True), None, self.options_switch, adder)
        lower = column(heading, self.tokenizers, margins=(12, 9, 12, 12), spacing=3)
        return panel(column(self._upper, lower, stretch=self._upper))

    def _options(self) -> QWidget:
        """They take the sample's place, so that the report stays in sight while they change."""
        self.options = OptionsPanel(self._encoder)
        self._options_owner = ElidedLabel()
        self._options_owner.setContentsMargins(14, 10, 12, 0)
        self._loaded_tokenizers.changed.connect(self._name_options)
        self._name_options()
        return panel(column(self._options_owner, self.options, stretch=self.options))

    def _results(self) -> QWidget:
        fitter = self._fitter
        self.sample_line = ElidedLabel("muted")
        self.verdicts = QTextBrowser()
        self.verdicts.setAccessibleName(self.tr("Verdicts"))
        self.verdicts.document().setDocumentMargin(10)
        self.verdicts.verticalScrollBar().rangeChanged.connect(self._keep_new_verdict_in_view)
        FollowsTextSize(self.verdicts)
        self.measures = Table(fitter.measures, self.tr("Comparison"))
        self.measures.setItemDelegate(BarDelegate(self.measures))
        self.measures.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.graphemes = ReadingTable(fitter.graphemes, self.tr("Graphemes"), [], [0, 3], 1.15)
        self.graphemes.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.collapses = WrappingTable(fitter.collapses, self.tr("Contrasts that collapse"), [1, 3], 1.15)
        self.worst_words = ReadingTable(fitter.worst_words, self.tr("Worst words"), [], [1], 1.15)
        self.long_labels = ReadingTable(fitter.long_labels, self.tr("Utterances that are too long"), [], [3])
        self.sources = WrappingTable(fitter.sources, self.tr("Sources"), [])
        for table in (self.measures, self.graphemes, self.collapses, self.worst_words, self.long_labels):
            table.activated.connect(fitter.open_cell)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.graphemes, self.tr("Graphemes"))
        self.tabs.addTab(self.collapses, "")
        self.tabs.addTab(self.worst_words, self.tr("Worst words"))
        self.tabs.addTab(self._lengths(), "")
        self.tabs.addTab(self.sources, self.tr("Sources"))
        hint = ElidedLabel("muted")
        hint.setText(self.tr("Double-click to open in Encode"))
        self.tabs.setCornerWidget(panel(row(hint, margins=(0, 0, 12, 8))))
        saves = [
            button(self.tr("Save as CSV…"), partial(self._save, "csv", self.tr("CSV"))),
            button(self.tr("Save as a page…"), partial(self._save, "html", self.tr("Web page"))),
        ]
        tip = self.tr("Add the letters that a tokenizer loses, or make a new one for this sample")
        self.mend = button(self.tr("Mend it…"), partial(open_mend_dialog, self, self._mender), tip)
        top = row(self.sample_line, self.mend, *saves, margins=(10, 8, 12, 0), stretch=self.sample_line)
        above = panel(column(top, self.verdicts, self.measures, stretch=self.verdicts), "pane")
        self._split = splitter(
            "fit-results", Qt.Orientation.Vertical, (above, 0), (panel(column(self.tabs), "pane"), 1)
        )
        return self._split

    def _lengths(self) -> QWidget:
        self._limits = ElidedLabel("muted")
        self.max_tokens = QSpinBox(minimum=0, maximum=999_999)
        self.max_tokens.setSpecialValueText(self.tr("the model's"))
        self.max_tokens.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.max_tokens.setAccessibleName(self.tr("Most tokens in a label"))
        self.max_tokens.valueChanged.connect(self._fitter.set_max_tokens)
        top = row(self._limits, label(self.tr("Limit")), self.max_tokens, margins=(10, 6, 12, 4), stretch=self._limits)
        return panel(column(top, self.long_labels, stretch=self.long_labels))

    def figure(self) -> QWidget:
        return self.measures

    def take_focus(self) -> None:
        (self.tokenizers if self._upper.currentIndex() else self.sample.edit).setFocus()

    def _show_options(self) -> None:
        options = self._fitter.options
        self.kind.setCurrentIndex(SAMPLE_KINDS.index(options.kind) + 1 if options.kind else 0)
        self.alphabet.setText(options.alphabet)
        self.lower_case.setChecked(options.lower_case)
        self.nfc.setChecked(options.nfc)
        self.max_tokens.setValue(options.max_tokens or 0)

    def _show_hint(self) -> None:
        ask = self.tr(
            "Can a tokenizer write your language?\n\nGive a sample and tick one or more tokenizers. You will see "
            "which letters each one splits, drops or rewrites, and which contrasts it cannot tell apart."
        )
        self._hint.setText(self.tr("Trying the sample…") if self._fitter.is_working else self._fitter.problem or ask)

    def _show(self) -> None:
        fitter = self._fitter
        found = self._fitter.report
        self._stack.setCurrentIndex(bool(found))
        self._show_hint()
        if not found:
            return
        self.sample_line.setText(found.sample_line)
        muted = THEME.colours.muted
        self.verdicts.setHtml(
            self._warning(found.warnings)
            + "".join(
                f"<p style='margin:0 0 6px'><b>{html.escape(fit.tokenizer)}</b>"
                f"{html.escape(fit.verdict.removeprefix(fit.tokenizer))} "
                f"<span style='color:{muted}'>{html.escape(fit.remarks)}</span></p>"
                for fit in found.fits
            )
        )
        self.tabs.setTabText(1, self.tr("Contrasts that collapse ({:,})").format(fitter.collapses.size()))
        self.tabs.setTabText(3, self.tr("Too long ({:,})").format(fitter.long_labels.total()))
        self._limits.setText(found.limits_line)
        self._size_tables(len(found.fits))
        self._reveal_new_verdict([fit.tokenizer for fit in found.fits])

    def _reveal_new_verdict(self, names: list[str]) -> None:
        """A tokenizer that was just added or mended comes last, where it would be out of sight."""
        if self._names_shown and names[:-1] == self._names_shown:
            self.verdicts.moveCursor(QTextCursor.MoveOperation.End)
            self.measures.scrollToBottom()
            self.tokenizers.scrollToBottom()
        self._names_shown = names

    def _keep_new_verdict_in_view(self) -> None:
        """The pane is resized after it is filled, and again when a notice appears."""
        if self.verdicts.textCursor().atEnd():
            bar = self.verdicts.verticalScrollBar()
            bar.setValue(bar.maximum())

    def _warning(self, warnings: tuple[str, ...]) -> str:
        if not warnings:
            return ""
        more = self.tr(" Sources lists {:,} more.").format(len(warnings) - 1) if len(warnings) > 1 else ""
        return f"<p style='margin:0 0 6px; color:{THEME.colours.warning}'>{html.escape(warnings[0])}{more}</p>"

    def _size_tables(self, count: int) -> None:
        self.measures.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        rows = min(count, 6) * self.measures.verticalHeader().defaultSectionSize()
        self.measures.setFixedHeight(self.measures.horizontalHeader().sizeHint().height() + rows + 8)
        self.graphemes.set_widths([10, 20, 6, 12])
        self.graphemes.share_width(first=4)
        self.collapses.set_widths([18, 0, 24, 26])
        self.collapses.stretch(1)
        self.worst_words.set_widths([20, 34, 6, 6])
        self.long_labels.set_widths([20, 26, 10])
        self.sources.set_widths([22, 0, 64])
        self.sources.stretch(1)
        text = self.verdicts.document().clone(self)
        text.setTextWidth(self._stack.width() - 4)
        wanted = min(round(text.size().height()) + self.measures.height() + 44, self._stack.height() * 3 // 5)
        text.deleteLater()
        self._split.setSizes([wanted, self._stack.height() - wanted])

    def _switch_options(self) -> None:
        is_opening = self._upper.currentIndex() == 0
        self._upper.setCurrentIndex(is_opening)
        self.options_switch.setText(self.tr("Back to the sample") if is_opening else self.tr("Options…"))
        self._follow_selection()

    def _follow_selection(self) -> None:
        if self._upper.currentIndex():
            self._loaded_tokenizers.choose(self.tokenizers.currentIndex().row())

    def _name_options(self) -> None:
        current = self._loaded_tokenizers.current
        self._options_owner.setText(current.name if current else "")

    def _open(self) -> None:
        dialogs.ask_for_files(self, self.tr("Open a sample"), "", self.tr("All files (*)"), self._links.fit_files)

    def _open_folder(self) -> None:
        dialogs.ask_for_folder(
            self, self.tr("Take the sample from a folder"), lambda path: self._links.fit_files([path])
        )

    def _save(self, suffix: str, kind: str) -> None:
        def save(path: Path) -> None:
            self._fitter.save(path, lambda _: self._messages.tell(self.tr("The report was saved in {}.").format(path)))

        dialogs.ask_where_to_save(self, self.tr("Save the report"), Path(f"fit.{suffix}"), kind, save)
