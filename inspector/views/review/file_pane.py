"""What the open file holds, and how it was read."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from inspector.backend.display import transcript_summary
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.opener import Opener
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.tokenizers.choice import TokenizerChoice
from inspector.views.common.theme import FollowsTextSize
from inspector.views.common.widgets import ElidedLabel, button, column, label, panel, row
from inspector.views.review.speech_tiers import SpeechTiers
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import CommandId
from inspector.views.shell.tokenizer_chooser import TokenizerChooser


class FilePane(QScrollArea):
    """The file's facts, its recording and its tokenizer, each with the way to change it."""

    def __init__(
        self, review: ReviewState, sound: RecordingState, opener: Opener, choice: TokenizerChoice, actions: Actions
    ) -> None:
        super().__init__()
        self._review = review
        self._sound = sound
        self.contents = label(tone="muted", wrap=True)
        self.tiers = SpeechTiers(review, opener)
        self.recording = ElidedLabel("muted")
        self.recording.setAccessibleName(self.tr("The recording in use"))
        choose = button(self.tr("Choose…"), actions[CommandId.CHOOSE_RECORDING].trigger)
        choose.setAccessibleName(self.tr("Choose the recording"))
        self.chooser = TokenizerChooser(choice, actions, 12)
        self.tokenizer = label(tone="muted", wrap=True)
        for each in (self.contents, self.recording, self.tokenizer):
            FollowsTextSize(each)
        sections = (
            column(label(self.tr("Transcript"), bold=True), self.contents, row(self.tiers, None), spacing=6),
            column(label(self.tr("Recording"), bold=True), row(self.recording, choose, stretch=self.recording)),
            column(label(self.tr("Tokens"), bold=True), self.chooser, self.tokenizer, spacing=6),
        )
        self.setWidget(panel(column(*sections, None, margins=(14, 12, 12, 12), spacing=18), "pane"))
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for signal in (review.opened, review.edited, sound.changed):
            signal.connect(self._follow)

    def _follow(self) -> None:
        if not self._review.file:
            return
        transcript = self._review.transcript
        self.contents.setText(transcript_summary.contents(transcript, self._review.viewport.high))
        self.tokenizer.setText(transcript_summary.tokenizer_line(transcript))
        path = self._sound.path
        self.recording.setText(path.name if path else self.tr("None"))
        self.recording.setToolTip(plain_tip(str(path or "")))
