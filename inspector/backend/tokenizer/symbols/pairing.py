"""Which of a folder's symbol tables numbers the tokens, and which SentencePiece model cuts the text for it."""

import re
from contextlib import suppress
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError, TokenizerForeignError
from inspector.backend.tokenizer.families.shared.sentencepiece_model import SPACE, model_in
from inspector.backend.tokenizer.file_kinds import FileKind, has_token_list, holds_only_numbers, starts_as_table
from inspector.backend.tokenizer.symbols.table import SymbolTable, read_table
from inspector.backend.tokenizer.tokenizer_files import TokenizerFiles

# Beside a table of tokens, these number a decoding graph's words, or only repeat the model's pieces.
_SECONDARY = re.compile(r"(.*[._-])?(words|phones|vocab)\.txt")
_OF_TOKENS = re.compile(r"(.*[._-])?(tokens|units|token_list)\.txt|dict(\..*)?\.txt")


class Pairing(NamedTuple):
    table: str
    model: str | None


def table_names(files: TokenizerFiles) -> list[str]:
    """The files that are symbol tables. One with such a name counts even if it is broken, so that it is reported."""
    return [name for name in files.named(FileKind.TABLE) if name == files.opened or _is_table(files, name)]


def _is_table(files: TokenizerFiles, name: str) -> bool:
    data = files.contents[name]
    if name.endswith(".yaml"):
        return has_token_list(data)
    return starts_as_table(data) or (bool(_OF_TOKENS.fullmatch(name)) and not holds_only_numbers(data))


def pairings(files: TokenizerFiles, chosen: str | None = None) -> list[Pairing]:
    """The ways in which the files may be meant. If there are several, they number the tokens differently."""
    models = files.named(FileKind.MODEL)
    names = table_names(files)
    if files.opened in models:
        models = [files.opened]
    if chosen := chosen or (files.opened if files.opened in (*names, "vocab.json") else None):
        return [Pairing(chosen, _model_for(files, read_table(files, chosen), models))]
    names = [name for name in names if not _SECONDARY.fullmatch(name)] or names
    if "vocab.json" in files and (models or not names):
        names.append("vocab.json")
    tables = {name: read_table(files, name) for name in names}
    found = [Pairing(name, _model_for(files, table, models)) for name, table in tables.items()]
    distinct: list[Pairing] = []
    for each in found:
        is_repeat = any(tables[each.table].symbols == tables[other.table].symbols for other in distinct)
        if (each.model or not models) and not is_repeat:
            distinct.append(each)
    return distinct


def _model_for(files: TokenizerFiles, table: SymbolTable, models: list[str]) -> str | None:
    """The model with the most pieces in common, if that is over half of its own or of the table's."""
    shares = {}
    for name in models:
        files.read(name)  # which refuses what only stands in for a model
        with suppress(TokenizerForeignError):  # other programs call their files `.model` too
            shares[name] = _shares(table, model_in(files, name).pieces)
    best = max(shares, key=lambda name: sum(shares[name]), default=None)
    return best if best and max(shares[best]) > 0.5 else None


def _shares(table: SymbolTable, pieces: list[str]) -> tuple[float, float]:
    """Pieces that start a word tell most, since any list of words or letters has many of the others."""
    of_model = {piece for piece in pieces if piece.startswith(SPACE) and piece != SPACE}
    of_table = {symbol for symbol in table.ids if symbol.startswith(SPACE) and symbol != SPACE}
    if not of_model:
        of_model, of_table = set(pieces), set(table.ids)
    common = len(of_model & of_table)
    return common / len(of_model), common / max(len(of_table), 1)


def no_table(files: TokenizerFiles) -> InspectorError:
    return InspectorError(f"{files.name} has no symbol table that fits it, such as tokens.txt. Choose another family.")
