"""The Review page: the timeline above the transcript, and beside them the findings, details and search."""

from itertools import pairwise

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QTabWidget, QWidget

from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.audio.video import VideoState
from inspector.viewmodels.findings.queue import FindingsModel
from inspector.viewmodels.findings.walk import Walk
from inspector.viewmodels.opener import Opener
from inspector.viewmodels.replacing.proposals import ProposalModel
from inspector.viewmodels.review.arrangement import Arrangement
from inspector.viewmodels.review.completer import Completer
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.heat_map import HeatMapPicture
from inspector.viewmodels.review.letters import Letters
from inspector.viewmodels.review.other_readings import OtherReadings
from inspector.viewmodels.review.search_model import SearchModel
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput
from inspector.viewmodels.review.transcript_model import TranscriptModel
from inspector.viewmodels.router import FileRouter
from inspector.viewmodels.sample.sampler import Sampler
from inspector.viewmodels.tokenizers.choice import TokenizerChoice
from inspector.views.common import dialogs
from inspector.views.common.widgets import column, label, panel, splitter
from inspector.views.replacing.elsewhere_pane import ElsewherePane
from inspector.views.review.completion_hint import CompletionHint
from inspector.views.review.correcting_bar import CorrectingBar
from inspector.views.review.details_pane import DetailsPane
from inspector.views.review.file_pane import FilePane
from inspector.views.review.findings_pane import FindingsPane
from inspector.views.review.letter_palette import LetterPalette
from inspector.views.review.playback_bar import PlaybackBar
from inspector.views.review.readings_popup import ReadingsPopup
from inspector.views.review.sample_pane import SamplePane
from inspector.views.review.search_pane import SearchPane
from inspector.views.review.tool_bar import ToolBar
from inspector.views.review.transcript_view import TranscriptView
from inspector.views.review.video_pane import VideoPane
from inspector.views.review.welcome import Welcome
from inspector.views.shell.actions import Actions
from inspector.views.shell.command import SEPARATOR
from inspector.views.shell.command_ids import CommandId
from inspector.views.timeline.lanes_form import LanesForm
from inspector.views.timeline.timeline import Timeline

_CONTEXT_MENU = (
    CommandId.PLAY_SELECTION,
    CommandId.ZOOM_SELECTION,
    SEPARATOR,
    CommandId.TYPE,
    CommandId.OTHER_READINGS,
    CommandId.PROPOSE,
    CommandId.TIME_SELECTION,
    CommandId.INSERT,
    CommandId.SPLIT,
    CommandId.MERGE,
    CommandId.DELETE,
    CommandId.REVERT,
    CommandId.SPEAKER,
    SEPARATOR,
    CommandId.TO_VOCABULARY,
    CommandId.TO_ENCODE,
)
_LEAST_FOR_TEXT = 150  # pixels that the timeline leaves, unless the user drags it further
_SIDE_WIDTH = 450


def _separator(parent: QWidget) -> QAction:
    action = QAction(parent)
    action.setSeparator(True)
    return action


