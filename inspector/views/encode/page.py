"""The Encode page: text and ids above the tokens, with the tokenizer's options beside them."""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QTabWidget, QWidget

from inspector.viewmodels.links import PageLinks
from inspector.viewmodels.tokenizers.encode import Encoder
from inspector.views.common.language_table import ReadingTable
from inspector.views.common.theme import THEME
from inspector.views.common.widgets import Table, button, check_box, column, label, panel, row, set_tone, splitter
from inspector.views.encode.options_panel import OptionsPanel
from inspector.views.encode.steps_view import StepsView
from inspector.views.encode.token_editor import EditorBox, TokenEdit


class EncodePage(QWidget):
    def __init__(self, encoder: Encoder, links: PageLinks) -> None:
        super().__init__()
        self._encoder = encoder
        self._links = links
        self.options = OptionsPanel(self._encoder)
        work = splitter("encode-work", Qt.Orientation.Vertical, (self._editors(), 2), (self._results(), 3))
        work.setSizes([240, 400])
        whole = splitter("encode", Qt.Orientation.Horizontal, (work, 1), (self.options, 0))
        whole.setSizes([1000, 290])
        self.setLayout(column(whole))
        for edit in self._edits:
            edit.pointed_at.connect(partial(self._point_at_text, edit))
            edit.cursorPositionChanged.connect(partial(self._follow_caret, edit))
            edit.paged.part_changed.connect(self._tint)
            edit.tints_wanted.connect(partial(self._tint_one, edit))
        self._encoder.inspected.connect(self._show)
        self._encoder.traced.connect(self._show_message)
        self._encoder.started_afresh.connect(self._start_afresh)
        self._encoder.comparison.modelReset.connect(self.comparison.share_width)
        THEME.changed.connect(self._tint)
        self._show()

    def _editors(self) -> QWidget:
        encoder = self._encoder
        self.with_pair = check_box(
            self.tr("Second text"), partial(encoder.set, "has_pair"), self.tr("Encode two texts as a pair.")
        )
        tip = self.tr("Add the tokens that the model expects around a text, such as Whisper's start sequence.")
        self.with_template = check_box(self.tr("Template"), partial(encoder.set, "template"), tip)
        self.skip = check_box(
            self.tr("Skip specials"),
            partial(encoder.set, "skip_specials"),
            self.tr("When decoding, print the text alone."),
        )
        tip = self.tr("When decoding, put spaces around added tokens (spaces_between_special_tokens).")
        self.spaces = check_box(self.tr("Spaces between specials"), partial(encoder.set, "spaces"), tip, checked=True)
        self.text = EditorBox(
            encoder.text, self.tr("Text"), self.tr("Type or paste a text"), self.with_pair, self.with_template
        )
        self.pair = EditorBox(encoder.pair, self.tr("Second text"), "")
        self.ids = EditorBox(
            encoder.ids,
            self.tr("Ids"),
            self.tr("Or paste ids: numbers, a list or a printed tensor"),
            self.spaces,
            self.skip,
        )
        for box, size in ((self.text, 1.6), (self.pair, 1.6), (self.ids, 1.1)):
            box.edit.set_text_size(size)
        self._edits: tuple[TokenEdit, ...] = (self.text.edit, self.pair.edit)
        self.pair.hide()
        self.with_pair.toggled.connect(self.pair.setVisible)
        self.message = label(tone="muted", wrap=True)
        boxes = row(spacing=12)
        boxes.addLayout(column(self.text, self.pair, spacing=6), 3)  # stacked, so that no switch moves
        boxes.addWidget(self.ids, 2)
        return panel(column(boxes, self.message, margins=(12, 10, 12, 8), spacing=6, stretch=boxes))

    def _results(self) -> QWidget:
        encoder = self._encoder
        self.table = ReadingTable(encoder.tokens, self.tr("Tokens"), [6, 15, 18, 14, 8, 14, 8, 8, 6, 4], [1, 3], 1.1)
        self.table.setMouseTracking(True)
        self.table.entered.connect(lambda index: self._light(index.row()))
        self.table.selectionModel().currentRowChanged.connect(self._choose_row)
        self.table.activated.connect(self._look_up)
        look_up = QAction(self.tr("Look up in Vocabulary"), self.table)
        look_up.triggered.connect(lambda: self._look_up(self.table.currentIndex()))
        self.all_masks = QAction(self.tr("Show all masks"), self.table, checkable=True)
        self.all_masks.toggled.connect(self._show_masks)
        self.table.addActions([look_up, self.all_masks])
        self._show_masks()
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.steps = StepsView(self.tr("Steps"), encoder.steps, encoder.traced, 200)
        self.readings = StepsView(self.tr("Readings"), encoder.readings, encoder.inspected, 130)
        self.words = Table(encoder.words, self.tr("Words"), [20])
        self._readings_tab = splitter("encode-readings", Qt.Orientation.Horizontal, (self.readings, 3), (self.words, 2))
        self._readings_tab.setSizes([600, 380])
        self.comparison = Table(encoder.comparison, self.tr("Side by side"))
        # Qt would shorten a title's two lines as one, and so cut “11 tokens” to “1 tokens”.
        self.comparison.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self._only_one = label(
            self.tr("Add another tokenizer with the + above, and it appears here beside this one."), "muted", wrap=True
        )
        self._only_one.setContentsMargins(10, 8, 10, 4)
        compare_tab = panel(column(self._only_one, self.comparison, stretch=self.comparison))
        self.tabs = QTabWidget()
        for tab, title in (
            (self.table, self.tr("Tokens")),
            (self.steps, self.tr("Steps")),
            (self._readings_tab, self.tr("Readings")),
            (compare_tab, self.tr("Side by side")),
        ):
            self.tabs.addTab(tab, title)
        self.tabs.currentChanged.connect(lambda: encoder.set("comparing", self.tabs.currentWidget() is compare_tab))
        self.counts = label(tone="muted")
        self.tabs.setCornerWidget(panel(row(self.counts, self._copy_button(), margins=(0, 2, 8, 3), spacing=12)))
        return panel(column(self.tabs), "pane")

    def _copy_button(self) -> QPushButton:
        self.copy_menu = QMenu(self)
        forms = (
            ("ids", self.tr("Ids")),
            ("pieces", self.tr("Pieces")),
            ("json", self.tr("JSON")),
            ("table", self.tr("Table")),
        )
        for form, text in forms:
            self.copy_menu.addAction(text, partial(self._encoder.copy, form, QApplication.clipboard().setText))  # type: ignore[arg-type]
        copy = button(self.tr("Copy as"), style="menu")
        copy.setMenu(self.copy_menu)
        return copy

    def figure(self) -> QWidget:
        return self.tabs.currentWidget()

    def take_focus(self) -> None:
        self.text.edit.setFocus()

    def _start_afresh(self) -> None:
        self.with_pair.setChecked(False)
        self.with_template.setChecked(False)
        self.tabs.setCurrentWidget(self.table)

    def _show(self) -> None:
        encoder = self._encoder
        current = self._encoder.loaded_tokenizers.current
        self._tint()
        self._show_masks()
        self.counts.setText(encoder.counts())
        self.spaces.setVisible(bool(current and current.spaces_added_tokens))
        self.words.setVisible(bool(current and current.family == "whisper"))
        self._only_one.setVisible(len(encoder.loaded_tokenizers.items) < 2)
        self.tabs.setTabVisible(self.tabs.indexOf(self._readings_tab), bool(encoder.readings() or encoder.problem))
        self._show_message()

    def _show_masks(self) -> None:
        tokens = self._encoder.tokens
        hidden = set() if self.all_masks.isChecked() else tokens.constant_masks()
        for at in range(tokens.columnCount()):
            self.table.setColumnHidden(at, at in hidden)

    def _show_message(self) -> None:
        text, tone = self._encoder.message()
        self.message.setText(text)
        set_tone(self.message, tone)

    def _tint(self) -> None:
        for edit in self._edits:
            edit.light(None)
            self._tint_one(edit)

    def _tint_one(self, edit: TokenEdit) -> None:
        edit.tint(partial(self._encoder.tints, edit.paged))

    def _light(self, number: int, reveal: bool = False) -> None:
        for edit in self._edits:
            edit.light(self._encoder.span_of(edit.paged, number, reveal), scroll=reveal)

    def _choose_row(self, index: QModelIndex) -> None:
        if self.table.hasFocus():
            self._light(index.row(), reveal=True)

    def _point_at_text(self, edit: TokenEdit, position: int) -> None:
        rows = self._encoder.rows_at(edit.paged, position) if position >= 0 else range(0)
        self._light(rows[0] if rows else -1)
        if rows:
            self.table.go_to_row(rows[0])

    def _follow_caret(self, edit: TokenEdit) -> None:
        if rows := self._encoder.rows_at(edit.paged, edit.textCursor().position()):
            self.table.go_to_row(rows[0])

    def _look_up(self, index: QModelIndex) -> None:
        if (table := self._encoder.tokens.table) and index.isValid():
            self._links.look_up(table.entry_at(index.row()).id)
