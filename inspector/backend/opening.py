"""What the window asks a worker for when the user opens something."""

from dataclasses import dataclass, replace
from pathlib import Path

from inspector.backend import bundled
from inspector.backend.formats.reading import open_transcript
from inspector.backend.tokenizer.folder import is_tokenizer_file, is_vocabulary_file
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript.lanes import Lanes, build_lanes
from inspector.backend.transcript.model import Transcript


@dataclass(frozen=True)
class OpenRequest:
    path: Path
    tokenizer: TokenizerSpec | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Opened:
    request: OpenRequest
    transcript: Transcript
    lanes: Lanes

    @property
    def is_demo(self) -> bool:
        return self.request.path.parent == bundled.DEMO.parent


def open_for_review(request: OpenRequest) -> Opened:
    tokenizer = request.tokenizer.load() if request.tokenizer else None
    transcript = open_transcript(request.path, tokenizer, request.encoding)
    return Opened(request, transcript, build_lanes(transcript))


def open_demo() -> Opened:
    opened = open_for_review(OpenRequest(bundled.DEMO))
    if opened.transcript.tokenizer:
        return opened
    transcript = open_transcript(bundled.OFFLINE_DEMO)
    return Opened(OpenRequest(bundled.OFFLINE_DEMO), replace(transcript, warnings=[]), build_lanes(transcript))


def tokenizer_source(path: Path) -> Path | None:
    """What to load if the path is a tokenizer or one of its settings files, going by names alone."""
    try:
        if path.is_dir():
            return path if any(is_vocabulary_file(each.name) for each in path.iterdir()) else None
        if not is_tokenizer_file(path.name):
            return None
        stands_alone = is_vocabulary_file(path.name) and path.name.lower() != "vocab.json"
        return path if stands_alone else tokenizer_source(path.parent)
    except OSError:
        return None
