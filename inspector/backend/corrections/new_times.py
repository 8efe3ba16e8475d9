"""Word times that were worked out in the background, while the user may have gone on correcting."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Change, Entry


class NewTimes(NamedTuple):
    """One segment as it was kept when the work began, and with its words timed."""

    slot: int
    before: Entry
    after: Entry

    def fits(self, entry: Entry) -> bool:
        """Whether an entry still has the text and times that were listened to. Its marks and notes may have changed."""
        return _with_marks_of(self.before, entry) == self.before

    def put_into(self, entry: Entry) -> Entry:
        """The entry with the new times if it fits, and else as it is."""
        return _with_marks_of(entry, self.after) if self.fits(entry) else entry

    def row_in(self, transcript: Corrected) -> int | None:
        """Where the segment stands, unless it has been changed."""
        return next((row for row in transcript.rows_in(self.slot) if self.fits(transcript.stored_entry(row))), None)


def take_times(transcript: Corrected, found: Iterable[NewTimes]) -> Change:
    """The change that gives the new times to those of the segments that are as they were."""
    entries: dict[int, Entry | None] = {}
    for each in found:
        if (row := each.row_in(transcript)) is not None:
            entries[row] = each.put_into(transcript.stored_entry(row))
    return transcript.revised(entries)


def _with_marks_of(marked: Entry, speech: Entry) -> Entry:
    return replace(speech, speaker=marked.speaker, status=marked.status, notes=marked.notes, author=marked.author)
