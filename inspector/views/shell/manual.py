"""The manual, read from the installation, so that it needs no network."""

import re
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from inspector.backend.base.bundled import MANUAL
from inspector.views.common.theme import scaled_font
from inspector.views.common.widgets import button, column, row

_PICTURE_WIDTH = 820


class _Pages(QTextBrowser):
    def doSetSource(self, name: QUrl | str, kind: Any = QTextDocument.ResourceType.UnknownResource) -> None:
        """Qt gives Markdown's headings no anchors, so a link to one would open the top of its page."""
        super().doSetSource(name, kind)
        if wanted := QUrl(name).fragment():
            self._scroll_to_heading(wanted)

    def _scroll_to_heading(self, anchor: str) -> None:
        layout = self.document().documentLayout()
        block = self.document().begin()
        while block.isValid():
            words = re.sub(r"[^\w -]", "", block.text().lower())
            if block.blockFormat().headingLevel() and words.replace(" ", "-") == anchor:
                self.verticalScrollBar().setValue(round(layout.blockBoundingRect(block).top()))
                return
            block = block.next()

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Screenshots are wider than the page."""
        found = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource or not found:
            return found
        width = round(_PICTURE_WIDTH * self.devicePixelRatio())
        picture = QImage.fromData(found).scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(self.devicePixelRatio())
        return picture


class Manual(QDialog):
    """Not modal, so that the tour can be followed beside it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Manual"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.pages = _Pages()
        self.pages.setAccessibleName(self.tr("Manual"))
        self.pages.setFont(scaled_font(1.1))
        self.pages.setOpenExternalLinks(True)
        self.pages.document().setDocumentMargin(20)
        self.pages.setSource(QUrl.fromLocalFile(MANUAL / "README.md"))
        back = button(self.tr("Back"), self.pages.backward)
        contents = button(self.tr("Contents"), self.pages.home)
        back.setEnabled(False)
        self.pages.backwardAvailable.connect(back.setEnabled)
        for each in (back, contents):
            each.setAutoDefault(False)
        self.setLayout(column(row(back, contents, None, margins=(10, 6, 10, 6)), self.pages))
        self.resize(_PICTURE_WIDTH + 70, min(760, self.screen().availableSize().height() - 60))
        self.pages.setFocus()
