"""Small dumps, and recordings spliced from the demo's."""

import functools

import numpy as np
import soundfile

import inspector
from inspector.backend.base import bundled
from tests.support import written

RATE, DEMO_AUDIO = 16_000, bundled.DEMO.with_name("audio.flac")
PHRASE = "we carried the baskets down to the river"
FIRST = "This is the second recording from the village above Ollantaytambo."  # 3.5 s of the demo's speech


@functools.cache
def _demo():
    return soundfile.read(DEMO_AUDIO, dtype="float32")[0]


def sound(start=0.5, end=4.0):
    return _demo()[round(start * RATE) : round(end * RATE)]


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def rain(seconds):
    return sound(31, 31 + seconds)


def spliced(folder, *parts, name="talk.wav"):
    soundfile.write(folder / name, np.concatenate(parts), RATE)
    return folder / name


def segment(text, start, end, sure=0.95, **more):
    """Its words share its time evenly."""
    words = text.split()
    edges = np.linspace(start, end, len(words) + 1).round(3).tolist()
    timed = [
        {"word": f" {word}", "start": edges[at], "end": edges[at + 1], "probability": sure}
        for at, word in enumerate(words)
    ]
    return {"text": f" {text}", "start": start, "end": end, "words": timed, **more}


def dump(folder, *segments, name="talk.json"):
    return written(folder, name, {"segments": list(segments)})


def checked(path, audio=None, **options):
    return inspector.check_transcript(inspector.open_transcript(path), audio, **options)


def brief(findings, *severities):
    return [(each.kind, each.severity) for each in findings if each.severity in severities or not severities]
