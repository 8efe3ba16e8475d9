import unicodedata

import pympi
import pytest
from praatio import textgrid

import inspector
from inspector import InspectorError
from inspector.backend.corrections.edits import marks, structure
from inspector.backend.corrections.edits.boundaries import move_edge
from inspector.backend.corrections.edits.revert import revert
from inspector.backend.transcript.selection import Selection
from tests.support import RECORDINGS, read, spans, written

SECOND = 10**6
CTM = "a 1 1 1 one 0.9\na 1 2 1 two 0.2\na 1 3.4 0.6 three 0.8\na 1 10 1 four 0.7\n"


@pytest.fixture
def desk(opened, tmp_path):
    return opened(written(tmp_path, "a.ctm", CTM))


def words(desk):
    return [(*span, word["timing"]) for word in desk.transcript.to_dict()["words"] for span in spans([word])]


def test_unchanged_words_keep_their_times_and_new_ones_are_estimated(desk):
    assert words(desk.type(0, "one to do a three"))[:5] == [
        ("one", 1, 2, "source"),
        ("to", 2, 2.4, "estimated"),
        ("do", 2.4, 2.8, "estimated"),
        ("a", 2.8, 3, "estimated"),
        ("three", 3.4, 4, "source"),
    ]


def test_an_inserted_word_goes_into_the_pause(desk):
    _, two, (text, start, end, timing), three, _ = words(desk.type(0, "one two and three"))
    assert (two[1:3], three[1:3], text, timing) == ((2, 3), (3.4, 4), "and", "estimated")
    assert 3 == start < end <= 3.4


def test_the_recognisers_tokens_stay_under_a_correction(opened, talk):
    desk = opened(talk)
    before = desk.transcript.to_dict()["tokens"]
    after = desk.type(0, desk.texts[0].replace("second", "third")).transcript.to_dict()["tokens"]
    assert [each["id"] for each in after] == [each["id"] for each in before]
    assert [old["word"] for old, new in zip(before, after, strict=True) if old != new] == [3]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_typed_text_is_never_normalised(desk, form):
    text = unicodedata.normalize(form, "ẹ̀kọ́ ma⁵⁵\xa0!")
    assert inspector.open_transcript(desk.type(0, text).close().path).segments.text(0) == text


def test_typing_in_japanese_changes_only_the_word_that_was_touched(opened, tmp_path):
    desk = opened(written(tmp_path, "ja.json", (RECORDINGS / "ja/whisper-cpp.tiny.full.json").read_bytes()))
    before, text = words(desk), desk.texts[0]
    after = words(desk.type(0, "雨" + text[1:]))
    assert after[0][0].startswith("雨")
    assert after[1:] == before[1:]


def test_splitting_and_merging_again_leaves_no_correction(desk):
    desk.edit(structure.split_segment, 0, len("one two"))
    assert spans(desk.transcript.to_dict()["segments"])[:2] == [("one two", 1, 3), ("three", 3.4, 4)]
    assert not desk.edit(structure.merge_segments, 0, 1).document.corrections.slots


def test_a_boundary_pushes_its_neighbour_and_never_swallows_it(desk):
    assert words(desk.edit(move_edge, Selection.of("words", 0), "end", 9 * SECOND))[:2] == [
        ("one", 1, 2.99, "edited"),
        ("two", 2.99, 3, "edited"),
    ]


def test_one_word_is_reverted_and_the_other_correction_stays(desk):
    desk.type(0, "won two tree").edit(revert, Selection.of("words", 0))
    assert desk.texts[0] == "one two tree"
    assert desk.transcript.to_dict()["words"][0]["confidence"] == 0.9


def test_a_tier_cannot_take_the_name_of_the_speech(desk):
    with pytest.raises(InspectorError, match="already a tier"):
        desk.edit(marks.add_tier, "Words")


def test_an_eaf_carries_the_original_notes_and_marks(desk, tmp_path):
    desk.type(0, "won two").edit(marks.add_tier, "gloss").edit(marks.set_note, 0, "gloss", "1 2")
    desk.edit(marks.set_status, [1], "doubtful").edit(marks.rename_speaker, desk.transcript.speaker(0), "Ana")
    inspector.export_transcript(desk.transcript, tmp_path / "a.eaf", original=True)
    eaf = pympi.Eaf(tmp_path / "a.eaf")
    found = {name: [each[2] for each in eaf.get_annotation_data_for_tier(name)] for name in eaf.get_tier_names()}
    assert found == {
        "Ana - utterances": ["won two", "four"],
        "Ana - words": ["won", "two", "four"],
        "Ana - original": ["one two three", "four"],
        "Ana - gloss": ["1 2"],
        "Ana - status": ["doubtful"],
    }


@pytest.mark.parametrize("suffix", [".eaf", ".TextGrid"])
def test_an_export_that_is_corrected_again_keeps_its_tiers(desk, opened, tmp_path, suffix):
    inspector.export_transcript(desk.transcript, source := tmp_path / f"b{suffix}")
    review = opened(source).type(0, "won two three").close().path
    inspector.export_transcript(inspector.open_transcript(review), out := tmp_path / f"c{suffix}")
    found = read(out)
    assert spans(found["words"])[0] == ("won", 1, 2)
    assert [tier["name"] for tier in found["tiers"]] == [tier["name"] for tier in read(source)["tiers"]]
    if suffix == ".TextGrid":
        assert len(textgrid.openTextgrid(str(out), False).tierNames) == 2


def test_a_french_space_before_a_mark_loses_no_word(desk, tmp_path):
    inspector.export_transcript(desk.type(0, "one two three\xa0?").transcript, tmp_path / "a.eaf")
    assert [word["text"] for word in read(tmp_path / "a.eaf")["words"]] == ["one", "two", "three", "?", "four"]
