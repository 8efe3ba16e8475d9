"""Searching, filtering and sorting a vocabulary, by index arrays."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import write_atomically
from inspector.backend.text.characters import fold, visible
from inspector.backend.text.spreadsheets import table_bytes
from inspector.backend.text.user_regex import TIME_LIMIT_S, compile_pattern, time_limited
from inspector.backend.text.wording import listed, shortened
from inspector.backend.tokenizer.base import PieceKind, Tokenizer
from inspector.backend.tokenizer.explain.vocabulary import KINDS, Row, Vocabulary, vocabulary_of
from inspector.backend.tokenizer.loading import TokenizerSpec

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
COLUMNS = (*Row._fields, "count")
_IDS = re.compile(r"(\d{1,18})(?:\s*(?:-|–|\.\.)\s*(\d{1,18}))?", re.ASCII)
_CODE_POINTS = re.compile(r"(?:U\+(?:10|0?[0-9A-F])?[0-9A-F]{1,4}\s*)+", re.IGNORECASE)
_BYTES = re.compile(r"0x((?:[0-9A-F]{2}\s*)+)", re.IGNORECASE)
_PIECE_MARKS = re.compile("[Ġ▁Ċ]|##|<0x")
_NEWLINE = "\ue00a"  # stands in for a piece's own line feed, which separates the rows here


@dataclass(frozen=True)
class Query:
    """What to look for in a vocabulary, and how to order it."""

    text: str = ""
    is_regex: bool = False
    match_case: bool = False
    match_accents: bool = False
    kind: PieceKind | None = None
    script: str | None = None
    used_only: bool = False
    sort: str | None = None  # one of COLUMNS; None puts exact matches first
    descending: bool = False
    uses: dict[int, int] = field(default_factory=dict)  # how often each id occurs in the open transcript


class Found(NamedTuple):
    """The rows that answer a query."""

    rows: Rows
    hint: str = ""


class _Haystack:
    """A string for each row, written end to end so that one pass over an array searches them all."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        self._ends = np.flatnonzero(self._points == ord("\n"))
        self._row_of = np.repeat(np.arange(len(self._ends), dtype=np.int32), np.diff(self._ends, prepend=-1))
        self.lengths = np.diff(self._ends, prepend=-1) - 1
        self.spaced = self._points[self._ends - self.lengths] == ord(" ")

    def containing(self, needle: str) -> Mask:
        needle = needle.replace("\n", _NEWLINE)
        places = np.flatnonzero(self._points == ord(needle[0]))
        for offset, character in enumerate(needle[1:], 1):
            places = places[self._points[places + offset] == ord(character)]  # the last line feed stops a run
        return self._mask(places)

    def matching(self, pattern: regex.Pattern[str]) -> Mask:
        places = []
        text = self.text
        with time_limited():
            for match in pattern.finditer(text, endpos=len(text) - 1, timeout=TIME_LIMIT_S):
                if "\n" in match[0]:  # it ran from one row into the next, so the rows must be tried one by one
                    return np.array([bool(pattern.search(row, timeout=TIME_LIMIT_S)) for row in text.split("\n")[:-1]])
                places.append(match.start())
        return self._mask(np.array(places, np.intp))

    def _mask(self, places: Rows) -> Mask:
        mask = np.zeros(len(self._ends), bool)
        mask[self._row_of[places]] = True
        return mask


class _Index:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.vocabulary = vocabulary = vocabulary_of(tokenizer)
        pieces = vocabulary.pieces.unpacked()
        data = vocabulary.data.unpacked()
        texts = [each.decode("utf-8", "ignore") if each else piece for each, piece in zip(data, pieces, strict=True)]
        self._lines = {
            "text": _lines(texts),
            "piece": _lines(pieces),
            "bytes": _lines([each.decode("latin-1") for each in data]),
        }
        self._haystacks: dict[tuple[str, bool, bool], _Haystack] = {}
        keys: dict[str, list[Any]] = {
            "piece": pieces,
            "text": [text.lstrip().casefold() for text in texts],
            "bytes": data,
        }
        self.orders = {
            name: np.array(sorted(range(len(key)), key=key.__getitem__), np.intp) for name, key in keys.items()
        }
        numbers: dict[str, Any] = {
            "id": vocabulary.ids,
            "kind": vocabulary.kind,
            "score": vocabulary.score,
            "script": vocabulary.script,
        }
        self.orders |= {name: np.argsort(column, kind="stable") for name, column in numbers.items()}
        for needed in (("text", True, True), ("piece", False, False), ("bytes", False, False)):
            self.haystack(*needed)

    def haystack(self, column: str, fold_case: bool = False, fold_accents: bool = False) -> _Haystack:
        key = column, fold_case, fold_accents
        if key not in self._haystacks:
            text = self._lines[column]
            self._haystacks[key] = _Haystack(fold(text, fold_case, fold_accents) if column == "text" else text)
        return self._haystacks[key]


