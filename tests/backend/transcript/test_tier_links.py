"""Which tiers of a TextGrid or EAF are read as notes and marks."""

import json

import msgspec
import pympi
import pytest

from inspector import open_transcript
from inspector.backend.corrections.edits import marks
from inspector.backend.storage.review_file.original_columns import decode_original, encode_original
from inspector.backend.transcript.model import Remark
from inspector.backend.transcript.tiers import TierInfo
from tests.backend.export.test_in_place import (
    as_version_1,
    both_formats,
    edited,
    exported,
    lines,
    move_end,
    names,
    praat_grid,
    tier_texts,
    toolbox_eaf,
)
from tests.support import DATA


def test_associated_tiers_are_notes_named_without_their_speaker(tmp_path):
    story = toolbox_eaf(tmp_path, with_words=True)
    assert story.source_note_tiers == ("ft", "nt")
    assert lines(story) == [("ɓa ɗe", None, {"ft": "it rains", "nt": "unsure"}), ("ŋo ku", None, {})]
    assert [each.get("notes") for each in story.to_dict()["segments"]] == [{"ft": "it rains", "nt": "unsure"}, None]
    assert story.tiers[3].info == TierInfo("nt@A", "Ana", "ft@A", "associated")
    assert story.tiers[4].info == TierInfo("wd@A", "Ana", "ref@A", "included")


def test_notes_and_tiers_are_kept_in_a_review_files_original(tmp_path):
    story = toolbox_eaf(tmp_path)
    stored = json.loads(encode_original(story)) | {"later": 1}
    stored["tiers"][0]["later"] = stored["remarks"][0]["later"] = stored["words"]["later"] = []
    found = decode_original(msgspec.Raw(json.dumps(stored).encode()), story.path)
    assert found.remarks == {0: Remark(None, (("ft", "it rains"), ("nt", "unsure")))}
    assert found.source_note_tiers == ("ft", "nt")
    for each in (found, as_version_1(story)):
        assert [tier.info for tier in each.tiers] == [tier.info for tier in story.tiers]
    stored["remarks"][0]["segment"] = 2
    with pytest.raises(ValueError, match="not there"):
        decode_original(msgspec.Raw(json.dumps(stored).encode()), story.path)


def test_the_last_releases_review_of_an_eaf_knows_which_tier_depends_on_which():
    tiers = open_transcript(DATA / "reviews/v1-eaf.review.json").tiers
    assert any(tier.info.parent for tier in tiers)
    assert all((tier.info.parent is None) == (tier.info.relation == "root") for tier in tiers)


def plain_eaf(folder):
    eaf = pympi.Eaf()
    eaf.add_tier("Transcription", part="Ana")
    for start, text in [(1000, "a b"), (3000, "c"), (5000, "d")]:
        eaf.add_annotation("Transcription", start, start + 1000, text)
    eaf.remove_tier("default")
    eaf.to_file(str(folder / "plain.eaf"))
    return open_transcript(folder / "plain.eaf")


@both_formats
def test_the_speech_as_it_was_does_not_reopen_as_notes(tmp_path, suffix):
    changed = edited(plain_eaf(tmp_path), (move_end, 0, 0.2))
    again, _ = exported(changed, suffix)
    assert "Transcription" in names(again)
    assert lines(again) == lines(changed)


def test_marks_reopen_from_a_textgrid_that_could_not_name_the_participant(tmp_path):
    edits = (marks.add_tier, "ft"), (marks.set_note, 0, "ft", "x"), (marks.set_status, [1], "checked")
    again, _ = exported(edited(plain_eaf(tmp_path), *edits), "TextGrid")
    assert lines(again) == [("a b", None, {"ft": "x"}), ("c", "checked", {}), ("d", None, {})]


def test_a_textgrid_tier_is_notes_only_if_all_its_intervals_are_segments(tmp_path):
    path = praat_grid(
        tmp_path,
        Ana=[(1, 2, "a b"), (5, 6, "c")],
        Ben=[(3, 4, "d")],
        translation=[(1, 2, "x"), (3, 4, "y")],
        phones=[(1, 1.5, "a"), (5, 6, "c")],
        unused=[],
    )
    story = open_transcript(path, tier=["Ana", "Ben"])
    assert story.source_note_tiers == ("translation",)
    changed = edited(story, (marks.set_note, 2, "translation", "z"), (marks.set_note, 0, "translation", ""))
    again, _ = exported(changed, "TextGrid")
    assert tier_texts(again) == tier_texts(story) | {"translation": ["y", "z"]}


def test_marks_survive_a_boundary_that_was_dragged_on_one_tier_and_a_typo_is_named(tmp_path):
    spoken = [(1, 2.2, "a b"), (5, 6, "c")]
    story = open_transcript(praat_grid(tmp_path, utterances=spoken, status=[(1, 2, "Checked")]))
    assert story.status(0) == "checked"
    story = open_transcript(praat_grid(tmp_path, utterances=spoken, status=[(1, 2, "checked"), (5, 6, "chekced")]))
    assert "“chekced” is neither" in story.warnings[0]
