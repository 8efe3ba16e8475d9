"""Subtitles, tables, NIST's formats, TextGrid and EAF, and files as people really save them."""

import json
import unicodedata

import pympi
import pysubs2
import pytest
from praatio import textgrid

from inspector import InspectorError
from tests.support import RECORDINGS, close_to, public, read, spans, texts, written

LONG = RECORDINGS / "en-silence-long"
SRT = "1\n00:00:01,000 --> 00:00:02,500\nɛ́ one\n\n2\n00:00:03,000 --> 00:00:04,000\n12\n\n"
GRID = (
    'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n4\n<exists>\n2\n'
    '"IntervalTier"\n"tx"\n0\n4\n4\n0\n1\n""\n1\n2.5\n"ɛ́ one"\n2.5\n3\n""\n3\n4\n"12"\n'
    '"TextTier"\n"tone"\n0\n4\n1\n1.25\n"say ""H"""\n'
)
EAF = """<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT><HEADER>
<MEDIA_DESCRIPTOR MEDIA_URL="file:///a.wav" RELATIVE_MEDIA_URL="./a.wav" TIME_ORIGIN="1000"/></HEADER>
<TIME_ORDER><TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="t2"/>
<TIME_SLOT TIME_SLOT_ID="t3" TIME_VALUE="1500"/><TIME_SLOT TIME_SLOT_ID="t4" TIME_VALUE="2000"/>
<TIME_SLOT TIME_SLOT_ID="t5" TIME_VALUE="3000"/></TIME_ORDER>
<TIER TIER_ID="tx" PARTICIPANT="A">{}{}</TIER><TIER TIER_ID="wd" PARENT_REF="tx" PARTICIPANT="A">{}{}</TIER>
<TIER TIER_ID="mb" PARENT_REF="wd">{}{}</TIER></ANNOTATION_DOCUMENT>""".format(
    *(
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{id}" TIME_SLOT_REF1="t{first}" TIME_SLOT_REF2="t{last}">'
        f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>"
        for id, first, last, text in [("u1", 1, 3, "ɛ́ one"), ("u2", 4, 5, "12"), ("w1", 1, 2, "ɛ́"), ("w2", 2, 3, "one")]
    ),
    *(
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{id}" ANNOTATION_REF="w2" {order}><ANNOTATION_VALUE>'
        f"{text}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>"
        for id, order, text in [("m2", 'PREVIOUS_ANNOTATION="m1"', "ne"), ("m1", "", "o")]
    ),
)
SAME = {
    "a.srt": SRT,
    "loose.srt": "Story\n\n0:00:01 --> 0:00:02.5 X1:4\n<i>ɛ́</i>\none\n2\n00:00:03,00-->00:00:04,000\n12",
    "a.vtt": "WEBVTT\n\nNOTE a\n\nintro\n00:01.000 --> 00:02.500 align:start\nɛ́ one\n\n"
    "NOTE b\n\nnext\n3.0 --> 4.0\n12\n",
    "a.tsv": "start\tend\ttext\n1000\t2500\tɛ́ one\n3000\t4000\t12\n",
    "a.csv": 'Day one;;\n\nSTART;End ;Text\n1,0;2,5;"ɛ́ one"\n;;\n3;4;12\n',
    "units.csv": "start_s,end_ms,text\n1,2500,ɛ́ one\n3,4000,12\n",
    "grouped-units.csv": 'start_s,end_ms,text\n1.0,"2,500",ɛ́ one\n3.0,"4,000",12\n',
    "quoted.txt": '"1.0"\t"2.5"\t"ɛ́ one"\n"3.0"\t"4.0"\t"12"\n',
    "grouped.csv": 'start,end,text\n"1,000","2,500",ɛ́ one\n"3,000","4,000",12\n',
    "exponents.tsv": "start\tend\ttext\n1E+03\t2.5E+03\tɛ́ one\n3000\t4000.0\t12\n",
    "gaps.tsv": "start\tend\ttext\n-\tNA\t\n1000\t2500\tɛ́ one\n3000\t4000\t12\n",
    "console.txt": "log\n  [00:01.000\u00a0-->\u00a000:02.500]\u00a0 ɛ́ one\n[00:03.000 --> 00:04.000]  12\n",
    "a.stm": ";; comment\nrec 1 7 1 2,5 <o,f0,male> ɛ́ one\n"
    "rec 1 7 2.5 3 IGNORE_TIME_SEGMENT_IN_SCORING\nrec 1 7 3 4 12\n",
    "a.sbv": "0:00:01.000,0:00:02.500\nɛ́\none\n\n0:00:03.000,0:00:04.000\n12\n",
    "labels.txt": "1,000000\t2,500000\tɛ́ one\n\\\t80.0\t900.0\n3.000000\t4.000000\t12\n",
    "ranges.txt": "[00:00:01 - 00:00:02.5] ɛ́ one\n[00:00:03 - 00:00:04] 12\n",
    "faster.txt": "[1.00s -> 2.50s]  ɛ́ one\n[3.00s -> 4.00s]  12\n",
    "dash.srt": SRT.replace("03,000 -->", "03,000 —>"),
    "joined.srt": SRT.replace("\n2\n", "\n\ufeff1\n"),
    "a.html": '<body><p><a name="ts_1000_2500">ɛ́ one</a>\n<a name="ts_3000_4000_"> 12</a></p></body>',
    "a.TextGrid": GRID,
    "a.eaf": EAF,
}
SAVED = {
    "clean": str.encode,
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "bare CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n\n" + text + "\n\n").encode(),
}


