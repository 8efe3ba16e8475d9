"""Utterances with more tokens than a model's labels can hold."""

import unicodedata
from typing import NamedTuple

from inspector.backend.base import progress
from inspector.backend.fit.training_text import TrainingText
from inspector.backend.fit.writer import Writer
from inspector.backend.text.wording import counted, shortened
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.tokenizer_files import CONFIG

MOST_LISTED = 500
_WHISPER_LIMIT = 448  # its decoder's positions; its tokenizer's settings say 1024
_NO_LIMIT = 1_000_000  # transformers writes a huge number for none
_MOST_ENCODED = 100_000  # characters of one utterance
_MOST_KEPT = 3000
_BATCH = 200


class LongLabel(NamedTuple):
    """An utterance that is too long."""

    place: str
    tokens: int  # with the template
    is_whole: bool  # false if it was so long that only its start was counted
    text: str  # its start

    @property
    def length(self) -> str:
        return f"{self.tokens:,}" if self.is_whole else f"over {self.tokens:,}"


class LongLabels(NamedTuple):
    """The utterances that are too long for one tokenizer's model."""

    limit: int | None = None
    total: int = 0
    longest: tuple[LongLabel, ...] = ()

    @property
    def sentence(self) -> str:
        if not self.total:
            return ""
        verb = "is" if self.total == 1 else "are"
        return f"{counted(self.total, 'utterance')} {verb} too long for labels of {self.limit:,} tokens."


def label_limit(tokenizer: Tokenizer) -> int | None:
    """As the files state it. A CTC model has none of its own: its labels must fit the frames of their audio."""
    stated = [
        tokenizer.files.json("config.json").get("max_target_positions"),
        _WHISPER_LIMIT if tokenizer.family == "whisper" else None,
        tokenizer.files.json(CONFIG).get("model_max_length"),
    ]
    return next((each for each in stated if isinstance(each, int) and 0 < each < _NO_LIMIT), None)


def find_long_labels(tokenizer: Tokenizer, text: TrainingText, limit: int | None = None) -> LongLabels:
    limit = limit or label_limit(tokenizer)
    if not limit:
        return LongLabels()
    tokenizer = Writer(tokenizer).tokenizer  # which does not cut at random
    template = len(tokenizer.encode("", add_special_tokens=True))
    long_enough = [at for at, each in enumerate(text.utterances) if _most_tokens(each) + template > limit]
    lengths: dict[int, int] = {}
    for first in range(0, len(long_enough), _BATCH):
        progress.report(f"Measuring the utterances in {tokenizer.name}", first / len(long_enough))
        batch = long_enough[first : first + _BATCH]
        encoded = tokenizer.ids_of_each([text.utterances[at][:_MOST_ENCODED] for at in batch])
        lengths.update(zip(batch, (len(ids) + template for ids in encoded), strict=True))
    too_long = sorted((at for at in lengths if lengths[at] > limit), key=lambda at: -lengths[at])

    def described(at: int) -> LongLabel:
        utterance = text.utterances[at]
        return LongLabel(
            text.place_of(at), lengths[at], len(utterance) <= _MOST_ENCODED, shortened(utterance, _MOST_KEPT)
        )

    return LongLabels(limit, len(too_long), tuple(map(described, too_long[:MOST_LISTED])))


def _most_tokens(utterance: str) -> int:
    """A token for each byte of its longest form, and for a space before it. This spares encoding most of them."""
    return len(unicodedata.normalize("NFKD", utterance).encode()) + 1
