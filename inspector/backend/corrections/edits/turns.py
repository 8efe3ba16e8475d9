"""Giving segments the speakers that a diariser found, and splitting those in which the speaker changes."""

from collections import defaultdict
from itertools import groupby, pairwise
from pathlib import PureWindowsPath
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_TIERS, check_count
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.structure import split_before_words
from inspector.backend.corrections.edits.text import storable
from inspector.backend.corrections.entries import Change, Entries, Entry
from inspector.backend.text.wording import clock, counted, listed
from inspector.backend.transcript.tiers import NO_ROW, SECOND, Indexes, Timing
from inspector.backend.transcript.turns import Turn, Turns

_NOBODY = -1
_SHORTEST_WORD = SECOND // 50  # so that a word with no length falls in a turn too
_SHORTEST_ESTIMATED_TURN = SECOND // 2  # estimated word times are too rough to cut off less
Times = NDArray[np.int64]


class AppliedTurns(NamedTuple):
    """The change that speaker turns make, and what to tell the user of it."""

    change: Change
    report: list[str]  # what was done, and then what was not


def apply_turns(transcript: Corrected, turns: Turns) -> AppliedTurns:
    """Each word goes to the speaker who covers most of it. A segment that no turn reaches stays as it is."""
    if (transcript.words.timing == Timing.NONE).all():
        raise InspectorError(f"{transcript.path.name} has no timed words, so speaker turns cannot be applied to it.")
    names = list(dict.fromkeys(turn.speaker for turn in turns.turns))
    check_count(len(names), "speakers", turns.file, MAX_TIERS)
    speakers = _speaker_of_each_word(transcript, turns, names)
    names = [" ".join(storable(name).split()) for name in names]
    parts = {
        row: _parts(transcript, row, speakers, names)
        for row in np.unique(transcript.words.segment[speakers != _NOBODY]).tolist()
    }
    slots: dict[int, Entries | None] = {}
    for slot in set(map(transcript.slot, parts)):
        held = (parts.get(row) or [transcript.stored_entry(row)] for row in transcript.rows_in(slot))
        slots[slot] = transcript.canonical(slot, [entry for entries in held for entry in entries])
    return AppliedTurns(Change(slots), [*_report(transcript, turns.file, parts), *turns.warnings])


def _speaker_of_each_word(transcript: Corrected, turns: Turns, names: list[str]) -> Indexes:
    words = transcript.words
    numbers = {name: number for number, name in enumerate(names)}
    speakers = np.full(len(words), _NOBODY, np.int32)
    timed = np.flatnonzero(words.timing != Timing.NONE)
    recordings = transcript.segments.recording[words.segment[timed]]
    order = np.argsort(recordings, kind="stable")
    matched = _turns_by_recording(transcript, turns)
    for recording, own in matched.items():
        first, stop = np.searchsorted(recordings[order], [recording, recording + 1])
        rows = timed[order[first:stop]]
        speakers[rows] = _likeliest(transcript, rows, own, numbers)
    if (speakers == _NOBODY).all():
        used = [turn for own in matched.values() for turn in own]
        start = clock(min(turn.start_us for turn in used) / SECOND)
        end = clock(max(turn.end_us for turn in used) / SECOND)
        raise InspectorError(
            f"The turns in {turns.file} run from {start} to {end}, and meet no word of {transcript.path.name}. "
            "Check that both belong to the same recording."
        )
    return speakers


def _turns_by_recording(transcript: Corrected, turns: Turns) -> dict[int, list[Turn]]:
    """The turns for each of the transcript's recordings. Names matter only where either side has several."""
    theirs: dict[str, list[Turn]] = defaultdict(list)
    for turn in turns.turns:
        theirs[turn.recording.casefold()].append(turn)
    ours = np.unique(transcript.segments.recording).tolist()
    if len(ours) == len(theirs) == 1:
        return {ours[0]: turns.turns}
    without_suffix = {PureWindowsPath(name).stem: own for name, own in theirs.items()}
    matched = {}
    for recording in ours:
        files = [] if recording == NO_ROW else [transcript.recordings[recording]]
        if len(ours) == 1:
            files += [path.name for path in (transcript.path, transcript.audio) if path]
        names = [name for file in files for name in _shorter_and_shorter(file.casefold())]
        if own := next(filter(None, (theirs.get(name) or without_suffix.get(name) for name in names)), None):
            matched[recording] = own
    if not matched:
        raise InspectorError(
            f"{turns.file} has turns for {listed(f'“{own[0].recording}”' for own in theirs.values())}, and none for "
            f"{listed((f'“{name}”' for name in transcript.recordings or [transcript.path.stem]), last='or')}. "
            "The recording must have the same name in both."
        )
    return matched


