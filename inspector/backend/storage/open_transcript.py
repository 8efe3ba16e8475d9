"""Opening just the file that is named, to read it and not to correct it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from inspector.backend.base.files import PathLike
from inspector.backend.storage.open_review import OpenRequest, open_as_saved
from inspector.backend.storage.read_source import read_source, reading
from inspector.backend.storage.review import OpenReview
from inspector.backend.storage.review_file.names import is_review
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.loading import load_tokenizer
from inspector.backend.transcript.model import Transcript


def open_transcript(
    path: PathLike,
    tokenizer: Tokenizer | PathLike | None = None,
    encoding: str | None = None,
    tier: str | Sequence[str] | None = None,
    *,
    format: str | None = None,
) -> Transcript:
    """Read a file of any format that we know.

    A Whisper dump finds its own tokenizer. Text is UTF-8 unless it is marked or named otherwise. `tier` names the tier
    that holds the speech, or several; a name without its speaker, or an ELAN type, stands for all that have it.
    `format`, such as "ctm" or "text", settles what a file is where its content does not. Choices that were made in the
    window play no part. A review file gives the corrected text, and needs none of these; its warnings name any other
    corrections to the same source.
    """
    path = Path(path)
    if tokenizer is not None and not isinstance(tokenizer, Tokenizer):
        tokenizer = load_tokenizer(tokenizer)
    if is_review(path):
        return open_review_file(path)[1]
    return read_source(path, tokenizer, encoding, tier, format)


def open_review_file(path: Path) -> tuple[OpenReview, Transcript]:
    """Just that review file, and its transcript as `open_transcript` gives it."""
    review = reading(path, lambda: open_as_saved(OpenRequest(path)))
    return review, replace(review.transcript_with_warnings(), path=path).without_replaced_tokens()
