"""The one owner of an open file and its corrections."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from inspector.backend.base.worker import Worker
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import Document
from inspector.backend.storage.autosave import Autosave
from inspector.backend.storage.catalogue import absolute
from inspector.backend.storage.reading_choice import ReadingChoice
from inspector.backend.storage.renewal import Renewal
from inspector.backend.storage.review_file.names import followed
from inspector.backend.storage.review_file.original_columns import encode_original, original_digest
from inspector.backend.storage.review_file.saved import SavedReview
from inspector.backend.storage.store import Store
from inspector.backend.storage.writer import Writer
from inspector.backend.text.wording import listed
from inspector.backend.transcript.model import Transcript

_MOST_WORDS_ON_A_THREAD = 20_000  # encoding more would hold the GIL for long enough to feel


@dataclass(frozen=True)
class Standing:
    """How the open corrections stand to their source, and to its other corrections."""

    others: tuple[Path, ...] = ()  # files with corrections that these lack
    unreachable: tuple[Path, ...] = ()  # places that were saved to and are not there now
    problems: tuple[str, ...] = ()  # about files that could not be used
    source_changed: bool = False
    is_preferred: bool = True  # these are the ones that open with the source
    can_be_preferred: bool = False  # they are not, and would be if the user chose them
    has_rivals: bool = False  # there are other copies, if only earlier ones
    unmet: tuple[str, ...] = ()  # why the file is not read just as the user chose
    renewal: Renewal = field(default_factory=Renewal)  # of a reading by earlier readers


@dataclass
class OpenReview:
    """A transcript, its corrections, their undo history and their place on the disk.

    A worker opens it and sends it to the window. Nothing is written until `save_as_you_go` or `writer` is called,
    and from then on every change to the document is recorded.
    """

    document: Document
    saved: SavedReview
    store: Store
    standing: Standing

    def __post_init__(self) -> None:
        self._original_digest = original_digest(self.transcript.original)
        self._merged_before = self.document.corrections.outside.copies

    @property
    def transcript(self) -> Corrected:
        """As corrected so far."""
        return self.document.transcript

    @property
    def source(self) -> Path:
        return self.transcript.original.path

    @property
    def is_saved(self) -> bool:
        """Whether corrections to it are on a disk."""
        return any(self.saved.disk.seen)

    @property
    def choice(self) -> ReadingChoice:
        """How the text was read."""
        return ReadingChoice.recorded_in(self.saved.source)

    @property
    def others(self) -> tuple[Path, ...]:
        """The files with corrections that these lack, less those that have been merged since they were opened."""
        copies = self.document.corrections.outside.copies
        folder = absolute(self.source).parent
        merged = {followed(copy.path, folder) for copy in copies if copy not in self._merged_before}
        return tuple(path for path in self.standing.others if absolute(path) not in merged)

    def save_as_you_go(self, changed: Callable[[], object] = lambda: None) -> Autosave:
        """For a window: each change is saved within a moment, on another thread."""
        autosave = Autosave(self._writer(partial(_encode_apart, self.transcript.original)), changed)
        self.document.on_change = autosave.record
        return autosave

    def writer(self) -> Writer:
        """For a script or a command, which says when to save."""
        writer = self._writer(partial(encode_original, self.transcript.original))
        self.document.on_change = writer.record
        return writer

    def others_warning(self, paths: Sequence[Path]) -> str:
        """The sentence that names these other corrections."""
        others = listed(map(self.name_of, paths))
        used = f"those in {self.name_of(self.saved.path)}" if self.is_saved else "this text"
        return f"{self.source.name} has other corrections in {others}. They are not a part of {used}."

    def unreachable_warning(self, place: Path) -> str:
        return (
            f"This text may be older: corrections to {self.source.name} were saved in {place}, which cannot be found. "
            "Connect its drive, and open the file again."
        )

    def renewal_warning(self) -> str:
        """The sentence that says that the source is now read differently, if it is."""
        renewal = self.standing.renewal
        name = self.source.name
        if renewal.refusal:
            return f"This is {name} as it was read when you corrected it. It would now be refused: {renewal.refusal}"
        if renewal.is_different:
            return f"{name} is now read differently. This is the earlier reading, with your corrections."
        return ""

    def warnings(self, others: Sequence[Path] | None = None) -> list[str]:
        """All that a user of these corrections must be told. `others` is for a caller that has looked again."""
        others = self.others if others is None else others
        standing = self.standing
        lines = [*standing.problems, *standing.unmet, *map(self.unreachable_warning, standing.unreachable)]
        if standing.source_changed:
            lines.append(f"{self.source.name} has changed since it was corrected. This is the earlier version.")
        if standing.renewal.is_different:
            lines.append(self.renewal_warning())
        if others:
            lines.append(self.others_warning(others))
        return lines

    def transcript_with_warnings(self) -> Corrected:
        """For readers that show no banners of their own."""
        return replace(self.transcript, warnings=[*self.transcript.warnings, *self.warnings()])

    def name_of(self, path: Path) -> str:
        """A file beside the source needs no folder."""
        return path.name if absolute(path).parent == absolute(self.source).parent else str(path)

    def _writer(self, encode: Callable[[], bytes]) -> Writer:
        return Writer(
            self.saved,
            self.store,
            original_digest=self._original_digest,
            encode_original=encode,
            author=self.document.author,
            has_rivals=self.standing.has_rivals,
        )


def prefer(store: Store, source: Path, review: Path, choice: ReadingChoice) -> None:
    """Make a review file, read with that choice, the one that opens with its source."""
    store.remember(source, review)
    if store.choices().of(source):  # it could set these corrections aside again
        store.choices().put(source, choice)


def _encode_apart(original: Transcript) -> bytes:
    if len(original.words) <= _MOST_WORDS_ON_A_THREAD:
        return encode_original(original)
    worker = Worker()
    try:
        return bytes(worker.call(encode_original, (original,), lambda *_: None))
    finally:
        worker.close()