def _lines(texts: list[str]) -> str:
    return "".join([text.replace("\n", _NEWLINE) + "\n" for text in texts])


_index_of = lru_cache(maxsize=2)(_Index)


def prepare(spec: TokenizerSpec) -> Vocabulary:
    """The vocabulary, with everything built that makes the first search as quick as the rest."""
    return _index_of(spec.load()).vocabulary


def search(spec: TokenizerSpec, query: Query) -> Found:
    index = _index_of(spec.load())
    vocabulary = index.vocabulary
    found, exact = _matches(index, query)
    hint = _hint(spec, query.text) if query.text and not query.is_regex and not found.any() else ""
    counts = vocabulary.counts(query.uses)
    if query.kind:
        found &= vocabulary.kind == KINDS.index(query.kind)
    if query.script:
        if query.script.lower() not in (scripts := [name.lower() for name in vocabulary.scripts]):
            raise InspectorError(
                f"No piece is in the script {query.script!r}. Try {listed(filter(None, vocabulary.scripts), 8, 'or')}."
            )
        found &= vocabulary.script == scripts.index(query.script.lower())
    if query.used_only:
        found &= counts > 0
    if query.sort is None:
        return Found(np.concatenate([np.flatnonzero(found & exact), np.flatnonzero(found & ~exact)]), hint)
    order = np.argsort(counts, kind="stable") if query.sort == "count" else index.orders[query.sort]
    rows = order[found[order]]
    return Found(rows[::-1].copy() if query.descending else rows, hint)


def _matches(index: _Index, query: Query) -> tuple[Mask, Mask]:
    """The rows that match, and those among them that are the very thing asked for."""
    text = query.text
    ids = index.vocabulary.ids
    none = np.zeros(len(ids), bool)
    if not text:
        return ~none, none
    if query.is_regex:
        haystack = index.haystack("text", False, not query.match_accents)
        pattern = fold(text, False, not query.match_accents).replace(r"\n", _NEWLINE)
        return haystack.matching(compile_pattern(pattern, query.match_case)), none
    if match := _BYTES.fullmatch(text.strip()):
        needle = bytes.fromhex(match[1]).decode("latin-1")
        haystack = index.haystack("bytes")
    elif _CODE_POINTS.fullmatch(text.strip()):
        needle = _characters(text).encode(errors="replace").decode("latin-1")
        haystack = index.haystack("bytes")
    elif _PIECE_MARKS.search(text):
        needle = text
        haystack = index.haystack("piece")
    else:
        folding = not query.match_case, not query.match_accents
        needle = fold(text, *folding)
        haystack = index.haystack("text", *folding)
        if not needle:  # a lone accent
            needle = text
            haystack = index.haystack("text")
    found = haystack.containing(needle)
    exact = found & (haystack.lengths - (haystack.spaced & (needle[0] != " ")) == len(needle))
    if match := _IDS.fullmatch(text.strip()):
        low, high = sorted((int(match[1]), int(match[2] or match[1])))
        exact = (low <= ids) & (ids <= high)
    return found | exact, exact


def _characters(code_points: str) -> str:
    return "".join(chr(int(digits, 16)) for digits in re.findall(r"\+([0-9A-Fa-f]+)", code_points))


def _hint(spec: TokenizerSpec, text: str) -> str:
    """No one piece holds the text, so say how it is written."""
    if _IDS.fullmatch(text.strip()) or _BYTES.fullmatch(text.strip()):
        return ""
    text = (_characters(text) if _CODE_POINTS.fullmatch(text.strip()) else text).encode(errors="replace").decode()
    tokenizer = spec.load()
    ids = tokenizer.encode(text).ids
    shown = visible(shortened(text))
    if not ids or tokenizer.unknown_ids.intersection(ids):
        return f"No piece holds “{shown}”, and this tokenizer cannot write all of it."
    return f"No piece holds “{shown}”. It is written with the ids {shortened(' '.join(map(str, ids)), 80)}."


def export_rows(spec: TokenizerSpec, query: Query, path: Path) -> int:
    vocabulary = vocabulary_of(spec.load())
    rows = [vocabulary.row(at) for at in search(spec, query).rows.tolist()]
    header = [(vocabulary.score_name or name).lower() if name == "score" else name for name in COLUMNS]
    write_atomically(path, table_bytes(header, ((*row, query.uses.get(row.id, 0)) for row in rows)))
    return len(rows)
