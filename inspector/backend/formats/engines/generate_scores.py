"""The scores and beams that transformers' `generate()` returns beside its `sequences`.

Scores cover only the generated ids, which are the last of each row: the prompt before them has none.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspector.backend.formats.engines.generate_beams import GUESSED, grouping, without_padding
from inspector.backend.formats.engines.id_rows import IdRow
from inspector.backend.formats.engines.token_logprobs import NOT_LOGPROBS, ROUNDING, probability_of
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.transcript.alternatives import Reading, TokenAlternatives
from inspector.backend.transcript.build.draft import Draft, Window
from inspector.backend.transcript.build.readings import shares_of
from inspector.backend.transcript.build.token_types import type_of
from inspector.backend.transcript.lookup import values_at
from inspector.backend.transcript.tiers import NO_ROW, Floats, WindowScores

_RANKS = 6  # the token and five others
_LEAST_PROBABILITY = 0.0001
_NORMALISE = " Pass normalize_logits=True to compute_transition_scores."


@dataclass
class Sequence:
    """One row of ids, with what the file says of it."""

    row: IdRow
    logprobs: Floats | None = None  # of the last ids
    top_ids: NDArray[np.int64] | None = None  # for each of those, the likeliest ids in its place
    top_probabilities: Floats | None = None
    mean_logprob: float | None = None  # its `sequences_scores`
    steps: int | None = None  # how many ids were generated, less the padding
    beams: list["Sequence"] = field(default_factory=list)  # the other sequences for its recording

    @property
    def log_likelihood(self) -> float | None:
        """Of all its ids. A beam's score was divided by its length, unless `length_penalty` was changed."""
        steps = self.steps or len(without_padding(self.row.ids))
        if self.mean_logprob is not None:
            return self.mean_logprob * steps
        return None if self.logprobs is None else float(self.logprobs[:steps].sum())


@dataclass
class Generated:
    """The best sequence of each recording in a file."""

    sequences: list[Sequence]
    warnings: list[str] = field(default_factory=list)

    @property
    def rows(self) -> list[IdRow]:
        return [each.row for each in self.sequences]


def read(source: SourceFile, rows: list[IdRow]) -> Generated | None:
    """What a file says of its rows of ids. None if it is not `generate()`'s output, or has no scores."""
    outputs = [] if source.arrays else list(source.json.as_list())
    keys = ("transition_scores", "scores", "logits", "sequences_scores", "num_return_sequences")
    if not all(each.has("sequences") for each in outputs) or not any(each.has(key) for each in outputs for key in keys):
        return None
    generated = Generated([])
    remaining = iter(rows)
    for output in outputs:
        count = len(output["sequences"]) if output["sequences"][0].is_list else 1
        sequences = [Sequence(row) for _, row in zip(range(count), remaining, strict=False)]
        generated.sequences += _best_of(output, sequences, generated.warnings)
    return generated


def _best_of(output: Json, sequences: list[Sequence], warnings: list[str]) -> Iterator[Sequence]:
    means = _per_sequence(output["sequences_scores"], float, len(sequences))
    beams = _per_sequence(output["beam_indices"], list[int], len(sequences))
    for at, each in enumerate(sequences):
        each.mean_logprob = means[at] if means and probability_of(means[at]) is not None else None
        each.steps = sum(index >= 0 for index in beams[at]) if beams else None
    if steps := next((output[key] for key in ("scores", "logits") if output[key][0].is_list), None):
        _read_steps(steps, sequences, beams)
    elif not output["transition_scores"].is_null:
        warnings += _read_transitions(output["transition_scores"], sequences)
    found = grouping(output, [each.row.ids for each in sequences], means, beams)
    if found.is_guessed:
        warnings.append(GUESSED)
    for rows in found.groups:
        distinct = {tuple(each.row.ids): each for each in reversed(sequences[rows.start : rows.stop])}
        best = sequences[rows.start]
        best.beams = [each for each in sequences[rows.start + 1 : rows.stop] if distinct[tuple(each.row.ids)] is each]
        yield best


def _per_sequence(found: Json, shape: Any, count: int) -> list[Any] | None:
    """One value for each sequence. A lone sequence's may stand without its list."""
    if found.is_null:
        return None
    is_bare = found.is_number if shape is float else found[0].is_number
    values = [found.read(shape)] if is_bare else list(found.each(shape))
    if len(values) != count:
        raise found.refusal(f"expected one item for each of the {count} sequences, got {len(values)}")
    return values


def _read_transitions(found: Json, sequences: list[Sequence]) -> list[str]:
    """Give each sequence its `transition_scores`, and return any warnings."""
    rows = [np.array(row, float) for row in _per_sequence(found, list[float | None], len(sequences)) or ()]
    if any((row > ROUNDING).any() for row in rows):
        return [NOT_LOGPROBS + _NORMALISE]
    for each, row in zip(sequences, rows, strict=True):
        _check_length(found, len(row), each)
        each.logprobs = row
    return []


def _check_length(found: Json, steps: int, sequence: Sequence) -> None:
    if steps > len(sequence.row.ids):
        raise found.refusal(f"there are scores for {steps} steps, and only {len(sequence.row.ids)} ids")


