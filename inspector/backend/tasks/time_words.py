"""Timing words for the window: those of chosen segments, and those of a sentence that was just retyped."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from inspector.backend.alignment.logits_timer import logits_timer
from inspector.backend.alignment.model_timer import ModelTimer, listen_to
from inspector.backend.alignment.retiming import retime
from inspector.backend.alignment.retyped import Retyped, timed_by, timed_without_model
from inspector.backend.alignment.sound_timer import SoundTimer
from inspector.backend.audio.samples import Recording
from inspector.backend.base import progress
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Change
from inspector.backend.corrections.new_times import NewTimes
from inspector.backend.model.listening import Listener, ModelChoice, language_warning
from inspector.backend.model.sentence import Sentence
from inspector.backend.transcript.logits_file import LogitsFile
from inspector.backend.transcript.model_scores import ModelScores


class Timed(NamedTuple):
    """What listening gave. Only segments with words that moved are listed."""

    times: list[NewTimes]
    scores: tuple[ModelScores, ...] = ()
    warning: str = ""


def time_segments(transcript: Corrected, rows: Sequence[int], recording: Recording, model: ModelChoice | None) -> Timed:
    """Time the words of these segments of one recording and, with a model, score them."""
    warning = ""
    if model:
        change = listen_to(transcript, rows, model, recording)
        warning = "".join(language_warning(model, each.language) for each in change.model_scores[:1])
    else:
        logits, warning = logits_timer(transcript.logits, transcript.recording(rows[0]))
        change = retime(transcript, rows, logits or SoundTimer(recording))
    return as_timed(transcript, rows, change, warning)


def as_timed(transcript: Corrected, rows: Sequence[int], change: Change, warning: str = "") -> Timed:
    """A change that times and scores these segments, in the form that survives edits that were made meanwhile."""
    after, _ = applied(transcript, change)
    pairs = (NewTimes(transcript.slot(row), transcript.stored_entry(row), after.stored_entry(row)) for row in rows)
    moved = [each for each in pairs if each.before != each.after]
    return Timed(moved, change.model_scores, warning)


def time_retyped(
    slot: int, retyped: Retyped, logits: LogitsFile | None, recording: Recording | None, model: ModelChoice | None
) -> Timed:
    """Time the words that typing left as guesses and, with a model, score the whole sentence. It shows no progress."""
    typed = retyped.after
    scores: tuple[ModelScores, ...] = ()
    warning = ""
    with progress.listening(lambda *_: None):
        if model and recording:
            with Listener(model, recording) as listener:
                sentence = Sentence(tuple(word.text for word in typed.words), typed.start_us, typed.end_us, typed.text)
                timer = ModelTimer(listener)
                probabilities = timer.probabilities(sentence)
                timed = timed_by(timer, typed, retyped.guessed())
            columns = zip(*((word.text, word.start_us, word.end_us) for word in timed.words), strict=True)
            texts, starts, ends = columns
            known = tuple(None if math.isnan(each) else each for each in probabilities)
            scores = (ModelScores(listener.name, texts, starts, ends, known, listener.language, typed.recording),)
        else:
            timed, warning = timed_without_model(retyped, logits, recording)
    return Timed([NewTimes(slot, typed, timed)] if timed != typed else [], scores, warning)
