"""The queue of findings, and the commands that work through it."""

from functools import partial

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from inspector.backend.analysis.findings.labels import isolated, title_of
from inspector.backend.display.transcript_summary import without_findings
from inspector.viewmodels.common.table import Index
from inspector.viewmodels.findings.queue import FindingsModel
from inspector.viewmodels.findings.walk import Walk
from inspector.viewmodels.review.state import ReviewState
from inspector.views.common.theme import THEME, colour, icon
from inspector.views.common.widgets import ElidedLabel, Table, button, column, icon_button, label, row
from inspector.views.review.conflict_view import ConflictsLine, ConflictView
from inspector.views.review.keys import is_typing
from inspector.views.review.plan_bar import PlanBar
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import CommandId
from inspector.views.timeline.findings import INKS

_INDENT = 36
_MARGIN = 12
_PADDING = 4
_MOST_WRAPPED = 50  # rows: there may be many thousands, and measuring all would be slow
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute
_WRAPPED = int(_LEFT | Qt.TextFlag.TextWordWrap)


class _Delegate(QStyledItemDelegate):
    """The kind and place above the evidence. Far down a long list, only the current row has more than a line of it."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model = index.model()
        metrics = option.fontMetrics
        assert isinstance(model, FindingsModel)
        finding = model.items[index.row()]
        area = option.rect.adjusted(_INDENT, _PADDING, -_MARGIN, 0)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, colour("related"))
            painter.fillRect(option.rect.left(), option.rect.top(), 3, option.rect.height(), colour("accent"))
        mark = QRect(option.rect.left() + _MARGIN, area.top() + (metrics.height() - 16) // 2, 16, 16)
        icon(f"severity-{finding.severity}", INKS[finding.severity]).paint(painter, mark)
        painter.setFont(option.font)
        painter.setPen(colour("text" if index.row() == model.row else "muted"))
        reason = isolated(finding.reason)
        if index.row() >= _MOST_WRAPPED and index.row() != model.row:
            reason = metrics.elidedText(reason, Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area.adjusted(0, metrics.height() + 1, 0, 0), _WRAPPED, reason)
        painter.setPen(colour("muted"))
        place = metrics.elidedText(model.place(finding), Qt.TextElideMode.ElideLeft, area.width() // 2)
        painter.drawText(area, Qt.AlignmentFlag.AlignRight, place)
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold if finding.severity == "high" else QFont.Weight.Normal)
        painter.setFont(bold)
        painter.setPen(colour("text"))
        room = area.width() - metrics.horizontalAdvance(place) - _MARGIN
        painter.drawText(
            area, _LEFT, painter.fontMetrics().elidedText(title_of(finding), Qt.TextElideMode.ElideRight, room)
        )
        painter.restore()


class FindingList(Table):
    """The findings, one to a row."""

    typed = Signal(object)  # the event, for the transcript to start typing with

    def __init__(self, model: FindingsModel) -> None:
        super().__init__(model, "")
        self.setAccessibleName(self.tr("Findings"))
        self.setItemDelegate(_Delegate(self))
        self.setVerticalScrollMode(Table.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAutoScroll(False)
        self.horizontalHeader().hide()
        self._model = model
        self._tall = -1
        self._scrolled = 0
        self._measure()
        THEME.changed.connect(self._measure)
        self.clicked.connect(lambda index: model.go_to(index.row()))
        model.modelAboutToBeReset.connect(self._remember_place)
        model.modelReset.connect(self._keep_place)
        model.current_changed.connect(self._show_current)
        model.visited.connect(lambda: self.scrollTo(model.index(model.row, 0)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._model.go_to(max(before, 0))
        elif self._model.row < 0 and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._model.step(1 if event.key() == Qt.Key.Key_Down else -1)
        elif not event.text():  # searching by letter would unpack every row
            super().keyPressEvent(event)
            if self.currentIndex().row() != before:
                self._model.go_to(self.currentIndex().row())
        elif is_typing(event) and self._model.current:
            self.typed.emit(event)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_rows()

    def _measure(self) -> None:
        self._usual = 2 * self.fontMetrics().height() + 2 * _PADDING + 2
        self.verticalHeader().setDefaultSectionSize(self._usual)
        self._fit_rows()

    def _remember_place(self) -> None:
        self._scrolled = self.verticalScrollBar().value()
        self.setRowHeight(self._tall, self._usual)

    def _keep_place(self) -> None:
        self._fit_rows()
        self.verticalScrollBar().setValue(self._scrolled)

    def _show_current(self) -> None:
        self.clearSelection()
        self.setCurrentIndex(self._model.index(self._model.row, 0))
        self._fit_current()

    def _fit_rows(self) -> None:
        for at in range(min(self._model.size(), _MOST_WRAPPED)):
            self._fit_row(at)
        self._fit_current()

    def _fit_current(self) -> None:
        if self._tall != self._model.row and self._tall >= _MOST_WRAPPED:
            self.setRowHeight(self._tall, self._usual)
        self._tall = self._model.row
        if self._model.current:
            self._fit_row(self._tall)
        self.updateGeometries()

    def _fit_row(self, at: int) -> None:
        room = QRect(0, 0, self.viewport().width() - _INDENT - _MARGIN, 1000)
        metrics = self.fontMetrics()
        needed = metrics.boundingRect(room, _WRAPPED, isolated(self._model.items[at].reason)).height()
        self.setRowHeight(at, self._usual + max(needed - metrics.height(), 0))


class FindingsPane(QWidget):
    """The list of findings, with the buttons that act on the current one."""

    def __init__(self, model: FindingsModel, walk: Walk, review: ReviewState, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._model = model
        self._walk = walk
        self._review = review
        self.plan_bar = PlanBar(model, walk.planner, actions)
        self.conflicts_line = ConflictsLine(walk.conflicts)
        self.conflict = ConflictView(walk.conflicts)
        self.queue = FindingList(model)
        self.summary = ElidedLabel("muted")
        self._empty = label(tone="muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.setMargin(24)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.queue)
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self.conflict)
        self.keep_mine = button(self.tr("Keep mine"), walk.conflicts.keep_mine)
        self.keep_theirs = button(self.tr("Keep theirs"), walk.conflicts.keep_theirs)
        self.later = button(self.tr("Later"), walk.conflicts.leave, self.tr("Back to the findings"), style="link")
        self.fix = button("", model.fix, style="primary")
        self.propose = button(self.tr("Propose…"), actions[CommandId.PROPOSE].trigger)
        self.dismiss = button(self.tr("Dismiss"), walk.dismiss)
        self.stop = button(self.tr("Stop"), model.pieces.end, self.tr("Leave the other pieces as they are"))
        self.listen = button(self.tr("Listen for speech"), model.checker.listen, style="link")
        self.previous = icon_button("previous", self.tr("Previous finding"), partial(walk.step, -1))
        self.next = icon_button("next", self.tr("Next finding"), partial(walk.step, 1))
        self.settings = icon_button(
            "settings", self.tr("What to look for"), actions[CommandId.FINDING_SETTINGS].trigger
        )
        bar = QFrame()
        bar.setObjectName("bar")
        bar.setLayout(
            row(
                row(self.previous, self.next, spacing=0),
                self.summary,
                self.listen,
                self.fix,
                self.propose,
                self.dismiss,
                self.stop,
                self.keep_mine,
                self.keep_theirs,
                self.later,
                self.settings,
                margins=(6, 2, 6, 2),
                spacing=6,
                stretch=self.summary,
            )
        )
        for each in (
            self.fix,
            self.propose,
            self.dismiss,
            self.stop,
            self.keep_mine,
            self.keep_theirs,
            self.later,
            self.previous,
            self.next,
        ):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(column(self.plan_bar, self.conflicts_line, self._stack, bar, stretch=self._stack))
        for signal in (walk.changed, review.opened):
            signal.connect(self._follow)
        model.hearing.advanced.connect(self._show_fix)
        actions.keymap.changed.connect(self._follow)
        self._follow()

    def _show_fix(self) -> None:
        name = "" if self._model.pieces.spans else self._model.fix_name
        self.fix.setText(name)
        self.fix.setVisible(bool(name))
        finding = self._model.current
        self.propose.setVisible(bool(name and finding and finding.kind == "no_text"))

    def _follow(self) -> None:
        model = self._model
        checker = self._model.checker
        self.summary.setText(self._walk.summary)
        self._show_fix()
        self.dismiss.setVisible(model.row >= 0 and not model.pieces.spans)
        self.stop.setVisible(bool(model.pieces.spans))
        at_conflict = self._walk.conflicts.current is not None
        self.listen.setVisible(checker.could_listen and model.row < 0 and not at_conflict)
        for choice in (self.keep_mine, self.keep_theirs, self.later):
            choice.setVisible(at_conflict)
        for widget in (self.plan_bar, self.settings):
            widget.setVisible(not at_conflict)
        for control, command in (
            (self.fix, CommandId.FIX_FINDING),
            (self.propose, CommandId.PROPOSE),
            (self.dismiss, CommandId.DISMISS_FINDING),
            (self.keep_mine, CommandId.KEEP_MINE),
            (self.keep_theirs, CommandId.KEEP_THEIRS),
            (self.next, CommandId.NEXT_FINDING),
            (self.previous, CommandId.PREVIOUS_FINDING),
        ):
            control.setToolTip(self._actions[command].toolTip())
        for control in (self.previous, self.next):
            control.setEnabled(self._walk.can_step)
        is_busy = checker.is_listening or (checker.is_checking and not checker.rows_hold and not self._empty.text())
        self._empty.setText("" if is_busy or not self._review.file else without_findings(self._review.transcript))
        findings = self.queue if model.size() else self._empty
        self._stack.setCurrentWidget(self.conflict if at_conflict else findings)
        # Tab would get no further than a list that is out of sight.
        self.setFocusProxy(self.queue if self._stack.currentWidget() is self.queue else None)  # type: ignore[arg-type]
