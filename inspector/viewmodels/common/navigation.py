"""The window's pages, and which of them is in view."""

from typing import Literal, get_args

from PySide6.QtCore import QObject, Signal

Page = Literal["review", "corpus", "compare", "encode", "vocabulary", "fit"]
PAGES: tuple[Page, ...] = get_args(Page)  # in the order of their tabs


class Navigation(QObject):
    """The page in view."""

    changed = Signal()  # also when the page in view is asked for again

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.page: Page = "review"

    @property
    def on_tokenizer_page(self) -> bool:
        """Whether the page is about a tokenizer, and not about a transcript."""
        return self.page in ("encode", "vocabulary", "fit")

    def show(self, page: Page) -> None:
        self.page = page
        self.changed.emit()
