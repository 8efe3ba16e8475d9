"""Choosing the tokenizer for a Whisper dump, and putting its timestamp tokens on the recording's clock."""

from itertools import islice, pairwise

import numpy as np

from inspector.backend.base.errors import TokenizerUnavailableError
from inspector.backend.formats.engines.whisper_evidence import NO_EVIDENCE, Evidence
from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.families.shared import byte_level
from inspector.backend.tokenizer.loading import TokenizerSpec, spec_of
from inspector.backend.tokenizer.whisper_layouts import (
    ENGLISH,
    LANGUAGES,
    MULTILINGUAL,
    STEP_S,
    WINDOW_STEPS,
    Layout,
    language_code,
)
from inspector.backend.transcript.build.byte_alignment import squeezed, without_markers
from inspector.backend.transcript.build.draft import Draft
from inspector.backend.transcript.build.token_types import type_of
from inspector.backend.transcript.model import TokenizerChoice
from inspector.backend.transcript.tiers import Floats, TokenKind, TokenType

_SAMPLE = 40


def layout_of(tokenizer: Tokenizer) -> Layout | None:
    if tokenizer.family != "whisper":
        return None
    ids = tokenizer.special_ids
    return Layout(tokenizer.name, tokenizer.name, ids["eot"] or 0, (ids["no_timestamps"] or 0) + 1)


def settle(draft: Draft, given: Tokenizer | None, evidence: Evidence | None) -> Layout:
    """Choose the tokenizer, describe the draft's tokens with it, and return the layout in which they were read."""
    evidence = evidence or NO_EVIDENCE
    tokenizer, layout = (given, _check(draft, given, evidence)) if given else _find(draft, evidence)
    draft.types = [_describe(each, tokenizer, layout) for each in draft.types]
    draft.token_alternatives = draft.token_alternatives.described(lambda each: _describe(each, tokenizer, layout))
    if draft.choice and (code := language_code(draft.language or "")) in LANGUAGES:
        spec = draft.choice.spec
        if (tokenizer is None or tokenizer.family == "whisper") and "language" not in spec.options:
            draft.choice = draft.choice._replace(spec=spec.with_options(language=code))
    if late := [each for each in draft.types if each.kind is TokenKind.TIMESTAMP and (each.id or 0) >= layout.size]:
        draft.warn(f"{late[0].piece} is past the 30 seconds of a window. A fine-tuned model may use its id for text.")
    if fused := int(np.array([each.fused for each in draft.types], bool)[draft.tokens.label].sum()):
        draft.warn(
            f"whisper.cpp fused the tokens of a character into one entry in {counted(fused, 'place')}, "
            "keeping only the first id and probability."
        )
    return layout


def token_seconds(draft: Draft, layout: Layout) -> Floats:
    """What each timestamp token says, counted from the start of its window; NaN for other tokens."""
    steps = [
        min((each.id or 0) - layout.timestamp_begin, 1000 * WINDOW_STEPS) if each.kind is TokenKind.TIMESTAMP else None
        for each in draft.types
    ]
    return np.take(np.array(steps, float) * STEP_S, draft.tokens.label)


def _find(draft: Draft, evidence: Evidence) -> tuple[Tokenizer | None, Layout]:
    try:
        tokenizer = TokenizerSpec(evidence.layout.hub_name).load()
        if not evidence.certain and _spells(tokenizer, draft) is False:
            first = evidence
            evidence = _other_vocabulary(evidence.layout)
            if _spells(other := TokenizerSpec(evidence.layout.hub_name).load(), draft):
                tokenizer = other
            else:
                evidence = first
    except TokenizerUnavailableError as error:
        name = evidence.layout.hub_name
        problem = f"The text and times are open, but the tokens need their tokenizer. {error}"
        draft.choice = TokenizerChoice(name, TokenizerSpec(name), evidence.reason, False, problem)
        draft.warn(problem)
        return None, evidence.layout
    reason = evidence.reason + (" and its ids decode to the file's own text" if _spells(tokenizer, draft) else "")
    draft.choice = TokenizerChoice(tokenizer.name, spec_of(tokenizer), reason)
    return tokenizer, evidence.layout


