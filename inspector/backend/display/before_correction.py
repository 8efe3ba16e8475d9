"""What the recogniser wrote where the user has corrected it."""

from typing import NamedTuple

import numpy as np

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.revert import replaced_at
from inspector.backend.corrections.slots import segment_of
from inspector.backend.display import selection_details, weighed
from inspector.backend.text.characters import Span, spans_in
from inspector.backend.text.facts import Fact
from inspector.backend.text.wording import counted
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.selection import ORIGINAL, SEGMENTS, WORDS, Selection, related, text_of
from inspector.backend.transcript.tiers import NO_ROW, rows_under

_CONTEXT = 2
_MOST_WORDS = 40
_MOST_QUOTED = 200


class Earlier(NamedTuple):
    """The line that is shown under a corrected segment."""

    text: str
    struck: list[Span]  # where the replaced words stand in it


def earlier_text(transcript: Corrected, row: int) -> Earlier | None:
    """The replaced words of a segment, and of deleted ones after it, each with a word or two around it."""
    words = _words_shown_under(transcript, row)
    gone = np.flatnonzero(transcript.replaced[words.start : words.stop])[:_MOST_WORDS] + words.start
    if not len(gone):
        return None
    shown = _with_context(gone.tolist(), words)
    texts = ["…" if word is None else transcript.source.words.text(word) for word in shown]
    text = join_words(texts)
    spans = zip(shown, spans_in(text, texts), strict=True)
    return Earlier(text, [span for word, span in spans if word is not None and transcript.replaced[word]])


def _words_shown_under(transcript: Corrected, row: int) -> range:
    """The recogniser's words from a segment's slot up to the next segment's. Of split ones, the last part has them."""
    source = transcript.source
    slot = transcript.slot(row)
    is_last = row + 1 == len(transcript.segments)
    if not is_last and transcript.slot(row + 1) == slot:
        return range(0)
    first = 0 if slot == transcript.slot(0) else segment_of(slot)
    stop = len(source.segments) if is_last else segment_of(transcript.slot(row + 1))
    return rows_under(source.words.segment, first, stop - 1)


def _with_context(gone: list[int], words: range) -> list[int | None]:
    """The replaced words and their neighbours, with None wherever some of `words` are left out."""
    near = {word + step for word in gone for step in range(-_CONTEXT, _CONTEXT + 1)}
    shown: list[int | None] = []
    expected = words.start
    for word in sorted(each for each in near if each in words):
        if word > expected:
            shown.append(None)
        shown.append(word)
        expected = word + 1
    if expected < words.stop:
        shown.append(None)
    return shown


def facts(transcript: Corrected, selection: Selection) -> list[Fact]:
    """What was weighed at a selection, its details and, under a correction, what that replaced."""
    about, *sections = selection_details.facts(transcript, selection)
    earlier: list[Fact] = []
    if selection.tier == SEGMENTS and selection.first == selection.last:
        about = about._replace(parts=(*about.parts, *_remarks(transcript, selection.first)))
        earlier = _before_correction(transcript, transcript.words_of(selection.first), with_tokens=False)
    elif selection.tier == WORDS:
        segments = transcript.words.segment
        if segments[selection.first] == segments[selection.last]:
            earlier = _before_correction(transcript, selection.rows, with_tokens=True)
    about = about._replace(parts=(*about.parts, *_author(transcript, selection)))
    return [*weighed.sections(transcript, selection), about, *earlier, *sections]


def _author(transcript: Corrected, selection: Selection) -> list[Fact]:
    """Who made the last correction to the one segment that is selected, or that holds the selected words."""
    rows = related(transcript, selection, SEGMENTS) if selection.tier in (SEGMENTS, WORDS) else range(0)
    entry = transcript.segments.entry[rows[0]] if len(rows) == 1 else None
    if not entry or not entry.author:
        return []
    return [Fact("Corrected by" if selection.tier == SEGMENTS else "Segment edited by", entry.author)]


def _remarks(transcript: Corrected, row: int) -> list[Fact]:
    found = []
    if status := transcript.status(row):
        found.append(Fact("Marked", status))
    found += [Fact(tier, note) for tier in transcript.note_tiers if (note := transcript.note(row, tier))]
    return found


def _before_correction(transcript: Corrected, words: range, with_tokens: bool) -> list[Fact]:
    """What the recogniser had in the place of some words of one segment, if any of them was typed."""
    if (transcript.words.row_id[words.start : words.stop] != NO_ROW).all():
        return []
    replaced = replaced_at(transcript, words)
    if not replaced:
        return [Fact("Before correction", parts=(Fact("Text", "nothing here"),))]
    before = Selection(ORIGINAL, replaced[0], replaced[-1])
    about, *sections = selection_details.facts(transcript, before)
    shown = before._replace(last=min(before.last, before.first + _MOST_QUOTED))
    text = Fact("Text", text_of(transcript, shown) + " …" * (shown != before), link=before)
    found = [Fact("Before correction", parts=(text, *about.parts))]
    if with_tokens:
        found += [each._replace(label="Its tokens") for each in sections if each.label.startswith("Tokens")]
    return found


def progress_line(transcript: Corrected) -> str:
    """Such as `3 of 7 segments checked, 1 doubtful`."""
    line = f"{transcript.count('checked'):,} of {counted(len(transcript.segments), 'segment')} checked"
    if doubtful := transcript.count("doubtful"):
        line += f", {doubtful:,} doubtful"
    return line