def pympi_spans(eaf, name):
    """pympi's own lookup takes every dependent tier for a symbolic one, so it fails under a tier of timed words."""
    aligned = {id: each for tier in eaf.tiers.values() for id, each in tier[0].items()}
    parents = {id: each[0] for tier in eaf.tiers.values() for id, each in tier[1].items()}

    def span(id):
        return span(parents[id]) if id in parents else [eaf.timeslots[slot] / 1000 for slot in aligned[id][:2]]

    own, referring = eaf.tiers[name][:2]
    values = {id: each[2] for id, each in own.items()} | {id: each[1] for id, each in referring.items()}
    return sorted(((text, *span(id)) for id, text in values.items()), key=lambda each: each[1:])


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", SAME)
@pytest.mark.parametrize("rename", [str.upper, lambda name: "no-suffix"])
def test_one_transcript_in_every_format_however_it_was_saved(tmp_path, name, saved, rename):
    got = read(written(tmp_path, rename(name), SAVED[saved](SAME[name])))
    assert spans(got["segments"]) == [("ɛ́ one", 1, 2.5), ("12", 3, 4)]


@pytest.mark.parametrize("name", ["a.srt", "a.csv", "a.stm", "a.TextGrid"])
def test_a_legacy_encoding_is_asked_for_and_never_guessed(tmp_path, name):
    path = written(tmp_path, name, SAME[name].replace("ɛ́", "é").encode("cp1252"))
    with pytest.raises(InspectorError, match=r"not UTF-8 text: line \d+ has the byte E9"):
        read(path)
    assert texts(read(path, encoding="windows-1252")["segments"])[0] == "é one"


@pytest.mark.parametrize("suffix", ["srt", "vtt", "tsv"])
def test_whispers_own_files_agree_with_its_json(suffix):
    source = json.loads((LONG / "openai-whisper.tiny.json").read_text("utf-8"))["segments"]
    assert spans(read(LONG / f"openai-whisper.tiny.{suffix}")["segments"]) == close_to(
        (each["text"].strip(), each["start"], each["end"]) for each in source
    )


def test_highlighted_words_are_read_once_with_their_times():
    path = RECORDINGS / "librispeech/openai-whisper.tiny.highlight.srt"
    source = json.loads(path.with_suffix(".json").read_text("utf-8"))["segments"]
    assert spans(read(path)["words"]) == close_to(
        (word["word"].strip(), word["start"], word["end"]) for each in source for word in each["words"]
    )


