"""The timeline's lanes as a list model."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, Qt

from inspector.backend.corrections.edits.boundaries import Side
from inspector.backend.display import lane_order, selection_details, weighed
from inspector.backend.display.lanes import Lane
from inspector.backend.transcript.selection import Selection, tier_of
from inspector.backend.transcript.tiers import Indexes, Mask, Tier
from inspector.viewmodels.common.table import ROOT, Index, plain_tip
from inspector.viewmodels.review.arrangement import Arrangement
from inspector.viewmodels.review.state import ReviewState


class LaneModel(QAbstractListModel):
    """A row for each lane. Items are read from the lane's columns, as a call for each would be too slow to paint."""

    def __init__(self, review: ReviewState, arrangement: Arrangement) -> None:
        super().__init__(review)
        self.review = review
        self.arrangement = arrangement
        self.lanes = review.lanes.lanes
        self.keys: list[str] = []  # under which each lane is hidden or resized
        self.shown: list[int] = []  # the rows that are drawn, from the top down
        review.lanes_changed.connect(self._reset)
        arrangement.changed.connect(self._reset)

    def titles(self) -> dict[str, str]:
        """The name of what each key stands for."""
        return {self.keys[row]: self._describe(self.lanes[row])[0] for row in lane_order.stacked(self.lanes)}

    def owner_of(self, row: int) -> str:
        """Whose tokens a lane holds, where they do not stand under their speaker."""
        lane = self.lanes[row]
        return (lane.owner or "") if lane.role == "tokens" and lane_order.speaker_count(self.lanes) > 1 else ""

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lanes)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        title, explanation = self._describe(self.lanes[index.row()])
        return {Qt.ItemDataRole.DisplayRole: title, Qt.ItemDataRole.ToolTipRole: plain_tip(explanation)}.get(role)  # type: ignore[call-overload]

    def tier(self, lane: Lane) -> Tier:
        return tier_of(self.review.transcript, lane.tier)

    def is_weak(self, tokens: Indexes) -> Mask:
        return weighed.weak_tokens(self.review.transcript, tokens)

    def item_at(self, row: int, time: int, slack: int) -> Selection | None:
        lane = self.lanes[row]
        place = lane.place_at(time, slack)
        return None if place is None else Selection.of(lane.tier, lane.rows[place])

    def edge_at(self, row: int, time: int, slack: int, leftwards: bool) -> tuple[Selection, Side] | None:
        """A boundary that can be dragged. The selected item's own comes first, so that it can be made shorter."""
        lane = self.lanes[row]
        selection = self.review.selection
        span = self.review.span
        if lane.role not in ("segments", "words") or not self.review.lanes.timed:
            return None
        if selection and span and selection.tier == lane.tier and lane.place_of(selection.first) is not None:
            before = abs(span[0] - time)
            after = abs(span[1] - time)
            if min(before, after) <= slack:
                return selection, "start" if (before, not leftwards) < (after, leftwards) else "end"
        found = lane.edge_near(time, slack, leftwards)
        return (Selection.of(lane.tier, found[0]), found[1]) if found else None

    def item_tip(self, item: Selection) -> str:
        return plain_tip(selection_details.one_line(self.review.transcript, item))

    def _describe(self, lane: Lane) -> tuple[str, str]:
        if lane.role == "tier":
            return lane.owner or self.tr("(no name)"), self.tr("The file's tier “{}”").format(lane.owner)
        if lane.role == "segments" and lane.owner:
            title = self.tr("Speaker {}").format(lane.owner) if lane.owner.isdigit() else lane.owner
            return title, self.tr("The segments of speaker {}").format(lane.owner)
        if lane.role == "tokens" and not self.review.transcript.has_own_tokens:
            return self.tr("As if cut"), self.tr("How the tokenizer would cut this text. Not the recogniser's tokens.")
        return {
            "segments": (self.tr("Segments"), self.tr("The stretches of speech that the file has")),
            "words": (self.tr("Words"), self.tr("A dashed outline means that the times are estimated.")),
            "original": (self.tr("Replaced"), self.tr("The recogniser's words that you have changed or deleted")),
            "tokens": (
                self.tr("Tokens"),
                self.tr("The recogniser's pieces of words. A longer line under one means more sure."),
            ),
            "marks": (
                self.tr("Timestamps"),
                self.tr("Timestamp and special tokens. A flag starts a window of Whisper's."),
            ),
        }[lane.role]

    def _shows(self, row: int) -> bool:
        """A speaker's words and tokens are hidden with the speaker."""
        lane = self.lanes[row]
        if lane.role in ("words", "tokens") and lane.owner and not self.arrangement.shows(f"segments:{lane.owner}"):
            return False
        return self.arrangement.shows(self.keys[row])

    def _reset(self) -> None:
        self.beginResetModel()
        self.lanes = self.review.lanes.lanes
        self.keys = lane_order.lane_keys(self.lanes)
        self.shown = [row for row in lane_order.stacked(self.lanes) if self._shows(row)]
        self.review.hidden_lanes = set(range(len(self.lanes))) - set(self.shown)
        self.endResetModel()
