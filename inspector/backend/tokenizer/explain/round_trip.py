"""A text on its way through a tokenizer and back, with what each step changed."""

import unicodedata
from collections import Counter
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from inspector.backend.text.characters import GRAPHEME, code_point, fold, visible
from inspector.backend.text.wording import listed, shortened
from inspector.backend.tokenizer.base import Tokenizer

MOST_TRACED = 12_000  # characters; comparing two texts takes the product of their lengths
Mark = Literal["same", "added", "removed", "unknown"]


class Stage(NamedTuple):
    """The text as it is after one step."""

    name: str
    runs: list[tuple[str, Mark]]
    is_list: bool = False  # each run is a token


class RoundTrip(NamedTuple):
    stages: list[Stage]
    unchanged: bool
    verdict: str


def round_trip(tokenizer: Tokenizer, text: str) -> RoundTrip:
    stages = [Stage("As typed", [(text, "same")])]
    causes = []
    current = text
    for step in tokenizer.steps(text):
        runs, changes = _difference(current, step.text)
        stages.append(Stage(f"After {step.name}", runs))
        if changes:
            causes.append(f"{step.name} {_describe(changes)}")
        current = step.text
    encoding = tokenizer.encode(text)
    unknown = [at for at, id in enumerate(encoding.ids) if id in tokenizer.unknown_ids]
    lost = dict.fromkeys(text[slice(*encoding.offsets[at])].strip() for at in unknown)
    unknown_pieces = {tokenizer.id_to_piece(id) or "⁇" for id in tokenizer.unknown_ids}
    if lacking := [f"“{visible(shortened(each, 20))}”" for each in lost if each and each not in unknown_pieces]:
        causes.append(f"the vocabulary has nothing for {listed(lacking)}")
    marks: list[Mark] = ["unknown" if id in tokenizer.unknown_ids else "same" for id in encoding.ids]
    stages.append(Stage("Pieces", list(zip(encoding.pieces, marks, strict=True)), is_list=True))
    stages.append(Stage("Ids", list(zip(map(str, encoding.ids), marks, strict=True)), is_list=True))
    decoded = comparable = tokenizer.decode_labels(encoding.ids)
    stages.append(Stage("Decoded again", _difference(text, decoded)[0]))
    for piece in unknown_pieces if lacking else ():
        comparable = comparable.replace(piece, "⁇")
    if changes := [change for change in _difference(current, comparable)[1] if not (lacking and "⁇" in change[1])]:
        causes.append(f"decoding {_describe(changes)}")
    if decoded == text:
        return RoundTrip(stages, True, "The text comes back unchanged.")
    verdict = f"The text comes back changed: {'; '.join(causes) or 'decoding respaces it'}."
    return RoundTrip(stages, False, verdict + _twins(tokenizer, text, decoded))


def _twins(tokenizer: Tokenizer, text: str, decoded: str) -> str:
    """Words that the model cannot tell from what they became."""
    old, new = text.split(), decoded.split()
    changed = [
        pair
        for pair in dict.fromkeys(zip(old, new, strict=False))
        if fold(pair[0], accents=False) != fold(pair[1], accents=False)
    ]
    same = [
        (a, b)
        for a, b in changed[:4]
        if tokenizer.encode(a).ids == tokenizer.encode(b).ids
        and not tokenizer.unknown_ids.intersection(tokenizer.encode(a).ids)
    ]
    pairs = "; ".join(f"“{shortened(a, 20)}” and “{shortened(b, 20)}”" for a, b in same)
    return f" These get the same ids: {pairs}." if same else ""


def _difference(before: str, after: str) -> tuple[list[tuple[str, Mark]], list[tuple[str, str]]]:
    """The two texts as one, marked by whole graphemes, and each change as a pair of old and new."""
    if before == after:
        return [(after, "same")], []
    old, new = GRAPHEME.findall(before), GRAPHEME.findall(after)
    runs: list[tuple[str, Mark]] = []
    changes: list[tuple[str, str]] = []
    blocks = Levenshtein.editops(old, new).as_matching_blocks()
    done_old = done_new = 0
    for at_old, at_new, size in blocks:
        gone = old[done_old:at_old]
        come = new[done_new:at_new]
        runs += [("".join(gone), "removed"), ("".join(come), "added"), ("".join(new[at_new : at_new + size]), "same")]
        one_for_one = len(gone) == len(come) and "⁇" not in come
        changes += zip(gone, come, strict=True) if one_for_one else [("".join(gone), "".join(come))]
        done_old, done_new = at_old + size, at_new + size
    return [run for run in runs if run[0]], changes


def _describe(changes: list[tuple[str, str]]) -> str:
    if all(old != new and old.casefold() == new.casefold() for old, new in changes) and len(changes) > 2:
        return "changes the case of its letters"
    ranked = [change for change, _ in Counter(changes).most_common()]
    rewritten = [f"{_quote(old, new)} into {_quote(new, old)}" for old, new in ranked if old and new]
    removed = [_quote(old, new) for old, new in ranked if not new]
    added = [_quote(new, old) for old, new in ranked if not old]
    verbs = (("turns", rewritten), ("removes", removed), ("adds", added))
    return ", and ".join(f"{verb} {listed(items, most=4)}" for verb, items in verbs if items)


def _quote(text: str, other: str) -> str:
    """With code points where the two would look the same."""
    if text == " ":
        return "a space"
    alike = unicodedata.normalize("NFC", text) == unicodedata.normalize("NFC", other)
    return f"“{visible(shortened(text, 20))}”" + (f" ({' '.join(map(code_point, text[:6]))})" if alike else "")