def test_rolling_captions_are_read_once_but_a_loop_is_kept(tmp_path):
    rolling = (
        "WEBVTT\n\n0.0 --> 1.0\none<00:00.500><c> two</c>\n\n1.0 --> 1.1\none two\n\n1.1 --> 2.0\none two\nthree\n"
    )
    assert spans(read(written(tmp_path, "a.vtt", rolling))["words"]) == [
        ("one", 0, 0.5),
        ("two", 0.5, 1),
        ("three", 1.1, 2),
    ]
    loop = "".join(f"{at}\n00:00:0{at},000 --> 00:00:0{at + 1},000\nThank you.\n\n" for at in range(1, 4))
    assert texts(read(written(tmp_path, "a.srt", loop))["segments"]) == ["Thank you."] * 3


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("bare.srt", "1.0 --> 2.0\n2\n\n3.0 --> 4.0\nb\n", ["2", "b"]),
        ("one-unnumbered.srt", "1\n1.0 --> 2.0\n12\n\n3.0 --> 4.0\nb\n", ["12", "b"]),
        ("renumbered.srt", "1.0 --> 2.0\na\n\n17\n3.0 --> 4.0\nb\n", ["a", "b"]),
        ("empty-cue.vtt", "WEBVTT\n\n1.0 --> 2.0\n\nNOTE c\n\n2.0 --> 3.0\n\nname\n3.0 --> 4.0\nb\n", ["b"]),
        ("placed.srt", "1.0 --> 2.0\n{\\an8}a\n", ["a"]),
    ],
)
def test_labels_and_markup_are_told_from_text(tmp_path, name, content, said):
    assert texts(read(written(tmp_path, name, content))["segments"]) == said


def test_real_subtitles_agree_with_pysubs2():
    path = public("srt/crlf.srt")
    assert spans(read(path)["segments"]) == [
        (cue.plaintext.replace("\n", " "), cue.start / 1000, cue.end / 1000) for cue in pysubs2.load(str(path))
    ]


def test_a_quotation_mark_in_whispers_tsv_is_text(tmp_path):
    path = written(tmp_path, "a.tsv", 'start\tend\ttext\n0\t1000\t"Yes, she\n1000\t2000\tsaid."\n')
    assert texts(read(path)["segments"]) == ['"Yes, she', 'said."']


@pytest.mark.parametrize(
    ("rows", "said", "left_out"),
    [
        ("0.5,1.5,my good friend,friend,\n2.5,3.5,to you,you,\n", "my good friend to you", "column “word”"),
        ("0.5,1.5,to you,to,PREP\n2.5,3.5,to you,you,PRON\n", "to you", "columns “text” and “gloss”"),
    ],
)
def test_no_column_is_dropped_unmentioned(tmp_path, rows, said, left_out):
    got = read(written(tmp_path, "a.csv", f"Day one,,,,\nstart,end,text,word,gloss\n{rows}"))
    assert texts(got["words"]) == said.split()
    assert "taken for a title" in got["warnings"][0]
    assert got["warnings"][1] == f"Left out: the {left_out}. To read a column as notes, head it “tier: NAME”."


def test_a_token_table_survives_a_spreadsheet(tmp_path):
    table = "Start S;End S;Word;Word Number;Id;Piece;Bytes;Kind\n0;1;a;1;7.0;a;0x61;text\n1;2;a;2;7,0;Ġa;0x2061;text\n"
    got = read(written(tmp_path, "a.csv", table))
    assert (spans(got["words"]), [each["id"] for each in got["tokens"]]) == ([("a", 0, 1), ("a", 1, 2)], [7, 7])


def test_a_score_file_may_have_a_title_and_decimal_commas(tmp_path):
    got = read(written(tmp_path, "a.txt", "Day one\n\n[_BEG_]\t0,9\n Hel\t5E-01\t\nlo\t0,25\n[_TT_50]\t0,1\n"))
    assert (texts(got["words"]), [each["confidence"] for each in got["tokens"][1:3]]) == (["Hello"], [0.5, 0.25])
    assert "“Day one”" in got["warnings"][0]


def test_ctm_has_durations_channels_and_alternatives(tmp_path):
    lines = [
        "r A 1 0.5 12 0.9",
        "r A * * <ALT_BEGIN>",
        "r A 2 1 yes",
        "r A * * <ALT>",
        "r A 2 1 yeah",
        "r A * * <ALT_END>",
        "r B 0 1 no",
    ]
    got = read(written(tmp_path, "a.ctm", "\n".join(lines)))
    assert spans(got["words"]) == [("12", 1, 1.5), ("yes", 2, 3), ("no", 0, 1)]
    assert [each["speaker"] for each in got["segments"]] == ["A", "B"]


