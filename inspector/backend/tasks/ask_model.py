"""What the window asks of a local model. All of it runs in a worker, where the model stays loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from inspector.backend.analysis.right_spelling.question import Question
from inspector.backend.analysis.right_spelling.scorers import Chances
from inspector.backend.audio.samples import Recording
from inspector.backend.base import progress
from inspector.backend.corrections.edits.other_readings import WordReading, from_tokens
from inspector.backend.display.model_details import ModelView
from inspector.backend.model.files import prepare
from inspector.backend.model.listening import HeardWord, Listener, ModelChoice, language_warning
from inspector.backend.model.sentence import Sentence
from inspector.backend.model.whisper import load_model

_TOKENS_TRIED = 3  # for other readings; each takes a pass of the decoder


class Availability(NamedTuple):
    """Whether a model has to be fetched, and how many bytes that takes, if that is known."""

    is_here: bool
    size: int | None = None


class AskedWord(NamedTuple):
    """A word in its sentence, and which of the model's tokens is meant: by default the least likely."""

    sentence: Sentence
    word: int  # counted in the sentence
    token: int | None = None
    offset: int | None = None  # or the one that holds this byte of the word


def availability(source: str, may_look_up: bool) -> Availability:
    """Only with `may_look_up` is Hugging Face asked, and then for no weights."""
    prepare.check_folder(source)
    if prepare.is_here(source):
        return Availability(True)
    return Availability(False, prepare.download_size(source) if may_look_up else prepare.SUGGESTED.get(source))


def make_ready(choice: ModelChoice) -> str:
    """Load a model, after fetching and converting it if need be. Returns a warning if it lacks the language."""
    load_model(choice.source, choice.may_fetch)
    if language_warning(choice, None):
        return (
            f"It does not know the language “{choice.language}”, so its times can be used, but its scores say little."
        )
    return ""


def load_quietly(choice: ModelChoice) -> None:
    """Load a model ahead of the first question."""
    with progress.listening(lambda *_: None):
        load_model(choice.source)


def propose(choice: ModelChoice, recording: Recording, span: tuple[int, int]) -> str:
    """The text that the model would write for a stretch."""
    with Listener(choice, recording) as listener:
        return listener.propose(*span)


def view_of(choice: ModelChoice, recording: Recording, asked: AskedWord) -> ModelView | None:
    """How likely the model finds a word and its tokens, and what else it weighs at one of them."""
    with Listener(choice, recording) as listener:
        word = _heard(listener, asked)
        if not word:
            return None
        at = _token_meant(word, asked)
        tokens = [(each.type, each.probability) for each in word.tokens]
        return ModelView(
            listener.name, word.probability, tokens, at, listener.alternatives(asked.sentence, asked.word, at)
        )


def readings_of(choice: ModelChoice, recording: Recording, asked: AskedWord, place: range) -> list[WordReading]:
    """What the word would be with the model's alternatives to its least likely tokens."""
    with Listener(choice, recording) as listener:
        word = _heard(listener, asked)
        if not word:
            return []
        places = range(len(word.tokens))
        tried = sorted(places, key=lambda at: word.tokens[at].probability or 0)[:_TOKENS_TRIED]
        others = [listener.alternatives(asked.sentence, asked.word, at) if at in tried else [] for at in places]
    return list(from_tokens(word.text, [each.type.data or b"" for each in word.tokens], others, place, "model"))


@dataclass(frozen=True)
class SpellingScorer:
    """The model's answer to "How likely was the right spelling?"."""

    choice: ModelChoice
    recording: Recording

    def __call__(self, question: Question) -> Chances | None:
        if not question.segment or not question.written:
            return None
        before = [question.before] if question.before else []
        words = (*before, question.right, *([question.after] if question.after else []))
        with Listener(self.choice, self.recording) as listener:
            spellings = [question.written, question.right]
            written, right = listener.spellings(Sentence(words, *question.segment), len(before), spellings)
        if not written or not right or written.probability is None or right.probability is None:
            return None
        return Chances(written.probability, right.probability, f"the local model {listener.name}")


def _heard(listener: Listener, asked: AskedWord) -> HeardWord | None:
    words: Sequence[HeardWord] = listener.hear(asked.sentence) or ()
    return words[asked.word] if words and words[asked.word].tokens else None


def _token_meant(word: HeardWord, asked: AskedWord) -> int:
    """The model's tokens need not be the recogniser's, so one of those is found by its place in the word."""
    if asked.token is not None:
        return min(asked.token, len(word.tokens) - 1)
    if asked.offset is None:
        return word.weakest
    ends = accumulate(len((each.type.data or b"").strip()) for each in word.tokens)
    return next((at for at, end in enumerate(ends) if end > asked.offset), len(word.tokens) - 1)
