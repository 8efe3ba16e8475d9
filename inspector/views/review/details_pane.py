"""The details of the selection."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QStackedWidget

from inspector.backend.display import selection_details
from inspector.viewmodels.review.state import ReviewState
from inspector.views.common.theme import FollowsTextSize
from inspector.views.common.widgets import ElidedLabel, FactTree, button, column, label, panel, row
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import CommandId


class DetailsPane(QStackedWidget):
    visibility_changed = Signal(bool)

    def __init__(self, review: ReviewState, actions: Actions) -> None:
        super().__init__()
        self._review = review
        text = self.tr(
            "Click a word to see its tokens, characters and times.\n"
            "Type to correct it.\n\n"
            "Amber and underlined: the recogniser was unsure.\n"
            "The line under a token: how sure it was.\n"
            "Dashed outline: the times are our estimate."
        )
        hint = label(text, "muted")
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.heading = ElidedLabel()
        FollowsTextSize(self.heading, 1.7)
        self.to_vocabulary = button(
            self.tr("Vocabulary"), actions[CommandId.TO_VOCABULARY].trigger, actions[CommandId.TO_VOCABULARY].toolTip()
        )
        self.to_encode = button(
            self.tr("Encode"), actions[CommandId.TO_ENCODE].trigger, actions[CommandId.TO_ENCODE].toolTip()
        )
        actions[CommandId.TO_VOCABULARY].enabledChanged.connect(self.to_vocabulary.setEnabled)
        self.facts = FactTree(review.details, self.tr("Details"), 17)
        self._buttons = row(self.to_vocabulary, self.to_encode, None, spacing=6)
        self._top = row(self.heading, self._buttons, margins=(13, 8, 12, 4), spacing=6, stretch=self.heading)
        self.addWidget(hint)
        self.addWidget(panel(column(self._top, self.facts, stretch=self.facts)))
        review.selection_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self.visibility_changed.emit(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.visibility_changed.emit(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_heading()

    def _follow(self) -> None:
        selection = self._review.selection
        self.setCurrentIndex(bool(selection))
        self.heading.setText(selection_details.heading(self._review.transcript, selection) if selection else "")
        self._fit_heading()

    def _fit_heading(self) -> None:
        """The buttons move under a word that needs their room."""
        fits = self.heading.sizeHint().width() + self._buttons.sizeHint().width() + 32 <= self.width()
        self._top.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)
