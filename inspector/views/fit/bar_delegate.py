"""The bars beside the Fit page's figures."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from inspector.backend.fit.report import MEASURES
from inspector.viewmodels.common.table import Index
from inspector.viewmodels.tokenizers.fit_tables import MeasuresModel
from inspector.views.common.theme import colour
from inspector.views.common.widgets import ToneDelegate


class BarDelegate(ToneDelegate):
    """The figure, and beside it its bar in the chart."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        if index.column() and isinstance(model, MeasuresModel):
            track = QRectF(option.rect).adjusted(option.fontMetrics.horizontalAdvance(">99.9%") + 18, 0, -14, 0)
            track.setTop(track.center().y() - 5)
            track.setHeight(10)
            painter.fillRect(track, colour("item"))
            track.setWidth(track.width() * model.bar(index.row(), index.column()))
            painter.fillRect(track, colour("accent" if MEASURES[index.column() - 1].more_is_better else "item_edge"))
