"""A fit report on files and folders."""

from collections.abc import Iterable
from typing import Any

from inspector.backend.base.files import PathLike
from inspector.backend.corpus.training_text import read_training_text
from inspector.backend.fit.report import FitReport, fit_tokenizers
from inspector.backend.storage.reading_choice import ReadingChoice
from inspector.backend.tokenizer.base import Tokenizer


def fit_files(
    paths: PathLike | Iterable[PathLike],
    tokenizers: Iterable[Tokenizer | PathLike],
    *,
    tier: str | Iterable[str] | None = None,
    format: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> FitReport:
    """How well each tokenizer writes the speech in transcripts, manifests, texts or folders.

    A transcript comes with its corrections, as in the window. `options` are those of `fit_tokenizers`.

        fit_files("fieldwork", ["openai/whisper-tiny"], tier="tx", nfc=True).save("fit.html")
    """
    return fit_tokenizers(read_training_text(paths, ReadingChoice.of(format, tier, encoding)), tokenizers, **options)
