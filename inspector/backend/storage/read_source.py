"""Reading the recogniser's own file: its format's reader, and then the tiers."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from inspector.backend.audio.link_recording import with_recording
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import OUT_OF_MEMORY
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.transcript.build.builder import build
from inspector.backend.transcript.build.draft import Draft
from inspector.backend.transcript.build.retokenize import with_cut_tokens
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND

T = TypeVar("T")


def read_source(
    path: Path, tokenizer: Tokenizer | None, encoding: str | None, tier: str | Sequence[str] | None, format: str | None
) -> Transcript:
    """A file that is not a review file, as it is written."""
    from inspector.backend.formats.registry import read_draft  # slow to import

    def read() -> Transcript:
        source = SourceFile(path, encoding, tokenizer, tier, recording_seconds=partial(_recording_seconds, path))
        draft = read_draft(source, format)
        del source  # its text is as large as the transcript that is about to be built
        return _built(draft, path, tokenizer)

    return reading(path, read)


def reading(path: Path, read: Callable[[], T]) -> T:
    """Run a long read, telling of it, and with a message if memory runs out."""
    progress.report(f"Reading {path.name}")
    try:
        with _not_collecting():
            return read()
    except MemoryError:
        pass  # what was read so far is freed only once this block is left
    raise InspectorError(f"{path.name} cannot be opened. {OUT_OF_MEMORY}")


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


def _built(draft: Draft, path: Path, tokenizer: Tokenizer | None) -> Transcript:
    progress.report(f"Matching the words and tokens of {path.name}")
    if _never_closes(draft) and (length := with_recording(build(deepcopy(draft), path)).duration_us):
        draft.duration = length / SECOND
    transcript = build(draft, path)
    return with_cut_tokens(transcript, tokenizer) if tokenizer and not len(transcript.tokens) else transcript


def _recording_seconds(path: Path) -> float | None:
    length = with_recording(build(Draft.gather("", []), path)).duration_us
    return length / SECOND if length else None


def _never_closes(draft: Draft) -> bool:
    """Whether the last segment has a start and no end, so that it runs to the end of the recording."""
    starts, ends = draft.segments.start[-1:], draft.segments.end[-1:]
    last = draft.words.parent == len(draft.segments) - 1
    has_start = not np.isnan(np.append(starts, draft.words.start[last])).all()
    return draft.duration is None and has_start and bool(np.isnan(np.append(ends, draft.words.end[last][-1:])).all())
