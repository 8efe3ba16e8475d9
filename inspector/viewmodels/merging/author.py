"""The name that goes on the user's corrections."""

from PySide6.QtCore import QObject

from inspector.backend.corrections.edits.text import storable
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.review.state import ReviewState

_KEY = "author"


def author_in(preferences: Preferences) -> str | None:
    """The user's name, if they have given one."""
    return preferences.text(_KEY) or None


class Author(QObject):
    """The user's name, if they have given one. It is kept in the settings, and handed to each open transcript."""

    def __init__(self, review: ReviewState, preferences: Preferences) -> None:
        super().__init__(review)
        self._review = review
        self._preferences = preferences
        review.opened.connect(self._sign)

    @property
    def name(self) -> str:
        return self._preferences.text(_KEY)

    def set_name(self, name: str) -> None:
        """With an empty one, later corrections carry no name."""
        self._preferences.put(_KEY, " ".join(storable(name).split()))
        self._sign()

    def _sign(self) -> None:
        if self._review.file:
            self._review.document.author = author_in(self._preferences)
