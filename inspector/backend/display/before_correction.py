"""What the recogniser wrote where the user has corrected it."""

from typing import NamedTuple

import numpy as np

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.revert import replaced_at
from inspector.backend.corrections.slots import segment_of
from inspector.backend.display import selection_details
from inspector.backend.text.characters import spans_in
from inspector.backend.text.facts import Fact
from inspector.backend.text.wording import counted
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.selection import ORIGINAL, SEGMENTS, WORDS, Selection, text_of
from inspector.backend.transcript.tiers import NO_ROW, rows_under

_CONTEXT = 2
_MOST_WORDS = 40


class Earlier(NamedTuple):
    text: str
    struck: list[tuple[int, int]]  # where the replaced words stand in it


def earlier_text(transcript: Corrected, row: int) -> Earlier | None:
    """The replaced words of a segment, and of deleted ones after it, each with a word or two around it."""
    source = transcript.source
    slots = transcript.segments.slot
    if row + 1 < len(slots) and slots[row + 1] == slots[row]:
        return None  # shown under the last part of a split segment
    first = 0 if slots[0] == slots[row] else segment_of(transcript.slot(row))
    stop = segment_of(transcript.slot(row + 1)) if row + 1 < len(slots) else len(source.segments)
    words = rows_under(source.words.segment, first, stop - 1)
    gone = np.flatnonzero(transcript.replaced[words.start : words.stop])[:_MOST_WORDS] + words.start
    if not len(gone):
        return None
    near = sorted(
        {word + step for word in gone.tolist() for step in range(-_CONTEXT, _CONTEXT + 1) if word + step in words}
    )
    shown: list[int | None] = []
    for before, word in zip([words.start - 1, *near], [*near, words.stop], strict=True):
        shown += [None] * (word > before + 1) + [word]
    texts = ["…" if word is None else source.words.text(word) for word in shown[:-1]]
    text = join_words(texts)
    spans = zip(shown, spans_in(text, texts), strict=False)
    return Earlier(text, [span for word, span in spans if word is not None and transcript.replaced[word]])


def facts(transcript: Corrected, selection: Selection) -> list[Fact]:
    """The details of a selection and, under a correction, the text, ids and scores that it replaced."""
    found = selection_details.facts(transcript, selection)
    if selection.tier not in (SEGMENTS, WORDS):
        return found
    if selection.tier == SEGMENTS:
        row = selection.first
        words = transcript.words_of(selection.first)
        marks = [Fact("Marked", status)] if (status := transcript.status(row)) else []
        marks += [Fact(tier, note) for tier in transcript.note_tiers if (note := transcript.note(row, tier))]
        found[0] = found[0]._replace(parts=(*found[0].parts, *marks * (selection.first == selection.last)))
        one_segment = selection.first == selection.last
    else:
        words = selection.rows
        segments = transcript.words.segment
        one_segment = segments[selection.first] == segments[selection.last]
    if not one_segment or (transcript.words.row_id[words.start : words.stop] != NO_ROW).all():
        return found
    if not (replaced := replaced_at(transcript, words)):
        return [found[0], Fact("Before correction", parts=(Fact("Text", "nothing here"),)), *found[1:]]
    before = Selection(ORIGINAL, replaced[0], replaced[-1])
    about, *sections = selection_details.facts(transcript, before)
    wrote = Fact("Before correction", parts=(Fact("Text", text_of(transcript, before), link=before), *about.parts))
    tokens = [each._replace(label="Its tokens") for each in sections if each.label.startswith("Tokens")]
    return [found[0], wrote, *(tokens if selection.tier == WORDS else ()), *found[1:]]


def progress_line(transcript: Corrected) -> str:
    doubtful = transcript.count("doubtful")
    checked = f"{transcript.count('checked'):,} of {counted(len(transcript.segments), 'segment')} checked"
    return checked + f", {doubtful:,} doubtful" * bool(doubtful)
