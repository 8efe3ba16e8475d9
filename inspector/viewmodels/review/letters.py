"""Letters that are not on the keyboard: the user's own few or their corpus's."""

from PySide6.QtCore import QObject, Signal

from inspector.backend.text.characters import visible
from inspector.viewmodels.common.preferences import Preferences

_AT_FIRST = "ŋ ɛ ɔ ə ʔ ʼ ʰ ◌́ ◌̀"


def _split(text: str) -> list[str]:
    """A mark is written on a dotted circle, and inserted without it."""
    return [letter for each in text.split() if (letter := each.removeprefix("◌"))]


class Letters(QObject):
    changed = Signal()

    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self.own = _split(preferences.text("letters", _AT_FIRST))
        self.are_from_corpus = False

    @property
    def own_text(self) -> str:
        return " ".join(map(visible, self.own))

    def set_own(self, text: str) -> None:
        self._preferences.put("letters", text)
        self.own = _split(text)
        self.changed.emit()

    def use_corpus(self, text: str) -> None:
        """Show a corpus's letters or, if it has none, the user's own again."""
        self.are_from_corpus = bool(text)
        self.own = _split(text or self._preferences.text("letters", _AT_FIRST))
        self.changed.emit()
