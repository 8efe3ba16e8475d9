"""Timing a retyped sentence by listening, where its letters could not be matched to the old ones."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

from inspector.backend.alignment.logits_timer import logits_timer
from inspector.backend.alignment.retiming import retimed
from inspector.backend.alignment.sound_timer import SoundTimer
from inspector.backend.alignment.timer import WordTimer
from inspector.backend.audio.find_recording import find_recording, origin_us
from inspector.backend.audio.samples import Recording
from inspector.backend.audio.speech import readable
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.matched_times import is_respelling
from inspector.backend.corrections.edits.old_letters import sounded
from inspector.backend.corrections.edits.text import is_spread, with_text
from inspector.backend.corrections.entries import Change, Entry, EntryWord
from inspector.backend.transcript.logits_file import LogitsFile

_ALIKE = 0.6  # unrelated texts of one language share about 0.4 of their letters, in order


class Retyped(NamedTuple):
    """A segment before and after typing."""

    before: Entry
    after: Entry

    def guessed(self) -> list[bool]:
        """For each word, whether its times are an estimate that a model or the logits could better.

        A word that took over the very times that the recogniser gave another is no guess.
        """
        old = self.before.words
        has_own_times = any(word.timing == "source" for word in old)
        taken_over = {(word.start_us, word.end_us) for word in old if has_own_times}
        return [
            word.timing == "estimated" and (word.start_us, word.end_us) not in taken_over for word in self.after.words
        ]

    def unmatched(self) -> list[bool]:
        """For each word, whether the old words said so little about its times that even the bare sound knows better."""
        old, new = self.before.words, self.after.words
        if self.after.timing == "none" or (old and is_respelling(old, [word.text for word in new])):
            return [False] * len(new)
        kept = set(old)
        is_typed = [word.timing == "estimated" and word not in kept for word in new]
        if (not old or is_spread(self.before)) and 2 * sum(is_typed) > len(new):
            return [word.timing == "estimated" for word in new]
        found = []
        place = 0  # among the old words
        for typed, group in groupby(range(len(new)), is_typed.__getitem__):
            run = [new[at] for at in group]
            first = place
            while place < len(old) and old[place].start_us < run[-1].end_us:
                place += 1
            found += [typed and len(run) > 1 and not _are_alike(old[first:place], run)] * len(run)
        return found


def retype_and_time(transcript: Corrected, row: int, text: str, warn: Callable[[str], object]) -> Change:
    """Retype a segment and time it at once, as the window does in the background. The recording is looked for."""
    before = transcript.full_entry(row)
    after = with_text(transcript, row, text)
    if after and after.text != before.text:
        retyped = Retyped(before, after)
        recording = _found_recording(transcript, after.recording) if any(retyped.unmatched()) else None
        with progress.listening(lambda *_: None):
            after, warning = timed_without_model(retyped, transcript.logits, recording)
        if warning:
            warn(warning)
    return transcript.revised({row: after})


def timed_without_model(retyped: Retyped, logits: LogitsFile | None, recording: Recording | None) -> tuple[Entry, str]:
    """The retyped segment, timed by the file's logits or else by the sound. With neither, it stays as it is.

    With it comes a warning if there were logits, and they cannot be used.
    """
    timer, warning = logits_timer(logits if any(retyped.guessed()) else None, retyped.after.recording)
    if timer:
        return timed_by(timer, retyped.after, retyped.guessed()), ""
    if recording:
        with suppress(InspectorError):
            return timed_by(SoundTimer(recording), retyped.after, retyped.unmatched()), warning
    return retyped.after, warning


def timed_by(timer: WordTimer, entry: Entry, is_free: list[bool]) -> Entry:
    """The entry with new times for some of its words."""
    return retimed([entry], timer, [is_free])[0] if any(is_free) else entry


def _found_recording(transcript: Corrected, name: str | None) -> Recording | None:
    with suppress(InspectorError):
        if path := find_recording(transcript, name):
            return Recording(*readable(path), origin_us(transcript, path))
    return None


def _are_alike(old: Sequence[EntryWord], new: Sequence[EntryWord]) -> bool:
    texts = ("".join(sounded(word.text) for word in words) for words in (old, new))
    return Indel.normalized_similarity(*texts) >= _ALIKE