def _read_steps(found: Json, sequences: list[Sequence], beams: list[list[int]] | None) -> None:
    """`scores` has, for each step, a row over the whole vocabulary for each sequence or each beam."""
    is_batched = found[0][0].is_list
    height = len(found[0]) if is_batched else 1
    # Whisper's own `generate()` has picked each sequence's rows already, and leaves the indices as they were.
    if beams and max(map(max, filter(None, beams)), default=0) >= height:
        beams = None
    if not beams and height != len(sequences):
        raise found.refusal(f"each step has {height} rows for {len(sequences)} sequences. Save beam_indices as well")
    count = min(len(found), *map(len, beams)) if beams else len(found)  # a search may go on after its best beams end
    logprobs = np.full((len(sequences), count), np.nan)
    top_ids = np.zeros((len(sequences), count, _RANKS), np.int64)
    top_probabilities = np.zeros(top_ids.shape)
    for each in sequences:
        _check_length(found, count, each)
    for step in range(count):
        table = _log_softmax(found[step], height)
        for at, each in enumerate(sequences):
            row = beams[at][step] if beams else at
            id = each.row.ids[step - count]
            if row >= 0 and 0 <= id < table.shape[1]:
                best = np.argpartition(-table[row], min(_RANKS, table.shape[1]) - 1)[:_RANKS]
                logprobs[at, step] = table[row, id]
                top_ids[at, step, : len(best)] = best
                top_probabilities[at, step, : len(best)] = np.exp(table[row, best])
    for at, each in enumerate(sequences):
        each.logprobs, each.top_ids, each.top_probabilities = logprobs[at], top_ids[at], top_probabilities[at]


def _log_softmax(step: Json, height: int) -> Floats:
    """A suppressed token's score is minus infinity, which some writers turn into null."""
    rows = step.read(list[list[float | None]]) if step[0].is_list else [step.read(list[float | None])]
    if len(rows) != height or len(set(map(len, rows))) != 1 or not rows[0]:
        raise step.refusal("expected as many rows as in the first step, all of one length")
    table = np.array(rows, float)
    table[~np.isfinite(table)] = -np.inf
    with np.errstate(invalid="ignore", over="ignore"):  # a row may have no finite score
        table -= table.max(axis=1, keepdims=True)
        normalised: Floats = table - np.log(np.exp(table).sum(axis=1, keepdims=True))
    return normalised


def add_to(draft: Draft, generated: Generated, tokenizer: Tokenizer) -> None:
    """Put the scores and beams into the draft that was made of the best sequences."""
    for warning in generated.warnings:
        draft.warn(warning)
    # Recordings are named after their rows, from 1. A lone one has no name.
    rows = values_at(np.array([int(name) - 1 for name in draft.recordings], np.int64), draft.recording, default=0)
    segment_edges = rows.searchsorted(np.arange(len(generated.sequences) + 1))
    token_edges = draft.tokens.edges(len(draft.segments))[segment_edges]
    ids = draft.token_ids()
    tables = []
    for at, each in enumerate(generated.sequences):
        segments = range(segment_edges[at], segment_edges[at + 1])
        _add_beams(draft, each, segments, tokenizer)
        if each.logprobs is not None:
            tokens, steps = _scored_tokens(draft, each, ids, range(token_edges[at], token_edges[at + 1]))
            draft.tokens.confidence[tokens] = np.exp(np.minimum(each.logprobs[steps], 0))
            if each.top_ids is not None and each.top_probabilities is not None:
                tables.append((tokens, each.top_ids[steps], each.top_probabilities[steps]))
    if tables:
        tokens, top_ids, probabilities = map(np.concatenate, zip(*tables, strict=True))
        probabilities[probabilities < _LEAST_PROBABILITY] = 0
        describe = partial(type_of, tokenizer)
        draft.token_alternatives = TokenAlternatives.from_ids(top_ids, probabilities, ids[tokens], describe, tokens)


def _scored_tokens(
    draft: Draft, sequence: Sequence, ids: NDArray[np.int64], tokens: range
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The draft's tokens that have a score, and the step of each. Timed `segments` hold only a part of the row."""
    assert sequence.logprobs is not None
    row = sequence.row.ids
    own = ids[tokens.start : tokens.stop].tolist()
    offset = next((at for at in range(len(row) - len(own) + 1) if row[at : at + len(own)] == own), None)
    if offset is None:
        draft.warn("The scores do not fit the ids of the segments, so they were left out.")
    places = np.arange(0 if offset is None else len(own))
    steps = places + (offset or 0) - (len(row) - len(sequence.logprobs))
    is_control = not draft.types[draft.tokens.label[tokens[-1]]].data if tokens else False
    spoken = len(without_padding(row)) if is_control else len(row)
    kept = (steps >= 0) & (places + (offset or 0) < spoken)
    return places[kept] + tokens.start, steps[kept]


def _add_beams(draft: Draft, best: Sequence, segments: range, tokenizer: Tokenizer) -> None:
    if best.beams and segments:
        shares = shares_of([each.log_likelihood for each in (best, *best.beams)])
        draft.readings[segments] = [
            Reading(_text(each.row.ids, tokenizer), probability_of(each.mean_logprob), share)
            for each, share in zip(best.beams, shares[1:], strict=True)
        ]
    if best.mean_logprob is None:
        return
    if len(segments) == 1:
        draft.segments.confidence[segments.start] = probability_of(best.mean_logprob)
    if tokenizer.family == "whisper":  # its score is what Whisper calls `avg_logprob`, which the findings know
        windows = draft.segments.parent[segments.start : segments.stop]
        for old in np.unique(windows).tolist():
            window = Window(None) if old == NO_ROW else draft.windows[old]
            windows[windows == old] = len(draft.windows)
            draft.windows.append(window._replace(scores=WindowScores(best.mean_logprob)))


def _text(ids: list[int], tokenizer: Tokenizer) -> str:
    """Without the prompt that may stand before Whisper's start of a transcript."""
    start = tokenizer.special_ids.get("sot")
    return tokenizer.decode(ids[ids.index(start) :] if start in ids else ids, skip_special_tokens=True)
