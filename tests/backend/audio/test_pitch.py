import numpy as np
import parselmouth
import pytest
import soundfile

from inspector.backend.audio.pitch import PitchRange, pitch_track
from inspector.backend.audio.samples import AudioSource, Recording, probe
from inspector.backend.base import bundled
from tests.backend.audio.sounds import noise, recorded

SECOND = 10**6


def voice(hertz, rate):
    """Harmonics with no fundamental, as a telephone leaves them."""
    phase = 2 * np.pi * np.cumsum(hertz) / rate
    return sum(0.2 / harmonic * np.sin(harmonic * phase) for harmonic in range(2, 8)).astype(np.float32)


@pytest.mark.parametrize("rate", [8000, 44_100])
def test_a_falling_tone_is_followed_and_noise_and_silence_have_no_pitch(tmp_path, rate):
    sound = np.concatenate([voice(np.geomspace(320, 80, 2 * rate), rate), noise(1, rate), np.zeros(rate, np.float32)])
    soundfile.write(path := tmp_path / "a.wav", sound, rate)
    track = pitch_track(AudioSource(Recording(path, probe(path))), None, 0, 4 * SECOND, PitchRange())
    assert [track.at(round(time * SECOND)) for time in (0.1, 1, 1.8)] == pytest.approx([298.6, 160, 91.9], rel=0.005)
    assert [track.at(round(time * SECOND)) for time in (2.5, 3.5, 99)] == [None] * 3


def test_a_leap_is_not_drawn_and_silence_draws_nothing(tmp_path):
    sound = voice(np.repeat([130.0, 220.0, 0.0], 16_000), 16_000)
    source = AudioSource(recorded(tmp_path / "a.wav", sound))
    _, hertz = pitch_track(source, None, 0, 2 * SECOND, PitchRange()).strokes(0, 2 * SECOND, 0)
    assert hertz.shape[1] > 180
    assert np.abs(hertz[1] - hertz[0]).max() < 45
    times, _ = pitch_track(source, None, 5 * SECOND, 6 * SECOND, PitchRange()).strokes(5 * SECOND, 6 * SECOND, 40_000)
    assert times.size == 0


@pytest.mark.parametrize(
    ("texts", "expected"), [(["60", "250"], (60, 250)), (["300", "100"], (300, 450)), (["nan", "x"], (75, 500))]
)
def test_a_remembered_range_is_held_within_limits(texts, expected):
    assert PitchRange.parse(texts) == expected


def test_the_demos_pitch_agrees_with_praats():
    path = bundled.resource("demo", "audio.flac")
    praats = parselmouth.Sound(str(path)).extract_part(0, 15).to_pitch(0.01, 75, 500)
    track = pitch_track(AudioSource(Recording(path, probe(path))), None, 0, 15 * SECOND, PitchRange())
    voiced = [
        (time, hertz) for time, hertz in zip(praats.xs(), praats.selected_array["frequency"], strict=True) if hertz
    ]
    ratios = np.array([ours / hertz for time, hertz in voiced if (ours := track.at(round(time * SECOND)))])
    assert len(ratios) > 0.9 * len(voiced)
    assert np.mean(np.abs(12 * np.log2(ratios)) <= 1) > 0.95
