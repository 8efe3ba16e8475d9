"""Which corrections are used when a source has several, and that the rest are mentioned wherever one is used."""

import json
import os
import shutil
from functools import partial

import pytest

import inspector
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.corpus.export_all import export_corpus
from inspector.backend.corpus.members import open_corpus
from inspector.backend.corpus.survey import survey
from inspector.backend.corrections.edits.text import retype
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import FORMATS
from inspector.backend.storage.catalogue import Catalogue
from inspector.backend.storage.open_review import OpenRequest, open_review
from inspector.backend.storage.store import Store
from inspector.backend.tasks.compare_file import Other, Request, set_beside
from inspector.backend.tasks.compare_folders import FolderRequest, score_folders
from tests.support import DATA, written


@pytest.fixture
def source(tmp_path):
    return written(tmp_path / "field", "talk.txt", "one\ntwo\n")


def correct(path, row, text):
    with inspector.open_review(path) as review:
        review.set_text(row, text)
    return review.path


def texts(path):
    return inspector.open_review(path).transcript.segments.texts()


def every_use(source, in_process):
    """The first line that each feature uses, and what it says. The reference is the word `latest`."""
    folder = source.parent
    references = written(folder.with_name("references"), source.name, "latest two").parent
    corpus = open_corpus(OpenRequest(folder))
    [row] = survey(corpus.members, CheckSettings(), listen=False)
    shutil.rmtree(out := folder.with_name("out"), ignore_errors=True)
    [exported] = export_corpus(corpus, out, FORMATS["txt"], ExportOptions())
    [scored] = score_folders(FolderRequest(references, folder, Store())).files
    reference = open_review(OpenRequest(references / source.name)).transcript
    report = set_beside(Request(reference, "reference", Other(source, Store(), reading=id(corpus)))).beside.report
    command = in_process("score", references, folder, "--json")
    review = inspector.open_review(source)
    are_latest = {
        review.transcript.segments.text(0) == "latest",
        exported.path.read_text("utf-8").startswith("latest"),
        scored.rates.words.error_rate == 0,
        report.total.words.error_rate == 0,
        json.loads(command.out)["words"]["error_rate"] == 0,
    }
    said = [row.note, scored.note, command.err, *map(" ".join, (exported.warnings, report.warnings, review.warnings))]
    said.append(in_process("check", folder, "--no-audio").err)
    said.append(in_process("export", folder, "-o", out, "--to", "json").err)
    return are_latest, said


def test_an_old_journal_of_version_1_never_undoes_newer_corrections(tmp_path):
    shutil.copytree(DATA / "old-journal", tmp_path, dirs_exist_ok=True)
    source = tmp_path / "talk.json"
    assert inspector.open_transcript(tmp_path / "talk.review.json").segments.text(1).endswith("FINISHED")
    assert "talk.review.journal" in inspector.open_review(source).warnings[0]
    correct(source, 0, "more")
    assert texts(source)[1].endswith("FINISHED")
    [set_aside] = tmp_path.glob("*.journal")
    assert texts(set_aside)[1].endswith("HALF")


def test_an_old_journal_of_ours_is_known_to_be_old(source):
    correct(source, 1, "first")
    review = open_review(OpenRequest(source))
    writer = review.writer()
    journal = source.with_suffix(".review.journal")
    for text in ("half", "finished"):
        review.document.edit("typing", lambda found, text=text: retype(found, 0, text))
        writer.save()
        if text == "half":
            backup = journal.read_bytes()
    writer.save(compact=True)
    journal.write_bytes(backup)
    assert texts(source) == ["finished", "first"]
    assert inspector.open_review(source).warnings == []


def test_corrections_saved_elsewhere_are_used_everywhere_and_missed_when_their_drive_is_gone(
    source, opened, tmp_path, in_process
):
    beside = correct(source, 0, "older")
    (stick := tmp_path / "stick").mkdir()
    desk = opened(source)
    desk.autosave.save_now(stick / "mine.review.json")
    desk.type(0, "latest").close()
    are_latest, said = every_use(source, in_process)
    assert are_latest == {True}
    assert not any("other corrections" in each for each in said)
    assert "mine.review.json" in inspector.open_transcript(beside).warnings[0]
    stick.rename(away := tmp_path / "away")
    are_latest, said = every_use(source, in_process)
    assert are_latest == {False}
    assert all("mine.review.json, which cannot be found" in each for each in said)
    away.rename(stick)
    assert texts(source.parent.rename(tmp_path / "moved") / source.name)[0] == "latest"


@pytest.mark.parametrize(
    "name",
    [
        "talk.review (conflicted copy 2026-03-01).json",
        "talk.review.sync-conflict-20260301-101500-ABCDEFG.json",
        "talk.review-LAPTOP.json",
        "talk (1).review.json",
        "talk.txt.review.json",
    ],
)
def test_another_copy_is_mentioned_everywhere_and_its_date_changes_nothing(source, tmp_path, in_process, name):
    theirs = shutil.copytree(source.parent, tmp_path / "theirs") / source.name
    correct(source, 0, "latest")
    other = correct(theirs, 0, "theirs").rename(source.with_name(name))
    os.utime(other, (2**31 - 1,) * 2)
    are_latest, said = every_use(source, in_process)
    assert are_latest == {True}
    assert all(name in each for each in said)
    Store().remember(source, other)
    assert texts(source)[0] == "theirs"
    assert "talk.review.json" in inspector.open_review(source).warnings[0]


