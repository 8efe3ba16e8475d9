"""Which word and segment each of the recogniser's tokens belongs to after an edit."""

from dataclasses import replace

import numpy as np

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.slots import slot_of
from inspector.backend.corrections.token_times import with_their_words
from inspector.backend.transcript.lookup import values_at
from inspector.backend.transcript.tiers import NO_ROW, Indexes, Splice, Tokens, rows_under


def relinked_tokens(transcript: Corrected, splice: Splice, changed: range) -> Tokens:
    """The tokens of a transcript whose segments and words have just been spliced, linked to their new rows.

    `changed` are the recogniser's segments that the edit spans. Tokens near them look for their words again, and those
    further on are only renumbered.
    """
    tokens = transcript.tokens
    if len(tokens) != len(transcript.source.tokens):  # some were left out for an export
        return _all_linked(transcript)
    if not len(tokens):
        return tokens

    # The segments whose tokens can move, as they were numbered before the edit.
    first = splice.old_segments.start - 1
    last = splice.old_segments.stop
    if own := rows_under(transcript.source.tokens.segment, changed.start, changed.stop - 1):
        first = min(first, int(tokens.segment[own[0]]))
        last = max(last, int(tokens.segment[own[-1]]))
    near = rows_under(tokens.segment, first, last)

    growth = len(splice.new_segments) - len(splice.old_segments)
    final = len(transcript.segments) - 1
    near_words, near_segments = _links(transcript, near, min(max(first, 0), final), min(last + growth, final))
    segment = tokens.segment.copy()
    segment[near.start : near.stop] = near_segments
    segment[near.stop :] += growth
    word = tokens.word.copy()
    word[near.start : near.stop] = near_words
    if word_growth := len(splice.new_words) - len(splice.old_words):
        later = word[near.stop :]
        np.add(later, word_growth, out=later, where=later != NO_ROW)
    return with_their_words(transcript, replace(tokens, word=word, segment=segment), near)


def _all_linked(transcript: Corrected) -> Tokens:
    tokens = transcript.source.tokens
    word, segment = _links(transcript, range(len(tokens)), 0, len(transcript.segments) - 1)
    return with_their_words(transcript, replace(tokens, word=word, segment=segment), range(len(tokens)))


def _links(transcript: Corrected, tokens: range, first: int, last: int) -> tuple[Indexes, Indexes]:
    """The word and the segment of each of these tokens, which all lie in the segments `first` to `last`."""
    if not len(transcript.segments):
        nowhere = np.full(len(tokens), NO_ROW, np.int32)
        return nowhere, nowhere
    source = transcript.source.tokens
    word = _standing_words(transcript, source.word[tokens.start : tokens.stop], first, last)

    # A token with no word stays in its own slot or, where that is empty, with the segment before.
    slots = transcript.segments.slot
    own_slot = slot_of(source.segment[tokens.start : tokens.stop])
    home = np.minimum(slots.searchsorted(own_slot, "left"), slots.searchsorted(own_slot, "right") - 1)

    # Tokens keep their order, so none goes past a neighbour that has a word.
    has_word = word != NO_ROW
    segment_of_word = transcript.words.segment[word]
    earliest = np.maximum.accumulate(np.where(has_word, segment_of_word, first))
    latest = np.minimum.accumulate(np.where(has_word, segment_of_word, last)[::-1])[::-1]
    return word, np.clip(home, earliest, latest).astype(np.int32)


def _standing_words(transcript: Corrected, originals: Indexes, first: int, last: int) -> Indexes:
    """The row that each of these words of the recogniser's has in the segments `first` to `last`, or NO_ROW."""
    words = transcript.words
    rows = np.array(rows_under(words.segment, first, last), np.int32)
    rows = rows[words.row_id[rows] != NO_ROW]
    standing = words.row_id[rows]  # never decreases
    places = standing.searchsorted(originals)
    places[places == len(standing)] = NO_ROW
    is_there = (values_at(standing, places, default=NO_ROW) == originals) & (originals != NO_ROW)
    return values_at(rows, np.where(is_there, places, NO_ROW), default=NO_ROW)
