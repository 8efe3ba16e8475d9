"""From a reader's draft to a transcript: bytes to characters, tokens to words, and the missing times."""

from pathlib import Path

import numpy as np

from inspector.backend.base.limits import MAX_ROWS, MAX_SECONDS, check_count, check_ids, check_time
from inspector.backend.text.characters import hex_bytes, nfc, readable, visible
from inspector.backend.text.wording import clock, counted, listed, shortened
from inspector.backend.tokenizer.whisper_layouts import WINDOW_S, language_code
from inspector.backend.transcript.build import missing_times
from inspector.backend.transcript.build.byte_alignment import Spelling, link_tokens, squeezed, without_markers
from inspector.backend.transcript.build.draft import Draft, Pool, Rows
from inspector.backend.transcript.build.readings import readings_table
from inspector.backend.transcript.build.words import complete_words, join_words, tidy_words
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.model_scores import ScoreTable
from inspector.backend.transcript.tier_links import with_remarks
from inspector.backend.transcript.tiers import (
    NO_ROW,
    NO_TIME,
    SECOND,
    Floats,
    Indexes,
    Mask,
    Segments,
    TimedColumns,
    Times,
    Timing,
    TokenKind,
    Tokens,
    TokenType,
    Windows,
    Words,
)


def build(draft: Draft, path: Path) -> Transcript:
    """The transcript for a reader's draft, which is used up on the way."""
    _check_times(draft, path)
    check_ids((each.id or 0 for each in (*draft.types, *draft.token_alternatives.types)), path.name)
    tidy_words(draft)
    texts = _drop_empty_segments(draft, _segment_texts(draft))
    count = len(texts)
    if sum(map(len, texts)) > 2 * MAX_ROWS:  # a shorter text cannot have too many, and counting takes time
        check_count(sum(text.count(" ") + 1 for text in texts), "words", path.name)
    token_spelling = Spelling(draft.tokens, [squeezed(each.data or b"") for each in draft.types], count)
    word_spelling = complete_words(draft, texts, token_spelling)
    word_of, misspelt = link_tokens(token_spelling, draft.tokens.parent, word_spelling)
    has_own_edges = not np.isnan(draft.segments.start).all()
    _fill_times(draft, texts, word_of, token_spelling)
    _warn_about_text(draft, texts, misspelt)
    _warn_about_times(draft)
    transcript = Transcript(
        path=path,
        format=draft.format,
        segments=_segments(draft, texts),
        words=_words(draft),
        tokens=token_tier(draft.tokens, tuple(draft.types), word_of),
        windows=_windows(draft),
        speakers=tuple(draft.speakers),
        recordings=tuple(draft.recordings),
        language=language_code(without_markers(draft.language)) if draft.language else None,
        duration_us=round(draft.duration * SECOND) if draft.duration else None,
        choice=draft.choice,
        warnings=draft.warnings,
        tiers=draft.tiers,
        document=draft.source_document,
        has_own_tokens=draft.has_own_tokens,
        has_own_edges=has_own_edges,
        named_media=draft.named_media,
        logits=draft.logits,
        remarks=draft.remarks,
        source_note_tiers=draft.note_tiers,
        token_alternatives=draft.token_alternatives,
        model_scores=ScoreTable().plus(draft.model_scores),
        readings=readings_table(draft, texts),
    )
    has_notes_in_tiers = draft.notes_in_tiers or draft.source_document
    return with_remarks(transcript) if draft.tiers and has_notes_in_tiers else transcript


def _segments(draft: Draft, texts: list[str]) -> Segments:
    pool = Pool[str]()
    label = pool.numbers(texts)
    return Segments(
        **timed_columns(draft.segments),
        label=label,
        labels=tuple(pool),
        speaker=draft.speaker,
        recording=draft.recording,
        window=draft.segments.parent,
    )


def _words(draft: Draft) -> Words:
    rows = draft.words
    return Words(
        **timed_columns(rows), label=rows.label, labels=tuple(draft.word_texts), segment=rows.parent, pieced=rows.pieced
    )


