"""How a lane is drawn: boxes where they can be told apart, and one image where they cannot."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter, QPen, QPolygonF, QStaticText, QTextOption

from inspector.backend.display.lanes import Lane
from inspector.backend.text.characters import is_right_to_left, visible
from inspector.backend.transcript.tiers import NO_ROW, Floats, Indexes, Mask, Tier, Times, Timing
from inspector.views.common.theme import colour
from inspector.views.timeline.scale import GUTTER, Scale

_NARROWEST_BOX = 5  # pixels, on average
_NARROWEST_LABEL = 12
_PADDING = 4


def paint_strip(painter: QPainter, mask: Mask, ink: str, top: int, height: int) -> None:
    """One pixel column for each entry of the mask."""
    pixels = np.where(mask, np.uint32(colour(ink).rgba()), np.uint32(0)).tobytes()
    image = QImage(pixels, len(mask), 1, QImage.Format.Format_ARGB32_Premultiplied)
    painter.drawImage(QRect(GUTTER, top, len(mask), height), image)


def paint_shades(painter: QPainter, strengths: Floats, ink: str, top: int, height: int) -> None:
    """One pixel column for each strength, from clear at 0 to the full ink at 1."""
    opacity = (strengths * 255).astype(np.uint32)
    pixels = (opacity << 24 | np.uint32(colour(ink).rgb() & 0xFFFFFF)).tobytes()
    image = QImage(pixels, len(strengths), 1, QImage.Format.Format_ARGB32)
    painter.drawImage(QRect(GUTTER, top, len(strengths), height), image)


def occupied(times: Times, edges: Times) -> Mask:
    """The pixel columns in which any of the sorted times falls, made two wide so that a lone one shows."""
    mask: Mask = np.diff(times.searchsorted(edges)) > 0
    mask[1:] |= mask[:-1].copy()
    return mask


def paint_lane(
    painter: QPainter,
    lane: Lane,
    tier: Tier,
    scale: Scale,
    area: QRect,
    lit: range,
    selected: bool,
    is_weak: Callable[[Indexes], Mask] | None = None,
) -> None:
    """`lit` are the rows that are selected, or that go with a selection in another lane.

    `is_weak` says which of some tokens deserve a listen.
    """
    narrowest = 2 * _NARROWEST_BOX if lane.role == "marks" else _NARROWEST_BOX
    if lane.count_starting(scale.start, scale.end) * narrowest > scale.width:
        edges = scale.pixel_edges()
        inset = area.height() // 4
        paint_strip(painter, lane.covered(edges), "outline", area.top() + inset, area.height() - 2 * inset)
        paint_strip(painter, occupied(lane.flagged, edges), "warning", area.bottom() - inset - 3, 6)
        return
    places = lane.between(scale.start, scale.end)[-scale.width :]
    if not len(places):  # as for most speakers at any moment
        return
    rows = lane.rows[places]
    left = np.rint(scale.x(lane.start[places]))
    right = np.rint(scale.x(lane.end[places]))
    if lane.role == "marks" or ((lane.start[places] == lane.end[places]).all() and lane.role == "tier"):
        _paint_marks(painter, tier, rows.tolist(), left.tolist(), area, lit if selected else range(0))
        return
    widths = np.maximum(right - left - 2, 2)
    is_tokens = lane.role == "tokens"
    flagged = lane.is_flagged[places] | is_weak(rows) if is_tokens and is_weak else lane.is_flagged[places]
    confidence = np.clip(tier.confidence[rows], 0, 1) if is_tokens else np.full(len(rows), np.nan)
    estimated = [timing in (Timing.NONE, Timing.ESTIMATED) for timing in tier.timing[rows].tolist()]
    typed = ((tier.row_id[rows] == NO_ROW) & (lane.role == "words")).tolist()
    boxes: defaultdict[tuple[str, str, bool], list[QRectF]] = defaultdict(list)
    top = area.top() + 3.5
    height = area.height() - 7
    for row, x, width, flag, guessed, is_new in zip(
        rows.tolist(), left.tolist(), widths.tolist(), flagged.tolist(), estimated, typed, strict=True
    ):
        fill = "unsure" if flag else "added_fill" if is_new else "base" if guessed else "item"
        fill = ("selected" if selected else "related") if row in lit else fill
        boxes[fill, "accent" if row in lit else "item_edge", guessed].append(QRectF(x + 0.5, top, width, height))
    for (fill, edge, guessed), rects in sorted(boxes.items(), key=lambda each: each[0][1] == "accent"):
        painter.setBrush(colour(fill))
        painter.setPen(QPen(colour(edge), 1, Qt.PenStyle.DashLine if guessed else Qt.PenStyle.SolidLine))
        painter.drawRects(rects)
    _paint_underlines(painter, left + 1, widths, top + height + 0.5, flagged, confidence)
    painter.setPen(colour("muted" if lane.role == "original" else "text"))
    left = np.maximum(left, GUTTER)
    right = np.minimum(right, np.append(left[1:], scale.right))  # where items overlap, a label ends at the next
    right = np.minimum(right, scale.right)
    for at in np.flatnonzero(right - left >= _NARROWEST_LABEL).tolist():
        text = tier.text(rows[at])
        if lane.role == "tokens" and right[at] - left[at] < 6 * _NARROWEST_LABEL:
            text = text.replace("‹", "").replace("›", "") or text  # bytes need the room more than their brackets
        _paint_label(
            painter, text.removeprefix("␣") or text, left[at], right[at] - 1, area, centred=lane.role != "segments"
        )


def _paint_underlines(
    painter: QPainter, left: Floats, widths: Floats, bottom: float, flagged: Mask, confidence: Floats
) -> None:
    """A thick line under what deserves a listen. A token's line is as long as the recogniser was sure of it."""
    has_score = ~np.isnan(confidence)
    if not (has_score.any() or flagged.any()):
        return
    lengths = np.where(has_score, np.maximum(np.rint((widths - 1) * confidence), 1), widths)
    painter.setPen(Qt.PenStyle.NoPen)
    for shown, ink, thickness in (
        (has_score & ~flagged, "item_edge", 3),
        (flagged, "warning", 4 if has_score.any() else 3),
    ):
        painter.setBrush(colour(ink))
        places = zip(left[shown].tolist(), lengths[shown].tolist(), strict=True)
        painter.drawRects([QRectF(x, bottom - thickness, length, thickness) for x, length in places])


