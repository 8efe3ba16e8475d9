"""What the listening plan of 100 hours costs, beside loading the file."""

import pickle
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from inspector import listening_plan, open_transcript
from inspector.backend.analysis.findings.run import findings_in
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.analysis.plan.build import plan_of
from inspector.backend.audio.speech import Speech, Stretches
from inspector.backend.transcript.tiers import NO_ROW, SECOND
from tests.benchmarks.dumps import write_whisper_dump
from tests.benchmarks.measure import Figure, median_seconds, seconds

HOURS = 100


def run(folder: Path) -> Iterator[Figure]:
    path = write_whisper_dump(folder / "whisper.json", HOURS)
    fresh = [open_transcript(path) for _ in range(3)]  # a transcript remembers some of what a plan works out
    loading, planning = median_seconds(partial(open_transcript, path), lambda: listening_plan(fresh.pop()))
    yield Figure(f"listening_plan with its findings ({planning:.2f} s) over loading", planning / loading, "×", 0.5)

    transcript = open_transcript(path)
    words = transcript.words
    speech = {NO_ROW: Speech(Stretches.of(words.start, words.end + SECOND // 10), transcript.end_us)}
    make = partial(plan_of, transcript, speech, findings_in(transcript, speech, CheckSettings()))
    planning = seconds(make)
    yield Figure(
        f"the plan from known speech and findings ({planning:.2f} s) over loading", planning / loading, "×", 0.5
    )
    sent = pickle.dumps(make())
    yield Figure(
        f"receiving its {len(sent) / 1e6:.1f} MB from a worker", seconds(partial(pickle.loads, sent)) * 1000, "ms", 20
    )
