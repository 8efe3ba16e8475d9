"""What a local model makes of the text that is there: times, scores, alternatives and proposals.

    with Listener(ModelChoice("openai/whisper-base", "es"), recording) as listener:
        words = listener.hear(Sentence.of(transcript, 3))

A call takes up to seconds, so the window makes them in a worker. The model stays loaded there between jobs, and all
arguments and results can be sent to and from it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from inspector.backend.audio.excerpt import excerpt
from inspector.backend.audio.samples import AudioReader, Recording, Samples
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import PathLike
from inspector.backend.model.passes import WINDOW_US, Pass, passes
from inspector.backend.model.sentence import Sentence, Spelling, spelt
from inspector.backend.model.whisper import Aligned, Sound, load_model
from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.whisper_layouts import LANGUAGE_NAMES
from inspector.backend.transcript.alternatives import Alternative
from inspector.backend.transcript.tiers import SECOND, TokenType, finite

_SENTENCES_FOR_LANGUAGE = 3
_MARGIN_US = SECOND // 5  # is heard on each side, since a segment's edges often cut into its words
_EARLY_US = 50_000  # how long before a word the decoder's attention typically turns to it
_TOKENS_PER_SECOND = 30  # more than any speech takes, even in bytes, so a proposal that loops is cut short
_SILENT = 1e-4  # of full scale


class ModelChoice(NamedTuple):
    """Which model listens, and how."""

    source: PathLike  # a folder, or a name on Hugging Face
    language: str | None = None  # with none that the model knows, it takes the one that the sound is most like
    may_fetch: bool = False  # the user has asked for the download


class HeardToken(NamedTuple):
    """One of the tokens that the model would write a word with."""

    type: TokenType  # in the model's tokenizer, which need not be the recogniser's
    start_us: int
    end_us: int
    probability: float | None  # given the sound and the tokens before it


class HeardWord(NamedTuple):
    """A word, as the model times and scores it."""

    text: str
    start_us: int
    end_us: int
    probability: float | None  # of all its tokens together, apart from punctuation; None if it has no others
    tokens: tuple[HeardToken, ...]

    @property
    def weakest(self) -> int:
        """The place of its least likely token."""
        scores = [1.0 if each.probability is None else each.probability for each in self.tokens]
        return scores.index(min(scores)) if scores else 0


class Listener:
    """A model that listens to one recording."""

    def __init__(self, choice: ModelChoice, recording: Recording) -> None:
        self._model = load_model(choice.source, choice.may_fetch)
        self.recording = recording
        self.reader = AudioReader(recording.path)
        self._last: tuple[int, int, Sound] | None = None
        self.name = self._model.name
        self.language = self._model.tag_for(choice.language)  # None until it is settled, and for an English-only model

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.reader.close()

    def settle_language(self, sentences: Sequence[Sentence]) -> None:
        """If the model has no tag for the language, take the one that the longest of these sentences sound like."""
        if self.language or not self._model.languages:
            return
        chances: Counter[str] = Counter()
        heard = sorted(filter(self._has_sound, sentences), key=lambda each: each.start_us - each.end_us)
        for each in heard[:_SENTENCES_FOR_LANGUAGE]:
            chances.update(self._model.language_chances(self._opening(each)))
        self.language = max(chances, key=chances.__getitem__, default=None)

    def hear(self, sentence: Sentence) -> list[HeardWord] | None:
        """Time and score each word. None for a sentence that is untimed, or lies outside the recording."""
        if not sentence.words:
            return []
        if not self._has_sound(sentence):
            return None
        spelling = self._spelling(sentence)
        tokens = []
        for each in self._passes(sentence, spelling):
            edges = np.clip(each.edges + _EARLY_US, sentence.start_us, sentence.end_us).tolist()
            for at, place in enumerate(each.places):
                probability = finite(float(each.probabilities[at]))
                tokens.append(HeardToken(self._type(spelling.tokens[place]), edges[at], edges[at + 1], probability))
        return [
            _word(text, [tokens[at] for at in places], [spelling.is_spoken[at] for at in places], sentence)
            for text, places in zip(sentence.words, spelling.of_word, strict=True)
        ]

    def alternatives(self, sentence: Sentence, word: int, token: int, count: int = 5) -> list[Alternative]:
        """What else the model would write in place of one of a word's `tokens`, best first."""
        if not sentence.words or not self._has_sound(sentence):
            return []
        spelling = self._spelling(sentence)
        place = spelling.of_word[word][token]
        own = next(each for each in self._passes(sentence, spelling) if place in each.places)
        chances = self._model.next_token(own.sound, self.language, spelling.tokens[own.places.start : place])
        best = [row for row in np.argsort(-chances)[: count + 1].tolist() if row != spelling.tokens[place]]
        return [Alternative(self._type(row), float(chances[row])) for row in best[:count]]

    def spellings(self, sentence: Sentence, word: int, texts: Sequence[str]) -> list[HeardWord | None]:
        """One word as the model hears it in each of these spellings, such as before and after correcting."""
        spaces = sentence.spaces()
        found = []
        for text in texts:
            words = (*sentence.words[:word], text, *sentence.words[word + 1 :])
            whole = "".join(" " * has_space + each for each, has_space in zip(words, spaces, strict=True))
            heard = self.hear(sentence._replace(words=words, text=whole)) if text.strip() else None
            found.append(heard[word] if heard else None)
        return found

    def propose(self, start_us: int, end_us: int) -> str:
        """The text that the model would write for a stretch of up to 30 seconds. It is empty if it hears none."""
        if end_us - start_us > WINDOW_US:
            raise InspectorError(
                f"A model proposes text for up to {counted(WINDOW_US // SECOND, 'second')}, and this stretch has "
                f"{(end_us - start_us) / SECOND:.1f}. Select a shorter one."
            )
        stretch = Sentence((), start_us, end_us)
        if not self._has_sound(stretch):
            raise InspectorError("The selection holds none of the recording. Select a stretch of the waveform.")
        samples = self._samples(start_us, end_us)
        if np.abs(samples).max(initial=0) < _SILENT:  # Whisper would invent a word
            return ""
        self.settle_language([stretch])
        most = _TOKENS_PER_SECOND * (1 + (end_us - start_us) // SECOND)
        rows = self._model.write(self._model.encode(samples, is_padded=True), self.language, most)
        return " ".join(b"".join(self._type(row).data or b"" for row in rows).decode(errors="ignore").split())

    def _has_sound(self, sentence: Sentence) -> bool:
        return max(sentence.start_us, 0) < min(sentence.end_us, self.recording.end_us)

    def _samples(self, start_us: int, end_us: int) -> Samples:
        return excerpt(self.reader, self.recording, start_us, end_us)

    def _sound(self, start_us: int, end_us: int) -> Sound:
        if not self._last or self._last[:2] != (start_us, end_us):
            self._last = (start_us, end_us, self._model.encode(self._samples(start_us, end_us)))
        return self._last[2]

    def _opening(self, sentence: Sentence) -> Sound:
        start, end = self._span(sentence)
        return self._sound(start, min(end, start + WINDOW_US))

    def _spelling(self, sentence: Sentence) -> Spelling:
        """The sentence as the model would open it, or its first word would always look wrong.

        Whisper opens with a space in most languages and mostly with a capital. Many a fine-tuned one does neither.
        """
        self.settle_language([sentence])
        chances = self._model.next_token(self._opening(sentence), self.language, [])
        spaces = [bool(chances[self._model.opens_word].sum() > 0.5), *sentence.spaces()[1:]]
        ways = [spelt(self._model, sentence.words, spaces, with_capital) for with_capital in (False, True)]
        return max(ways, key=lambda each: sum(chances[row] for row in each.tokens[:1] if row < len(chances)))

    def _span(self, sentence: Sentence) -> tuple[int, int]:
        """The sound to hear for a sentence. A margin never makes it need a second pass."""
        spare = WINDOW_US - (sentence.end_us - sentence.start_us)
        margin = min(_MARGIN_US, spare // 2) if spare >= 0 else _MARGIN_US
        return max(sentence.start_us - margin, 0), min(sentence.end_us + margin, self.recording.end_us)

    def _passes(self, sentence: Sentence, spelling: Spelling) -> Iterator[Pass]:
        return passes(spelling, *self._span(sentence), self._sound, self._align)

    def _align(self, sound: Sound, tokens: list[int]) -> Aligned:
        return self._model.align(sound, self.language, tokens)

    def _type(self, row: int) -> TokenType:
        id = self._model.id_of(row)
        return TokenType(id, self._model.pieces[row], self._model.tokenizer.piece_bytes(id))


def language_warning(choice: ModelChoice, tag: str | None) -> str:
    """A sentence on the tag that a model listened with, unless it is the one that was asked for."""
    model = load_model(choice.source)
    heard_as = LANGUAGE_NAMES.get(tag or "en", tag)
    if tag and not choice.language and not model.tells_languages:
        return f"The model {model.name} cannot tell the language, and took it for {heard_as}. Name the language."
    if not choice.language or model.tag_for(choice.language):
        return ""
    if not model.languages and choice.language.lower().partition("-")[0] in ("en", "english"):
        return ""
    return (
        f"The model {model.name} does not know the language “{choice.language}”, and listened to it as {heard_as}. "
        "Its times can be used, but its scores say little."
    )


def _word(text: str, tokens: list[HeardToken], is_spoken: list[bool], sentence: Sentence) -> HeardWord:
    """Punctuation is the writer's choice, and is laid over the pause, so it counts for neither score nor times."""
    if not tokens:
        return HeardWord(text, sentence.start_us, sentence.start_us, None, ())
    spoken = [token for token, counts in zip(tokens, is_spoken, strict=True) if counts]
    scores = [each.probability for each in spoken if each.probability is not None]
    timed = spoken or tokens
    return HeardWord(
        text, timed[0].start_us, timed[-1].end_us, float(np.prod(scores)) if scores else None, tuple(tokens)
    )
