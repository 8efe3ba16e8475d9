import csv

import pytest

from inspector import InspectorError
from inspector.backend.tokenizer.base import PieceKind
from inspector.backend.tokenizer.explain.vocabulary import piece_facts
from inspector.backend.tokenizer.explain.vocabulary_search import Query, export_rows, prepare, search
from inspector.backend.tokenizer.loading import TokenizerSpec
from tests.support import WHISPER, stand_in

SPEC = TokenizerSpec(WHISPER)
pytestmark = pytest.mark.usefixtures("whisper")


def found(text="", **query):
    return [prepare(SPEC).row(at) for at in search(SPEC, Query(text, **query)).rows]


def test_text_is_found_as_a_person_types_it_with_exact_matches_first():
    assert {row.text.strip().lower() for row in found("bread")[:2]} == {"bread"}
    assert found("Ġbread")[0].text == " bread"


def test_case_and_accents_count_only_when_asked():
    assert " café" in [row.text for row in found("CAFE")]
    assert " café" not in [row.text for row in found("cafe", match_accents=True)]
    assert " café" in [row.text for row in found("cafe\u0301", match_accents=True)]
    assert found("CAFE", match_case=True) == []


def test_ids_ranges_code_points_and_bytes():
    assert found("264")[0].text == " the"
    assert [row.id for row in found("10-12")] == [10, 11, 12]
    assert found("U+00F1")[0].text == "ñ"
    assert found("0xCA")[0][:5] == (134, "Ê", "‹CA›", "CA", "byte")
    assert search(SPEC, Query("ʰ")).hint == "No piece holds “ʰ”. It is written with the ids 134 108."


def test_a_regular_expression_stays_within_one_piece():
    assert [row.text for row in found("^ brea.$", is_regex=True, match_case=True)] == [" break", " breat", " bread"]
    assert found(r'^![^a]"$', is_regex=True, match_case=True) == [
        row for row in found("!") if len(row.text) == 3 and row.text[::2] == '!"'
    ]
    with pytest.raises(InspectorError, match="not valid"):
        found("(", is_regex=True)


def test_filters_and_sorting():
    assert len(found(kind=PieceKind.LANGUAGE)) == 99
    assert len(found(kind=PieceKind.TIMESTAMP)) == 1501
    assert {row.script for row in found(script="hangul")} == {"Hangul"}
    assert [row.id for row in found(uses={5: 1, 9: 3}, used_only=True, sort="count", descending=True)] == [9, 5]


@pytest.mark.parametrize("spec", [SPEC, TokenizerSpec(str(stand_in("cohere_asr")))])
def test_details_show_how_a_bpe_piece_is_built(spec):
    built = piece_facts(spec, spec.load().encode(" the").ids[-1])[-1]
    assert built.label == "Built from"
    assert "".join(part.label for part in built.parts) == "␣the"


def test_the_csv_keeps_pieces_as_text(tmp_path):
    export_rows(SPEC, Query("="), tmp_path / "pieces.csv")
    header, first, *_ = csv.reader((tmp_path / "pieces.csv").read_text("utf-8-sig").splitlines())
    assert header == ["id", "piece", "text", "bytes", "kind", "merge rank", "script", "count"]
    assert first[:3] == ["28", "'=", "'="]
