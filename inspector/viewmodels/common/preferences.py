"""What is remembered between runs."""

from pathlib import Path

import platformdirs
from PySide6.QtCore import QByteArray, QSettings

from inspector.backend.base.faults import log_path
from inspector.backend.storage.review_file.locations import spare_folder

MOST_RECENT = 10


class Preferences:
    """A damaged value reads as its default."""

    def __init__(self, path: Path | None = None) -> None:
        self.spare = path.parent / "corrections" if path else spare_folder()
        self.log = path.with_name("faults.log") if path else log_path()
        path = path or platformdirs.user_config_path("token-inspector", appauthor=False) / "settings.ini"
        self._settings = QSettings(str(path), QSettings.Format.IniFormat)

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

    def remember(self, key: str, item: str) -> None:
        self.put(key, [item, *(each for each in self.texts(key) if each != item)][:MOST_RECENT])

    def flush(self) -> None:
        self._settings.sync()
