"""Replies with `logprobs`: OpenAI's transcriptions, its and vLLM's chat and text completions, and vLLM's outputs.

They have no times. Each reply is a segment, and its further choices are that segment's other readings.
"""

from collections.abc import Iterator
from itertools import groupby, islice, zip_longest
from typing import NamedTuple

from msgspec import Struct

from inspector.backend.base.errors import TokenizerNeededError
from inspector.backend.formats.engines.token_logprobs import NOT_LOGPROBS, ROUNDING, Logprob, Step, runners_up
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.loading import spec_of
from inspector.backend.transcript.alternatives import Reading
from inspector.backend.transcript.build.draft import Draft, Segment, Token
from inspector.backend.transcript.build.readings import shares_of
from inspector.backend.transcript.build.token_types import type_of
from inspector.backend.transcript.model import TokenizerChoice
from inspector.backend.transcript.tiers import TokenType

_TIMED = ("segments", "words", "chunks", "start", "timestamps")  # other readers make more of such a file
_TRANSCRIPTION_EVENTS = ("transcript.text.", "conversation.item.input_audio_transcription.")


class _Ranked(Struct):
    """vLLM's own record of a token, under its id."""

    logprob: float
    decoded_token: str | None = None


class _Choice(NamedTuple):
    text: str | None
    steps: list[Step]


def recognises(source: SourceFile) -> bool:
    replies = [each for each in islice(source.json.as_list(), 50) if not any(map(each.has, _TIMED))]
    return any(_has_logprobs(choice) for reply in replies for choice in islice(_choices(reply), 1))


def read(source: SourceFile) -> Draft:
    replies = list(_replies(source.json.as_list()))
    logprobs = (step.logprob or 0 for choices in replies for step in choices[0].steps)
    are_logits = any(logprob > ROUNDING for logprob in logprobs)
    draft = Draft.gather("logprobs", (_segment(choices, are_logits) for choices in replies))
    if are_logits:
        draft.warn(NOT_LOGPROBS)
    if len(draft.tokens):
        _describe_ids(draft, source)
    return draft


def _choices(reply: Json) -> Iterator[Json]:
    """The objects of a reply that each hold a text, best first."""
    for key in ("choices", "outputs"):
        if reply[key].is_list:
            return iter(reply[key])
    if reply["output"].is_list:  # the Responses API
        return islice((part for item in reply["output"] for part in item["content"] if part.has("logprobs")), 1)
    return iter([reply])


def _has_logprobs(choice: Json) -> bool:
    found = choice["logprobs"]
    first = (found["content"] if found.has("content") else found)[0]
    by_id = choice.has("token_ids", "text") and bool(first.keys())
    return first.has("logprob") or found.has("tokens", "token_logprobs") or by_id


def _replies(listed: Json) -> Iterator[list[_Choice]]:
    """The choices of each reply. A stream's parts are joined, unless a last event repeats them whole."""
    parts: list[_Choice] = []
    for _, group in groupby(listed, lambda each: each["id"].value):  # the chunks of a chat share their id
        for reply in filter(_is_about_speech, group):
            found = list(_choices(reply))
            if any(each.has("delta") for each in found):
                parts += [_choice(each) for each in found if not each["index"].value]
            elif choices := [each for each in map(_choice, found) if each.text is not None or each.steps]:
                if choices[0].text == _joined(parts).text and not choices[0].steps:
                    choices[0] = _joined(parts)
                parts = []
                yield choices
        if parts:
            yield [_joined(parts)]
            parts = []


def _is_about_speech(reply: Json) -> bool:
    """A real-time session also has events of the model's own talk."""
    kind = str(reply["type"].value or "")
    return "." not in kind or kind.startswith(_TRANSCRIPTION_EVENTS)


def _joined(parts: list[_Choice]) -> _Choice:
    return _Choice("".join(each.text or "" for each in parts), [step for each in parts for step in each.steps])


