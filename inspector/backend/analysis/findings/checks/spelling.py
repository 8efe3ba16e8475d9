"""Words that a corpus's spelling rules would write otherwise."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import quoted
from inspector.backend.analysis.findings.model import Finding, Fix
from inspector.backend.analysis.findings.settings import SpellingRule
from inspector.backend.corrections.edits.replace import replacements
from inspector.backend.corrections.edits.untyped_marks import bare
from inspector.backend.text.characters import Span, in_form_of
from inspector.backend.transcript.search import TextQuery, matches_in

_MOST_REMEMBERED = 100_000  # the whole transcript is checked after each edit, and nearly all of it is as it was
_unmarked = lru_cache(_MOST_REMEMBERED)(bare)


class _Respelling(NamedTuple):
    """A new text for a stretch of a segment."""

    start: int
    end: int
    new: str


def old_spellings(evidence: Evidence) -> Iterator[Finding]:
    """One finding for each word or phrase with an old spelling. Its fix applies all the rules that it breaks."""
    if not evidence.settings.spelling:
        return
    transcript = evidence.transcript
    by_text = _respellings(transcript.segments.labels, evidence.settings.spelling)
    for row, label in enumerate(transcript.segments.label.tolist()):
        if label not in by_text:
            continue
        text = transcript.segments.text(row)
        spans = transcript.word_spans(row)
        rows = transcript.words_of(row)
        for places, own in _by_words(spans, by_text[label]):
            words = rows[places.start : places.stop]
            if evidence.explained[words.start : words.stop].any() or evidence.is_label[words.start]:
                continue
            start = min(spans[places.start][0], own[0].start)
            end = max(spans[places[-1]][1], own[-1].end)
            new = in_form_of(text[start:end], _applied(text, start, end, own))
            reason = f"{quoted(text[start:end])} is {quoted(new)} by the spelling rules."
            evidence.explain(words)
            fix = Fix("respell", words, text=new, span=(start, end))
            yield evidence.finding("spelling", "low", reason, words, fix=fix, weight=0.1)


def _respellings(texts: Sequence[str], rules: Sequence[SpellingRule]) -> dict[int, list[_Respelling]]:
    """By the number of each text that has any. Where two rules meet, the earlier wins."""
    unmarked = list(map(_unmarked, texts))
    found: dict[int, list[_Respelling]] = defaultdict(list)
    taken: dict[int, set[int]] = defaultdict(set)
    for rule in rules:
        sought = bare(rule.old)
        for number in [number for number, text in enumerate(unmarked) if sought in text]:
            for each in _by_rule(texts[number], rule):
                if taken[number].isdisjoint(range(each.start, each.end)):
                    taken[number].update(range(each.start, each.end))
                    found[number].append(each)
    return {number: sorted(own) for number, own in found.items()}


@lru_cache(_MOST_REMEMBERED)
def _by_rule(text: str, rule: SpellingRule) -> tuple[_Respelling, ...]:
    found = replacements(text, _query(rule.old, rule), rule.new)
    done = _already_new(text, rule) if found else set()
    return tuple(
        _Respelling(start, end, new)
        for (start, end), new in found.items()
        if in_form_of(text[start:end], new) != text[start:end] and not done.issuperset(range(start, end))
    )


def _query(text: str, rule: SpellingRule) -> TextQuery:
    """A word with another tone is another word, but a letter is respelt under whatever marks it has."""
    is_mark = not bare(text)
    match_accents = rule.whole_words or is_mark
    return TextQuery(text, match_case=not rule.old.islower(), match_accents=match_accents, whole_words=rule.whole_words)


def _already_new(text: str, rule: SpellingRule) -> set[int]:
    """The places that have the new spelling, if that holds the old. Or `s` to `sh` would go on to `shh`."""
    old = bare(rule.old)
    new = bare(rule.new)
    if old == new or old not in new:
        return set()
    query = _query(rule.new, rule)
    return {at for match in matches_in(text, query.pattern(), query.folded) for at in range(*match.span)}


def _by_words(spans: Sequence[Span], respellings: list[_Respelling]) -> list[tuple[range, list[_Respelling]]]:
    """Respellings in groups that share words, each with the places of those words in the segment."""
    groups: list[tuple[range, list[_Respelling]]] = []
    first = 0
    for each in respellings:
        while first < len(spans) and spans[first][1] <= each.start:
            first += 1
        stop = first
        while stop < len(spans) and spans[stop][0] < each.end:
            stop += 1
        if stop == first:
            continue
        if groups and first in groups[-1][0]:
            places, own = groups.pop()
            own.append(each)
            groups.append((range(places.start, stop), own))
        else:
            groups.append((range(first, stop), [each]))
    return groups


def _applied(text: str, start: int, end: int, respellings: list[_Respelling]) -> str:
    """A stretch of a text, respelt."""
    parts = []
    for each in respellings:
        parts += [text[start : each.start], each.new]
        start = each.end
    return "".join(parts) + text[start:end]
