"""Checking many transcripts, of which a bad one stops only itself."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.findings.report import Section, section_of
from inspector.backend.analysis.findings.run import findings_in
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.analysis.findings.speech_lookup import Heard, listen
from inspector.backend.base.errors import InspectorError
from inspector.backend.transcript.model import Transcript


class CheckedFile(NamedTuple):
    """What came of checking one file."""

    file: Path
    findings: Sequence[Finding] = ()
    recordings: Sequence[Path] = ()  # those that were listened to
    warnings: Sequence[str] = ()
    error: str | None = None
    section: Section | None = None  # its part of the report, if one was asked for

    @property
    def name(self) -> str:
        return printable(self.file)

    def to_dict(self) -> dict[str, Any]:
        error = self.error and self.error.encode("utf-8", "replace").decode()
        return {"file": self.name, "audio": list(map(printable, self.recordings)), "error": error}


def check_all(
    files: Sequence[Path],
    read: Callable[[Path], Transcript],
    settings: CheckSettings,
    *,
    audio: Path | None = None,
    with_sound: bool = True,
    with_report: bool = False,
) -> Iterator[CheckedFile]:
    """Each file in turn. Its recording is looked for unless `audio` names it."""
    for place, file in enumerate(files):
        try:
            transcript = read(file)
            heard = listen(transcript, audio) if with_sound else Heard({}, [], [])
        except InspectorError as error:
            refusal = Section(printable(file), [], [], [f"Not checked: {error}"])
            yield CheckedFile(file, error=str(error), section=refusal if with_report else None)
            continue
        findings = findings_in(transcript, heard.speech, settings)
        section = section_of(printable(file), transcript, heard.speech, findings, place) if with_report else None
        yield CheckedFile(file, findings, heard.paths, [*transcript.warnings, *heard.warnings], section=section)


def printable(path: Path) -> str:
    """A path as text, even if its name is not valid Unicode."""
    return os.fsencode(path).decode("utf-8", "replace")
