"""Other readings from services that list them for single words."""

from collections.abc import Sequence

from inspector.backend.formats.json_tree import Json
from inspector.backend.transcript.alternatives import Reading
from inspector.backend.transcript.build.draft import Segment, Word
from inspector.backend.transcript.build.words import join_words


class WordWithChoices(Word):
    """A word, with what else the service had in its place."""

    content: str = ""  # its text before punctuation was attached
    others: Sequence[tuple[str, float | None]] = ()


def word_of(alternatives: Json, start: float | None, end: float | None, speaker: str | None) -> WordWithChoices:
    """The first of a list of objects with `content` and `confidence`."""
    best = alternatives[0]
    text = best["content"].read(str)
    others = [(each["content"].read(str), each["confidence"].number()) for each in list(alternatives)[1:]]
    return WordWithChoices(text, start, end, best["confidence"].number(), speaker, content=text, others=others)


def with_word_choices(segments: list[Segment]) -> list[Segment]:
    """The segments, with a reading for each other choice of one of their words, the most confident first."""
    for segment in segments:
        texts = [word.text for word in segment.words]
        readings = [
            Reading(join_words([*texts[:at], word.text.replace(word.content, text, 1), *texts[at + 1 :]]), confidence)
            for at, word in enumerate(segment.words)
            if isinstance(word, WordWithChoices)
            for text, confidence in word.others
        ]
        segment.readings = sorted(readings, key=lambda each: -(each.confidence or 0))
    return segments
