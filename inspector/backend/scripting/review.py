"""Correcting a transcript from a script."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, Self

from inspector.backend.alignment.retyped import retype_and_time
from inspector.backend.analysis.sample.marking import mark_checked
from inspector.backend.analysis.sample.stretches import Stretch
from inspector.backend.analysis.sample.tally import cut_up
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import PathLike
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits import marks, structure, turns
from inspector.backend.corrections.edits.replace import replace_text
from inspector.backend.corrections.edits.segment_times import set_times
from inspector.backend.corrections.edits.text import storable
from inspector.backend.corrections.entries import Change, Conflict, Status
from inspector.backend.corrections.merge import settle
from inspector.backend.export.options import ExportOptions, Level
from inspector.backend.export.registry import find_format, naming_recording
from inspector.backend.formats.exchange.rttm import read_turns
from inspector.backend.sharing.merging import merge_file
from inspector.backend.sharing.outside_changes import changed_exports
from inspector.backend.sharing.sending import send
from inspector.backend.sharing.work import Work
from inspector.backend.storage import open_review as opening
from inspector.backend.storage.reading_choice import ReadingChoice
from inspector.backend.storage.review import OpenReview
from inspector.backend.text.wording import counted, listed
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.loading import load_tokenizer
from inspector.backend.transcript.tiers import MAX_SECONDS, NO_ROW, SECOND


def open_review(
    path: PathLike,
    author: str | None = None,
    *,
    tokenizer: Tokenizer | PathLike | None = None,
    encoding: str | None = None,
    tier: str | Sequence[str] | None = None,
    format: str | None = None,
) -> "Review":
    """Open a source, or one of its review files, for correcting. Saved corrections are found as the window finds them.

        with inspector.open_review("talk.json", author="Ana") as review:
            review.set_text(0, "Allinllachu")
            review.mark(0, "checked")

    `author` is kept with each correction. The other arguments are those of `open_transcript`. Without them, the file
    is read as was chosen in the window. Corrections to another reading of it are named in `warnings`.
    """
    if tokenizer is not None and not isinstance(tokenizer, Tokenizer):
        tokenizer = load_tokenizer(tokenizer)
    choice = ReadingChoice.of(format, tier, encoding)
    name = None if author is None else storable(_text(author, "author")).strip() or None
    return Review(opening.open_review(opening.OpenRequest(Path(path).absolute(), tokenizer, choice, author=name)))


class Review:
    """A transcript that is open for correcting. Leaving a `with` block saves it; with no edit nothing is written.

    Segments are numbered from 0 as in `transcript.to_dict()`, so splitting, joining, inserting and deleting renumber
    the later ones. Times are seconds. Each call is one step of undo. The source file is never changed.
    """

    def __init__(self, review: OpenReview) -> None:
        self._review = review
        self._document = review.document
        self._writer = review.writer()
        self._shown: tuple[Corrected, Corrected] | None = None  # the document's transcript, and the one we gave out
        self._timing_warnings: set[str] = set()
        self._is_closed = False

    def __repr__(self) -> str:
        return f"<Review of {self._review.source.name}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def transcript(self) -> Corrected:
        """The transcript as corrected so far. It does not change with later edits, so ask again after them."""
        if not self._shown or self._shown[0] is not self._document.transcript:
            self._shown = self._document.transcript, self._review.transcript_with_warnings().without_replaced_tokens()
        return self._shown[1]

    @property
    def path(self) -> Path:
        """The review file in which the corrections are, or will be, saved."""
        return self._writer.state.path

    @property
    def warnings(self) -> list[str]:
        """Other corrections to the same source, files that could not be used, and why `path` has changed, if it has."""
        problem = self._writer.state.problem
        moved = [f"{problem} The corrections are in {self.path}."] if problem else []
        return [*self._review.warnings(), *sorted(self._timing_warnings), *moved]

    def set_text(self, segment: int, text: str) -> None:
        """Retype a segment. Words that stay keep their times and tokens, and empty text deletes the segment.

        Wholly new words are timed by the file's logits or from the sound, if the recording can be found.
        """
        self._edit(retype_and_time, self._row(segment), _text(text, "text"), self._timing_warnings.add)

    def set_times(self, segment: int, start: float, end: float) -> None:
        """Move a segment's edges. Its neighbours stay where they are."""
        self._edit(set_times, self._row(segment), *_span(start, end))

    def set_speaker(self, segment: int, name: str | None) -> None:
        """Name a segment's speaker, or with None take the name away."""
        self._edit(marks.set_speaker, [self._row(segment)], None if name is None else _text(name, "speaker"))

    def set_note(self, segment: int, tier: str, text: str) -> None:
        """Write a note on the source's own tier if it has one, and else on the user's, which is made if new."""
        row = self._row(segment)
        name = " ".join(storable(_text(tier, "tier")).split())
        text = _text(text, "note")

        def note(transcript: Corrected) -> Change:
            made = Change() if name in transcript.note_tiers else marks.add_tier(transcript, name)
            return made.then(marks.set_note(transcript, row, name, text))

        self._edit(note)

    def mark(self, segment: int, status: Status | None) -> None:
        """Mark a segment as "checked" or "doubtful", or with None take its mark away."""
        if status not in ("checked", "doubtful", None):
            raise InspectorError(f'{status!r} is not a mark. Give "checked", "doubtful" or None.')
        self._edit(marks.set_status, [self._row(segment)], status)

    def mark_stretch(self, stretch: Stretch) -> None:
        """Mark a stretch from an estimate's `to_check` as heard and corrected, and its segments as checked."""
        if not isinstance(stretch, Stretch):
            raise InspectorError(f"{stretch!r} is not a stretch. Take one from an estimate's `to_check`.")
        own, _ = cut_up(self._document.transcript)
        if all(each.lot != stretch.lot for each in own):
            raise InspectorError(f"That stretch is in {stretch.path.name}, and not in {self._review.source.name}.")
        self._edit(mark_checked, stretch)

    def split(self, segment: int, before_word: int) -> None:
        """Cut a segment in two. `before_word` counts the segment's own words from 0, and begins the second part."""
        row = self._row(segment)
        spans = self._document.transcript.word_spans(row)
        word = _whole_number(before_word, "word")
        if not 0 < word < len(spans):
            raise InspectorError(
                f"Segment {row} of {self._review.source.name} has {counted(len(spans), 'word')}, counted from 0, and "
                f"cannot be split before word {word}. There must be a word on both sides."
            )
        self._edit(structure.split_segment, row, spans[word][0])

    def join(self, segment: int) -> None:
        """Join a segment with the next."""
        row = self._row(segment)
        self._edit(structure.merge_segments, row, row + 1)

    def insert(self, start: float, end: float, text: str, recording: str | None = None) -> int:
        """Add a segment at its place in time, and return its number. A file of several recordings needs one named."""
        span = _span(start, end)
        if not _text(text, "text").strip():
            raise InspectorError("A new segment needs some text.")
        number = self._recording(recording)
        row = structure.row_for(self._document.transcript, span[0], number)
        self._edit(structure.insert_segment, row, span, number, text)
        return row

    def delete(self, segment: int) -> None:
        """Delete a segment. The recogniser's words stay in `transcript.original`."""
        self._edit(structure.delete_segments, [self._row(segment)])

    def replace(self, old: str, new: str, whole_words: bool = True, tier: str | None = None) -> int:
        """Replace text in the speech, or else on one `tier` of notes, and return how many times.

        Case and marks count; NFC equals NFD.
        """
        if not _text(old, "text to replace"):
            raise InspectorError("The text to replace is empty.")
        change, count = replace_text(self._document.transcript, old, _text(new, "replacement"), whole_words, tier)
        self._edit(lambda _: change)
        return count

    def apply_turns(self, path: PathLike, encoding: str | None = None) -> list[str]:
        """Take the speakers from an RTTM file, splitting segments where the speaker changes. Returns what was done."""
        self._check_open()
        change, report = turns.apply_turns(self._document.transcript, read_turns(Path(path), encoding))
        self._edit(lambda _: change)
        return report

    def export(
        self,
        path: PathLike,
        format: str | None = None,
        *,
        overwrite: bool = False,
        level: Level = "segment",
        tier_names: Mapping[str, str] | None = None,
        audio: PathLike | None = None,
        **options: Any,
    ) -> list[str]:
        """As `export_transcript`, and the review remembers what it sent, so that edits to that file can be merged.

        An earlier export is replaced without `overwrite`, unless it has outside changes that are not merged.
        """
        self._check_open()
        chosen = ExportOptions(level, tier_names=tuple((tier_names or {}).items()), **options)
        work = Work.of(self._document, self._writer)
        work = work._replace(transcript=naming_recording(work.transcript, audio))
        sent = send(work, Path(path), find_format(format or Path(path).suffix), chosen, overwrite)
        if sent.export:
            self._writer.remember(sent.export)
            self._writer.save(compact=True)
        return sent.repairs

    def changed_exports(self) -> list[str]:
        """A sentence for each export that has been changed elsewhere, and not merged since."""
        return [each.sentence for each in changed_exports(Work.of(self._document, self._writer))]

    def merge(self, path: PathLike, author: str | None = None, *, encoding: str | None = None) -> list[Conflict]:
        """Bring in the edits of an export or of another review file, and return the conflicts that this gave.

        `author` is kept with those of the edits that name none. In a conflict the transcript stays as it is.
        """
        self._check_open()
        name = None if author is None else _text(author, "author")
        merged = merge_file(Work.of(self._document, self._writer), Path(path), name, encoding)
        self._document.edit("merge", lambda _: merged.change, keep_authors=True)
        return list(merged.conflicts)

    @property
    def conflicts(self) -> list[Conflict]:
        """The conflicts that are not settled: `start`, `end`, `kind`, `tier`, `mine`, `theirs` and their `author`."""
        return list(self._document.transcript.conflicts)

    def keep_mine(self, conflict: Conflict) -> None:
        """Settle a conflict by leaving the transcript as it is."""
        self._settle(settle.keep_mine, conflict)

    def keep_theirs(self, conflict: Conflict) -> None:
        """Settle a conflict by taking their side."""
        self._settle(settle.keep_theirs, conflict)

    def undo(self) -> bool:
        """Take back the last step since the file was opened. False if there is none."""
        self._check_open()
        return self._document.undo() is not None

    def redo(self) -> bool:
        """Make again the step that was last taken back. False if there is none."""
        self._check_open()
        return self._document.redo() is not None

    def save(self) -> None:
        """Write the corrections now. If their file was changed meanwhile they go to another; see `warnings`."""
        if self._writer.is_edited:
            self._writer.save(compact=True)

    def close(self) -> None:
        """Save, and take no more edits. `transcript` can still be read."""
        if not self._is_closed:
            self.save()
        self._is_closed = True

    def _edit(self, edit: Callable[..., Change], *arguments: object) -> None:
        self._check_open()
        self._document.edit("edit", lambda transcript: edit(transcript, *arguments))

    def _settle(self, keep: Callable[[Corrected, Conflict], Change], conflict: Conflict) -> None:
        self._check_open()
        if conflict not in self.conflicts:
            raise InspectorError(f"That is not one of the unsettled conflicts of {self._review.source.name}.")
        self._document.edit("settle", lambda transcript: keep(transcript, conflict), keep_authors=True)

    def _check_open(self) -> None:
        if self._is_closed:
            raise InspectorError(f"The review of {self._review.source.name} is closed. Open it again to change it.")

    def _row(self, segment: int) -> int:
        row = _whole_number(segment, "segment")
        count = len(self._document.transcript.segments)
        if not 0 <= row < count:
            raise InspectorError(
                f"{self._review.source.name} has no segment {row}. It has {counted(count, 'segment')}, counted from 0."
            )
        return row

    def _recording(self, name: str | None) -> int:
        names = self._document.transcript.recordings
        if name is None and len(names) < 2:
            return 0 if names else NO_ROW
        if name not in names:
            raise InspectorError(
                f"Name the recording of the new segment. {self._review.source.name} has "
                f"{listed(names) or 'one, with no name'}."
            )
        return names.index(name)


def _text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InspectorError(f"The {what} must be a string, and not {value!r}.")
    return value


def _whole_number(value: int, what: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise InspectorError(f"A {what} is given by its number, and not by {value!r}.") from None


def _span(start: float, end: float) -> tuple[int, int]:
    """Seconds as microseconds."""
    are_numbers = all(isinstance(each, Real) and math.isfinite(each) for each in (start, end))
    if not are_numbers or not 0 <= start < end <= MAX_SECONDS:
        raise InspectorError(
            f"A segment cannot run from {start!r} to {end!r}. Give seconds from 0 to {MAX_SECONDS:,}, the start first."
        )
    return round(start * SECOND), round(end * SECOND)
