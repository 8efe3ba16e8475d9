"""Several tokenizers on one text, lined up wherever all of them cut it."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inspector.backend.text.characters import grapheme_edges, is_same_spelling, readable, visible
from inspector.backend.tokenizer.base import TEXT_KINDS, PieceKind
from inspector.backend.tokenizer.explain.token_table import TokenRow, lay_out
from inspector.backend.tokenizer.loading import TokenizerSpec


class Cell(NamedTuple):
    """One tokenizer's pieces for one stretch of the text."""

    pieces: list[str]  # as a person reads them
    lost: bool  # unknown, or with no token at all
    becomes: str = ""  # what the pieces spell, where that differs in more than case, spacing or Unicode form


class SideBySide(NamedTuple):
    names: list[str]
    counts: list[int]
    stretches: list[str]
    cells: list[list[Cell]]  # for each tokenizer, for each stretch


def side_by_side(specs: list[TokenizerSpec], text: str) -> SideBySide:
    tokenizers = [spec.load() for spec in specs]
    tables = [lay_out(each, each.encode(text), (text,)) for each in tokenizers]
    depth = np.zeros(len(text) + 2, np.int64)
    for table in tables:
        wide = table.high > table.low
        np.add.at(depth, table.low[wide] + 1, 1)
        np.add.at(depth, table.high[wide], -1)
    inside = np.cumsum(depth) > 0
    edges = [edge for edge in grapheme_edges(text) if not inside[edge]]
    stretches = [text[start:end] for start, end in pairwise(edges)]
    columns = []
    for table in tables:
        found: list[list[TokenRow]] = [[] for _ in stretches]
        places = np.minimum(np.searchsorted(edges, table.low, side="right"), len(stretches)) - 1
        for row, place in enumerate(places.tolist() if stretches else ()):
            found[place].append(table.entry_at(row))
        columns.append(list(map(_cell, found, stretches)))
    return SideBySide([each.name for each in tokenizers], list(map(len, tables)), stretches, columns)


def _cell(entries: list[TokenRow], stretch: str) -> Cell:
    pieces = ["⁇" if each.unknown else _label(each) for each in entries]
    if any(each.unknown for each in entries) or not entries:
        return Cell(pieces, bool(entries) or not stretch.isspace())
    if any(each.kind not in TEXT_KINDS for each in entries):
        return Cell(pieces, False)
    spelt = b"".join(each.data for each in entries).decode("utf-8", "replace").strip()
    if is_same_spelling(spelt, stretch):
        return Cell(pieces, False)
    return Cell(pieces, False, spelt) if spelt else Cell([], True)


def _label(entry: TokenRow) -> str:
    return readable(entry.data) if entry.data or entry.kind is PieceKind.BYTE else visible(entry.piece)
