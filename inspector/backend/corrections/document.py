"""The transcript that is being corrected, with undo and redo."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Change, Corrections
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import Splice

Edit = Callable[[Corrected], Change]


class UndoStep(NamedTuple):
    name: str
    reverse: Change


class Outcome(NamedTuple):
    change: Change
    splice: Splice


def corrected(original: Transcript, corrections: Corrections) -> Corrected:
    return applied(Corrected.untouched(original), corrections.as_change())[0]


class Document:
    def __init__(self, transcript: Corrected, corrections: Corrections, author: str | None = None) -> None:
        """The transcript has these corrections in it already."""
        self.transcript = transcript
        self.corrections = corrections.copy()
        self.author = author
        self.undone: list[UndoStep] = []
        self.done: list[UndoStep] = []
        self._run: Hashable = None
        self._base = self.transcript  # as it was before the run

    def edit(self, name: str, edit: Edit, run: Hashable = None, replaces_previous: bool = True) -> Outcome | None:
        """None if nothing changes. Edits of one `run`, such as a drag, are one step to undo.

        With `replaces_previous`, each takes the place of the last, so a word that is half deleted and typed again gets
        its times and tokens back.
        """
        continues = run is not None and run == self._run
        earlier = self.done[-1].reverse if continues else Change()
        change = earlier.then(edit(self._base)) if continues and replaces_previous else edit(self.transcript)
        if not (change := self.corrections.without_unchanged(change)):
            return None
        if continues:
            name = self.done.pop().name
        else:
            self._base = self.transcript
        outcome, reverse = self._apply(change)
        self._run = run
        self.undone = []
        if reverse := self.corrections.without_unchanged(reverse.then(earlier)):
            self.done.append(UndoStep(name, reverse))
        if not reverse or run is None:
            self.end_run()
        return outcome

    def end_run(self) -> None:
        self._run = None
        self._base = self.transcript

    def undo(self) -> Outcome | None:
        return self._step(self.done, self.undone)

    def redo(self) -> Outcome | None:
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
        return Outcome(change, splice), self.corrections.update(change)