def test_real_ctm_and_stm_keep_every_time():
    ctm, stm = public("ctm/cantonese.ctm"), public("stm/meeteval-ref.stm")
    rows = [line.split() for line in ctm.read_text("utf-8").splitlines()]
    assert spans(read(ctm)["words"]) == close_to((row[4], float(row[2]), float(row[2]) + float(row[3])) for row in rows)
    rows = [line.split(maxsplit=5) for line in stm.read_text("utf-8").splitlines()]
    assert spans(read(stm)["segments"]) == [
        (row[5].strip(), float(row[3]), float(row[4])) for row in rows if len(row) > 5
    ]


def test_trn_and_plain_text_stay_untimed(tmp_path):
    trn = read(written(tmp_path, "ref", "one two (utt_1)\nthree (utt_2)\n"))
    assert [(each["text"], each["recording"], each["start"]) for each in trn["segments"]] == [
        ("one two", "utt_1", None),
        ("three", "utt_2", None),
    ]
    assert texts(read(written(tmp_path, "a.txt", "[1] one (laughs)\n\n1 2 3\n"))["segments"]) == [
        "[1] one (laughs)",
        "1 2 3",
    ]


def test_eaf_times_its_unaligned_and_symbolic_annotations(tmp_path):
    tiers = {tier["name"]: tier["items"] for tier in read(written(tmp_path, "a.eaf", EAF))["tiers"]}
    assert spans(tiers["wd"]) == [("ɛ́", 1, 1.75), ("one", 1.75, 2.5)]
    assert spans(tiers["mb"]) == [("o", 1.75, 2.125), ("ne", 2.125, 2.5)]
    assert {item["timing"] for item in tiers["wd"] + tiers["mb"]} == {"estimated"}


def test_another_tier_can_hold_the_speech(tmp_path):
    assert texts(read(written(tmp_path, "a.eaf", EAF), tier="wd")["words"]) == ["ɛ́", "one"]
    with pytest.raises(InspectorError, match=r"no tier “ft”\. It has “tx”, “wd” and “mb”"):
        read(tmp_path / "a.eaf", tier="ft")


def test_a_real_textgrid_agrees_with_praatio():
    path = public("textgrid/long-utf16-ipa-points.TextGrid")
    for ours, theirs in zip(read(path)["tiers"], textgrid.openTextgrid(str(path), False).tiers, strict=True):
        assert spans(ours["items"]) == close_to((entry[-1], entry[0], entry[-2]) for entry in theirs.entries)


