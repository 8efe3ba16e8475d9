"""The symbol tables of ESPnet, WeNet, icefall, sherpa, Kaldi and fairseq, alone or beside a SentencePiece model."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import regex

from inspector.backend.base.errors import OptionNeededError
from inspector.backend.text.wording import counted, listed
from inspector.backend.tokenizer.base import TEXT_KINDS, Cut, PieceKind, Span, Step, Template, Tokenizer
from inspector.backend.tokenizer.families.shared.sentencepiece_model import SentencePieceModel, model_in
from inspector.backend.tokenizer.families.shared.traced_text import Traced
from inspector.backend.tokenizer.file_kinds import FileKind, kind_by_name
from inspector.backend.tokenizer.options import Option
from inspector.backend.tokenizer.symbols.byte_letters import letters_of
from inspector.backend.tokenizer.symbols.pairing import no_table, pairings, table_names
from inspector.backend.tokenizer.symbols.table import NUMBERINGS, SymbolTable, read_table, repeated_symbols
from inspector.backend.tokenizer.symbols.units import HAN, Spelling, Unit, unit_of
from inspector.backend.tokenizer.tokenizer_files import SAVED_SETTINGS

_ROLES = {
    "bos": ("<sos/eos>", "<sos>", "<s>"),
    "eos": ("<sos/eos>", "<eos>", "</s>"),
    "unk": ("<unk>", "<UNK>", "[UNK]", "[unk]"),
    "pad": ("<pad>", "[PAD]"),
    "blank": ("<blank>", "<blk>", "<BLANK>", "<ctc_blank>", "<eps>", "<pad>", "[PAD]"),
}
_SPECIAL = re.compile(r"<(?!space>|SPACE>)[^<>]+>|\[(UNK|unk|PAD|CLS|SEP|MASK)\]|!SIL")
_BYTE = re.compile(r"<0x[0-9A-F]{2}>")
_FILLER = re.compile(r"#\d+|madeupword\d{4}")  # a decoding graph's disambiguation symbols, and fairseq's padding
_HAN_OR_OTHER = re.compile(f"{HAN.pattern}|[^{HAN.pattern[1:]}+")
_SPELT_IN_BYTES = regex.compile(r"[^ -~]")
_CHANGES_CASE = regex.compile(r"\p{Changes_When_Uppercased}")


class SymbolTableTokenizer(Tokenizer):
    """A toolkit's list of symbols, which gives the ids. A SentencePiece model beside it only cuts the text."""

    family = "symbol_table"
    title = "Symbol table"
    OPTIONS: ClassVar[tuple[Option, ...]] = (
        Option("table", "choice", None, "The file that gives the ids, where there are several."),
        Option("numbering", "choice", None, "By the stated ids, by line, or as fairseq does.", NUMBERINGS),
        Option("unit", "choice", None, "What the symbols are, and so where spaces go.", tuple(map(str, Unit))),
        Option("upper", "flag", False, "Raise the text to capitals before it is cut, as WeNet does for subwords."),
    )

    def _load(self) -> None:
        table, self._model = self._table_and_model()
        self._symbols = table.symbols
        self._ids = self._ids_to_encode_with(table)
        self.vocab_size = self.total_size = len(self._symbols)
        self.special_ids = {
            role: next((self._ids[each] for each in names if each in self._ids), None) for role, names in _ROLES.items()
        }
        if table.numbering == "fairseq":
            self.special_ids["blank"] = 0  # its CTC models put the start token to this use
        self.blank_id = self.special_ids["blank"]
        self.all_special_ids = sorted(id for id in self._symbols if self.piece_kind(id) is PieceKind.SPECIAL)
        self._spelling = Spelling(self._unit(), self._ids)
        self.notes += filter(None, [table.note])
        if self._spelling.unit is Unit.BYTES:
            self.notes.append("The symbols are icefall's byte-level subwords, in which each letter stands for a byte.")
        if not self._model and self._spelling.unit not in (Unit.CHARACTERS, Unit.WORDS, Unit.PLACED_PHONES):
            self.warnings.append(
                "No model that cuts text comes with this table of subwords. Ids are decoded exactly, but text is cut "
                "by longest match, which may not be how the recogniser was trained."
            )
        if self.special_ids["unk"] is None:
            self.notes.append("The table has no unknown symbol. What it cannot write is shown with the id -1.")

    def _table_and_model(self) -> tuple[SymbolTable, SentencePieceModel | None]:
        saved = self._stored_options().get("table")  # it is a table, whatever it looks like
        usable = {*table_names(self.files), "vocab.json"}
        names = tuple(name for name in self.files.contents if name in usable or name == saved)
        self.option_specs["table"] = replace(self.option_specs["table"], choices=names)
        found = pairings(self.files, self._chosen("table"))
        if not found:
            raise no_table(self.files)
        if len(found) > 1:
            choices = tuple(each.table for each in found)
            message = f"{self.name} has tables that give different ids. Set table to {listed(choices, last='or')}."
            raise OptionNeededError(message, "table", choices)
        name, model_name = found[0]
        self._used = [each for each in found[0] if each]
        table = read_table(self.files, name, self._chosen("numbering"))
        self.options |= {"table": name, "numbering": table.numbering}
        model = model_in(self.files, model_name) if model_name else None
        self._tell_of_files(table, model, [each for each in names if each != name])
        return table, model

    def _tell_of_files(self, table: SymbolTable, model: SentencePieceModel | None, other_tables: list[str]) -> None:
        name = self._used[0]
        if model:
            self.notes.append(f"{self._used[1]} cuts the text, and {name} gives the ids.")
            pieces = (piece for id, piece in enumerate(model.pieces) if model.kind(id) in TEXT_KINDS)
            if lacking := [piece for piece in pieces if piece not in table.ids]:
                self.notes.append(f"{name} lacks {counted(len(lacking), 'piece')} of the model: {listed(lacking)}.")
        elif models := self.files.named(FileKind.MODEL):
            self.warnings.append(f"{name} does not list the pieces of {listed(models, last='or')}, which is not used.")
        if other_tables:
            self.notes.append(f"The ids are those of {name}, and not of {listed(other_tables, last='or')}.")
        if repeated := repeated_symbols(table):
            self.warnings.append(f"{name} lists {listed(repeated)} more than once. Text is given the last id.")

    def _ids_to_encode_with(self, table: SymbolTable) -> dict[str, int]:
        return table.ids

    def _chosen(self, name: str) -> str | None:
        value: str | None = self.options.get(name)
        return value and self.option_specs[name].choose(value, self.name)

    def _unit(self) -> Unit:
        texts = {symbol for id, symbol in self._symbols.items() if self.piece_kind(id) is PieceKind.NORMAL}
        is_named_so = self._model and any(name.startswith("bbpe") for name in self._used)
        is_of_graph = self._symbols.get(0) == "<eps>"
        found = Unit.BYTES if is_named_so else unit_of(texts, bool(self._model), is_of_graph)
        unit = Unit(self._chosen("unit") or found)
        if "unit" in self.options:
            self.options["unit"] = str(unit)
        return unit

    def get_vocab(self) -> dict[str, int]:
        return {symbol: id for id, symbol in self._symbols.items()} | self._ids

    def piece_to_id(self, piece: str) -> int | None:
        return self._ids.get(piece, self.special_ids["unk"])

    def id_to_piece(self, id: int) -> str | None:
        return self._symbols.get(id)

    def piece_kind(self, id: int) -> PieceKind:
        symbol = self._symbols.get(id)
        if symbol is None:
            return PieceKind.OUT_OF_RANGE
        if _BYTE.fullmatch(symbol):
            return PieceKind.BYTE
        if _SPECIAL.fullmatch(symbol):
            return PieceKind.SPECIAL
        return PieceKind.CONTROL if _FILLER.fullmatch(symbol) else PieceKind.NORMAL

    def piece_bytes(self, id: int) -> bytes:
        kind = self.piece_kind(id)
        if kind is PieceKind.BYTE:
            return bytes.fromhex(self._symbols[id][3:5])
        return self._spelling.bytes_of(self._symbols[id]) if kind is PieceKind.NORMAL else b""

    @cached_property
    def unknown_ids(self) -> frozenset[int]:
        unknown = self.special_ids["unk"]
        return frozenset(
            [-1 if unknown is None else unknown, *(id for id in self.all_special_ids if self._symbols[id] == "<unk>")]
        )

    def steps(self, text: str) -> list[Step]:
        steps = [Step("upper-casing", text := text.upper())] if self.options.get("upper") else []
        if self._spelling.unit is Unit.BYTES:
            steps.append(Step("spelling bytes as letters", text := _in_bytes(Traced.of(text)).text))
        if self._model:
            return [*steps, self._model.normalise(text)]
        if self._spelling.unit is not Unit.CHARACTERS:
            return [*steps, Step("splitting at spaces", " ".join(text.split()))]
        if not self._spelling.space:
            return [*steps, Step("removing spaces, which have no symbol", "".join(text.split()))]
        return [*steps, Step("writing all white space as a space", re.sub(r"\s", " ", text))]

    @property
    def score_name(self) -> str | None:
        return "Score" if self._model else None

    def scores(self) -> dict[int, float]:
        scored = zip(self._model.pieces, self._model.scores(), strict=True) if self._model else ()
        return {self._ids[piece]: score for piece, score in scored if piece in self._ids}

    def merged_from(self, piece: str) -> tuple[str, str] | None:
        return self._model.merged_from(piece) if self._model else None

    def _template(self) -> Template:
        start = None if self.options.get("numbering") == "fairseq" else self.special_ids["bos"]
        return Template(before=(start,), after=(self.special_ids["eos"],))

    def _cut(self, text: str) -> Cut:
        traced = Traced.of(text)
        if self.options.get("upper"):
            traced = traced.rewrite(_CHANGES_CASE, str.upper)
        if self._spelling.unit is Unit.BYTES:
            traced = _in_bytes(traced)
        found = self._cut_by_model(self._model, traced.text) if self._model else list(self._spelling.cut(traced.text))
        unknown = -1 if self.special_ids["unk"] is None else self.special_ids["unk"]
        return Cut(
            [self._ids.get(piece, unknown) for piece, _ in found],
            [piece for piece, _ in found],
            [traced.span(*span) for _, span in found],
        )

    def _cut_by_model(self, model: SentencePieceModel, text: str) -> list[tuple[str, Span]]:
        stretches = _HAN_OR_OTHER.finditer(text) if self._has_own_han else re.finditer(".+", text, re.DOTALL)
        found = []
        for stretch in stretches:
            if self._has_own_han and HAN.match(stretch[0]):
                found.append((stretch[0], stretch.span()))
            else:
                cut = model.cut(stretch[0], {})
                spans = [(stretch.start() + start, stretch.start() + end) for start, end in cut.offsets]
                found += zip(cut.pieces, spans, strict=True)
        return found

    @cached_property
    def _has_own_han(self) -> bool:
        """In a table for Chinese and English, the model knows only the English."""
        known = self._model.vocab if self._model else {}
        return any(HAN.fullmatch(symbol) and symbol not in known for symbol in self._ids)

    def _decode(self, ids: list[int], skip_specials: bool, spaces: bool) -> str:
        return self.decode_to_bytes(ids, skip_specials, spaces).decode("utf-8", "replace")

    def decode_to_bytes(self, ids: list[int], skip_specials: bool, spaces: bool) -> bytes:
        spelt = {id: self._written(id, skip_specials) for id in set(ids)}
        data = b"".join(map(spelt.__getitem__, ids))
        return data if self._spelling.unit is Unit.CHARACTERS else data.strip(b" ")

    def _written(self, id: int, skip_specials: bool) -> bytes:
        if self.piece_kind(id) in (PieceKind.SPECIAL, PieceKind.CONTROL) and not skip_specials:
            return self._spelling.text_of(self._symbols[id]).encode()
        return self.piece_bytes(id)

    def _files_to_save(self) -> list[str]:
        return self._used

    def _saved_name(self, name: str) -> str:
        """A table may be opened under any name, but in a folder it is found only under a usual one."""
        if name != self.options.get("table") or kind_by_name(name):
            return name
        return "tokens.json" if name.endswith(".json") else "config.yaml" if name.endswith(".yaml") else "tokens.txt"

    def _saved_config(self) -> dict[str, Any]:
        table = {"table": self._saved_name(self.options["table"])} if "table" in self.options else {}
        return super()._saved_config() | {SAVED_SETTINGS: {"family": self.family, "options": self.options | table}}


def _in_bytes(traced: Traced) -> Traced:
    return traced.rewrite(_SPELT_IN_BYTES, lambda character: " " if character.isspace() else letters_of(character))
