"""Which recording the user chose for which transcript, remembered between runs."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from inspector.backend.base.errors import InspectorError
from inspector.backend.storage.remembered_recordings import plain_path
from inspector.viewmodels.common.preferences import Preferences

_KEY = "recordings"
_MOST = 1000


class RecordingChoices:
    """The store has the choices, where the corpus finds them. The settings have them too, as earlier releases did.

    Each entry there is a digest of the transcript's path, and the recording's. It has none if the user was only asked.
    """

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    def chosen(self, transcript: Path, name: str | None) -> Path | None:
        if stored := self._preferences.store.recordings().chosen(transcript, name):
            return stored
        if path := self._entries().get(_digest(transcript, name)):
            self._store(transcript, name, Path(path))
        return Path(path) if path else None

    def was_asked(self, transcript: Path) -> bool:
        return _digest(transcript, None) in self._entries()

    def remember(self, transcript: Path, name: str | None, recording: Path | None) -> None:
        entries = self._entries()
        key = _digest(transcript, name)
        entries.pop(key, None)
        entries[key] = str(recording or "")
        self._preferences.put(_KEY, [f"{each} {path}" for each, path in entries.items()][-_MOST:])
        if recording:
            self._store(transcript, name, recording)

    def _store(self, transcript: Path, name: str | None, recording: Path) -> None:
        with suppress(InspectorError):  # the settings still have it for the window
            self._preferences.store.recordings().remember(transcript, name, recording)

    def _entries(self) -> dict[str, str]:
        return dict(entry.partition(" ")[::2] for entry in self._preferences.texts(_KEY))


def _digest(transcript: Path, name: str | None) -> str:
    return hashlib.sha256(os.fsencode(plain_path(transcript)) + ascii(name).encode()).hexdigest()[:16]
