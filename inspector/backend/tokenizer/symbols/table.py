"""Reading a symbol table in any of the toolkits' layouts."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_SYMBOLS, check_count, check_ids
from inspector.backend.tokenizer.tokenizer_files import TokenizerFiles

NUMBERINGS = ("ids", "lines", "fairseq")
FAIRSEQ_SPECIALS = ("<s>", "<pad>", "</s>", "<unk>")
_OVERWRITE = " #fairseq:overwrite"
_FAIRSEQ_NAME = re.compile(r"(dict|spm)([._].*)?\.txt")
_FAIRSEQ_LANGUAGE_NAME = re.compile(r"dict\..+\.txt")
_WHOLE_NUMBER = re.compile(r"[0-9]{1,40}")
_NUMBER = re.compile(r"-?[0-9]{1,40}(\.[0-9]+)?(e-?[0-9]+)?")
_GAP = re.compile(r"[ \t]+")  # any other white space may be a symbol


@dataclass(frozen=True)
class SymbolTable:
    """Symbols by id. `numbering` is one of `NUMBERINGS`, and `note` tells of ids that the file only implies."""

    symbols: dict[int, str]
    numbering: str
    note: str = ""

    @cached_property
    def ids(self) -> dict[str, int]:
        """A symbol that stands twice has its later id, as in the toolkits."""
        return {symbol: id for id, symbol in self.symbols.items()}


class _Row(NamedTuple):
    line: int
    symbol: str
    number: str


def read_table(files: TokenizerFiles, name: str, numbering: str | None = None) -> SymbolTable:
    """The table in one of a tokenizer's files. Its numbering is recognised unless it is given."""
    owner = files.describe(name)
    if name.endswith(".json"):
        return _from_value(files.json_value(name), owner)
    if name.endswith(".yaml"):
        return _from_value(files.yaml(name).get("token_list"), owner)
    text = files.text(name)
    check_count(text.count("\n"), "lines", owner, MAX_SYMBOLS)
    lines = re.split(r"\r\n?|\n", text.rstrip("\r\n"))
    rows = _numbered_rows(lines, owner)
    if rows is None:
        return _from_value(_listed_symbols(lines, owner, numbering), owner, numbering)
    numbering = numbering or _numbering_of(rows, name)
    if numbering == "ids":
        return _by_stated_ids(rows, owner)
    return _from_value([row.symbol for row in rows], owner, numbering)


def _from_value(value: Any, owner: str, numbering: str | None = None) -> SymbolTable:
    """From a list of symbols, or an object that gives each its id."""
    if isinstance(value, dict) and value and all(type(id) is int and id >= 0 for id in value.values()):
        check_ids(value.values(), owner)
        return SymbolTable({id: symbol for symbol, id in value.items()}, "ids")
    if not isinstance(value, list) or not value or not all(isinstance(symbol, str) for symbol in value):
        raise InspectorError(f"{owner} is not a symbol table: it holds no list of tokens.")
    if numbering == "fairseq":
        note = "A fairseq dictionary gives counts, not ids. Its symbols are numbered from 4, after four specials."
        return SymbolTable(dict(enumerate([*FAIRSEQ_SPECIALS, *value])), "fairseq", note)
    return SymbolTable(dict(enumerate(value)), "lines")


def _numbered_rows(lines: list[str], owner: str) -> list[_Row] | None:
    """Each line as a symbol and a number, or None if the file is a bare list."""
    cells = {
        number: _GAP.split(line.removesuffix(_OVERWRITE).strip(" \t"))
        for number, line in enumerate(lines, 1)
        if line.strip(" \t")
    }
    pairs = [each for each in cells.values() if len(each) == 2]
    symbol_first = sum(bool(_NUMBER.fullmatch(second)) for _, second in pairs)
    number_first = sum(bool(_WHOLE_NUMBER.fullmatch(first)) for first, _ in pairs)
    if max(symbol_first, number_first) <= len(cells) / 2:
        return None
    rows = []
    for line, found in cells.items():
        *symbol, number = found if symbol_first >= number_first else found[::-1]
        is_space = not symbol and lines[line - 1] != number  # sherpa writes the space as it is, before its id
        if not _NUMBER.fullmatch(number) or not (len(symbol) == 1 or is_space):
            raise InspectorError(
                f"Line {line} of {owner} is {lines[line - 1]!r:.60}, and not a symbol and a number like the others. "
                "Correct or remove that line."
            )
        rows.append(_Row(line, symbol[0] if symbol else " ", number))
    return rows


