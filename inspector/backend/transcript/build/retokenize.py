"""Tokens for a file that has none: how a tokenizer would cut its text."""

from bisect import bisect_right
from dataclasses import replace

import numpy as np

from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.loading import spec_of
from inspector.backend.transcript.alternatives import TokenAlternatives
from inspector.backend.transcript.build import missing_times
from inspector.backend.transcript.build.builder import token_tier
from inspector.backend.transcript.build.draft import Pool, Rows
from inspector.backend.transcript.build.token_types import type_of
from inspector.backend.transcript.model import TokenizerChoice, Transcript
from inspector.backend.transcript.tiers import SECOND, Timing


def with_cut_tokens(transcript: Transcript, tokenizer: Tokenizer) -> Transcript:
    """The transcript with this tokenizer's tokens, which share each word's time by their length."""
    lead = " " if tokenizer.family == "whisper" else ""  # as it starts every segment
    ids = Pool[int]()
    segments: list[int] = []
    words: list[int] = []
    labels: list[int] = []
    for segment, text in enumerate(transcript.segments.texts()):
        encoding = tokenizer.encode(lead + text)
        rows = transcript.words_of(segment)
        ends = [end + len(lead) for _, end in transcript.word_spans(segment)]
        labels += map(ids.__getitem__, encoding.ids)
        segments += [segment] * len(encoding)
        last = len(rows) - 1
        words += (rows[min(bisect_right(ends, start), last)] for start, _ in encoding.offsets)
    types = tuple(type_of(tokenizer, id) for id in ids)
    found = Rows.untimed(np.array(labels, np.int32), np.array(segments, np.int32))
    word_of = np.array(words, np.int32)
    untimed = transcript.words.timing == Timing.NONE
    word_start = np.where(untimed, np.nan, transcript.words.start / SECOND)
    word_end = np.where(untimed, np.nan, transcript.words.end / SECOND)
    type_lengths = np.array([len((each.data or b"").strip()) for each in types], np.int64)
    missing_times.spread(found, type_lengths[found.label], word_of, word_start, word_end)
    tokens = token_tier(found, types, word_of)
    choice = TokenizerChoice(tokenizer.name, spec_of(tokenizer), "you chose it")
    return replace(
        transcript, tokens=tokens, choice=choice, has_own_tokens=False, token_alternatives=TokenAlternatives()
    )
