"""The list of a word's other readings, which opens beside the word."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QFontMetrics, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QStyleOptionViewItem, QWidget

from inspector.viewmodels.common.table import Index
from inspector.viewmodels.review.other_readings import ABOUT, KEY, TEXT, OtherReadings
from inspector.views.common.theme import reading_font, scaled_font
from inspector.views.common.widgets import ElidedLabel, Table, ToneDelegate, column

_WIDEST_TEXT = 320  # pixels
_PADDING = 20


class _Delegate(ToneDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.column() == TEXT:
            option.font = reading_font()
            option.fontMetrics = QFontMetrics(option.font)


class _List(Table):
    def __init__(self, model: OtherReadings) -> None:
        super().__init__(model, self.tr("Other readings"))
        self._readings = model
        self.delegate = _Delegate(self)
        self.setItemDelegate(self.delegate)
        self.horizontalHeader().hide()
        self.horizontalHeader().setMinimumSectionSize(0)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(lambda index: model.take(index.row()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isdecimal():
            self._readings.take(int(event.text()) - 1)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._readings.take(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def fit(self) -> None:
        """Just large enough for all its rows."""
        count = self._readings.size()
        self.verticalHeader().setDefaultSectionSize(QFontMetrics(reading_font()).height() + 6)
        widths = [min(self.sizeHintForColumn(at) + _PADDING, _WIDEST_TEXT) for at in (KEY, TEXT)]
        widths.append(self.sizeHintForColumn(ABOUT) + _PADDING)
        for at, width in enumerate(widths):
            self.setColumnWidth(at, width)
        self.setMinimumWidth(sum(widths))
        self.setFixedHeight(count * self.verticalHeader().defaultSectionSize())
        self.setCurrentIndex(self._readings.index(0, TEXT))


class ReadingsPopup(QFrame):
    """`place_of` gives a word's rectangle on the screen."""

    def __init__(self, readings: OtherReadings, parent: QWidget, place_of: Callable[[int], QRect]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("boxed")
        self._readings = readings
        self._place_of = place_of
        self.title = ElidedLabel()
        self.title.setFont(scaled_font(1, bold=True))
        self.list = _List(readings)
        self.note = ElidedLabel("muted")
        self._layout = column(self.title, self.list, self.note, margins=(10, 8, 10, 8), spacing=6)
        self.setLayout(self._layout)
        readings.opened.connect(self._open)
        readings.closed.connect(self.hide)
        readings.modelReset.connect(self._refresh)

    def hideEvent(self, event: QHideEvent) -> None:
        self._readings.close()

    def _open(self) -> None:
        self._lay_out()
        self.show()
        self.list.setFocus()

    def _refresh(self) -> None:
        if self.isVisible():
            self._lay_out()

    def _lay_out(self) -> None:
        readings = self._readings
        if readings.word is None:
            return
        keys = self.tr("A number or Enter takes one. Esc closes.") if readings.size() else self.tr("There are none.")
        self.title.setText(readings.title)
        self.note.setText(readings.waiting or keys)
        self.list.fit()
        self.setMinimumWidth(max(self.title.sizeHint().width(), self.note.sizeHint().width()) + _PADDING + 4)
        self._layout.activate()
        self.resize(self.minimumSizeHint().expandedTo(self.minimumSize()))
        self.move(self._corner(self._place_of(readings.word)))

    def _corner(self, word: QRect) -> QPoint:
        """Under the word or, where the window ends too soon, above it. It keeps off the Details beside the text."""
        parent = self.parentWidget()
        assert parent
        room = parent.window().geometry()
        right = parent.mapToGlobal(parent.rect().topRight()).x()
        fits_below = word.bottom() + 4 + self.height() <= room.bottom()
        top = word.bottom() + 4 if fits_below else word.top() - 4 - self.height()
        return QPoint(max(min(word.left() - 10, right - self.width()), room.left()), max(top, room.top()))
