"""Review speech-recogniser output down to its tokens."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.version import VERSION

if TYPE_CHECKING:
    from inspector.backend.alignment.align import align_transcript
    from inspector.backend.analysis.findings.model import Finding
    from inspector.backend.analysis.findings.run import check_transcript
    from inspector.backend.analysis.plan.build import listening_plan
    from inspector.backend.analysis.plan.model import Stretch
    from inspector.backend.analysis.sample.estimate import Estimate
    from inspector.backend.analysis.scoring.score import Score, score_transcript
    from inspector.backend.corpus.error_rate import estimate_error_rate
    from inspector.backend.export.registry import export_transcript
    from inspector.backend.fit.report import FitReport, fit_tokenizers
    from inspector.backend.mending.result import Mended
    from inspector.backend.mending.ways import add_letters, build_ctc_vocabulary, train_sentencepiece
    from inspector.backend.scripting.review import Review, open_review
    from inspector.backend.storage.open_transcript import open_transcript
    from inspector.backend.tasks.fit_files import fit_files
    from inspector.backend.tokenizer.base import Encoding, Tokenizer
    from inspector.backend.tokenizer.explain.vocabulary_difference import VocabularyDifference, compare_vocabularies
    from inspector.backend.tokenizer.loading import load_tokenizer
    from inspector.backend.transcript.model import Transcript

__version__ = VERSION
__all__ = [
    "Encoding",
    "Estimate",
    "Finding",
    "FitReport",
    "InspectorError",
    "Mended",
    "Review",
    "Score",
    "Stretch",
    "Tokenizer",
    "Transcript",
    "VocabularyDifference",
    "add_letters",
    "align_transcript",
    "build_ctc_vocabulary",
    "check_transcript",
    "compare_vocabularies",
    "estimate_error_rate",
    "export_transcript",
    "fit_files",
    "fit_tokenizers",
    "listening_plan",
    "load_tokenizer",
    "open_review",
    "open_transcript",
    "score_transcript",
    "train_sentencepiece",
]

# Imported on first use: every worker process and every command imports this package.
_HOMES = {
    "align_transcript": "alignment.align",
    "check_transcript": "analysis.findings.run",
    "Finding": "analysis.findings.model",
    "listening_plan": "analysis.plan.build",
    "Stretch": "analysis.plan.model",
    "Score": "analysis.scoring.score",
    "score_transcript": "analysis.scoring.score",
    "Estimate": "analysis.sample.estimate",
    "estimate_error_rate": "corpus.error_rate",
    "Encoding": "tokenizer.base",
    "export_transcript": "export.registry",
    "FitReport": "fit.report",
    "VocabularyDifference": "tokenizer.explain.vocabulary_difference",
    "compare_vocabularies": "tokenizer.explain.vocabulary_difference",
    "fit_files": "tasks.fit_files",
    "fit_tokenizers": "fit.report",
    "Tokenizer": "tokenizer.base",
    "Transcript": "transcript.model",
    "load_tokenizer": "tokenizer.loading",
    "Mended": "mending.result",
    "add_letters": "mending.ways",
    "build_ctc_vocabulary": "mending.ways",
    "train_sentencepiece": "mending.ways",
    "Review": "scripting.review",
    "open_review": "scripting.review",
    "open_transcript": "storage.open_transcript",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"inspector.backend.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
