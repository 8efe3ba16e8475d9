"""A selection, and the segments, words and tokens that go with it."""

from typing import NamedTuple

import numpy as np

from inspector.backend.text.characters import is_whole
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, Splice, Tier, TokenKind, rows_under

SEGMENTS = "segments"
WORDS = "words"
TOKENS = "tokens"
ORIGINAL = "original"  # the recogniser's words, whatever has become of them
TierKey = str | int  # one of the four, or the place of a tier among a TextGrid's or EAF's own


class Selection(NamedTuple):
    """Rows `first` to `last` of one tier."""

    tier: TierKey
    first: int
    last: int

    @classmethod
    def of(cls, tier: TierKey, row: int) -> "Selection":
        """A selection of one row."""
        return cls(tier, int(row), int(row))

    @property
    def rows(self) -> range:
        """The selected rows."""
        return range(self.first, self.last + 1)

    def extended_to(self, other: "Selection") -> "Selection":
        """The rows of both and all between them, or only `other` if it is on another tier."""
        if other.tier != self.tier:
            return other
        return Selection(self.tier, min(self.first, other.first), max(self.last, other.last))


def tier_of(transcript: Transcript, key: TierKey) -> Tier:
    """The tier that a key stands for."""
    if key == ORIGINAL:
        return transcript.original.words
    tier: Tier = transcript.tiers[key] if isinstance(key, int) else getattr(transcript, key)
    return tier


def segments_of(transcript: Transcript, selection: Selection) -> range:
    """The rows of the segments that a selection touches."""
    if selection.tier == SEGMENTS:
        return selection.rows
    if selection.tier not in (WORDS, TOKENS) or not len(transcript.segments):
        return range(0)
    parents = (transcript.words if selection.tier == WORDS else transcript.tokens).segment
    return range(parents[selection.first], parents[selection.last] + 1)


def words_of(transcript: Transcript, selection: Selection) -> range:
    """The rows of the words that a selection touches."""
    if selection.tier == SEGMENTS:
        return rows_under(transcript.words.segment, selection.first, selection.last)
    if selection.tier == TOKENS:
        words = transcript.tokens.word[selection.first : selection.last + 1]
        words = words[words != NO_ROW]
        return range(words[0], words[-1] + 1) if len(words) else range(0)
    return selection.rows if selection.tier == WORDS else range(0)


def tokens_of(transcript: Transcript, selection: Selection) -> range:
    """The rows of the tokens that spell a selection."""
    if selection.tier == TOKENS:
        return selection.rows
    if selection.tier == ORIGINAL:
        return tokens_of(transcript.original, selection._replace(tier=WORDS))
    if not (segments := segments_of(transcript, selection)):
        return range(0)
    rows = rows_under(transcript.tokens.segment, segments[0], segments[-1])
    if selection.tier == SEGMENTS:
        return rows
    words = transcript.tokens.word[rows.start : rows.stop]
    inside = np.flatnonzero((words >= selection.first) & (words <= selection.last)) + rows.start
    return range(inside[0], inside[-1] + 1) if len(inside) else range(0)


def after_edit(selection: Selection, splice: Splice, transcript: Transcript) -> Selection | None:
    """The same items or, where they were changed, what stands in their place."""
    if selection.tier not in (SEGMENTS, WORDS):
        return selection
    if selection.tier == SEGMENTS:
        old, new = splice.old_segments, splice.new_segments
    else:
        old, new = splice.old_words, splice.new_words
    last_row = len(tier_of(transcript, selection.tier)) - 1
    if last_row < 0:
        return None
    last = min(_row_after(selection.last, old, new), last_row)
    first = min(_row_after(selection.first, old, new), last)
    return Selection(selection.tier, first, last)


def _row_after(row: int, old: range, new: range) -> int:
    """Where a row is once the rows `old` have been replaced by `new`."""
    if row >= old.stop:
        return row + len(new) - len(old)
    last_new = new[-1] if new else new.start
    return min(row, last_new)


def recording_of(transcript: Transcript, selection: Selection) -> int | None:
    """The recording that a selection lies in. The recogniser's items have one even if their segment was deleted."""
    if selection.tier in (TOKENS, ORIGINAL):
        transcript = transcript.original
        selection = selection._replace(tier=WORDS) if selection.tier == ORIGINAL else selection
    segments = segments_of(transcript, selection)
    return int(transcript.segments.recording[segments[0]]) if segments else None


def related(transcript: Transcript, selection: Selection, tier: TierKey) -> range:
    """The rows of a tier that hold the selection or lie in it."""
    if tier == selection.tier:
        return selection.rows
    find = {SEGMENTS: segments_of, WORDS: words_of, TOKENS: tokens_of}.get(str(tier))
    return find(transcript, selection) if find else range(0)


def text_of(transcript: Transcript, selection: Selection) -> str:
    """The selection as text, for copying. Tokens keep their leading space."""
    if selection.tier == TOKENS:
        types = map(transcript.tokens.type, selection.rows)
        return b"".join(each.data or (each.piece or "").encode() for each in types).decode("utf-8", "replace")
    texts = map(tier_of(transcript, selection.tier).text, selection.rows)
    return join_words(texts) if selection.tier in (WORDS, ORIGINAL) else "\n".join(texts)


def for_encoding(transcript: Transcript, selection: Selection) -> str | list[int]:
    """What to put on the Encode page: text spaced as the recogniser had it, or ids where they are not whole text."""
    types = [transcript.tokens.type(row) for row in tokens_of(transcript, selection)]
    data = b"".join(each.data or b"" for each in types)
    is_text = is_whole(data) and all(each.kind is TokenKind.TEXT and each.data for each in types)
    if selection.tier == TOKENS and not is_text:
        ids = [each.id for each in types if each.id is not None]
        return ids or text_of(transcript, selection)
    text = text_of(transcript, selection).replace("\n", " ")
    return " " + text if data.startswith(b" ") and not text.startswith(" ") else text


def uses_of_ids(transcript: Transcript) -> dict[int, int]:
    """How often each token id occurs."""
    tokens = transcript.tokens
    uses: dict[int, int] = {}
    for token, count in zip(tokens.types, np.bincount(tokens.label, minlength=len(tokens.types)).tolist(), strict=True):
        if token.id is not None and count:
            uses[token.id] = uses.get(token.id, 0) + count
    return uses


def rows_with_id(transcript: Transcript, id: int) -> list[int]:
    """The rows of the tokens that have this id."""
    tokens = transcript.tokens
    type_has_id = np.array([each.id == id for each in tokens.types], bool)
    return list(np.flatnonzero(type_has_id[tokens.label]).tolist())


def unsure_after(transcript: Transcript, word: int | None, step: int) -> Selection | None:
    """The next unsure word in that direction, going round at the ends."""
    rows = np.flatnonzero(transcript.unsure)
    if not len(rows):
        return None
    if word is None:
        place = -1 if step < 0 else 0
    elif step > 0:
        place = int(rows.searchsorted(word, side="right"))
    else:
        place = int(rows.searchsorted(word)) - 1
    return Selection.of(WORDS, rows[place % len(rows)])
