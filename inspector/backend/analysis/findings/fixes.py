"""The obvious corrections, as changes that can be undone."""

from msgspec.structs import replace

from inspector.backend.analysis.findings.model import Fix
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits import structure
from inspector.backend.corrections.edits.boundaries import Side, move_edge
from inspector.backend.corrections.edits.text import retype
from inspector.backend.corrections.entries import Change, Entry
from inspector.backend.transcript.selection import WORDS, Selection

_MILLISECOND = 1000  # microseconds


def apply_fix(transcript: Corrected, fix: Fix) -> Change:
    """The change that carries out a fix. The transcript must be the very one that was checked."""
    if fix.action == "type":
        return Change()  # missing text is for the user to type
    if fix.action == "delete":
        return structure.delete_words(transcript, fix.words)
    row = int(transcript.words.segment[fix.words.start])
    if fix.action == "respell":
        text = transcript.segments.text(row)
        return retype(transcript, row, text[: fix.span[0]] + fix.text + text[fix.span[1] :])
    entry = transcript.full_entry(row)
    place = fix.words.start - transcript.words_of(row).start
    if fix.action == "shorten":
        word = replace(entry.words[place], text=fix.text, original=None)
        return transcript.revised({row: structure.with_words(entry, place, place + 1, [word])})
    if len(fix.words) == 1 and entry.words[place].timing != "estimated":
        return move_edge(transcript, Selection.of(WORDS, fix.words.start), fix.action, fix.time_us)
    return transcript.revised({row: _squeezed(entry, fix.action, fix.time_us)})


def _squeezed(entry: Entry, side: Side, time: int) -> Entry:
    """A segment with one edge moved in to `time`. Words that were spread over a pause share what is left."""
    low, high = sorted((entry.start_us, entry.end_us))
    start, end = (time, high) if side == "start" else (low, time)

    def moved(old: int) -> int:
        elapsed = min(max(old, low), high) - low
        scaled = elapsed * (end - start) // (high - low)
        return start + scaled // _MILLISECOND * _MILLISECOND

    words = tuple(
        replace(word, start_us=moved(word.start_us), end_us=moved(word.end_us), timing="estimated")
        for word in entry.words
    )
    return replace(entry, start_us=start, end_us=end, timing="edited", words=words)
