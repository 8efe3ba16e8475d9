"""The text that noScribe, aTrain, Allosaurus, Audacity and the subtitle tools write."""

import pytest

from inspector import InspectorError
from inspector.backend.formats.engines.whisper_cpp import UNNAMED_TURNS
from tests.support import close_to, read, spans, texts, written

CREDIT = "Transkribiert mit noScribe Vers. 0.7"
OVERLAP = "we left (..) early. //S01: Did you? // Yes."
OVERLAP_TURNS = [("S00", "we left early."), ("S01", "Did you?"), ("S00", "Yes.")]


def turns(got):
    return [(each["speaker"], " ".join(each["text"].split())) for each in got["segments"]]


def starts(got):
    return [each["start"] for each in got["segments"]]


def test_noscribe_html_loses_its_labels_clocks_and_pauses(tmp_path):
    page = (
        f"<html><head><style>p {{}}</style></head><body><p>talk</p><p><span>{CREDIT}<br />Audio: a.wav</span></p>"
        '<p><a name="ts_0_12000_" >(12 Sekunden Pause) </a></p>'
        '<p><a name="ts_12000_13000_S00" >S00: <span>[00:00:12]</span> you &amp; I</a>'
        '<a name="ts_13000_14000_//S01" > //S01: Did you?</a><a name="ts_14000_15000_S00" >// Yes.</a></p></body>'
    )
    got = read(written(tmp_path, "a.html", page))
    assert turns(got) == [("S00", "you & I"), ("S01", "Did you?"), ("S00", "Yes.")]
    assert spans(got["segments"])[1] == ("Did you?", 13, 14)
    assert got["warnings"] == ["Left out, as no words: 1 mark of a pause."]


def test_noscribe_html_as_its_editor_saves_it(tmp_path):
    page = (
        '<body><p><a name="ts_1000_2000_S00">Ana </a><a name="ts_1000_2000_S00">[00:00:01]</a>'
        '<a name="ts_1000_2000_S00">: the <b>riv</b>er</a><a name="ts_2000_3000_S00"> rose</a> high</p>'
        '<p><a name="ts_4000_5000_S01">S01: when</a></p><p>Ana: last year</p></body>'
    )
    got = read(written(tmp_path, "a.html", page))
    assert turns(got) == [("Ana", "the river"), ("Ana", "rose high"), ("S01", "when"), ("Ana", "last year")]
    assert starts(got)[:3] == [1, 2, 4]


@pytest.mark.parametrize("opening", ["S00: [00:00:12]", "S00 [00:00:12]:"])
def test_noscribe_text(tmp_path, opening):
    header = f"talk\n\n{CREDIT}\nAudiodatei: C:/a.wav\n(Sprache: de | Zeitmarken: 1)\n\n"
    got = read(written(tmp_path, "a.txt", f"{header}{opening} {OVERLAP} [00:01:12] And then.\n"))
    assert turns(got) == [*OVERLAP_TURNS, ("S00", "And then.")]
    assert (starts(got)[0], starts(got)[-1]) == (12, 72)


def test_noscribe_vtt_is_cut_where_another_breaks_in(tmp_path):
    got = read(
        written(tmp_path, "a.vtt", f"WEBVTT a\n\nNOTE\n{CREDIT}\n\n1\n00:01.000 --> 00:09.000\n<v S00>{OVERLAP}")
    )
    assert turns(got) == OVERLAP_TURNS
    assert (got["segments"][0]["start"], got["segments"][-1]["end"]) == (1, 9)
    assert [each["end"] for each in got["segments"][:-1]] == starts(got)[1:]
    assert {each["timing"] for each in got["segments"]} == {"estimated"}


def test_noscribe_editors_cues_of_a_label_and_a_clock_are_no_speech(tmp_path):
    cues = "".join(f"00:01.200 --> 00:02.500\n<v S00>{text}\n\n" for text in ("S00: ", "[00:00:01]", "it rose"))
    got = read(written(tmp_path, "a.vtt", f"WEBVTT a\n\nNOTE\n{CREDIT}\n\n{cues}"))
    assert (turns(got), spans(got["segments"])) == ([("S00", "it rose")], [("it rose", 1.2, 2.5)])


