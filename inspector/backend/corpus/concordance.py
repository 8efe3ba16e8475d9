"""Each place in a corpus where a word, a pattern or a token occurs, with the text around it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import regex

from inspector.backend.base.files import write_atomically
from inspector.backend.corpus.file_text import FileText, TierText
from inspector.backend.corpus.members import Corpus
from inspector.backend.corpus.text_index import texts_of
from inspector.backend.corrections.tier_search import SPEECH, TextTier
from inspector.backend.text.spreadsheets import table_bytes
from inspector.backend.text.user_regex import TIME_LIMIT_S, time_limited
from inspector.backend.transcript import search
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.search import TextQuery
from inspector.backend.transcript.selection import Selection
from inspector.backend.transcript.tiers import TokenType

Unit = Literal["text", "speech", "token"]  # text is looked for on every tier
UNITS: tuple[Unit, ...] = ("text", "speech", "token")
MOST_LINES = 50_000
_JOINS_ON = regex.compile(r"\p{jt=D}\p{jt=T}*$")
_JOINS_BACK = regex.compile(r"[\p{jt=D}\p{jt=R}]")


class Line(NamedTuple):
    """One match, with its place in the corpus and the text around it."""

    member: int
    row: int  # in its tier
    start: int  # of the match in that row's text
    before: str
    match: str
    after: str
    seconds: float | None
    speaker: str | None
    tier: TextTier = SPEECH


class Concordance(NamedTuple):
    """The result of searching a corpus."""

    lines: list[Line]
    is_cut: bool  # there were more than MOST_LINES
    unread: list[str]  # the names of the files that could not be searched


def concordance(corpus: Corpus, query: TextQuery, unit: Unit) -> Concordance:
    """Every match in the corpus's corrected text, or among its tokens."""
    query.pattern()  # a faulty one is refused before any file is read
    unread: dict[str, str] = {}
    found = (
        _line(member, text, *place)
        for member, text in texts_of(corpus.members, "Searching the corpus", unread)
        for place in _places(text, query, unit)
    )
    lines = list(islice(found, MOST_LINES + 1))
    return Concordance(lines[:MOST_LINES], len(lines) > MOST_LINES, list(unread))


def selection_of(transcript: Transcript, line: Line) -> Selection | None:
    """What a line stands for, or None if the text has been changed since the search."""
    tier = line.tier
    end = line.start + len(line.match)
    if line.row >= tier.size(transcript) or tier.text(transcript, line.row)[line.start : end] != line.match:
        return None
    return tier.selection(transcript, line.row, line.start, end)


def trimmed(query: TextQuery) -> TextQuery:
    """The query without the spaces around a whole word, which come with pasting it."""
    return replace(query, text=query.text.strip()) if query.whole_words and not query.is_regex else query


def still_joined(*parts: str) -> list[str]:
    """For the screen: Arabic letters keep the shapes that they have in the word, though a match cuts it."""
    shown = list(parts)
    for at, (before, after) in enumerate(pairwise(parts)):
        if _JOINS_ON.search(before) and _JOINS_BACK.match(after):
            shown[at : at + 2] = shown[at] + "\u200d", "\u200d" + after
    return shown


def save_concordance(corpus: Corpus, lines: list[Line], path: Path) -> None:
    """Write the lines as a CSV table."""
    header = ("file", "start_s", "speaker", "before", "match", "after", "tier")
    names = [member.group.name for member in corpus.members]
    rows = (
        (names[line.member], line.seconds, line.speaker, line.before, line.match, line.after, line.tier.name)
        for line in lines
    )
    write_atomically(path, table_bytes(header, rows))


def _places(text: FileText, query: TextQuery, unit: Unit) -> list[tuple[TierText, int, int, int]]:
    """Each match's tier, row, start and end."""
    if unit == "token":
        return [(text.speech, *place) for place in _token_places(text, query)]
    return text.find(trimmed(query), "speech" if unit == "speech" else "all")


def _token_places(text: FileText, query: TextQuery) -> Iterator[tuple[int, int, int]]:
    tokens = text.tokens
    pattern = query.pattern()
    number = query.text.strip().removeprefix("#")

    def matches(token: TokenType, label: str) -> bool:
        if query.text.startswith("#") and number.isdecimal():
            return str(token.id) == number
        forms = token.piece or "", label, (token.data or b"").decode(errors="replace").strip()
        with time_limited():
            return any(pattern.fullmatch(query.folded(form), timeout=TIME_LIMIT_S) for form in forms if form)

    wanted = np.array(list(map(matches, tokens.types, tokens.labels)), bool)[tokens.label]
    for segment, word in zip(tokens.segment[wanted].tolist(), tokens.word[wanted].tolist(), strict=True):
        yield segment, *text.span_of_word(segment, word)


def _line(member: int, text: FileText, tier: TierText, row: int, start: int, end: int) -> Line:
    words = text.words_at(tier, row, start, end)
    seconds = text.words.clock.seconds(words[0]) if words else tier.clock.seconds(row)
    context = search.in_context(tier.text(row), start, end)
    return Line(member, row, start, *context, seconds and seconds[0], text.speaker(tier, row), tier.tier)
