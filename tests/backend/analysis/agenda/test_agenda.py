"""Sharing out the time for listening, and remembering what was heard."""

import pytest

import inspector
from inspector.backend.analysis.agenda.assessment import assess
from inspector.backend.analysis.agenda.model import MINUTE
from inspector.backend.analysis.agenda.sharing import Shares
from inspector.backend.analysis.agenda.sitting import Sitting, parse_time, sitting_from
from inspector.backend.analysis.agenda.spans import as_rows
from inspector.backend.analysis.findings.settings import CheckSettings
from tests.backend.analysis.findings.made import PHRASE, dump, segment
from tests.support import written

SECOND = 10**6


def agenda_in(path):
    return assess(inspector.open_transcript(path), {}, CheckSettings()).agenda


def test_a_long_serious_finding_is_begun_and_stands_for_the_stretches_in_it(tmp_path):
    path = dump(tmp_path, segment("one two three four", 0, 2, sure=0.6), segment(f"{PHRASE} " * 5, 4, 24))
    agenda = agenda_in(path)
    in_plan = sum(each.expected_errors for each in inspector.listening_plan(inspector.open_transcript(path)))
    assert agenda.all_errors == pytest.approx(in_plan, abs=0.01)
    serious, *stretches = agenda
    assert (serious.is_serious, serious.span[2]) == (True, 24 * SECOND)
    assert max(each.span[2] for each in stretches) <= serious.span[1]
    assert list(Shares([agenda], 6 * SECOND).of(0)) == [serious]
    assert list(Shares([agenda], serious.cost_us + 3 * SECOND).of(0)) == [serious, stretches[0]]
    assert Shares([agenda], 0).best is None
    assert Shares([agenda], MINUTE).share_of_errors() == pytest.approx(1)


def test_hearing_a_time_in_one_recording_leaves_it_open_in_another(tmp_path):
    agenda = agenda_in(written(tmp_path, "all.ctm", "a 1 1 1 yes 0.6\nb 1 1 1 no 0.7\n"))
    assert [each.stretch.recording for each in agenda.without(as_rows([(0, 0, 3 * SECOND)]))] == ["b"]


def test_a_sitting_is_kept_as_text_and_damage_reads_as_none():
    sitting = Sitting("/caf\udce9", MINUTE, heard={"a": [(-1, 0, SECOND)]})
    assert sitting_from(sitting.to_text()) == sitting
    too_large = sitting.to_text().replace("-1", "9" * 30)
    for text in ("", "[]", sitting.to_text()[:-3], too_large, '{"subject": "a", "time_us": -1}'):
        assert sitting_from(text) is None


@pytest.mark.parametrize(("text", "minutes"), [("30", 30), (" 7,5 ", 7.5), ("20 Min", 20), ("1.5h", 90), (".5", 0.5)])
def test_times_are_read_as_people_type_them(text, minutes):
    assert parse_time(text) == minutes * MINUTE
