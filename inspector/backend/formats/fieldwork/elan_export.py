"""ELAN's tab-delimited text and CSV: a row for each annotation, or under a header a column for each tier."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.delimited import DELIMITERS, Row, all_rows, first_rows
from inspector.backend.formats.exchange.annotation_tiers import draft_from_tiers
from inspector.backend.formats.exchange.eaf import paths_of
from inspector.backend.formats.exchange.source_tier import Item
from inspector.backend.formats.fieldwork.elan_columns import NTSC, Columns, find_columns, is_time
from inspector.backend.formats.fieldwork.elan_tiers import Owner, described, with_ends, without_repeats
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted, listed, shortened
from inspector.backend.transcript.build.draft import Draft
from inspector.backend.transcript.build.words import letters

_TIME_HEADING = re.compile(r"(?i).{1,40} - (?:hh:mm:ss\.ms|ss\.msec|msec|PAL\S{0,9}|NTSC.{0,20}|hh:mm:ss:ff.{0,20})")
_MEDIA = re.compile(r'"?#(.{1,1000}?) -- offset: (\d{1,12})')
_FULL_CLOCK = re.compile(r"\d\d:\d\d:\d\d[.,:]\d\d")
_OTHER_SUFFIXES = (".ctm", ".stm", ".trn", ".rttm", ".srt", ".vtt", ".json", ".jsonl")
_MOST_ABOVE = 12  # lines of media, titles and headings
_FASTEST = 200  # characters a second


class _Layout(NamedTuple):
    delimiter: str
    columns: Columns
    above: list[Row]  # what stands above the annotations
    header: Row | None


def recognises(source: SourceFile) -> bool:
    layout = None if source.suffix in _OTHER_SUFFIXES else _layout(source)
    return layout is not None and (layout.header is not None or _is_unmistakable(source, layout))


def read(source: SourceFile) -> Draft:
    layout = _layout(source)
    if layout is None:
        raise InspectorError(f"{source.name} lacks the columns of times and text that ELAN exports.")
    if layout.header:
        _check_header(source, layout, layout.header)
    warnings: list[str] = []
    rows = _body(all_rows(source, layout.delimiter), layout)
    if layout.columns.notations == ("frames",):
        layout = layout._replace(columns=layout.columns._replace(frame_rate=_frame_rate(layout, rows, warnings)))
    spans = _spans(source, layout, rows, warnings)
    files = _take_file_names(rows, layout.columns)
    if len(files) > 1:
        raise InspectorError(
            f"{source.name} holds the annotations of several files, {listed(map(shortened, files), 3)}, each with "
            "its own recording. Open those files, or export them one by one."
        )
    items: dict[Owner, list[Item]] = {}
    spellings: dict[str, str] = {}  # a participant is typed anew for each tier, as Ana here and ANA there
    for row, (start, end) in zip(rows, spans, strict=True):
        for owner, text in _annotations(row, layout):
            if name := owner.participant:
                owner = Owner(owner.tier, spellings.setdefault(letters(name) or name, name))
            items.setdefault(owner, []).append(Item(text, start, end))
    if layout.header and not layout.columns.names:
        items = without_repeats(_in_column_order(items, layout.header), warnings)
    draft = draft_from_tiers(source, "elan-tab", described(source, with_ends(items)), None)
    draft.notes_in_tiers = True
    draft.named_media = (*_media(layout, warnings), *(name[: -len(".eaf")] for name in files))
    draft.warnings += warnings
    return draft


def _layout(source: SourceFile) -> _Layout | None:
    for delimiter in DELIMITERS:
        rows = first_rows(source, delimiter)
        above = list(takewhile(lambda row: len(row.cells) == 1 or not any(map(is_time, row.cells)), rows))
        if len(above) > _MOST_ABOVE:
            continue
        body = [row for row in rows[len(above) :] if not above or row.cells != above[-1].cells]
        if header := next(filter(_time_headings, above), None):
            times = _time_headings(header)
            # Where no layout fits, any will do for naming the first row as faulty.
            columns = find_columns(body, [times[0]], len(times)) or Columns(times[0], ("clock",) * len(times), 1)
            return _Layout(delimiter, columns, above, header)
        if found := find_columns(body):
            return _Layout(delimiter, found, above, None)
    return None


def _time_headings(row: Row) -> list[int]:
    """The columns that a row heads as ELAN heads its times, in any language."""
    return [column for column, cell in enumerate(row.cells) if _TIME_HEADING.fullmatch(cell) and len(row.cells) > 1]


def _check_header(source: SourceFile, layout: _Layout, header: Row) -> None:
    """Refuse columns that were moved about, since their order says which time is which."""
    times = _time_headings(header)
    first = header.cells[times[0]].lower()
    last = header.cells[times[-1]].lower()
    lacks_begin = first.startswith("dur") or (first.startswith("end") and not last.startswith("dur"))
    if lacks_begin or times[-1] >= layout.columns.first_text or times[-1] == len(header.cells) - 1:
        raise source.line_error(
            header.line,
            "the columns are not Begin Time, End Time or Duration, and then the tiers, as ELAN exports them.",
        )


def _body(rows: list[Row], layout: _Layout) -> list[Row]:
    repeated = [row.cells for row in layout.above]
    return [row for row in rows if row.cells not in repeated]


def _is_unmistakable(source: SourceFile, layout: _Layout) -> bool:
    """Whether a table with no header is ELAN's, and not Audacity's labels, CTM or any list with numbers."""
    columns = layout.columns
    body = _body(first_rows(source, layout.delimiter), layout)
    rows = [row for row in body if columns.read(row)]
    texts = [row.cell(columns.first_text) for row in rows]
    headings = [row.cells for row in layout.above if len(row.cells) > 2 and not _MEDIA.match(row.cells[0])]
    if not any(texts) or any("tier" not in " ".join(cells).lower() for cells in headings):
        return False
    if columns.first_text - columns.names >= 3 or any(_MEDIA.match(row.cells[0]) for row in layout.above):
        return True
    if 5 * len(rows) < 4 * len(body):
        return False
    has_clock = all(_FULL_CLOCK.match(row.cell(columns.names)) for row in rows)
    if columns.names and len({row.cell(0) for row in rows}) > max(3, len(rows) // 2):
        return False
    if columns.times == 1:
        return has_clock and columns.names > 0
    if not has_clock and (not columns.names or (layout.delimiter != "\t" and len(rows) < 3)):
        return False
    if any(is_time(row.cell(columns.first_text + 1)) for row in rows) or all(map(is_time, filter(None, texts))):
        return False
    pairs = [columns.read(row) or [] for row in rows]
    if _are_ends(pairs):
        return sum(map(len, texts)) <= _FASTEST * sum(end - start for start, end in pairs)
    is_like_ctm = columns.names == 2 and all(row.cell(1) for row in rows) and not any(" " in text for text in texts)
    return (has_clock or not is_like_ctm) and _follow_one_another(rows, pairs)


def _are_ends(pairs: list[list[float]]) -> bool:
    """Whether the second of two times is an end, and not a duration."""
    return 10 * sum(second < first for first, second in pairs) <= len(pairs)


def _follow_one_another(rows: list[Row], pairs: list[list[float]]) -> bool:
    """Whether, as begins and durations, these keep to ELAN's rule that a tier's annotations do not overlap."""
    return all(
        row.cell(0) != following.cell(0) or start + length <= later + 0.05
        for (row, (start, length)), (following, (later, _)) in pairwise(zip(rows, pairs, strict=True))
    )


def _frame_rate(layout: _Layout, rows: list[Row], warnings: list[str]) -> int:
    columns = layout.columns
    if layout.header:
        heading = layout.header.cell(columns.names).upper()
        return NTSC if "NTSC" in heading else 50 if "50" in heading else 25
    cells = (cell for row in rows if columns.read(row) for cell in row.cells[columns.names : columns.first_text])
    highest = max((int(cell[-2:]) for cell in cells), default=0)
    rate = next((rate for rate in (25, NTSC) if highest < rate), 50)
    warnings.append(f"The times count frames, and the file does not say how many a second has. We took {rate}.")
    return rate


def _spans(
    source: SourceFile, layout: _Layout, rows: list[Row], warnings: list[str]
) -> list[tuple[float, float | None]]:
    """Each row's start and end, from whichever of begin, end and duration were exported."""
    columns = layout.columns
    times = []
    for row in rows:
        if (found := columns.read(row)) is None:
            cells = shortened(" ".join(row.cells[columns.names : columns.first_text]) or row.cells[0], 60)
            raise source.line_error(
                row.line, f"“{cells}” is not times that agree, as ELAN exports them. Mend or remove the line."
            )
        times.append(found)
    heading = layout.header.cell(columns.names).lower() if layout.header else ""
    if columns.times == 1:
        warnings.append("The file has one time for each annotation. It is read as the start, and the end is estimated.")
        return [(each[0], None) for each in times]
    last_heading = layout.header.cell(columns.first_text - 1).lower() if layout.header else ""
    if heading.startswith("end"):
        return [(round(end - length, 6), end) for end, length, *_ in times]
    if columns.times == 3 or last_heading.startswith("end") or (not last_heading.startswith("d") and _are_ends(times)):
        return [(each[0], each[1]) for each in times]
    if not layout.header:
        warnings.append("The second time is mostly less than the first, so the two are read as begin and duration.")
    return [(start, round(start + length, 6)) for start, length in times]


