"""Where the user left off. It holds no corrections, so it is safe to delete."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import make_folder, read_bytes, write_atomically
from inspector.backend.base.limits import MAX_SECONDS
from inspector.backend.fit.options import FitOptions
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.storage.remembered_recordings import plain_path
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript.tiers import SECOND

_MOST_POSITIONS = 1000
_Time = Annotated[int, Meta(ge=-2 * MAX_SECONDS * SECOND, le=2 * MAX_SECONDS * SECOND)]


class Position(Struct, frozen=True, array_like=True):
    """What the timeline showed of a file."""

    start: _Time
    end: _Time
    cursor: _Time
    recording: int


class Opening(Struct, frozen=True):
    """A transcript or a folder, with the tokenizer that the user chose for it."""

    path: str
    tokenizer: TokenizerSpec | None = None


class LastSession(Struct, frozen=True):
    """What was open."""

    page: str = "review"
    corpus: Opening | None = None
    transcript: Opening | None = None
    tokenizers: tuple[TokenizerSpec, ...] = ()
    current_tokenizer: str = ""  # its source
    sample_paths: tuple[str, ...] = ()  # Fit's, unless its text was typed or edited
    sample_text: str = ""
    sample_choice: ReadingChoice = NO_CHOICE
    sample_ids_from: TokenizerSpec | None = None
    fit_options: FitOptions = FitOptions()
    left_out_of_fit: tuple[str, ...] = ()  # the sources of tokenizers
    positions: dict[str, Position] = {}  # by `key_of` the file, with the latest last

    def with_position(self, path: Path, position: Position) -> "LastSession":
        others = [each for each in self.positions.items() if each[0] != key_of(path)]
        kept = dict(others[1 - _MOST_POSITIONS :]) | {key_of(path): position}
        return msgspec.structs.replace(self, positions=kept)


def key_of(transcript: Path) -> str:
    return hashlib.sha256(os.fsencode(plain_path(transcript))).hexdigest()[:16]


def load(path: Path) -> LastSession:
    """A file that is missing or damaged reads as a first start."""
    try:
        return msgspec.json.decode(read_bytes(path), type=LastSession)
    except (InspectorError, ValueError, RecursionError):
        return LastSession()


def save(path: Path, session: LastSession) -> None:
    """A failure costs no work, and so is not worth a message."""
    with suppress(InspectorError, UnicodeError):
        make_folder(path.parent)
        write_atomically(path, msgspec.json.encode(session))
