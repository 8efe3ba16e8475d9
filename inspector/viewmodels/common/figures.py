"""Saving a picture of a page."""

from pathlib import Path

from PySide6.QtCore import QObject

from inspector.backend.base.files import write_atomically
from inspector.backend.base.folders import home_folder
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.common.navigation import Navigation


class FigureSaver(QObject):
    """Writes the picture that a view has drawn of itself, and says where."""

    def __init__(self, navigation: Navigation, jobs: Jobs, messages: Messages) -> None:
        super().__init__(navigation)
        self._navigation = navigation
        self._jobs = jobs
        self._messages = messages

    def suggested_path(self) -> Path:
        return home_folder() / f"{self._navigation.page}.png"

    def save(self, path: Path, picture: bytes) -> None:
        told = self.tr("Saved as {}.").format(path)
        self._jobs.submit(
            Queue.WRITES, "save", write_atomically, path, picture, done=lambda _: self._messages.tell(told)
        )
