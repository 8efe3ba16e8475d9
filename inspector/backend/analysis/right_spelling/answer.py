"""The section of Details that sets the right spelling beside what was written."""

from collections.abc import Sequence

from inspector.backend.analysis.right_spelling.question import Question
from inspector.backend.analysis.right_spelling.scorers import FROM_THE_FILE, Chances, Scorer
from inspector.backend.base.errors import InspectorError
from inspector.backend.text.characters import visible
from inspector.backend.text.facts import Fact
from inspector.backend.text.wording import listed, percentage
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.tokenizer.spelling import spelt

TITLE = "How likely was the right spelling?"
_LEAST_SHOWN = 1e-9


def answer(question: Question, others: Sequence[Scorer] = ()) -> Fact | None:
    """None if there is nothing to say. The `others`, such as a local model, are heard beside what the file has."""
    parts: list[Fact] = []
    for scorers in (FROM_THE_FILE, *([each] for each in others)):
        for scorer in scorers:
            try:
                chances = scorer(question)
            except InspectorError as error:
                parts.append(Fact("Not known", str(error)))
                continue
            if chances:
                parts += _chance_facts(question, chances)
                break
    if question.tokenizer:
        parts.append(_tokenizer_fact(question.tokenizer, question.right))
    return Fact(TITLE, parts=tuple(parts)) if parts else None


def _chance_facts(question: Question, chances: Chances) -> list[Fact]:
    right = "impossible" if chances.right is None else chance_text(chances.right, chances.is_upper_bound)
    written = visible(question.written, spaces=False) or "(nothing)"
    return [
        Fact(visible(question.right, spaces=False), f"{right} · right", is_glyph=True, bar=chances.right or 0),
        Fact(written, f"{chance_text(chances.written)} · written", is_glyph=True, bar=chances.written),
        *([Fact("Little room", chances.caveat)] if chances.caveat else []),
        Fact("Judged by", chances.by),
    ]


def _tokenizer_fact(spec: TokenizerSpec, text: str) -> Fact:
    try:
        nearest = spelt(spec.load_unasked(), text)
    except InspectorError as error:
        return Fact("Tokenizer", str(error))
    if nearest.lost:
        verdict = f"could not have written it: it loses {listed(map(_quoted, nearest.lost))}"
    elif nearest.text.split() != text.split():
        verdict = f"can write it, as {_quoted(nearest.text)}"
    else:
        verdict = "can write it"
    return Fact("Tokenizer", verdict)


def chance_text(probability: float, is_upper_bound: bool = False) -> str:
    """Such as `42%` or `1 in 20,000`."""
    if probability < _LEAST_SHOWN:
        return "under 1 in a billion"
    odds = float(f"{1 / probability:.2g}")  # rounded to two digits
    text = f"1 in {odds:,.0f}" if probability < 0.01 else percentage(probability)
    return f"at most {text}" if is_upper_bound else text


def _quoted(text: str) -> str:
    return f"“\u2068{visible(text, spaces=False)}\u2069”"
