"""The Fit page: can these tokenizers write this language?"""

import html
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QListView,
    QStackedWidget,
    QStyleOptionViewItem,
    QTabWidget,
    QTextBrowser,
    QWidget,
)

from inspector.backend.fit.report import MEASURES
from inspector.backend.fit.sample import SAMPLE_KINDS
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.common.table import Index
from inspector.viewmodels.links import PageLinks
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.tokenizers.fit import Fitter, MeasuresModel
from inspector.views.common import dialogs
from inspector.views.common.language_table import ReadingTable
from inspector.views.common.theme import THEME, colour
from inspector.views.common.widgets import ElidedLabel, Table, ToneDelegate, button, column, label, panel, row, splitter
from inspector.views.encode.token_editor import EditorBox
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import WAYS_TO_ADD_A_TOKENIZER


class BarDelegate(ToneDelegate):
    """The figure, and beside it its bar in the chart."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        if index.column() and isinstance(model, MeasuresModel):
            track = QRectF(option.rect).adjusted(option.fontMetrics.horizontalAdvance(">99.9%") + 18, 0, -14, 0)
            track.setTop(track.center().y() - 5)
            track.setHeight(10)
            painter.fillRect(track, colour("item"))
            track.setWidth(track.width() * model.bar(index.row(), index.column()))
            painter.fillRect(track, colour("accent" if MEASURES[index.column() - 1].more_is_better else "item_edge"))


class FitPage(QWidget):
    def __init__(
        self, fitter: Fitter, review: ReviewState, links: PageLinks, messages: Messages, actions: Actions
    ) -> None:
        super().__init__()
        self._fitter = fitter
        self._links = links
        self._messages = messages
        self._hint = label(tone="muted", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.addWidget(panel(column(self._hint, margins=(60, 0, 60, 0)), "pane"))
        self._stack.addWidget(self._results())
        whole = splitter("fit", Qt.Orientation.Horizontal, (self._inputs(actions), 0), (self._stack, 1))
        whole.setSizes([320, 960])
        self.setLayout(column(whole))
        self._fitter.reported.connect(self._show)
        THEME.changed.connect(self._show)
        review.opened.connect(lambda: self.from_transcript.setVisible(bool(review.file)))
        self._show()

    def _inputs(self, actions: Actions) -> QWidget:
        fitter = self._fitter
        self.from_transcript = button(self.tr("Use the transcript"), self._links.fit_transcript, style="link")
        opener = button(self.tr("Open…"), self._open, self.tr("A text file"), "link")
        self.sample = EditorBox(
            fitter.sample,
            self.tr("Sample"),
            self.tr("A text, words or an alphabet"),
            self.from_transcript,
            opener,
        )
        self.from_transcript.hide()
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
        self.tokenizers = QListView()
        self.tokenizers.setModel(fitter.tokenizers)
        self.tokenizers.setAccessibleName(self.tr("Tokenizers to compare"))
        self.tokenizers.setFixedHeight(5 * (self.fontMetrics().height() + 6))
        self.tokenizers.setObjectName("boxed")
        self.tokenizers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        adder = button(self.tr("Add…"), style="link")
        menu = actions.menu_of(WAYS_TO_ADD_A_TOKENIZER, self)
        options = button(self.tr("Options…"), self._show_options, self.tr("On the Encode page"), "link")
        adder.clicked.connect(lambda: menu.popup(adder.mapToGlobal(adder.rect().bottomLeft())))
        return panel(
            column(
                self.sample,
                row(label(self.tr("Read as")), self.kind, stretch=self.kind),
                column(label(self.tr("Letters of several characters")), self.alphabet, spacing=3),
                column(row(label(self.tr("Tokenizers"), bold=True), None, options, adder), self.tokenizers, spacing=3),
                margins=(12, 8, 12, 12),
                spacing=9,
                stretch=self.sample,
            )
        )

    def _results(self) -> QWidget:
        fitter = self._fitter
        self.sample_line = ElidedLabel("muted")
        self.verdicts = QTextBrowser()
        self.verdicts.setAccessibleName(self.tr("Verdicts"))
        self.verdicts.document().setDocumentMargin(10)
        self.measures = Table(fitter.measures, self.tr("Comparison"))
        self.measures.setItemDelegate(BarDelegate(self.measures))
        self.measures.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.graphemes = ReadingTable(fitter.graphemes, self.tr("Graphemes"), [], [0, 3], 1.15)
        self.collapses = ReadingTable(fitter.collapses, self.tr("Contrasts that collapse"), [], [1, 3], 1.15)
        self.graphemes.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        for table in (self.measures, self.graphemes, self.collapses):
            table.activated.connect(fitter.open_cell)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.graphemes, self.tr("Graphemes"))
        self.tabs.addTab(self.collapses, "")
        self.tabs.setCornerWidget(
            panel(row(label(self.tr("Double-click a cell to open it in Encode"), "muted"), margins=(0, 0, 12, 8)))
        )
        saves = [
            button(self.tr("Save as CSV…"), partial(self._save, "csv", self.tr("CSV"))),
            button(self.tr("Save as a page…"), partial(self._save, "html", self.tr("Web page"))),
        ]
        top = row(self.sample_line, *saves, margins=(10, 8, 12, 0), stretch=self.sample_line)
        above = panel(column(top, self.verdicts, self.measures, stretch=self.verdicts), "pane")
        self._split = splitter(
            "fit-results", Qt.Orientation.Vertical, (above, 0), (panel(column(self.tabs), "pane"), 1)
        )
        return self._split

    def figure(self) -> QWidget:
        return self.measures

    def take_focus(self) -> None:
        self.sample.edit.setFocus()

    def _show(self) -> None:
        fitter = self._fitter
        found = self._fitter.report
        self._stack.setCurrentIndex(bool(found))
        ask = self.tr(
            "Can a tokenizer write your language?\n\nGive a sample and tick one or more tokenizers. You will see "
            "which letters each one splits, drops or rewrites, and which contrasts it cannot tell apart."
        )
        self._hint.setText(fitter.problem or ask)
        if not found:
            return
        self.sample_line.setText(found.sample_line)
        muted = THEME.colours.muted
        self.verdicts.setHtml(
            "".join(
                f"<p style='margin:0 0 6px'><b>{html.escape(fit.tokenizer)}</b>"
                f"{html.escape(fit.verdict.removeprefix(fit.tokenizer))} "
                f"<span style='color:{muted}'>{html.escape(fit.normalisation)}</span></p>"
                for fit in found.fits
            )
        )
        self.tabs.setTabText(1, self.tr("Contrasts that collapse ({:,})").format(fitter.collapses.size()))
        self._size_tables(len(found.fits))

    def _size_tables(self, count: int) -> None:
        self.measures.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        rows = min(count, 6) * self.measures.verticalHeader().defaultSectionSize()
        self.measures.setFixedHeight(self.measures.horizontalHeader().sizeHint().height() + rows + 8)
        self.graphemes.set_widths([10, 20, 6, 12])
        self.graphemes.share_width(first=4)
        self.collapses.set_widths([28, 26, 42])
        text = self.verdicts.document().clone(self)
        text.setTextWidth(self._stack.width() - 4)
        wanted = min(round(text.size().height()) + self.measures.height() + 44, self._stack.height() * 3 // 5)
        text.deleteLater()
        self._split.setSizes([wanted, self._stack.height() - wanted])

    def _show_options(self) -> None:
        self._links.encode_with(self.tokenizers.currentIndex().row())

    def _open(self) -> None:
        dialogs.ask_for_files(
            self,
            self.tr("Open a sample"),
            "",
            self.tr("All files (*)"),
            lambda paths: self._links.fit_file(paths[0]),
        )

    def _save(self, suffix: str, kind: str) -> None:
        def save(path: Path) -> None:
            self._fitter.save(path, lambda _: self._messages.tell(self.tr("The report was saved in {}.").format(path)))

        dialogs.ask_where_to_save(self, self.tr("Save the report"), Path(f"fit.{suffix}"), kind, save)
