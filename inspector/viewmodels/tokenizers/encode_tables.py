"""The Encode page's tables."""

from PySide6.QtCore import QObject

from inspector.backend.text.characters import hex_bytes, visible
from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.base import TEXT_KINDS
from inspector.backend.tokenizer.explain.side_by_side import SideBySide
from inspector.backend.tokenizer.explain.token_table import TEMPLATE, TokenTable
from inspector.viewmodels.common.table import Column, TableModel, Tone

ID, PIECE, BYTES, TEXT, SPAN, KIND, MASKS = range(7)


class TokenModel(TableModel):
    """The tokens of the text, one to a row."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent=parent)
        self.table: TokenTable | None = None
        self.columns = [
            Column(self.tr("Id"), self.tr("The number that the model sees"), numeric=True),
            Column(self.tr("Piece"), self.tr("The token as its vocabulary spells it. Ġ and ▁ stand for a space.")),
            Column(self.tr("Bytes"), self.tr("Its text in UTF-8, where a character takes one to four bytes")),
            Column(self.tr("Text"), self.tr("What it writes, alone or together with its neighbours")),
            Column(self.tr("Span"), self.tr("Its place in the text, in code points from 0")),
            Column(
                self.tr("Kind"), self.tr("A letter with no token of its own is spelt in byte tokens (byte fallback).")
            ),
            Column(
                self.tr("Attention"), self.tr("attention_mask: 1 where the model attends, which is everywhere here")
            ),
            Column(self.tr("Template"), self.tr("special_tokens_mask: 1 where the template put the token in")),
            Column(self.tr("Special"), self.tr("special_id_mask: 1 where the id is a special token's, typed or not")),
            Column(self.tr("Type"), self.tr("type_ids: which text of a pair the model takes it for")),
        ]

    def show(self, table: TokenTable | None) -> None:
        with self.resetting():
            self.table = table

    def constant_masks(self) -> set[int]:
        """The columns of masks that say nothing here: attention is always 1, and the others are nearly always 0."""
        table = self.table
        has_ones = (False, False, False, False)
        if table:
            template = bool((table.sequence == TEMPLATE).any())
            has_ones = (False, template, any(each.special for each in table.entries), bool(table.type_id.any()))
        return {MASKS + at for at, is_telling in enumerate(has_ones) if not is_telling}

    def size(self) -> int:
        return len(self.table) if self.table else 0

    def cell(self, row: int, column: int) -> str:
        assert self.table
        table = self.table
        entry = self.table.entry_at(row)
        template = table.sequence[row] == TEMPLATE
        if column == ID:
            return str(entry.id)
        if column == PIECE:
            return visible(entry.piece)
        if column == BYTES:
            return hex_bytes(entry.data)
        if column == TEXT:
            group = table.group_rows(row)
            text = visible(table.covered(row))
            return (
                self.tr("\u2068{}\u2069  ({} of {})").format(text, row - group.start + 1, len(group))
                if len(group) > 1 and text
                else text
            )
        if column == SPAN:
            return (
                "" if template else self.tr("pair ") * int(table.sequence[row]) + f"{table.start[row]}–{table.end[row]}"
            )
        if column == KIND:
            return self.tr("unknown") if entry.unknown else entry.kind.value + self.tr(", template") * int(template)
        return str(int((1, template, entry.special, table.type_id[row])[column - MASKS]))

    def tone(self, row: int, column: int) -> Tone:
        assert self.table
        entry = self.table.entry_at(row)
        if entry.unknown or entry.kind is entry.kind.OUT_OF_RANGE:
            return "alert"
        return (
            "muted" if column == SPAN or column >= MASKS or (column == KIND and entry.kind is TEXT_KINDS[0]) else None
        )


class WordModel(TableModel):
    """Whisper's word split."""

    def __init__(self, parent: QObject) -> None:
        super().__init__([Column(parent.tr("Word")), Column(parent.tr("Ids"))], parent)
        self._words: list[tuple[str, list[int]]] = []

    def show(self, words: list[tuple[str, list[int]]]) -> None:
        with self.resetting():
            self._words = words

    def size(self) -> int:
        return len(self._words)

    def cell(self, row: int, column: int) -> str:
        word, ids = self._words[row]
        return " ".join(map(str, ids)) if column else visible(word)


class SideBySideModel(TableModel):
    """The same text as several tokenizers cut it."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent=parent)
        self.found = SideBySide([], [], [], [])

    def show(self, found: SideBySide) -> None:
        with self.resetting():
            self.found = found
            titles = (
                f"{name}\n{counted(count, 'token')}" for name, count in zip(found.names, found.counts, strict=True)
            )
            self.columns = [Column(self.tr("Text")), *(Column(title, title) for title in titles)]

    def size(self) -> int:
        return len(self.found.stretches)

    def cell(self, row: int, column: int) -> str:
        if not column:
            return visible(self.found.stretches[row])
        cell = self.found.cells[column - 1][row]
        if set(cell.pieces) - {"␣"} == {"⁇"}:
            return self.tr("unknown")
        pieces = " \u200e│ ".join(cell.pieces)
        if cell.becomes:
            return self.tr("{}  \u200e(rewritten)").format(pieces)
        return pieces or (self.tr("dropped") if cell.lost else "")

    def tone(self, row: int, column: int) -> Tone:
        cell = self.found.cells[column - 1][row] if column else None
        return "alert" if cell and (cell.lost or cell.becomes) else None