def token_tier(rows: Rows, types: tuple[TokenType, ...], word_of: Indexes) -> Tokens:
    """The tier for a draft's tokens, given the word of each."""
    labels = tuple(map(token_label, types))
    return Tokens(
        **timed_columns(rows), label=rows.label, labels=labels, segment=rows.parent, word=word_of, types=types
    )


def timed_columns(rows: Rows) -> TimedColumns:
    """A draft's times as a tier keeps them: in microseconds, and with where each comes from."""
    untimed = np.isnan(rows.start) | np.isnan(rows.end)
    timing = np.full(len(rows), Timing.SOURCE, np.uint8)
    timing[rows.estimated] = Timing.ESTIMATED
    timing[untimed] = Timing.NONE
    return TimedColumns(
        row_id=np.arange(len(rows), dtype=np.int32),
        start=_microseconds(rows.start, untimed),
        end=_microseconds(rows.end, untimed),
        timing=timing,
        confidence=rows.confidence,
    )


def _microseconds(seconds: Floats, untimed: Mask) -> Times:
    times: Times = np.rint(np.where(untimed, 0, seconds) * SECOND).astype(np.int64)
    times[untimed] = NO_TIME
    return times


def token_label(token: TokenType) -> str:
    """A token as a person reads it: its text, or failing that its piece or its id."""
    if token.kind is TokenKind.TEXT and token.data:
        return readable(token.data)
    return visible(token.piece) if token.piece else f"#{token.id}"


def _check_times(draft: Draft, path: Path) -> None:
    if draft.duration is not None and not 0 < draft.duration <= MAX_SECONDS:
        draft.duration = None
    for rows in (draft.segments, draft.words, draft.tokens):
        check_limit(rows, path.name)


def check_limit(rows: Rows, file: str) -> None:
    """Refuse rows with a time that no recording can have."""
    for column in (rows.start, rows.end):
        if (absurd := np.abs(column) > MAX_SECONDS).any():
            check_time(column[absurd][0], file)


def _segment_texts(draft: Draft) -> list[str]:
    """Each segment's text: the file's, or else what its words or tokens spell."""
    labels = list(draft.word_texts)
    texts = [text and without_markers(text).strip() for text in draft.texts]
    word_edges = draft.words.edges(len(texts))
    token_edges = draft.tokens.edges(len(texts))
    for segment in [segment for segment, text in enumerate(texts) if not text]:
        words = draft.words.label[word_edges[segment] : word_edges[segment + 1]].tolist()
        if words:
            texts[segment] = join_words(labels[label] for label in words)
        elif texts[segment] is None:
            tokens = draft.tokens.label[token_edges[segment] : token_edges[segment + 1]].tolist()
            data = b"".join(draft.types[label].data or b"" for label in tokens)
            texts[segment] = without_markers(data.decode("utf-8", "replace")).strip()
    return [text or "" for text in texts]


def _drop_empty_segments(draft: Draft, texts: list[str]) -> list[str]:
    """The texts that remain. A dropped segment's tokens, such as a prompt, go to the segment that follows."""
    kept = np.array([bool(text) for text in texts], bool)
    if not kept.all():
        kept_rows = np.flatnonzero(kept)
        next_kept = kept_rows.searchsorted(np.arange(len(kept)))
        following = np.minimum(next_kept, len(kept_rows) - 1).astype(np.int32)
        draft.words.parent = following[draft.words.parent]
        draft.tokens.parent = following[draft.tokens.parent]
        draft.segments = draft.segments.take(kept)
        draft.remarks = {int(following[row]): remark for row, remark in draft.remarks.items() if kept[row]}
        draft.speaker = draft.speaker[kept]
        draft.recording = draft.recording[kept]
    return list(filter(None, texts))


