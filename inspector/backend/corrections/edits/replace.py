"""Find and replace. A replacement never changes a mark that the user did not type in the pattern."""

import unicodedata
from collections import defaultdict
from functools import cache

import regex

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.text import with_text
from inspector.backend.corrections.edits.untyped_marks import Letter, bare, letters_of, with_marks
from inspector.backend.corrections.entries import Change
from inspector.backend.text.characters import GRAPHEME, Span
from inspector.backend.text.user_regex import time_limited
from inspector.backend.transcript.search import Hits, Match, TextQuery, find_text, matches_in

_GROUP = regex.compile(r"\\(\d|\\)")


def replace_text(transcript: Corrected, old: str, new: str, whole_words: bool) -> tuple[Change, int]:
    """The change that replaces a text in all segments, and how many times. Case and marks count; NFC equals NFD."""
    if not old:
        raise InspectorError("There is no text to look for. Give the text that is to be replaced.")
    query = TextQuery(old, match_case=True, match_accents=True, whole_words=whole_words)
    hits = find_text(transcript.segments.labels, transcript.segments.label, query)
    return replace_hits(transcript, hits, query, new)


def replace_hits(transcript: Corrected, hits: Hits, query: TextQuery, template: str) -> tuple[Change, int]:
    """The change that replaces these hits of a search, and how many of them it replaces."""
    spans_by_row: dict[int, list[Span]] = defaultdict(list)
    for row, start, end in hits.tolist():
        spans_by_row[row].append((start, end))
    entries = {}
    count = 0
    for row, spans in spans_by_row.items():
        text = transcript.segments.text(row)
        new = replacements(text, query, template)
        parts: list[str] = []
        done = 0
        for start, end in spans:
            if start >= done and (start, end) in new:
                parts += [text[done:start], new[start, end]]
                done = end
                count += 1
        if parts:
            entries[row] = with_text(transcript, row, "".join(parts) + text[done:])
    return transcript.revised(entries), count


def replacements(text: str, query: TextQuery, template: str) -> dict[Span, str]:
    """What each match in a text becomes. One whose marks cannot be kept is left out.

    After a regular expression, `\\1` in the template stands for the first group as it is written in the text.
    """
    with time_limited():
        matches = matches_in(text, query.pattern(), cache(query.folded))
    found = {match.span: _replacement(text, match, query, template) for match in matches}
    return {span: new for span, new in found.items() if new is not None}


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
