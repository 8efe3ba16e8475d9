import os
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from inspector import InspectorError
from inspector.backend.audio import cache
from inspector.backend.audio.clips import save_clip, suggested_path
from inspector.backend.audio.samples import AudioReader, DecodingNeededError, blocks, probe
from inspector.backend.base import bundled
from tests.backend.audio.sounds import RATE, need_multimedia, noise, pitch, recorded, tone
from tests.support import DATA, written

SPEECH = bundled.resource("demo", "audio.flac")


@pytest.mark.parametrize("name", ["wav", "flac", "mp3", "ogg", "opus"])
def test_any_stretch_reads_as_it_does_in_the_whole(tmp_path, name):
    path, options = tmp_path / f"a.{name}", {"format": "OGG", "subtype": "OPUS"} if name == "opus" else {}
    recorded(path, soundfile.read(SPEECH, 9 * RATE)[0], **options)
    whole = soundfile.read(path, dtype="float32")[0]
    assert np.allclose(np.concatenate(list(blocks(path, RATE))), whole, atol=1e-5)
    with AudioReader(path) as reader:
        for first in np.random.default_rng(0).integers(0, len(whole) - 500, 80).tolist():
            assert np.allclose(reader.mono(first, first + 500, None), whole[first : first + 500], atol=5e-3)
        assert not reader.read(-9, 0).any()
        assert reader.read(len(whole) - 1, len(whole) + 9).shape == (10, 1)


def test_blocks_give_one_channel_of_a_24_bit_file_at_another_rate(tmp_path):
    channels = np.stack([tone(hertz, 2, 96_000) for hertz in (200, 300, 500)], axis=1)
    path = recorded(tmp_path / "a.wav", channels, 96_000, subtype="PCM_24").path
    assert probe(path) == (96_000, 3, 192_000, 2_000_000, 0)
    second = np.concatenate(list(blocks(path, 16_000, 1)))
    assert (len(second), second.dtype, pitch(second)) == (32_000, np.float32, 300)
    with pytest.raises(InspectorError, match="no channel 4"):
        next(blocks(path, 16_000, 3))


def test_what_cannot_be_read_is_explained(tmp_path):
    soundfile.write(tmp_path / "none.wav", np.zeros(0), RATE)
    cases = {
        tmp_path / "gone.wav": "does not exist",
        tmp_path: "not a file",
        written(tmp_path, "empty.wav", b""): "is empty",
        tmp_path / "none.wav": "holds no sound",
        written(tmp_path, "notes.txt", "hello"): "not a recording",
    }
    for path, words in cases.items():
        with pytest.raises(InspectorError, match=words):
            probe(path)
    with pytest.raises(DecodingNeededError, match=r"tones\.m4a"):
        probe(DATA / "audio" / "tones.m4a")


def damaged_in_the_middle(folder):
    data = SPEECH.read_bytes()
    return written(folder, "damaged.flac", data[:200_000] + bytes(30_000) + data[230_000:])


def test_the_rest_of_a_damaged_file_can_still_be_read(tmp_path):
    with AudioReader(damaged_in_the_middle(tmp_path)) as reader:
        with pytest.raises(InspectorError, match="is damaged"):
            reader.read(0, reader.info.frames)
        assert np.array_equal(reader.mono(RATE, 2 * RATE, None), soundfile.read(SPEECH, 2 * RATE)[0][RATE:])


def test_m4a_and_video_are_decoded_once_with_no_display(tmp_path):
    script = """import sys, pathlib, inspector
from inspector.media.decoding import readable_path
for name in sys.argv[1:]:
    try:
        print(readable_path(pathlib.Path(name)))
    except inspector.InspectorError as error:
        print(error)
assert "PySide6.QtWidgets" not in sys.modules"""
    need_multimedia()
    paths = [DATA / "audio" / name for name in ("tones.m4a", "video.mp4", "no-sound.mp4", "tones.m4a")]
    env = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    output = subprocess.check_output([sys.executable, "-X", "utf8", "-c", script, *paths], env=env, encoding="utf-8")
    stereo, video, refusal, again = output.splitlines()
    channels = [*soundfile.read(stereo)[0].T, soundfile.read(video)[0]]
    sounding = [np.flatnonzero(np.abs(each) > 0.2)[[0, -1]] / RATE for each in channels]
    assert np.allclose(sounding, [(0.5, 1), (1, 1.5), (0.5, 1)], atol=0.003)
    assert "no-sound.mp4 is damaged, or has no sound" in refusal
    assert (again, len(list(cache.folder().iterdir()))) == (stereo, 2)


def test_the_cache_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    sources = [written(tmp_path, f"{name}.m4a", name) for name in "abc"]

    def add(source, age):
        with cache.adding(cache.place_for(source)) as draft:
            soundfile.write(draft, noise(1), RATE, format="FLAC")
        os.utime(cache.place_for(source), (age, age))

    monkeypatch.setattr(cache, "CAP_BYTES", 5 * RATE)
    add(sources[0], 1)
    add(sources[1], 2)
    os.utime(abandoned := written(cache.folder(), "x.part", "x"), (1, 1))
    cache.copy_of(sources[0])
    add(sources[2], 3)
    assert [bool(cache.copy_of(each)) for each in sources] == [True, False, True]
    assert not abandoned.exists()
    sources[0].write_text("changed")
    assert cache.copy_of(sources[0]) is None


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT"])
def test_a_clip_has_the_very_samples(tmp_path, subtype):
    recording = recorded(tmp_path / "a.wav", noise(4).reshape(-1, 2), subtype=subtype)
    whole, clip = soundfile.read(recording.path)[0], tmp_path / "clip.wav"
    save_clip(recording, 250_000, 750_000, None, clip)
    assert np.array_equal(soundfile.read(clip)[0], whole[4000:12_000])
    save_clip(recording, 1_500_000, 9_000_000, 1, clip)
    assert np.array_equal(soundfile.read(clip)[0], whole[24_000:, 1])
    assert soundfile.info(clip).subtype == subtype


def test_a_clip_never_harms_what_is_there(tmp_path):
    recording, old = recorded(tmp_path / "a.wav", noise(1)), written(tmp_path, "old.wav", "old")
    os.link(recording.path, tmp_path / "same.wav")
    damaged = recording._replace(path=damaged_in_the_middle(tmp_path), info=probe(SPEECH))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for source, start, path, words in (
        (recording, 0, tmp_path / "same.wav", "never replaced"),
        (recording, 0, SPEECH.with_name("clip.wav"), "part of the program"),
        (recording, 0, tmp_path / "no" / "clip.wav", "cannot be written"),
        (recording, 2_000_000, old, "none of the recording"),
        (damaged, 0, old, "is damaged"),
    ):
        with pytest.raises(InspectorError, match=words):
            save_clip(source, start, 45_000_000, None, path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert suggested_path(SPEECH, 0, 1).parent != SPEECH.parent
