"""Exports that come back from ELAN, Praat and other programs."""

import json
import pickle
import shutil
from contextlib import contextmanager
from xml.etree import ElementTree

import parselmouth
import pytest

import inspector
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import FORMATS
from inspector.backend.sharing.merging import merge_file
from inspector.backend.sharing.outside_changes import changed_exports
from inspector.backend.sharing.sending import send
from inspector.backend.sharing.work import Work
from inspector.backend.storage.open_review import OpenRequest, open_review
from tests.backend.sharing.editing_outside import LINES, column, dump, retype_in_eaf, rewrite, talk, texts_in, words
from tests.support import DATA, RECORDINGS, written
from tests.tiered import story


@contextmanager
def in_praat(path):
    """Runs Praat's commands on a TextGrid, and has Praat save it."""
    grid = parselmouth.read(str(path))
    yield lambda *command: parselmouth.praat.call(grid, *command)
    grid.save(str(path))


def tiers_of(path):
    tiers = inspector.open_transcript(path).to_dict()["tiers"]
    return {tier["name"]: [(each["text"], each["start"], each["end"]) for each in tier["items"]] for tier in tiers}


@pytest.mark.parametrize("suffix", ["eaf", "TextGrid", "srt", "vtt", "csv", "tsv", "txt"])
def test_edits_on_both_sides_meet_word_by_word(review, tmp_path, suffix):
    review.export(path := tmp_path / f"out.{suffix}")
    review.set_text(1, "Ó lọ sí ọjà")
    rewrite(path, "ó lọ sí ọjà", "ó lọ sí oko")
    assert review.changed_exports() == [f"{path.name} was changed elsewhere: the text of 1 segment."]
    assert review.merge(path, "Adé") == []
    assert words(review, 1) == [("Ó", 11, 12, None), ("lọ", 12, 13, 0.25), ("sí", 13, 14, 0.25), ("oko", 14, 15, None)]
    assert column(review, "author") == [None, "Adé", None]
    assert review.changed_exports() == []


@pytest.mark.parametrize("suffix", ["eaf", "TextGrid", "srt", "csv", "ctm", "json"])
def test_the_repairs_of_an_export_are_no_edits(tmp_path, suffix):
    faulty = "a 1 Ana 0.0004 9 one two\na 1 Ana 2 3 and\na 1 Ben 1 3 o\x01 p\na 1 Ana 5 5 five\n"
    with inspector.open_review(written(tmp_path, "talk.stm", faulty)) as review:
        before = review.transcript.to_dict()["segments"]
        review.export(path := tmp_path / f"out.{suffix}")
        path.write_text(path.read_text("utf-8").replace("five", "six"), "utf-8")
        assert review.merge(path) == []
        after = review.transcript.to_dict()["segments"]
    assert [each["text"] for each in after] == [each["text"].replace("five", "six") for each in before]
    assert [(each["start"], each["end"], each["speaker"]) for each in after] == [
        (each["start"], each["end"], each["speaker"]) for each in before
    ]


def test_made_up_times_do_not_come_back_into_an_untimed_text(tmp_path):
    with inspector.open_review(written(tmp_path, "talk.txt", "one two\nthree four\n")) as review:
        review.export(path := tmp_path / "out.eaf")
        retype_in_eaf(path, "utterances", 1, "three FOUR")
        review.merge(path)
        assert (column(review, "text"), column(review, "start")) == (["one two", "three FOUR"], [None, None])


def test_saving_again_without_a_change_is_no_change(review, eaf, tmp_path):
    review.export(grid := tmp_path / "talk.TextGrid")
    sent = eaf.read_bytes(), grid.read_bytes()
    ElementTree.parse(eaf).write(eaf, "utf-8")
    with in_praat(grid):
        pass
    assert eaf.read_bytes() not in sent
    assert grid.read_bytes() not in sent
    assert review.changed_exports() == []
    assert (review.merge(eaf), review.merge(grid), review.undo()) == ([], [], False)