def _other_vocabulary(layout: Layout) -> Evidence:
    other = MULTILINGUAL if layout.eot == ENGLISH.eot else ENGLISH
    return Evidence(other, f"the {layout.title} vocabulary turns it into other words")


def _check(draft: Draft, given: Tokenizer, evidence: Evidence) -> Layout:
    """The user's tokenizer is used as it is, but one that does not fit is named beside the one that does."""
    own = layout_of(given)
    spells = _spells(given, draft)
    wanted: Evidence | None = evidence
    if own and own.timestamp_begin == evidence.layout.timestamp_begin:
        wanted = _other_vocabulary(evidence.layout) if spells is False and not evidence.certain else None
    elif own and own.eot in (ENGLISH.eot, MULTILINGUAL.eot):
        if evidence is NO_EVIDENCE and spells is False and own.eot == MULTILINGUAL.eot:
            wanted = _other_vocabulary(MULTILINGUAL)
        elif (evidence is NO_EVIDENCE and spells is not False) or (spells and own.eot != evidence.layout.eot):
            wanted = None
    elif own and spells is not False and evidence is NO_EVIDENCE:  # a model with a vocabulary of its own
        wanted = None
    problem = ""
    if wanted:
        verb = "does not fit" if wanted.certain or spells is False else "probably does not fit"
        problem = f"{given.name} {verb} this file. Use {wanted.layout.hub_name}, because {wanted.reason}."
        draft.warn(problem)
    draft.choice = TokenizerChoice(given.name, spec_of(given), "you chose it", problem=problem)
    return own or evidence.layout


def _spells(tokenizer: Tokenizer, draft: Draft) -> bool | None:
    """Whether the ids decode to the file's text, judged on a sample. None if there is nothing to compare."""
    written = [(each.id, each.data) for each in draft.types if each.id is not None and each.data][:_SAMPLE]
    verdicts = [data.startswith(tokenizer.piece_bytes(id) or b"\0") for id, data in written]
    if not written:
        edges = pairwise(draft.tokens.edges(len(draft.texts)))
        both = (
            (text, a, b) for text, (a, b) in zip(draft.texts, edges, strict=True) if text and text.strip() and a < b
        )
        for text, first, last in islice(both, _SAMPLE):
            ids = [draft.types[label].id or 0 for label in draft.tokens.label[first:last].tolist()]
            decoded = b"".join(map(tokenizer.piece_bytes, ids)).decode("utf-8", "replace")
            verdicts.append(squeezed(decoded) == squeezed(without_markers(text)))
    return sum(verdicts) * 2 >= len(verdicts) if verdicts else None


def _describe(token: TokenType, tokenizer: Tokenizer | None, layout: Layout) -> TokenType:
    """Text that the file spells out is trusted above the id, which whisper.cpp may have fused."""
    if token.id is None:  # an alternative that the file names only by its text
        return token
    if tokenizer:
        known = type_of(tokenizer, token.id)
    elif token.id >= layout.eot:
        kind = TokenKind.TIMESTAMP if token.id >= layout.timestamp_begin else TokenKind.SPECIAL
        known = TokenType(token.id, layout.control_piece(token.id), b"", kind)
    else:
        known = TokenType(token.id) if token.id >= 0 else TokenType(token.id, None, b"", TokenKind.OUT_OF_RANGE)
    if token.kind is TokenKind.SPECIAL and known.kind is TokenKind.TEXT:
        return known._replace(data=b"", kind=TokenKind.SPECIAL)
    if not token.data or token.data == known.data:
        return known
    fused = bool(known.data) and token.data.startswith(known.data or b"")
    return TokenType(token.id, byte_level.piece_of(token.data), token.data, fused=fused)
