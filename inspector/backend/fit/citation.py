"""What a reader needs in order to get the same report again."""

import datetime
import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from inspector.backend.base.version import VERSION
from inspector.backend.fit.options import FitOptions
from inspector.backend.fit.training_text import SampleFile, TrainingText
from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.base import Tokenizer


class CitedTokenizer(NamedTuple):
    """A tokenizer as it was loaded."""

    tokenizer: str
    family: str
    options: dict[str, Any]  # those that the user gave; its files hold the rest
    files: dict[str, str]  # the SHA-256 of each

    @classmethod
    def of(cls, tokenizer: Tokenizer) -> "CitedTokenizer":
        files = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(tokenizer.files.contents.items())}
        return cls(tokenizer.name, tokenizer.family, dict(tokenizer.given_options), files)


@dataclass(frozen=True)
class Citation:
    """The version, the date, the options, and the hashes of all that went in."""

    version: str = VERSION
    date: str = field(default_factory=lambda: datetime.date.today().isoformat())
    options: FitOptions = field(default_factory=FitOptions)
    text_sha256: str = ""  # of the utterances in UTF-8, with a line feed between them, before any option changed them
    files: tuple[SampleFile, ...] = ()
    tokenizers: tuple[CitedTokenizer, ...] = ()

    @classmethod
    def of(cls, text: TrainingText, tokenizers: Iterable[Tokenizer], options: FitOptions) -> "Citation":
        sha256 = hashlib.sha256(text.text.encode()).hexdigest()
        cited = tuple(map(CitedTokenizer.of, tokenizers))
        return cls(options=options, text_sha256=sha256, files=text.files, tokenizers=cited)

    def to_dict(self) -> dict[str, Any]:
        return {
            "version": self.version,
            "date": self.date,
            "options": asdict(self.options),
            "text_sha256": self.text_sha256,
            "files": [file.to_dict() for file in self.files],
            "tokenizers": [each._asdict() for each in self.tokenizers],
        }

    def rows(self) -> Iterator[tuple[str, str, str]]:
        """Each thing, what is said of it, and any hash."""
        yield f"Token Inspector {self.version}", self.date, ""
        yield "Options", _assignments({name: value for name, value in asdict(self.options).items() if value}), ""
        yield "The sample's text", "", self.text_sha256
        for each in self.tokenizers:
            yield each.tokenizer, f"family {each.family}; options: {_assignments(each.options)}", ""
            for name, sha256 in each.files.items():
                yield name, f"of {each.tokenizer}", sha256
        for file in self.files:
            yield file.name, f"{file.read_as}; {counted(file.utterances, 'utterance')}", file.sha256
            for name, sha256 in file.corrections:
                yield name, f"corrections to {file.name}", sha256


def _assignments(options: dict[str, Any]) -> str:
    return ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in options.items()) or "none"