def _listed_symbols(lines: list[str], owner: str, numbering: str | None) -> list[str]:
    if numbering == "ids":
        raise InspectorError(f"{owner} states no ids. Number it by its lines.")
    symbols = [line[:1] + line[1:].rstrip(" \t") for line in lines]  # the first character may be the space itself
    if sum(bool(re.search(r".[,;]\"?[0-9]+\"?$", symbol)) for symbol in symbols) > len(symbols) / 2:
        raise InspectorError(f"{owner} has commas or semicolons before its ids. Save it with spaces or tabs there.")
    for line, symbol in enumerate(symbols, 1):
        if len(symbol) > 1 and _GAP.search(symbol):
            raise InspectorError(
                f"{owner} is not a tokenizer's file. A symbol table has one symbol to a line, perhaps with its id, "
                f"but line {line} is {symbol!r:.60}."
            )
    if all(map(_WHOLE_NUMBER.fullmatch, symbols)):
        raise InspectorError(f"{owner} is not a tokenizer's file: it holds only numbers. Open it as a dump of ids.")
    if not any(symbols):
        raise InspectorError(f"{owner} is empty. Get a fresh copy.")
    if "" in symbols:
        raise InspectorError(
            f"Line {symbols.index('') + 1} of {owner} is empty. A symbol's id is its line, so the later ids are in "
            "doubt. Remove that line, or put the missing symbol there."
        )
    return symbols


def _numbering_of(rows: list[_Row], name: str) -> str:
    """The number beside a symbol is its id, its count (fairseq) or its score (SentencePiece's `.vocab`)."""
    is_whole = [bool(_WHOLE_NUMBER.fullmatch(row.number)) for row in rows]
    if sum(row.number.startswith("-") for row in rows) > len(rows) / 2:
        return "lines"
    if not all(is_whole):
        return "ids"  # which names the line at fault
    numbers = [int(row.number) for row in rows]
    could_be_ids = len(set(numbers)) == len(numbers) and min(numbers) <= 1 and max(numbers) < 2 * len(numbers)
    has_own_specials = any(row.symbol.lower() in ("<unk>", "<blank>", "<blk>", "<eps>") for row in rows)
    never_rise = all(earlier >= later for earlier, later in pairwise(numbers))
    if could_be_ids:
        return "fairseq" if _FAIRSEQ_LANGUAGE_NAME.fullmatch(name) and not has_own_specials else "ids"
    return "fairseq" if never_rise or (_FAIRSEQ_NAME.fullmatch(name) and not has_own_specials) else "ids"


def _by_stated_ids(rows: list[_Row], owner: str) -> SymbolTable:
    if odd := next((row for row in rows if not _WHOLE_NUMBER.fullmatch(row.number)), None):
        raise InspectorError(f"Line {odd.line} of {owner} has the id {odd.number}. Ids are whole numbers from 0 up.")
    symbols: dict[int, str] = {}
    for row in rows:
        if symbols.setdefault(id := int(row.number), row.symbol) != row.symbol:
            raise InspectorError(
                f"Line {row.line} of {owner} gives the id {id} to {row.symbol!r:.40}, "
                f"but {symbols[id]!r:.40} has it already. Correct one of them."
            )
    check_ids(symbols, owner)
    if 0 in symbols or symbols.get(1) != "<unk>":
        return SymbolTable(symbols, "ids")
    end = max(symbols) + 1
    note = f"The table starts at 1, as ESPnet's do. So 0 is the blank, and {end} is the end of a sentence."
    return SymbolTable({0: "<blank>", **symbols, end: "<eos>"}, "ids", note)


def repeated_symbols(table: SymbolTable) -> list[str]:
    return [symbol for symbol, count in Counter(table.symbols.values()).items() if count > 1]
