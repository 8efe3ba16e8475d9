import json
import subprocess
import sys

import pytest

import inspector
from inspector.backend.corpus.concordance import concordance
from inspector.backend.corpus.members import open_corpus
from inspector.backend.corpus.replacing import applying
from inspector.backend.corpus.replacing.proposals import Rule, list_replacement
from inspector.backend.corpus.replacing.suggestions import suggested_rules
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.store import Store
from inspector.backend.transcript.search import TextQuery
from tests.support import written
from tests.tiered import story_with_sounds

SAID = ["Kusko kuskota Kusko.", "we went to Kusko by the old road"]
REPLACED = ["Qusqu kuskota Qusqu.", "we went to Qusqu by the old road"]


def subtitles(lines):
    return "".join(f"{at + 1}\n00:00:{at}0,000 --> 00:00:{at}8,000\n{line}\n\n" for at, line in enumerate(lines))


@pytest.fixture
def folder(tmp_path):
    for name, lines in {"a": SAID, "b": SAID, "c": ["Kuskó and Kusko's"]}.items():
        written(tmp_path / "field", f"{name}.srt", subtitles(lines))
    return tmp_path / "field"


def lines_of(path):
    return inspector.open_review(path).transcript.segments.texts()


def test_a_run_is_listed_made_and_taken_back(folder, in_process):
    with inspector.open_review(folder / "b.srt", author="Ana") as review:
        review.set_note(0, "translation", "in Kusko")
    before = [inspector.open_review(folder / name).transcript.to_dict() for name in ("a.srt", "b.srt")]
    listed = json.loads(in_process("replace", folder, "Kusko", "Qusqu", "--json").out)
    assert [each["tier"] for each in listed["changes"]] == [None] * 5 + ["translation", None]
    assert not (folder / "a.review.json").exists()
    assert "6 changes in 2 files" in in_process("replace", folder, "Kusko", "Qusqu", "--speech-only").out

    assert "Made 7 changes in 2 files." in in_process("replace", folder, "Kusko", "Qusqu", "--apply").out
    assert (lines_of(folder / "a.srt"), (folder / "c.review.json").exists()) == (REPLACED, False)
    assert inspector.open_review(folder / "b.srt").transcript.note(0, "translation") == "in Qusqu"
    in_process("replace", folder / "a.srt", "road", "path", "--apply")

    assert "“road” → “path” in 1 file" in in_process("replace", folder / "a.review.json", "--undo").out
    assert json.loads(in_process("replace", folder, "--undo", "--json").out)["files"] == ["a", "b"]
    assert [inspector.open_review(folder / name).transcript.to_dict() for name in ("a.srt", "b.srt")] == before
    assert "no replacement" in in_process("replace", folder, "--undo", status=1).err


@pytest.mark.parametrize(
    ("edit", "undone", "is_named"),
    [
        (lambda review: review.set_text(1, "we walked to Qusqu by road"), ["we walked to Kusko by road"], False),
        (lambda review: review.set_text(1, "Qusqu we went to Qusqu by it"), ["Qusqu we went to Kusko by it"], False),
        (lambda review: review.split(1, 2), ["we went", "to Kusko by the old road"], False),
        (lambda review: review.mark(1, "checked"), SAID[1:], False),
        (lambda review: review.set_text(1, "we went to Cusco"), ["we went to Cusco"], True),
        (lambda review: review.delete(1), [], True),
    ],
)
def test_undo_spares_later_edits(folder, in_process, edit, undone, is_named):
    in_process("replace", folder, "Kusko", "Qusqu", "--apply")
    with inspector.open_review(folder / "a.srt") as review:
        edit(review)
    said = in_process("replace", folder, "--undo").err
    review = inspector.open_review(folder / "a.srt")
    assert (review.transcript.segments.texts(), review.conflicts) == ([SAID[0], *undone], [])
    assert ("a at 0:1" in said) == is_named
    assert not any(word["corrected"] for word in review.transcript.to_dict()["words"] if "Kusko" in word["text"])


def test_undo_follows_a_join_and_brings_back_an_emptied_segment(folder, in_process):
    in_process("replace", folder, "Kusko", "Qusqu", "--apply")
    with inspector.open_review(folder / "a.srt") as review:
        review.join(0)
    in_process("replace", folder / "b.srt", REPLACED[1], "", "--apply")
    assert lines_of(folder / "b.srt") == REPLACED[:1]
    for _ in range(2):
        in_process("replace", folder, "--undo")
    assert (lines_of(folder / "a.srt"), lines_of(folder / "b.srt")) == ([" ".join(SAID)], SAID)


KILLED = """
import os, sys
from inspector.backend.base import files
calls = []
def dying(synced):
    calls.append(synced)
    if len(calls) == int(sys.argv[1]):
        os._exit(9)
os.fsync = files.sync_folder = dying  # folders count even on Windows, which cannot sync them
from inspector import cli
cli.run(["replace", *sys.argv[2:]])
"""


