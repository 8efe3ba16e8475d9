import json
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.backend.audio.render import Passage, Rendering
from inspector.backend.audio.samples import AudioSource
from inspector.backend.audio.time_stretch import stretched
from tests.backend.audio import null_sink
from tests.backend.audio.sounds import RATE, noise, pitch, recorded, tone
from tests.support import DATA

SPEEDS = st.floats(0.5, 2)


def stretch(samples, speed, size=1000):
    source = (samples[at : at + size, None] for at in range(0, len(samples), size))
    return np.concatenate([np.zeros((0, 1)), *stretched(source, len(samples), 1, RATE, speed)])[:, 0]


@given(hertz=st.integers(70, 600), speed=SPEEDS)
def test_a_tone_keeps_its_pitch_and_its_loudness(hertz, speed):
    changed = stretch(tone(hertz, 1), speed)
    assert pitch(changed) == pytest.approx(hertz, rel=0.005)
    loudness = np.abs(changed[: len(changed) // 250 * 250]).reshape(-1, 250).max(axis=1)
    assert np.allclose(loudness, 0.5, atol=0.04)


@pytest.mark.parametrize("speed", [0.5, 2])
def test_a_rising_tone_keeps_its_contour(speed):
    times = np.arange(2 * RATE) / RATE
    changed = stretch(np.sin(2 * np.pi * (100 * times + 25 * times**2)).astype(np.float32), speed)
    assert [pitch(part) for part in np.array_split(changed, 5)] == pytest.approx([110, 130, 150, 170, 190], abs=2)


@given(frames=st.integers(0, 6000), speed=SPEEDS, size=st.integers(20, 3000))
def test_the_length_is_exact_however_the_source_is_cut(frames, speed, size):
    samples = noise(1)[:frames]
    assert len(stretch(samples, speed, size)) == round(frames / speed)
    assert np.array_equal(stretch(samples, speed, size), stretch(samples, speed))


@pytest.mark.parametrize("speed", [0.5, 0.75, 1, 2])
@pytest.mark.parametrize("rate", [RATE, 44_100])
def test_nothing_outside_the_passage_is_heard(tmp_path, speed, rate):
    levels = np.repeat(np.float32([-0.5, 0.5, -0.5]), RATE // 2)
    rendering = Rendering(
        AudioSource(recorded(tmp_path / "a.wav", levels)), Passage(500_000, 10**6, 500_000, speed), rate
    )
    heard, length = np.concatenate([rendering.take(rate // 7) for _ in range(9)])[:, 0], round(rate / 2 / speed)
    assert heard.min() >= 0
    assert heard[rate // 200 : length - rate // 200].min() > 0.45
    assert not heard[length:].any()
    assert (rendering.is_over(length - 1), rendering.is_over(length)) == (False, True)


def test_in_a_loop_the_time_told_is_the_time_heard(tmp_path):
    clock = np.arange(RATE, dtype=np.float32) / RATE  # each sample is its own time
    source = AudioSource(recorded(tmp_path / "a.wav", clock, subtype="FLOAT"))
    rendering = Rendering(source, Passage(200_000, 500_000, 400_000, loop=True), RATE)
    heard = rendering.take(3 * RATE)[::97, 0]
    told = np.array([rendering.time_at(frame) for frame in range(0, 3 * RATE, 97)]) / 1e6
    inside = (told > 0.203) & (told < 0.497) & (np.arange(len(told)) > 0)
    assert inside.sum() > 200
    assert np.allclose(heard[inside], told[inside], atol=1e-4)


@pytest.mark.parametrize(("channel", "ears"), [(None, [200, 300]), (0, [200, 200]), (1, [300, 300])])
def test_a_chosen_channel_goes_to_both_ears(tmp_path, channel, ears):
    source = AudioSource(recorded(tmp_path / "a.wav", np.stack([tone(200, 1), tone(300, 1)], axis=1)))
    heard = Rendering(source, Passage(0, 10**6, 0, 0.75, channel=channel), 48_000).take(48_000)
    assert [pitch(ear, 48_000) for ear in heard.T] == pytest.approx(ears, abs=1)


@pytest.mark.skipif(not null_sink.is_installed(), reason="needs pulseaudio and parec, to record what is played")
def test_what_comes_out_of_a_real_sound_server(tmp_path):
    command = [sys.executable, "-m", null_sink.__name__, tmp_path]
    env = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run(command, cwd=DATA.parents[1], env=env, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stderr
    heard = json.loads(done.stdout)
    assert heard["word"] == pytest.approx(null_sink.WORD, abs=0.010)
    assert heard["slowed"][0] == pytest.approx(null_sink.TONE_HZ, abs=1)
    assert heard["slowed"][1] == pytest.approx(1, abs=0.010)
    assert "There is no sound, because the sound device" in heard["device gone"][0]
    assert "There is no sound, because" in heard["no device"][0]
