"""Tokens for a file that has none: how a tokenizer would cut its text."""

from bisect import bisect_right
from dataclasses import replace

import numpy as np

from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.loading import spec_of
from inspector.backend.transcript.build import missing_times
from inspector.backend.transcript.build.builder import tier_columns, token_label
from inspector.backend.transcript.build.draft import Pool, Rows
from inspector.backend.transcript.model import TokenizerChoice, Transcript
from inspector.backend.transcript.tiers import SECOND, Timing, Tokens
from inspector.backend.transcript.build.token_types import type_of


def with_cut_tokens(transcript: Transcript, tokenizer: Tokenizer) -> Transcript:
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
        words += (rows[min(bisect_right(ends, start), len(rows) - 1)] for start, _ in encoding.offsets)
    types = tuple(type_of(tokenizer, id) for id in ids)
    found = Rows.untimed(np.array(labels, np.int32), np.array(segments, np.int32))
    word_of = np.array(words, np.int32)
    untimed = transcript.words.timing == Timing.NONE
    start, end = (
        np.where(untimed, np.nan, column / SECOND) for column in (transcript.words.start, transcript.words.end)
    )
    missing_times.spread(
        found, np.array([len((each.data or b"").strip()) for each in types], np.int64)[found.label], word_of, start, end
    )
    tokens = Tokens(*tier_columns(found), tuple(map(token_label, types)), found.parent, word_of, types)
    choice = TokenizerChoice(tokenizer.name, spec_of(tokenizer), "you chose it")
    return replace(transcript, tokens=tokens, choice=choice, has_own_tokens=False)
