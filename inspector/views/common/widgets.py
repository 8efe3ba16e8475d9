"""Small widgets and layouts that every page uses."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QAbstractItemModel, QItemSelectionModel, QRect, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QBoxLayout,
    QCheckBox,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QTabWidget,
    QToolButton,
    QTreeView,
    QVBoxLayout,
    QWidget,
)

from inspector.viewmodels.common.fact_model import FactModel
from inspector.viewmodels.common.table import BAR_ROLE, TONE_ROLE, Index, plain_tip
from inspector.views.common.theme import THEME, colour, icon, reading_font, scaled_font

Part = QWidget | QLayout | None  # None is space that stretches
Margins = tuple[int, int, int, int]
_LEAST_WORTH_READING = 56  # pixels of a line that is cut short


def row(*parts: Part, margins: Margins = (0, 0, 0, 0), spacing: int = 8, stretch: Part = None) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, margins, spacing, stretch)


def column(*parts: Part, margins: Margins = (0, 0, 0, 0), spacing: int = 0, stretch: Part = None) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, margins, spacing, stretch)


def _fill(layout: QBoxLayout, parts: Sequence[Part], margins: Margins, spacing: int, stretch: Part) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is stretch))
        else:
            layout.addWidget(part, int(part is stretch))
    return layout


def panel(layout: QLayout, name: str = "") -> QWidget:
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


def splitter(name: str, orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Its name is the key under which the window remembers its sizes."""
    split = QSplitter(orientation)
    split.setObjectName(name)
    split.setHandleWidth(1)
    split.setChildrenCollapsible(False)
    for at, (widget, stretch) in enumerate(parts):
        split.addWidget(widget)
        split.setStretchFactor(at, stretch)
    return split


def label(text: str = "", tone: str = "", wrap: bool = False, size: float = 1, bold: bool = False) -> QLabel:
    """Always plain text: Qt would take the token `<s>` for HTML."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setProperty("tone", tone)
    if wrap:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        made.setMinimumWidth(40)  # a long path must not widen the window
    if size != 1 or bold:
        made.setFont(scaled_font(size, bold))
    return made


def without_mnemonics(text: str) -> str:
    """The user's text for a button or a menu, where Qt would take & for the mark of a shortcut."""
    return text.replace("&", "&&")


def set_tone(widget: QWidget, tone: str) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().polish(widget)


