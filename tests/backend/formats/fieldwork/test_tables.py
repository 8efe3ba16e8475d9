from itertools import combinations, product

import pytest

from inspector import InspectorError
from inspector.backend.formats.registry import read_draft
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.builder import build
from tests.backend.formats.fieldwork.samples import FIELDWORK
from tests.support import close_to, read, spans, texts, written

SAID = [("the river rose", 61.2, 62.52), ('"which" year, 1990', 63.6, 64.4), ("12", 65.0, 66.0)]
NOTATIONS = {
    "hh:mm:ss.ms": lambda ms: f"00:{ms // 60000:02}:{ms % 60000 / 1000:06.3f}",
    "ss.msec": lambda ms: str(ms / 1000),
    "msec": str,
    "PAL": lambda ms: f"00:{ms // 60000:02}:{ms // 1000 % 60:02}:{ms % 1000 // 40:02}",
}
CHOICES = [each for size in (1, 2, 3, 4) for each in combinations(NOTATIONS, size)]
TIMES = [("Begin Time", "End Time", "Duration"), ("Begin Time", "End Time"), ("Begin Time", "Duration")]


def export(names, times, notations, header=False):
    rows = [[f"{time} - {each}" for time in times for each in notations] + ["tx"]] if header else []
    for text, start, end in SAID:
        values = {"Begin Time": start, "End Time": end, "Duration": end - start}
        cells = [NOTATIONS[each](round(values[time] * 1000)) for time in times for each in notations]
        rows.append([*names, *cells, text])
    return "".join("\t".join(row) + "\n" for row in rows)


@pytest.mark.parametrize("names", [("tx", "Ana"), ("tx", ""), ("tx",), ("1", "2")])
def test_every_choice_of_elans_time_columns(tmp_path, names):
    for times, notations in product(TIMES, CHOICES):
        found = read(written(tmp_path, "a.txt", export(names, times, notations)))
        assert spans(found["segments"]) == close_to(SAID), (times, notations)
        assert found["segments"][0]["speaker"] == ((*names, "")[1] or None)


def test_every_choice_under_a_header(tmp_path):
    for times, notations in product([*TIMES, ("End Time", "Duration")], CHOICES):
        found = read(written(tmp_path, "a.txt", export((), times, notations, header=True)))
        assert spans(found["segments"]) == close_to(SAID), (times, notations)


@pytest.mark.parametrize("times", TIMES)
def test_an_export_with_no_names(tmp_path, times):
    assert spans(read(written(tmp_path, "a.txt", export((), times, ["hh:mm:ss.ms"])))["segments"]) == close_to(SAID)


def test_begin_times_alone(tmp_path):
    found = read(written(tmp_path, "a.txt", export(["tx"], ["Begin Time"], ["hh:mm:ss.ms", "ss.msec"])))
    assert [(each["start"], each["timing"]) for each in found["segments"]] == [(at, "estimated") for _, at, _ in SAID]


def test_ntsc_drops_frames(tmp_path):
    content = "Begin Time - NTSC\tEnd Time - NTSC\ttx\n00:01:00:02\t00:10:00:00\tha\n"
    assert spans(read(written(tmp_path, "a.txt", content))["segments"]) == [("ha", 60.06, 599.999)]


def test_a_column_for_each_tier_in_french_as_csv(tmp_path):
    content = (
        '"Temps de départ - ss.msec","temps de fin - ss.msec","tx","ft","Fichier"\n'
        '0.5,1.4,"ha, tʰa","la ""rivière""","day.eaf"\n3.0,3.5,"kʷa","","day.eaf"\n'
    )
    found = read(written(tmp_path, "a.csv", content))
    assert spans(found["segments"]) == [("ha, tʰa", 0.5, 1.4), ("kʷa", 3, 3.5)]
    assert found["segments"][0]["notes"] == {"ft": 'la "rivière"'}
    with pytest.raises(InspectorError, match=r"several files, other\.eaf and day\.eaf"):
        read(written(tmp_path, "a.csv", content.replace("day", "other", 1)))


def test_a_sentence_that_is_repeated_beside_each_word_is_read_once(tmp_path):
    content = "Begin Time - msec\tEnd Time - msec\ttx\tgloss\n0\t400\tha tʰa\tI\n400\t900\tha tʰa\tgo\n"
    assert spans(read(written(tmp_path, "a.txt", content))["segments"]) == [("ha tʰa", 0, 0.9)]


def test_the_description_of_a_vocabulary_entry_is_kept(tmp_path):
    found = read(written(tmp_path, "a.txt", "tx\t\t0.5\t1.4\t0.9\tha\ta greeting\n"))
    assert found["segments"][0]["notes"] == {"tx (column 7)": "a greeting"}


def test_rows_of_phrases_stay_apart_on_a_tier_called_words(tmp_path):
    content = "words\t\t1.0\t1.5\t0.5\thello\nwords\t\t1.6\t2.0\t0.4\tmy friend\n"
    assert texts(read(written(tmp_path, "a.txt", content))["segments"]) == ["hello", "my friend"]


