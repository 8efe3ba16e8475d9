import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.backend.audio.peaks import Peaks
from inspector.backend.audio.samples import AudioSource
from inspector.backend.audio.spectrogram import LIMITS, ROWS, SpectrogramSettings, spectrogram
from tests.backend.audio.sounds import RATE, recorded, tone

SECOND, CLICK = 10**6, 71_300_000


@pytest.fixture(scope="module")
def click(tmp_path_factory):
    """Two silent minutes, but for one sample in the second channel."""
    samples = np.zeros((120 * 8000, 2), np.float32)
    samples[CLICK // 125, 1] = 0.5
    return recorded(tmp_path_factory.mktemp("click") / "a.wav", samples, 8000)


@given(before=st.integers(10_000, 200 * SECOND), after=st.integers(10_000, 200 * SECOND), columns=st.integers(1, 2000))
def test_one_sample_shows_in_its_column_at_every_zoom(click, before, after, columns):
    found = Peaks(AudioSource(click), 1).look(CLICK - before, CLICK + after, columns, slice_s=60)
    assert (found.high.max(), found.low.min(), found.rough.any()) == (0.5, 0, False)
    assert abs(found.high.argmax() + 0.5 - before / (before + after) * columns) <= 1.5


def test_a_wide_view_comes_roughly_at_once_and_exactly_in_the_end(click):
    peaks = Peaks(AudioSource(click), None)
    looks = [peaks.look(0, 120 * SECOND, 600, slice_s=-1) for _ in range(24)]
    assert looks[0].rough.all()
    assert not looks[-1].rough.any()
    assert (looks[-1].high.max(), looks[-1].high.argmax()) == (0.25, 356)
    assert not Peaks(AudioSource(click), 0).look(0, 120 * SECOND, 600, slice_s=60).high.any()


def test_the_origin_moves_the_picture(click):
    assert Peaks(AudioSource(click._replace(origin_us=CLICK - 305_000)), 1).look(0, SECOND, 100).high.argmax() == 30


@pytest.mark.parametrize("rate", [8000, RATE, 96_000])
def test_a_tone_shows_at_its_time_and_frequency(tmp_path, rate):
    source = AudioSource(recorded(tmp_path / "a.wav", np.append(np.zeros(rate), tone(1010, 1, rate)), rate))
    levels = spectrogram(source, None, 0, 2 * SECOND, 200, SpectrogramSettings(emphasis_db=0)).levels
    assert 5000 - (np.flatnonzero(levels[:, 150] > 200).mean() + 0.5) * 5000 / ROWS == pytest.approx(1010, abs=15)
    assert not levels[:, :99].any()
    assert (levels[:, 101:199].max(axis=0) > 250).all()


@pytest.mark.parametrize(("window_ms", "hertz"), [(5, 260), (30, 43)])
def test_the_bandwidth_is_what_praats_manual_gives(tmp_path, window_ms, hertz):
    settings = SpectrogramSettings(750, 1250, window_ms, range_db=30, emphasis_db=0)
    source = AudioSource(recorded(tmp_path / "a.wav", tone(1000, 1)))
    column = spectrogram(source, None, 400_000, 600_000, 9, settings).levels[:, 4]
    assert (column >= 255 * 0.9).sum() * 500 / ROWS == pytest.approx(hertz, rel=0.08)


@given(
    values=st.tuples(*(st.floats() | st.floats(*limits) for limits in LIMITS.values())),
    start=st.integers(-SECOND, 125 * SECOND),
    length=st.integers(20_000, SECOND),
)
def test_any_stored_settings_give_a_picture(click, values, start, length):
    settings = SpectrogramSettings.parse(list(map(str, values)))
    assert spectrogram(AudioSource(click), None, start, start + length, 40, settings).levels.shape == (ROWS, 40)


def test_damaged_settings_read_as_the_standards():
    assert (
        SpectrogramSettings.parse(["loud"])
        == SpectrogramSettings.parse(["1"] * 9)
        == SpectrogramSettings.parse([])
        == (0, 5000, 5, 70, 6, 60)
    )
