"""The section of Details that says what a local model makes of a word, apart from what the recogniser did."""

import math
from typing import NamedTuple

from inspector.backend.display.weighed import letters_of, token_bars
from inspector.backend.text.facts import Fact
from inspector.backend.text.wording import percentage
from inspector.backend.transcript.alternatives import Alternative
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import TokenType

TITLE = "Local model"
_HELP = "What a model on this computer makes of the text that is there. These are not the recogniser's own scores."
_MOST_TOKENS = 12


class ModelView(NamedTuple):
    """A word as a model hears it, with its alternatives at one token."""

    model: str
    probability: float | None
    tokens: list[tuple[TokenType, float | None]]
    at: int
    alternatives: list[Alternative]


class ModelToken(NamedTuple):
    """A link to the alternatives at one of the model's tokens."""

    at: int


def saved_section(transcript: Transcript, word: int) -> Fact | None:
    """The score that a model gave the word earlier, which needs no model now."""
    rows = slice(word, word + 1)
    probability = float(transcript.model_scores.of_words(transcript, rows)[0])
    if math.isnan(probability):
        return None
    model = transcript.model_scores.models_of(transcript, rows)[0]
    return Fact(TITLE, help=_HELP, parts=(Fact("Judged by", model), _score("Word", probability)))


def heard_section(view: ModelView) -> Fact:
    """The word's score, and each token's. The chosen token has its alternatives, and the others lead to theirs."""
    types = [each for each, _ in view.tokens]
    own = view.tokens[view.at][1]
    bars = token_bars(types, view.at, math.nan if own is None else own, view.alternatives)
    where = f"at its token {view.at + 1} of {len(types)}" if len(types) > 1 else "in its place"
    opening = (Fact("Judged by", view.model), _score("Word", view.probability), Fact("Weighed", where))
    return Fact(TITLE, help=_HELP, parts=(*opening, *bars, *_token_links(view)))


def _token_links(view: ModelView) -> list[Fact]:
    if len(view.tokens) == 1:
        return []
    pieces = [each.data or b"" for each, _ in view.tokens]
    first = max(view.at - _MOST_TOKENS // 2, 0)
    links = [Fact("Its tokens", "click one for what it weighs there")]
    for at, (token, probability) in enumerate(view.tokens[first : first + _MOST_TOKENS], first):
        links.append(_score(letters_of(pieces, at, token), probability)._replace(link=ModelToken(at), is_glyph=True))
    return links


def _score(label: str, probability: float | None) -> Fact:
    return Fact(label, "no score" if probability is None else percentage(probability), bar=probability)
