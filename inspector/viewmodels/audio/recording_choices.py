"""Which recording the user chose for which transcript, remembered between runs."""

import hashlib
import os
from pathlib import Path

from inspector.viewmodels.common.preferences import Preferences

_KEY = "recordings"
_MOST = 1000


class RecordingChoices:
    """Each entry is a digest of the transcript's path, and the recording's. It has none if the user was only asked."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    def chosen(self, transcript: Path, name: str | None) -> Path | None:
        path = self._entries().get(_digest(transcript, name))
        return Path(path) if path else None

    def was_asked(self, transcript: Path) -> bool:
        return _digest(transcript, None) in self._entries()

    def remember(self, transcript: Path, name: str | None, recording: Path | None) -> None:
        entries = self._entries()
        key = _digest(transcript, name)
        entries.pop(key, None)
        entries[key] = str(recording or "")
        self._preferences.put(_KEY, [f"{each} {path}" for each, path in entries.items()][-_MOST:])

    def _entries(self) -> dict[str, str]:
        return dict(entry.partition(" ")[::2] for entry in self._preferences.texts(_KEY))


def _digest(transcript: Path, name: str | None) -> str:
    """The same for a dump and its review file."""
    plain = transcript.absolute().with_name(transcript.stem.removesuffix(".review") or transcript.name)
    return hashlib.sha256(os.fsencode(plain) + ascii(name).encode()).hexdigest()[:16]
