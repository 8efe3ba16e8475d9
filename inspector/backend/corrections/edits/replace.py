"""Find and replace."""

from functools import cache

import regex

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.text import with_text
from inspector.backend.corrections.entries import Change
from inspector.backend.text.characters import Span
from inspector.backend.text.user_regex import time_limited
from inspector.backend.transcript.search import Hits, TextQuery, matches_in

_GROUP = regex.compile(r"\\(\d|\\)")


def replacements(text: str, query: TextQuery, template: str) -> dict[Span, str]:
    """What each match becomes. After a regular expression, `\\1` stands for its first group as it was typed."""
    with time_limited():
        found = matches_in(text, query.pattern(), cache(query.folded))
    return {spans[0]: _filled(template, text, spans) if query.is_regex else template for spans in found}


def replace_hits(transcript: Corrected, hits: Hits, query: TextQuery, template: str) -> Change:
    spans: dict[int, list[Span]] = {}
    for row, start, end in hits.tolist():
        spans.setdefault(row, []).append((start, end))
    entries = {}
    for row, wanted in spans.items():
        text = transcript.segments.text(row)
        new = replacements(text, query, template)
        parts: list[str] = []
        done = 0
        for start, end in wanted:
            if start >= done and (start, end) in new:
                parts = [*parts, text[done:start], new[start, end]]
                done = end
        entries[row] = with_text(transcript, row, "".join(parts) + text[done:])
    return transcript.revised(entries)


def _filled(template: str, text: str, spans: list[Span]) -> str:
    def group(match: regex.Match[str]) -> str:
        if match[1] == "\\":
            return "\\"
        return text[slice(*spans[int(match[1])])] if int(match[1]) < len(spans) else str(match[0])

    return _GROUP.sub(group, template)
