"""The choice of which tiers of a TextGrid or EAF hold the speech."""

from PySide6.QtWidgets import QMenu, QPushButton

from inspector.backend.text.wording import shortened
from inspector.viewmodels.opener import Opener
from inspector.viewmodels.review.state import ReviewState
from inspector.views.common.reading_menu import list_sections
from inspector.views.common.widgets import without_mnemonics


class SpeechTiers(QPushButton):
    def __init__(self, review: ReviewState, opener: Opener) -> None:
        super().__init__()
        self._review = review
        self._opener = opener
        self.choices = QMenu(self)
        self.setAccessibleName(self.tr("The tiers that hold the speech"))
        self.setToolTip(self.tr("The tiers that you review and correct: one for each speaker."))
        self.setProperty("menu", True)
        self.setMenu(self.choices)
        self.choices.aboutToShow.connect(self._list)
        review.opened.connect(self._follow)

    def _follow(self) -> None:
        tiers = self._review.transcript.tiers if self._review.file else ()
        names = shortened(", ".join(tier.name for tier in tiers if tier.is_speech), 28)
        self.setText(self.tr("Speech: {}").format(without_mnemonics(names) or self.tr("none")))
        self.setVisible(len(tiers) > 1)

    def _list(self) -> None:
        if reading := self._opener.reading_menu():
            list_sections(self.choices, reading.speech())
