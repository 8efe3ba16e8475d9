"""The CSV of Montreal Forced Aligner: a row for each word and phone, under Begin, End, Label, Type and Speaker."""

import re
from typing import NamedTuple

from inspector.backend.base.limits import MAX_TIERS, check_count
from inspector.backend.formats.delimited import DELIMITERS, Row, all_rows, first_rows
from inspector.backend.formats.exchange.annotation_tiers import draft_from_tiers
from inspector.backend.formats.exchange.source_tier import Item, SourceTier
from inspector.backend.formats.fieldwork.utterances import unread
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import listed, shortened
from inspector.backend.transcript.build.draft import Draft
from inspector.backend.transcript.tier_names import tier_name
from inspector.backend.transcript.tiers import TierInfo

_NEEDED = ("begin", "end", "label", "type")
_LEVELS = ("utterances", "words", "phones")  # each lies inside the one before
_NUMBER = re.compile(r"-?\d{1,12}(?:[.,]\d*)?(?:[eE][-+]?\d{1,2})?", re.ASCII)


class _Header(NamedTuple):
    delimiter: str
    line: int
    names: list[str]


def recognises(source: SourceFile) -> bool:
    return _header(source) is not None


def read(source: SourceFile) -> Draft:
    header = _header(source)
    if header is None:
        raise source.line_error(0, "there is no header with Begin, End, Label and Type, as the aligner writes it.")
    if twice := [name for name in (*_NEEDED, "speaker") if header.names.count(name) > 1]:
        raise source.line_error(header.line, f"there are two columns called {twice[0]}. Rename or remove one.")
    items: dict[tuple[str, str], list[Item]] = {}
    for row in all_rows(source, header.delimiter):
        if row.line <= header.line or _names(row) == header.names:
            continue
        cells = dict(zip(header.names, row.cells, strict=False))
        if len(row.cells) > len(header.names) or not cells.get("type"):
            raise source.line_error(
                row.line,
                f"there are {len(row.cells)} cells, and the header has {len(header.names)}. Each row needs its Type, "
                "and quotation marks around a label or number that holds the separator.",
            )
        item = Item(cells.get("label", ""), _time(source, row, cells, "begin"), _time(source, row, cells, "end"))
        items.setdefault((cells.get("speaker", ""), cells["type"].lower()), []).append(item)
    check_count(len(items), "tiers", source.name, MAX_TIERS)
    draft = draft_from_tiers(source, "mfa-csv", _tiers(items), None)
    draft.notes_in_tiers = True
    draft.warnings += unread(f"the column {name}" for name in header.names if name not in ("", "speaker", *_NEEDED))
    if others := [f"“{shortened(kind)}”" for kind in dict.fromkeys(kind for _, kind in items) if kind not in _LEVELS]:
        draft.warn(f"The aligner writes no rows of the type {listed(others, last='or')}. They are tiers of their own.")
    return draft


def _header(source: SourceFile) -> _Header | None:
    if "label" not in source.head[:5000].lower():
        return None
    for delimiter in DELIMITERS:
        for row in first_rows(source, delimiter):
            if set(_NEEDED) <= set(_names(row)):
                return _Header(delimiter, row.line, _names(row))
    return None


def _names(row: Row) -> list[str]:
    return [cell.lower() for cell in row.cells]


def _time(source: SourceFile, row: Row, cells: dict[str, str], name: str) -> float:
    value = cells.get(name, "")
    if not _NUMBER.fullmatch(value):
        raise source.line_error(row.line, f"{name} is “{shortened(value, 20)}”, which is not a number of seconds.")
    return float(value.replace(",", "."))


def _tiers(items: dict[tuple[str, str], list[Item]]) -> list[SourceTier]:
    """The tiers, named as in the aligner's TextGrids: with the speaker only where there are several."""
    speakers = {speaker: place for place, speaker in enumerate(dict.fromkeys(speaker for speaker, _ in items))}
    ranks = {level: rank for rank, level in enumerate(_LEVELS)}
    tiers = []
    for speaker, kind in sorted(items, key=lambda key: (speakers[key[0]], ranks.get(key[1], len(ranks)))):
        owner = speaker if len(speakers) > 1 else ""
        info = TierInfo(tier_name(owner, kind), speaker or None)
        above = [level for level in _LEVELS[: ranks.get(kind, 0)] if (speaker, level) in items]
        if above:
            info = info._replace(parent=tier_name(owner, above[-1]), relation="included")
        tiers.append(SourceTier(info, sorted(items[speaker, kind], key=lambda item: item.start or 0)))
    return tiers
