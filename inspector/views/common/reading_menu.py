"""The menus that say how a file or a folder is read."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from inspector.viewmodels.common.reading_menu import ReadingMenu, Section
from inspector.views.common.widgets import without_mnemonics

Source = Callable[[], ReadingMenu | None]


class ReadAsButton(QPushButton):
    """Pops the menus up, and names what is chosen in them."""

    def __init__(self, source: Source, tip: str) -> None:
        super().__init__()
        self._source = source
        self.choices = QMenu(self)
        self.setToolTip(tip)
        self.setProperty("menu", True)
        self.setMenu(self.choices)
        fill_when_shown(self.choices, source)

    def refresh(self) -> None:
        reading = self._source()
        chosen = without_mnemonics(reading.summary()) if reading else ""
        self.setText(self.tr("Read as: {}").format(chosen) if chosen else self.tr("Read as"))
        self.setVisible(reading is not None)


def fill_when_shown(menu: QMenu, source: Source) -> None:
    """Give a menu the submenus for the speech, the format and the encoding, as they are each time that it opens."""
    menu.aboutToShow.connect(partial(_list_submenus, menu, source))


def list_sections(menu: QMenu, sections: Sequence[Section]) -> None:
    menu.clear()
    for heading, entries, submenus in sections:
        menu.addSeparator()
        if heading:
            menu.addAction(heading).setEnabled(False)  # a styled menu does not draw the text of `addSection`
        for entry in entries:
            action = menu.addAction(without_mnemonics(entry.text), entry.choose)
            action.setCheckable(True)
            action.setChecked(entry.is_ticked)
        for title, section in submenus:
            submenu = menu.addMenu(without_mnemonics(title))
            submenu.aboutToShow.connect(partial(list_sections, submenu, [section]))


def _list_submenus(menu: QMenu, source: Source) -> None:
    for old in menu.findChildren(QMenu):
        old.deleteLater()
    menu.clear()
    reading = source()
    if not reading:
        menu.addAction(menu.tr("No transcript is open")).setEnabled(False)
        return
    for title, sections in reading.submenus().items():
        submenu = menu.addMenu(title)
        submenu.setEnabled(bool(sections))
        list_sections(submenu, sections)