def killed(at_write, *arguments):
    assert subprocess.run([sys.executable, "-c", KILLED, str(at_write), *arguments], check=False).returncode == 9


@pytest.mark.parametrize("at_write", [6, 11, 14])  # in the first journal, the second record, the second review file
def test_a_kill_leaves_each_file_whole_and_the_run_undoable(folder, in_process, at_write):
    killed(at_write, folder, "Kusko", "Qusqu", "--apply")
    assert lines_of(folder / "a.srt") == REPLACED
    assert lines_of(folder / "b.srt") == (REPLACED if at_write == 14 else SAID)
    killed(2, folder, "--undo")
    in_process("replace", folder, "--undo")
    assert [lines_of(folder / name) for name in ("a.srt", "b.srt")] == [SAID, SAID]


def test_files_that_are_unread_or_have_other_copies_are_named(folder, in_process):
    written(folder, "broken.json", "{")
    first, second = (inspector.open_review(folder / "a.srt") for _ in range(2))
    for review, status in ((first, "checked"), (second, "doubtful")):
        review.mark(0, status)
        review.close()
    said = in_process("replace", folder, "Kusko", "Qusqu", "--apply", status=1).err
    assert (said.count("a.srt has other corrections in a.review.json"), "error: broken: " in said) == (1, True)

    whole = (folder / "b.review.json").read_bytes()
    written(folder, "b.review.json", whole[:300])
    assert "error: b: " in in_process("replace", folder, "--undo", status=1).err
    assert lines_of(folder / "a.srt") == SAID
    written(folder, "b.review.json", whole)
    in_process("replace", folder, "--undo")
    assert lines_of(folder / "b.srt") == SAID


def test_a_segment_that_was_edited_after_the_listing_is_left(folder):
    proposals = list_replacement(OpenRequest(folder / "a.srt"), [Rule(TextQuery("Kusko."), "Qusqu.")]).proposals
    with inspector.open_review(folder / "a.srt") as review:
        review.set_text(0, "Kusko kuskota allin.")
    report = applying.apply_proposals(applying.begin(Store(), "a title", proposals), proposals)
    assert (report.changes, len(report.left), lines_of(folder / "a.srt")[0]) == (0, 1, "Kusko kuskota allin.")


@pytest.mark.parametrize("arguments", [["Kusko"], ["Kusko", "--undo"], ["--undo", "--apply"]])
def test_bad_usage(folder, in_process, arguments):
    assert "--undo" in in_process("replace", folder, *arguments, status=2).err


@pytest.mark.parametrize(
    ("typed", "rules"),
    [
        ("Bread, and kus ko here.", [("bred", "bread")]),
        ("Bred, and Qusqu here.", [("kus ko", "Qusqu")]),
        ("Bred, or kus ko there.", [("and", "or"), ("here", "there")]),
        ("Bred and kus ko here now.", []),
        ("Bred; and kus ko", []),
    ],
)
def test_a_correction_suggests_its_own_replacement(tmp_path, typed, rules):
    review = inspector.open_review(written(tmp_path, "a.srt", subtitles(["Bred, and kus ko here."])))
    before = review.transcript.full_entry(0)
    review.set_text(0, typed)
    assert [(rule.query.text, rule.new) for rule in suggested_rules(before, review.transcript.full_entry(0))] == rules


def test_the_concordance_covers_every_tier_and_a_script_replaces_on_one(tmp_path):
    source = written(tmp_path / "field", "story.eaf", story_with_sounds())

    def found(unit):
        lines = concordance(open_corpus(OpenRequest(source.parent)), TextQuery("river"), unit).lines
        return [line.tier.name for line in lines]

    with inspector.open_review(source, tier="tx") as review:
        assert review.replace("fleuve", "river") == 0
        assert review.replace("fleuve", "river", tier="ft") == 1
        with pytest.raises(inspector.InspectorError, match="It has ft"):
            review.replace("river", "stream", tier="sounds")
    assert (found("text"), found("speech")) == ([None, "ft", "sounds"], [None])


def test_the_commands_author_signs_the_corrections_and_is_named_by_a_merge(folder, in_process, tmp_path):
    in_process("replace", folder / "a.srt", "road", "path", "--apply", "--author", "Ben")
    segments = inspector.open_review(folder / "a.srt").transcript.to_dict()["segments"]
    assert [each.get("author") for each in segments] == [None, "Ben"]
    mine = written(tmp_path / "mine", "a.srt", subtitles(SAID))
    assert (
        "from a.review.json, by Ben: the text of 1 segment" in in_process("merge", mine, folder / "a.review.json").out
    )
