"""How a sample is prepared and read."""

import unicodedata
from dataclasses import dataclass, replace

from inspector.backend.base.errors import InspectorError
from inspector.backend.fit.sample import SampleKind
from inspector.backend.fit.training_text import TrainingText
from inspector.backend.fit.unicode_forms import Form


@dataclass(frozen=True)
class FitOptions:
    """The arguments of `fit_tokenizers` that change its figures."""

    kind: SampleKind | None = None
    alphabet: str = ""
    lower_case: bool = False
    nfc: bool = False
    max_tokens: int | None = None

    def __post_init__(self) -> None:
        if self.max_tokens is not None and (not isinstance(self.max_tokens, int) or self.max_tokens < 1):
            raise InspectorError(f"The most tokens in a label must be a whole number from 1, not {self.max_tokens!r}.")

    @property
    def forms(self) -> tuple[Form, ...]:
        """The Unicode forms in which the text may reach a tokenizer."""
        return ("NFC",) if self.nfc else ("NFC", "NFD")

    @property
    def changes(self) -> str:
        """Such as `in lower case and NFC`."""
        names = [name for name, is_on in (("lower case", self.lower_case), ("NFC", self.nfc)) if is_on]
        return f"in {' and '.join(names)}" if names else ""

    def prepared(self, text: str) -> str:
        text = text.lower() if self.lower_case else text
        return unicodedata.normalize("NFC", text) if self.nfc else text

    def applied_to(self, text: TrainingText) -> TrainingText:
        return replace(text, utterances=tuple(map(self.prepared, text.utterances))) if self.changes else text
