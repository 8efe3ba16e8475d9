"""The waveform, the spectrogram and the pitch of what is visible."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from inspector.backend.audio.peaks import Envelope, Peaks
from inspector.backend.audio.pitch import PitchRange, PitchTrack, pitch_track
from inspector.backend.audio.samples import AudioSource
from inspector.backend.audio.spectrogram import Spectrogram, SpectrogramSettings, spectrogram
from inspector.backend.base.errors import InspectorError
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.review.state import ReviewState

T = TypeVar("T")
View = tuple[int, int, int]  # start, end and columns
_MOST_SPECTRA = 2000
_SPECTRA_STEP = 50


class Picture(QObject, Generic[T]):
    """One job at a time, and then another if the view has moved. Superseding would show nothing during a drag."""

    QUEUE = Queue.PICTURES

    changed = Signal()
    visibility_changed = Signal()
    failed = Signal(object)

    def __init__(self, name: str, review: ReviewState, jobs: Jobs, preferences: Preferences) -> None:
        super().__init__(review)
        self.name = name
        self._viewport = review.viewport
        self._jobs = jobs
        self._preferences = preferences
        self._setting = f"show/{name}"
        self.wanted = preferences.text(self._setting) != "no"
        self.latest: T | None = None
        self._columns = 0
        self._asked: View | None = None
        self._viewport.changed.connect(self._refresh)

    @property
    def has_source(self) -> bool:
        raise NotImplementedError

    @property
    def is_visible(self) -> bool:
        return self.wanted and self.has_source

    def toggle(self) -> None:
        self._preferences.put(self._setting, "no" if self.wanted else "yes")
        self.follow_setting(self._setting, not self.wanted)

    def follow_setting(self, setting: str, wanted: bool) -> None:
        """Show or hide it, and from now on remember that under this name."""
        self._setting = setting
        if wanted != self.wanted:
            self.wanted = wanted
            self.visibility_changed.emit()
            self._start_again()

    def set_columns(self, columns: int) -> None:
        self._columns = columns
        self._refresh()

    def _work(self, view: View) -> Callable[[], T] | None:
        raise NotImplementedError

    def _start_again(self) -> None:
        self._jobs.cancel(self.name)
        self._asked = None
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        view = self._viewport.start, self._viewport.end, self._columns
        is_due = self.wanted and self._columns and view != self._asked and not self._jobs.is_pending(self.name)
        if is_due and (work := self._work(view)):
            self._asked = view
            self._jobs.submit(self.QUEUE, self.name, work, done=self._done, failed=self._failed)

    def _done(self, picture: T) -> None:
        self.latest = picture
        if isinstance(picture, Envelope) and picture.rough.any():
            self._asked = None
        self._refresh()
        self.changed.emit()

    def _failed(self, error: InspectorError) -> None:
        self.failed.emit(error)
        self._refresh()


class SoundPicture(Picture[T]):
    """A picture of one channel of the recording, or of all."""

    _source: AudioSource | None = None
    _channel: int | None = None

    @property
    def has_source(self) -> bool:
        return self._source is not None

    def show(self, source: AudioSource | None, channel: int | None) -> None:
        if source is not self._source:
            self.latest = None
        self._source = source
        self._channel = channel
        self.visibility_changed.emit()
        self._start_again()

    def _work(self, view: View) -> Callable[[], T] | None:
        return self._work_on(self._source, view) if self._source else None

    def _work_on(self, source: AudioSource, view: View) -> Callable[[], T] | None:
        raise NotImplementedError


class WaveformPicture(SoundPicture[Envelope]):
    """The highest and lowest samples across the visible stretch."""

    def __init__(self, review: ReviewState, jobs: Jobs, preferences: Preferences) -> None:
        super().__init__("waveform", review, jobs, preferences)
        self._peaks: Peaks | None = None

    def show(self, source: AudioSource | None, channel: int | None) -> None:
        self._peaks = None
        super().show(source, channel)

    def _work_on(self, source: AudioSource, view: View) -> Callable[[], Envelope]:
        self._peaks = self._peaks or Peaks(source, self._channel)
        return partial(self._peaks.look, *view)


class SpectrogramPicture(SoundPicture[Spectrogram]):
    """The spectrogram of the visible stretch, and its settings."""

    def __init__(self, review: ReviewState, jobs: Jobs, preferences: Preferences) -> None:
        super().__init__("spectrogram", review, jobs, preferences)
        self.settings = SpectrogramSettings.parse(preferences.texts("spectrogram"))

    @property
    def is_too_wide(self) -> bool:
        return self._viewport.length > self.settings.longest_s * SECOND

    def set_columns(self, columns: int) -> None:
        """In steps, so that it is not worked out again when a scroll bar comes or goes."""
        super().set_columns(min(ceil(columns / _SPECTRA_STEP) * _SPECTRA_STEP, _MOST_SPECTRA))

    def adjust(self, settings: SpectrogramSettings) -> None:
        self.settings = settings.within_limits()
        self._preferences.put("spectrogram", list(map(str, self.settings)))
        self._start_again()

    def _work_on(self, source: AudioSource, view: View) -> Callable[[], Spectrogram] | None:
        if self.is_too_wide:
            return None
        return partial(spectrogram, source, self._channel, *view, self.settings)


class PitchPicture(SoundPicture[PitchTrack]):
    """The pitch of the visible stretch, and its range. It is drawn on the spectrogram, and so hidden with that."""

    def __init__(
        self, spectrogram: SpectrogramPicture, review: ReviewState, jobs: Jobs, preferences: Preferences
    ) -> None:
        super().__init__("pitch", review, jobs, preferences)
        self._spectrogram = spectrogram
        self.range = PitchRange.parse(preferences.texts("pitch"))
        spectrogram.changed.connect(self._refresh)

    def toggle(self) -> None:
        super().toggle()
        if self.wanted and not self._spectrogram.wanted:
            self._spectrogram.toggle()

    def set_columns(self, columns: int) -> None:
        """The track is the same at any width, so resizing does not work it out again."""
        super().set_columns(min(columns, 1))

    def adjust(self, within: PitchRange) -> None:
        self.range = within.within_limits()
        self._preferences.put("pitch", list(map(str, self.range)))
        self._start_again()

    def _work_on(self, source: AudioSource, view: View) -> Callable[[], PitchTrack] | None:
        if not self._spectrogram.wanted or self._spectrogram.is_too_wide:
            return None
        start, end, _ = view
        return partial(pitch_track, source, self._channel, start, end, self.range)