def _choice(found: Json) -> _Choice:
    delta = found["delta"]
    places = (
        found["text"],
        found["transcript"],
        found["message"]["content"],
        delta["content"] if delta.keys() else delta,
    )
    text = next((each.read(str) for each in places if not each.is_null), None)
    logprobs = found["logprobs"]
    if logprobs.has("tokens", "token_logprobs"):
        steps = _from_columns(logprobs)
    elif found.has("token_ids") and logprobs.is_list and not logprobs[0].has("logprob"):
        steps = _from_ids(found)
    else:
        steps = (logprobs["content"] if logprobs.has("content") else logprobs).read(list[Step] | None) or []
    ids = found["token_ids"].read(list[int] | None) or []
    if len(ids) == len(steps):
        for step, id in zip(steps, ids, strict=True):
            step.id = id
    return _Choice(text, steps)


def _from_columns(logprobs: Json) -> list[Step]:
    """A text completion has a list for each field."""
    tokens = logprobs["tokens"].read(list[str])
    scores = logprobs["token_logprobs"].read(list[float | None])
    tops = logprobs["top_logprobs"].read(list[dict[str, float] | None] | None) or []
    if len(scores) != len(tokens) or len(tops) not in (0, len(tokens)):
        raise logprobs.refusal("the lists of tokens and of their scores differ in length")
    return [
        Step(token, score, top_logprobs=[Logprob(*each) for each in (top or {}).items()])
        for token, score, top in zip_longest(tokens, scores, tops)
    ]


def _from_ids(output: Json) -> list[Step]:
    """vLLM used as a library has, for each id that it wrote, the likeliest tokens by their ids."""
    ids = output["token_ids"].read(list[int])
    tops = output["logprobs"].read(list[dict[str, _Ranked]])
    if len(ids) != len(tops) or not all(key.isdecimal() and len(key) < 10 for top in tops for key in top):
        raise output["logprobs"].refusal("expected, for each of token_ids, an object with ids as its keys")
    steps = []
    for id, top in zip(ids, tops, strict=True):
        weighed = {int(key): Logprob(each.decoded_token, each.logprob, id=int(key)) for key, each in top.items()}
        own = weighed.get(id, Logprob())
        steps.append(Step(own.token, own.logprob, id=id, top_logprobs=list(weighed.values())))
    return steps


def _segment(choices: list[_Choice], are_logits: bool) -> Segment:
    best, *others = choices
    tokens = []
    for step in best.steps:
        own = step.type
        scored = Token(own, confidence=step.probability, alternatives=runners_up(step.top_logprobs, own))
        tokens.append(Token(own) if are_logits else scored)
    totals = [None if are_logits else _total(each.steps) for each in choices]
    first_places = {each.text: at for at, each in reversed(list(enumerate(choices)))}  # sampling may repeat a text
    distinct = sorted(first_places.values())
    shares = dict(zip(distinct, shares_of([totals[at] for at in distinct]), strict=True))
    readings = [Reading(each.text or "", None, shares[at]) for at, each in enumerate(others, 1) if at in shares]
    return Segment(best.text, tokens=tokens, readings=sorted(readings, key=lambda each: -(each.probability or 0)))


def _total(steps: list[Step]) -> float | None:
    scores = [step.logprob for step in steps if step.logprob is not None]
    return sum(scores) if steps and len(scores) == len(steps) else None


def _describe_ids(draft: Draft, source: SourceFile) -> None:
    """Ids say more than the text beside them, in which vLLM loses the halves of a character."""
    tokenizer = source.tokenizer
    if not tokenizer:
        if None in draft.texts and any(each.data is None for each in draft.types):
            raise TokenizerNeededError(
                f"{source.name} holds only ids. Name the tokenizer of the model that wrote them."
            )
        return

    def describe(token: TokenType) -> TokenType:
        return token if token.id is None else type_of(tokenizer, token.id)

    if any(each.id is not None for each in draft.types):
        draft.types = list(map(describe, draft.types))
        draft.token_alternatives = draft.token_alternatives.described(describe)
        draft.choice = TokenizerChoice(tokenizer.name, spec_of(tokenizer), "you chose it")
