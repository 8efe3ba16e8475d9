"""The recording that goes with the open transcript."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inspector.backend.audio import clips
from inspector.backend.audio.samples import AudioSource, Recording
from inspector.backend.audio.wrong_recording import cut_off, mismatch
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.faults import UnexpectedError
from inspector.backend.export import to_praat
from inspector.backend.tasks import open_recording
from inspector.backend.tasks.open_recording import Located
from inspector.media.decoding import decoded
from inspector.viewmodels.audio.pictures import PitchPicture, SpectrogramPicture, WaveformPicture
from inspector.viewmodels.audio.recording_choices import RecordingChoices
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Level, Notice, Notices
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.viewport import AT_FIRST

_KEY = "recording"  # of the job that opens it, and of the notice about it
_LINK_KEY = "recording link"  # of the notice that the transcript had, or keeps, another recording


class RecordingState(QObject):
    """Finds and opens the transcript's recording, and holds its channel and its pictures.

    The review file names whichever recording is in use, so one is never put in another's place unasked.
    """

    changed = Signal()
    channel_changed = Signal()
    file_wanted = Signal()  # the user is to be asked for a recording

    def __init__(self, review: ReviewState, jobs: Jobs, notices: Notices, preferences: Preferences) -> None:
        super().__init__(review)
        self._jobs = jobs
        self._notices = notices
        self._review = review
        self._choices = RecordingChoices(preferences)
        self.path: Path | None = None  # the user's own file
        self.recording: Recording | None = None
        self.channel: int | None = None  # None is all of them
        self.waveform = WaveformPicture(review, jobs, preferences)
        self.spectrogram = SpectrogramPicture(review, jobs, preferences)
        self.pitch = PitchPicture(self.spectrogram, review, jobs, preferences)
        self._pictures = self.waveform, self.spectrogram, self.pitch
        self._source: AudioSource | None = None  # shared by the pictures, which take turns on one thread
        self._subject: tuple[Path, str | None] | None = None  # the transcript, and which of its recordings
        self._shown: int | None = None  # the number of that recording, or None while another file is put in place
        self._waiting: Path | None = None  # for the next transcript
        self._came_first = False  # it was waiting before that transcript was asked for, so may be meant for another
        self._passed_over: Path | None = None  # such a one, while the transcript's own is looked for
        for picture in self._pictures:
            picture.failed.connect(self.report)
        review.about_to_open.connect(self._on_leaving)
        review.opened.connect(self._on_opened)
        review.lanes_changed.connect(self._on_lanes)

    @property
    def readable(self) -> Path | None:
        """The user's file, or its decoded copy in the cache."""
        return self.recording.path if self.recording else None

    @property
    def duration_us(self) -> int | None:
        """Where it ends on the transcript's clock."""
        return self.recording.end_us if self.recording else None

    @property
    def can_clip(self) -> bool:
        span = self._review.span
        return bool(self.recording and self._review.lanes.timed and span and span[1] > span[0])

    @property
    def folder(self) -> Path:
        """Where to look for a recording."""
        return (self.path or self._review.transcript.path).parent

    def attach(self, path: Path) -> None:
        """Use this recording for the transcript that is open or being opened."""
        if self._review.file and not self._jobs.is_pending("open"):
            self._locate(path)
            return
        self._waiting = path
        self._came_first = False
        if not self._jobs.is_pending("open"):
            text = self.tr("{} is a recording. Now open its transcript, and you will have the two together.")
            self._notices.post(_KEY, Notice("info", (text.format(path.name),)))

    def expect_transcript(self) -> None:
        """Note that a transcript has been asked for. Only a recording that comes after this is given with it."""
        self._came_first = self._waiting is not None

    def choose_channel(self, channel: int | None) -> None:
        self.channel = channel
        self._show_pictures()
        self.channel_changed.emit()

    def channel_name(self, channel: int | None) -> str:
        if channel is None:
            return self.tr("All channels")
        if self.recording and self.recording.info.channels == 2:
            return (self.tr("Left"), self.tr("Right"))[channel]
        return self.tr("Channel {}").format(channel + 1)

    def report(self, error: InspectorError) -> None:
        """Say why the recording cannot be read, and offer to choose another."""
        if isinstance(error, UnexpectedError):
            self._jobs.failed.emit(error)
        else:
            self._offer("warning", str(error))

    def suggested_clip(self) -> Path:
        assert self.path, "only asked for while there is a recording"
        return clips.suggested_path(self.path, *self._review.span or (0, 0))

    def save_clip(self, path: Path) -> None:
        """Write the selected stretch as a WAV file, in the background."""
        if self.recording and self.path and self._subject and (span := self._review.span):
            self._choices.remember(*self._subject, self.path)  # it may no longer be the only one in its folder
            told = Notice("info", (self.tr("The selection was saved as {}.").format(path),), page="review")
            sources = [self.path, self._review.transcript.path]
            self._jobs.submit(
                Queue.WRITES,
                "clip",
                partial(clips.save_clip, self.recording, *span, self.channel, path, sources),
                done=lambda _: self._notices.post("done", told),
                activity=self.tr("Saving {}").format(path.name),
            )

    def open_in_praat(self) -> None:
        """Show the selected stretch and its text in Praat's editor."""
        review = self._review
        if self.recording and review.span:
            work = partial(
                to_praat.open_in_praat, review.transcript, review.lanes, self.recording, review.span, self.channel
            )
            self._jobs.submit(Queue.LISTING, "praat", work, done=lambda _: None, activity=self.tr("Starting Praat"))

    def _on_lanes(self) -> None:
        """Fires on every edit. Only another recording of the same file matters here."""
        if self._shown not in (None, self._review.lanes.recording):
            self._follow()
            if self._review.file and not self.recording:
                self._locate(None)

    def _on_leaving(self) -> None:
        self._shown = None

    def _on_opened(self) -> None:
        self._follow()
        if not self._review.file:
            return
        given = self._waiting
        self._waiting = None
        self._passed_over = None
        linked = self._linked()
        if given and linked and self._came_first and not _same_place(given, linked):
            self._passed_over = given
            given = None
        if given or not self.recording:
            self._locate(given)
        else:
            self._tell_of_passing_over(self.path)

    def _tell_of_passing_over(self, used: Path | None) -> None:
        """Only once the search is over, since a recording that was renamed with its transcript is found again."""
        passed_over = self._passed_over
        self._passed_over = None
        if passed_over and used and not _same_place(passed_over, used):
            text = self.tr("This transcript has the recording {}, so {} is not used.")
            self._offer_link(text.format(*_told_apart(used, passed_over)), self.tr("Use it instead"), passed_over)

    def _linked(self) -> Path | None:
        """The recording that the transcript has already: by its review file, or else by the user's earlier choice."""
        assert self._subject, "only while a file is open"
        return self._review.transcript.audio or self._choices.chosen(*self._subject)

    def _follow(self) -> None:
        """Let go of the recording, unless it belongs to what the timeline now shows."""
        review = self._review
        before = self._subject
        self._subject = None
        self._shown = review.lanes.recording
        if review.file:
            names = review.transcript.recordings
            name = names[self._shown] if 0 <= self._shown < len(names) else None
            self._subject = review.transcript.path, name
        if self._subject != before or not self.recording:
            self._jobs.cancel(_KEY)
            self._notices.dismiss(_KEY, _LINK_KEY)
            self._use(None, None)
        else:  # read again, as with another tokenizer
            review.set_audio_length(self.recording.end_us)
            self._show_pictures()

    def _locate(self, attached: Path | None) -> None:
        assert self._subject, "only while a file is open"
        chosen = self._choices.chosen(*self._subject)
        work = partial(open_recording.locate, self._review.transcript, self._subject[1], chosen, attached)
        done = partial(self._located, bool(attached))
        self._jobs.submit(Queue.PICTURES, _KEY, work, done=done, failed=self.report)

    def _located(self, attached: bool, found: Located | None) -> None:
        self._tell_of_passing_over(found.path if found else self._linked())
        if not found:
            self._ask()
        elif found.recording:
            self._opened(attached, found.path, found.recording)
        else:
            self._jobs.submit(
                Queue.DECODING,
                _KEY,
                decoded,
                found.path,
                found.origin_us,
                done=partial(self._opened, attached, found.path),
                failed=self.report,
                activity=self.tr("Decoding the sound of {}").format(found.path.name),
            )

    def _opened(self, attached: bool, path: Path, recording: Recording) -> None:
        assert self._subject, "closing the file cancels the job"
        if attached:
            self._tell_of_replacing(path)
            self._choices.remember(*self._subject, path)
        self._notices.dismiss(_KEY)
        self._use(path, recording)
        transcript = self._review.transcript
        stated = transcript.duration_us if len(transcript.recordings) <= 1 else None
        if warning := cut_off(path.name, recording.info.missing_us):
            self._offer("warning", warning)
        elif evidence := mismatch(self._review.lanes, stated, recording.end_us):
            self._offer("warning", self.tr("{} may be the wrong recording: {}.").format(path.name, evidence))

    def _tell_of_replacing(self, path: Path) -> None:
        """It may have been dropped for the next transcript, and not for this one."""
        self._notices.dismiss(_LINK_KEY)
        is_one = len(self._review.transcript.recordings) <= 1  # or the link may be to another of them
        former = self.path or (self._linked() if is_one else None)
        if former and not _same_place(former, path):
            text = self.tr("This transcript now has the recording {}, in place of {}.")
            self._offer_link(text.format(*_told_apart(path, former)), self.tr("Change it back"), former)

    def _offer_link(self, text: str, title: str, path: Path) -> None:
        offer = title, partial(self.attach, path)
        self._notices.post(_LINK_KEY, Notice("info", (text,), (offer,), "review"))

    def _ask(self) -> None:
        assert self._subject, "closing the file cancels the job"
        if lost := self._linked():
            self._offer("warning", self.tr("The recording {} is no longer there.").format(lost))
        elif self._review.lanes.timed and not self._choices.was_asked(self._subject[0]):
            self._choices.remember(self._subject[0], None, None)
            self._offer("info", self.tr("No recording was found for this transcript. Choose it, or drop it here."))

    def _offer(self, level: Level, text: str) -> None:
        offer = self.tr("Choose the recording…"), self.file_wanted.emit
        self._notices.post(_KEY, Notice(level, (text,), (offer,), "review"))

    def _use(self, path: Path | None, recording: Recording | None) -> None:
        if recording or self.recording:
            self.path = path
            self.recording = recording
            self.channel = None
            self._source = AudioSource(recording) if recording else None
            viewport = self._review.viewport
            saw_all = viewport.length == viewport.high - viewport.low
            self._review.set_audio_length(recording.end_us if recording else 0)
            if saw_all and viewport.length < AT_FIRST:
                viewport.show(viewport.low, viewport.low + AT_FIRST)
            self._show_pictures()
            self.changed.emit()

    def _show_pictures(self) -> None:
        for picture in self._pictures:
            picture.show(self._source if self._review.lanes.timed else None, self.channel)


def _same_place(one: Path, other: Path) -> bool:
    """Going by the paths alone, since a drive may be slow or gone."""
    return os.path.normcase(os.path.normpath(one)) == os.path.normcase(os.path.normpath(other))


def _told_apart(one: Path, other: Path) -> tuple[str, str]:
    """The names of two files or, if those are the same, their whole paths."""
    return (one.name, other.name) if one.name != other.name else (str(one), str(other))
