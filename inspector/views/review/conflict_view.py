"""Conflicts in the Findings pane: a line that counts them, and the two sides of the current one."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea

from inspector.backend.display.conflict_sides import Side
from inspector.backend.text.characters import is_right_to_left
from inspector.viewmodels.merging.conflicts import Conflicts
from inspector.views.common.theme import THEME, icon, reading_font
from inspector.views.common.widgets import ElidedLabel, button, column, label, panel, row


class ConflictsLine(QFrame):
    """The top row of the queue, while there are conflicts and none is on show."""

    def __init__(self, conflicts: Conflicts) -> None:
        super().__init__()
        self.setObjectName("heading-bar")
        self._conflicts = conflicts
        self._sign = QLabel()
        self.count = label(bold=True)
        self.begin = button(self.tr("Settle now"), conflicts.begin, style="link")
        self.begin.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(row(self._sign, self.count, None, self.begin, margins=(12, 2, 6, 2)))
        for signal in (conflicts.changed, THEME.changed):
            signal.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self._sign.setPixmap(icon("warning", "warning").pixmap(16, 16))
        self.count.setText(self._conflicts.summary)
        self.setVisible(bool(self._conflicts.items) and not self._conflicts.current)


class ConflictView(QScrollArea):
    """My side above theirs, each with the words that differ marked."""

    def __init__(self, conflicts: Conflicts) -> None:
        super().__init__()
        self._conflicts = conflicts
        self.setAccessibleName(self.tr("The conflict"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.subject = ElidedLabel("muted")
        self.origin = ElidedLabel("muted")
        self.mine = label(wrap=True)
        self.theirs = label(wrap=True)
        for side in (self.mine, self.theirs):
            side.setTextFormat(Qt.TextFormat.RichText)
        mine = column(row(label(self.tr("Mine"), bold=True), self.subject, stretch=self.subject), self.mine)
        theirs = column(row(label(self.tr("Theirs"), bold=True), self.origin, stretch=self.origin), self.theirs)
        self._sides = panel(column(mine, theirs, None, margins=(12, 8, 12, 4), spacing=8), "pane")
        self.setWidget(self._sides)
        for signal in (conflicts.changed, THEME.changed):
            signal.connect(self._follow)

    def _follow(self) -> None:
        conflicts = self._conflicts
        if not conflicts.current:
            self.setMinimumHeight(0)
            return
        self.subject.setText(conflicts.subject)
        self.origin.setText(conflicts.their_origin)
        mine, theirs = conflicts.sides
        self._show(self.mine, mine, THEME.colours.selected)
        self._show(self.theirs, theirs, THEME.colours.added_fill)
        self._make_room()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._make_room()

    def _make_room(self) -> None:
        """In a small window the timeline gives way, so that no side is chosen with the other out of sight."""
        if self._conflicts.current:
            needed = max(self._sides.heightForWidth(self.width()), 0)  # Qt gives -1 until the text is laid out
            self.setMinimumHeight(min(needed, self.window().height() // 4))

    def _show(self, view: QLabel, side: Side, fill: str) -> None:
        view.setFont(reading_font())
        nothing = f'<i style="color: {THEME.colours.muted}">{escape(self.tr("nothing"))}</i>'
        view.setText(_as_html(side, fill) if side.text else nothing)


def _as_html(side: Side, fill: str) -> str:
    """The marks are bold too, for those who cannot tell the colours apart."""
    parts = []
    done = 0
    for start, end in side.marked:
        parts.append(escape(side.text[done:start]))
        parts.append(f'<b style="background-color: {fill}">{escape(side.text[start:end])}</b>')
        done = end
    parts.append(escape(side.text[done:]))
    direction = "rtl" if is_right_to_left(side.text) else "ltr"
    return f'<div dir="{direction}" style="white-space: pre-wrap">{"".join(parts)}</div>'
