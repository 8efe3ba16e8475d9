"""CSV and TSV: Whisper's, whisper.cpp's, and ours by segment, word or token."""

import re
from collections.abc import Iterator
from itertools import groupby

from inspector.backend.formats.engines.whisper_cpp import join_pieces
from inspector.backend.formats.exchange.table_layout import MISSING, NOTES_PREFIX, Header, Row, find_header, rows_under
from inspector.backend.formats.exchange.table_times import Times
from inspector.backend.formats.line_shape import title_warnings
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted, listed, shortened
from inspector.backend.transcript.build.draft import Draft, Segment, Token, Word
from inspector.backend.transcript.build.segments import segments_from
from inspector.backend.transcript.model import Remark, Status
from inspector.backend.transcript.tier_links import MARKS
from inspector.backend.transcript.tier_names import STATUS
from inspector.backend.transcript.tiers import TokenKind, TokenType

_ALWAYS_READ = ("start", "end", "segment", "recording", "speaker", "confidence", "timing", STATUS)
_OF_TOKENS = ("word_number", "id", "piece", "bytes", "kind")
_NEARLY_ALL = 0.9


def recognises(source: SourceFile) -> bool:
    return find_header(source) is not None


def read(source: SourceFile) -> Draft:
    header = find_header(source)
    assert header
    if twice := [name for name in header.names if name and header.names.count(name) > 1]:
        raise source.line_error(header.line, f"there are two columns called {twice[0]}. Rename or remove one.")
    rows = list(rows_under(source, header))
    by_word = _is_by_word(header, rows)
    times = Times(source, header, rows, "word" if by_word else "text")
    warnings = title_warnings([line for line in source.lines[: header.line] if _is_title(line, header)])
    warnings += times.warnings
    if not by_word:
        header, rows = _with_further_notes(header, rows)
        warnings += _about_notes(header, rows)
    if unread := _unread_columns(header, rows, by_word):
        warnings.append(
            f"Left out: the {'column' if len(unread) == 1 else 'columns'} {listed(unread, most=12)}. "
            f"To read a column as notes, head it “{NOTES_PREFIX}NAME”."
        )
    if rows and not any(row.get("text") or row.get("word") or row.get("kind") for row in rows):
        warnings.append(f"The column “{'word' if 'word' in header.names else 'text'}” is empty in every row.")
    segments = _from_words(source, header, rows, times) if by_word else _from_segments(header, rows, times)
    if STATUS in header.names:
        _warn_about_marks(rows, warnings)
    return Draft.gather(
        "table", segments, times_some_words=not by_word, warnings=warnings, note_tiers=header.note_tiers()
    )


def _is_title(line: str, header: Header) -> bool:
    """Excel's `sep=;` and an empty row are none."""
    return bool(line.replace(header.delimiter, "").strip('" ')) and not line.lower().startswith("sep=")


def _is_by_word(header: Header, rows: list[Row]) -> bool:
    """With both columns, rows are words if they repeat their sentence. Otherwise `word` picks one out of `text`."""
    if "word" not in header.names or "text" not in header.names:
        return "word" in header.names
    if "piece" in header.names:
        return True
    if not any(row.get("word") for row in rows):
        return False
    words = sum(len(row.get("word").split()) for row in rows)
    in_texts = sum(len(text.split()) for text, _ in groupby(row.get("text") for row in rows))
    return words >= _NEARLY_ALL * in_texts


def _with_further_notes(header: Header, rows: list[Row]) -> tuple[Header, list[Row]]:
    """The table with each further column of text, such as a translation, renamed as a tier of notes."""
    spoken = [row for row in rows if row.get("text")]
    taken = {*_ALWAYS_READ, "", "text", "word"}
    renamed = {
        name: NOTES_PREFIX + title
        for name, title in zip(header.names, header.titles, strict=True)
        if name not in taken and not name.startswith(NOTES_PREFIX) and NOTES_PREFIX + title not in header.names
        if any(_is_text(row.get(name)) for row in spoken)
    }
    if not renamed:
        return header, rows
    rows = [Row(row.line, {renamed.get(name, name): cell for name, cell in row.cells.items()}) for row in rows]
    return header._replace(names=[renamed.get(name, name) for name in header.names]), rows


def _is_text(cell: str) -> bool:
    return cell.upper() not in MISSING and any(map(str.isalpha, cell))


def _about_notes(header: Header, rows: list[Row]) -> Iterator[str]:
    tiers = header.note_tiers()
    speech = header.titles[header.names.index("text")]
    if tiers and speech.lower() != "text":
        notes = listed(f"“{shortened(tier)}”" for tier in tiers)
        yield f"The column “{speech}” was read as the speech, and {notes} as notes. To use another, head it “text”."
    if lost := sum(not row.get("text") and any(row.get(NOTES_PREFIX + tier) for tier in tiers) for row in rows):
        yield f"Left out: the notes of {counted(lost, 'row')} with no speech."