def _take_file_names(rows: list[Row], columns: Columns) -> list[str]:
    """Remove the names and paths that an export of several files ends each row with, and give the names."""
    if not all(len(row.cells) > columns.first_text and row.cells[-1].lower().endswith(".eaf") for row in rows):
        return []
    names: dict[str, None] = {}
    for row in rows:
        names[row.cells[-1]] = None
        while len(row.cells) > columns.first_text and row.cells[-1].lower().endswith(".eaf"):
            row.cells.pop()
    return list(names)


def _annotations(row: Row, layout: _Layout) -> Iterator[tuple[Owner, str]]:
    """Each text of a row, with its tier."""
    columns = layout.columns
    name = (row.cell(0) if columns.names else "") or "annotations"
    participant = (row.cell(1) if columns.names > 1 else "") or None
    for column in range(columns.first_text, len(row.cells)):
        if not row.cells[column]:
            continue
        heading = layout.header.cell(column) if layout.header else ""
        if heading and not columns.names:
            yield Owner(heading), row.cells[column]
        elif column == columns.first_text:
            yield Owner(name, participant), row.cells[column]
        else:  # such as the description of an entry in a controlled vocabulary
            yield Owner(f"{name} ({heading or f'column {column + 1}'})", participant), row.cells[column]


def _in_column_order(items: dict[Owner, list[Item]], header: Row) -> dict[Owner, list[Item]]:
    places = {heading: column for column, heading in enumerate(header.cells)}
    return dict(sorted(items.items(), key=lambda each: places.get(each[0].tier, len(header.cells))))


def _media(layout: _Layout, warnings: list[str]) -> list[str]:
    """The recordings that the lines above the table name. Other lines there are mentioned."""
    paths = []
    titles = 0
    for row in layout.above:
        if media := _MEDIA.match(row.cells[0]):
            paths += paths_of(media[1])
            if offset := int(media[2]):
                warnings.append(
                    f"In ELAN, “{shortened(media[1].rpartition('/')[2])}” starts {offset / 1000:g} s in. The times are "
                    "read as they stand, which is right if that offset was added to them on export."
                )
        elif row is not layout.header:
            titles += 1
    if titles:
        warnings.append(f"We passed over {counted(titles, 'line')} above the annotations.")
    return paths
