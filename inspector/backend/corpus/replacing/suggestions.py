"""The replacements that a correction suggests. They are only ever offered: most other places are right as they are."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from inspector.backend.analysis.scoring.orthography import without_punctuation
from inspector.backend.corpus.replacing.proposals import Rule
from inspector.backend.corrections.entries import Entry, EntryWord
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.search import TextQuery

_MOST_WORDS = 3  # on either side; more is a sentence typed anew, and not a word that was misheard
_MOST_RULES = 5


def suggested_rules(before: Entry, after: Entry) -> list[Rule]:
    """A rule for each word of the recogniser's that was retyped between two states of a segment."""
    rules = []
    for gone, typed in _exchanges(before.words, after.words):
        old = _text(gone)
        new = _text(typed)
        is_recognised = all(word.original is not None for word in gone)
        is_still_there = old == new or old in (_text([word]) for word in typed)
        if is_recognised and old and new and not is_still_there and max(len(gone), len(typed)) <= _MOST_WORDS:
            rules.append(_rule(old, new))
    return list(dict.fromkeys(rules))[:_MOST_RULES]


def _exchanges(
    before: Sequence[EntryWord], after: Sequence[EntryWord]
) -> Iterator[tuple[Sequence[EntryWord], Sequence[EntryWord]]]:
    """Each run of words that gave way to another, one by one where there are as many."""
    blocks = Levenshtein.opcodes([word.text for word in before], [word.text for word in after]).as_matching_blocks()
    old_start = 0
    new_start = 0
    for block in blocks:
        gone = before[old_start : block.a]
        typed = after[new_start : block.b]
        if len(gone) == len(typed):
            yield from (([old], [new]) for old, new in zip(gone, typed, strict=True))
        else:
            yield gone, typed
        old_start = block.a + block.size
        new_start = block.b + block.size


def _text(words: Sequence[EntryWord]) -> str:
    return without_punctuation(join_words(word.text for word in words))


def _rule(old: str, new: str) -> Rule:
    """A capital that both have may only begin a sentence, so each place keeps its own."""
    if _is_capitalised(old) and _is_capitalised(new):
        old = old.lower()
        new = new.lower()
    query = TextQuery(old, match_case=old != old.lower(), match_accents=True, whole_words=True)
    return Rule(query, new, only_speech=True, only_recognised=True)


def _is_capitalised(text: str) -> bool:
    return text != text.lower() and text == text.lower().capitalize()
