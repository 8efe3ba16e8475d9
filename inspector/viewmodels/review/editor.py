"""The commands that correct the open transcript. Each works on the selection, and is one step to undo."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QObject, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus.settings.reading import composed
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import Edit, Outcome
from inspector.backend.corrections.edits import marks, structure
from inspector.backend.corrections.edits.boundaries import Side, move_edge
from inspector.backend.corrections.edits.revert import revert
from inspector.backend.corrections.entries import Status
from inspector.backend.transcript.selection import SEGMENTS, WORDS, Selection, tier_of
from inspector.backend.transcript.tiers import SECOND, Splice
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.review.state import ReviewState

NUDGE = SECOND // 100
Choose = Callable[[], Selection | None]


class Editor(QObject):
    refused = Signal(str)  # why a command did nothing
    stepped = Signal()  # undo or redo

    def __init__(self, review: ReviewState, player: Player) -> None:
        super().__init__(review)
        self._review = review
        self._player = player
        self.corpus_speakers: tuple[str, ...] = ()
        self._just_doubted = range(0)  # the segments that were marked as doubtful, until they are left
        review.selection_changed.connect(self._follow_selection)

    def apply(
        self,
        name: str,
        edit: Edit,
        choose: Choose | None = None,
        run: Hashable = None,
        replaces_previous: bool = True,
        *,
        keep_authors: bool = False,
    ) -> Outcome | None:
        try:
            outcome = self._review.document.edit(name, edit, run, replaces_previous, keep_authors=keep_authors)
        except InspectorError as error:
            self.refused.emit(str(error))
            return None
        if outcome:
            self._review.take(outcome, choose)
        return outcome

    def undo(self) -> None:
        self._step(self._review.document.undo)

    def redo(self) -> None:
        self._step(self._review.document.redo)

    def step_names(self) -> tuple[str | None, str | None]:
        """Of what Undo and Redo would do."""
        done, undone = (self._review.document.done, self._review.document.undone) if self._review.file else ([], [])
        return done[-1].name if done else None, undone[-1].name if undone else None

    # Text

    def split(self) -> None:
        """Before the selected word."""
        if (words := self._review.related(WORDS)) and (rows := self._rows):
            self.split_at(rows[0], self._review.transcript.span_of_word(words[0])[0])

    def split_at(self, row: int, position: int, choose: Choose | None = None) -> bool:
        """Unless something else is chosen, the second part is then selected."""
        edit = partial(structure.split_segment, row=row, position=position)
        return bool(self.apply(self.tr("split"), edit, choose or (lambda: Selection.of(SEGMENTS, row + 1))))

    def merge(self) -> None:
        """The selected words or segments or, where there is only one, with the next."""
        selection = self._review.selection
        if selection and selection.tier == WORDS and not self._ends_segment(selection):
            words = range(selection.first, max(selection.last, selection.first + 1) + 1)
            edit = partial(structure.merge_words, words=words)
            self.apply(self.tr("merge"), edit, lambda: Selection.of(WORDS, words.start))
        elif rows := self._rows:
            self.merge_rows(rows[0], max(rows[-1], rows[0] + 1))

    def _ends_segment(self, words: Selection) -> bool:
        """Or runs on into the next, so that only the segments can be merged."""
        return self._review.transcript.words_of(self._rows[0]).stop <= max(words.last, words.first + 1)

    def merge_rows(self, first: int, last: int) -> bool:
        edit = partial(structure.merge_segments, first=first, last=last)
        return bool(self.apply(self.tr("merge"), edit, lambda: Selection.of(SEGMENTS, first)))

    def delete(self) -> None:
        selection = self._review.selection
        if selection and selection.tier == SEGMENTS:
            self.apply(self.tr("delete"), partial(structure.delete_segments, rows=selection.rows), self._at(selection))
        elif selection and selection.tier == WORDS:
            self.apply(self.tr("delete"), partial(structure.delete_words, words=selection.rows), self._at(selection))
        else:
            self.refused.emit(self.tr("Select words or segments to delete them."))

    def revert(self) -> None:
        selection = self._review.selection
        if selection and not self.apply(self.tr("revert"), partial(revert, selection=selection)):
            self.refused.emit(self.tr("This is as the recogniser wrote it."))

    # Times

    def move_edge(self, item: Selection, side: Side, time: int, run: Hashable) -> None:
        edit = partial(move_edge, item=item, side=side, time=round(time, -3))
        self.apply(self.tr("moving a boundary"), edit, lambda: item, run)

    def nudge(self, side: Side, steps: int | None) -> None:
        """With no number of steps, to the cursor."""
        item = self._review.selection
        if not item or item.tier not in (SEGMENTS, WORDS):
            self.refused.emit(self.tr("Select a word or segment to move its boundary."))
            return
        tier = tier_of(self._review.transcript, item.tier)
        edge = int(tier.start[item.first] if side == "start" else tier.end[item.last])
        time = round(self._review.cursor, -3) if steps is None else edge + steps * NUDGE
        edit = partial(move_edge, item=item, side=side, time=time)
        self.apply(self.tr("moving a boundary"), edit, lambda: item, (item, side), replaces_previous=False)

    # Marks, speakers and tiers

    def toggle(self, status: Status) -> None:
        if rows := self._rows:
            new = None if self._review.transcript.status(rows[0]) == status else status
            self.apply(self.tr("marking"), partial(marks.set_status, rows=rows, status=new))
            self._just_doubted = rows if new == "doubtful" else range(0)

    def check(self) -> None:
        """A doubt that was only just marked stays, as the user means to go on. A later visit settles it."""
        rows = self._rows
        if rows and not (self._just_doubted and self._review.transcript.status(rows[0]) == "doubtful"):
            self.apply(self.tr("checking"), partial(marks.set_status, rows=rows, status="checked"))

    def check_and_go_on(self) -> None:
        """With nothing selected, it starts at the first segment that has no mark."""
        self.check()
        self.play_next_with(None)

    def _follow_selection(self) -> None:
        if self._just_doubted and self._just_doubted != self._rows:
            self._just_doubted = range(0)

    def play_next_with(self, status: Status | None) -> None:
        """Select and play the next segment that has this mark, or none."""
        review = self._review
        rows = self._rows
        self._just_doubted = range(0)
        if (row := marks.next_with(review.transcript, status, rows[-1] if rows else -1)) is None:
            all_marked = self.tr("Every segment has been checked or marked.")
            self.refused.emit(self.tr("No segment is marked as {}.").format(status) if status else all_marked)
            return
        review.jump_to(Selection.of(SEGMENTS, row))
        if review.span:
            self._player.play_span(*review.span)

    @property
    def speaker(self) -> str | None:
        return self._review.transcript.speaker(rows[0]) if (rows := self._rows) else None

    @property
    def speakers(self) -> list[str]:
        """The names to choose from: the transcript's, and then the others of its corpus."""
        own = self._review.transcript.speakers
        known = set(map(composed, own))
        return [*own, *(name for name in self.corpus_speakers if name not in known)]

    def set_speaker(self, name: str | None) -> None:
        self.apply(self.tr("setting the speaker"), partial(marks.set_speaker, rows=self._rows, name=name))

    def rename_speaker(self, name: str) -> None:
        self.apply(self.tr("renaming the speaker"), partial(marks.rename_speaker, old=self.speaker, new=name))

    def add_tier(self, name: str) -> None:
        self.apply(self.tr("adding a tier"), partial(marks.add_tier, name=name))

    def rename_tier(self, old: str, new: str) -> None:
        self.apply(self.tr("renaming a tier"), partial(marks.rename_tier, old=old, new=new))

    def remove_tier(self, name: str) -> None:
        self.apply(self.tr("removing a tier"), partial(marks.remove_tier, name=name))

    @property
    def _rows(self) -> range:
        return self._review.related(SEGMENTS)

    def _at(self, selection: Selection) -> Choose:
        """What comes to stand where a selection was deleted."""

        def choose() -> Selection | None:
            size = len(tier_of(self._review.transcript, selection.tier))
            return Selection.of(selection.tier, min(selection.first, size - 1)) if size else None

        return choose

    def _step(self, step: Callable[[], Outcome | None]) -> None:
        """What is undone comes into sight, so that nothing changes unseen."""
        review = self._review
        before = review.transcript
        if not (outcome := step()):
            return
        rows = _changed_rows(before, review.transcript, outcome.splice)
        review.take(outcome)
        if outcome.change.slots and not (self._rows and self._rows[0] in rows):
            review.follow(_near(review.transcript, rows.start))
        if review.span:
            review.viewport.reveal(*review.span)
        self.stepped.emit()


def _changed_rows(before: Corrected, after: Corrected, splice: Splice) -> range:
    """A splice's rows from the first that differs. All that was typed into one gap is spliced together."""
    rows = splice.new_segments
    for old, new in zip(splice.old_segments, rows, strict=False):
        if before.stored_entry(old) != after.stored_entry(new):
            return range(new, rows.stop)
    return range(rows.start + min(len(splice.old_segments), len(rows)), rows.stop)


def _near(transcript: Corrected, row: int) -> Selection | None:
    return Selection.of(SEGMENTS, min(row, len(transcript.segments) - 1)) if len(transcript.segments) else None
