"""Find and replace. A replacement never changes a mark that the user did not type in the pattern."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import regex
from msgspec import structs

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.text import storable, with_text
from inspector.backend.corrections.edits.untyped_marks import Letter, bare, letters_of, with_marks
from inspector.backend.corrections.entries import Change, Entry
from inspector.backend.corrections.notes import as_notes
from inspector.backend.corrections.tier_search import SPEECH, TextTier, TierHits, find_in_tiers, texts_of
from inspector.backend.text.characters import GRAPHEME, Span
from inspector.backend.text.user_regex import time_limited
from inspector.backend.text.wording import listed
from inspector.backend.transcript.search import Match, TextQuery, matches_in

_GROUP = regex.compile(r"\\(\d|\\)")


class Substitution(NamedTuple):
    """A new text for a stretch of one segment's speech or note."""

    row: int
    tier: TextTier
    start: int
    end: int
    new: str


def replace_text(
    transcript: Corrected, old: str, new: str, whole_words: bool, tier: str | None = None
) -> tuple[Change, int]:
    """The change that replaces a text in the speech, or else on one tier of notes, and how many times.

    Case and marks count; NFC equals NFD.
    """
    if not old:
        raise InspectorError("There is no text to look for. Give the text that is to be replaced.")
    if tier is not None and tier not in transcript.note_tiers:
        raise InspectorError(
            f"{transcript.source.path.name} has no tier of notes named “{tier}”. "
            f"It has {listed(transcript.note_tiers) or 'none'}."
        )
    query = TextQuery(old, match_case=True, match_accents=True, whole_words=whole_words)
    tiers = [TextTier(tier)]
    return replace_hits(transcript, find_in_tiers(texts_of(transcript, tiers), query), query, new, tiers)


def replace_hits(
    transcript: Corrected, hits: TierHits, query: TextQuery, template: str, tiers: Sequence[TextTier] = (SPEECH,)
) -> tuple[Change, int]:
    """The change that replaces these hits of a search of these tiers, and how many of them it replaces."""
    return substituted(transcript, substitutions(transcript, hits, query, template, tiers))


def substitutions(
    transcript: Corrected, hits: TierHits, query: TextQuery, template: str, tiers: Sequence[TextTier]
) -> list[Substitution]:
    """What the hits become, without those that cannot be edited or whose marks cannot be kept."""

    @cache
    def in_text(text: str) -> dict[Span, str]:
        return replacements(text, query, template)

    found = []
    for row, start, end, number in hits.tolist():
        tier = tiers[number]
        new = in_text(tier.text(transcript, row)).get((start, end)) if tier.is_editable else None
        if new is not None:
            found.append(Substitution(row, tier, start, end, new))
    return found


def substituted(transcript: Corrected, wanted: Iterable[Substitution]) -> tuple[Change, int]:
    """The change that makes these substitutions, and how many it makes. Of two that overlap, the first is made."""
    by_text: dict[tuple[int, TextTier], list[Substitution]] = defaultdict(list)
    for each in wanted:
        by_text[each.row, each.tier].append(each)
    by_row: dict[int, dict[str | None, str]] = defaultdict(dict)
    count = 0
    for (row, tier), own in by_text.items():
        text = tier.text(transcript, row)
        parts: list[str] = []
        done = 0
        for each in sorted(own, key=lambda each: each.start):
            if each.start >= done:
                parts += [text[done : each.start], each.new]
                done = each.end
                count += 1
        by_row[row][tier.name] = "".join(parts) + text[done:]
    return transcript.revised({row: _with_texts(transcript, row, texts) for row, texts in by_row.items()}), count


def _with_texts(transcript: Corrected, row: int, texts: dict[str | None, str]) -> Entry | None:
    """A segment's entry with new texts by their tier, where None is the speech."""
    entry = with_text(transcript, row, texts[None]) if None in texts else transcript.stored_entry(row)
    notes = {tier: storable(text).strip() for tier, text in texts.items() if tier is not None}
    return structs.replace(entry, notes=as_notes(dict(entry.notes) | notes)) if entry and notes else entry


def replacements(text: str, query: TextQuery, template: str) -> dict[Span, str]:
    """What each match in a text becomes. One whose marks cannot be kept is left out.

    After a regular expression, `\\1` in the template stands for the first group as it is written in the text.
    """
    found = {span: _replacement(text, match, query, template) for span, match in _matches(text, query).items()}
    return {span: new for span, new in found.items() if new is not None}


def replacement_at(text: str, span: Span, query: TextQuery, template: str) -> str | None:
    """One of the `replacements`."""
    match = _matches(text, query).get(span)
    return _replacement(text, match, query, template) if match else None


@lru_cache(maxsize=4)  # a list on the screen asks for each match of a long text in turn
def _matches(text: str, query: TextQuery) -> dict[Span, Match]:
    with time_limited():
        return {match.span: match for match in matches_in(text, query.pattern(), cache(query.folded))}


def _replacement(text: str, match: Match, query: TextQuery, template: str) -> str | None:
    new = _with_groups(template, text, match) if query.is_regex else template
    old = text[slice(*match.span)]
    if not query.is_regex and query.text.islower():
        new = _with_capitals_of(old, new)
    if old.isascii() and query.text.isascii():
        return new
    if bare(old) != bare(match.compared):  # it covers only part of a letter
        return None
    untyped = _untyped_by_regex(text, match, query.text, template) if query.is_regex else _untyped(old, query.text)
    if untyped is None:
        return None
    return with_marks(new, untyped, decomposed=not unicodedata.is_normalized("NFC", old))


def _with_capitals_of(old: str, new: str) -> str:
    """A pattern in small letters says nothing of capitals, so a sentence's first word keeps its own."""
    if sum(map(str.isupper, old)) > 1 and old.isupper():
        return new.upper()
    return new[:1].upper() + new[1:] if old[:1].isupper() else new


def _untyped(old: str, pattern: str) -> list[Letter] | None:
    """The matched letters, each without the marks that the pattern gives it. None if one lacks such a mark."""
    found = letters_of(old)
    typed = letters_of(pattern)
    if len(found) != len(typed):
        return None
    pairs = list(zip(found, typed, strict=True))
    if any(wanted.without(letter.marks).marks for letter, wanted in pairs):
        return None
    return [letter.without(wanted.marks) for letter, wanted in pairs]


def _untyped_by_regex(text: str, match: Match, pattern: str, template: str) -> list[Letter]:
    """The matched letters, without the marks that the pattern spells out and those that a group takes along."""
    typed = letters_of(pattern)
    numbers = [int(name) for name in _GROUP.findall(template) if name.isdecimal()]
    copied = [range(*match.groups[number]) for number in numbers if number < len(match.groups)]
    untyped = []
    for grapheme in GRAPHEME.finditer(text, *match.span):
        letter = Letter.of(grapheme[0])
        if any(grapheme.start() in group for group in copied):
            untyped.append(letter.without(letter.marks))
        else:
            untyped.append(letter.without("".join(each.marks for each in typed if each.base == letter.base)))
    return untyped


def _with_groups(template: str, text: str, match: Match) -> str:
    def group(reference: regex.Match[str]) -> str:
        if reference[1] == "\\":
            return "\\"
        number = int(reference[1])
        return text[slice(*match.groups[number])] if number < len(match.groups) else str(reference[0])

    return _GROUP.sub(group, template)
