"""The transcript that is being corrected, with undo and redo."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import NamedTuple

from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.authors import signed
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Change, Corrections
from inspector.backend.corrections.new_times import NewTimes, take_times
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.model_scores import ModelScores
from inspector.backend.transcript.tiers import Splice

Edit = Callable[[Corrected], Change]


class UndoStep(NamedTuple):
    """An edit's name for the menu, and the change that takes it back."""

    name: str
    reverse: Change


class Outcome(NamedTuple):
    """What an edit, undo or redo did: the change to save, and the rows to draw again."""

    change: Change
    splice: Splice


def corrected(original: Transcript, corrections: Corrections) -> Corrected:
    """The recogniser's transcript with all these corrections worked in."""
    return applied(Corrected.untouched(original), corrections.as_change())[0]


class Document:
    """A transcript, its corrections and the steps to undo, which every edit keeps in agreement.

    The transcript that it is given has the corrections in it already. `author` goes on the entries that edits change.
    With None, they lose the author that they had.
    """

    def __init__(self, transcript: Corrected, corrections: Corrections, author: str | None = None) -> None:
        self.transcript = transcript
        self.corrections = corrections.copy()
        self.author = author
        self.on_change: Callable[[Change], object] | None = None  # whoever saves the corrections
        self.undone: list[UndoStep] = []
        self.done: list[UndoStep] = []
        self._run: Hashable = None
        self._before_run = self.transcript

    def edit(
        self, name: str, edit: Edit, run: Hashable = None, replaces_previous: bool = True, *, keep_authors: bool = False
    ) -> Outcome | None:
        """Make an edit, as a step that can be undone. Returns None if it changes nothing.

        Edits of one `run`, such as a drag, are one step. With `replaces_previous`, each takes the place of the last, so
        a word that is half deleted and typed again gets its times and tokens back.

        `keep_authors` is for an edit that brings in other people's corrections, and names their authors itself.
        """
        continues = run is not None and run == self._run
        before = self._before_run if continues else self.transcript
        undo_run = self.done[-1].reverse if continues else Change()
        starts_over = continues and replaces_previous
        change = edit(before if starts_over else self.transcript)
        if not keep_authors:
            change = signed(change, before, self.author)
        if starts_over:
            change = undo_run.then(change)
        change = self.corrections.without_unchanged(change)
        if not change:
            return None

        if continues:
            name = self.done.pop().name
        outcome, reverse = self._apply(change)
        self._run = run
        self._before_run = before
        self.undone = []
        reverse = self.corrections.without_unchanged(reverse.then(undo_run))
        if reverse:
            self.done.append(UndoStep(name, reverse))
        if not reverse or run is None:
            self.end_run()
        return outcome

    def amend(self, times: NewTimes) -> Outcome | None:
        """Give a retyped segment better word times, as if it had had them since it was typed.

        This is no step of its own: undoing the typing takes the times back too, and undoing any later step keeps them.
        A segment that has been changed since is left alone.
        """
        if not (change := take_times(self.transcript, [times])):
            return None
        for steps in (self.done, self.undone):
            for at, step in enumerate(steps):
                if entries := step.reverse.slots.get(times.slot):
                    slots = step.reverse.slots | {times.slot: tuple(map(times.put_into, entries))}
                    steps[at] = step._replace(reverse=replace(step.reverse, slots=slots))
        self._before_run = applied(self._before_run, take_times(self._before_run, [times]))[0]
        return self._apply(change)[0]

    def add_scores(self, scores: tuple[ModelScores, ...]) -> Outcome | None:
        """Keep a local model's scores. This is no step to undo, and it leaves redo and a run of typing as they are."""
        change = self.corrections.without_unchanged(Change(model_scores=scores))
        return self._apply(change)[0] if change else None

    def end_run(self) -> None:
        """Make the next edit a step of its own, whatever its run."""
        self._run = None
        self._before_run = self.transcript

    def undo(self) -> Outcome | None:
        """Take back the last step, if there is one."""
        return self._step(self.done, self.undone)

    def redo(self) -> Outcome | None:
        """Make the last step that was undone again, if there is one."""
        return self._step(self.undone, self.done)

    def withdraw(self) -> Outcome | None:
        """Undo a step that came to nothing, such as a new segment in which nothing was typed."""
        return self._step(self.done, [])

    def _step(self, source: list[UndoStep], target: list[UndoStep]) -> Outcome | None:
        if not source:
            return None
        step = source.pop()
        outcome, reverse = self._apply(step.reverse)
        target.append(UndoStep(step.name, reverse))
        self.end_run()
        return outcome

    def _apply(self, change: Change) -> tuple[Outcome, Change]:
        self.transcript, splice = applied(self.transcript, change)
        reverse = self.corrections.update(change)
        if self.on_change:
            self.on_change(change)
        return Outcome(change, splice), reverse
