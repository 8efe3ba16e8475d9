"""Which words of two transcripts are set against each other, and in what order."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import NamedTuple

import numpy as np

from inspector.backend.analysis.scoring.orthography import folded
from inspector.backend.base.errors import InspectorError
from inspector.backend.text.wording import counted, listed
from inspector.backend.transcript.build.draft import Pool
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, Indexes, Mask, Timing

Kept = tuple[Mask, Mask]  # for each word of the reference and of the hypothesis, whether it takes part
_SOUND_SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".m4a", ".sph")


class WordOrder(NamedTuple):
    """One side's words in the order in which they are scored. A `group` is aligned by itself."""

    row: Indexes
    group: Indexes  # never decreases


class Pairing(NamedTuple):
    """The words of both sides in groups, usually one for each recording."""

    names: list[str | None]  # of each group's recording
    runs: tuple[WordOrder, WordOrder]
    warnings: list[str]


def pair(reference: Transcript, hypothesis: Transcript, kept: Kept | None = None) -> Pairing:
    """Match the recordings of two transcripts, and put each side's words in the order in which they are scored."""
    sides = (reference, hypothesis)
    warnings: list[str] = []
    names, groups = _recordings(reference, hypothesis, warnings)
    # Files with several speakers are often written one speaker or channel at a time.
    by_time = any(len(each.speakers) > 1 or each.format in ("stm", "ctm") for each in sides)
    if kept is None:
        kept = (np.ones(len(reference.words), bool), np.ones(len(hypothesis.words), bool))
    unscored = _unscored(reference, hypothesis, groups, warnings)
    first = _word_order(reference, groups[0], kept[0], by_time)
    second = _word_order(hypothesis, groups[1], kept[1] & ~unscored, by_time)
    return Pairing(names, (first, second), warnings)


def _word_order(transcript: Transcript, groups: Indexes, kept: Mask, by_time: bool) -> WordOrder:
    segments = transcript.segments
    segment = transcript.words.segment
    group = groups[segments.recording][segment]
    rows = np.flatnonzero(kept & (group != NO_ROW)).astype(np.int32)
    if by_time and (segments.timing != Timing.NONE).all():
        rows = rows[np.argsort(segments.start[segment[rows]], kind="stable")]
    rows = rows[np.argsort(group[rows], kind="stable")]
    return WordOrder(rows, group[rows])


def _recordings(
    reference: Transcript, hypothesis: Transcript, warnings: list[str]
) -> tuple[list[str | None], list[Indexes]]:
    """For each side, the group of each recording and, last, that of text with no recording."""
    sides = reference, hypothesis
    keys = _keys(reference.recordings, hypothesis.recordings)
    several = [len(each) > 1 for each in keys]
    if not (any(several) and set(keys[0]) & set(keys[1])):
        if all(several):
            raise InspectorError(
                f"{reference.path.name} and {hypothesis.path.name} have no recording in common: the first has "
                f"{listed(reference.recordings, 3)}, and the second {listed(hypothesis.recordings, 3)}. "
                "Give each recording the same name in both."
            )
        return [None], [_as_one(reference, hypothesis, warnings), _as_one(hypothesis, reference, warnings)]
    numbers = Pool[str]()
    names: dict[str, str | None] = {}
    groups: list[Indexes] = []
    for side, own in zip(sides, keys, strict=True):
        group = numbers.numbers(own)
        unnamed = numbers[""] if (side.segments.recording == NO_ROW).any() else NO_ROW
        groups.append(np.append(group, unnamed).astype(np.int32))
        names = dict(zip(own, side.recordings, strict=True)) | names
    for side, own, other, counts_as in (
        (reference, keys[0], keys[1], "deletions"),
        (hypothesis, keys[1], keys[0], "insertions"),
    ):
        alone = [names[key] for key in sorted(set(own) - set(other), key=numbers.__getitem__)]
        if alone:
            warnings.append(
                f"Only {side.path.name} has {counted(len(alone), 'recording')} ({listed(alone, 3)}). "
                f"The words there count as {counts_as}."
            )
    return [names.get(key) for key in numbers], groups


def _stem(name: str) -> str:
    return folded(PureWindowsPath(name).stem)


def _keys(one: Sequence[str], other: Sequence[str]) -> list[list[str]]:
    """What the recordings of each side are paired by: their names, or else the stems of those that are paths.

    A manifest says `audio/a.wav` for what an STM calls `a`. That is used only where it cannot mislead.
    """
    keys = [list(map(folded, one)), list(map(folded, other))]
    if set(keys[0]) & set(keys[1]):
        return keys
    stems = [list(map(_stem_if_path, each)) for each in keys]
    are_distinct = all(len(set(each)) == len(each) for each in stems)
    return stems if are_distinct else keys


def _stem_if_path(name: str) -> str:
    is_path = "/" in name or "\\" in name or name.endswith(_SOUND_SUFFIXES)
    return _stem(name) if is_path else name


def _as_one(side: Transcript, other: Transcript, warnings: list[str]) -> Indexes:
    """All of a side's recordings in a row, unless the other file is named after one of them."""
    groups = np.zeros(len(side.recordings) + 1, np.int32)
    stems = list(map(_stem, side.recordings))
    wanted = folded(other.original.path.name.partition(".")[0])
    if len(stems) > 1 and Counter(stems)[wanted] == 1:
        groups[:] = NO_ROW
        groups[stems.index(wanted)] = 0
        warnings.append(
            f"Of the {len(stems):,} recordings in {side.path.name}, only {side.recordings[stems.index(wanted)]} "
            f"is scored, since {other.path.name} is named after it."
        )
    return groups


def _unscored(reference: Transcript, hypothesis: Transcript, groups: list[Indexes], warnings: list[str]) -> Mask:
    """The hypothesis's words whose middle lies in a stretch that the reference marks as not to be scored."""
    from inspector.backend.formats.exchange.nist import unscored_in

    words = hypothesis.words
    segments = hypothesis.segments
    found = np.zeros(len(hypothesis.words), bool)
    unscored = unscored_in(reference)
    if not unscored.stretches:
        return found
    if not hypothesis.is_timed:
        warnings.append(
            f"{reference.path.name} marks {counted(len(unscored.stretches), 'stretch', 'stretches')} to be ignored, "
            f"but {hypothesis.path.name} has no times, so all of its words are scored."
        )
        return found
    group = groups[1][segments.recording][words.segment]
    middle = words.start // 2 + words.end // 2
    order = np.lexsort((middle, group))
    last_group = max(map(max, groups))
    bounds = group[order].searchsorted(np.arange(last_group + 2))
    middle = middle[order]
    # A CTM's speakers are its channels.
    channels = [
        name if hypothesis.format == "ctm" and name in unscored.channels else "" for name in hypothesis.speakers
    ]
    channel = np.array([*channels, ""])[segments.speaker[words.segment]]
    group_of = dict(zip(reference.recordings, groups[0].tolist(), strict=False))
    for stretch in unscored.stretches:
        at = group_of.get(stretch.recording, NO_ROW)
        if at != NO_ROW:
            first, stop = middle[bounds[at] : bounds[at + 1]].searchsorted([stretch.start_us, stretch.end_us])
            rows = order[bounds[at] + first : bounds[at] + stop]
            found[rows[np.isin(channel[rows], ("", stretch.channel))]] = True
    return found
