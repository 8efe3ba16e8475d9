"""What the window asks a worker for when the user opens something."""

from dataclasses import dataclass, replace
from pathlib import Path

from inspector.backend import bundled
from inspector.backend.errors import TokenizerUnavailableError
from inspector.backend.formats.reading import open_transcript
from inspector.backend.tokenizer.folder import is_tokenizer_file, is_vocabulary_file
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.tokenizer.summary import TokenizerSummary, summarise
from inspector.backend.transcript.lanes import Lanes, build_lanes
from inspector.backend.transcript.model import Transcript


@dataclass(frozen=True)
class OpenRequest:
    path: Path
    tokenizer: TokenizerSpec | None = None
    encoding: str | None = None
    tier: str | None = None


@dataclass(frozen=True)
class Opened:
    request: OpenRequest
    transcript: Transcript
    lanes: Lanes
    tokenizer: TokenizerSummary | None

    @property
    def is_demo(self) -> bool:
        return self.request.path.parent == bundled.DEMO.parent


def open_for_review(request: OpenRequest) -> Opened:
    tokenizer = request.tokenizer.load() if request.tokenizer else None
    transcript = open_transcript(request.path, tokenizer, request.encoding, request.tier)
    choice = transcript.choice
    try:
        summary = summarise(choice.spec) if choice and choice.available else None
    except TokenizerUnavailableError:  # our own JSON names a tokenizer, but opens without it
        summary = None
    return Opened(request, transcript, build_lanes(transcript), summary)


def open_demo() -> Opened:
    opened = open_for_review(OpenRequest(bundled.DEMO))
    if opened.transcript.tokenizer:
        return opened
    offline = open_for_review(OpenRequest(bundled.OFFLINE_DEMO))
    return replace(offline, transcript=replace(offline.transcript, warnings=[]))


def demo_note(demo: Opened) -> str:
    note = "This is the demo, and its voices are synthesised. "
    if demo.tokenizer:
        return note + "The recogniser skipped a Quechua sentence at 17–21 s."
    return note + (
        "The recogniser skipped a Quechua sentence at 17–21 s, and stretched the next one over it. "
        "Whisper's tokenizer is not on this computer, so the other pages use a small sample instead."
    )


def tokenizer_spec(source: str) -> TokenizerSpec:
    """Picking a tokenizer's settings file means its folder."""
    return TokenizerSpec(str(tokenizer_source(Path(source)) or source))


def save_tokenizer(spec: TokenizerSpec, folder: Path) -> None:
    spec.load().save(folder)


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
