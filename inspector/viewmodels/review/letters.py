"""Letters that are not on the keyboard: the user's own few or their corpus's, and the IPA."""

from PySide6.QtCore import QObject, Signal

from inspector.backend.text.characters import character_name, visible
from inspector.viewmodels.common.preferences import Preferences

_AT_FIRST = "ŋ ɛ ɔ ə ʔ ʼ ʰ ◌́ ◌̀"
IPA = """
ɑ ɐ ɒ æ ɓ ʙ β ɔ ɕ ç ɗ ɖ ð ə ɘ ɚ ɛ ɜ ɞ ɟ ʄ ɡ ɠ ɢ ʛ ɣ ɤ ɦ ɧ ħ ɥ ʜ ɨ ɪ ʝ ɭ ɬ ɫ ɮ ʟ ɱ ɯ ɰ ŋ ɳ ɲ ɴ ø ɵ ɸ θ œ ɶ ɹ ɺ ɾ ɻ ʀ ʁ ɽ
ʂ ʃ ʈ ʉ ʊ ʋ ⱱ ʌ ʍ χ ʎ ʏ ʑ ʐ ʒ ʔ ʡ ʕ ʢ ʘ ǀ ǁ ǂ ǃ ˈ ˌ ː ˑ ʼ ʰ ʱ ʲ ʷ ˠ ˤ ⁿ ˡ ˞ ˥ ˦ ˧ ˨ ˩ ꜛ ꜜ ‿
◌̋ ◌́ ◌̄ ◌̀ ◌̏ ◌̂ ◌̌ ◌̃ ◌̈ ◌̆ ◌̚ ◌̣ ◌̥ ◌̊ ◌̬ ◌̤ ◌̰ ◌̪ ◌̺ ◌̻ ◌̼ ◌̹ ◌̜ ◌̟ ◌̠ ◌̩ ◌̯ ◌̝ ◌̞ ◌̘ ◌̙ ◌͡
"""


def _split(text: str) -> list[str]:
    """A mark is written on a dotted circle, and inserted without it."""
    return [letter for each in text.split() if (letter := each.removeprefix("◌"))]


class Letters(QObject):
    changed = Signal()

    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self.own = _split(preferences.text("letters", _AT_FIRST))
        self.ipa = _split(IPA)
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

    @staticmethod
    def name_of(letter: str) -> str:
        return " + ".join(character_name(each).lower() for each in letter)

    @classmethod
    def answers_to(cls, letter: str, query: str) -> bool:
        """Each word of the query starts a word of its name. A single letter must be a whole one, as in “open e”."""
        words = cls.name_of(letter).split()
        return all(
            any(word == part or (len(part) > 1 and word.startswith(part)) for word in words)
            for part in query.lower().split()
        )
