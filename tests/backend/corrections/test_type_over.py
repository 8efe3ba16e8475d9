"""Typing a stretch of time afresh."""

from inspector.backend.corrections.edits import marks
from inspector.backend.corrections.edits.text import retype
from inspector.backend.corrections.edits.type_over import type_over
from tests.backend.analysis.findings.made import segment
from tests.backend.corrections.editing import column, edit

SECOND = 10**6
DUMP = {"segments": [segment("a b c", 0, 3), segment("d e", 3, 5), segment("f g h", 5, 8)]}


def test_only_the_words_in_the_span_go_and_one_undo_brings_them_back(document_of):
    document = document_of("talk.json", DUMP)
    before = document.transcript.to_dict()
    edit(document, type_over, (1_800_000, 6_200_000), -1)
    assert column(document, "text") == ["a b", "…", "g h"]
    assert (column(document, "start"), column(document, "end")) == ([0, 1.8, 6.2], [1.8, 6.2, 8])
    document.undo()
    assert document.transcript.to_dict() == before


def test_what_the_user_has_typed_checked_or_noted_stays(document_of):
    document = document_of("talk.json", DUMP)
    edit(document, retype, 0, "a mine c")
    edit(document, marks.set_status, [1], "checked")
    edit(document, marks.add_tier, "ft")
    edit(document, marks.set_note, 2, "ft", "a translation")
    edit(document, type_over, (0, 8 * SECOND), -1)
    assert column(document, "text") == ["a mine c", "…", "d e", "f g h"]
