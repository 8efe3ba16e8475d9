"""The other readings of a word, from all that the recogniser weighed, and the edit that takes one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.revert import replaced_at
from inspector.backend.corrections.edits.text import retype
from inspector.backend.corrections.entries import Change
from inspector.backend.transcript.alternatives import Alternative
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.differences import differences
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.respelling import as_spelt, respelt
from inspector.backend.transcript.tiers import NO_ROW

MOST = 9  # as many as have a key
LEAST_PROBABILITY = 0.001

# What the recogniser wrote before a correction, a token's alternative, its n-best list or beams, or a local model.
Origin = Literal["written", "token", "list", "model"]


class WordReading(NamedTuple):
    """A text that could stand in the place of some words of one segment."""

    text: str  # empty if the words would be left out
    words: range  # in the corrected transcript
    probability: float | None
    origin: Origin


def readings_of_word(transcript: Corrected, word: int) -> list[WordReading]:
    """The recogniser's other readings of a word, best first. A typed word has those of the word that it replaced."""
    source = transcript.source
    place, heard = _place_of(transcript, word)
    found = []
    if heard and transcript.words.row_id[word] == NO_ROW:
        found.append(WordReading(join_words(map(source.words.text, heard)), place, None, "written"))
    if len(heard) == 1:
        rows = source.tokens_of_word(heard[0])
        pieces = [source.tokens.type(row).data or b"" for row in rows]
        alternatives = (_spelt_alternatives(source, row) for row in rows)
        found += from_tokens(source.words.text(heard[0]), pieces, alternatives, place, "token")
    if heard:
        found += _from_lists(transcript, place, heard)
    return ranked(transcript, found)


def least_sure(transcript: Transcript, words: range) -> int:
    """The one of these words with the lowest score or, if none has any, the first."""
    return words.start + int(np.nan_to_num(transcript.certainty[words.start : words.stop], nan=np.inf).argmin())


def from_tokens(
    text: str, pieces: Sequence[bytes], alternatives: Iterable[Iterable[Alternative]], place: range, origin: Origin
) -> Iterator[WordReading]:
    """A reading for each alternative of each token of a word. `pieces` are the bytes of its tokens."""
    spelt = b"".join(pieces).decode("utf-8", "replace").strip()
    for at, others in enumerate(alternatives):
        for other, probability in others:
            if probability >= LEAST_PROBABILITY and (new := respelt(pieces, at, other)) is not None:
                whole = text.replace(spelt, new, 1) if spelt and spelt in text else new
                yield WordReading(whole, place, probability, origin)


def ranked(transcript: Transcript, readings: Iterable[WordReading]) -> list[WordReading]:
    """The likeliest readings, each once, without what stands there now. A local model's come last."""

    def rank(each: WordReading) -> tuple[bool, bool, float]:
        return each.origin != "written", each.origin == "model", -(each.probability or 0)

    distinct: dict[tuple[str, range], WordReading] = {}
    for each in sorted(readings, key=rank):
        if each.text != text_at(transcript, each.words):
            distinct.setdefault((each.text, each.words), each)
    found = list(distinct.values())
    of_model = [each for each in found if each.origin == "model"]
    own = found[: len(found) - len(of_model)][: max(MOST - len(of_model), MOST - MOST // 2)]
    return (own + of_model)[:MOST]


def text_at(transcript: Transcript, words: range) -> str:
    """The text of some words of one segment, as it stands there."""
    segment, start, end = _span(transcript, words)
    return transcript.segments.text(segment)[start:end]


def take_reading(transcript: Corrected, reading: WordReading) -> Change:
    """Put a reading in the place of its words, as if it had been typed."""
    segment, start, end = _span(transcript, reading.words)
    text = transcript.segments.text(segment)
    before, after = text[:start], text[end:]
    if not reading.text and before[-1:].isspace():
        after = after.lstrip()
    return retype(transcript, segment, before + reading.text + after)


def _spelt_alternatives(source: Transcript, token: int) -> list[Alternative]:
    others = source.alternatives_of_token(token)
    return [each._replace(type=as_spelt(source, token, each.type)) for each in others]


def _span(transcript: Transcript, words: range) -> tuple[int, int, int]:
    """The segment of some words, and where they start and end in its text."""
    segment = int(transcript.words.segment[words.start])
    first = transcript.words_of(segment).start
    spans = transcript.word_spans(segment)
    return segment, spans[words.start - first][0], spans[words[-1] - first][1]


def _place_of(transcript: Corrected, word: int) -> tuple[range, range]:
    """The word or, if it was typed, the run of typed words around it; and the recogniser's words in that place."""
    heard = transcript.words.row_id
    if heard[word] != NO_ROW:
        return range(word, word + 1), range(heard[word], heard[word] + 1)
    own = transcript.words_of(int(transcript.words.segment[word]))
    kept = [row for row in own if heard[row] != NO_ROW]
    start = max((row + 1 for row in kept if row < word), default=own.start)
    stop = min((row for row in kept if row > word), default=own.stop)
    return range(start, stop), replaced_at(transcript, range(start, stop))


def _from_lists(transcript: Corrected, place: range, heard: range) -> Iterator[WordReading]:
    """What the other readings of the segment have where they differ. Those that agree add up their probabilities."""
    source = transcript.source
    segment = int(source.words.segment[heard.start])
    first = source.words_of(segment).start
    spans = source.word_spans(segment)
    totals: dict[tuple[str, range], float | None] = {}
    for reading in source.readings_of(segment):
        for words, text in differences(source.segments.text(segment), spans, reading.text):
            covered = range(first + words.start, first + words.stop)
            if (now := _widened(transcript, place, heard, covered)) is not None:
                so_far = totals.get((text, now)) or 0
                totals[text, now] = None if reading.probability is None else so_far + reading.probability
    return (WordReading(text, words, probability, "list") for (text, words), probability in totals.items())


def _widened(transcript: Corrected, place: range, heard: range, covered: range) -> range | None:
    """Where the recogniser's words `covered` stand now, if they hold `heard` and the rest of them is uncorrected."""
    if covered.start > heard.start or covered.stop < heard.stop:
        return None
    now = range(place.start - (heard.start - covered.start), place.stop + (covered.stop - heard.stop))
    own = transcript.words_of(int(transcript.words.segment[place.start]))
    if now.start < own.start or now.stop > own.stop:
        return None
    rows = transcript.words.row_id
    beside = np.append(rows[now.start : place.start], rows[place.stop : now.stop]).tolist()
    return now if beside == [row for row in covered if row not in heard] else None