def _shorter_and_shorter(file: str) -> list[str]:
    """`day/talk.tiny.json`, `talk.tiny.json`, `talk.tiny` and `talk`."""
    pieces = PureWindowsPath(file).name.split(".")
    return [file, *(".".join(pieces[:count]) for count in range(len(pieces), 0, -1))]


def _likeliest(transcript: Corrected, rows: NDArray[np.intp], turns: list[Turn], numbers: dict[str, int]) -> Indexes:
    """Where two speak at once, a word goes to the one who has more of its segment."""
    start = transcript.words.start[rows]
    end = np.maximum(transcript.words.end[rows], start + _SHORTEST_WORD)
    _, segment = np.unique(transcript.words.segment[rows], return_inverse=True)
    best = np.full(len(rows), _NOBODY, np.int32)
    best_of_word = np.zeros(len(rows), np.int64)
    best_of_segment = np.zeros(len(rows))
    for name, own in groupby(sorted(turns, key=lambda turn: (turn.speaker, turn.start_us)), lambda turn: turn.speaker):
        of_word = _time_covered(list(own), start, end)
        of_segment = np.bincount(segment, of_word)[segment]
        ties = (of_word == best_of_word) & (of_word > 0)
        wins = (of_word > best_of_word) | (ties & (of_segment > best_of_segment))
        best[wins] = numbers[name]
        best_of_word[wins] = of_word[wins]
        best_of_segment[wins] = of_segment[wins]
    return best


def _time_covered(turns: list[Turn], start: Times, end: Times) -> Times:
    """How much of each stretch lies in these turns, which are in order and may overlap."""
    ends = np.maximum.accumulate([max(turn.start_us, turn.end_us) for turn in turns])
    starts = np.array([turn.start_us for turn in turns])
    starts[1:] = np.maximum(starts[1:], ends[:-1])
    lengths = ends - starts
    earlier = np.cumsum(lengths) - lengths

    def covered_until(times: Times) -> Times:
        last = np.maximum(np.searchsorted(starts, times, side="right") - 1, 0)
        return np.asarray(earlier[last] + np.clip(times - starts[last], 0, lengths[last]))

    return covered_until(end) - covered_until(start)


def _parts(transcript: Corrected, row: int, speakers: Indexes, names: list[str]) -> list[Entry]:
    """A segment as one entry for each turn in it."""
    words = transcript.words_of(row)
    runs = _runs(transcript, words, speakers)
    if len(runs) == 1:
        return [replace(transcript.stored_entry(row), speaker=names[runs[0].speaker])]
    cuts = [_cut_between(transcript, before, after) - words.start for before, after in pairwise(runs)]
    parts = split_before_words(transcript.full_entry(row), cuts)
    return [replace(part, speaker=names[run.speaker]) for part, run in zip(parts, runs, strict=True)]


class _Run(NamedTuple):
    """One speaker's words, from the first to the last."""

    speaker: int
    first: int
    last: int


def _runs(transcript: Corrected, rows: range, speakers: Indexes) -> list[_Run]:
    words = transcript.words

    def length(run: _Run) -> int:
        return int(words.end[run.last] - words.start[run.first])

    def is_believable(run: _Run) -> bool:
        return bool(words.timing[run.first] != Timing.ESTIMATED) or length(run) >= _SHORTEST_ESTIMATED_TURN

    of_words = zip(speakers[rows.start : rows.stop].tolist(), rows, strict=True)
    runs = _joined([_Run(speaker, row, row) for speaker, row in of_words if speaker != _NOBODY])
    return _joined(list(filter(is_believable, runs))) or [max(runs, key=length)]


def _joined(runs: list[_Run]) -> list[_Run]:
    groups = (list(same) for _, same in groupby(runs, lambda run: run.speaker))
    return [same[0]._replace(last=same[-1].last) for same in groups]


def _cut_between(transcript: Corrected, before: _Run, after: _Run) -> int:
    """The first word of the second speaker's. Words that are neither's are parted at the longest pause."""
    words = transcript.words
    return max(range(before.last + 1, after.first + 1), key=lambda row: words.start[row] - words.end[row - 1])


def _report(transcript: Corrected, file: str, parts: dict[int, list[Entry]]) -> list[str]:
    speakers = {entry.speaker for entries in parts.values() for entry in entries}
    split = [entries for entries in parts.values() if len(entries) > 1]
    done = f"{file} gave {counted(len(speakers), 'speaker')} to {counted(len(parts), 'segment')}"
    lines = [f"{done}, and split {len(split):,} where the speaker changes." if split else f"{done}."]
    if unreached := len(transcript.segments) - len(parts):
        lines.append(f"No turn reaches {counted(unreached, 'segment')}, where nothing was changed.")
    if rough := sum(1 for entries in split if entries[1].words[0].timing == "estimated"):
        lines.append(f"In {counted(rough, 'segment')} the words' times are estimated, so check where the cut fell.")
    return lines
