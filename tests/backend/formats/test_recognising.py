"""Which format a file is read as, and naming one."""

import pytest

from inspector import InspectorError
from inspector.backend.base.errors import FormatNeededError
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
