"""Dealing clips into train, validation and test, so that a model is tested on what it has not heard."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable

from inspector.backend.corpus.dataset.model import Clip
from inspector.backend.corpus.dataset.options import DatasetOptions
from inspector.backend.text.wording import counted, listed

SPLITS = ("train", "validation", "test")
Splits = dict[str, list[Clip]]  # only those that have any clips
# What a diariser calls people. SPEAKER_00 of one recording is not SPEAKER_00 of the next.
_NUMBERED = re.compile(r"(?i)(?:(?:speaker|spk|channel|ch)[\s_-]?(?:\d+|[a-z])\s?)+|\d+|[a-z]|s\d\d?")


def split(clips: list[Clip], options: DatasetOptions) -> tuple[Splits, list[str]]:
    """The clips of each split, and a sentence for whatever could not be kept apart."""
    shares = options.shares
    if len(shares) == 1:
        return {"train": clips}, []
    groups = _groups(clips, options.split_by)
    splits = _dealt(groups, shares)
    warnings = []
    if missing := [name for name in SPLITS if name in shares and name not in splits]:
        warnings.append(f"There is no {listed(missing, last='or')} split: {_why_too_few(clips, groups, options)}")
    if len(splits) > 1:
        warnings += _leaks(splits, options.split_by)
    return splits, warnings


def person_of(clip: Clip) -> str | None:
    """Who speaks, in a form that is the same in every file. None if the label does not tell."""
    name = unicodedata.normalize("NFC", clip.speaker or "").strip()
    return name.casefold() if name and not _NUMBERED.fullmatch(name) else None


def voice_of(clip: Clip) -> Hashable:
    """The person or, failing that, the label within its recording."""
    return person_of(clip) or (clip.recording, clip.speaker)


def _groups(clips: list[Clip], rule: str) -> list[list[Clip]]:
    """The sets of clips that must stay together."""
    leaders: dict[Hashable, Hashable] = {}

    def leader(key: Hashable) -> Hashable:
        while leaders.setdefault(key, key) != key:
            leaders[key] = leaders[leaders[key]]
            key = leaders[key]
        return key

    def key_of(clip: Clip) -> Hashable:
        return voice_of(clip) if rule == "speaker" else (clip.recording,)

    if rule == "both":
        for clip in clips:
            leaders[leader(voice_of(clip))] = leader(key_of(clip))
    groups: dict[Hashable, list[Clip]] = {}
    for clip in clips:
        groups.setdefault(leader(key_of(clip)), []).append(clip)
    return list(groups.values())


def _dealt(groups: list[list[Clip]], shares: dict[str, float]) -> Splits:
    """The longest group first, each to the split that lacks most. None stays empty if there are groups enough."""
    total = sum(map(seconds_of, groups))
    lacking = {name: share * total for name, share in shares.items()}
    splits: Splits = {name: [] for name in shares}
    for done, group in enumerate(sorted(groups, key=seconds_of, reverse=True)):
        empty = [name for name in shares if not splits[name]]
        name = empty[0] if len(groups) - done <= len(empty) else max(lacking, key=lacking.__getitem__)
        splits[name] += group
        lacking[name] -= seconds_of(group)
    return {name: sorted(splits[name]) for name in SPLITS if splits.get(name)}


def seconds_of(clips: list[Clip]) -> float:
    return sum(clip.seconds for clip in clips)


def _why_too_few(clips: list[Clip], groups: list[list[Clip]], options: DatasetOptions) -> str:
    if options.split_by == "both" and len({clip.recording for clip in clips}) > len(groups):
        why = f"the recordings share speakers, which leaves {counted(len(groups), 'group')} that can be kept apart."
    else:
        kind = "speaker" if options.split_by == "speaker" else "recording"
        why = f"the clips are of only {counted(len(groups), kind)}."
    better = [rule for rule in ("speaker", "recording") if len(_groups(clips, rule)) > len(groups)]
    return f"{why} Splitting by {listed(better, last='or')} alone would give more." if better else why


def _leaks(splits: Splits, rule: str) -> list[str]:
    warnings = []
    clips = [clip for own in splits.values() for clip in own]
    if people := _in_several(splits, person_of):
        names = {person_of(clip): clip.speaker for clip in clips}
        warnings.append(f"These speakers are in more than one split: {listed(names[each] for each in people)}.")
    if recordings := _in_several(splits, lambda clip: clip.recording):
        warnings.append(f"These recordings are in more than one split: {listed(recordings)}.")
    if rule != "recording" and (unknown := [clip for clip in clips if person_of(clip) is None]):
        warnings.append(
            f"One person may be in two splits: in {counted(len(unknown), 'clip')} the speaker has no name, or only a "
            "number or letter. Give each speaker the same name in every recording."
        )
    return warnings


def _in_several(splits: Splits, key: Callable[[Clip], str | None]) -> list[str]:
    counts = Counter(each for clips in splits.values() for each in set(map(key, clips)) if each)
    return sorted(each for each, count in counts.items() if count > 1)