def _unread_columns(header: Header, rows: list[Row], by_word: bool) -> list[str]:
    known = {*_ALWAYS_READ, "word" if by_word else "text", *(_OF_TOKENS if "piece" in header.names else ())}
    others = (name for name in dict.fromkeys(header.names) if name not in known and not name.startswith(NOTES_PREFIX))
    filled = (name for name in others if any(row.get(name) for row in rows))
    return [f"“{shortened(name)}”" if name else "with no name" for name in filled]


def _from_segments(header: Header, rows: list[Row], times: Times) -> Iterator[Segment]:
    """The segments of a table with a row for each."""
    has_remarks = STATUS in header.names or header.note_tiers()
    segments = [
        Segment(
            row.cells.get("text", ""),
            *times.span(row),
            speaker=_speaker(row),
            recording=_text(row, "recording"),
            confidence=times.number(row, "confidence"),
            estimated=_estimated(row),
            remark=_remark(header, [row]) if has_remarks else None,
        )
        for row in rows
    ]
    return join_pieces(segments, needs_spaces=True)


def _from_words(source: SourceFile, header: Header, rows: list[Row], times: Times) -> Iterator[Segment]:
    """The segments of a table with a row for each word or token."""
    has_remarks = STATUS in header.names or header.note_tiers()
    for (number, recording, speaker), group in groupby(rows, _segment_key):
        part = list(group)
        if "piece" in header.names:
            tokens = [_token(source, row, times) for row in part if row.get("kind")]
            segments = [Segment(words=_words_of_tokens(part), tokens=tokens, speaker=speaker, recording=recording)]
        elif number:
            segments = [Segment(words=_words(part, speaker, times), speaker=speaker, recording=recording)]
        else:
            segments = segments_from(_words(part, speaker, times), recording)
        if has_remarks:
            _add_remarks(header, segments, part)
        yield from segments


def _segment_key(row: Row) -> tuple[str, str | None, str | None]:
    return row.get("segment"), _text(row, "recording"), _speaker(row)


def _words(rows: list[Row], speaker: str | None, times: Times) -> list[Word]:
    return [
        Word(row.get("word"), *times.span(row), times.number(row, "confidence"), speaker, _estimated(row))
        for row in rows
    ]


def _words_of_tokens(rows: list[Row]) -> list[Word]:
    """Each of a word's tokens repeats the word."""
    with_word = (row for row in rows if row.get("word"))
    return [Word(next(same).get("word")) for _, same in groupby(with_word, lambda row: row.get("word_number"))]


def _token(source: SourceFile, row: Row, times: Times) -> Token:
    return Token(_type(source, row), *times.span(row), times.number(row, "confidence"), _estimated(row))


def _add_remarks(header: Header, segments: list[Segment], rows: list[Row]) -> None:
    """Give each segment the remark in its rows. Where there are several segments, each row is a word."""
    first = 0
    for segment in segments:
        stop = first + len(segment.words) if len(segments) > 1 else len(rows)
        segment.remark = _remark(header, rows[first:stop])
        first = stop


def _remark(header: Header, rows: list[Row]) -> Remark:
    """The mark and notes in one segment's rows. Our exports repeat them on each row, and each text counts once."""

    def text_in(column: str) -> str:
        return " ".join(dict.fromkeys(filter(None, (row.get(column) for row in rows))))

    marks = {MARKS.get(row.get(STATUS).lower()) for row in rows}
    status: Status | None = None
    if "doubtful" in marks:
        status = "doubtful"
    elif "checked" in marks:
        status = "checked"
    return Remark.of(status, {tier: text_in(NOTES_PREFIX + tier) for tier in header.note_tiers()})


def _warn_about_marks(rows: list[Row], warnings: list[str]) -> None:
    unknown = (row.get(STATUS) for row in rows if row.get(STATUS) and row.get(STATUS).lower() not in MARKS)
    if first := next(unknown, None):
        warnings.append(
            f"In the column “status”, only “checked” and “doubtful” were read, and not “{shortened(first)}”."
        )


def _text(row: Row, name: str) -> str | None:
    return row.get(name) or None


def _speaker(row: Row) -> str | None:
    return row.get("speaker").strip("?") or None


def _estimated(row: Row) -> bool:
    return row.get("timing").lower() == "estimated"


def _type(source: SourceFile, row: Row) -> TokenType:
    try:
        kind = TokenKind(row.get("kind").lower())
        data = bytes.fromhex(row.get("bytes").replace("0x", "")) if row.get("piece") or row.get("bytes") else None
        id = re.sub(r"[.,]0$", "", row.get("id"))  # pandas makes floats of a column with gaps
        return TokenType(int(id) if id else None, row.cells.get("piece") or None, data, kind)
    except ValueError:
        raise source.line_error(row.line, "its id, bytes or kind is not as it was exported.") from None
