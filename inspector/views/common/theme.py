"""One theme, in light and dark, that follows the system unless the user picks one."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from inspector.backend.base.bundled import fonts, resource


@dataclass(frozen=True)
class Colours:
    """The colours of the light or the dark theme, named by their use."""

    window: str
    base: str
    line: str
    outline: str
    text: str
    muted: str
    accent: str
    accent_fill: str  # behind white text
    selected: str
    related: str
    hover: str
    item: str
    item_edge: str
    unsure: str
    warning: str
    good: str
    alert: str
    alert_fill: str
    added_fill: str
    tints: tuple[str, str, str, str]


LIGHT = Colours(
    window="#f3f4f6", base="#ffffff", line="#dcdfe4", outline="#b9bfc9", text="#1b1f27", muted="#59616e",
    accent="#1a5bbd", accent_fill="#1f5fbf", selected="#c9defc", related="#e4eefd", hover="#e8ebef",
    item="#eef0f4", item_edge="#98a1af", unsure="#ffe9ad", warning="#8a5a00", alert="#b3261e", alert_fill="#fde0dd",
    added_fill="#d3f2dc", good="#1c7439", tints=("#bcd7fd", "#e3f5cf", "#dcc8f8", "#d4f3f0"),
)  # fmt: skip
DARK = Colours(
    window="#22252b", base="#191b20", line="#353a43", outline="#4d5460", text="#e6e8ec", muted="#a2aab7",
    accent="#86b7ff", accent_fill="#2f6fd0", selected="#2a4b7c", related="#22324a", hover="#30353e",
    item="#2b3039", item_edge="#6b7585", unsure="#56430f", warning="#f2c45a", alert="#ff9a91", alert_fill="#562522",
    added_fill="#1f4a2e", good="#74d493", tints=("#2b4f86", "#2a4226", "#57407f", "#1b4044"),
)  # fmt: skip


class Theme(QObject):
    """The colours and the reading font in use. It sets the application's palette and style sheet."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.mode = "system"
        self.text_family = ""  # this and the scale are for the user's own language, and not for the interface
        self.text_scale = 1.0
        self._following = False
        self._holding = False

    def set_text(self, family: str, scale: float) -> None:
        self.text_family = family
        self.text_scale = scale
        self._apply()

    def set_mode(self, mode: str) -> None:
        """`light`, `dark` or `system`."""
        self.mode = mode
        hints = QApplication.styleHints()
        if not self._following:
            self._following = True
            QApplication.setStyle("Fusion")
            _add_bundled_fonts()
            hints.colorSchemeChanged.connect(self._apply)
        self._apply()

    @contextmanager
    def sheet_held_back(self) -> Iterator[None]:
        """For building the window: under a style sheet, Qt restyles each widget whenever it gains an ancestor.

        A sheet that is already set stays. Removing it would leave Qt with pointers to widgets that are later deleted.
        """
        self._holding = True
        try:
            yield
        finally:
            self._holding = False
            self._style(is_new_window=True)

    def _apply(self) -> None:
        self._style(is_new_window=False)

    def _style(self, is_new_window: bool) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = DARK if self.mode == "dark" or (self.mode != "light" and system_is_dark) else LIGHT
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setPalette(_palette(self.colours))
        if self._holding:
            return
        sheet = Template(resource("theme", "style.qss").read_text("utf-8"))
        rules = sheet.substitute(asdict(self.colours), icons=resource("icons").as_posix())
        if self.text_family:
            family = json.dumps(self.text_family, ensure_ascii=False)
            rules += f"QTableView, QTreeView {{ font-family: {family}; }}"
        if rules != application.styleSheet() or not is_new_window:  # setting it restyles every widget, which is slow
            application.setStyleSheet(rules)
        self.changed.emit()


THEME = Theme()


def colour(name: str, alpha: int = 255) -> QColor:
    return QColor.fromRgba(alpha << 24 | int(getattr(THEME.colours, name)[1:], 16))  # quicker than Qt's parsing


def scaled_font(factor: float, bold: bool = False) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * factor)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def reading_font(factor: float = 1.25) -> QFont:
    """For the user's own language. It is larger than the interface's, because tone marks must be told apart."""
    font = scaled_font(factor * THEME.text_scale)
    if THEME.text_family:
        font.setFamilies([THEME.text_family, *font.families()])
    return font


class FollowsTextSize(QObject):
    """Keeps a widget in the reading font, for as long as the widget lives."""

    def __init__(self, widget: QWidget, factor: float = 1) -> None:
        super().__init__(widget)
        self._widget = widget
        self._factor = factor
        THEME.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self._widget.setFont(reading_font(self._factor))


def _add_bundled_fonts() -> None:
    """They stand in wherever the system's font lacks an IPA letter."""
    font = QApplication.font()
    usual = QFontInfo(font).family()  # its real name: Qt would pass over an alias such as "Sans Serif"
    added = (QFontDatabase.addApplicationFont(str(path)) for path in fonts())
    if families := sorted({family for id in added for family in QFontDatabase.applicationFontFamilies(id)}):
        font.setFamilies([usual, *families])
        QApplication.setFont(font)


def icon(name: str, ink: str = "text") -> QIcon:
    return QIcon(_ThemedIcon(name, ink))


@cache
def _drawing(name: str, ink: str) -> QSvgRenderer:
    return QSvgRenderer(resource("icons", f"{name}.svg").read_bytes().replace(b"currentColor", ink.encode()))


class _ThemedIcon(QIconEngine):
    """Drawn afresh each time, so that it is sharp at any scale and follows the theme."""

    def __init__(self, name: str, ink: str) -> None:
        super().__init__()
        self._name = name
        self._ink = ink

    def clone(self) -> QIconEngine:
        return _ThemedIcon(self._name, self._ink)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        ink = getattr(THEME.colours, "outline" if mode == QIcon.Mode.Disabled else self._ink)
        _drawing(self._name, ink).render(painter, rect)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.window))
    inks = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    fills = {
        colours.window: (role.Window, role.Button, role.AlternateBase),
        colours.base: (role.Base, role.ToolTipBase),
        colours.text: inks,
        colours.muted: (role.PlaceholderText,),
        colours.selected: (role.Highlight,),
        colours.accent: (role.Link, role.Accent),
    }
    for value, roles in fills.items():
        for each in roles:
            palette.setColor(each, QColor(value))
    for each in inks:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.item_edge))
    return palette
