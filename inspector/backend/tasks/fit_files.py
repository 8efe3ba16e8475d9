"""A fit report on files and folders."""

from collections.abc import Iterable
from typing import Any

from inspector.backend.base.files import PathLike
from inspector.backend.corpus.training_text import read_training_text
from inspector.backend.fit.report import FitReport, fit_tokenizers
from inspector.backend.storage.reading_choice import ReadingChoice
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.loading import load_tokenizer


def fit_files(
    paths: PathLike | Iterable[PathLike],
    tokenizers: Iterable[Tokenizer | PathLike],
    *,
    tier: str | Iterable[str] | None = None,
    format: str | None = None,
    encoding: str | None = None,
    ids_from: Tokenizer | PathLike | None = None,
    **options: Any,
) -> FitReport:
    """How well each tokenizer writes the speech in transcripts, manifests, texts or folders.

    A transcript comes with its corrections, as in the window. `options` are those of `fit_tokenizers`.
    `ids_from` is the tokenizer that decodes any files of bare ids.

        fit_files("fieldwork", ["openai/whisper-tiny"], tier="tx", nfc=True).save("fit.html")
    """
    decoder = ids_from if ids_from is None or isinstance(ids_from, Tokenizer) else load_tokenizer(ids_from)
    text = read_training_text(paths, ReadingChoice.of(format, tier, encoding), ids_from=decoder)
    return fit_tokenizers(text, tokenizers, **options)
