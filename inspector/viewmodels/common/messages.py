"""What any page may tell or ask the user."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inspector.backend.base import faults
from inspector.backend.base.errors import EncodingNeededError, InspectorError
from inspector.backend.base.faults import UnexpectedError
from inspector.viewmodels.common.navigation import Navigation
from inspector.viewmodels.common.notices import Notice, Notices, Offer


class Messages(QObject):
    """Errors and news, as notices, and the questions that their buttons lead to."""

    # Each question carries the function that takes the answer.
    tokenizer_file_wanted = Signal(object)
    tokenizer_name_wanted = Signal(object)
    encoding_wanted = Signal(object)
    copy_wanted = Signal(str)

    def __init__(self, notices: Notices, navigation: Navigation, fault_log: Path) -> None:
        super().__init__(notices)
        self._notices = notices
        self._navigation = navigation
        self._fault_log = fault_log

    def report(self, error: InspectorError, offers: Sequence[Offer] = ()) -> None:
        """Show an error on every page. A fault of the program's own is logged too."""
        if isinstance(error, UnexpectedError):
            faults.record(error, self._fault_log)
            offers = [(self.tr("Copy details"), partial(self.copy_wanted.emit, error.details))]
        self._notices.post("error", Notice("error", (str(error),), tuple(offers)))

    def tell(self, text: str, offers: Sequence[Offer] = ()) -> None:
        """Give news of finished work, on the page in view."""
        self._notices.post("done", Notice("info", (text,), tuple(offers), page=self._navigation.page))

    def encoding_offers(self, error: InspectorError, answer: Callable[[str], object]) -> list[Offer]:
        """A button that asks for the file's encoding, if that would mend this error."""
        if not isinstance(error, EncodingNeededError):
            return []
        return [(self.tr("Choose the encoding…"), partial(self.encoding_wanted.emit, answer))]
