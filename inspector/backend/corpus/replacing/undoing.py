"""Taking a run's own changes back, and no others."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus.members import open_quietly
from inspector.backend.corpus.replacing.applying import Report, State, Step, place_in, saved
from inspector.backend.corpus.replacing.runs import Record, Run
from inspector.backend.corrections.entries import Change
from inspector.backend.corrections.merge.three_way import Merger, merge_passages
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.review import OpenReview
from inspector.backend.storage.review_file.original_columns import original_digest
from inspector.backend.storage.store import Finder, Store
from inspector.backend.text.wording import counted, shortened


def undo_sentence(run: Run, report: Report) -> str:
    return f"Took back {run.title} in {counted(len(report.files), 'file')}."


def undoing_step(run: Run, state: State) -> Step | None:
    """The change that takes a run back in one transcript, or None if the run changed another reading of its source.

    Where there have been edits since, the text from before the run is merged in, as a colleague's would be.
    """
    record = run.read(state.source)
    if record.original_digest != original_digest(state.transcript.source):
        return None
    name = run.names[state.source]
    after = record.corrections_after()
    if state.corrections.slots == after.slots:
        change = Change({slot: record.before.get(slot) for slot in record.changed})
        return Step(change, Report(record.count, [name]))

    merger = Merger(state.transcript)
    base, mine, theirs = (merger.passages(each) for each in (after, state.corrections, record.corrections_before()))
    change, conflicts = merge_passages(state.transcript, base, mine, theirs)
    change = state.corrections.without_unchanged(change)
    is_timed = state.transcript.is_timed
    left = [
        f"{place_in(name, each.start if is_timed else None)}: edited since, so left as “{shortened(each.mine, 80)}”. "
        f"Taken back, it would be “{shortened(each.theirs, 80)}”."
        for each in conflicts
    ]
    return Step(change, Report(files=[name] if change else [], left=left))


def undo_in_files(run: Run, store: Store, sources: Iterable[Path], undone: Iterable[Path] = ()) -> Report:
    """Take a run back in transcripts that no window of this process has open.

    One that cannot be read or written keeps its record, so that undoing can be tried again. `undone` are those
    in which a window has already taken it back.
    """
    for source in undone:
        run.forget(source)
    sources = list(sources)
    report = Report()
    finder = store.finder()
    for place, source in enumerate(sources):
        progress.report("Undoing the replacement", place / len(sources))
        try:
            report.add(_undo_in_file(run, source, store, finder))
            run.forget(source)
        except InspectorError as error:
            report.failures.append(f"{run.names[source]}: {error}")
    return report


def _undo_in_file(run: Run, source: Path, store: Store, finder: Finder) -> Report:
    name = run.names[source]
    has_its_reading = False
    for review in _copies(source, run.read(source), store, finder):
        step = undoing_step(run, State.of(review)._replace(source=source))
        if step and (step.change or step.report.left):
            return saved(review, step, name)
        has_its_reading = has_its_reading or step is not None
    if has_its_reading:  # the run never reached it, or has been taken back by hand
        return Report()
    return Report(left=[f"{name}: the corrections that the replacement changed are no longer there."])


def _copies(source: Path, record: Record, store: Store, finder: Finder) -> Iterator[OpenReview]:
    """The corrections that the source opens with, and then the file that the run wrote, which may be another."""
    has_review = os.path.exists(record.review)  # noqa: PTH110 (Path.exists can raise)
    try:
        if os.path.exists(source):  # noqa: PTH110
            yield open_quietly(OpenRequest(source, store=store), finder)
    except InspectorError:
        if not has_review:
            raise
    if has_review:
        yield open_quietly(OpenRequest(Path(record.review), store=store), finder)
