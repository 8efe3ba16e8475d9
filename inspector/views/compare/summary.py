"""The two rates, and what was counted."""

from PySide6.QtWidgets import QWidget

from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.compare.summary import CompareSummary
from inspector.views.common.widgets import ElidedLabel, Part, column, label, panel, row


class SummaryView(QWidget):
    def __init__(self, link: QWidget, *corner: Part) -> None:
        super().__init__()
        self.figures = [(label(size=1.9, bold=True), label(tone="muted")) for _ in range(2)]
        self.heading = ElidedLabel()
        self.counts = ElidedLabel("muted")
        self.byte_cuts = ElidedLabel("muted")
        self.warning = ElidedLabel("warning")
        lines = column(None, row(self.heading, link, None), self.counts, self.byte_cuts, self.warning, None, spacing=1)
        figures = (column(None, *each, None) for each in self.figures)
        parts = row(*figures, lines, *corner, margins=(12, 6, 8, 6), spacing=28, stretch=lines)
        self.setLayout(column(panel(parts, "pane")))

    def fill(self, found: CompareSummary) -> None:
        for (figure, title), (value, name) in zip(self.figures, found.figures, strict=True):
            figure.setText(value)
            figure.setAccessibleName(f"{value} {name}")
            title.setText(name)
        self.heading.setText(found.heading)
        self.counts.setText(found.counts)
        self.byte_cuts.setText(found.byte_cuts)
        self.warning.setText(" ".join(found.warnings))
        self.warning.setToolTip(plain_tip("\n".join(found.warnings)))
        self.warning.setVisible(bool(found.warnings))
