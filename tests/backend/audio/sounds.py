"""Sounds whose every moment can be recognised again."""

import json

import numpy as np
import pytest
import soundfile

from inspector.backend.audio.samples import Recording, probe
from inspector.backend.base.errors import InspectorError
from inspector.media.loading import load_multimedia

RATE = 16_000


def need_multimedia():
    try:
        load_multimedia()
    except InspectorError as error:
        pytest.skip(str(error))


def tone(hertz, seconds, rate=RATE):
    return (0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def noise(seconds, rate=RATE):
    return np.random.default_rng(1).uniform(-0.4, 0.4, round(seconds * rate)).astype(np.float32)


def pitch(samples, rate=RATE):
    size = max(8 * rate, len(samples))
    return np.abs(np.fft.rfft(samples * np.hanning(len(samples)), size)).argmax() * rate / size


def place_of(piece, whole):
    size = len(whole) + len(piece)
    return int(np.fft.irfft(np.fft.rfft(whole, size) * np.fft.rfft(piece, size).conj(), size).argmax())


def recorded(path, samples, rate=RATE, **options):
    soundfile.write(path, samples, rate, **options)
    return Recording(path, probe(path))


def transcript_of(path, *segments):
    """Each segment is a list of words with their times."""
    listed = [
        {
            "text": "".join(f" {word}" for word, _, _ in words),
            "start": words[0][1],
            "end": words[-1][2],
            "words": [{"word": f" {word}", "start": start, "end": end} for word, start, end in words],
        }
        for words in segments
    ]
    path.write_text(json.dumps({"segments": listed}), "utf-8")
    return path
