"""Writing a dataset, for the command and the window alike."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import printable, sync_folder
from inspector.backend.base.new_folder import new_folder, write_file
from inspector.backend.corpus.dataset.cutting import Cutter
from inspector.backend.corpus.dataset.manifests import manifests, misread_as_csv
from inspector.backend.corpus.dataset.model import Reason
from inspector.backend.corpus.dataset.options import DatasetOptions
from inspector.backend.corpus.dataset.report import REPORT_NAME, DatasetReport, report_of
from inspector.backend.corpus.dataset.sound import already_readable
from inspector.backend.corpus.dataset.sources import Source
from inspector.backend.corpus.dataset.splitting import Splits, split
from inspector.backend.corpus.members import Member, finder_for
from inspector.backend.text.wording import counted, listed

_STEPS = 200  # of the progress, as a report for each clip would flood the window
_MOST_PROBLEMS_TOLD = 3


def write_dataset(
    sources: Sequence[Source],
    folder: Path,
    options: DatasetOptions,
    readable: Callable[[Path], Path] = already_readable,
) -> DatasetReport:
    """Write the clips and manifests into a new folder. A bad transcript or recording stops only itself.

    `readable` gives the file to read for a recording. The window passes one that can decode video.
    """
    with new_folder(folder) as draft:
        cutter = Cutter(draft, options, readable)
        warnings, errors = _cut_sources(sources, cutter, options)
        warnings += cutter.warnings
        if not cutter.clips:
            raise InspectorError(_why_empty(report_of(folder, {}, cutter.left_out, warnings, errors)))
        splits, leaks = split(cutter.clips, options)
        warnings += leaks
        if options.metadata == "csv":
            warnings += misread_as_csv(splits)
        if cutter.estimated:
            warnings.append(
                f"The start or end of {counted(cutter.estimated, 'clip')} is estimated, and may cut a word."
            )
        if any(_is_inside(folder, each) for each in {source.corpus_folder for source in sources} if each):
            warnings.append("The dataset is inside the corpus, whose table will list its manifests until it is moved.")
        report = report_of(folder, splits, cutter.left_out, warnings, errors)
        _arrange(draft, splits, options, report)
    return report


def _cut_sources(sources: Sequence[Source], cutter: Cutter, options: DatasetOptions) -> tuple[list[str], list[str]]:
    """Returns the warnings about their corrections, and the errors of those that cannot be read."""
    finder = finder_for([source.content for source in sources if isinstance(source.content, Member)])
    warnings = []
    errors = []
    speakers: set[str] = set()
    told = None

    def tell(place: int, part: float) -> None:
        nonlocal told
        step = int(_STEPS * (place + part) / len(sources))
        if step != told:
            progress.report("Cutting clips", step / _STEPS)
        told = step

    for place, source in enumerate(sources):
        tell(place, 0)
        try:
            transcript, about_corrections = source.opened(finder)
        except InspectorError as error:
            errors.append(str(error))
            continue
        warnings += about_corrections
        speakers.update(transcript.speakers)
        cutter.cut(printable(Path(source.name)), transcript, partial(tell, place))
    if strangers := [f"“{name}”" for name, _ in options.speaker_channels if name not in speakers]:
        warnings.append(f"A channel was chosen for {listed(strangers)}, but no speaker has that name.")
    return warnings, errors


def _arrange(draft: Path, splits: Splits, options: DatasetOptions, report: DatasetReport) -> None:
    """Move each clip into the folder of its split, and write the lists."""
    progress.report("Writing the manifests")
    for name, clips in splits.items():
        (draft / name).mkdir()
        for clip in clips:
            (draft / clip.file_name).rename(draft / name / clip.file_name)
    for path, content in manifests(splits, options.metadata):
        write_file(draft / path, content)
    write_file(draft / REPORT_NAME, report.as_text().encode())
    for name in splits:
        sync_folder(draft / name)


def _why_empty(report: DatasetReport) -> str:
    problems = [*report.errors, *report.warnings][:_MOST_PROBLEMS_TOLD]
    if set(report.left_out_totals) == {Reason.UNCHECKED}:
        why = ["No segment is marked as checked. Check some, or take the unchecked ones too."]
    else:
        why = [f"{line}." for line in report.left_out_lines()]
    return " ".join(["No dataset was written.", *([*why, *problems] or ["There are no segments."])])


def _is_inside(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
