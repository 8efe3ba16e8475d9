"""Which format a file is read as, and naming one."""

import pytest

from inspector import InspectorError
from inspector.backend.base.errors import FormatNeededError, SpeakerTurnsError
from inspector.backend.base.files import decode_text
from inspector.backend.formats.registry import FORMATS, format_choices, read_draft
from inspector.backend.formats.source_file import SourceFile
from tests.support import read, spans, texts, written

CTM_OR_STM = "r 1 0.5 1.5 12\nr 1 2.5 3.5 14\n"


def read_as(format, folder, name, content):
    return read_draft(SourceFile(written(folder, name, content)), format)


def test_a_file_that_fits_two_formats_asks_which(tmp_path):
    with pytest.raises(FormatNeededError, match=r"^both\.out fits both NIST CTM and NIST STM") as caught:
        read(written(tmp_path, "both.out", CTM_OR_STM))
    assert caught.value.candidates == ("ctm", "stm")
    assert [read_as(name, tmp_path, "both.out", CTM_OR_STM).format for name in ("ctm", "STM")] == ["ctm", "stm"]


def test_between_two_that_fit_the_suffix_decides(tmp_path):
    assert spans(read(written(tmp_path, "a.ctm", CTM_OR_STM))["words"]) == [("12", 0.5, 2), ("14", 2.5, 6)]
    assert read(written(tmp_path, "a.stm", CTM_OR_STM))["format"] == "stm"


@pytest.mark.parametrize(
    "lines",
    [
        ["he counted 1 2 3 and stopped", "she said 4 5 6 then left"],
        ["he counted 1 2 three", "she said 4 5 six"],
        ["We met in Cusco (1998)", "Then we left (2001)"],
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.ref"])
def test_prose_with_numbers_is_prose(tmp_path, name, lines):
    assert texts(read(written(tmp_path, name, "\n".join(lines)))["segments"]) == lines


@pytest.mark.parametrize(
    ("format", "message"),
    [
        ("eaf", r"^a\.txt cannot be read as ELAN EAF: it is text that starts “one two”"),
        ("ctm", r"^a\.txt, line 1: “one two” is not a line of CTM"),
        ("docx", r"^“docx” is not a format that we read\. They are: .*, ctm, "),
    ],
)
def test_a_named_format_must_fit(tmp_path, format, message):
    with pytest.raises(InspectorError, match=message):
        read_as(format, tmp_path, "a.txt", "one two\n")


def test_anything_can_be_read_as_text(tmp_path):
    assert read_as("text", tmp_path, "a.ctm", CTM_OR_STM).texts[0] == "r 1 0.5 1.5 12"


def test_every_format_is_a_choice_with_its_own_title():
    assert sorted(format_choices()) == sorted(FORMATS)
    assert len(set(format_choices().values())) == len(FORMATS)


def test_no_field_of_a_ctm_vanishes(tmp_path):
    with pytest.raises(InspectorError, match=r"line 2: .*New York"):
        read(written(tmp_path, "a.ctm", "a 1 0.5 0.4 hello\na 1 1.0 0.4 New York\n"))
    got = read(written(tmp_path, "a.ctm", "a 1 0.5 0.4 so NA lex Ana\na 1 1.0 0.4 uh 0.5 fp Ana\n"))
    assert got["segments"][0]["speaker"] == "Ana"
    assert "Left out: 1 field after the confidence, such as “fp”." in got["warnings"]
    assert "“Route 66”" in read(written(tmp_path, "a.ctm", "a 1 0.5 0.4 Route 66\n"))["warnings"][0]


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("latin-1", "latin-1"),
        ("ISO_8859_1", "latin-1"),
        ("mac-roman", "mac-roman"),
        ("Mac OS Roman", "mac-roman"),
        ("Windows 1252", "cp1252"),
        ("win1252", "cp1252"),
        ("cp850", "cp850"),
        ("UTF16LE", "utf-16-le"),
        ("utf-16-be", "utf-16-be"),
        ("utf-8-sig", "utf-8-sig"),
    ],
)
def test_the_usual_names_of_encodings(name, codec):
    assert decode_text("ñé".encode(codec), "a.txt", name) == "ñé"


@pytest.mark.parametrize("name", ["rot13", "zlib", "unicode_escape", "klingon", "a\0b"])
def test_what_is_no_character_set_is_refused(name):
    with pytest.raises(InspectorError, match="not a known encoding"):
        decode_text(b"a", "a.txt", name)


@pytest.mark.parametrize(
    ("content", "message", "candidates"),
    [
        ("r 1 Ana 0.5 1.5 so it was\nr 1 Bo 2.5 3.5 was it\n", " may be NIST STM", ("stm", "text")),
        ("0.5\t1.5\ta\n2.5\t3.5\tb\n4.5\tc\n5.5\t6.5\td\n", ", line 3: .* not a line of Audacity labels", ("text",)),
        ("Ana Moss  0:03\nso it was\n\nBen Moss  0:09\nwas it\n", ", line 1: .* holds times", ("text",)),
        ("Word: so, start: 0.0, end: 0.8\nWord: it, start: 0.8, end: 1.1\n", ", line 1: .* holds times", ("text",)),
        ("he paid 1.50 2.50 then\nshe paid 3.50 4.50 more\n", " may be NIST CTM", ("ctm", "text")),
        ("1\t2\thello there\n3\t4\tyou\n", ", line 1: .* holds times", ("text",)),
        ("3050 5723 she\n5723 10337 had\n", ", line 1: .* holds times", ("text",)),
    ],
)
def test_times_never_become_words_unnoticed(tmp_path, content, message, candidates):
    with pytest.raises(FormatNeededError, match=rf"^a\.txt{message}") as caught:
        read(written(tmp_path, "a.txt", content))
    assert caught.value.candidates == candidates


def test_verses_are_not_times(tmp_path):
    verses = ["3:16 Na so Got love", "3:17 Bikos Got nor send"]
    assert texts(read(written(tmp_path, "a.txt", "\n".join(verses)))["segments"]) == verses


def test_a_txt_is_never_trn_but_says_that_it_may_be(tmp_path):
    got = read(written(tmp_path, "a.txt", "one (utt_1)\ntwo (utt_2)\n"))
    assert texts(got["segments"]) == ["one (utt_1)", "two (utt_2)"]
    assert "open the file as TRN" in got["warnings"][0]


@pytest.mark.parametrize("name", ["a.rttm", "a.txt", "a.stm"])
def test_speaker_turns_are_no_transcript(tmp_path, name):
    with pytest.raises(SpeakerTurnsError, match=r"holds speaker turns .* apply the turns"):
        read(written(tmp_path, name, "SPEAKER talk 1 1.2 1.3 <NA> <NA> Ana <NA> <NA>\n"))
