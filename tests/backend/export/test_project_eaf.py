"""Exports into a project's own EAF or template, and tier names in ELAN's manner."""

import re

import pytest

from inspector import InspectorError, export_transcript, open_review, open_transcript
from tests.backend.export import elan_rules
from tests.backend.export.test_export import transcript_of
from tests.backend.export.test_in_place import REVIEWED, lines, names, reviewed, tier_texts
from tests.backend.export.test_own_tiers import story_eaf
from tests.support import written


def template(folder, word_type="parts"):
    """The story's tiers with no annotations. Those of A name Ben, and those of B nobody."""
    xml = story_eaf(folder, word_type).path.read_text("utf-8")
    xml = re.sub(r"<ANNOTATION>.*?</ANNOTATION>|<TIME_SLOT [^>]*>", "", xml)
    return written(folder, "project.etf", xml.replace('PARTICIPANT="Ben"', "").replace('"Ana"', '"Ben"'))


def exported(transcript, folder, **options):
    messages = export_transcript(transcript, folder / "out.eaf", **options)
    elan_rules.check(folder / "out.eaf")
    return open_transcript(folder / "out.eaf"), messages


@pytest.mark.parametrize("word_type", ["parts", "timed", "within"])
def test_a_template_gets_each_speakers_speech_words_and_notes(tmp_path, word_type):
    again, messages = exported(reviewed(tmp_path), tmp_path, template=template(tmp_path, word_type))
    assert lines(again) == REVIEWED
    assert again.speakers == ("Ana", "Ben")
    texts = tier_texts(again)
    assert (texts["tx@A"], texts["word@A"], texts["ref@B"]) == (
        ["four five"],
        ["four", "five"],
        ["source.001", "source.003"],
    )
    assert messages[0] == "Ana's speech is in “tx@B”, “word@B”, “ft@B” and “status@B”."


def test_a_speaker_never_gets_the_tiers_of_another_participant(tmp_path):
    talk = transcript_of(tmp_path, ("Cy", 0, 1, [("a", 0, 1)]), ("Di", 2, 3, [("b", 2, 3)]))
    texts = tier_texts(exported(talk, tmp_path, template=template(tmp_path))[0])
    assert (texts["tx@A"], texts["tx@B"], texts["tx@Di"], texts["gloss@Di"]) == ([], ["a"], ["b"], [])


def test_tiers_are_added_to_an_eaf_with_all_of_it_kept(tmp_path):
    story = story_eaf(tmp_path, "timed")
    talk = transcript_of(tmp_path, (None, 1, 3, [("a", 1, 2), ("b", 2, 3)]))
    again, messages = exported(talk, tmp_path, add_to=story.path, tier_names={"utterances": "tx@A"})
    assert tier_texts(again) == tier_texts(story) | {"tx@A 2": ["a b"], "words@A": ["a", "b"]}
    assert elan_rules.annotations(story.path).items() <= elan_rules.annotations(again.path).items()
    assert messages[0] == "story.eaf has a tier “tx@A” already, so the new one is “tx@A 2”."
    with pytest.raises(InspectorError, match="already exists"):
        export_transcript(talk, story.path, add_to=story.path)
    export_transcript(talk, story.path, add_to=story.path, overwrite=True)
    assert names(open_transcript(story.path)) == [*names(story), "utterances", "words"]


def test_added_tiers_follow_the_eafs_offset(tmp_path):
    header = '<HEADER><MEDIA_DESCRIPTOR MEDIA_URL="a.wav" MIME_TYPE="audio/x-wav" TIME_ORIGIN="1500"/></HEADER>'
    late = written(tmp_path, "late.eaf", story_eaf(tmp_path).path.read_text("utf-8").replace("<HEADER/>", header))
    talk = transcript_of(tmp_path, (None, 0, 1, [("a", 0, 1)]), (None, 2, 3, [("b", 2, 3)]))
    again, messages = exported(talk, tmp_path, add_to=late)
    assert ("utterances", "b", 500, 1500) in elan_rules.annotations(again.path).values()
    assert "before the EAF's clock starts" in messages[0]


def test_a_review_can_merge_what_was_edited_in_a_filled_template(tmp_path):
    talk = transcript_of(tmp_path, ("Ben", 0, 2, [("one", 0, 1), ("two", 1, 2)]))
    with open_review(talk.path) as review:
        review.export(out := tmp_path / "out.eaf", template=template(tmp_path))
        out.write_text(out.read_text("utf-8").replace(">one two<", ">one too<"), "utf-8")
        review.merge(out)
        assert review.transcript.segments.texts() == ["one too"]


def test_a_name_with_an_at_sign_puts_the_speaker_after_it(tmp_path):
    again, _ = exported(reviewed(tmp_path), tmp_path, tier_names={"utterances": "tx@A"})
    assert names(again) == [f"{role}@{name}" for name in ("Ana", "Ben") for role in ("tx", "words", "ft", "status")]
    assert lines(again) == REVIEWED


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.eaf", {"template": "source.json"}, "neither an EAF nor an ELAN template"),
        ("out.eaf", {"template": "story.eaf"}, "holds annotations"),
        ("out.eaf", {"add_to": "gone.eaf"}, "gone.eaf"),
        ("out.eaf", {"template": "project.etf", "tier_names": {"utterances": "orth"}}, "has no tier “orth”"),
        ("out.eaf", {"template": "project.etf", "add_to": "story.eaf"}, "not both"),
        ("out.srt", {"template": "project.etf"}, "Only an EAF"),
    ],
)
def test_what_cannot_be_done_is_refused(tmp_path, monkeypatch, name, options, message):
    template(tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InspectorError, match=message):
        export_transcript(transcript_of(tmp_path, (None, 0, 1, [("a", 0, 1)])), name, **options)
    assert not (tmp_path / name).exists()
