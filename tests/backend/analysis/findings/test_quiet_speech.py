"""Text is not called invented on the detector's word alone."""

import numpy as np
import pytest

from inspector.backend.audio import cache, detector, speech
from tests.backend.analysis.findings.made import (
    FIRST,
    PHRASE,
    RATE,
    brief,
    checked,
    dump,
    segment,
    silence,
    sound,
    spliced,
)


def notes(seconds):
    """Plucked notes: sound that comes and goes as syllables do, and that the detector takes for no speech."""
    time = np.arange(seconds * RATE) / RATE
    return (0.2 * np.sin(2 * np.pi * 660 * time) * np.exp(-12 * (time % 0.5))).astype(np.float32)


@pytest.mark.parametrize(("sure", "expected"), [(0.95, []), (0.3, [("no_speech", "medium")])])
def test_a_far_quieter_voice_is_not_invented(tmp_path, sure, expected):
    audio = spliced(tmp_path, sound(), silence(0.6), sound(4.7, 8.2) / 300, silence(1))
    found = checked(dump(tmp_path, segment(FIRST, 0, 3.5), segment(PHRASE, 4.1, 7.6, sure)), audio)
    assert brief(found, "high", "medium") == expected
    assert not any(each.fix for each in found)


def test_a_detector_that_has_gone_deaf_hears_again(tmp_path, monkeypatch):
    class Deafened:
        def __init__(self, real):
            self.real = real
            self.frames = 0

        def reset(self):
            self.real.reset()

        def process(self, frame):
            self.frames += 1
            return self.real.process(frame) if self.frames < 125 else 0

    running, fresh = detector._detectors()
    monkeypatch.setattr(detector, "_detectors", lambda: (Deafened(running), fresh))
    found = speech.find_speech(spliced(tmp_path, sound(), silence(0.6), sound()))
    assert found.stretches.within(4_100_000, 7_600_000) > 3_000_000


@pytest.mark.parametrize(
    ("text", "sure", "severity"),
    [(PHRASE, 0.95, "medium"), (PHRASE, 0.3, "high"), ("Okay.", 0.1, "medium"), ("Thanks for watching!", 0.95, "high")],
)
def test_text_over_other_sound_needs_a_second_witness(tmp_path, text, sure, severity):
    audio = spliced(tmp_path, sound(), notes(5), sound())
    path = dump(tmp_path, segment(FIRST, 0, 3.5), segment(text, 5, 7.5, sure), segment(FIRST, 8.5, 12))
    [found] = checked(path, audio)
    assert (found.kind, found.severity) == ("no_speech", severity)
    assert bool(found.fix) == (severity == "high")


def test_text_without_scores_in_a_long_tune_is_invented(tmp_path):
    audio = spliced(tmp_path, sound(), notes(12))
    path = dump(tmp_path, {"text": FIRST, "start": 0, "end": 3.5}, {"text": PHRASE, "start": 8, "end": 12})
    assert brief(checked(path, audio)) == [("no_speech", "high")]


def test_a_pause_given_to_a_word_inside_a_segment_is_no_finding(tmp_path):
    audio = spliced(tmp_path, sound(), silence(1.2), sound())
    words = segment(FIRST, 0, 3.5)["words"] + segment(PHRASE, 4.7, 8.2)["words"]
    words[-8]["start"] = 3.5
    assert checked(dump(tmp_path, {"text": f"{FIRST} {PHRASE}", "start": 0, "end": 8.2, "words": words}), audio) == []


def test_speech_that_the_first_release_remembered_is_not_used(tmp_path):
    audio = spliced(tmp_path, sound())
    old = cache.folder().with_name("speech") / cache.place_for(audio).with_suffix(".v2").name
    old.parent.mkdir(parents=True, exist_ok=True)
    old.write_bytes(speech._sealed(b""))
    assert speech.remembered_speech(audio) is None
    assert len(speech.find_speech(audio).stretches) == 1
