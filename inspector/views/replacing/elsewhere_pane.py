"""The other places with a word that has just been corrected."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from inspector.backend.text.wording import counted
from inspector.viewmodels.replacing.proposals import ProposalModel
from inspector.views.common.widgets import button, column, label
from inspector.views.replacing.proposal_list import ProposalList


class ElsewherePane(QWidget):
    """A tab that is there only while there is an offer, and never comes forward by itself. `link` leads to it."""

    def __init__(self, offer: ProposalModel, tabs: QTabWidget) -> None:
        super().__init__()
        self._offer = offer
        self._tabs = tabs
        self.link = button("", self._come_forward, style="link")
        self.link.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list = ProposalList(offer, name_width=11)
        self.list.table.horizontalHeader().hide()
        hint = label(self.tr("Hear each place, and tick it with Space only if it is wrong too."), "muted", wrap=True)
        self.setLayout(column(column(hint, margins=(12, 8, 12, 6)), self.list, stretch=self.list))
        self.setFocusProxy(self.list)
        tabs.addTab(self, "")
        offer.modelReset.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        count = self._offer.size()
        place = self._tabs.indexOf(self)
        self._tabs.setTabText(place, self.tr("Elsewhere ({:,})").format(count) if count else self.tr("Elsewhere"))
        self._tabs.setTabVisible(place, count > 0 or self._tabs.currentWidget() is self)
        self.link.setText(self.tr("The same in {}…").format(counted(count, "other place")))
        self.link.setVisible(count > 0)

    def _come_forward(self) -> None:
        self._tabs.setCurrentWidget(self)
        self.list.start()