class ReviewPage(QStackedWidget):
    """A welcome while nothing is open, and otherwise the transcript with all that is needed to correct it."""

    # What the commands in `shell.menus` reach for.
    correcting: CorrectingBar
    playback: PlaybackBar
    search: SearchPane

    def __init__(
        self,
        actions: Actions,
        *,
        review: ReviewState,
        sound: RecordingState,
        heat_map: HeatMapPicture,
        video: VideoState,
        player: Player,
        editor: Editor,
        text_input: TextInput,
        letters: Letters,
        completer: Completer,
        other_readings: OtherReadings,
        findings: FindingsModel,
        walk: Walk,
        search: SearchModel,
        offer: ProposalModel,
        sampler: Sampler,
        arrangement: Arrangement,
        tokenizer_choice: TokenizerChoice,
        opener: Opener,
        router: FileRouter,
    ) -> None:
        super().__init__()
        self._review = review
        self._arrangement = arrangement
        self._sampler = sampler
        self._queue = findings
        self._conflicts = walk.conflicts
        self.welcome = Welcome(router, actions)
        self.timeline = Timeline(review, sound, player, findings, heat_map, arrangement)
        self.transcript = TranscriptView(TranscriptModel(review, player), text_input, actions.keymap)
        self.hint = CompletionHint(completer, self.transcript.field, actions.keymap)
        self.readings = ReadingsPopup(other_readings, self.transcript, self.transcript.place_of_word)
        palette = LetterPalette(letters, text_input, self.transcript.field)
        self.correcting = CorrectingBar(review, editor, text_input, palette, actions)
        self.details = DetailsPane(review, actions)
        self.search = SearchPane(search)
        self.playback = PlaybackBar(sound, player, actions)
        self.findings = FindingsPane(findings, walk, review, actions)
        self.sample = SamplePane(sampler, actions)
        self.file = FilePane(review, sound, opener, tokenizer_choice, actions)
        self.tools = ToolBar(review, arrangement, self.playback, actions)  # the header shows it
        self.side = QTabWidget()
        self.side.addTab(self.findings, self.tr("Findings"))
        self.side.addTab(self.details, self.tr("Details"))
        self.side.addTab(self.search, self.tr("Search"))
        self.side.addTab(self.sample, self.tr("Sample"))
        self.side.addTab(self.file, self.tr("File"))
        self.elsewhere = ElsewherePane(offer, self.side)
        self.correcting.add_link(self.elsewhere.link)
        self._no_speech = label(
            self.tr("There is no text. Select a stretch of the recording and type what was said."), "muted"
        )
        self._no_speech.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._text = QStackedWidget()
        for each in (self.transcript, self._no_speech):
            self._text.addWidget(each)
        text = panel(column(self._text, self.correcting, stretch=self._text), "pane")
        self._split = splitter("review", Qt.Orientation.Vertical, (self.timeline, 0), (text, 1))
        self.video = VideoPane(video)
        side = panel(column(self.side), "pane")
        self._aside = splitter("review-aside", Qt.Orientation.Vertical, (self.video, 0), (side, 1))
        self._workspace = splitter("review-across", Qt.Orientation.Horizontal, (self._split, 1), (self._aside, 0))
        self._workspace.setSizes([_SIDE_WIDTH, _SIDE_WIDTH])
        self.addWidget(self.welcome)
        self.addWidget(self._workspace)
        for view in (self.timeline.lanes, self.transcript):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            view.addActions([actions[command] if command else _separator(view) for command in _CONTEXT_MENU])
        actions.take_plain_keys(self.timeline.lanes, self.transcript)
        for source in (self.timeline.lanes, self.findings.queue):
            source.typed.connect(self.transcript.type_from)
        self.timeline.lanes.edge_dragged.connect(editor.move_edge)
        review.edited.connect(self._show_contents)
        review.opened.connect(self._show_file)
        review.picked.connect(self._show_details)
        self._split.splitterMoved.connect(self.timeline.keep_heights)
        self.timeline.form_wanted.connect(self.adjust_lanes)
        self.timeline.height_wanted.connect(self._fit_timeline, Qt.ConnectionType.QueuedConnection)
        for signal in (findings.changed, walk.conflicts.changed):
            signal.connect(self._count_findings)
        for signal in (findings.visited, walk.visited, walk.conflicts.visited):
            signal.connect(lambda: self.side.setCurrentWidget(self.findings))
        self.side.currentChanged.connect(lambda: sampler.set_active(self.side.currentWidget() is self.sample))
        sampler.pane_wanted.connect(lambda: self.side.setCurrentWidget(self.sample))
        sampler.visited.connect(self._show_stretch, Qt.ConnectionType.QueuedConnection)  # once a new file is shown

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.timeline.height_wanted.emit()

    def adjust_lanes(self) -> None:
        """Over the side pane, clear of the lanes that it changes."""
        form = LanesForm(self.timeline, self._arrangement)
        dialogs.show_widget(self, self.tr("Lanes"), form, (380, 0))
        form.window().move(self.mapToGlobal(QPoint(self.width() - form.window().width() - 16, 16)))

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

    def show_uses(self) -> None:
        """Bring forward the list of places where a token was used."""
        self.side.setCurrentWidget(self.search)
        self.search.show_uses()

    def next_pane(self) -> None:
        """Move the focus on from the timeline to the transcript, to the side pane, and round again."""
        panes = [self.timeline.lanes, self.transcript, self.side]
        focus = QApplication.focusWidget()
        following = panes[0]
        for pane, after in pairwise(panes):
            if focus and (pane is focus or pane.isAncestorOf(focus)):
                following = after
        following.setFocus(Qt.FocusReason.TabFocusReason)

    def _show_stretch(self) -> None:
        self.take_focus()
        self.transcript.scroll_to_selection()

    def _show_details(self) -> None:
        if not (self._sampler.is_walking or self._conflicts.current):  # their panes must stay in sight
            self.side.setCurrentWidget(self.details)

    def _show_contents(self) -> None:
        if self._review.file:
            self._text.setCurrentWidget(self.transcript if len(self._review.transcript.segments) else self._no_speech)

    def _count_findings(self) -> None:
        count = self._queue.size() + len(self._conflicts.items)
        self.side.setTabText(0, self.tr("Findings ({:,})").format(count) if count else self.tr("Findings"))

    def _show_file(self) -> None:
        self.setCurrentWidget(self._workspace if self._review.file else self.welcome)
        self._show_contents()
        if self.isVisible():
            self.take_focus()

    def _fit_timeline(self) -> None:
        """As tall as it asks to be, while a few lines of text remain."""
        if QApplication.mouseButtons() and self._split.handle(1).underMouse():
            return
        height = min(self.timeline.sizeHint().height(), self.height() - _LEAST_FOR_TEXT)
        self._split.setSizes([height, self.height() - height - 1])