def test_a_real_eaf_agrees_with_pympi():
    path = public("eaf/japanese-english.eaf")
    theirs = pympi.Eaf(str(path), suppress_version_warning=True)
    for tier in read(path)["tiers"]:
        ours, expected = spans(tier["items"]), pympi_spans(theirs, tier["name"])
        assert sorted(text for text, _, _ in ours) == sorted(text for text, _, _ in expected)
        if tier["items"] and all(item["timing"] == "source" for item in tier["items"]):
            assert ours == expected
        assert all(
            any(text == same and a <= start and end <= b for same, a, b in expected) for text, start, end in ours
        )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.json", '{"text": "a", "segments": [{"text": "a", "sta', "is cut off"),
        ("deep.json", "[" * 100_000, "nested too deeply"),
        ("empty.json", "", "it is empty"),
        ("other.json", {"name": "x", "version": 1}, "JSON with the fields name and version. We read"),
        ("far.json", [{"text": "a", "start": 1e18, "end": 1e18}], "past the limit"),
        ("sound.json", b"fLaC\0\0\0\x22", "looks like a recording"),
        ("noise.bin", bytes(range(256)), "binary data"),
        ("page.txt", "<!doctype html><html></html>", "XML or HTML"),
        ("bare.tsv", "0\t1\tword\n", "no header"),
        ("seconds.csv", "start,end,text\n0,5,a sentence of some length\n", "Name the unit"),
        ("millis.csv", "start,end,text\n0,5000.5,a sentence of some length\n", "too long.*Name the unit"),
        ("comma.json", '{"text": "a", "segments": [],\n}', "is damaged: its JSON breaks at line [12]"),
        ("null.json", {"sequences": [[None, 50259, 50359, 50363, 400, 370]]}, r"at sequences\[0\]\[0\], expected int"),
        ("nan.json", "[[NaN, 50259, 50359, 50363, 400, 370]]", "nan among its ids"),
        ("counts.json", '{"n": ["a b c 1 2 d"]}', "JSON with the fields n"),
        ("rev.json", {"monologues": [{"elements": [{"type": "Text", "value": "a"}]}]}, r"elements\[0\]\.type"),
        ("console.txt", "[00:00.000 --> 00:01.000] a\n[00:01.000 -> 00:02.000] b\n", "line 2"),
        ("a.score.txt", "[_BEG_]\t0.9\n a\t0.5\n b\n", "line 3"),
        ("words.csv", "start,end,text\n0,soon,a\n", "line 2: end is “soon”"),
        ("broken.srt", SRT.replace("00:00:04,000", "later"), "line 6"),
        ("labels.txt", "NA\t2.5\ta\n3.5\t4.5\tb\n5.5\t6.5\tc\n", "line 1"),
        ("no-arrow.srt", SRT.replace("03,000 -->", "03,000"), "line 6"),
        ("short.ctm", "r 1 0 1 a\nr 1 1 1 b\nr 1 2\n", "line 3"),
        ("cut.TextGrid", GRID[:-20], "is cut off"),
        ("count.TextGrid", GRID.replace("\n4\n4\n", "\n4\n1000\n"), "A count may be wrong"),
        ("cut.eaf", EAF[:-50], "damaged or cut off"),
        (
            "entity.eaf",
            EAF.replace("<ANNOTATION_DOCUMENT>", '<!DOCTYPE a [<!ENTITY e "x">]><ANNOTATION_DOCUMENT>'),
            "entities",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(InspectorError, match=f"(?s)^{name}.*{message}"):
        read(written(tmp_path, name, content))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InspectorError, match=r"gone\.json does not exist"):
        read(tmp_path / "gone.json")
    with pytest.raises(InspectorError, match="is a folder"):
        read(tmp_path)


def test_a_binary_textgrid_is_read_and_one_that_is_cut_off_is_refused(tmp_path):
    path = RECORDINGS.parent / "binary.TextGrid"
    words, bells = read(path)["tiers"]
    assert spans(words["items"]) == [("tʰé 𞤀𞤣", 0.00001, 0.9), ('say "ʃ"', 0.9, 1.7)]
    assert (bells["name"], spans(bells["items"])) == ("bells", [("H*", 1.25, 1.25)])
    data = path.read_bytes()
    for length in range(21, len(data), 5):
        with pytest.raises(InspectorError, match="cut off"):
            read(written(tmp_path, "cut.TextGrid", data[:length]))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"H*", b"H*more", "goes on after its last tier"),
        (b"\1\0\0\0\2", b"\1\0\0\0\1", "goes on after its last tier"),
        (b"\1\0\0\0\2", b"\1\xff\0\0\2", "tiers, past the limit"),
        (b"\0\0\0\1?\xf4", b"\xff\0\0\1?\xf4", "intervals in a tier, past the limit"),
        (b"?\xf4", b"\x7f\xf8", "damaged or cut off"),  # a time that is not a number
        (b"TextTier", b"NextTier", "damaged or cut off"),
    ],
)
def test_a_damaged_binary_textgrid_is_refused(tmp_path, old, new, cause):
    data = (RECORDINGS.parent / "binary.TextGrid").read_bytes()
    with pytest.raises(InspectorError, match=cause):
        read(written(tmp_path, "bad.TextGrid", data.replace(old, new)))


def test_estimated_times_do_not_depend_on_how_accents_are_stored(tmp_path):
    composed = "[00:00:01] há tʰeo\n[00:00:04] é sí\n"
    for text in (composed, unicodedata.normalize("NFD", composed)):
        words = read(written(tmp_path, "talk.txt", text))["words"]
        assert [(each["start"], each["end"]) for each in words] == [(1, 2), (2, 4), (4, 4.1), (4.1, 4.3)]
