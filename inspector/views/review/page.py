"""The Review page: the timeline above the transcript, its findings, details and search."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QBoxLayout, QComboBox, QStackedWidget, QTabWidget, QWidget

from inspector.backend.display import transcript_summary
from inspector.viewmodels.review.transcript_model import TranscriptModel
from inspector.viewmodels.session import Session
from inspector.views.common.theme import scaled_font
from inspector.views.common.widgets import ElidedLabel, action_button, column, label, panel, row, splitter
from inspector.views.review.correcting_bar import CorrectingBar
from inspector.views.review.details_pane import DetailsPane
from inspector.views.review.findings_pane import FindingsPane
from inspector.views.review.playback_bar import PlaybackBar
from inspector.views.review.search_pane import SearchPane
from inspector.views.review.speech_tiers import SpeechTiers
from inspector.views.review.transcript_view import TranscriptView
from inspector.views.review.welcome import Welcome
from inspector.views.shell.actions import Actions
from inspector.views.timeline.timeline import Timeline

_CONTEXT_MENU = (
    *("play_selection", "zoom_selection", ""),
    *("type", "insert", "split", "merge", "delete", "revert", "speaker", ""),
    *("to_vocabulary", "to_encode"),
)


def _separator(parent: QWidget) -> QAction:
    action = QAction(parent)
    action.setSeparator(True)
    return action


class ReviewPage(QStackedWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._review = review = session.review
        self.welcome = Welcome(session, actions)
        self.timeline = Timeline(session)
        self.transcript = TranscriptView(TranscriptModel(review, session.player), session.text_input, actions.keymap)
        self.correcting = CorrectingBar(session, actions, self.transcript.field)
        self.details = DetailsPane(review, actions)
        self.search = SearchPane(session.search)
        self.playback = PlaybackBar(session, actions)
        self.findings = FindingsPane(session, actions)
        self._queue = session.findings
        self.side = QTabWidget()
        self.side.addTab(self.findings, self.tr("Findings"))
        self.side.addTab(self.details, self.tr("Details"))
        self.side.addTab(self.search, self.tr("Search"))
        self._no_speech = label(
            self.tr("There is no text. Select a stretch of the recording and type what was said."), "muted"
        )
        self._no_speech.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._text = QStackedWidget()
        for each in (self.transcript, self._no_speech):
            self._text.addWidget(each)
        text = panel(column(self._text, self.correcting, stretch=self._text), "pane")
        below = splitter("review-below", Qt.Orientation.Horizontal, (text, 3), (panel(column(self.side), "pane"), 2))
        below.setSizes([600, 400])
        self._split = splitter("review", Qt.Orientation.Vertical, (self.timeline, 0), (below, 1))
        self.addWidget(self.welcome)
        self.addWidget(panel(column(self._title_bar(session, actions), self._split, stretch=self._split), "pane"))
        for view in (self.timeline.lanes, self.transcript):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            view.addActions([actions[name] if name else _separator(view) for name in _CONTEXT_MENU])
        actions.take_plain_keys(self.timeline.lanes, self.transcript)
        for source in (self.timeline.lanes, self.findings.queue):
            source.typed.connect(self.transcript.type_from)
        self.timeline.lanes.edge_dragged.connect(session.editor.move_edge)
        review.edited.connect(self._show_contents)
        session.sound.changed.connect(self._show_contents)
        review.opened.connect(self._show_file)
        review.picked.connect(lambda: self.side.setCurrentWidget(self.details))
        review.lanes_changed.connect(lambda: self.recordings.setCurrentIndex(review.lanes.recording))
        self.timeline.height_wanted.connect(self._fit_timeline, Qt.ConnectionType.QueuedConnection)
        session.links.uses_listed.connect(self._show_uses)
        session.findings.changed.connect(self._count_findings)
        session.findings.visited.connect(lambda: self.side.setCurrentWidget(self.findings))

    def _title_bar(self, session: Session, actions: Actions) -> QBoxLayout:
        self.name = ElidedLabel()
        self.contents = ElidedLabel("muted")
        self.tokenizer = ElidedLabel("muted")
        self.name.setFont(scaled_font(1.1, bold=True))
        self.recordings = QComboBox()
        self.recordings.setAccessibleName(self.tr("Recording"))
        self.recordings.setToolTip(self.tr("The recording that the timeline shows"))
        self.recordings.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.recordings.setMaxVisibleItems(16)
        self.recordings.setMaximumWidth(280)
        self.recordings.activated.connect(self._review.choose_recording)
        self.tiers = SpeechTiers(session)
        about = column(row(self.name, self.contents, None, spacing=12), self.tokenizer)
        zooms = [action_button(actions[f"zoom_{name}"]) for name in ("out", "in", "selection", "all")]
        return row(
            about,
            self.tiers,
            self.recordings,
            self.playback,
            row(*zooms, spacing=0),
            margins=(12, 6, 8, 4),
            stretch=about,
        )

    def handlers(self) -> dict[str, Callable[[], object]]:
        own = {"replace": self.start_replacing, "next_pane": self.next_pane}
        return own | self.correcting.handlers() | self.playback.handlers() | self.findings.handlers()

    def figure(self) -> QWidget:
        return self.timeline

    def take_focus(self) -> None:
        (self.timeline.lanes if self._review.file else self.welcome.opener).setFocus()

    def start_search(self) -> None:
        self.side.setCurrentWidget(self.search)
        self.search.box.start()

    def start_replacing(self) -> None:
        self.start_search()
        self.search.start_replacing()

    def next_pane(self) -> None:
        panes = [self.timeline.lanes, self.transcript, self.side]
        focus = QApplication.focusWidget()
        at = next((at for at, pane in enumerate(panes) if focus and (pane is focus or pane.isAncestorOf(focus))), -1)
        panes[(at + 1) % len(panes)].setFocus(Qt.FocusReason.TabFocusReason)

    def _show_contents(self) -> None:
        if not self._review.file:
            return
        transcript = self._review.transcript
        self.contents.setText(transcript_summary.contents(transcript, self._review.viewport.high))
        self._text.setCurrentWidget(self.transcript if len(transcript.segments) else self._no_speech)

    def _count_findings(self) -> None:
        count = self._queue.size()
        self.side.setTabText(0, self.tr("Findings ({:,})").format(count) if count else self.tr("Findings"))

    def _show_uses(self) -> None:
        self.side.setCurrentWidget(self.search)
        self.search.show_uses()

    def _show_file(self) -> None:
        self.setCurrentIndex(bool(self._review.file))
        if self._review.file:
            transcript = self._review.transcript
            self.name.setText(transcript.path.name)
            self.tokenizer.setText(transcript_summary.tokenizer_line(transcript))
            self.recordings.clear()
            self.recordings.addItems(transcript.recordings)
            self.recordings.setVisible(len(transcript.recordings) > 1)
            self._show_contents()
        if self.isVisible():
            self.take_focus()

    def _fit_timeline(self) -> None:
        """As tall as its lanes, up to a little over half of the page."""
        total = max(self._split.height(), self.height() - 50)
        height = min(self.timeline.sizeHint().height(), total * 3 // 5)
        self._split.setSizes([height, self._split.height() - height - 1])
