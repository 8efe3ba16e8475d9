"""The utterances that a tokenizer is tried on or mended with, and the files that they came from."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from inspector.backend.text.wording import counted


class SampleFile(NamedTuple):
    """A file whose utterances are in the sample."""

    name: str
    sha256: str
    read_as: str  # such as "eaf, tier tx@Ana"
    utterances: int
    corrections: tuple[tuple[str, str], ...] = ()  # the name and SHA-256 of its review file, and of any journal

    def to_dict(self) -> dict[str, Any]:
        corrections = [{"name": name, "sha256": sha256} for name, sha256 in self.corrections]
        return {**self._asdict(), "corrections": corrections}


@dataclass(frozen=True)
class TrainingText:
    """Utterances, file after file. None is empty, and none holds a line end."""

    utterances: tuple[str, ...]
    places: tuple[str, ...]  # of each in its file, such as "line 12" or "1:02.50"
    name: str = ""
    files: tuple[SampleFile, ...] = ()  # none for a text that was typed
    warnings: tuple[str, ...] = ()

    @classmethod
    def typed(cls, text: str, name: str = "") -> "TrainingText":
        """A text that came from no file, with an utterance on each line."""
        lines = {f"line {number}": line for number, line in enumerate(text.splitlines(), 1) if line.strip()}
        return cls(tuple(lines.values()), tuple(lines), name)

    @property
    def text(self) -> str:
        """An utterance to a line."""
        return "\n".join(self.utterances)

    @property
    def origin(self) -> str:
        """How it was read, such as `eaf, tier tx@Ana, with corrections`. Plain text needs no remark."""
        if len(self.files) > 1:
            corrected = sum(bool(file.corrections) for file in self.files)
            return counted(len(self.files), "file") + (f", {corrected:,} with corrections" if corrected else "")
        if not self.files:
            return ""
        if self.files[0].corrections:
            return f"{self.files[0].read_as}, with corrections"
        return "" if self.files[0].read_as == "text" else self.files[0].read_as

    def place_of(self, utterance: int) -> str:
        """Where an utterance stands, such as `talk.eaf, 1:02.50`."""
        passed = 0
        for file in self.files:
            passed += file.utterances
            if utterance < passed:
                return f"{file.name}, {self.places[utterance]}"
        return self.places[utterance]
