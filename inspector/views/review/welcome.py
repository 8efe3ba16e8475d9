"""What the window says while nothing is open."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from inspector.backend.formats.overview import WHAT_WE_READ
from inspector.backend.text.wording import shortened
from inspector.viewmodels.router import FileRouter
from inspector.views.common.theme import icon
from inspector.views.common.widgets import button, column, label, row, without_mnemonics
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import CommandId

_RECENT = 4


class Welcome(QWidget):
    def __init__(self, router: FileRouter, actions: Actions) -> None:
        super().__init__()
        self._router = router
        self._links: list[QPushButton] = []
        logo = QLabel()
        logo.setPixmap(icon("app").pixmap(64, 64))
        title = label(self.tr("Drop a recogniser's output here"), size=1.7, bold=True)
        formats = label(
            self.tr("We read {}. A tokenizer's file or folder can be dropped here too.").format(WHAT_WE_READ),
            "muted",
            wrap=True,
        )
        for each in (logo, title, formats):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.opener = button(self.tr("Open a file…"), actions[CommandId.OPEN].trigger, style="primary")
        self.folder = button(self.tr("Open a folder…"), actions[CommandId.OPEN_FOLDER].trigger)
        self.demo = button(self.tr("Try the demo"), actions[CommandId.DEMO].trigger)
        self._recent = column()
        zone = QFrame()
        zone.setObjectName("dropzone")
        zone.setFixedWidth(600)
        zone.setLayout(
            column(
                logo,
                title,
                formats,
                row(None, self.opener, self.folder, self.demo, None),
                self._recent,
                margins=(44, 36, 44, 24),
                spacing=14,
            )
        )
        self.setLayout(column(None, row(None, zone, None), None))

    def showEvent(self, event: QShowEvent) -> None:
        for link in self._links:
            link.deleteLater()
        self._links = [
            button(
                without_mnemonics(shortened(f"{path.parent.name}/{path.name}", 70)),
                partial(self._router.open_paths, [path]),
                str(path),
                "link",
            )
            for path in self._router.recent[:_RECENT]
        ]
        for link in self._links:
            self._recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignCenter)
