"""Making training data of the open transcript or the open corpus."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.folders import home_folder
from inspector.backend.base.new_folder import remove_abandoned
from inspector.backend.corpus.dataset.options import DatasetOptions
from inspector.backend.corpus.dataset.report import REPORT_NAME, DatasetReport
from inspector.backend.corpus.dataset.sources import Opened, Source, sources_of
from inspector.backend.corpus.members import Corpus
from inspector.backend.text.wording import counted
from inspector.media.decoding import readable_path
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.corpus.state import CorpusState
from inspector.viewmodels.review.save_status import SaveStatus
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput

_KEY = "dataset"
_OWN_WORKER = 1  # it may take minutes, and nothing else is to wait for it


class DatasetExporter(QObject):
    """Writes a dataset in the background, and says what went into it."""

    def __init__(
        self,
        review: ReviewState,
        sound: RecordingState,
        corpus: CorpusState,
        text_input: TextInput,
        save_status: SaveStatus,
        jobs: Jobs,
        notices: Notices,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._sound = sound
        self._corpus = corpus
        self._text_input = text_input
        self._save_status = save_status
        self._jobs = jobs
        self._notices = notices
        self._writing: Path | None = None
        self.options = DatasetOptions()  # as last chosen
        jobs.changed.connect(self._clean_up_if_cancelled)

    def scopes(self) -> dict[bool, str]:
        """What a dataset can be made of, by whether that is the whole corpus. What is in view comes first."""
        scopes = {}
        if self._review.file:
            transcript = self._review.transcript
            text = self.tr("This transcript: {:,} of {} checked")
            scopes[False] = text.format(transcript.count("checked"), counted(len(transcript.segments), "segment"))
        if corpus := self._corpus.table.corpus:
            scopes[True] = self.tr("The whole corpus: {}").format(counted(len(corpus.members), "recording"))
        return dict(sorted(scopes.items(), reverse=self._corpus.active))

    def channels(self, whole_corpus: bool) -> dict[int | None, str]:
        """The channels to choose from, counted from 1, with their names. None mixes them."""
        if whole_corpus:
            return {None: self.tr("All channels"), 1: self.tr("Left"), 2: self.tr("Right")}
        count = self._sound.recording.info.channels if self._sound.recording else 1
        names: dict[int | None, str] = {None: self._sound.channel_name(None)}
        if count > 1:
            names.update({number + 1: self._sound.channel_name(number) for number in range(count)})
        return names

    def speakers(self) -> tuple[str, ...]:
        """Those of the open transcript."""
        return self._review.transcript.speakers if self._review.file else ()

    def suggested_folder(self, whole_corpus: bool) -> Path:
        """Beside the corpus, so that its clips are not taken for recordings of it."""
        corpus = self._corpus.table.corpus
        file = self._review.file
        if corpus and (whole_corpus or self._corpus.open_row is not None):
            parent = corpus.folder.absolute().parent
        else:
            parent = file.request.path.parent if file and not file.is_demo else home_folder()
        return parent / "training-data"

    def write(self, folder: Path, whole_corpus: bool, options: DatasetOptions) -> None:
        """Start writing into a new folder. It can be cancelled like any long work."""
        from inspector.backend.corpus.dataset.build import write_dataset

        self.options = options
        self._text_input.finish()
        self._save_status.flush()
        self._notices.dismiss("error", "done")
        self._jobs.cancel(_KEY)
        corpus = self._corpus.table.corpus if whole_corpus else None
        if corpus:
            work = partial(_write_corpus, corpus, folder, options)
        elif source := self._open_source():
            work = partial(write_dataset, [source], folder, options, readable_path)
        else:
            return
        self._jobs.submit(
            Queue.BATCH,
            _KEY,
            work,
            done=self._written,
            failed=self._failed,
            activity=self.tr("Cutting clips"),
            worker_number=_OWN_WORKER,
        )
        self._writing = folder

    def _open_source(self) -> Source | None:
        """The transcript as it is on the screen, with the recording that is played for it."""
        file = self._review.file
        if not file:
            return None
        transcript = self._review.transcript
        transcript = replace(transcript, audio=self._sound.path or transcript.audio)
        return Source(file.request.path.name, Opened(transcript, file.review.warnings()))

    def _written(self, report: DatasetReport) -> None:
        self._writing = None
        problems = [*report.errors, *report.warnings]
        told = [self.tr("Wrote {}").format(report.headline)]
        if report.left_out:
            told.append(self.tr("Left out: {}.").format(counted(len(report.left_out), "segment")))
        if problems:
            told.append(problems[0] if len(problems) == 1 else self.tr("There are {} warnings.").format(len(problems)))
        details = [*report.split_lines(), *problems, *report.left_out_lines()]
        if report.left_out:
            details.append(self.tr("Those segments are listed in {}.").format(report.folder / REPORT_NAME))
        lines = (" ".join(told), *details)
        self._notices.post("done", Notice("warning" if problems else "info", lines, more=self.tr("Details…")))

    def _failed(self, error: InspectorError) -> None:
        self._remove_draft()
        self._jobs.failed.emit(error)

    def _clean_up_if_cancelled(self) -> None:
        if self._writing and not self._jobs.is_pending(_KEY):
            self._remove_draft()

    def _remove_draft(self) -> None:
        """A worker that was stopped leaves its clips. This job waits its turn, so that one has ended by then."""
        folder = self._writing
        self._writing = None
        if folder:
            work = partial(remove_abandoned, folder)
            self._jobs.submit(Queue.BATCH, f"{_KEY} {folder}", work, done=lambda _: None, worker_number=_OWN_WORKER)


def _write_corpus(corpus: Corpus, folder: Path, options: DatasetOptions) -> DatasetReport:
    """In the worker, since finding the sources looks at the disk."""
    from inspector.backend.corpus.dataset.build import write_dataset

    return write_dataset(list(sources_of(corpus)), folder, options, readable_path)
