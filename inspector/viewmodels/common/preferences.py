"""What is remembered between runs."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.faults import log_path
from inspector.backend.base.folders import settings_folder
from inspector.backend.storage.store import Store

MOST_RECENT = 10
_OLD_PLACES = "kept at/"


class Preferences:
    """The settings file. A damaged value reads as its default."""

    def __init__(self, path: Path | None = None) -> None:
        """A path to a settings file keeps everything else beside it too."""
        self.store = Store(path.parent) if path else Store()
        self.log = path.with_name("faults.log") if path else log_path()
        path = path or settings_folder() / "settings.ini"
        self.last_session = path.with_name("last-session.json")
        self._settings = QSettings(str(path), QSettings.Format.IniFormat)
        self._hand_over_places()

    def text(self, key: str, default: str = "") -> str:
        value = self._settings.value(key)
        return value if isinstance(value, str) else default

    def texts(self, key: str) -> list[str]:
        value = self._settings.value(key)
        return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]

    def state(self, key: str) -> QByteArray:
        value = self._settings.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def put(self, key: str, value: str | list[str] | QByteArray) -> None:
        self._settings.setValue(key, value)

    def forget(self, group: str) -> None:
        """Remove every setting under it."""
        self._settings.remove(group)

    def remember(self, key: str, item: str) -> None:
        self.put(key, [item, *(each for each in self.texts(key) if each != item)][:MOST_RECENT])

    def flush(self) -> None:
        self._settings.sync()

    def _hand_over_places(self) -> None:
        """Earlier releases noted here where corrections were saved elsewhere, but settings may be deleted."""
        keys = [key for key in self._settings.allKeys() if key.startswith(_OLD_PLACES)]
        if places := {key.removeprefix(_OLD_PLACES): self.text(key) for key in keys if self.text(key)}:
            with suppress(InspectorError):  # they stay here, and are tried again at the next start
                self.store.adopt(places)
                self._settings.remove(_OLD_PLACES)
