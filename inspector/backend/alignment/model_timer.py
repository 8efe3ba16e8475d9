"""Timing and scoring words with a local model."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from inspector.backend.alignment.pauses import around_pauses, pauses_in
from inspector.backend.alignment.retiming import retime
from inspector.backend.alignment.timer import Span, Utterance
from inspector.backend.audio.samples import Recording
from inspector.backend.base import progress
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Change
from inspector.backend.model.listening import Listener, ModelChoice
from inspector.backend.model.sentence import Sentence
from inspector.backend.transcript.model_scores import scores_for


class _Heard(NamedTuple):
    """What is kept of each word of a sentence."""

    spans: list[Span]
    probabilities: list[float]  # NaN for a word with no score


class ModelTimer:
    """A timer that has a model listen. It listens to each sentence once, for both its times and its scores."""

    recognises = True

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._heard: dict[Utterance, _Heard | None] = {}

    def time_words(self, utterances: Sequence[Utterance]) -> Iterator[list[Span] | None]:
        sentences = [Sentence(each.words, each.start_us, each.end_us) for each in utterances]
        listener = self._listener
        listener.settle_language(sentences)
        for sentence in sentences:
            heard = self._hear(sentence)
            pauses = pauses_in(listener.reader, listener.recording, sentence.start_us, sentence.end_us) if heard else []
            yield around_pauses(heard.spans, pauses) if heard else None

    def probabilities(self, sentence: Sentence) -> list[float]:
        """Each word's score, or NaN."""
        heard = self._hear(sentence)
        return heard.probabilities if heard else [math.nan] * len(sentence.words)

    def _hear(self, sentence: Sentence) -> _Heard | None:
        key = Utterance(sentence.words, sentence.start_us, sentence.end_us)
        if key not in self._heard:
            words = self._listener.hear(sentence) or []
            spans = [(each.start_us, each.end_us) for each in words]
            scores = [math.nan if each.probability is None else round(each.probability, 6) for each in words]
            self._heard[key] = _Heard(spans, scores) if words else None
        return self._heard[key]


def listen_to(
    transcript: Corrected, rows: Iterable[int], choice: ModelChoice, recording: Recording, moves_words: bool = True
) -> Change:
    """The change that has a model's scores for the words of these segments and, with `moves_words`, its times.

    The scores are for the words as the change leaves them. Without `moves_words`, give them to `Document.add_scores`.
    """
    sentences = {row: Sentence.of(transcript, row) for row in rows}
    with Listener(choice._replace(language=choice.language or transcript.language), recording) as listener:
        listener.settle_language(list(sentences.values()))
        timer = ModelTimer(listener)
        probabilities = []
        for done, sentence in enumerate(sentences.values()):
            progress.report(f"Listening with {listener.name}", done / len(sentences))
            probabilities += timer.probabilities(sentence)
        change = retime(transcript, sentences, timer) if moves_words else Change()
    after, _ = applied(transcript, change)
    words = [word for row in sentences for word in after.words_of(row)]
    return replace(change, model_scores=scores_for(after, words, probabilities, listener.name, listener.language))
