"""A corrected segment's words, as annotations of a tier of words that was read as the speech."""

from inspector.backend.export.in_place.branches import Branch, shared_time
from inspector.backend.export.in_place.fitting import holds_text, inside
from inspector.backend.export.in_place.plan import PlannedTier
from inspector.backend.export.in_place.seating import rounded_time
from inspector.backend.transcript import tier_names
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_links import Span
from inspector.backend.transcript.tiers import NO_ROW, Timing


def word_spans(transcript: Transcript, row: int, segment: Span, resolution: int) -> list[Span]:
    """The times of a segment's words, such that they can stand on a tier within it."""
    rows = transcript.words_of(row)
    spans = transcript.words.take(slice(rows.start, rows.stop)).spans()
    rounded = [(rounded_time(start, resolution), rounded_time(end, resolution)) for start, end in spans]
    return inside(segment, rounded, resolution)


def word_annotations(
    transcript: Transcript, row: int, spans: list[Span], old: dict[int, Branch], path: list[PlannedTier]
) -> list[Branch]:
    """An annotation for each of a segment's words. A typed word takes over that of the word which it replaces.

    `old` has those of the source's words, by their row, and loses the ones that are used. `path` leads from the tier
    that times the words to the one that spells them.
    """
    words = transcript.words
    rows = transcript.words_of(row)
    found = {word: old.pop(int(words.row_id[word]), None) for word in rows}
    branches = []
    for word, span in zip(rows, spans, strict=True):
        branch = found[word] or _replaced(old, span) or Branch(path[0], span, is_estimated=True)
        if words.row_id[word] == NO_ROW or not found[word]:
            branch.reach(path[1:]).text = words.text(word)
            _drop_scores(branch)
        branch.span = span
        branch.is_estimated = branch.is_estimated and words.timing[word] != Timing.EDITED
        branches.append(branch)
    return branches


def _replaced(old: dict[int, Branch], span: Span) -> Branch | None:
    """Take out the first of the unused annotations that lies mostly at a span, or that the span lies mostly in."""
    for word, branch in old.items():
        shortest = min(span[1] - span[0], branch.span[1] - branch.span[0])
        if 2 * shared_time(branch.span, span) > shortest:
            return old.pop(word)
    return None


def emptied(branches: list[Branch], path: list[PlannedTier]) -> list[Branch]:
    """Those annotations of deleted words that must stay, with no text, because a gloss or the like depends on them."""
    for branch in branches:
        branch.reach(path[1:]).text = ""
        _drop_scores(branch)
    return [branch for branch in branches if holds_text(branch)]


def _drop_scores(word: Branch) -> None:
    """The recogniser's tokens and confidence go with the word that they were about."""
    for tier in list(word.below):
        if tier_names.is_about_words(tier.name.rpartition(" - ")[2].partition("@")[0]):
            del word.below[tier]
