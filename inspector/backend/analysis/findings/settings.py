"""The kinds of finding, and what the user can choose about them."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import read_text
from inspector.backend.text.wording import listed


class Kind(NamedTuple):
    """How the window names a kind of finding, and explains it."""

    title: str
    help: str


KINDS = {
    "no_speech": Kind("Text over no speech", "Text where the recording has silence, noise or music."),
    "no_text": Kind("Speech with no text", "Speech that the recogniser skipped, or wrote far too little for."),
    "loop": Kind("Loop", "The same words over and over."),
    "stock_phrase": Kind("Stock phrase", "Subtitle credits and the like, when other evidence agrees."),
    "too_fast": Kind("Impossible rate", "More text than anybody could say in its time."),
    "failed_decoding": Kind("Failed decoding", "A stretch that the recogniser only guessed at, by its own scores."),
    "mistimed": Kind("Timed over silence", "A word or segment whose time reaches into a pause."),
    "bad_time": Kind("Impossible time", "Times that run backwards or past the end of the recording."),
    "gap": Kind("Long gap", "A long time with no text, when there is no recording to listen to."),
    "broken_character": Kind("Broken character", "Bytes that make no character."),
    "unknown_token": Kind("Unknown token", "The unknown token, or an id outside the vocabulary."),
    "token_mismatch": Kind("Ids and text differ", "Ids that do not spell the segment's text."),
    "unsure": Kind("Unsure", "Words that the recogniser was far less sure of than of the rest."),
    "script_change": Kind("Change of script", "Words in another script than the rest."),
    "spelling": Kind("Old spelling", "Words that the corpus's spelling rules write otherwise."),
    "alphabet": Kind("Outside the alphabet", "Letters that your alphabet does not have."),
    "word_list": Kind("Outside the word list", "Words that your list does not have."),
    "disagreement": Kind("Recognisers disagree", "Where the transcript that you compare with has other words."),
}


class SpellingRule(NamedTuple):
    """An old spelling, and what is written in its place."""

    old: str
    new: str
    whole_words: bool = True


class CheckSettings(NamedTuple):
    """The user's choices: the kinds to leave out, and the spelling to check against."""

    skip: frozenset[str] = frozenset()
    alphabet: str = ""  # letters, with spaces or commas between them
    word_list: str = ""  # any text: each of its words is known
    spelling: tuple[SpellingRule, ...] = ()

    @classmethod
    def of(
        cls, skip: Iterable[str] = (), alphabet: Iterable[str] = "", word_list: Iterable[str] = ""
    ) -> "CheckSettings":
        """Settings from the arguments of `check_transcript`, each a text or a list."""
        kinds = frozenset([skip] if isinstance(skip, str) else skip)
        if unknown := sorted(kinds - KINDS.keys()):
            raise InspectorError(f"There is no kind of finding named {unknown[0]!r}. Use {listed(KINDS, 99, 'or')}.")
        return cls(kinds, _as_text(alphabet), _as_text(word_list))


def _as_text(items: Iterable[str]) -> str:
    return items if isinstance(items, str) else " ".join(items)


def read_word_list(path: Path) -> str:
    """The words in a text file. Of a table, such as a pronouncing dictionary, those in the first column."""
    words = "\n".join(line.partition("\t")[0] for line in read_text(path).splitlines())
    if not any(map(str.isalpha, words)):
        raise InspectorError(f"{path.name} has no words. Choose a text file with a word on each line.")
    return words