def test_praat_splits_joins_and_deletes_on_one_tier_only(review, tmp_path):
    for row in range(3):
        review.set_note(row, "ft", f"note {row}")
        review.mark(row, "checked")
    review.export(path := tmp_path / "talk.TextGrid")
    with in_praat(path) as praat:
        praat("Set interval text", 1, 6, "")
        praat("Insert boundary", 1, 3)
        praat("Set interval text", 1, 2, "bàbá mi")
        praat("Set interval text", 1, 3, "wá sílé")
        praat("Insert boundary", 1, 7)
        praat("Insert boundary", 1, 8)
        praat("Set interval text", 1, 5, "hẹ̀n")
    assert review.merge(path) == []
    assert column(review, "text") == ["bàbá mi", "wá sílé", "hẹ̀n", LINES[1]]
    assert (column(review, "start"), column(review, "end")) == ([1, 3, 7, 11], [3, 5, 8, 15])
    assert column(review, "notes") == [{"ft": "note 0"}, {}, {}, {"ft": "note 1"}]
    assert words(review, 1) == [("wá", 3, 4, 0.25), ("sílé", 4, 5, 0.25)]


def test_moved_boundaries_keep_the_words_and_their_scores(review, tmp_path):
    review.export(path := tmp_path / "talk.TextGrid")
    path.write_text(path.read_text("utf-8").replace("= 12.0\n", "= 12.25\n"), "utf-8")
    rewrite(path, "xmax = 5.0", "xmax = 4.25")
    rewrite(path, "xmin = 5.0", "xmin = 4.25")
    review.merge(path)
    assert words(review, 0)[3] == ("sílé", 4, 4.25, 0.25)
    assert words(review, 1)[:2] == [("ó", 11, 12.25, 0.25), ("lọ", 12.25, 13, 0.25)]
    assert (column(review, "text"), column(review, "end")) == (LINES, [4.25, 15, 25])


def test_a_second_round_is_merged_against_the_first(tmp_path):
    source = talk(tmp_path)
    with inspector.open_review(source) as review:
        review.export(eaf := tmp_path / "talk.eaf")
        retype_in_eaf(eaf, "utterances", 0, "ìyá mi wá sílé")
        retype_in_eaf(eaf, "utterances", 2, "ẹ ṣé o")
        review.merge(eaf)
        review.set_text(0, "màmá mi wá sílé")
    retype_in_eaf(eaf, "utterances", 0, "ìyá mi wá lánàá")
    retype_in_eaf(eaf, "utterances", 2, LINES[2])
    with inspector.open_review(source) as review:
        assert review.merge(eaf) == []
    assert texts_in(source) == ["màmá mi wá lánàá", *LINES[1:]]


def test_an_undone_merge_is_offered_again(tmp_path):
    with inspector.open_review(source := talk(tmp_path)) as review:
        review.export(eaf := tmp_path / "talk.eaf")
        retype_in_eaf(eaf, "utterances", 0, "ìyá mi")
        review.merge(eaf)
        review.save()
        review.undo()
    with inspector.open_review(source) as review:
        assert len(review.changed_exports()) == 1
        review.merge(eaf)
        assert column(review, "text")[0] == "ìyá mi"


def test_two_people_send_back_the_same_export_under_other_names(review, eaf, tmp_path):
    for row, name in enumerate(["ade", "bisi"]):
        copy = shutil.copy(eaf, tmp_path / f"{name}.eaf")
        retype_in_eaf(copy, "utterances", row, name)
        assert review.merge(copy) == []
    assert column(review, "text") == ["ade", "bisi", LINES[2]]


def test_an_earlier_export_that_is_saved_over_a_later_one_takes_nothing_back(review, eaf):
    still_open = eaf.read_bytes()
    review.set_text(0, "mine")
    review.set_text(1, "mine too")
    review.export(eaf)
    eaf.write_bytes(still_open)
    retype_in_eaf(eaf, "utterances", 2, "theirs")
    assert review.merge(eaf) == []
    assert column(review, "text") == ["mine", "mine too", "theirs"]


def test_exporting_over_unmerged_changes_is_refused_and_names_them(review, eaf):
    review.export(eaf)
    retype_in_eaf(eaf, "utterances", 0, "ìyá mi")
    edited = eaf.read_bytes()
    with pytest.raises(inspector.InspectorError, match=r"talk\.eaf was changed elsewhere: the text of 1 segment"):
        review.export(eaf)
    assert eaf.read_bytes() == edited
    review.merge(eaf)
    review.export(eaf)
    retype_in_eaf(eaf, "utterances", 0, "unwanted")
    review.export(eaf, overwrite=True)
    assert texts_in(eaf)[0] == "ìyá mi"
    assert review.changed_exports() == []


def test_a_strangers_file_is_not_replaced(review, tmp_path):
    with pytest.raises(inspector.InspectorError, match="already exists"):
        review.export(written(tmp_path, "notes.txt", "my shopping list"))