def _paint_label(painter: QPainter, text: str, left: float, right: float, area: QRect, centred: bool) -> None:
    room = right - left
    font = painter.font()
    label, width, height = _shaped(text, font, None)
    if width > room - 2:
        if room < 3 * _NARROWEST_LABEL:
            label, width, height = _shaped(text, _condensed(font), None)
        if width > room - 2:
            padding = 0 if centred else _PADDING
            label, width, height = _shaped(text, font, int(room - 2 - padding) // 4 * 4)
        else:
            painter.setFont(_condensed(font))
    x = left + (room - width) / 2 if centred else left + min(_PADDING, room - width)
    if width <= room:  # one wide letter cannot be cut short
        painter.drawStaticText(QPointF(x, area.top() + (area.height() - height) / 2), label)
    painter.setFont(font)


@lru_cache(maxsize=8)
def _condensed(font: QFont) -> QFont:
    smaller = QFont(font)
    smaller.setPointSizeF(font.pointSizeF() * 0.78)
    return smaller


@lru_cache(maxsize=8192)
def _shaped(text: str, font: QFont, width: int | None) -> tuple[QStaticText, float, float]:
    """Shaping is the dearest part of a frame, so labels are kept."""
    shown = visible(text[:400].replace("\n", " "), spaces=False, joiners=False)
    if width is not None:
        shown = QFontMetricsF(font).elidedText(shown, Qt.TextElideMode.ElideRight, width)
    label = QStaticText("" if shown == "…" else shown)
    option = QTextOption()
    option.setTextDirection(
        Qt.LayoutDirection.RightToLeft if is_right_to_left(text) else Qt.LayoutDirection.LeftToRight
    )
    option.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setTextOption(option)
    label.prepare(font=font)
    return label, label.size().width(), label.size().height()


def _paint_marks(painter: QPainter, tier: Tier, rows: list[int], xs: list[float], area: QRect, lit: range) -> None:
    middle = area.center().y() + 1
    font = painter.font()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for row, x, following in zip(rows, xs, [*xs[1:], area.right()], strict=False):
        ink = colour("accent" if row in lit else "muted")
        painter.setPen(ink)
        painter.setBrush(ink if tier.timing[row] == Timing.SOURCE else colour("base"))
        painter.drawPolygon(QPolygonF([QPointF(x + dx, middle + dy) for dx, dy in ((0, -4), (4, 0), (0, 4), (-4, 0))]))
        if following - x > 3 * _NARROWEST_LABEL:
            label, width, height = _shaped(tier.text(row), font, None)
            if x + width + 14 < following:
                painter.drawStaticText(QPointF(x + 8, middle - height / 2), label)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def paint_window_starts(painter: QPainter, starts: Times, scale: Scale, height: int, flag_top: int) -> None:
    first, stop = starts.searchsorted([scale.start, scale.end])
    if (stop - first) * 24 > scale.width:
        return
    painter.setPen(QPen(colour("item_edge"), 1, Qt.PenStyle.DotLine))
    xs = np.rint(scale.x(starts[first:stop])).tolist()
    painter.drawLines([QLineF(x, 0, x, height) for x in xs])
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour("accent"))
    for x in xs:
        painter.drawPolygon(QPolygonF([QPointF(x, flag_top), QPointF(x + 8, flag_top + 3), QPointF(x, flag_top + 7)]))
