import random
from threading import Event

import pytest

from inspector import InspectorError
from inspector.backend.audio.find_recording import Video, find_video
from inspector.media.video_reader import VideoReader
from inspector.media.video_track import NoPictureError
from tests.backend.audio.sounds import need_multimedia
from tests.backend.audio.test_find_recording import eaf, opened
from tests.numbered_video import NUMBERED, SOUND_START, number_of, with_bytes_wiped
from tests.support import DATA

SECOND = 10**6


@pytest.fixture(autouse=True)
def _multimedia():
    need_multimedia()


def frame_at(reader, time, side=320):
    (frame,) = reader.read(time, time, side)
    assert frame.start <= time < frame.end
    return frame


@pytest.mark.parametrize(("origin", "from_sound", "shift"), [(0, True, SOUND_START), (SECOND, False, SECOND)])
def test_the_right_frame_is_found_in_any_order(origin, from_sound, shift):
    reader = VideoReader(Video(NUMBERED, origin, from_sound))
    for number in [*random.Random(1).sample(range(150), 150), *range(150)]:
        expected = 100 if 100 < number < 120 else number  # that one is held
        assert number_of(frame_at(reader, number * 40_000 + 20_000 - shift).image) == expected


def test_a_stretch_is_read_without_gaps_and_there_is_no_picture_outside_the_video():
    reader = VideoReader(Video(NUMBERED, -SECOND, False))
    frames = reader.read(0, 60 * SECOND, 80)
    assert [frame.end for frame in frames[:-1]] == [frame.start for frame in frames[1:]]
    assert [number_of(frame.image) for frame in frames[1:-1]] == [*range(101), *range(120, 150)]
    assert [(frame.image, frame.is_damaged) for frame in (frames[0], frames[-1])] == [(None, False)] * 2
    assert frames[1].image.size().toTuple() == (80, 45)


def test_a_phones_picture_is_upright_and_has_its_true_shape():
    image = frame_at(VideoReader(Video(DATA / "audio" / "turned.mp4", 0, True)), 50_000).image
    assert image.size().toTuple() == (90, 160)
    assert [image.pixelColor(45, y).lightness() > 128 for y in (5, 155)] == [False, True]  # its left is at the bottom


def test_damage_is_never_covered_by_an_old_picture(tmp_path):
    reader = VideoReader(Video(with_bytes_wiped(tmp_path / "a.mp4", 0.35, 0.6), 0, False))
    frames = {number: frame_at(reader, number * 40_000) for number in [*range(100), *range(120, 150)]}
    shown = {number: number_of(frame.image) for number, frame in frames.items() if not frame.is_damaged}
    assert len(shown) < 120
    assert (shown[10], shown[140]) == (10, 140)
    assert all(number * 40_000 - frames[number].start <= 100_000 for number in shown)


def test_a_read_that_is_stopped_leaves_the_reader_usable():
    reader, stop = VideoReader(Video(NUMBERED, 0, False)), Event()
    frame_at(reader, 0)
    stop.set()
    with pytest.raises(InspectorError):
        reader.read(SECOND, SECOND, 320, stop)
    assert number_of(frame_at(reader, SECOND).image) == 25


def test_a_file_of_sound_alone_has_no_picture():
    with pytest.raises(NoPictureError):
        VideoReader(Video(DATA / "audio" / "tones.m4a", 0, True))


@pytest.mark.parametrize(
    ("media", "sound", "expected"),
    [
        ([], "s.wav", None),
        ([], "talk.wav", ("Talk.MOV", 0, True)),
        (['"s.wav"', '"cam/v.mp4"'], "s.wav", ("cam/v.mp4", 0, True)),
        (['"s.wav"', '"gone.mp4"', '"file:///C:/old/talk.mov"'], "s.wav", ("Talk.MOV", 0, True)),
        (['"cam/v.mp4" TIME_ORIGIN="1000"', '"s.wav" TIME_ORIGIN="3000"'], "s.wav", ("cam/v.mp4", -2 * SECOND, False)),
        (['"cam/v.mp4" TIME_ORIGIN="4000"', '"s.wav"'], "cam/v.mp4", ("cam/v.mp4", 4 * SECOND, True)),
    ],
)
def test_the_video_of_a_recording_is_found(tmp_path, media, sound, expected):
    opened(tmp_path, "", "s.wav", "talk.wav", "Talk.MOV", "cam/v.mp4")
    found = find_video(eaf(tmp_path, *(f"MEDIA_URL={each}" for each in media)), tmp_path / sound)
    assert found == (expected and (tmp_path / expected[0], *expected[1:]))