@pytest.mark.parametrize("from_textgrid", [False, True])
def test_tiers_that_were_added_in_praat_survive_the_next_export(tmp_path, from_textgrid):
    source = talk(tmp_path)
    if from_textgrid:
        inspector.export_transcript(inspector.open_transcript(source), source := tmp_path / "own.TextGrid")
    with inspector.open_review(source) as review:
        review.export(path := tmp_path / "out.TextGrid")
        with in_praat(path) as praat:
            praat("Insert interval tier", 3, "noise")
            praat("Insert boundary", 3, 6)
            praat("Set interval text", 3, 1, "a cock crows")
            praat("Insert point tier", 4, "tone")
            praat("Insert point", 4, 1.5, "L")
        assert review.changed_exports() == ["out.TextGrid was changed elsewhere: the tiers “noise” and “tone” added."]
        review.merge(path)
    with inspector.open_review(source) as review:
        review.set_text(0, "mine")
        review.export(path)
        review.export(tmp_path / "out.eaf")
        assert (tiers_of(path)["noise"], tiers_of(path)["tone"]) == ([("a cock crows", 0, 6)], [("L", 1.5, 1.5)])
        assert tiers_of(tmp_path / "out.eaf")["tone"] == [("L", 1.5, 1.501)]
        with in_praat(path) as praat:
            praat("Remove tier", 4)
        review.merge(path)
        review.export(path)
    assert list(tiers_of(path)) == ["utterances", "words", "noise"]


def test_tiers_that_were_added_in_elan_become_notes_or_keep_their_parent(review, eaf):
    tree = ElementTree.parse(eaf)
    for name, parent, reference in [("ft", "utterances", "a1"), ("gloss", "words", "a4")]:
        tier = ElementTree.Element("TIER", TIER_ID=name, PARENT_REF=parent, LINGUISTIC_TYPE_REF="associated")
        wrapper = ElementTree.SubElement(tier, "ANNOTATION")
        annotation = ElementTree.SubElement(wrapper, "REF_ANNOTATION", ANNOTATION_ID=name, ANNOTATION_REF=reference)
        ElementTree.SubElement(annotation, "ANNOTATION_VALUE").text = "father"
        tree.getroot().insert(4, tier)
    tree.write(eaf, "utf-8")
    review.merge(eaf)
    assert column(review, "notes") == [{"ft": "father"}, {}, {}]
    review.export(eaf)
    assert tiers_of(eaf)["gloss"] == [("father", 1, 2)]
    assert ElementTree.parse(eaf).find("TIER[@TIER_ID='gloss']").get("PARENT_REF") == "words"


def test_the_users_own_eaf_comes_back_with_edits_on_any_tier(tmp_path):
    with inspector.open_review(written(tmp_path, "story.eaf", story())) as review:
        review.export(out := tmp_path / "out.eaf")
        names = [name for name, items in tiers_of(out).items() if items]
        for name in names:
            retype_in_eaf(out, name, 0, f"new {name}")
        edited = tiers_of(out)
        assert review.merge(out) == []
        review.export(out)
    assert tiers_of(out) == edited


def test_text_without_spaces_is_merged_by_its_characters(tmp_path):
    with inspector.open_review(shutil.copy(RECORDINGS / "ja/whisper-cpp.tiny.full.json", tmp_path)) as review:
        text = column(review, "text")[0]
        middle = words(review, 0)[2:-2]
        review.export(path := tmp_path / "out.eaf")
        review.set_text(0, "僕" + text[1:])
        retype_in_eaf(path, "utterances", 0, text[:-1] + "ね")
        assert review.merge(path) == []
        assert column(review, "text")[0] == "僕" + text[1:-1] + "ね"
        assert middle
        assert set(middle) <= set(words(review, 0))


def test_one_recording_of_several_comes_back_to_its_own(tmp_path):
    source = written(tmp_path, "two.stm", "a 1 Ana 0 2 one two\nb 1 Ana 0 2 three four\n")
    with inspector.open_review(source) as review:
        review.export(path := tmp_path / "b.eaf", recording="b")
        retype_in_eaf(path, "Ana - utterances", 0, "three five")
        review.merge(path)
        assert (column(review, "text"), column(review, "recording")) == (["one two", "three five"], ["a", "b"])


