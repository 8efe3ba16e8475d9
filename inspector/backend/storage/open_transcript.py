"""Opening a transcript: read the file, and build the tiers."""

import gc
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path

import numpy as np

from inspector.backend.audio.link_recording import with_recording
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import PathLike
from inspector.backend.base.limits import OUT_OF_MEMORY
from inspector.backend.formats.registry import read_draft
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.storage.review_file.load import read_review
from inspector.backend.storage.review_file.schema import FORMAT, is_review_name
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.loading import load_tokenizer
from inspector.backend.transcript.build.builder import build
from inspector.backend.transcript.build.draft import Draft
from inspector.backend.transcript.build.retokenize import with_cut_tokens
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND


@contextmanager
def _not_collecting() -> Iterator[None]:
    """Reading makes millions of objects and no cycles. Python's search for cycles would take a sixth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_not_collecting()
def open_transcript(
    path: PathLike,
    tokenizer: Tokenizer | PathLike | None = None,
    encoding: str | None = None,
    tier: str | Sequence[str] | None = None,
) -> Transcript:
    """Read a file of any format that we know.

    A Whisper dump finds its own tokenizer. Text is UTF-8 unless it is marked or named otherwise. `tier` names the tier
    of a TextGrid or EAF that holds the speech, or one for each speaker. A review file gives the corrected text, and
    needs none of these.
    """
    path = Path(path)
    if tokenizer is not None and not isinstance(tokenizer, Tokenizer):
        tokenizer = load_tokenizer(tokenizer)
    progress.report(f"Reading {path.name}")
    try:
        if is_review(path):
            return read_review(path)
        return _built(read_draft(SourceFile(path, encoding, tokenizer, tier)), path, tokenizer)
    except MemoryError:
        pass  # what was read so far is freed only once this block is left
    raise InspectorError(f"{path.name} cannot be opened. {OUT_OF_MEMORY}")


def _built(draft: Draft, path: Path, tokenizer: Tokenizer | None) -> Transcript:
    progress.report(f"Matching the words and tokens of {path.name}")
    if _never_closes(draft) and (length := with_recording(build(deepcopy(draft), path)).duration_us):
        draft.duration = length / SECOND
    transcript = build(draft, path)
    return with_cut_tokens(transcript, tokenizer) if tokenizer and not len(transcript.tokens) else transcript


def is_review(path: Path) -> bool:
    """By its name, so that a damaged one is refused as such, or by how it starts, since copies get other names."""
    if is_review_name(path):
        return True
    if not os.path.isfile(path):  # noqa: PTH113 (a pipe can be read only once, and Path.is_file can raise)
        return False
    with suppress(OSError), path.open("rb") as file:
        return bool(re.match(rb'\W*format"\s*:\s*"' + FORMAT.encode(), file.read(200)))
    return False


def _never_closes(draft: Draft) -> bool:
    """Whether the last segment has a start and no end, so that it runs to the end of the recording."""
    starts, ends = draft.segments.start[-1:], draft.segments.end[-1:]
    last = draft.words.parent == len(draft.segments) - 1
    has_start = not np.isnan(np.append(starts, draft.words.start[last])).all()
    return draft.duration is None and has_start and bool(np.isnan(np.append(ends, draft.words.end[last][-1:])).all())
