"""What the window asks a worker for when the user opens something."""

from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from inspector.backend.base import bundled
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.media_files import is_recording
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.display.lanes import Lanes, build_lanes
from inspector.backend.storage.open_review import OpenRequest, open_and_remember
from inspector.backend.storage.review import OpenReview
from inspector.backend.storage.store import Store
from inspector.backend.storage.tier_options import TierOptions
from inspector.backend.tokenizer.explain.summary import TokenizerSummary, summarise
from inspector.backend.tokenizer.file_kinds import (
    CONFIG,
    FileKind,
    files_in,
    head_of,
    is_vocabulary,
    kind_by_name,
    kind_of,
)
from inspector.backend.tokenizer.hub.cache import cached_folder
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.tokenizer.whisper_layouts import MULTILINGUAL
from inspector.backend.transcript.model import Transcript

_OF_CORPUS = (".eaf", ".textgrid", ".srt", ".vtt", ".ctm", ".jsonl", ".npy")


@dataclass(frozen=True)
class Opened:
    """A transcript with all that the Review page needs to show it at once."""

    request: OpenRequest
    review: OpenReview
    transcript: Corrected  # as it was when it was opened
    lanes: Lanes
    tokenizer: TokenizerSummary | None
    tiers: TierOptions

    @property
    def is_demo(self) -> bool:
        return self.request.path.parent == bundled.DEMO.parent


def get_ready() -> None:
    """Do what most files will need, while the window starts or the user chooses. Nothing missing is fetched."""
    import_module("inspector.backend.formats.registry")
    folder = cached_folder(MULTILINGUAL.hub_name)
    if folder and (folder / CONFIG).exists():
        TokenizerSpec(MULTILINGUAL.hub_name).load()


def open_for_review(request: OpenRequest) -> Opened:
    review = open_and_remember(request)
    transcript = review.transcript
    lanes = build_lanes(transcript)
    tiers = TierOptions.of(transcript)
    return Opened(request, review, transcript, lanes, _tokenizer_of(transcript), tiers)


def _tokenizer_of(transcript: Transcript) -> TokenizerSummary | None:
    """Our own files name a tokenizer, but open without it."""
    choice = transcript.choice
    if choice and choice.available:
        with suppress(InspectorError, OSError, ValueError):
            choice.spec.load_unasked()
            return summarise(choice.spec)
    return None


def open_demo(store: Store) -> Opened:
    """Corrections that were made to the offline demo are not left behind when the network comes."""
    finder = store.finder()
    if finder.find(bundled.DEMO).copies or not finder.find(bundled.OFFLINE_DEMO).copies:
        opened = open_for_review(OpenRequest(bundled.DEMO, store=store))
        if opened.transcript.tokenizer or opened.review.saved.has_file:
            return opened
    opened = open_for_review(OpenRequest(bundled.OFFLINE_DEMO, store=store))
    opened.transcript.warnings.clear()  # the demo's own banner says why there are no tokens
    return opened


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
    """What to load if the path is a tokenizer or one of its settings files, going by names and first bytes."""
    try:
        if path.is_dir():
            return path if _holds_tokenizer(path) else None
        if kind_by_name(path.name) in (FileKind.VOCAB_JSON, FileKind.COMPANION):
            return tokenizer_source(path.parent)
        return path if is_vocabulary(path) else None
    except OSError:
        return None


def _holds_tokenizer(folder: Path) -> bool:
    """A corpus stays a corpus when its recogniser's table or archive is kept in it."""
    kinds = {kind_of(path.name, head_of(path)) for path in files_in(folder) if is_vocabulary(path)}
    if kinds - {FileKind.TABLE, FileKind.NEMO}:
        return True
    return bool(kinds) and not any(is_recording(each) or each.suffix.lower() in _OF_CORPUS for each in folder.iterdir())
