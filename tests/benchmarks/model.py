"""A local model on one core: whisper-base, which is fetched if it is not here."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import inspector
from inspector.backend.alignment.model_timer import listen_to
from inspector.backend.audio.samples import Recording, probe
from inspector.backend.base import bundled
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.model.listening import Listener, ModelChoice
from inspector.backend.model.sentence import Sentence
from inspector.backend.transcript.tiers import SECOND
from tests.benchmarks.measure import Figure

MODEL = "openai/whisper-base"
AUDIO = bundled.resource("demo", "audio.flac")
CUE_WORDS = 5


def processor_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def as_short_cues(transcript: inspector.Transcript, path: Path) -> Corrected:
    """Subtitles of a few words each, for which the model's cost for each segment counts most."""
    words = transcript.to_dict()["words"]
    cues = [words[at : at + CUE_WORDS] for at in range(0, len(words), CUE_WORDS)]
    rows = (f"{cue[0]['start']}\t{cue[-1]['end']}\t{' '.join(word['text'] for word in cue)}\n" for cue in cues)
    path.write_text("start_s\tend_s\ttext\n" + "".join(rows), "utf-8")
    return Corrected.untouched(inspector.open_transcript(path))


def run(folder: Path) -> Iterator[Figure]:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    prepare = f"from inspector.backend.model.whisper import load_model; load_model({MODEL!r}, may_fetch=True)"
    subprocess.run([sys.executable, "-c", prepare], check=True)  # apart, so that the model is not loaded here yet

    sentences = Corrected.untouched(inspector.open_transcript(bundled.DEMO))
    recording = Recording(AUDIO, probe(AUDIO))
    choice = ModelChoice(MODEL, "en")
    first = processor_seconds(lambda: listen_to(sentences, [1], choice, recording))
    yield Figure("loading the model and aligning one sentence", first, "s", 3)
    yield Figure("aligning the next", processor_seconds(lambda: listen_to(sentences, [2], choice, recording)), "s", 3)

    for name, transcript in {"sentences": sentences, "short cues": as_short_cues(sentences, folder / "a.tsv")}.items():
        length = (transcript.segments.end - transcript.segments.start).sum() / SECOND
        spent = processor_seconds(lambda each=transcript: inspector.align_transcript(each, AUDIO, MODEL, "en"))
        yield Figure(f"a minute of {name}, timed and scored", spent / length * 60, "s", 6)

    with Listener(choice, recording) as listener:
        sentence = Sentence.of(sentences, 1)
        yield Figure(
            "the alternatives at a token", processor_seconds(lambda: listener.alternatives(sentence, 5, 0)), "s"
        )
        yield Figure("a proposal for 30 s", processor_seconds(lambda: listener.propose(0, 30 * SECOND)), "s")
    if sys.platform == "linux":
        import resource

        yield Figure("most memory", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, "MB", 1000)
