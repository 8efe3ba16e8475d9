"""The Review page: the timeline above the transcript, its findings, details and search."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QBoxLayout, QComboBox, QStackedWidget, QTabWidget, QWidget

from inspector.backend.display import transcript_summary
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.findings.queue import FindingsModel
from inspector.viewmodels.findings.walk import Walk
from inspector.viewmodels.opener import Opener
from inspector.viewmodels.replacing.proposals import ProposalModel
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
from inspector.views.common.theme import scaled_font
from inspector.views.common.widgets import ElidedLabel, action_button, column, label, panel, row, splitter
from inspector.views.replacing.elsewhere_pane import ElsewherePane
from inspector.views.review.completion_hint import CompletionHint
from inspector.views.review.correcting_bar import CorrectingBar
from inspector.views.review.details_pane import DetailsPane
from inspector.views.review.findings_pane import FindingsPane
from inspector.views.review.letter_palette import LetterPalette
from inspector.views.review.playback_bar import PlaybackBar
from inspector.views.review.readings_popup import ReadingsPopup
from inspector.views.review.sample_pane import SamplePane
from inspector.views.review.search_pane import SearchPane
from inspector.views.review.speech_tiers import SpeechTiers
from inspector.views.review.transcript_view import TranscriptView
from inspector.views.review.welcome import Welcome
from inspector.views.shell.actions import Actions
from inspector.views.shell.command import SEPARATOR
from inspector.views.shell.command_ids import CommandId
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
_ZOOMS = (CommandId.ZOOM_OUT, CommandId.ZOOM_IN, CommandId.ZOOM_SELECTION, CommandId.ZOOM_ALL)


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
        opener: Opener,
        router: FileRouter,
    ) -> None:
        super().__init__()
        self._review = review
        self._sound = sound
        self._sampler = sampler
        self._queue = findings
        self._conflicts = walk.conflicts
        self.welcome = Welcome(router, actions)
        self.timeline = Timeline(review, sound, player, findings, heat_map)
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
        self.tiers = SpeechTiers(review, opener)
        self.side = QTabWidget()
        self.side.addTab(self.findings, self.tr("Findings"))
        self.side.addTab(self.details, self.tr("Details"))
        self.side.addTab(self.search, self.tr("Search"))
        self.side.addTab(self.sample, self.tr("Sample"))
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
        below = splitter("review-below", Qt.Orientation.Horizontal, (text, 3), (panel(column(self.side), "pane"), 2))
        below.setSizes([600, 400])
        self._split = splitter("review", Qt.Orientation.Vertical, (self.timeline, 0), (below, 1))
        self._workspace = panel(column(self._title_bar(actions), self._split, stretch=self._split), "pane")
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
        sound.changed.connect(self._show_contents)
        sound.changed.connect(self._show_recording)
        review.opened.connect(self._show_file)
        review.picked.connect(self._show_details)
        review.lanes_changed.connect(lambda: self.recordings.setCurrentIndex(review.lanes.recording))
        self.timeline.height_wanted.connect(self._fit_timeline, Qt.ConnectionType.QueuedConnection)
        for signal in (findings.changed, walk.conflicts.changed):
            signal.connect(self._count_findings)
        for signal in (findings.visited, walk.visited, walk.conflicts.visited):
            signal.connect(lambda: self.side.setCurrentWidget(self.findings))
        self.side.currentChanged.connect(lambda: sampler.set_active(self.side.currentWidget() is self.sample))
        sampler.pane_wanted.connect(lambda: self.side.setCurrentWidget(self.sample))
        sampler.visited.connect(self._show_stretch, Qt.ConnectionType.QueuedConnection)  # once a new file is shown

    def _title_bar(self, actions: Actions) -> QBoxLayout:
        self.name = ElidedLabel()
        self.recording_name = ElidedLabel()
        self.recording_name.setAccessibleName(self.tr("The recording in use"))
        self.recording_name.hide()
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
        about = column(row(self.name, self.recording_name, self.contents, None, spacing=12), self.tokenizer)
        zooms = [action_button(actions[command]) for command in _ZOOMS]
        return row(
            about,
            self.tiers,
            self.recordings,
            self.playback,
            row(*zooms, spacing=0),
            margins=(12, 6, 8, 4),
            stretch=about,
        )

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
        if not self._review.file:
            return
        transcript = self._review.transcript
        self.contents.setText(transcript_summary.contents(transcript, self._review.viewport.high))
        self._text.setCurrentWidget(self.transcript if len(transcript.segments) else self._no_speech)

    def _show_recording(self) -> None:
        path = self._sound.path
        self.recording_name.setVisible(path is not None)
        if path:
            self.recording_name.setText(self.tr("with {}").format(path.name))
            self.recording_name.setToolTip(plain_tip(self.tr("The recording in use is {}").format(path)))

    def _count_findings(self) -> None:
        count = self._queue.size() + len(self._conflicts.items)
        self.side.setTabText(0, self.tr("Findings ({:,})").format(count) if count else self.tr("Findings"))

    def _show_file(self) -> None:
        self.setCurrentWidget(self._workspace if self._review.file else self.welcome)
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
        """As tall as its lanes, up to a little over half of the page, or more with a heat map."""
        total = max(self._split.height(), self.height() - 50)
        most = total * 3 // 5 if self.timeline.heat_map.isHidden() else total * 2 // 3
        height = min(self.timeline.sizeHint().height(), most)
        self._split.setSizes([height, self._split.height() - height - 1])
