"""Searching the open transcript."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHeaderView, QLineEdit, QWidget

from inspector.viewmodels.review.search_model import TEXT_COLUMN, TIER_COLUMN, SearchModel
from inspector.views.common.hit_delegate import HitDelegate
from inspector.views.common.search_box import TextSearchBox
from inspector.views.common.widgets import (
    Table,
    button,
    check_box,
    column,
    icon_button,
    label,
    panel,
    row,
)


class SearchPane(QWidget):
    """The search field, the replacement and the list of matches."""

    def __init__(self, model: SearchModel) -> None:
        super().__init__()
        self._model = model
        self.box = TextSearchBox(self.tr("Search the transcript"))
        self.status = label(tone="muted", wrap=True)
        self.only_speech = check_box(
            self.tr("Speech only"), model.limit_to_speech, self.tr("Leave out notes, translations and other tiers")
        )
        self.results = Table(model, self.tr("Search results"), [8, 20, 11])
        header = self.results.horizontalHeader()
        header.hide()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(TEXT_COLUMN, QHeaderView.ResizeMode.Stretch)
        self.results.setItemDelegateForColumn(TEXT_COLUMN, HitDelegate(self.results))
        self.replacement = QLineEdit()
        self.replacement.setPlaceholderText(self.tr("Replace with"))
        self.replacement.setAccessibleName(self.tr("Replace with"))
        self.replace_all = button(self.tr("Replace all"), model.replace_all)
        one = button(self.tr("Replace"), self._replace, self.tr("This match, then on to the next (Enter)"))
        close = icon_button("close", self.tr("Stop replacing"), self._stop_replacing)
        self._replacing = panel(
            row(self.replacement, one, self.replace_all, close, spacing=4, stretch=self.replacement)
        )
        self._replacing.hide()
        self.replacement.textChanged.connect(model.set_replacement)
        self.replacement.returnPressed.connect(self._replace)
        below = row(self.status, self.only_speech, stretch=self.status)
        top = column(self.box, self._replacing, below, margins=(12, 10, 12, 6), spacing=6)
        self.setLayout(column(top, self.results, stretch=self.results))
        self.box.changed.connect(lambda: model.find(self.box.text_query()))
        self.box.field.returnPressed.connect(lambda: self.step(1))
        model.status_changed.connect(self.status.setText)
        self.results.selectionModel().currentRowChanged.connect(lambda index: model.go_to(index.row()))
        self.results.clicked.connect(lambda index: model.go_to(index.row()))
        model.tiers_changed.connect(self._show_tiers)
        model.modelReset.connect(self._show_tiers)
        self._show_tiers()

    def _show_tiers(self) -> None:
        self.only_speech.setVisible(self._model.has_other_tiers)
        self.results.setColumnHidden(TIER_COLUMN, not self._model.has_hits_in_other_tiers)

    def step(self, by: int) -> None:
        if self._model.size():
            self.results.go_to_row(self._model.row_after(self.results.currentIndex().row(), by))

    def start_replacing(self) -> None:
        self._replacing.show()
        self._model.set_replacement(self.replacement.text())
        QWidget.setTabOrder(self.box.field, self.replacement)

    def _stop_replacing(self) -> None:
        self.box.start()
        self._replacing.hide()
        self._model.set_replacement(None)

    def _replace(self) -> None:
        self._model.replace(self.results.currentIndex().row())
        self.step(1)

    def show_uses(self) -> None:
        with QSignalBlocker(self.box):
            self.box.field.clear()
        self.step(1)
        self.results.setFocus()
