"""Two versions of one export, as segments that can be compared and merged."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from inspector.backend.corrections.edits.text import storable
from inspector.backend.corrections.entries import Entry, EntryWord, Export, ExportedSegment, Label
from inspector.backend.corrections.merge.diff import Diff
from inspector.backend.corrections.merge.passages import Passage
from inspector.backend.corrections.merge.texts import merged_text
from inspector.backend.corrections.merge.units import units_of, words_of
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.tier_names import STATUS

_span = attrgetter("start_us", "end_us")
# By what an old segment is known again, the surest first.
_SIGNS = (attrgetter("text", "start_us", "end_us"), _span, *map(attrgetter, ("text", "start_us", "end_us")))


class Versions(NamedTuple):
    """The segments of an export as it was and as it is."""

    old: list[Passage]
    new: list[Passage]
    overruled: list[ExportedSegment]  # their tier of words was retyped against their own text, which counts


def versions(old: Export, new: Export, author: str | None = None) -> Versions:
    """Both versions of an export. A tier that is gone as a whole counts as unchanged."""
    edited = _with_word_edits(old.segments, new.segments)
    texts = [text or segment.text for text, segment in zip(edited, new.segments, strict=True)]
    tiers = set(new.note_tiers)
    before = [Passage(_entry(segment, segment.text, tiers, None)) for segment in old.segments]
    after = [Passage(_entry(segment, text, tiers, author)) for segment, text in zip(new.segments, texts, strict=True)]
    return Versions(
        old=[each for each in before if each.entry.text],
        new=[each for each in after if each.entry.text],
        overruled=[segment for text, segment in zip(edited, new.segments, strict=True) if text is None],
    )


def distance(one: Export, other: Export) -> int:
    """How many segments are in only one of two files. One that differs counts twice."""
    first, second = (
        Counter(
            (each.text, each.start_us, each.end_us, each.speaker, each.status, each.notes) for each in file.segments
        )
        for file in (one, other)
    )
    return (first - second).total() + (second - first).total()


def _entry(segment: ExportedSegment, text: str, tiers: set[str], author: str | None) -> Entry:
    text = storable(text).strip()
    is_timed = segment.start_us is not None and segment.end_us is not None
    return Entry(
        text=text,
        start_us=segment.start_us or 0,
        end_us=segment.end_us or 0,
        timing="edited" if is_timed else "none",
        speaker=segment.speaker,
        recording=segment.recording,
        status=segment.status if STATUS in tiers else None,
        notes=tuple(note for note in segment.notes if note[0] in tiers),
        words=_words(text, segment.words),
        author=author,
    )


def _words(text: str, labels: Sequence[Label]) -> tuple[EntryWord, ...]:
    """Words that spell a text. Those that the file has times for get them."""
    timed = tuple(EntryWord(label, start, end, "edited") for label, start, end in labels)
    spelt = " ".join(word.text for word in timed)
    if "".join(spelt.split()) == "".join(text.split()):
        return timed
    old = units_of([Entry(spelt, words=timed)])
    new = units_of([Entry(text)])
    for at, old_at in enumerate(Diff(old, new).in_base):
        if old_at is not None and old[old_at].text == new[at].text:
            new[at] = old[old_at]._replace(gap=new[at].gap)
    return tuple(words_of(new))


def _with_word_edits(old: Sequence[ExportedSegment], new: Sequence[ExportedSegment]) -> list[str | None]:
    """The text of each new segment, with the edits to its tier of words. None where the two clash."""
    tables = [(key, {(each.tier, key(each)): each for each in old}) for key in _SIGNS]
    texts: list[str | None] = []
    for segment in new:
        alike = filter(None, (table.get((segment.tier, key(segment))) for key, table in tables))
        # A boundary that is moved takes words in or leaves them out, and they are not edited by that.
        before = next(
            (each for each in alike if _span(each) == _span(segment) or _is_retyped_in_place(each, segment)), None
        )
        if before and before.words and segment.words and segment.tier:
            texts.append(merged_text(_spelt(before), segment.text, _spelt(segment)) if segment.text else "")
        else:
            texts.append(segment.text)
    return texts


def _is_retyped_in_place(old: ExportedSegment, new: ExportedSegment) -> bool:
    """Whether two segments have as many words, each of which overlaps its counterpart."""
    if len(old.words) != len(new.words):
        return False
    return all(one[1] < other[2] and other[1] < one[2] for one, other in zip(old.words, new.words, strict=True))


def _spelt(segment: ExportedSegment) -> str:
    return join_words(text for text, _, _ in segment.words)
