"""How the Review page shares out its room."""

from typing import Any, Literal
from urllib.parse import quote

from PySide6.QtCore import QObject, Signal

from inspector.viewmodels.audio.pictures import Picture
from inspector.viewmodels.common.preferences import Preferences

Purpose = Literal["correcting", "inspecting"]
LOWEST, HIGHEST = 16, 800  # a lane's height in pixels
_LEFT_OUT_FOR_CORRECTING = {"spectrogram", "heat-map", "tokens", "marks", "words of a group", "tier"}


class Arrangement(QObject):
    """One for correcting and one for inspecting. Each remembers which lanes it shows, and how tall they are.

    A lane's key is its kind, such as `tokens`, or its kind and its owner, such as `tier:phones`.
    """

    switched = Signal()
    changed = Signal()  # also after a switch

    def __init__(self, pictures: list[Picture[Any]], preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._pictures = {picture.name: picture for picture in pictures}
        self._preferences = preferences
        self.purpose: Purpose = "correcting" if preferences.text("arrangement") == "correcting" else "inspecting"
        self._tell_pictures()
        for picture in pictures:
            picture.visibility_changed.connect(self.changed)

    def arrange_for(self, purpose: Purpose) -> None:
        if purpose != self.purpose:
            self.purpose = purpose
            self._preferences.put("arrangement", purpose)
            self._tell_pictures()
            self.switched.emit()
            self.changed.emit()

    def switch(self) -> None:
        self.arrange_for("correcting" if self.purpose == "inspecting" else "inspecting")

    def shows(self, key: str) -> bool:
        chosen = self._preferences.text(self._setting("show", key))
        return chosen == "yes" if chosen else self._shows_at_first(key)

    def set_shown(self, key: str, shown: bool) -> None:
        self._preferences.put(self._setting("show", key), "yes" if shown else "no")
        self._tell_pictures()
        self.changed.emit()

    def height(self, key: str) -> int | None:
        """The one that the user gave it, if any."""
        text = self._preferences.text(self._setting("height", key))
        return min(max(int(text), LOWEST), HIGHEST) if text.isdecimal() else None

    def set_heights(self, heights: dict[str, int]) -> None:
        for key, height in heights.items():
            self._preferences.put(self._setting("height", key), str(max(height, LOWEST)))
        self.changed.emit()

    def reset(self) -> None:
        """Forget what the user chose for this arrangement."""
        for group in ("show", "height"):
            self._preferences.forget(self._setting(group, ""))
        self._tell_pictures()
        self.changed.emit()

    def _shows_at_first(self, key: str) -> bool:
        return self.purpose == "inspecting" or key.partition(":")[0] not in _LEFT_OUT_FOR_CORRECTING

    def _setting(self, group: str, key: str) -> str:
        """Inspecting has the names from before there were two arrangements."""
        prefix = "correcting/" if self.purpose == "correcting" else ""
        return f"{prefix}{group}/{quote(key, safe='', errors='replace')}"

    def _tell_pictures(self) -> None:
        for name, picture in self._pictures.items():
            picture.follow_setting(self._setting("show", name), self.shows(name))
