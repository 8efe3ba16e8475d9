"""Speakers that a file gives apart from its segments: for each word, for each channel, or as a list of turns."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from inspector.backend.formats.engines.text_cuts import cut_like
from inspector.backend.text.wording import counted
from inspector.backend.transcript.build.byte_alignment import squeezed, without_markers
from inspector.backend.transcript.build.draft import Draft, Pool, Segment, Word
from inspector.backend.transcript.build.segments import ENDS_SENTENCE, cut_at_pauses
from inspector.backend.transcript.tiers import NO_ROW, Indexes

Speaker = str | int | None
_MOST_OVERLAPPING = 50  # turns that are weighed for one word or segment


class Turn(NamedTuple):
    """A stretch in which one person speaks."""

    start: float
    end: float | None
    speaker: Speaker


class Turns:
    """Who speaks when."""

    def __init__(self, turns: Iterable[Turn]) -> None:
        self._turns = sorted(turns, key=lambda turn: turn.start)
        self._starts = [turn.start for turn in self._turns]

    def label(self, segment: Segment) -> None:
        """Give speakers to a segment and its words, unless it has one."""
        if segment.speaker is None:
            segment.speaker = self.speaker_during(segment.start, segment.end)
            for word in segment.words:
                if word.speaker is None:
                    word.speaker = self.speaker_during(word.start, word.end)

    def speaker_during(self, start: float | None, end: float | None) -> Speaker:
        """The one who speaks for most of a stretch. Of two that cover it, the one who began later."""
        if start is None:
            return None
        stop = start if end is None else max(start, end)
        last = bisect_right(self._starts, stop)
        shares: dict[Speaker, float] = {}
        for turn in reversed(self._turns[max(last - _MOST_OVERLAPPING, 0) : last]):
            overlap = (stop if turn.end is None else min(stop, turn.end)) - max(start, turn.start)
            if overlap > 0 or (overlap == 0 and start == stop):
                shares[turn.speaker] = shares.get(turn.speaker, 0) + overlap
        return max(shares, key=shares.__getitem__, default=None)


def runs_by_channel(words: Sequence[Word], channels: Sequence[Hashable], lead_with_spaces: bool) -> list[list[int]]:
    """The words of each segment. Channels are cut apart, so that one does not break up another's sentence."""
    streams: dict[Hashable, list[list[int]]] = {}
    for at, channel in enumerate(channels):
        stream = streams.setdefault(channel, [[]])
        if stream[-1] and stream[-1][-1] != at - 1 and words[stream[-1][-1]].text.endswith(ENDS_SENTENCE):
            stream.append([])
        stream[-1].append(at)
    runs = [
        rows[run.start : run.stop]
        for stream in streams.values()
        for rows in stream
        for run in cut_at_pauses([words[row] for row in rows], lead_with_spaces)
    ]
    return sorted(runs)


def segments_by_channel(words: Sequence[Word], channels: Sequence[Hashable]) -> list[Segment]:
    """Segments for a list of words in which channels may alternate."""
    runs = runs_by_channel(words, channels, lead_with_spaces=False)
    return [Segment(words=[words[row] for row in run], speaker=words[run[0]].speaker) for run in runs]


def word_speakers(segment: Segment) -> list[Speaker]:
    """The speaker of each word. One with none, such as an untimed numeral, goes with the word before."""
    speaker = next((word.speaker for word in segment.words if word.speaker not in (None, "")), segment.speaker)
    speakers = []
    for word in segment.words:
        if word.speaker not in (None, ""):
            speaker = word.speaker
        speakers.append(speaker)
    return speakers


def cut_at_speakers(draft: Draft, speakers: Sequence[Speaker]) -> None:
    """Cut the segments in which the speaker changes, given the speaker of each of the draft's words."""
    pool = Pool[str]()
    pool.numbers(draft.speakers)
    names = (str(each).encode(errors="replace").decode() if each not in (None, "") else None for each in speakers)
    speaker = np.array([NO_ROW if name is None else pool[name] for name in names], np.int32)
    words = draft.words
    changes = np.zeros(len(words), bool)
    changes[1:] = (np.diff(speaker) != 0) & (np.diff(words.parent) == 0)
    texts = _cut_texts(draft, changes)

    counts = 1 + np.bincount(words.parent[changes], minlength=len(draft.texts))
    old_row = np.arange(len(counts)).repeat(counts)
    first_part = (np.cumsum(counts) - counts).astype(np.int32)
    _move_tokens(draft, texts, first_part)
    words.parent = (words.parent + np.cumsum(changes)).astype(np.int32)
    draft.texts = [part for row, text in enumerate(draft.texts) for part in texts.get(row, [text])]
    draft.segments = draft.segments.take(old_row)
    draft.recording = draft.recording[old_row]
    draft.speaker = draft.speaker[old_row]
    opening = np.flatnonzero(np.diff(words.parent, prepend=NO_ROW))
    draft.speaker[words.parent[opening]] = speaker[opening]
    # The new edges follow from the words.
    draft.segments.start[words.parent[changes]] = np.nan
    draft.segments.end[words.parent[changes] - 1] = np.nan
    _keep_spoken(draft, list(pool))


def _cut_texts(draft: Draft, changes: np.ndarray) -> dict[int, list[str]]:
    """The parts of each text that must be cut. Where the words do not spell it, its changes are taken back."""
    labels = [without_markers(text) for text in draft.word_texts]
    edges = draft.words.edges(len(draft.texts))
    texts = {}
    uncut = 0
    for row in np.unique(draft.words.parent[changes]).tolist():
        first, last = edges[row : row + 2]
        spelt = [labels[label] for label in draft.words.label[first:last].tolist()]
        cuts = [0, *np.flatnonzero(changes[first:last]).tolist(), len(spelt)]
        pieces = [" ".join(spelt[start:end]) for start, end in pairwise(cuts)]
        text = draft.texts[row]
        parts = cut_like(without_markers(text), pieces) if text else [""] * len(pieces)
        if parts:
            texts[row] = parts
        else:
            changes[first:last] = False
            uncut += 1
    if uncut:
        draft.warn(
            f"In {counted(uncut, 'segment')} the speaker changes, but the words differ from the text, "
            "so it all goes to the first speaker."
        )
    return texts


def _move_tokens(draft: Draft, texts: dict[int, list[str]], first_part: Indexes) -> None:
    """Give each token to the part in whose text it begins. One that has no known text counts as one byte."""
    tokens = draft.tokens
    edges = tokens.edges(len(first_part))
    tokens.parent = first_part[tokens.parent]
    sizes = np.array([1 if each.data is None else len(squeezed(each.data)) for each in draft.types], np.int64)
    for row, parts in texts.items():
        rows = slice(edges[row], edges[row + 1])
        lengths = sizes[tokens.label[rows]]
        ends = np.array(list(accumulate(len(squeezed(part)) for part in parts)))
        places = (np.cumsum(lengths) - lengths) * ends[-1] / max(lengths.sum(), 1)
        tokens.parent[rows] += np.searchsorted(ends[:-1], places, side="right")


def _keep_spoken(draft: Draft, names: list[str]) -> None:
    """List only the speakers that still have a segment, in the order in which they first speak."""
    spoken = Pool[str]()
    numbers = [NO_ROW if number == NO_ROW else spoken[names[number]] for number in draft.speaker.tolist()]
    draft.speaker = np.array(numbers, np.int32)
    draft.speakers = list(spoken)
