"""A text in several named forms, with the changes between them marked."""

import html
from collections.abc import Callable

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser

from inspector.backend.text.characters import is_right_to_left, visible
from inspector.backend.tokenizer.explain.round_trip import Stage
from inspector.views.common.theme import THEME, reading_font

_LONGEST = 900  # characters of a step; the verdict covers the rest


class StepsView(QTextBrowser):
    def __init__(self, name: str, stages: Callable[[], list[Stage]], changed: SignalInstance, label_width: int) -> None:
        super().__init__()
        self._stages = stages
        self._label_width = label_width
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.document().setDocumentMargin(8)
        changed.connect(self._show)
        THEME.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        rows = "".join(map(self._row, self._stages()))
        scrolled = self.verticalScrollBar().value()
        self.document().setDefaultFont(reading_font(1 / THEME.text_scale))
        self.setHtml(f"<table cellpadding='5' width='100%'>{rows}</table>")
        self.verticalScrollBar().setValue(scrolled)

    def _row(self, stage: Stage) -> str:
        colours = THEME.colours
        styles = {
            "same": "",
            "added": f"background:{colours.added_fill}; font-weight:600",
            "unknown": f"background:{colours.alert_fill}; color:{colours.alert}; font-weight:600",
            "removed": f"background:{colours.alert_fill}; color:{colours.alert}; text-decoration:line-through",
        }
        spans = []
        room = _LONGEST
        for text, mark in stage.runs:
            shown = html.escape(visible(text[:room], spaces=mark != "same" or stage.is_list))
            spans.append(f"<span style='{styles[mark]}'>{shown}</span>")
            if (room := room - len(text) - stage.is_list) <= 0:
                spans.append("…")
                break
        body = (f"<span style='color:{colours.outline}'>\u200e│</span>" if stage.is_list else "").join(spans)
        direction = "rtl" if not stage.is_list and stage.runs and is_right_to_left(stage.runs[0][0]) else "ltr"
        name_style = f"color:{colours.muted}; padding-top:8px"
        text_style = f"white-space:pre-wrap; font-size:{reading_font().pointSizeF()}pt"
        return (
            f"<tr><td width='{self._label_width}' style='{name_style}'>{html.escape(stage.name)}</td>"
            f"<td><p dir='{direction}' style='{text_style}'>{body}</p></td></tr>"
        )
