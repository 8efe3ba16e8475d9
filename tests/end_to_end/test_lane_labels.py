"""Labels on the timeline keep out of each other's way."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QFont, QImage, QPainter

from inspector.backend.display.lanes import lane_of
from inspector.backend.transcript.selection import WORDS
from inspector.views.timeline.painting import paint_lane
from inspector.views.timeline.scale import GUTTER, Scale


class NotingPainter(QPainter):
    def __init__(self, device):
        super().__init__(device)
        self.labels = []

    def drawStaticText(self, point, label):  # noqa: N802
        self.labels.append((point.x(), point.x() + label.size().width()))


@pytest.mark.parametrize(
    "words",
    [
        [("together", 0, 400), ("overlapping", 100, 420), ("speech", 200, 500)],
        [*((letter, 14 * at, 14 * at + 14) for at, letter in enumerate("東京大学WW")), ("です", 84, 300)],
    ],
    ids=["overlapping", "enlarged"],
)
def test_no_label_is_drawn_over_another(qapp, words):
    texts, starts, ends = zip(*words, strict=True)
    rows = np.arange(len(words))
    tier = SimpleNamespace(text=texts.__getitem__, timing=np.zeros_like(rows), row_id=rows)
    lane = lane_of("words", None, WORDS, rows, (np.array(starts), np.array(ends)))
    image = QImage(700, 60, QImage.Format.Format_RGB32)
    with NotingPainter(image) as painter:
        painter.setFont(QFont(qapp.font().family(), 20))
        paint_lane(painter, lane, tier, Scale(0, 500, 500), QRect(GUTTER, 0, 500, 60), range(0), False)
    assert painter.labels
    assert all(before[1] <= after[0] for before, after in pairwise(painter.labels))
