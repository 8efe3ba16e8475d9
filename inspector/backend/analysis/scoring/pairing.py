"""Which words of two transcripts are set against each other, and in what order."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import NamedTuple

import numpy as np

from inspector.backend.analysis.scoring.orthography import folded
from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.exchange.nist import unscored_in
from inspector.backend.text.wording import counted, listed
from inspector.backend.transcript.build.draft import Pool
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, Indexes, Mask, Timing

Kept = tuple[Mask, Mask]  # for each word of the reference and of the hypothesis, whether it takes part


class WordOrder(NamedTuple):
    """One side's words in the order in which they are scored. A `group` is aligned by itself."""

    row: Indexes
    group: Indexes  # never decreases


class Pairing(NamedTuple):
    names: list[str | None]  # of each group's recording
    runs: tuple[WordOrder, WordOrder]
    warnings: list[str]


def pair(reference: Transcript, hypothesis: Transcript, kept: Kept | None = None) -> Pairing:
    sides = (reference, hypothesis)
    warnings: list[str] = []
    names, groups = _recordings(reference, hypothesis, warnings)
    by_time = any(len(each.speakers) > 1 or each.format in ("stm", "ctm") for each in sides)
    masks = [np.ones(len(each.words), bool) for each in sides] if kept is None else list(kept)
    masks[1] = masks[1] & ~_unscored(reference, hypothesis, groups, warnings)
    first, second = (_run(*each, by_time) for each in zip(sides, groups, masks, strict=True))
    return Pairing(names, (first, second), warnings)


def _run(transcript: Transcript, groups: Indexes, kept: Mask, by_time: bool) -> WordOrder:
    """Files with several speakers are often written one speaker or channel at a time."""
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
        return [None], [_as_one(each, other, warnings) for each, other in (sides, sides[::-1])]
    numbers = Pool[str]()
    names: dict[str, str | None] = {}
    groups: list[Indexes] = []
    for side, own in zip(sides, keys, strict=True):
        unnamed = [""] * bool((side.segments.recording == NO_ROW).any())
        groups.append(np.append(numbers.numbers(own + unnamed), NO_ROW).astype(np.int32)[: len(own) + 1])
        names = dict(zip(own, side.recordings, strict=True)) | names
    for at, counts_as in enumerate(("deletions", "insertions")):
        if alone := [names[key] for key in sorted(set(keys[at]) - set(keys[1 - at]), key=numbers.__getitem__)]:
            warnings.append(
                f"Only {sides[at].path.name} has {counted(len(alone), 'recording')} ({listed(alone, 3)}). "
                f"The words there count as {counts_as}."
            )
    return [names.get(key) for key in numbers], groups


def _stem(name: str) -> str:
    return folded(PureWindowsPath(name).stem)


def _keys(one: Sequence[str], other: Sequence[str]) -> list[list[str]]:
    """A manifest says `audio/a.wav` for what an STM calls `a`. That is used only where it cannot mislead."""
    keys = [[folded(name) for name in names] for names in (one, other)]
    if set(keys[0]) & set(keys[1]):
        return keys
    stems = [[_stem(name) if "/" in name or "\\" in name or _is_file(name) else name for name in each] for each in keys]
    return stems if all(len(set(each)) == len(each) for each in stems) else keys


def _is_file(name: str) -> bool:
    return name.endswith((".wav", ".flac", ".mp3", ".ogg", ".opus", ".m4a", ".sph"))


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
    bounds = group[order].searchsorted(np.arange(max(map(max, groups)) + 2))
    middle = middle[order]
    # A CTM's speakers are its channels.
    channels = [
        name if hypothesis.format == "ctm" and name in unscored.channels else "" for name in hypothesis.speakers
    ]
    channel = np.array([*channels, ""])[segments.speaker[words.segment]]
    group_of = dict(zip(reference.recordings, groups[0].tolist(), strict=False))
    for stretch in unscored.stretches:
        if (at := group_of.get(stretch.recording, NO_ROW)) != NO_ROW:
            first, stop = middle[bounds[at] : bounds[at + 1]].searchsorted([stretch.start_us, stretch.end_us])
            rows = order[bounds[at] + first : bounds[at] + stop]
            found[rows[np.isin(channel[rows], ("", stretch.channel))]] = True
    return found
