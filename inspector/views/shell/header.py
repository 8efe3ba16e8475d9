"""The bar above the pages: Open, Export, the tokenizer, and the page tabs."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QFrame, QTabBar, QToolButton, QWidget

from inspector.viewmodels.common.navigation import PAGES, Navigation, Page
from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.tokenizers.choice import TokenizerChoice
from inspector.views.common.theme import icon
from inspector.views.common.widgets import button, icon_button, label, panel, row
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import WAYS_TO_ADD_A_TOKENIZER, CommandId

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

    def __init__(self, navigation: Navigation, tokenizer_choice: TokenizerChoice, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("header")
        self._navigation = navigation
        self._choice = tokenizer_choice
        opener = button(self.tr("Open…"), actions[CommandId.OPEN].trigger, self.tr("A transcript or a tokenizer"))
        opener.setIcon(icon("open"))
        export = actions[CommandId.EXPORT]
        self.export = button(self.tr("Export…"), export.trigger, self.tr("For ELAN, Praat, a player or a spreadsheet"))
        self.export.setIcon(icon("export"))
        export.enabledChanged.connect(self.export.setEnabled)
        self._tokenizer = self._tokenizer_controls(actions)
        self.tabs = self._page_tabs(actions)
        layout = row(opener, self.export, self._tokenizer, None, margins=(12, 0, 8, 0))
        layout.addWidget(self.tabs, alignment=Qt.AlignmentFlag.AlignBottom)
        self.setLayout(layout)
        navigation.changed.connect(self._show_page)
        tokenizer_choice.changed.connect(self._show_tokenizer)
        self._show_page()
        self._show_tokenizer()

    def _tokenizer_controls(self, actions: Actions) -> QWidget:
        self._role = label(self.tr("Tokenizer"), "muted")
        self._role.setMinimumWidth(self._role.fontMetrics().horizontalAdvance(self.tr("Read with")) + 4)
        self.chooser = QComboBox()
        self.chooser.setPlaceholderText(self.tr("None"))
        self.chooser.setModel(self._choice.loaded)
        self.chooser.setAccessibleName(self.tr("Tokenizer"))
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.chooser.setMinimumContentsLength(48)
        self.chooser.activated.connect(self._choice.choose)
        adder = icon_button("add", self.tr("Add a tokenizer"))
        adder.setMenu(actions.menu_of(WAYS_TO_ADD_A_TOKENIZER, self))
        adder.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return panel(row(self._role, self.chooser, adder, margins=(12, 0, 0, 0), spacing=6))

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
        self._tokenizer.setVisible(page != "corpus")

    def _show_tokenizer(self) -> None:
        self.chooser.setCurrentIndex(self._choice.row)
        if self._choice.is_for_transcript:
            self._role.setText(self.tr("Read with"))
            use = self.tr("This transcript is read with this one.")
        else:
            self._role.setText(self.tr("Tokenizer"))
            use = self.tr("This page shows this one.")
        term = self.tr("A tokenizer holds a recogniser's rules for cutting text into tokens.")
        self.chooser.setToolTip(plain_tip(f"{term} {use}"))