def test_a_copy_that_is_only_earlier_is_not_mentioned(source):
    shutil.copy(correct(source, 0, "earlier"), source.with_name("talk.review - Copy.json"))
    correct(source, 0, "latest")
    assert inspector.open_review(source).warnings == []


def test_a_renamed_source_finds_its_review_by_content_once_the_old_name_is_gone(source, in_process):
    review = correct(source, 0, "latest")
    renamed = shutil.copy(source, source.with_name("interview.txt"))
    assert texts(renamed)[0] == "one"
    source.unlink()
    assert every_use(renamed, in_process)[0] == {True}
    assert correct(renamed, 1, "more") == review
    source.write_text("another recording")
    assert (texts(renamed), texts(source)) == (["latest", "more"], ["another recording"])


def test_the_last_place_saved_to_is_found_however_often_the_source_is_renamed(source, tmp_path):
    for number in range(5):
        review = open_review(OpenRequest(source))
        writer = review.writer()
        review.document.edit("typing", partial(retype, row=0, text=f"take {number}"))
        writer.move_to(tmp_path / f"stick{number}.review.json")
        source = source.rename(source.with_name(f"talk{number}.txt"))
        assert texts(source)[0] == f"take {number}"


def test_a_journal_opens_on_its_own_after_its_source_was_renamed(source):
    review = inspector.open_review(source)
    review.set_text(0, "typed")
    review._writer.save()  # as a kill leaves it: a journal, and no review file
    source.rename(source.with_name("renamed.txt"))
    assert texts(source.with_name("talk.review.journal")) == ["typed", "two"]


def test_corrections_to_two_transcripts_of_one_recording_are_both_named(source):
    correct(source, 0, "plain")
    richer = written(source.parent, "talk.srt", "1\n00:00:01,000 --> 00:00:02,000\none two three\n")
    correct(richer, 0, "one two three four")
    os.utime(source.with_suffix(".review.json"), (2**31 - 1,) * 2)
    [row] = survey(open_corpus(OpenRequest(source.parent)).members, CheckSettings(), listen=False)
    assert row.words == 4
    assert "talk.review.json" in row.note


def test_a_damaged_review_makes_a_corpus_row_fail_and_not_show_the_uncorrected_text(source):
    correct(source, 0, "latest").write_text("{")
    [row] = survey(open_corpus(OpenRequest(source.parent)).members, CheckSettings(), listen=False)
    assert not row.format
    assert "talk.review.json is damaged" in row.note


def test_work_goes_on_beside_the_source_when_its_drive_is_back(source, opened, tmp_path):
    review = correct(source, 0, "latest")
    desk = opened(source)
    away = source.parent.rename(tmp_path / "away")
    assert desk.close().path.parent == Store().fallback_folder
    away.rename(source.parent)
    assert correct(source, 1, "more") == review


def test_a_window_learns_of_its_rival_and_the_copy_that_was_last_worked_in_is_used(source):
    def type_in(review, writer, text):
        review.document.edit("typing", lambda transcript: retype(transcript, 0, text))
        writer.save(compact=True)

    def used():
        return open_review(OpenRequest(source)).transcript.segments.text(0)

    one, two = open_review(OpenRequest(source)), open_review(OpenRequest(source))
    first, second = one.writer(), two.writer()
    type_in(one, first, "first window")
    type_in(two, second, "second window")
    first.save()
    assert first.state.rival == second.state.path
    assert used() == "second window"
    type_in(one, first, "first again")
    second.save()
    assert used() == "first again"


@pytest.mark.parametrize("is_changed_meanwhile", [False, True])
def test_an_open_review_goes_back_to_its_stick_unless_that_was_worked_on(source, tmp_path, is_changed_meanwhile):
    (stick := tmp_path / "stick").mkdir()
    correct(source, 0, "before")
    review = open_review(OpenRequest(source))
    writer = review.writer()
    writer.move_to(place := stick / "mine.review.json")
    away = stick.rename(tmp_path / "away")
    review.document.edit("typing", lambda transcript: retype(transcript, 0, "while away"))
    writer.save(compact=True)
    assert writer.state.path.parent == Store().fallback_folder
    if is_changed_meanwhile:
        correct(away / place.name, 0, "a colleague's")
    away.rename(stick)
    writer.save()
    assert (writer.state.path == place) != is_changed_meanwhile
    on_stick = inspector.open_transcript(place).segments.text(0)
    assert on_stick == ("a colleague's" if is_changed_meanwhile else "while away")


def test_a_listing_finds_the_review_file_that_has_just_taken_the_place_of_a_journal(tmp_path):
    with inspector.open_review(written(tmp_path, "notes.txt", "a\n")) as review:
        review.set_text(0, "b")
    catalogue = Catalogue.of_folder(tmp_path, ["notes.txt", "notes.review.journal"])
    assert [copy.path.name for copy in catalogue.copies] == ["notes.review.json"]


def test_a_journal_that_goes_while_its_folder_is_listed_does_not_pass_for_no_corrections(source, monkeypatch):
    request = OpenRequest(source.parent)
    [untouched] = open_corpus(request).members
    gone = untouched.group._replace(reviews=(source.with_suffix(".review.journal"),))
    monkeypatch.setattr("inspector.backend.corpus.members.list_folder", lambda *_, **__: [gone])
    assert open_corpus(request).members[0].stamp != untouched.stamp