def test_a_row_that_does_not_fit_is_named(tmp_path):
    content = "".join(f"tx\tAna\t{at}.0\t{at}.5\t0.5\tha\n" for at in range(100)) + "tx\tAna\t200.0\t200.5\t9.0\tha\n"
    with pytest.raises(InspectorError, match=r"line 101: “200\.0 200\.5 9\.0” is not times that agree"):
        read(written(tmp_path, "a.txt", content))


@pytest.mark.parametrize(
    "content",
    [
        "0.5\t1.4\tha tʰa\n3.0\t3.5\tkʷa\n",
        "day\t1\t10.5\t0.4\tha\nday\t1\t11.0\t0.4\ttʰa\n",
        "day\tA\t0.5\t0.6\tha\t0.9\nday\tA\t1.5\t0.4\ttʰa\t0.8\n",
        "river\t12\t15\tnoun\nrise\t3\t4\tverb\n",
        "In May, 12, 1990, the river rose\n",
    ],
)
def test_other_tables_are_not_taken_for_elans(tmp_path, content):
    try:
        outcome = read(written(tmp_path, "a.txt", content))["format"]
    except InspectorError as error:
        outcome = str(error)
    assert outcome != "elan-tab"
    assert "ELAN export" not in outcome


def test_mfa_phones_hang_under_the_words_and_can_be_chosen(tmp_path):
    path = written(tmp_path, "a.csv", FIELDWORK["mfa.csv"])
    assert [tier["name"] for tier in read(path)["tiers"]] == ["Ana - words", "Ana - phones", "Bo - words"]
    assert spans(read(path, tier="Ana - phones")["words"]) == [("h", 0.5, 0.7)]


def test_mfa_as_a_spreadsheet_saves_it(tmp_path):
    content = "Aligned\n\nspeaker;begin;end;label;type;score\nAna;0,5;0,9;ha;words;1\n;;;;;\n"
    found = read(written(tmp_path, "a.csv", content))
    assert spans(found["words"]) == [("ha", 0.5, 0.9)]
    assert found["segments"][0]["speaker"] == "Ana"
    assert "the column score" in found["warnings"][0]


def test_mfa_with_a_time_that_is_no_number(tmp_path):
    with pytest.raises(InspectorError, match="line 3: begin is “1 s”"):
        read(written(tmp_path, "a.csv", FIELDWORK["mfa.csv"].replace("1.0,", "1 s,")))


def test_naming_the_format_settles_an_export_that_looks_like_ctm(tmp_path):
    path = written(tmp_path, "a.txt", "tx\tAna\t10.5\t0.4\tha\ntx\tAna\t11.0\t0.5\ttʰa\n")
    transcript = build(read_draft(SourceFile(path), "elan-tab"), path)
    assert spans(transcript.to_dict()["segments"]) == [("ha", 10.5, 10.9), ("tʰa", 11, 11.5)]


@pytest.mark.parametrize("cell", ["", "n/a", "#DIV/0!"])
def test_a_spoilt_time_does_not_turn_the_other_times_into_text(tmp_path, cell):
    with pytest.raises(InspectorError, match=r"line 3: .* is not times that agree"):
        read(written(tmp_path, "a.txt", FIELDWORK["elan.txt"].replace("\t0.5\t", f"\t{cell}\t", 1)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("tx\tBegin Time - msec\tEnd Time - msec\nha\t500\t900\n", "line 1: the columns are not"),
        ("End Time - msec\tBegin Time - msec\ttx\n900\t500\tha\n", "line 1: the columns are not"),
        ("Begin Time - msec\tEnd Time - msec\ttx\nsoon\t900\tha\n", "line 2: “soon 900” is not times"),
    ],
)
def test_what_does_not_fit_elans_header_is_named(tmp_path, content, message):
    with pytest.raises(InspectorError, match=message):
        read(written(tmp_path, "a.txt", content))


def test_a_participant_in_another_letter_case_is_the_same_speaker(tmp_path):
    found = read(written(tmp_path, "a.txt", FIELDWORK["elan.txt"].replace("ft@Ana\tAna", "ft@Ana\tANA")))
    assert [each.get("notes") for each in found["segments"]] == [{"ft": "the river"}, None]


@pytest.mark.parametrize(
    "table",
    [
        "start\tend\ttext\n500\t1400\t{}\n3000\t3500\t{}",
        "tx\tAna\t00:00:00.500\t00:00:01.400\t{}\ntx\tAna\t00:00:03.000\t00:00:03.500\t{}",
    ],
)
def test_a_tab_inside_quotation_marks_is_text_and_a_quotation_over_two_rows_is_too(tmp_path, table):
    def said(*cells):
        return texts(read(written(tmp_path, "talk.txt", table.format(*cells)))["segments"])

    assert said('"ha\t""tʰé"""', "kʷa") == ['ha\t"tʰé"', "kʷa"]
    assert said('"ha tʰé', 'kʷa"') == ['"ha tʰé', 'kʷa"']
