"""Any text against a stretch of the logits: how likely it is there, and when each of its words was said."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from inspector.backend.ctc import trellis
from inspector.backend.ctc.frames import Scores
from inspector.backend.ctc.logits import Logits
from inspector.backend.tokenizer.spelling import spelt

_ANY_PIECE = -1  # stands for a letter that the model cannot write
_BLANK = 0  # its column, once the others that are not needed are gone


def log_probability(
    logits: Logits, ids: Sequence[int], start_us: int, end_us: int, recording: str | None = None
) -> float | None:
    """That these tokens, and no others, were said in a stretch of time. None if it is too long, or has no frames.

    A space may stand at either end, since the stretch of a word lies between two others.
    """
    frames = logits.frames_between(start_us, end_us, recording)
    if not _can_be_searched(frames, ids):
        return None
    if max(ids, default=0) >= logits.recordings[recording].width:
        return -np.inf
    space = () if logits.space is None else (logits.space,)
    texts = {(*before, *ids, *after) for before in ((), space) for after in ((), space)}
    scores, column_of = _needed_columns(logits, frames, [*ids, *space], recording)
    each = [trellis.log_probability(scores, [column_of[id] for id in text], _BLANK) for text in sorted(texts)]
    return min(float(np.logaddexp.reduce(each)), 0)


def word_times(
    logits: Logits, words: Sequence[str], start_us: int, end_us: int, recording: str | None = None
) -> list[tuple[int, int]] | None:
    """When each word starts and ends on the likeliest path through a stretch. None if they do not fit into it."""
    frames = logits.frames_between(start_us, end_us, recording)
    if not frames:
        return None
    spellings = [_ids_of(logits, word, logits.recordings[recording].width) for word in words]
    space = [logits.space] if logits.space is not None and logits.has_space_between_words else []
    ids = [id for spelling in spellings for id in (*space, *spelling)][len(space) :]
    if not _can_be_searched(frames, ids):
        return None
    scores, column_of = _needed_columns(logits, frames, [*ids, *space], recording)
    if space:  # the stretch may begin or end with the space beside a word that is not in it
        scores[:, _BLANK] = np.logaddexp(scores[:, _BLANK], scores[:, column_of[space[0]]])
    spans = trellis.forced_alignment(scores, [column_of[id] for id in ids], _BLANK)
    if spans is None:
        return None
    edges = accumulate((len(spelling) + len(space) for spelling in spellings), initial=0)
    times = [[logits.time_of(frames.start + frame) for frame in span] for span in spans.tolist()]
    return [(times[first][0], times[stop - len(space) - 1][1]) for first, stop in pairwise(edges)]


def _ids_of(logits: Logits, word: str, width: int) -> list[int]:
    """At least one. The model wrote something for a letter that it lacks, so any piece will do there."""
    tokenizer = logits.tokenizer
    ids = [id for id in spelt(tokenizer, word).ids if id != logits.blank]
    if logits.has_space_between_words:
        ids = [id for id in ids if id != logits.space]
    return [_ANY_PIECE if id in tokenizer.unknown_ids or id >= width else id for id in ids] or [_ANY_PIECE]


def _can_be_searched(frames: range, ids: Sequence[int]) -> bool:
    return bool(frames) and len(frames) * 2 * (len(ids) + 2) <= trellis.MAX_CELLS


def _needed_columns(
    logits: Logits, frames: range, ids: Sequence[int], recording: str | None
) -> tuple[Scores, dict[int, int]]:
    """The log-probabilities of the blank and of these ids, and the column of each."""
    needed = list(dict.fromkeys([logits.blank, *ids]))
    parts = []
    for block in logits.recordings[recording].blocks(frames.start, frames.stop):
        scores = logits.log_probabilities(block, recording)
        part = scores[:, needed]
        if _ANY_PIECE in needed:
            scores[:, [id for id in (logits.blank, logits.space) if id is not None]] = -np.inf
            part[:, needed.index(_ANY_PIECE)] = scores.max(axis=1)
        parts.append(part)
    return np.concatenate(parts), {id: column for column, id in enumerate(needed)}
