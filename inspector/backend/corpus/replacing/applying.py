"""Making the changes that the user has chosen, one transcript after another."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus.members import open_quietly
from inspector.backend.corpus.replacing.proposals import Proposal
from inspector.backend.corpus.replacing.runs import Record, Run, begin_run
from inspector.backend.corrections.authors import signed
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.replace import substituted
from inspector.backend.corrections.entries import Change, Corrections
from inspector.backend.storage.catalogue import absolute
from inspector.backend.storage.review import OpenReview
from inspector.backend.storage.review_file.original_columns import original_digest
from inspector.backend.storage.store import Store
from inspector.backend.text.wording import clock, counted


@dataclass
class Report:
    """What came of a run, or of undoing one."""

    changes: int = 0
    files: list[str] = field(default_factory=list)  # the names of those that were changed
    left: list[str] = field(default_factory=list)  # a sentence for each place that was edited meanwhile
    failures: list[str] = field(default_factory=list)  # and for each file that could not be read or written
    warnings: list[str] = field(default_factory=list)

    def add(self, other: "Report") -> None:
        self.changes += other.changes
        self.files += other.files
        self.left += other.left
        self.failures += other.failures
        self.warnings += other.warnings

    def sentence(self) -> str:
        return f"Made {counted(self.changes, 'change')} in {counted(len(self.files), 'file')}."


class State(NamedTuple):
    """An open review at one moment, in a form that a window can send to a worker."""

    source: Path
    review: Path
    transcript: Corrected
    corrections: Corrections
    author: str | None

    @classmethod
    def of(cls, review: OpenReview) -> Self:
        document = review.document
        place = absolute(review.saved.path)
        return cls(absolute(review.source), place, document.transcript, document.corrections.copy(), document.author)


class Step(NamedTuple):
    """The change to one transcript, with what to tell of it once it is made."""

    change: Change
    report: Report


def begin(store: Store, title: str, proposals: Iterable[Proposal]) -> Run:
    """The run that is going to make these changes."""
    return begin_run(store, title, {each.target.source: each.target.name for each in proposals})


def recorded_step(run: Run, state: State, proposals: Sequence[Proposal]) -> Step:
    """The change for the proposals of one transcript. It is in the run's record before anybody can make it."""
    name = run.names[state.source]
    transcript = state.transcript
    found = [each.substitution(transcript) for each in proposals]
    change, count = substituted(transcript, filter(None, found))
    change = state.corrections.without_unchanged(signed(change, transcript, state.author))
    left = [
        f"{place_in(name, each.seconds and each.seconds[0])}: “{each.old}” is left, as its segment has been edited."
        for each, substitution in zip(proposals, found, strict=True)
        if not substitution
    ]
    if not change:
        run.forget(state.source)  # a window may have asked before, and then not made the change
        return Step(change, Report(left=left))
    digest = original_digest(transcript.source)
    run.write(state.source, Record(str(state.review), digest, state.corrections.slots, change.slots, count))
    return Step(change, Report(count, [name], left))


def apply_proposals(run: Run, proposals: Iterable[Proposal], author: str | None = None) -> Report:
    """Change and save transcripts that no window of this process has open. One that fails stops only itself."""
    by_source: dict[Path, list[Proposal]] = {}
    for each in proposals:
        by_source.setdefault(each.target.source, []).append(each)
    report = Report()
    finder = None
    for place, own in enumerate(by_source.values()):
        progress.report("Replacing", place / len(by_source))
        target = own[0].target
        finder = finder or target.request.store.finder()
        try:
            review = open_quietly(replace(target.request, author=author), finder)
            state = State.of(review)._replace(source=target.source)
            report.add(saved(review, recorded_step(run, state, own), target.name))
        except InspectorError as error:
            report.failures.append(f"{target.name}: {error}")
    return report


def saved(review: OpenReview, step: Step, name: str) -> Report:
    """Make a step and write it. Returns its report, with all that must be said of the file."""
    lines = review.warnings()
    if step.change:
        writer = review.writer()
        review.document.edit("replace", lambda _: step.change, keep_authors=True)
        writer.save(compact=True)
        if writer.state.problem:
            lines.append(f"{writer.state.problem} The corrections are in {writer.state.path}.")
    step.report.warnings += (f"{name}: {line}" for line in lines)
    return step.report


def place_in(name: str, seconds: float | None) -> str:
    return name if seconds is None else f"{name} at {clock(seconds, 1)}"