def button(text: str, clicked: Callable[[], object] | None = None, tip: str = "", style: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setToolTip(plain_tip(tip))
    if style:
        made.setProperty(style, True)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def check_box(text: str, toggled: Callable[[bool], object], tip: str = "", checked: bool = False) -> QCheckBox:
    made = QCheckBox(text)
    made.setChecked(checked)
    made.setToolTip(plain_tip(tip))
    made.toggled.connect(toggled)
    return made


def icon_button(name: str, title: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(name))
    made.setIconSize(QSize(18, 18))
    made.setToolTip(title)
    made.setAccessibleName(title)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def action_button(action: QAction) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setIconSize(QSize(18, 18))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


class Tabs(QTabWidget):
    """A click on a tab gives its page the focus, so that what is typed next is not lost."""

    def __init__(self) -> None:
        super().__init__()
        self.tabBarClicked.connect(self._focus_page, Qt.ConnectionType.QueuedConnection)

    def _focus_page(self) -> None:
        self.currentWidget().setFocus()


class ElidedLabel(QLabel):
    """One line that gives way when space is short, with the whole text in its tooltip."""

    def __init__(self, tone: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("tone", tone)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(plain_tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            area = self.contentsRect()
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width() + 1)
            if text != self.text() and area.width() < _LEAST_WORTH_READING:
                return
            painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
            painter.drawText(
                area, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute, text
            )


_BAR = QSize(84, 8)


class ToneDelegate(QStyledItemDelegate):
    """Colours a cell as its model's tone asks, and draws its bar if it has one."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if (probability := index.data(BAR_ROLE)) is not None:
            bar = QRect(option.rect.left() + 4, option.rect.center().y() - 3, _BAR.width() - 6, _BAR.height())
            painter.fillRect(bar, colour("line"))
            bar.setWidth(max(round(bar.width() * min(probability, 1)), 1))
            painter.fillRect(bar, colour("accent"))

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.data(BAR_ROLE) is not None:  # the room of an icon is kept free for it
            option.features |= QStyleOptionViewItem.ViewItemFeature.HasDecoration
            option.decorationSize = _BAR
        if tone := index.data(TONE_ROLE):
            ink = colour({"link": "accent", "heading": "text", "glyph": "text", "jump": "accent"}.get(tone, tone))
            option.palette.setColor(QPalette.ColorRole.Text, ink)
            option.font.setBold(tone == "heading")
            if tone in ("link", "glyph"):  # tokens and letters, whose marks must be told apart
                option.font.setPointSizeF(option.font.pointSizeF() * 1.25)


class Table(QTableView):
    """Rows of one height, which is what keeps a quarter of a million of them quick."""

    def __init__(self, model: QAbstractItemModel, name: str, widths: Sequence[int] = ()) -> None:
        super().__init__()
        self.setModel(model)
        self.setAccessibleName(name)
        self._text_scale = THEME.text_scale
        self.setFont(reading_font(1))
        self.setItemDelegate(ToneDelegate(self))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        header = self.horizontalHeader()
        header.setSelectionModel(QItemSelectionModel(model, header))  # or it walks every row to draw itself
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.set_widths(widths)
        THEME.changed.connect(self._take_text_size)

    def _take_text_size(self) -> None:
        self.setFont(reading_font(1))
        if self._text_scale != THEME.text_scale:
            growth = THEME.text_scale / self._text_scale
            self._text_scale = THEME.text_scale
            self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
            stretched = self.horizontalHeader().stretchLastSection()
            for at in range(self.model().columnCount() - stretched):
                self.setColumnWidth(at, round(self.columnWidth(at) * growth))

    def set_widths(self, widths: Sequence[int]) -> None:
        """In characters."""
        for at, width in enumerate(widths):
            self.setColumnWidth(at, width * self.fontMetrics().horizontalAdvance("0") + 20)

    def share_width(self, first: int = 0) -> None:
        """The columns from `first` on share what is left, but none is narrower than its title."""
        header = self.horizontalHeader()
        count = self.model().columnCount()
        room = self.window().width() * 2 // 3 if not self.isVisible() else self.viewport().width() - 12
        share = (room - sum(map(self.columnWidth, range(first)))) // max(count - first, 1)
        for at in range(first, count):
            titles = self.model().headerData(at, Qt.Orientation.Horizontal).split("\n")
            self.setColumnWidth(at, max(share, *(header.fontMetrics().horizontalAdvance(each) + 28 for each in titles)))

    def go_to_row(self, number: int) -> None:
        index = self.model().index(number, 0)
        self.setCurrentIndex(index)
        if not self.viewport().rect().contains(self.visualRect(index).center()):
            self.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtCenter)


class FactTree(QTreeView):
    """Labels and their values, under headings."""

    def __init__(self, model: FactModel, name: str, label_width: int = 20) -> None:
        super().__init__()
        self.setModel(model)
        self.setAccessibleName(name)
        self.setItemDelegate(ToneDelegate(self))
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(10)
        self.setViewportMargins(8, 2, 4, 0)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._label_width = label_width
        self._take_text_size()
        THEME.changed.connect(self._take_text_size)
        self._facts = model
        model.filled.connect(self._lay_out)
        self.clicked.connect(model.follow)

    def _take_text_size(self) -> None:
        self.setFont(reading_font(1))
        self._share_width()

    def _share_width(self) -> None:
        wanted = self._label_width * self.fontMetrics().horizontalAdvance("0")
        self.setColumnWidth(0, min(wanted, self.width() * 2 // 5))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def drawBranches(self, *_: object) -> None:
        """Everything is always open, so there is nothing to draw."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._facts.follow(self.currentIndex())
        elif event.matches(QKeySequence.StandardKey.Copy):
            QApplication.clipboard().setText(self.currentIndex().siblingAtColumn(1).data() or "")
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        self.expandAll()
        for at in range(self._facts.rowCount()):
            self.setFirstColumnSpanned(at, self.rootIndex(), True)
