"""Mending a tokenizer as the window asks for it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from inspector.backend.tokenizer.loading import TokenizerSpec

if TYPE_CHECKING:
    from inspector.backend.mending.result import Mended, Way


@dataclass(frozen=True)
class MendRequest:
    """The choices in the dialog."""

    tokenizer: TokenizerSpec  # to add to, or to compare with
    way: "Way" = "letters"
    alphabet: str = ""
    lower_case: bool = False
    leave_out_rare: bool = False
    keep_punctuation: bool = False
    size: int | None = None


def mend(text: str, request: MendRequest) -> "Mended":
    """The new tokenizer with its test. Nothing is written."""
    from inspector.backend.mending import ways  # the window does not need the libraries that this imports

    old = request.tokenizer.load()
    alphabet, lower_case, leave_out_rare = request.alphabet, request.lower_case, request.leave_out_rare
    if request.way == "sentencepiece":
        return ways.train_sentencepiece(
            text, size=request.size, alphabet=alphabet, before=old, lower_case=lower_case, leave_out_rare=leave_out_rare
        )
    choices = {"lower_case": lower_case, "leave_out_rare": leave_out_rare, "keep_punctuation": request.keep_punctuation}
    if request.way == "ctc":
        return ways.build_ctc_vocabulary(text, alphabet=alphabet, before=old, **choices)
    return ways.add_letters(text, old, alphabet=alphabet, **choices)