def test_a_damaged_or_unrelated_file_is_refused_by_name(review, eaf, tmp_path):
    other = written(tmp_path / "other", "market.json", dump(["quite another story", "about the weather"], shift=2))
    inspector.export_transcript(inspector.open_transcript(other), unrelated := tmp_path / "market.eaf")
    eaf.write_bytes(eaf.read_bytes()[:2000])
    saved = review.path.read_bytes()
    for path in (eaf, unrelated, other, tmp_path / "missing.eaf"):
        with pytest.raises(inspector.InspectorError, match=path.name):
            review.merge(path)
    with pytest.raises(inspector.InspectorError, match="cannot be merged"):
        review.export(eaf)
    review.save()
    assert (column(review, "text"), review.path.read_bytes()) == (LINES, saved)


def test_a_textgrid_that_has_lost_its_utterances_is_refused(review, tmp_path):
    review.export(path := tmp_path / "talk.TextGrid")
    with in_praat(path) as praat:
        praat("Remove tier", 1)
    with pytest.raises(inspector.InspectorError, match="no tier of utterances"):
        review.merge(path)


def test_a_folders_export_is_remembered_only_by_the_review_files_that_it_has(tmp_path, in_process):
    with inspector.open_review(source := talk(tmp_path / "in")) as review:
        review.set_text(0, "mine")
    written(source.parent, "uncorrected.json", dump())
    old = shutil.copy(DATA / "reviews/v1-whisper.review.json", source.parent / "old.review.json")
    version_1 = old.read_bytes()
    in_process("export", source.parent, "-o", tmp_path / "out", "--to", "eaf")
    assert sorted(each.name for each in source.parent.glob("*.review.*")) == [old.name, review.path.name]
    assert old.read_bytes() == version_1
    retype_in_eaf(tmp_path / "out/talk.eaf", "utterances", 0, "theirs")
    with inspector.open_review(source) as review:
        assert review.changed_exports() == ["talk.eaf was changed elsewhere: the text of 1 segment."]


def test_a_window_exports_and_merges_through_a_worker(tmp_path):
    def in_worker(function, *arguments):
        work = Work.of(review.document, autosave)
        return pickle.loads(pickle.dumps(function(pickle.loads(pickle.dumps(work)), *arguments)))

    review = open_review(OpenRequest(source := talk(tmp_path)))
    autosave = review.save_as_you_go()
    autosave.remember(in_worker(send, eaf := tmp_path / "talk.eaf", FORMATS["eaf"], ExportOptions()).export)
    retype_in_eaf(eaf, "utterances", 0, "ìyá mi")
    assert [each.path for each in in_worker(changed_exports)] == [eaf]
    assert autosave.flush()
    assert [each["path"] for each in json.loads(autosave.state.path.read_bytes())["exports"]] == ["talk.eaf"]
    merged = in_worker(merge_file, eaf)
    review.document.edit("Merge", lambda _: merged.change, keep_authors=True)
    assert in_worker(changed_exports) == []
    autosave.close()
    assert texts_in(source)[0] == "ìyá mi"


def test_the_commands_export_and_merge(tmp_path, in_process):
    source = talk(tmp_path)
    in_process("export", source, "-o", eaf := tmp_path / "talk.eaf")
    assert in_process("merge", source, eaf).out == "talk.eaf has nothing new to merge.\n"
    assert not list(tmp_path.glob("*.review.*"))
    with inspector.open_review(source) as review:
        review.set_text(0, "mine")
    retype_in_eaf(eaf, "utterances", 0, "theirs")
    retype_in_eaf(eaf, "utterances", 1, "ó lọ")
    printed = json.loads(in_process("merge", source, eaf, "--author", "Adé", "--json").out)
    assert printed["changes"] == ["the text of 2 segments"]
    assert [(each["start"], each["mine"], each["theirs"], each["author"]) for each in printed["conflicts"]] == [
        (1, "mine", "theirs", "Adé")
    ]
    assert texts_in(source) == ["mine", "ó lọ", LINES[2]]
    assert "0:01.00  text      mine  theirs  Adé" in in_process("merge", source, eaf).out

    in_process("export", review.path, "-o", out := tmp_path / "out.eaf")
    retype_in_eaf(out, "utterances", 0, "mine, improved")
    assert "the text of 1 segment" in in_process("export", review.path, "-o", out, status=1).err
    in_process("merge", source, out)
    in_process("export", review.path, "-o", out)
    assert texts_in(source)[0] == "mine, improved"
