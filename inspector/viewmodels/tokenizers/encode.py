"""The Encode page's state: text and ids, either of which the user can edit."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.text.characters import utf16_positions
from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.explain import inspection
from inspector.backend.tokenizer.explain.inspection import CopyForm, Inspection
from inspector.backend.tokenizer.explain.round_trip import RoundTrip, Stage
from inspector.backend.tokenizer.explain.side_by_side import side_by_side
from inspector.backend.tokenizer.explain.token_table import TokenTable
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.paged_text import PagedText
from inspector.viewmodels.tokenizers.encode_tables import SideBySideModel, TokenModel, WordModel
from inspector.viewmodels.tokenizers.loaded import LoadedTokenizers

Style = Literal["plain", "shared", "unknown"]


class Tint(NamedTuple):
    """In UTF-16 units from the start of the part that is shown."""

    start: int
    end: int
    style: Style
    colour: int  # neighbours differ


class Encoder(QObject):
    inspected = Signal()
    traced = Signal()
    started_afresh = Signal()

    def __init__(self, loaded_tokenizers: LoadedTokenizers, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.loaded_tokenizers = loaded_tokenizers
        self._jobs = jobs
        self.text = PagedText(self)
        self.pair = PagedText(self)
        self.ids = PagedText(self)
        self.from_ids = False
        self.has_pair = False
        self.template = False
        self.skip_specials = False
        self.comparing = False
        self.active = False
        self.spaces = True
        self.inspection: Inspection | None = None
        self.trip: RoundTrip | None = None
        self.problem = ""
        self.tokens = TokenModel(self)
        self.comparison = SideBySideModel(self)
        self.words = WordModel(self)
        self.text.edited.connect(self._text_edited)
        self.pair.edited.connect(self._text_edited)
        self.ids.edited.connect(self._ids_edited)
        loaded_tokenizers.changed.connect(self.refresh)

    def set(self, name: str, value: bool) -> None:
        setattr(self, name, value)
        if name in ("has_pair", "template"):
            self.from_ids = False
        self.refresh()

    def put(self, content: str | list[int]) -> None:
        """Text or ids sent from another page, to be seen alone."""
        self.has_pair = False
        self.template = False
        self.started_afresh.emit()
        self.from_ids = not isinstance(content, str)
        (self.ids if self.from_ids else self.text).replace(
            content if isinstance(content, str) else " ".join(map(str, content))
        )
        self.refresh()

    def refresh(self) -> None:
        if not (self.active and self.loaded_tokenizers.current):
            return
        spec = self.loaded_tokenizers.current.spec
        submit = self._jobs.submit
        if self.from_ids:
            submit(
                Queue.INTERACTIVE,
                "encode",
                inspection.inspect_ids,
                spec,
                self.ids.text,
                self.skip_specials,
                self.spaces,
                done=self._show,
                failed=self._fail,
            )
        else:
            pair = self.pair.text if self.has_pair else None
            activity = self.tr("Encoding") * self.text.is_paged
            submit(
                Queue.INTERACTIVE,
                "encode",
                inspection.inspect_text,
                spec,
                self.text.text,
                pair,
                self.template,
                done=self._show,
                failed=self._fail,
                activity=activity,
            )
        self._jobs.cancel("trace", at_once=False)

    def steps(self) -> list[Stage]:
        return self.trip.stages if self.trip and self.text.text else []

    def readings(self) -> list[Stage]:
        return [Stage(name, [(text, "same")]) for name, text in (self.inspection.readings if self.inspection else ())]

    def sample_again(self) -> None:
        self._text_edited()

    def message(self) -> tuple[str, str]:
        """The one line under the editors, and its tone."""
        if self.problem:
            return self.problem, "alert"
        if self.inspection and self.inspection.warnings:
            return " ".join(self.inspection.warnings), "warning"
        if self.from_ids:
            return self.tr("The text is decoded from the ids."), "muted"
        if not (self.trip and self.text.text):
            return self.tr(
                "Each colour is a token. A bar marks a character that takes several, and a frame an unknown one."
            ), "muted"
        verdict = self.tr("In the part shown: ") * self.text.is_paged + self.trip.verdict
        return verdict, "muted" if self.trip.unchanged else "warning"

    def counts(self) -> str:
        if not (table := self.tokens.table):
            return ""
        parts = [counted(len(table), "token"), counted(sum(map(len, table.texts)), "character")]
        if unknown := int(table.unknown().sum()):
            parts.append(self.tr("{:,} unknown").format(unknown))
        current = self.loaded_tokenizers.current
        if self.from_ids and current and "group_tokens" in current.options:
            frames = current.options["group_tokens"]
            parts.append(
                self.tr("read as frames, so repeats merge") if frames else self.tr("read as labels, so repeats stay")
            )
        return " · ".join(parts)

    def tints(self, paged: PagedText, stretch: range) -> list[Tint]:
        """Colours for a stretch of an editor's text, on grapheme boundaries so that no letter is torn apart."""
        if not (table := self._table_for(paged)):
            return []
        mine = (table.sequence == self._sequence(paged)) & (table.high > paged.start) & (table.low < paged.end)
        rows = np.flatnonzero(mine & (table.high > table.low))
        _, first, sizes = np.unique(table.group[rows], return_index=True, return_counts=True)
        unknown = np.logical_or.reduceat(table.unknown()[rows], first) if len(rows) else np.zeros(0, bool)
        units = utf16_positions(paged.part)
        low, high = (
            units[np.clip(edge[rows[first]] - paged.start, 0, len(units) - 1)] for edge in (table.low, table.high)
        )
        return [
            Tint(
                int(low[at]),
                int(high[at]),
                "unknown" if unknown[at] else "shared" if sizes[at] > 1 else "plain",
                at % 4,
            )
            for at in np.flatnonzero((high > stretch.start) & (low < stretch.stop)).tolist()
        ]

    def rows_at(self, paged: PagedText, unit: int) -> range:
        """The tokens under a position in an editor."""
        if not (table := self._table_for(paged)):
            return range(0)
        position = paged.start + int(utf16_positions(paged.part).searchsorted(unit, side="right")) - 1
        return table.rows_at(self._sequence(paged), position)

    def span_of(self, paged: PagedText, row: int, reveal: bool = False) -> tuple[int, int] | None:
        """Where a token's text stands in an editor, if it is in that one."""
        table = self._table_for(paged)
        if not table or not 0 <= row < len(table) or table.sequence[row] != self._sequence(paged):
            return None
        if reveal:
            paged.reveal(int(table.low[row]))
        units = utf16_positions(paged.part)
        low, high = np.clip([table.low[row] - paged.start, table.high[row] - paged.start], 0, len(units) - 1)
        return int(units[low]), int(units[high])

    def copy(self, form: CopyForm, done: Callable[[str], object]) -> None:
        if self.tokens.table:
            self._jobs.submit(Queue.INTERACTIVE, "copy", inspection.copied, self.tokens.table, form, done=done)

    def _sequence(self, paged: PagedText) -> int:
        return int(paged is self.pair)

    def _table_for(self, paged: PagedText) -> TokenTable | None:
        """None while the text is ahead of its tokens."""
        table = self.tokens.table
        sequence = self._sequence(paged)
        return table if table and table.texts[sequence : sequence + 1] == (paged.text,) else None

    def _text_edited(self) -> None:
        self.from_ids = False
        self.refresh()

    def _ids_edited(self) -> None:
        self.from_ids = True
        self.refresh()

    def _show(self, found: Inspection) -> None:
        self.inspection = found
        self.problem = ""
        self.tokens.show(found.table)
        self.words.show(found.words)
        if self.from_ids:
            self.text.replace(found.table.texts[0])
        else:
            self.ids.replace(found.ids_text)
        self.inspected.emit()
        self._follow_up()

    def _follow_up(self) -> None:
        """The slower views come second, and cover only the part in sight."""
        assert self.loaded_tokenizers.current
        spec = self.loaded_tokenizers.current.spec
        part = self.text.part
        pair = self.pair.part * (self.has_pair and not self.from_ids)
        self._jobs.submit(
            Queue.INTERACTIVE, "trace", inspection.trace, spec, part, pair, done=self._show_trip, failed=self._fail
        )
        if self.comparing:
            specs = [item.spec for item in self.loaded_tokenizers.items]
            self._jobs.submit(
                Queue.SEARCH,
                "compare",
                side_by_side,
                specs,
                f"{part}\n{pair}" if pair else part,
                done=self.comparison.show,
            )

    def _show_trip(self, trip: RoundTrip) -> None:
        self.trip = trip
        self.traced.emit()

    def _fail(self, error: InspectorError) -> None:
        self.inspection = None
        self.trip = None
        self.problem = str(error)
        self.tokens.show(None)
        self.words.show([])
        self.inspected.emit()
        self.traced.emit()
