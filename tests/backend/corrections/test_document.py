"""Authors, conflicts, and what a long run of edits leaves behind."""

import pytest

from inspector.backend.base import bundled
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.edits import marks, structure
from inspector.backend.corrections.edits.text import retype
from inspector.backend.corrections.entries import Change, Conflict, Entry
from tests.backend.corrections.editing import column, edit


@pytest.fixture
def document(document_of):
    document = document_of("a.ctm", "a 1 1 1 one\na 1 2 1 two\na 1 3 1 three\na 1 10 1 four\n")
    document.author = "Ana"
    return document


def test_only_the_segments_that_change_get_the_author(document):
    edit(document, structure.split_segment, 0, 3)
    document.author = "Ben"
    edit(document, retype, 1, "too three")
    assert column(document, "author") == ["Ana", "Ben", None]
    assert "author" not in document.transcript.to_dict()["segments"][2]
    document.undo()
    assert column(document, "author") == ["Ana", "Ana", None]


def test_an_edit_that_changes_nothing_takes_no_credit(document):
    edit(document, marks.set_status, [0], "checked")
    document.author = "Ben"
    assert edit(document, marks.set_status, [0], "checked") is None
    edit(document, marks.set_status, [0, 1], "checked")
    assert column(document, "author") == ["Ana", "Ben"]


def test_a_correction_by_nobody_is_not_credited_to_the_last_author(document):
    edit(document, retype, 1, "for")
    document.author = None
    edit(document, retype, 1, "fore")
    assert column(document, "author") == [None, None]


def test_undoing_by_hand_leaves_no_author_behind(document):
    edit(document, marks.set_status, [1], "checked")
    edit(document, structure.split_segment, 0, 3)
    document.author = "Ben"
    edit(document, structure.merge_segments, 0, 1)
    edit(document, marks.set_status, [1], None)
    assert document.corrections.slots == {}


def test_a_letter_that_is_typed_and_deleted_keeps_the_earlier_author(document):
    edit(document, retype, 1, "for")
    document.author = "Ben"
    edit(document, retype, 1, "fork", run="typing")
    edit(document, retype, 1, "for", run="typing")
    assert column(document, "author") == [None, "Ana"]
    assert len(document.done) == 1


def test_corrections_that_are_brought_in_keep_their_authors(document):
    edit(document, lambda transcript: transcript.revised({1: Entry(status="checked", author="Ben")}), keep_authors=True)
    assert column(document, "author") == [None, "Ben"]


def test_the_transcript_carries_the_open_conflicts(document):
    conflicts = (Conflict(0, 1, mine="one", theirs="won"),)
    edit(document, lambda _: Change(conflicts=conflicts))
    assert document.transcript.conflicts == conflicts
    document.undo()
    assert document.transcript.conflicts == ()


def test_typing_leaves_no_labels_behind(document):
    source = document.transcript.source
    for length in range(1, 60):
        edit(document, retype, 1, " ".join(["la"] * length), run="typing")
    assert document.transcript.words.texts()[3:] == ["la"] * 59
    assert len(document.transcript.words.labels) <= len(source.words.labels) + 2 * 59
    document.undo()
    assert document.transcript.words.labels == source.words.labels
    assert document.transcript.segments.labels == source.segments.labels


def test_a_transcript_for_export_can_be_edited_further(document_of):
    document = document_of("talk.json", bundled.OFFLINE_DEMO.read_text("utf-8"))
    edit(document, retype, 0, "other words")
    for_export = document.transcript.without_replaced_tokens()
    assert len(for_export.tokens) < len(document.transcript.tokens)
    result, _ = applied(for_export, structure.merge_segments(for_export, 1, 2))
    edit(document, structure.merge_segments, 1, 2)
    assert result.to_dict() == document.transcript.to_dict()
