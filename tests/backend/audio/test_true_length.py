"""Recordings that were joined, cut off or never closed, or whose format changes."""

import io
import struct

import numpy as np
import pytest
import soundfile

import inspector
from inspector.backend.analysis.findings.speech_lookup import listen
from inspector.backend.audio.containers import mpeg
from inspector.backend.audio.peaks import Peaks
from inspector.backend.audio.samples import AudioReader, AudioSource, Recording, blocks, probe
from inspector.backend.base import bundled
from inspector.media.decoding import decoded
from tests.backend.audio.sounds import RATE, need_multimedia, noise, pitch, place_of, tone, transcript_of
from tests.support import DATA, written

SPEECH = soundfile.read(bundled.resource("demo", "audio.flac"), 4 * RATE, dtype="float32")[0]
FORMATS = {
    "mp3": {"format": "MP3"},
    "ogg": {"format": "OGG"},
    "opus": {"format": "OGG", "subtype": "OPUS"},
    "wav": {"format": "WAV"},
    "flac": {"format": "FLAC"},
}
PACKET = 576  # frames in an MP3 packet at 16 kHz
DELAY = 1105  # frames that come before the sound, when no header says to skip them
DATA_SIZE = slice(40, 44)  # of a plain WAV


def encoded(samples, suffix, rate=RATE):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, **FORMATS[suffix])
    return file.getvalue()


def id3(content):
    size = bytes(len(content) >> shift & 0x7F for shift in (21, 14, 7, 0))
    return b"ID3\3\0\0" + size + content


def whole(path):
    with AudioReader(path) as reader:
        return reader.read(0, reader.info.frames)


def stated_packets(mp3):
    return int.from_bytes(mp3[mp3.index(b"Xing") + 8 :][:4])


def assert_seeks_rightly(path):
    expected = whole(path)
    with AudioReader(path) as reader:
        for first in np.random.default_rng(0).integers(0, len(expected) - 900, 25).tolist():
            assert np.allclose(reader.read(first, first + 900), expected[first : first + 900], atol=5e-3), first


def test_an_mp3_of_varying_bit_rate_needs_no_header(tmp_path, capfd):
    mp3 = encoded(np.concatenate([SPEECH, np.zeros(6 * RATE), SPEECH]), "mp3")
    path = written(tmp_path, "a.mp3", mp3.replace(b"Xing", bytes(4)))
    assert probe(path).frames == (stated_packets(mp3) + 1) * PACKET
    with_header = soundfile.read(io.BytesIO(mp3), dtype="float32")[0]
    assert np.allclose(whole(path)[PACKET + DELAY :, 0][: 14 * RATE], with_header, atol=1e-5)
    assert_seeks_rightly(path)
    assert not capfd.readouterr().err


@pytest.mark.parametrize(
    "between",
    [b"", b"TAG".ljust(128, b" "), id3(encoded(noise(1), "mp3")), bytes(40_000), b"\xff\xf3\x88\xc4 stray"],
    ids=["nothing", "an old tag", "a tag that holds sound", "zeros", "a false start"],
)
def test_joined_mp3s_have_the_sound_of_both(tmp_path, between):
    first = encoded(tone(300, 2), "mp3")
    second = encoded(SPEECH, "mp3")
    path = written(tmp_path, "a.mp3", id3(b"title") + first + b" " + between + second)
    second_starts = (stated_packets(first) + 1) * PACKET
    assert probe(path).frames == second_starts + stated_packets(second) * PACKET - DELAY
    assert place_of(SPEECH, whole(path)[:, 0]) == second_starts
    assert_seeks_rightly(path)


@pytest.mark.parametrize("between", [id3(encoded(noise(1), "mp3")), bytes(5000)], ids=["a tag", "zeros"])
def test_what_lies_between_the_packets_of_one_mp3_takes_no_time(tmp_path, between):
    mp3 = encoded(SPEECH, "mp3")
    middle = mpeg.scan(io.BytesIO(mp3), 0, len(mp3)).runs[0].starts[50]
    path = written(tmp_path, "a.mp3", mp3[:middle] + between + mp3[middle:])
    assert np.allclose(whole(path)[: len(SPEECH), 0], soundfile.read(io.BytesIO(mp3))[0], atol=1e-5)
    assert_seeks_rightly(path)


def test_an_mp3_that_starts_inside_a_packet_is_read_from_the_next(tmp_path):
    path = written(tmp_path, "a.mp3", encoded(noise(4), "mp3")[1001:])
    assert 3.5 < probe(path).duration_us / 1e6 < 4
    assert_seeks_rightly(path)


