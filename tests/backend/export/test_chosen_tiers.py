"""Exporting files whose speech is on a child tier, on tiers of words or speakers, or on a medium's own clock."""

from pathlib import PurePosixPath, PureWindowsPath

import msgspec
import pytest

from inspector import export_transcript, open_transcript
from inspector.backend.audio.find_recording import origin_us
from inspector.backend.corrections.edits import marks
from inspector.backend.corrections.edits.text import retype
from inspector.backend.export.eaf import media_url
from inspector.backend.formats.exchange import eaf as eaf_reader
from inspector.backend.formats.exchange import textgrid as grid_reader
from inspector.backend.storage.review_file.original_columns import decode_original, encode_original
from tests.backend.export.test_in_place import edited, move_end, names, tier_texts
from tests.backend.formats.annotation_files import ANA, BEN, FLEX, TOOLBOX, TWO_MEDIA, WORDS, at, grid
from tests.support import written


def opened(tmp_path, name, content):
    return open_transcript(written(tmp_path, name, content))


def again(transcript, name, **options):
    path = transcript.path.with_name(name)
    export_transcript(transcript, path, **options)
    return open_transcript(path)


def turns(transcript):
    return [(text, transcript.speaker(row)) for row, text in enumerate(transcript.segments.texts())]


def test_corrections_go_back_into_the_child_that_held_the_speech(tmp_path):
    source = opened(tmp_path, "a.eaf", TOOLBOX)
    out = again(edited(source, (retype, 1, "which good year")), "out.eaf")
    assert tier_texts(out) == tier_texts(source) | {"tx@B": ["which good year", "I remember that"]}


@pytest.mark.parametrize(
    ("name", "content", "tier"),
    [
        ("a.eaf", FLEX, "A_word-txt-qaa"),
        ("a.TextGrid", grid({"word": [*WORDS, (4.75, 5, "sp")]}), "word"),
        ("a.TextGrid", grid({"ortho": ANA, "word": WORDS}), "word"),
    ],
    ids=["under ids", "alone", "beside sentences"],
)
def test_a_word_for_a_word_goes_back_into_a_tier_of_words(tmp_path, name, content, tier):
    source = opened(tmp_path, name, content)
    out = again(edited(source, (retype, 0, "the rivers rose")), "out" + source.path.suffix)
    assert names(out) == names(source)
    assert tier_texts(out)[tier] == [text.replace("river", "rivers") for text in tier_texts(source)[tier]]
    assert out.segments.texts() == ["the rivers rose", "before the harvest"]


@pytest.mark.parametrize("suffix", ["eaf", "TextGrid"])
@pytest.mark.parametrize("content", [TOOLBOX, FLEX], ids=["Toolbox", "FLEx"])
@pytest.mark.parametrize("edit", [(retype, 0, "it rose"), (move_end, 0, 0.1), (marks.set_status, [0], "checked")])
def test_speech_speakers_and_translations_come_back(tmp_path, content, suffix, edit):
    corrected = edited(opened(tmp_path, "a.eaf", content), edit)
    out = again(corrected, f"out.{suffix}")
    assert out.segments.texts() == corrected.segments.texts()
    assert len(out.speakers) == len(corrected.speakers) or (len(corrected.speakers), suffix) == (1, "TextGrid")
    assert out.status(0) == corrected.status(0)
    if content is TOOLBOX:
        assert out.note(1, "ft") == "quelle année"
    else:
        assert "avant la récolte" in out.notes(1).values()


@pytest.mark.parametrize("suffix", ["eaf", "TextGrid"])
def test_an_export_for_the_aligner_opens_with_every_speaker(tmp_path, suffix):
    source = opened(tmp_path, "a.eaf", TOOLBOX)
    assert turns(again(source, f"out.{suffix}", preset="mfa")) == turns(source)


def test_the_old_speech_does_not_come_back_as_notes(tmp_path):
    source = opened(tmp_path, "a.TextGrid", grid({"speech": ANA}))
    assert again(edited(source, (move_end, 0, 0.1)), "out.TextGrid").note_tiers == ()


def test_trigraphs_stay_where_nothing_was_typed_and_a_typed_backslash_survives(tmp_path):
    source = opened(tmp_path, "a.TextGrid", grid({"tx": at(r"\shi a", "two")}))
    out = again(edited(source, (retype, 1, r"ŋa C:\ng")), "out.TextGrid")
    assert out.segments.texts() == ["ʃi a", r"ŋa C:\ng"]
    assert r'"\shi a"' in out.path.read_text("utf-8")


def test_an_older_review_exports_its_trigraphs_as_trigraphs(tmp_path, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(grid_reader, "from_trigraphs", str)
        source = opened(tmp_path, "a.TextGrid", grid({"tx": at(r"\shi a", r"\ng a")}))
    assert again(edited(source, (retype, 1, r"\ng o")), "out.TextGrid").segments.texts() == ["ʃi a", "ŋ o"]


def test_times_are_those_of_the_sound_and_not_of_the_first_medium(tmp_path):
    source = opened(tmp_path, "a.eaf", TWO_MEDIA)
    saved = decode_original(msgspec.Raw(encode_original(source)), source.path)
    assert again(saved, "out.TextGrid").segments.seconds(0) == (2, 3)
    assert again(edited(saved, (move_end, 0, 0.5)), "out.eaf").segments.seconds(0) == (2, 3.5)
    assert [origin_us(saved, tmp_path / name) for name in ("s.wav", "cam.mp4")] == [0, 4_000_000]
    (tmp_path / "cam.mp4").touch()
    assert "In cam.mp4, everything is 4 s later." in " ".join(export_transcript(saved, tmp_path / "out.srt"))


def test_an_older_review_stays_on_the_first_mediums_clock(tmp_path, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(eaf_reader, "_best_origin_us", lambda _: 5_000_000)
        stored = msgspec.json.decode(encode_original(opened(tmp_path, "a.eaf", TWO_MEDIA)))
    del stored["document"]["origin_us"]
    saved = decode_original(msgspec.Raw(msgspec.json.encode(stored)), tmp_path / "a.eaf")
    assert origin_us(saved, tmp_path / "s.wav") == -4_000_000
    assert again(edited(saved, (move_end, 0, 0.5)), "out.eaf").segments.seconds(0) == (2, 3.5)


@pytest.mark.parametrize(("name", "kind"), [("a.WAV", "audio/x-wav"), ("a.flac", "audio/*"), ("a.mkv", "video/*")])
def test_media_have_the_types_that_elan_knows(tmp_path, name, kind):
    (tmp_path / name).touch()
    out = again(opened(tmp_path, "a.TextGrid", grid({"Ben": BEN})), "out.eaf")
    assert f'MIME_TYPE="{kind}"' in out.path.read_text("utf-8")


def test_media_are_linked_as_elan_links_them():
    assert media_url(PureWindowsPath(r"\\server\share\day 1.wav")) == "file://server/share/day 1.wav"
    assert media_url(PureWindowsPath(r"C:\Field\a.wav")) == "file:///C:/Field/a.wav"
    assert media_url(PurePosixPath("/data/a.wav")) == "file:///data/a.wav"
