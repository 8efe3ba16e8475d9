"""The notes and marks that a source file brings with it."""

import pytest

from inspector import InspectorError
from inspector.backend.corrections.edits import marks, structure
from inspector.backend.corrections.edits.revert import revert
from inspector.backend.corrections.edits.text import retype
from inspector.backend.export.options import TIER_ROLES
from inspector.backend.transcript.model import Remark
from inspector.backend.transcript.selection import Selection
from tests.backend.corrections.editing import column, edit

CTM = "a 1 1 1 uno 0.9\na 1 2 1 dos 0.2\na 1 10 1 tres 0.8\na 1 20 1 cuatro 0.7\n"
REMARKS = {0: Remark("checked", (("ft", "one two"),)), 1: Remark("doubtful", (("ft", "three"),))}
NOTES = [{"ft": "one two"}, {"ft": "three"}, {}]
STATUSES = ["checked", "doubtful", None]


@pytest.fixture
def document(document_of):
    return document_of("a.ctm", CTM, remarks=REMARKS, source_note_tiers=("ft",))


def test_an_untouched_segment_shows_what_its_source_says(document):
    assert column(document, "notes") == NOTES
    assert column(document, "status") == STATUSES
    assert document.transcript.source.unsure[1]
    assert not document.transcript.unsure[1]
    assert not document.transcript.is_touched


def test_they_outlast_a_correction_to_the_text(document):
    edit(document, retype, 0, "una dos")
    assert column(document, "notes") == NOTES
    assert column(document, "status") == STATUSES


def test_they_can_be_cleared_and_typed_again_without_a_trace(document):
    edit(document, marks.set_note, 0, "ft", "")
    edit(document, marks.set_status, [0], None)
    assert column(document, "notes")[0] == {}
    assert column(document, "status")[0] is None
    assert document.transcript.unsure[1]
    edit(document, marks.set_note, 0, "ft", "one two")
    edit(document, marks.set_status, [0], "checked")
    assert document.corrections.slots == {}
    assert not document.transcript.unsure[1]


def test_a_split_leaves_the_note_with_the_first_part(document):
    edit(document, structure.split_segment, 0, 3)
    assert column(document, "notes")[:2] == [{"ft": "one two"}, {}]
    edit(document, structure.merge_segments, 0, 1)
    assert document.corrections.slots == {}


def test_reverting_a_merge_gives_each_segment_its_own_back(document):
    edit(document, structure.merge_segments, 0, 2)
    assert column(document, "notes") == [{"ft": "one two three"}]
    assert column(document, "status") == ["doubtful"]
    edit(document, revert, Selection.of("segments", 0))
    assert document.corrections.slots == {}


def test_reverting_keeps_a_note_that_the_user_changed(document):
    edit(document, structure.merge_segments, 0, 1)
    edit(document, marks.set_note, 0, "ft", "1 2 three")
    edit(document, revert, Selection.of("segments", 0))
    assert column(document, "notes") == [{"ft": "1 2"}, {"ft": "three"}, {}]


def test_a_deleted_segment_comes_back_with_them(document):
    edit(document, structure.delete_segments, [1])
    edit(document, revert, Selection.of("original", 2))
    assert document.corrections.slots == {}


@pytest.mark.parametrize("attempt", [(marks.rename_tier, "ft", "gloss"), (marks.remove_tier, "ft")])
def test_a_sources_tier_stays(document, attempt):
    with pytest.raises(InspectorError, match=r"belongs to a\.ctm"):
        edit(document, *attempt)


@pytest.mark.parametrize("name", ["ft", "status", "Status", "Ana - status", "words@Ana", *TIER_ROLES])
def test_a_new_tier_cannot_take_a_name_that_the_source_or_an_export_uses(document, name):
    with pytest.raises(InspectorError, match="already a tier"):
        edit(document, marks.add_tier, name)
