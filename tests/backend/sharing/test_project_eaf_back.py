"""A project's EAF goes on being worked on in ELAN, between a merge and the next export over it."""

import shutil
from xml.etree import ElementTree

import pytest

from inspector import InspectorError, open_review, open_transcript
from tests.backend.export import elan_rules
from tests.backend.export.elan_rules import annotations
from tests.backend.export.test_export import transcript_of
from tests.backend.export.test_in_place import names, tier_texts
from tests.backend.export.test_own_tiers import story_eaf
from tests.backend.export.test_project_eaf import template

NAMED = pytest.mark.parametrize("tier_names", [{}, {"utterances": "tx@C"}, {"utterances": "tx@A"}])


@pytest.fixture
def talk(tmp_path):
    rows = [(None, 0, 2, [("one", 0, 1.5), ("two", 1.5, 2)]), (None, 3, 5, [("three", 3, 4), ("four", 4, 5)])]
    return transcript_of(tmp_path, *rows).path


def retype(path, **texts):
    xml = path.read_text("utf-8")
    for old, new in texts.items():
        xml = xml.replace(f">{old.replace('_', ' ')}<", f">{new}<")
    path.write_text(xml, "utf-8")


def gloss(path, word, text):
    """Put a gloss under a word of speaker A's, or take the word's gloss away."""
    parent = next(id for id, (tier, said, *_) in annotations(path).items() if (tier, said) == ("word@A", word))
    tree = ElementTree.parse(path)
    tier = tree.find("TIER[@TIER_ID='gloss@A']")
    tier[:] = [each for each in tier if each[0].get("ANNOTATION_REF") != parent]
    if text:
        wrapper = ElementTree.SubElement(tier, "ANNOTATION")
        new = ElementTree.SubElement(wrapper, "REF_ANNOTATION", ANNOTATION_ID=f"new-{word}", ANNOTATION_REF=parent)
        ElementTree.SubElement(new, "ANNOTATION_VALUE").text = text
    tree.write(path, "utf-8")


def of_tiers(path, *tiers):
    return {id: each for id, each in annotations(path).items() if each[0] in tiers}


@NAMED
@pytest.mark.parametrize("output", ["story.eaf", "story2.eaf"])
def test_only_the_added_tiers_are_merged_and_replaced(tmp_path, talk, tier_names, output):
    story = story_eaf(tmp_path)
    out = tmp_path / output
    with open_review(talk) as review:
        review.export(out, add_to=story.path, tier_names=tier_names, overwrite=True)
        all_tiers = names(open_transcript(out))
        retype(out, one_two="one too", it_rains="it pours", ku_mi="ku mí")
        projects = of_tiers(out, *names(story))
    with open_review(talk) as review:
        assert review.changed_exports() == [f"{output} was changed elsewhere: the text of 1 segment."]
        review.merge(out)
        assert review.transcript.segments.texts() == ["one too", "three four"]
        review.set_text(1, "three for")
        review.export(out, add_to=story.path, tier_names=tier_names)
        assert review.changed_exports() == []
    elan_rules.check(out)
    assert of_tiers(out, *names(story)) == projects
    assert names(open_transcript(out)) == all_tiers
    assert tier_texts(open_transcript(out))[all_tiers[-2]] == ["one too", "three for"]


def test_a_plain_export_over_the_projects_eaf_keeps_the_project(tmp_path, talk):
    story = story_eaf(tmp_path)
    before = annotations(story.path)
    with open_review(talk) as review:
        review.export(story.path, add_to=story.path, overwrite=True)
        review.export(story.path)
        review.export(story.path)
        with pytest.raises(InspectorError, match="already exists"):
            review.export(story.path, template=template(tmp_path / "elsewhere"))
    assert of_tiers(story.path, *names(story)) == before


def test_a_copy_that_comes_back_under_another_name_brings_only_the_added_tiers(tmp_path, talk):
    with open_review(talk) as review:
        review.export(tmp_path / "out.eaf", add_to=story_eaf(tmp_path).path, tier_names={"utterances": "tx@C"})
        mailed = shutil.copy(tmp_path / "out.eaf", tmp_path / "mailed.eaf")
        retype(mailed, one_two="one too", ku_mi="ku mí")
        review.merge(mailed)
        assert review.transcript.segments.texts() == ["one too", "three four"]


@pytest.mark.parametrize("word_type", ["parts", "timed"])
def test_glosses_typed_into_a_filled_template_stay_under_their_words(tmp_path, talk, word_type):
    out = tmp_path / "out.eaf"
    with open_review(talk) as review:
        review.export(out, template=template(tmp_path, word_type))
        tiers = names(open_transcript(out))
        gloss(out, "two", "NUM")
        glosses = of_tiers(out, "gloss@A")
        review.merge(out)
        review.set_text(1, "three for")
        review.export(out, template=tmp_path / "project.etf")
        review.insert(6, 7, "five")
        review.set_note(0, "ft", "un deux")
        review.export(out)
        assert review.changed_exports() == []
    elan_rules.check(out)
    again = open_transcript(out)
    assert names(again) == tiers
    assert of_tiers(out, "gloss@A") == glosses
    assert (tier_texts(again)["tx@A"], tier_texts(again)["ft@A"]) == (["one two", "three for", "five"], ["un deux"])


def test_glosses_changed_in_an_export_of_the_users_own_eaf_stay_in_their_tier(tmp_path):
    story = story_eaf(tmp_path)
    out = tmp_path / "out.eaf"
    with open_review(story.path) as review:
        review.export(out)
        gloss(out, "ku", None)
        retype(out, SA="3SG")
        glosses = of_tiers(out, "gloss@A")
        review.merge(out)
        review.set_text(0, "ɓa ɗe ŋó")
        review.export(out)
    assert names(open_transcript(out)) == names(story)
    assert of_tiers(out, "gloss@A") == glosses
    assert annotations(out)["tx-ɓa"][1] == "ɓa ɗe ŋó"


def test_ids_in_a_template_are_named_after_the_source_and_not_its_review_file(tmp_path, talk, in_process):
    with open_review(talk) as review:
        review.mark(0, "checked")
    in_process("export", review.path, "-o", tmp_path / "out.eaf", "--template", template(tmp_path))
    assert tier_texts(open_transcript(tmp_path / "out.eaf"))["ref@A"] == ["source.001", "source.002"]
