"""The bar above the pages: Open, Export, the tools of the page in view, and the page tabs."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QTabBar, QWidget

from inspector.viewmodels.common.navigation import PAGES, Navigation, Page
from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.tokenizers.choice import TokenizerChoice
from inspector.views.common.widgets import icon_button, row
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import CommandId
from inspector.views.shell.tokenizer_chooser import TokenizerChooser

_PAGE_COMMANDS: dict[Page, CommandId] = {
    "review": CommandId.PAGE_REVIEW,
    "corpus": CommandId.PAGE_CORPUS,
    "compare": CommandId.PAGE_COMPARE,
    "encode": CommandId.PAGE_ENCODE,
    "vocabulary": CommandId.PAGE_VOCABULARY,
    "fit": CommandId.PAGE_FIT,
}


class Header(QFrame):
    """What is at hand on every page."""

    def __init__(
        self,
        navigation: Navigation,
        review: ReviewState,
        tokenizer_choice: TokenizerChoice,
        review_tools: QWidget,
        actions: Actions,
    ) -> None:
        super().__init__()
        self.setObjectName("header")
        self._navigation = navigation
        self._review = review
        self._review_tools = review_tools
        opener = icon_button("open", self.tr("Open a transcript or a tokenizer"), actions[CommandId.OPEN].trigger)
        export = actions[CommandId.EXPORT]
        self.export = icon_button(
            "export", self.tr("Export for ELAN, Praat, a player or a spreadsheet"), export.trigger
        )
        export.enabledChanged.connect(self.export.setEnabled)
        self._tokenizer = TokenizerChooser(tokenizer_choice, actions, 48)
        self.chooser = self._tokenizer.box
        self.tabs = self._page_tabs(actions)
        layout = row(row(opener, self.export, spacing=0), self._tokenizer, margins=(6, 0, 4, 0))
        layout.addWidget(review_tools, 1000)  # it takes the stretch while it is shown
        layout.addStretch(1)
        layout.addWidget(self.tabs, alignment=Qt.AlignmentFlag.AlignBottom)
        self.setLayout(layout)
        for signal in (navigation.changed, review.opened):
            signal.connect(self._show_page)
        self._show_page()

    def _page_tabs(self, actions: Actions) -> QTabBar:
        purposes: dict[Page, str] = {
            "review": self.tr("Listen to one recording, and correct its transcript"),
            "corpus": self.tr("All the transcripts of a folder, with a concordance and a word list"),
            "compare": self.tr("Set a transcript beside a reference or another recogniser's"),
            "encode": self.tr(
                "See how any text is cut into tokens: the words, parts of words or bytes that a recogniser writes"
            ),
            "vocabulary": self.tr("Every token that this recogniser can write"),
            "fit": self.tr("Can this tokenizer write your language? See which letters it loses or confuses"),
        }
        tabs = QTabBar()
        tabs.setDrawBase(False)
        tabs.setUsesScrollButtons(False)
        tabs.setAccessibleName(self.tr("Pages"))
        for page in PAGES:
            at = tabs.addTab(actions[_PAGE_COMMANDS[page]].iconText())
            tabs.setTabToolTip(at, plain_tip(purposes[page]))
        tabs.currentChanged.connect(lambda at: self._navigation.show(PAGES[at]))
        return tabs

    def _show_page(self) -> None:
        page = self._navigation.page
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(PAGES.index(page))
        self._review_tools.hide()  # first, or for a moment both would widen the window
        self._tokenizer.setVisible(page not in ("review", "corpus"))
        self._review_tools.setVisible(page == "review" and self._review.file is not None)
