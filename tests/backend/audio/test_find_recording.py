import unicodedata
from dataclasses import replace

import pytest

import inspector
from inspector.backend.audio.find_recording import find_recording, origin_us, recording_named
from inspector.backend.audio.wrong_recording import mismatch
from inspector.backend.display.lanes import build_lanes
from tests.backend.audio.sounds import transcript_of
from tests.support import written


def opened(folder, name, *beside):
    for each in beside:
        (folder / each).parent.mkdir(exist_ok=True)
        (folder / each).touch()
    return replace(inspector.open_transcript(transcript_of(folder / "t.json", [("a", 0, 1)])), path=folder / name)


def eaf(folder, *media):
    descriptors = "".join(f"<MEDIA_DESCRIPTOR {each}/>" for each in media)
    text = f"""<ANNOTATION_DOCUMENT><HEADER>{descriptors}</HEADER><TIME_ORDER>
        <TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="500"/></TIME_ORDER>
        <TIER TIER_ID="x"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
        <ANNOTATION_VALUE>hi</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER></ANNOTATION_DOCUMENT>"""
    return inspector.open_transcript(written(folder, "talk.eaf", text))


@pytest.mark.parametrize(
    ("name", "beside", "expected"),
    [
        ("talk.json", ["talk.mp3", "talk.wav", "other.wav"], "talk.wav"),
        ("talk.review.json", ["talk.flac", "other.wav"], "talk.flac"),
        ("talk.mp3.json", ["talk.mp3", "talk.wav"], "talk.mp3"),
        ("talk.wav.json", ["talk.flac", "other.wav"], "talk.flac"),
        ("talk.tiny.words.json", ["TALK.WAV", "other.wav"], "TALK.WAV"),
        ("day.2.json", ["day.wav", "day.2.wav"], "day.2.wav"),
        (unicodedata.normalize("NFD", "ñu.json"), ["ñu.wav", "other.wav"], "ñu.wav"),
        ("talk.json", ["only.m4a", "only.wav", "._only2.wav"], "only.wav"),
        ("talk.json", ["one.wav", "two.wav"], None),
        ("talk.json", [], None),
    ],
)
def test_found_by_name_or_as_the_only_one(tmp_path, name, beside, expected):
    assert find_recording(opened(tmp_path, name, *beside)) == (expected and tmp_path / expected)


def test_a_review_files_recording_comes_first_and_then_the_users_choice(tmp_path):
    transcript, chosen = opened(tmp_path, "talk.json", "talk.wav", "a.wav", "b.wav"), tmp_path / "b.wav"
    assert find_recording(replace(transcript, audio=tmp_path / "a.wav"), chosen=chosen).name == "a.wav"
    assert find_recording(replace(transcript, audio=tmp_path / "gone.wav"), chosen=chosen).name == "b.wav"
    assert find_recording(transcript, chosen=tmp_path / "gone.wav").name == "talk.wav"


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ('MEDIA_URL="file:///gone/x.wav" RELATIVE_MEDIA_URL="./media/my talk.wav"', "media/my talk.wav"),
        ('MEDIA_URL="{folder}/media/my%20talk.wav"', "media/my talk.wav"),
        (r'MEDIA_URL="file:///C:\Field\moved.wav"', "moved.wav"),
        ('RELATIVE_MEDIA_URL="./talk.eaf"', "talk.wav"),
        ("", "talk.wav"),
    ],
)
def test_an_eafs_link_is_followed(tmp_path, link, expected):
    opened(tmp_path, "", "talk.wav", "moved.wav", "media/my talk.wav")
    assert find_recording(eaf(tmp_path, link.format(folder=tmp_path.as_uri()))) == tmp_path / expected


def test_an_eafs_sound_is_preferred_to_its_video_and_keeps_its_own_origin(tmp_path):
    opened(tmp_path, "", "v.mp4", "s.wav")
    transcript = eaf(tmp_path, 'MEDIA_URL="v.mp4" TIME_ORIGIN="1000"', 'MEDIA_URL="s.wav" TIME_ORIGIN="3000"')
    assert find_recording(transcript) == tmp_path / "s.wav"
    in_file = [transcript.segments.start[0] + origin_us(transcript, tmp_path / name) for name in ("v.mp4", "s.wav")]
    assert in_file == [1_000_000, 3_000_000]


def test_each_of_several_recordings_is_found_by_its_own_name_only(tmp_path):
    opened(tmp_path, "", "all.wav", "one.flac", "clips/two.wav")
    lines = [
        f'{{"audio_filepath": "{name}", "pred_text": "a"}}' for name in ("/gone/one.wav", "clips/two.wav", "x.wav")
    ]
    transcript = inspector.open_transcript(written(tmp_path, "all.json", "\n".join(lines)))
    found = [find_recording(transcript, name) for name in transcript.recordings]
    assert found == [tmp_path / "one.flac", tmp_path / "clips/two.wav", None]


@pytest.mark.parametrize(
    ("stated", "length", "evidence"),
    [(None, 60, None), (None, 52, None), (None, 170, None), (60, 61, None), (900, 900, None),
     (None, 20, "goes on until 1:00"), (None, 900, "ends at 1:00"), (60, 90, "a recording of 1:00")],
)  # fmt: skip
def test_only_a_plain_mismatch_is_reported(tmp_path, stated, length, evidence):
    path = transcript_of(tmp_path / "t.json", [("a", at, at + 1) for at in range(60)])
    found = mismatch(build_lanes(inspector.open_transcript(path)), stated and stated * 10**6, length * 10**6)
    assert found.endswith(evidence) if evidence else found is None


def test_a_recording_is_known_by_its_name_as_a_mac_spells_it(tmp_path):
    transcript = inspector.open_transcript(written(tmp_path, "all.ctm", "uno 1 0.5 0.4 ha\nDía 1 0.5 0.4 ha\n"))
    assert recording_named(transcript, tmp_path / unicodedata.normalize("NFD", "día.wav")) == 1