def _fill_times(draft: Draft, texts: list[str], word_of: Indexes, spelling: Spelling) -> None:
    segments = draft.segments
    words = draft.words
    tokens = draft.tokens
    missing_times.inherit(words, tokens, word_of)
    lacking = np.isnan(words.start) | np.isnan(words.end)
    missing_times.inherit(segments, words, words.parent)
    if bounded := missing_times.bound_segments(segments, words, texts, draft.recording, draft.duration):
        draft.warn(f"The file lacks a start or end for {counted(bounded, 'segment')}, so that time is estimated.")
    if lacking.any() and not lacking.all() and not draft.times_some_words:
        draft.warn(f"The file lacks times for {counted(int(lacking.sum()), 'word')}, so those are estimated.")
    lengths = np.array([len(nfc(text)) for text in draft.word_texts], np.int64)[words.label]
    missing_times.spread(words, lengths, words.parent, segments.start, segments.end)
    missing_times.spread(tokens, spelling.lengths, word_of, words.start, words.end)
    # Tokens that no tokenizer could spell share their segment evenly; control tokens take no time.
    unspelt = np.array([each.data is None for each in draft.types], np.int64)[tokens.label]
    missing_times.spread(tokens, unspelt, np.where(unspelt, tokens.parent, NO_ROW), segments.start, segments.end)
    missing_times.spread(tokens, unspelt, tokens.parent, segments.start, segments.end)


def _windows(draft: Draft) -> Windows:
    start = np.array([window.start for window in draft.windows], float)
    start[~(np.abs(start) <= MAX_SECONDS)] = np.nan
    rows = Rows.untimed(np.zeros(len(start), np.int32), np.zeros(len(start), np.int32))
    rows.start = start
    rows.end = start + WINDOW_S
    rows.estimated[:] = [window.estimated for window in draft.windows]
    scores = np.array([window.scores for window in draft.windows], float).reshape(-1, 4)
    return Windows(**timed_columns(rows), label=rows.label, labels=("window",), scores=scores)


def _place(draft: Draft, texts: list[str], segment: int) -> str:
    start = draft.segments.start[segment]
    return f"in “{shortened(texts[segment])}”" if np.isnan(start) else f"at {clock(start)}"


def _warn_about_text(draft: Draft, texts: list[str], misspelt: list[int]) -> None:
    if misspelt:
        draft.warn(
            f"In {counted(len(misspelt), 'segment')} the tokens do not spell the text, "
            f"first {_place(draft, texts, misspelt[0])}. The text is the file's own."
        )
    if ids := [each.id for each in draft.types if each.kind is TokenKind.OUT_OF_RANGE]:
        draft.warn(f"Some ids are outside the tokenizer's vocabulary: {listed(ids)}.")
    is_unknown = np.array([each.kind is TokenKind.UNKNOWN for each in draft.types], bool)
    if unknown := int(np.count_nonzero(is_unknown[draft.tokens.label])):
        draft.warn(
            f"The recogniser wrote its unknown token {counted(unknown, 'time')}, for something it has no piece for."
        )
    if broken := [segment for segment, text in enumerate(texts) if "\ufffd" in text]:
        lone = _lone_bytes(draft, broken[0])
        draft.warn(
            f"A character is broken in {counted(len(broken), 'segment')}, first {_place(draft, texts, broken[0])}"
            + (f": the bytes {hex_bytes(lone[:8])} have no partner. The tokens keep them." if lone else ".")
        )


def _lone_bytes(draft: Draft, segment: int) -> bytes:
    """The bytes of a segment's tokens that complete no character."""
    labels = draft.tokens.label[draft.tokens.parent == segment].tolist()
    spelt = b"".join(draft.types[label].data or b"" for label in labels).decode("utf-8", "surrogateescape")
    return bytes(ord(character) - 0xDC00 for character in spelt if "\udc80" <= character <= "\udcff")


def _warn_about_times(draft: Draft) -> None:
    for noun, rows in (("segment", draft.segments), ("word", draft.words)):
        if len(backwards := np.flatnonzero(rows.end < rows.start)):
            draft.warn(
                f"The end comes before the start in {counted(len(backwards), noun)}, first at "
                f"{clock(rows.start[backwards[0]])}. The file's times are kept, and repaired on export."
            )
