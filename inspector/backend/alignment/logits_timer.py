"""Timing words by the recogniser's own logits, where the file has them."""

from collections.abc import Iterator, Sequence

from inspector.backend.alignment.timer import Span, Utterance
from inspector.backend.base.errors import InspectorError
from inspector.backend.ctc.texts import word_times
from inspector.backend.transcript.logits_file import LogitsFile


class LogitsTimer:
    """A timer that needs no sound. Making one raises `InspectorError` if the source is gone or has changed."""

    recognises = False  # the recogniser's own words were timed by these very frames, so they stay

    def __init__(self, file: LogitsFile, recording: str | None = None) -> None:
        from inspector.backend.formats.engines.ctc_logits import open_logits

        self._logits = open_logits(file)
        self._recording = recording

    def time_words(self, utterances: Sequence[Utterance]) -> Iterator[list[Span] | None]:
        for utterance in utterances:
            yield word_times(self._logits, *utterance, self._recording)


def logits_timer(file: LogitsFile | None, recording: str | None) -> tuple[LogitsTimer | None, str]:
    """The timer of a transcript's logits, if it has any, or a warning that says why they cannot be used."""
    try:
        return (LogitsTimer(file, recording) if file else None), ""
    except InspectorError as error:
        return None, f"{error} Words are timed without the logits, and so less exactly."
