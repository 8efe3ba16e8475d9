"""Punctuation that a service lists as items of its own."""

from inspector.backend.transcript.build.draft import Word
from inspector.backend.transcript.build.words import OPENING_MARK


class PunctuatedWords:
    """A list of words in the making. A mark goes to the word before it, and an opening one, as ¿, to the next."""

    def __init__(self) -> None:
        self._words: list[Word] = []
        self._opening = ""

    def add_word(self, word: Word) -> None:
        word.text = self._opening + word.text
        self._opening = ""
        self._words.append(word)

    def add_mark(self, mark: str, opens: bool = False) -> None:
        """One item may hold a closing mark and then an opening one."""
        if opens or self._opening or not self._words:
            cut = 0
        else:
            opening = OPENING_MARK.search(mark)
            cut = opening.start() if opening else len(mark)
            self._words[-1].text += mark[:cut].strip()
        self._opening += mark[cut:].strip()

    def finish(self) -> list[Word]:
        """The words. A mark that has nothing left to open goes to the last."""
        if self._words:
            self._words[-1].text += self._opening
        return self._words
