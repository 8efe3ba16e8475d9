"""Finding out whether today's readers make something else of a source than those that its corrections began with."""

from pathlib import Path
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError, TokenizerNeededError, TokenizerUnavailableError
from inspector.backend.storage.chosen_reading import read_as_chosen, reads_alike
from inspector.backend.storage.reading_choice import ReadingChoice
from inspector.backend.storage.review_file.schema import Origin
from inspector.backend.transcript.model import Transcript


class Renewal(NamedTuple):
    """What today's readers make of a source that earlier ones read. With neither field set, it cannot be told now."""

    is_same: bool = False
    is_different: bool = False
    refusal: InspectorError | None = None  # where it is different in that they do not read the file at all


def renewal_of(source: Path, origin: Origin, stored: Transcript) -> Renewal:
    """This reads the source, so it is asked only for a review file of an earlier edition."""
    try:
        today = read_as_chosen(source, None, ReadingChoice.recorded_in(origin)).transcript
    except (TokenizerNeededError, TokenizerUnavailableError):
        return Renewal()
    except InspectorError as error:
        return Renewal(is_different=True, refusal=error.with_traceback(None))
    if reads_alike(stored, today):
        return Renewal(is_same=True)
    has_other_tokenizer = stored.has_own_tokens and len(stored.tokens) > 0 and stored.tokenizer != today.tokenizer
    return Renewal(is_different=not has_other_tokenizer)
