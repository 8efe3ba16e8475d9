"""The bar above the pages: Open, the tokenizer, and the page tabs."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QFrame, QMenu, QTabBar, QToolButton

from inspector.viewmodels.common.navigation import PAGES
from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.session import Session
from inspector.views.common.theme import icon
from inspector.views.common.widgets import button, icon_button, label, panel, row
from inspector.views.shell.actions import Actions


class Header(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("header")
        self._session = session
        opener = button(self.tr("Open…"), actions["open"].trigger, self.tr("A transcript or a tokenizer"))
        opener.setIcon(icon("open"))
        self.export = button(
            self.tr("Export…"), actions["export"].trigger, self.tr("For ELAN, Praat, a player or a spreadsheet")
        )
        self.export.setIcon(icon("export"))
        actions["export"].enabledChanged.connect(self.export.setEnabled)
        self.chooser = QComboBox()
        self.chooser.setPlaceholderText(self.tr("None"))
        self.chooser.setModel(session.loaded_tokenizers)
        self.chooser.setAccessibleName(self.tr("Tokenizer"))
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.chooser.setMinimumContentsLength(48)
        self.chooser.activated.connect(session.tokenizer_choice.choose)
        adder = icon_button("add", self.tr("Add a tokenizer"))
        menu = QMenu(self)
        menu.addActions([actions[name] for name in ("tokenizer_file", "tokenizer_folder", "tokenizer_name")])
        adder.setMenu(menu)
        adder.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.tabs = QTabBar()
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setAccessibleName(self.tr("Pages"))
        for page, purpose in zip(PAGES, self._purposes(), strict=True):
            self.tabs.setTabToolTip(self.tabs.addTab(actions[f"page_{page}"].iconText()), plain_tip(purpose))
        self.tabs.currentChanged.connect(lambda at: session.navigation.show(PAGES[at]))
        self._role = label(self.tr("Tokenizer"), "muted")
        self._role.setMinimumWidth(self._role.fontMetrics().horizontalAdvance(self.tr("Read with")) + 4)
        self._tokenizer = panel(row(self._role, self.chooser, adder, margins=(12, 0, 0, 0), spacing=6))
        layout = row(opener, self.export, self._tokenizer, None, margins=(12, 0, 8, 0))
        layout.addWidget(self.tabs, alignment=Qt.AlignmentFlag.AlignBottom)
        self.setLayout(layout)
        session.tokenizer_choice.changed.connect(self._follow)
        self._follow()

    def _purposes(self) -> list[str]:
        return [
            self.tr("Listen to one recording, and correct its transcript"),
            self.tr("All the transcripts of a folder, with a concordance and a word list"),
            self.tr("Set a transcript beside a reference or another recogniser's"),
            self.tr("See how any text is cut into tokens: the words, parts of words or bytes that a recogniser writes"),
            self.tr("Every token that this recogniser can write"),
            self.tr("Can this tokenizer write your language? See which letters it loses or confuses"),
        ]

    def _follow(self) -> None:
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(PAGES.index(self._session.navigation.page))
        self._tokenizer.setVisible(self._session.navigation.page != "corpus")
        self.chooser.setCurrentIndex(self._session.tokenizer_choice.row)
        self._role.setText(
            self.tr("Read with") if self._session.tokenizer_choice.is_for_transcript else self.tr("Tokenizer")
        )
        term = self.tr("A tokenizer holds a recogniser's rules for cutting text into tokens.")
        for_review = self.tr("This transcript is read with this one.")
        shown = self.tr("This page shows this one.")
        self.chooser.setToolTip(
            plain_tip(f"{term} {for_review if self._session.tokenizer_choice.is_for_transcript else shown}")
        )
