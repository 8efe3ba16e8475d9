"""The timeline's strips, stacked on one clock."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from inspector.viewmodels.lane_model import LaneModel
from inspector.viewmodels.review import Review
from inspector.views.timeline.lanes import LanesView
from inspector.views.timeline.strips import Overview, Ruler
from inspector.views.widgets import column


class Timeline(QWidget):
    height_wanted = Signal()

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.setObjectName("pane")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._review = review
        self.overview, self.ruler, self.lanes = Overview(review), Ruler(review), LanesView(LaneModel(review))
        self._scroller = QScrollArea()
        self._scroller.setWidget(self.lanes)
        self._scroller.setWidgetResizable(True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._above = column(self.overview, self.ruler)
        self.setLayout(column(self._above, self._scroller, stretch=self._scroller))
        self._scroller.verticalScrollBar().rangeChanged.connect(self._keep_aligned)
        self.lanes.model.modelReset.connect(self.height_wanted)
        review.selection_changed.connect(self._reveal_lane)

    def sizeHint(self) -> QSize:
        return QSize(600, self._above.sizeHint().height() + self.lanes.minimumHeight())

    def _keep_aligned(self, _: int, most: int) -> None:
        """A scroll bar narrows the lanes, and the ruler must narrow with them."""
        self._above.setContentsMargins(0, 0, self._scroller.verticalScrollBar().sizeHint().width() if most else 0, 0)

    def _reveal_lane(self) -> None:
        selection = self._review.selection
        if selection and (found := self._review.lanes.locate(selection.tier, selection.first)):
            area = self.lanes.lane_area(found[0])
            self._scroller.ensureVisible(0, area.center().y(), 0, area.height())
