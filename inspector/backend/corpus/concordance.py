"""Each place in a corpus where a word, a pattern or a token occurs, with the text around it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import regex

from inspector.backend.base.files import write_atomically
from inspector.backend.corpus.members import Corpus, read_all
from inspector.backend.text.spreadsheets import table_bytes
from inspector.backend.text.user_regex import TIME_LIMIT_S, time_limited
from inspector.backend.transcript import search
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.search import TextQuery
from inspector.backend.transcript.selection import Selection, tier_of
from inspector.backend.transcript.tiers import NO_ROW, TokenType

Unit = Literal["text", "token"]
UNITS: tuple[Unit, ...] = ("text", "token")
MOST_LINES = 50_000
_JOINS_ON = regex.compile(r"\p{jt=D}\p{jt=T}*$")
_JOINS_BACK = regex.compile(r"[\p{jt=D}\p{jt=R}]")


class Line(NamedTuple):
    """One match, with its place in the corpus and the text around it."""

    member: int
    segment: int
    start: int  # of the match in its segment's text
    before: str
    match: str
    after: str
    seconds: float | None
    speaker: str | None


class Concordance(NamedTuple):
    """The result of searching a corpus."""

    lines: list[Line]
    is_cut: bool  # there were more than MOST_LINES
    unread: list[str]  # the names of the files that could not be searched


def concordance(corpus: Corpus, query: TextQuery, unit: Unit) -> Concordance:
    """Every match in the corpus's corrected text, or among its tokens."""
    query.pattern()  # a faulty one is refused before any file is read
    unread: list[str] = []
    places_in = _token_places if unit == "token" else _text_places
    found = (
        _line(member, transcript, *place)
        for member, transcript in read_all(corpus, "Searching the corpus", unread)
        for place in places_in(transcript, query)
    )
    lines = list(islice(found, MOST_LINES + 1))
    return Concordance(lines[:MOST_LINES], len(lines) > MOST_LINES, unread)


def selection_of(transcript: Transcript, line: Line) -> Selection | None:
    """The words that a line stands for, or None if the text has been changed since the search."""
    end = line.start + len(line.match)
    if (
        line.segment >= len(transcript.segments)
        or transcript.segments.text(line.segment)[line.start : end] != line.match
    ):
        return None
    return search.selection_of_hit(transcript, line.segment, line.start, end)


def still_joined(*parts: str) -> list[str]:
    """For the screen: Arabic letters keep the shapes that they have in the word, though a match cuts it."""
    shown = list(parts)
    for at, (before, after) in enumerate(pairwise(parts)):
        if _JOINS_ON.search(before) and _JOINS_BACK.match(after):
            shown[at : at + 2] = shown[at] + "\u200d", "\u200d" + after
    return shown


def save_concordance(corpus: Corpus, lines: list[Line], path: Path) -> None:
    """Write the lines as a CSV table."""
    rows = (
        (corpus.members[line.member].group.name, line.seconds, line.speaker, line.before, line.match, line.after)
        for line in lines
    )
    write_atomically(path, table_bytes(("file", "start_s", "speaker", "before", "match", "after"), rows))


def _text_places(transcript: Transcript, query: TextQuery) -> list[list[int]]:
    if query.whole_words and not query.is_regex:
        query = replace(query, text=query.text.strip())
    return list(search.find_text(transcript.segments.labels, transcript.segments.label, query).tolist())


def _token_places(transcript: Transcript, query: TextQuery) -> Iterator[tuple[int, int, int]]:
    tokens = transcript.tokens
    pattern = query.pattern()
    number = query.text.strip().removeprefix("#")

    def matches(token: TokenType, label: str) -> bool:
        if query.text.startswith("#") and number.isdecimal():
            return str(token.id) == number
        forms = token.piece or "", label, (token.data or b"").decode(errors="replace").strip()
        with time_limited():
            return any(pattern.fullmatch(query.folded(form), timeout=TIME_LIMIT_S) for form in forms if form)

    wanted = np.array(list(map(matches, tokens.types, tokens.labels)), bool)[tokens.label]
    spoken = (tokens.word != NO_ROW) | (transcript.original.tokens.word == NO_ROW)  # and not replaced by the user
    for row in np.flatnonzero(wanted & spoken & (tokens.segment != NO_ROW)).tolist():
        yield search.place_of_token(transcript, row)


def _line(member: int, transcript: Transcript, segment: int, start: int, end: int) -> Line:
    item = search.selection_of_hit(transcript, segment, start, end)
    seconds = tier_of(transcript, item.tier).seconds(item.first)
    context = search.in_context(transcript.segments.text(segment), start, end)
    return Line(member, segment, start, *context, seconds and seconds[0], transcript.speaker(segment))