@pytest.mark.parametrize("suffix", ["mp3", "ogg", "opus", "wav"])
def test_a_change_of_rate_and_channels_keeps_times_and_pitch(tmp_path, suffix):
    stereo = np.column_stack([tone(500, 2, 48_000), tone(600, 2, 48_000)])
    parts = encoded(tone(300, 2), suffix), encoded(stereo, suffix, 48_000), encoded(tone(700, 2, 8000), suffix, 8000)
    path = written(tmp_path, f"a.{suffix}", b"".join(parts))
    info = probe(path)
    assert (info.rate, info.channels) == (48_000, 2)
    assert info.duration_us / 1e6 == pytest.approx(6, abs=0.4 if suffix == "mp3" else 0)
    for channel, expected in enumerate(([300, 500, 700], [300, 600, 700])):
        sound = np.concatenate(list(blocks(path, RATE, channel)))
        pitches = [pitch(sound[round(start * RATE) :][: RATE + RATE // 2]) for start in (0.4, 2.4, 4.4)]
        assert pitches == pytest.approx(expected, abs=1)
    assert_seeks_rightly(path)


def test_a_change_of_format_in_a_file_that_must_be_decoded():
    need_multimedia()
    recording = decoded(DATA / "audio" / "changing.aac")
    assert recording.end_us / 1e6 == pytest.approx(17 * 1024 / 16_000 * 2 + 48 * 1024 / 48_000, abs=0.001)
    sound = whole(recording.path)[:, 0]
    pitches = [pitch(sound[round(start * RATE) :][: RATE * 3 // 4]) for start in (0.2, 1.25, 2.3)]
    assert pitches == pytest.approx([300, 500, 700], abs=1)


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_cut_off_file_lasts_as_long_as_what_is_left(tmp_path, suffix):
    data = encoded(noise(20), suffix)
    path = written(tmp_path, f"a.{suffix}", data[: len(data) // 2])
    info = probe(path)
    assert 8 < info.duration_us / 1e6 <= 10
    assert np.allclose(whole(path)[:, 0], soundfile.read(io.BytesIO(data), info.frames)[0], atol=1e-4)
    if suffix not in ("ogg", "opus"):  # which state no length
        assert (info.duration_us + info.missing_us) / 1e6 == pytest.approx(20, abs=0.1)


def test_a_chain_goes_on_after_a_link_that_is_cut_off(tmp_path):
    cut = encoded(noise(20), "ogg")[:-9000]
    path = written(tmp_path, "a.ogg", cut + encoded(SPEECH, "ogg"))
    left = probe(written(tmp_path, "cut.ogg", cut)).frames
    assert probe(path).frames == left + len(SPEECH)
    assert place_of(SPEECH, whole(path)[left:, 0]) == 0


@pytest.mark.parametrize("stated", [0, 1000, 2 * RATE, 0x7FFFF000, 0xFFFFFFFF])
def test_a_wav_lasts_to_its_end_whatever_size_it_states(tmp_path, stated):
    data = bytearray(encoded(noise(3), "wav"))
    expected = soundfile.read(io.BytesIO(data), dtype="float32")[0]
    data[4:8] = struct.pack("<I", min(stated + 36, 0xFFFFFFFF))
    data[DATA_SIZE] = struct.pack("<I", stated)
    path = written(tmp_path, "a.wav", bytes(data))
    assert probe(path).missing_us == 0
    assert np.array_equal(whole(path)[:, 0], expected)


@pytest.mark.parametrize(
    "after",
    [b"cue " + struct.pack("<I", 900) + bytes(900), id3(bytes(900)), b"TAG".ljust(128, b" "), bytes(20)],
    ids=["markers", "a tag", "an old tag", "padding"],
)
def test_what_follows_the_sound_of_a_wav_is_not_sound(tmp_path, after):
    assert probe(written(tmp_path, "a.wav", encoded(noise(1), "wav") + after)).frames == RATE


def test_a_wav_may_grow_past_the_size_that_its_header_can_state(tmp_path, monkeypatch):
    data = bytearray(encoded(noise(1), "wav"))
    data[DATA_SIZE] = struct.pack("<I", 100)
    monkeypatch.setattr("inspector.backend.audio.containers.wave._LARGEST_RIFF", 1000)
    assert np.allclose(whole(written(tmp_path, "a.wav", bytes(data)))[:, 0], noise(1), atol=1e-4)


def test_the_waveform_and_the_checks_reach_the_end_of_a_joined_file(tmp_path):
    path = written(tmp_path, "talk.mp3", encoded(np.zeros(6 * RATE), "mp3") + encoded(SPEECH, "mp3"))
    envelope = Peaks(AudioSource(Recording(path, probe(path))), None).look(0, 10_000_000, 5, slice_s=60)
    assert (envelope.high > 0.05).tolist() == [False, False, False, True, True]
    words = [("this", 6.7, 7.5), ("second", 7.5, 8.5), ("recording", 8.5, 10)]
    transcript = inspector.open_transcript(transcript_of(tmp_path / "talk.json", words))
    assert inspector.check_transcript(transcript, path) == []
    assert listen(transcript, None).warnings == []


def test_the_checks_say_that_a_recording_is_cut_off(tmp_path):
    written(tmp_path, "talk.wav", encoded(SPEECH, "wav")[: -2 * 2 * RATE])
    transcript = inspector.open_transcript(transcript_of(tmp_path / "talk.json", [("this", 0.5, 4)]))
    (warning,) = listen(transcript, None).warnings
    assert warning.startswith("talk.wav is cut off, and lacks its last 0:02.")
