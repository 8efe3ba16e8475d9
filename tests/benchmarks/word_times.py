"""Taking in new times and scores for every word of a long recording, as one step to undo."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from inspector.backend.alignment.retiming import retime
from inspector.backend.alignment.timer import Span, Utterance
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.tasks.time_words import Timed, as_timed
from inspector.backend.transcript.model_scores import scores_for
from tests.benchmarks.dumps import write_whisper_dump
from tests.benchmarks.measure import Figure, StallMeter, busy_ms, wait_until
from tests.benchmarks.window import settle, shown_window

HOURS = 3


class EqualShares:
    """Moves every word, as a model would, and takes no time to listen."""

    recognises = True

    def time_words(self, utterances: Sequence[Utterance]) -> Iterator[list[Span]]:
        for words, start, end in utterances:
            edges = np.linspace(start, end, len(words) + 1).astype(int).tolist()
            yield list(pairwise(edges))


def heard(transcript: Corrected) -> Timed:
    rows = range(len(transcript.segments))
    change = retime(transcript, rows, EqualShares())
    after, _ = applied(transcript, change)
    words = len(after.words)
    scores = scores_for(after, range(words), np.full(words, 0.5), "a model")
    return as_timed(transcript, rows, replace(change, model_scores=scores))


def run(folder: Path) -> Iterator[Figure]:
    with shown_window(folder) as window:
        session = window.session
        session.router.open_paths([write_whisper_dump(folder / "long.json", HOURS)])
        settle(window)
        sent = pickle.dumps(heard(session.review.transcript))
        yield Figure(f"{HOURS} hours: receiving them from the worker", busy_ms(partial(pickle.loads, sent)), "ms", 100)
        timed = pickle.loads(sent)
        with StallMeter() as stall:
            session.timing._take(timed)
            wait_until(lambda: "done" in session.notices.by_key and session.save_status.state.phase == "saved")
            settle(window)
        yield Figure(f"{HOURS} hours: longest stall while taking them in", stall.longest_busy_ms, "ms", 100)
        yield Figure(f"{HOURS} hours: undoing them", busy_ms(session.editor.undo), "ms", 200)
