"""After any edits on both sides, a merge loses none of them, and merging again changes nothing."""

import shutil
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inspector
from tests.support import written

WORDS = [[f"w{segment}{letter}" for letter in "abcd"] for segment in range(4)]
SOURCE = {
    "segments": [
        {
            "start": 10 * at + 2,
            "end": 10 * at + 6,
            "text": " ".join(words),
            "words": [
                {"word": f" {word}", "start": 10 * at + 2 + place, "end": 10 * at + 3 + place, "probability": 0.5}
                for place, word in enumerate(words)
            ],
        }
        for at, words in enumerate(WORDS)
    ]
}
ORIGINALS = {word for words in WORDS for word in words}
KINDS = ["retype", "add", "drop", "split", "join", "insert", "delete", "start", "end", "speaker", "note", "mark"]
EDITS = st.lists(st.tuples(st.sampled_from(KINDS), st.integers(0, 11), st.integers(0, 11)), max_size=5)


def segments(review):
    return review.transcript.to_dict()["segments"]


def make(review, edits, side):
    """Each edit writes something that no other does: a word, a name or a time of its own."""
    numbers = count(1)
    for kind, row, place in edits:
        if not (rows := segments(review)):
            return
        row %= len(rows)
        number = next(numbers)
        new = f"{side}{number}"
        words = rows[row]["text"].split()
        at = place % len(words)
        start = rows[row]["start"]
        end = rows[row]["end"]
        nudge = number / 100 + (0.005 if side.startswith("m") else 0)
        with suppress(inspector.InspectorError):
            match kind:
                case "retype":
                    review.set_text(row, " ".join([*words[:at], new, *words[at + 1 :]]))
                case "add":
                    review.set_text(row, " ".join([*words[:at], new, *words[at:]]))
                case "drop":
                    review.set_text(row, " ".join([*words[:at], *words[at + 1 :]]))
                case "split":
                    review.split(row, at)
                case "join":
                    review.join(row)
                case "insert":
                    review.insert(10 * (place % 4) + 7.5, 10 * (place % 4) + 8.5, new)
                case "delete":
                    review.delete(row)
                case "start":
                    review.set_times(row, start - nudge, end)
                case "end":
                    review.set_times(row, start, end + nudge)
                case "speaker":
                    review.set_speaker(row, f"S{new}")
                case "note":
                    review.set_note(row, "ft", f"N{new}")
                case "mark":
                    review.mark(row, "doubtful")


def spoken(rows):
    return {word for row in rows for word in row["text"].split()}


def contents(rows):
    """The words, notes and speakers in some segments."""
    texts = [text for row in rows for text in (row["text"], *row["notes"].values())]
    return {word for text in texts for word in text.split()} | {row["speaker"] for row in rows if row["speaker"]}


def in_conflicts(review):
    entries = [entry for conflict in review.conflicts for entry in conflict.their_segments]
    return contents([{"text": each.text, "notes": dict(each.notes), "speaker": each.speaker} for each in entries])


def outline(rows):
    return sorted(
        (round(row["start"], 3), round(row["end"], 3), row["text"], row["speaker"] or "", row["status"] or "")
        for row in rows
    )


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOKEN_INSPECTOR_DATA", f"{folder}/data")
        yield Path(folder)


def check_merge(review, other, base, theirs):
    mine = segments(review)
    before = review.transcript.to_dict()
    known = review.conflicts
    conflicts = review.merge(other)
    merged = segments(review)
    after = review.transcript.to_dict()

    assert contents(mine) - contents(base) <= contents(merged)
    assert contents(theirs) - contents(base) <= contents(merged) | in_conflicts(review)
    assert not (spoken(base) - spoken(mine)) & spoken(merged)
    if not conflicts:
        assert not (spoken(base) - spoken(theirs)) & spoken(merged)
        for word in after["words"]:
            assert word["confidence"] == (0.5 if word["text"] in ORIGINALS else None)
    if mine == base:
        assert (outline(merged), conflicts) == (outline(theirs), [])

    assert review.merge(other) == []
    assert review.transcript.to_dict() == after
    if after != before or conflicts:
        review.undo()
        assert (review.transcript.to_dict(), review.conflicts) == (before, known)
        assert review.merge(other) == conflicts
        assert review.transcript.to_dict() == after
    review.save()
    assert inspector.open_transcript(review.path).to_dict()["segments"] == merged


def check_keeping_theirs(review):
    for conflict in review.conflicts:
        review.keep_theirs(conflict)
        if conflict.kind in ("text", "note", "speaker"):
            assert set(conflict.theirs.split()) <= contents(segments(review))
    review.save()
    assert not inspector.open_transcript(review.path).conflicts


@settings(max_examples=settings.default.max_examples // 2)
@given(EDITS, EDITS, EDITS)
def test_a_colleagues_review_file(shared, my_edits, their_edits):
    with scratch() as folder:
        source = written(folder / "mine", "talk.json", SOURCE)
        with inspector.open_review(source) as review:
            review.set_note(0, "ft", "Nfirst")
            make(review, shared, "base")
            base = segments(review)
        with inspector.open_review(shutil.copytree(source.parent, folder / "theirs") / source.name, "B") as other:
            make(other, their_edits, "their")
        with inspector.open_review(source) as review:
            make(review, my_edits, "my")
            check_merge(review, other.path, base, segments(other))
            check_keeping_theirs(review)


@pytest.mark.parametrize("name", ["talk.eaf", "talk.TextGrid"])
@settings(max_examples=settings.default.max_examples // 4)
@given(EDITS, EDITS)
def test_an_export_that_was_edited(name, my_edits, their_edits):
    with scratch() as folder, inspector.open_review(written(folder / "mine", "talk.json", SOURCE)) as review:
        review.set_note(0, "ft", "Nfirst")
        review.export(folder / name)
        base = segments(review)
        with inspector.open_review(shutil.copytree(folder / "mine", folder / "theirs") / "talk.json") as other:
            make(other, their_edits, "their")
        if len(segments(other)) < 3:
            return
        inspector.export_transcript(other.transcript, folder / name, overwrite=True)
        theirs = inspector.open_transcript(folder / name).to_dict()["segments"]
        make(review, my_edits, "my")
        check_merge(review, folder / name, base, [{"notes": {}, "status": None} | each for each in theirs])
        check_keeping_theirs(review)
