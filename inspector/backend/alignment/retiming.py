"""New times for the words of some segments, and the change that puts them into a transcript."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from inspector.backend.alignment.fitting import fitted, free_runs
from inspector.backend.alignment.timer import WordTimer
from inspector.backend.base import progress
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Change, Entry, TimingName
from inspector.backend.transcript.model import Transcript

Fixed = frozenset[TimingName]
SET_BY_HAND: Fixed = frozenset({"edited"})
NOT_ESTIMATED: Fixed = frozenset({"edited", "source"})


def fixed_timings(transcript: Transcript, recognises: bool) -> Fixed:
    """The kinds of word time that a timer leaves alone.

    The recogniser heard the words, so only a timer that does too may overrule it. The times on a TextGrid's or an EAF's
    tier of words may be a person's, and nothing overrules those.
    """
    return SET_BY_HAND if recognises and not transcript.tiers else NOT_ESTIMATED


def timed_entries(transcript: Corrected, rows: Iterable[int]) -> dict[int, Entry]:
    """The entries of those of the rows that have a length to share among their words."""
    segments = transcript.segments
    return {row: transcript.full_entry(row) for row in rows if segments.end[row] > segments.start[row]}


def retimed(entries: Sequence[Entry], timer: WordTimer, is_free: Sequence[Sequence[bool]]) -> list[Entry]:
    """The entries with new times for those of their words that are free to move. Their own edges stay."""
    runs = [(at, *run) for at, entry in enumerate(entries) for run in free_runs(entry, is_free[at])]
    words = [list(entry.words) for entry in entries]
    found = timer.time_words([utterance for _, _, utterance in runs])
    for done, ((at, run, utterance), spans) in enumerate(zip(runs, found, strict=True), 1):
        if spans is not None:
            words[at][run.start : run.stop] = fitted(words[at][run.start : run.stop], spans, utterance)
        progress.report("Timing the words", done / len(runs))
    return [replace(entry, words=tuple(own)) for entry, own in zip(entries, words, strict=True)]


def retime(transcript: Corrected, rows: Iterable[int], timer: WordTimer) -> Change:
    """The change that times the words of these segments."""
    before = timed_entries(transcript, rows)
    fixed = fixed_timings(transcript, timer.recognises)
    is_free = [[word.timing not in fixed for word in entry.words] for entry in before.values()]
    after = retimed(list(before.values()), timer, is_free)
    return transcript.revised({row: new for (row, old), new in zip(before.items(), after, strict=True) if new != old})


def words_moved(before: Transcript, after: Transcript) -> int:
    """How many words have other times, between two transcripts with the same words."""
    return int(((before.words.start != after.words.start) | (before.words.end != after.words.end)).sum())
