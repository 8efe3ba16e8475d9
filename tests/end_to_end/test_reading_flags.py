"""The flags that say how a file is read."""

import json

import pytest

from tests.support import written
from tests.tiered import PAID, SPOKEN, TRANSLATED, story


@pytest.fixture
def errors(in_process):
    def errors(*arguments):
        words = json.loads(in_process("score", *arguments, "--json").out)["words"]
        return words["substitutions"] + words["deletions"] + words["insertions"], words["reference_units"]

    return errors


def test_every_command_names_the_flag_that_settles_a_format_and_takes_it(tmp_path, in_process):
    source = written(tmp_path, "paid.txt", PAID)
    out = tmp_path / "out.txt"
    for command in (["show"], ["check", "--no-audio"], ["score", source], ["export", "-o", out]):
        assert "give --format ctm or --format text." in in_process(*command, source, status=1).err
        in_process(*command, source, "--format", "text")
    assert out.read_text("utf-8") == PAID
    assert "not a format that we read" in in_process("show", source, "--format", "doc", status=2).err


def test_a_format_for_both_sides_leaves_alone_one_that_plainly_has_another(tmp_path, errors):
    reference = written(tmp_path, "paid.txt", PAID)
    assert errors(reference, written(tmp_path, "a.ctm", "r 1 0.5 0.5 he\n"), "--format", "text") == (9, 10)
    other = written(tmp_path, "other.txt", PAID)
    assert errors(reference, other, "--reference-format", "ctm", "--hypothesis-format", "text") == (8, 2)


def test_score_takes_several_tiers_for_both_sides_or_for_each(tmp_path, errors, in_process):
    both = "--tier", "ft@Ana", "--tier", "ft@Ben"
    source = written(tmp_path, "a.eaf", story())
    assert errors(source, written(tmp_path, "b.txt", " ".join(TRANSLATED)), *both) == (0, 5)
    assert errors(source, source, *both) == (0, 5)
    other = written(tmp_path, "c.eaf", story("fte"))
    assert errors(source, other, "--reference-tier", "ft@Ana", "--hypothesis-tier", "fte@Ana") == (0, 3)
    assert "c.eaf has no tier “ft@Ana”" in in_process("score", source, other, *both).err
    in_process("score", other, source, *both, status=1)


def test_a_folder_is_exported_with_the_tiers_that_are_named(tmp_path, in_process):
    folder = written(tmp_path / "field", "a.eaf", story()).parent
    written(folder, "b.txt", SPOKEN[0])
    in_process("export", folder, "-o", tmp_path / "out", "--to", "txt", "--tier", "ft@Ben")
    assert TRANSLATED[1] in (tmp_path / "out" / "a.txt").read_text(encoding="utf-8")
    assert (tmp_path / "out" / "b.txt").read_text("utf-8").strip() == SPOKEN[0]
