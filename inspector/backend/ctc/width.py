"""Whether the logits have a column for each of the tokenizer's pieces."""

import re
from typing import NamedTuple

from inspector.backend.tokenizer.base import TEXT_KINDS, Tokenizer

_NEVER_PREDICTED = re.compile(r"#\d+|<[^<>]+>")  # icefall's and Kaldi's tables end with symbols for their graphs
_MOST_UNPREDICTED = 100


class Misfit(NamedTuple):
    """What to tell of a width that is not the tokenizer's."""

    facts: str  # a sentence with both numbers
    meaning: str
    is_wrong_tokenizer: bool


def fitting_widths(tokenizer: Tokenizer) -> range:
    """The widths that a model with this tokenizer may have. It may lack the last special pieces, or add a blank."""
    size = least = tokenizer.total_size
    while least > max(size - _MOST_UNPREDICTED, 1) and _is_never_predicted(tokenizer, least - 1):
        least -= 1
    return range(least, size + 2)


def _is_never_predicted(tokenizer: Tokenizer, id: int) -> bool:
    is_text = tokenizer.piece_kind(id) in TEXT_KINDS
    return not is_text or bool(_NEVER_PREDICTED.fullmatch(tokenizer.id_to_piece(id) or ""))


def misfit(file: str, width: int, tokenizer: Tokenizer, blank: int | None, highest_id: int) -> Misfit | None:
    """None if the width fits. `highest_id` is that of the tokens that the frames spell."""
    size = tokenizer.total_size
    if fitting_widths(tokenizer).start <= width <= size or width - 1 == size == blank:
        return None
    facts = f"{file} has {width:,} scores for each frame, and {tokenizer.name} has {size:,} pieces."
    is_shifted = width == size + 1 and width % 8  # as when a toolkit puts its blank before the pieces
    if width > size and highest_id < size and not is_shifted:
        meaning = (
            "The other columns are never the best, so they were taken for the padding of the model's output layer. "
            "If the text is nonsense, the tokenizer is another model's."
        )
        return Misfit(facts, meaning, is_wrong_tokenizer=False)
    meaning = "They do not fit, so the text is probably wrong. Use the model's own tokenizer, or its table of symbols."
    return Misfit(facts, meaning, is_wrong_tokenizer=True)
