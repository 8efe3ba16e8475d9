"""The Compare page: the open transcript beside a reference, another recogniser's output or its corrections."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QStackedWidget, QToolButton, QWidget

from inspector.backend.tasks.compare_file import Mode
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.compare import summary
from inspector.viewmodels.compare.state import Comparer
from inspector.views.common import dialogs
from inspector.views.common.reading_menu import ReadAsButton
from inspector.views.common.theme import icon
from inspector.views.common.widgets import button, check_box, column, icon_button, label, panel, row, splitter
from inspector.views.compare.aligned import AlignedView, Swatch
from inspector.views.compare.folders import FoldersView
from inspector.views.compare.strip import PairTimeline
from inspector.views.compare.summary import SummaryView
from inspector.views.compare.tables import BreakdownPane
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import CommandId

_WELCOME, _PAIR, _FOLDERS = range(3)


class ComparePage(QWidget):
    def __init__(self, comparer: Comparer, sound: RecordingState, player: Player, actions: Actions) -> None:
        super().__init__()
        self._comparer = comparer
        self._review = comparer.review
        self._sound = sound
        self._player = player
        self._modes: dict[Mode, tuple[str, str]] = {
            "reference": (self.tr("A reference…"), self.tr("A file with what was really said.")),
            "recogniser": (
                self.tr("Another recogniser…"),
                self.tr("Where the two disagree becomes a finding on the Review page."),
            ),
            "corrections": (self.tr("My corrections"), self.tr("All that you have changed so far.")),
            "checked": (self.tr("The segments I have checked"), self.tr("How good was the recogniser there?")),
        }
        self._two_folders = self.tr("Two folders…"), self.tr("Each recording against the reference of the same name.")
        self._stack = QStackedWidget()
        self.folders = FoldersView(self._comparer, self._choose_folders)
        self._stack.addWidget(self._welcome(actions))
        self._stack.addWidget(self._results())
        self._stack.addWidget(self.folders)
        self.setLayout(column(self._stack))
        self._comparer.changed.connect(self._show)
        for signal in (player.changed, sound.changed, self._comparer.moved):
            signal.connect(self._show_playing)
        stop = QShortcut(QKeySequence("Esc"), self, player.stop)
        stop.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self._show()

    def _welcome(self, actions: Actions) -> QWidget:
        title = label(self.tr("How good is this transcript?"), size=1.7, bold=True)
        self.hint = label("", "muted", True)
        for each in (title, self.hint):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.offers: dict[Mode, QPushButton] = {}
        grid = QGridLayout()
        grid.setContentsMargins(0, 6, 0, 0)
        grid.setSpacing(12)
        grid.setColumnStretch(1, 1)
        for at, (mode, (text, about)) in enumerate(self._modes.items()):
            self.offers[mode] = button(text, partial(self._choose, mode))
            grid.addWidget(self.offers[mode], at, 0)
            grid.addWidget(label(about, "muted"), at, 1)
        self.folders_offer = button(self._two_folders[0], self._choose_folders)
        grid.addWidget(self.folders_offer, len(self._modes), 0)
        grid.addWidget(label(self._two_folders[1], "muted"), len(self._modes), 1)
        self.sample_offer = button(self.tr("A random sample"), actions[CommandId.SAMPLE].trigger)
        grid.addWidget(self.sample_offer, len(self._modes) + 1, 0)
        about = self.tr("An error rate for a paper, with a 95% interval, without checking it all.")
        grid.addWidget(label(about, "muted"), len(self._modes) + 1, 1)
        self.opener = button(self.tr("Open a file…"), actions[CommandId.OPEN].trigger, style="primary")
        self.welcome_back = self._back_link()
        zone = QFrame()
        zone.setObjectName("dropzone")
        zone.setMinimumWidth(680)
        parts = title, self.hint, row(None, self.opener, self.welcome_back, None), grid
        zone.setLayout(column(*parts, margins=(44, 36, 44, 28), spacing=14))
        return panel(column(None, row(None, zone, None), None))

    def _results(self) -> QWidget:
        self.timeline = PairTimeline(self._comparer, self._sound)
        self.breakdown = BreakdownPane(self._comparer.breakdown, "compare")
        below = splitter("compare", Qt.Orientation.Horizontal, (self._texts(), 1), (self.breakdown, 0))
        below.setSizes([800, 480])
        return panel(column(self._bar(), self._summary(), self.timeline, below, stretch=below))

    def _bar(self) -> QWidget:
        comparer = self._comparer
        self.choices: dict[Mode, QToolButton] = {}
        for mode, (text, about) in self._modes.items():
            self.choices[mode] = choice = QToolButton()
            choice.setText(text)
            choice.setToolTip(about)
            choice.setCheckable(True)
            choice.clicked.connect(lambda _=False, mode=mode: self._choose(mode))
        self.punctuation = check_box(self.tr("Count punctuation"), comparer.set_keep_punctuation)
        self.closer = icon_button("close", self.tr("Stop comparing"), comparer.close)
        self.folders_choice = QToolButton()
        self.folders_choice.setText(self._two_folders[0])
        self.folders_choice.setToolTip(self._two_folders[1])
        self.folders_choice.clicked.connect(self._choose_folders)
        self.back = self._back_link()
        choices = row(*self.choices.values(), self.folders_choice, spacing=2)
        title = label(self.tr("Compare with"), "muted")
        parts = title, choices, self.back, None, self.punctuation, self.closer
        return panel(row(*parts, margins=(12, 5, 8, 5)), "header")

    def _back_link(self) -> QPushButton:
        return button(self.tr("Back to the folders"), partial(self._comparer.folders.set_in_view, True), style="link")

    def _summary(self) -> QWidget:
        review = self._review
        self.recast = button("", self._recast, style="link")
        self.read_as = ReadAsButton(self._comparer.reading_menu, self.tr("The other file's tiers, format and encoding"))
        self.zoom = [
            icon_button("zoom-out", self.tr("Zoom out"), partial(review.zoom, 0.5)),
            icon_button("zoom-in", self.tr("Zoom in"), partial(review.zoom, 2)),
            icon_button("zoom-all", self.tr("Show the whole recording"), review.viewport.show_all),
        ]
        self.summary = SummaryView(self.recast, column(row(None, self.read_as), None, row(None, *self.zoom, spacing=0)))
        return self.summary

    def _texts(self) -> QWidget:
        comparer = self._comparer
        self.aligned = AlignedView(comparer)
        self.previous = icon_button("previous", self.tr("Previous difference (Left)"), partial(comparer.step, -1))
        self.next = icon_button("next", self.tr("Next difference (Right)"), partial(comparer.step, 1))
        self.play = icon_button("play", self.tr("Play or stop (Space)"), comparer.play_or_stop)
        self.to_review = button(
            self.tr("Correct it"), comparer.review_wanted.emit, self.tr("Show it on the Review page (Enter)")
        )
        self.only = check_box(self.tr("Only lines that differ"), comparer.lines.set_only_differences)
        legend = (
            Swatch("other", self.tr("Other word")),
            Swatch("marks", self.tr("Tone, diacritics")),
            Swatch("alone", self.tr("Missing")),
        )
        buttons = row(self.previous, self.next, self.play, spacing=0)
        bar = panel(row(buttons, self.to_review, self.only, None, *legend, margins=(8, 3, 8, 3)), "bar")
        return panel(column(self.aligned, bar, stretch=self.aligned))

    def figure(self) -> QWidget:
        return self.aligned if self.aligned.isVisible() else self.folders

    def take_focus(self) -> None:
        first = self.offers["reference"] if self._review.file else self.opener
        (first, self.aligned, self.folders.files)[self._stack.currentIndex()].setFocus()

    def _choose_folders(self) -> None:
        def ask_for_output(references: Path) -> None:
            answer = partial(self._comparer.folders.compare, references)
            dialogs.ask_for_folder(self, self.tr("Now choose the folder of the recogniser's output"), answer)

        dialogs.ask_for_folder(self, self.tr("First choose the folder of references"), ask_for_output)

    def _choose(self, mode: Mode) -> None:
        self._show()  # a button stays as it was until there is a result
        if mode in ("corrections", "checked"):
            self._comparer.use(mode)
            return
        title = self.tr("Choose the reference") if mode == "reference" else self.tr("Choose the other output")
        folder = str(self._review.transcript.path.parent)
        dialogs.ask_for_files(
            self, title, folder, self.tr("All files (*)"), lambda paths: self._comparer.open_other(paths[0], mode)
        )

    def _recast(self) -> None:
        self._comparer.use("reference" if self._comparer.mode == "recogniser" else "recogniser")

    def _show(self) -> None:
        comparer = self._comparer
        has_file = bool(self._review.file)
        before = self._stack.currentIndex()
        shown = _FOLDERS if comparer.folders.in_view else _PAIR if summary.has_result(comparer) else _WELCOME
        self._stack.setCurrentIndex(shown)
        self.hint.setText(summary.hint(comparer))
        for offer in (*self.offers.values(), self.sample_offer):
            offer.setEnabled(has_file)
        self.opener.setVisible(not has_file)
        for link in (self.back, self.welcome_back):
            link.setVisible(bool(comparer.folders.scores))
        if shown != before and comparer.active:
            self.take_focus()
        if shown != _PAIR:
            return
        for mode, choice in self.choices.items():
            choice.setChecked(mode == comparer.mode)
        self.summary.fill(summary.summary(comparer))
        self.punctuation.setChecked(comparer.keep_punctuation)
        self.read_as.refresh()
        self.recast.setVisible(bool(comparer.other))
        is_reference = comparer.mode == "reference"
        self.recast.setText(
            self.tr("Treat it as another recogniser") if is_reference else self.tr("Treat it as a reference")
        )
        self._show_playing()

    def _show_playing(self) -> None:
        self.play.setIcon(icon("pause" if self._player.is_playing else "play"))
        self.play.setEnabled(bool(self._sound.recording))
        self.to_review.setEnabled(self._comparer.column is not None)