@pytest.mark.parametrize(
    ("body", "times"),
    [
        ("SPEAKER_00\n[00:00:01] - a b\n[00:00:03] - c\n\nSPEAKER_01\n[01:00:05] - d\n", [1, 3, 3605]),
        ("SPEAKER_00\n[00:00:01] - a b [00:00:03] - c \n\nSPEAKER_01\n[01:00:05] - d ", [1, 3, 3605]),
        ("SPEAKER_00\n00:00:01 - a b\n00:00:03 - c\n\nSPEAKER_01\n01:00:05 - d\n", [1, 3, 3605]),
        ("SPEAKER_00\na b\nc\n\nSPEAKER_01\nd\n", [None] * 3),
    ],
    ids=["timestamps", "maxqda", "nvivo", "untimed"],
)
def test_each_of_atrains_files(tmp_path, body, times):
    got = read(written(tmp_path, "a.txt", f"Transcription for talk\n\n{body}"))
    assert turns(got) == [("SPEAKER_00", "a b"), ("SPEAKER_00", "c"), ("SPEAKER_01", "d")]
    assert starts(got) == times


@pytest.mark.parametrize(
    "content",
    [
        "Transcription for talk\n\nAna\n[00:00:01] - a\n\nBen Moss\n[00:00:03] - b\n",
        "[00:01] Ana: a\n[00:03] Ben Moss: b\n",
        "Ana: [00:00:01] a\nBen Moss: [00:00:03] b\n",
        "0:01\nAna: a\n0:03\nBen Moss: b\n",
    ],
)
def test_clock_times_and_names_as_people_type_them(tmp_path, content):
    got = read(written(tmp_path, "a.txt", content))
    assert (turns(got), starts(got)) == ([("Ana", "a"), ("Ben Moss", "b")], [1, 3])


def test_allosaurus_gives_a_duration(tmp_path):
    got = read(written(tmp_path, "a.txt", "0.000 0.045 ʔ\n0.560 0.045 t̪\n"))
    assert spans(got["words"]) == close_to([("ʔ", 0, 0.045), ("t̪", 0.56, 0.605)])


def test_allosaurus_with_a_folder_and_probabilities(tmp_path):
    lines = "a.wav 0.210 0.045 æ (0.577) ɛ (0.128)\nb c.wav 0.390 0.045 l (0.754) l̪ (0.196)\n"
    got = read(written(tmp_path, "a.txt", lines))
    assert [(each["text"], each["confidence"]) for each in got["words"]] == [("æ", 0.577), ("l", 0.754)]
    assert [each["recording"] for each in got["segments"]] == ["a.wav", "b c.wav"]
    assert "several phones" in got["warnings"][0]


def test_audacity_says_what_it_leaves_out(tmp_path):
    got = read(written(tmp_path, "a.txt", "1.0\t1.0\ta b\n\\\t80.0\t900.0\n2.0\t2.5\t\n3.0\t4.0\tc\n"))
    assert spans(got["segments"]) == [("a b", 1, 3), ("c", 3, 4)]
    assert got["warnings"][:2] == ["Left out: 1 label with no text.", "Left out: the frequency range of 1 label."]


def test_audacitys_labels_may_be_numbers_or_have_whisperxs_speakers(tmp_path):
    assert texts(read(written(tmp_path, "a.txt", "1.500000\t2.500000\t1\n3.5\t4.5\t2\n"))["segments"]) == ["1", "2"]
    got = read(written(tmp_path, "a.aud", "1.5\t2.5\t[[SPEAKER_00]]a b\n"))
    assert turns(got) == [("SPEAKER_00", "a b")]


def test_a_broken_time_in_sbv_is_refused(tmp_path):
    with pytest.raises(InspectorError, match="line 4"):
        read(written(tmp_path, "a.sbv", "0:00:01.000,0:00:02.000\na\n\n0:00:03.000,\nb\n"))


def test_the_console_says_what_it_leaves_out(tmp_path):
    log = "whisper_init: ok\n[00:01.000 --> 00:02.000]  a [SPEAKER_TURN]\nstray\n[00:03.000 --> 00:04.000]  b\n"
    got = read(written(tmp_path, "a.txt", log))
    assert texts(got["segments"]) == ["a", "b"]
    assert "1 line with no time, such as “stray”" in got["warnings"][0]
    assert got["warnings"][1] == UNNAMED_TURNS


def as_srt(cues):
    return "".join(f"{start}.0 --> {start + 1}.0\n{text}\n\n" for start, text in cues)


def test_cues_that_repeat_are_speech_even_if_one_is_bold(tmp_path):
    cues = [(1, "No."), (5, "<b>No.</b>"), (7, "I said <b>never</b>"), (10, "Yes."), (20, "Yes.")]
    assert starts(read(written(tmp_path, "a.srt", as_srt(cues)))) == [1, 5, 7, 10, 20]


def test_captions_that_roll_through_three_lines(tmp_path):
    cues = enumerate(["a", "a\nb", "a\nb\nc", "b\nc\nd", "c\nd\ne"])
    assert texts(read(written(tmp_path, "a.srt", as_srt(cues)))["words"]) == list("abcde")
