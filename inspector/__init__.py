"""Review speech-recogniser output down to its tokens."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from inspector.backend.errors import InspectorError

if TYPE_CHECKING:
    from inspector.backend.analysis.finding import Finding
    from inspector.backend.analysis.findings.checking import check_transcript
    from inspector.backend.analysis.scoring.score import Score, score_transcript
    from inspector.backend.export.writing import export_transcript
    from inspector.backend.fit.report import FitReport, fit_tokenizers
    from inspector.backend.reading import open_transcript
    from inspector.backend.tokenizer.base import Encoding, Tokenizer
    from inspector.backend.tokenizer.loading import load_tokenizer
    from inspector.backend.transcript.model import Transcript

__version__ = "0.1.0"
__all__ = [
    "Encoding",
    "Finding",
    "FitReport",
    "InspectorError",
    "Score",
    "Tokenizer",
    "Transcript",
    "check_transcript",
    "export_transcript",
    "fit_tokenizers",
    "load_tokenizer",
    "open_transcript",
    "score_transcript",
]

# Imported on first use: every worker process and every command imports this package.
_HOMES = {
    "check_transcript": "analysis.findings.checking",
    "Finding": "analysis.finding",
    "Score": "analysis.scoring.score",
    "score_transcript": "analysis.scoring.score",
    "Encoding": "tokenizer.base",
    "export_transcript": "export.writing",
    "FitReport": "fit.report",
    "fit_tokenizers": "fit.report",
    "Tokenizer": "tokenizer.base",
    "Transcript": "transcript.model",
    "load_tokenizer": "tokenizer.loading",
    "open_transcript": "reading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"inspector.backend.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
