"""The Compare page: the open transcript beside a reference, another recogniser's output or its corrections."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QStackedWidget, QToolButton, QWidget

from inspector.backend.analysis.scoring.beside import Mode
from inspector.viewmodels import compare_summary
from inspector.viewmodels.session import Session
from inspector.viewmodels.table import plain_tip
from inspector.views import dialogs
from inspector.views.actions import Actions
from inspector.views.compare.aligned import AlignedView, Swatch
from inspector.views.compare.strip import PairTimeline
from inspector.views.compare.tables import Breakdown
from inspector.views.theme import icon
from inspector.views.widgets import ElidedLabel, button, check_box, column, icon_button, label, panel, row, splitter


class ComparePage(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._comparer = session, session.comparer
        self._modes: dict[Mode, tuple[str, str]] = {
            "reference": (self.tr("A reference…"), self.tr("A file with what was really said.")),
            "recogniser": (
                self.tr("Another recogniser…"),
                self.tr("Where the two disagree becomes a finding on the Review page."),
            ),
            "corrections": (self.tr("My corrections"), self.tr("All that you have changed so far.")),
            "checked": (self.tr("The segments I have checked"), self.tr("How good was the recogniser there?")),
        }
        self._stack = QStackedWidget()
        self._stack.addWidget(self._welcome(actions))
        self._stack.addWidget(self._results())
        self.setLayout(column(self._stack))
        self._comparer.changed.connect(self._show)
        self._comparer.encoding_wanted.connect(session.encoding_wanted)
        for signal in (session.player.changed, session.sound.changed, self._comparer.moved):
            signal.connect(self._show_playing)
        stop = QShortcut(QKeySequence("Esc"), self, session.player.stop)
        stop.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self._show()

    def _welcome(self, actions: Actions) -> QWidget:
        title, self.hint = label(self.tr("How good is this transcript?"), size=1.7, bold=True), label("", "muted", True)
        for each in (title, self.hint):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.offers, grid = dict[Mode, QPushButton](), QGridLayout()
        grid.setContentsMargins(0, 6, 0, 0)
        grid.setSpacing(12)
        grid.setColumnStretch(1, 1)
        for at, (mode, (text, about)) in enumerate(self._modes.items()):
            self.offers[mode] = button(text, partial(self._choose, mode))
            grid.addWidget(self.offers[mode], at, 0)
            grid.addWidget(label(about, "muted"), at, 1)
        self._offers = panel(grid)
        self.opener = button(self.tr("Open a file…"), actions["open"].trigger, style="primary")
        zone = QFrame()
        zone.setObjectName("dropzone")
        zone.setMinimumWidth(680)
        parts = title, self.hint, self._offers, row(None, self.opener, None)
        zone.setLayout(column(*parts, margins=(44, 36, 44, 28), spacing=14))
        return panel(column(None, row(None, zone, None), None))

    def _results(self) -> QWidget:
        self.timeline, self.breakdown = PairTimeline(self._session), Breakdown(self._comparer)
        below = splitter("compare", Qt.Orientation.Horizontal, (self._texts(), 1), (self.breakdown, 0))
        below.setSizes([800, 480])
        return panel(column(self._bar(), self._summary(), self.timeline, below, stretch=below))

    def _bar(self) -> QWidget:
        comparer, self.choices = self._comparer, dict[Mode, QToolButton]()
        for mode, (text, about) in self._modes.items():
            self.choices[mode] = choice = QToolButton()
            choice.setText(text)
            choice.setToolTip(about)
            choice.setCheckable(True)
            choice.clicked.connect(lambda _=False, mode=mode: self._choose(mode))
        self.punctuation = check_box(self.tr("Count punctuation"), comparer.set_keep_punctuation)
        self.closer = icon_button("close", self.tr("Stop comparing"), comparer.close)
        choices = row(*self.choices.values(), spacing=2)
        parts = label(self.tr("Compare with"), "muted"), choices, None, self.punctuation, self.closer
        return panel(row(*parts, margins=(12, 5, 8, 5)), "header")

    def _summary(self) -> QWidget:
        self.figures = [(label(size=1.9, bold=True), label(tone="muted")) for _ in range(2)]
        self.heading, self.counts, self.byte_cuts = ElidedLabel(), ElidedLabel("muted"), ElidedLabel("muted")
        self.warning = ElidedLabel("warning")
        self.recast = button("", self._recast, style="link")
        lines = column(
            None, row(self.heading, self.recast, None), self.counts, self.byte_cuts, self.warning, None, spacing=1
        )
        figures = (column(None, *each, None) for each in self.figures)
        return panel(row(*figures, lines, margins=(12, 6, 12, 6), spacing=28, stretch=lines), "pane")

    def _texts(self) -> QWidget:
        comparer = self._comparer
        self.aligned = AlignedView(comparer)
        self.previous = icon_button("previous", self.tr("Previous difference (Left)"), partial(comparer.step, -1))
        self.next = icon_button("next", self.tr("Next difference (Right)"), partial(comparer.step, 1))
        self.play = icon_button("play", self.tr("Play or stop (Space)"), comparer.play_or_stop)
        self.to_review = button(
            self.tr("Correct it"), comparer.review_wanted.emit, self.tr("Show it on the Review page (Enter)"), "link"
        )
        self.only = check_box(self.tr("Only lines that differ"), comparer.lines.set_only_differences)
        legend = (
            Swatch("other", self.tr("Other word")),
            Swatch("marks", self.tr("Marks only")),
            Swatch("alone", self.tr("Missing")),
        )
        buttons = row(self.previous, self.next, self.play, spacing=0)
        bar = panel(row(buttons, self.to_review, self.only, None, *legend, margins=(8, 3, 8, 3)), "bar")
        return panel(column(self.aligned, bar, stretch=self.aligned))

    def take_focus(self) -> None:
        if self._stack.currentIndex():
            self.aligned.setFocus()
        else:
            (self.offers["reference"] if self._session.review.file else self.opener).setFocus()

    def _choose(self, mode: Mode) -> None:
        self._show()  # a button stays as it was until there is a result
        if mode in ("corrections", "checked"):
            self._comparer.use(mode)
            return
        title = self.tr("Choose the reference") if mode == "reference" else self.tr("Choose the other output")
        folder = str(self._session.review.transcript.path.parent)
        dialogs.ask_for_files(
            self, title, folder, self.tr("All files (*)"), lambda paths: self._comparer.open_other(paths[0], mode)
        )

    def _recast(self) -> None:
        self._comparer.use("reference" if self._comparer.mode == "recogniser" else "recogniser")

    def _show(self) -> None:
        comparer, has_file = self._comparer, bool(self._session.review.file)
        had_result, has_result = bool(self._stack.currentIndex()), compare_summary.has_result(comparer)
        self._stack.setCurrentIndex(has_result)
        self.hint.setText(compare_summary.hint(comparer))
        self._offers.setVisible(has_file)
        self.opener.setVisible(not has_file)
        if has_result != had_result and comparer.active:
            self.take_focus()
        if not has_result:
            return
        for mode, choice in self.choices.items():
            choice.setChecked(mode == comparer.mode)
        found = compare_summary.summary(comparer)
        for (figure, title), (value, name) in zip(self.figures, found.figures, strict=True):
            figure.setText(value)
            title.setText(name)
        self.heading.setText(found.heading)
        self.counts.setText(found.counts)
        self.byte_cuts.setText(found.byte_cuts)
        self.warning.setText(" ".join(found.warnings))
        self.warning.setToolTip(plain_tip("\n".join(found.warnings)))
        self.warning.setVisible(bool(found.warnings))
        self.recast.setVisible(bool(comparer.other))
        is_reference = comparer.mode == "reference"
        self.recast.setText(self.tr("It is another recogniser") if is_reference else self.tr("It is a reference"))
        self._show_playing()

    def _show_playing(self) -> None:
        self.play.setIcon(icon("pause" if self._session.player.is_playing else "play"))
        self.play.setEnabled(bool(self._session.sound.recording))
        self.to_review.setEnabled(self._comparer.column is not None)
