"""The score command."""

import json

import pytest

from inspector.backend.corrections.edits import marks
from tests.backend.analysis.scoring.made import ctm
from tests.backend.conftest import Desk
from tests.support import written, written_folders


@pytest.fixture
def score(in_process):
    def run(*arguments, status=0):
        printed = in_process("score", *arguments, status=status)
        return json.loads(printed.out) if "--json" in arguments else printed.out, printed.err

    return run


@pytest.fixture
def pair(tmp_path):
    return written(tmp_path, "said.txt", "She sows má maize."), written(tmp_path, "talk.ctm", ctm("she soes mà maize"))


def test_rates_confusions_and_the_alignment_are_printed(score, pair):
    lines = [line.split() for line in score(*pair, "--alignment")[0].splitlines()]
    assert ["All", "50.0%", "11.8%", "4", "2", "0", "0", "1"] in lines
    assert ["1", "sows", "soes", "0:01.0"] in [line[:4] for line in lines]
    assert lines[-3:] == [["REF", "She", "sows", "má", "maize."], ["HYP", "she", "soes", "mà", "maize"], ["S", "T"]]


def test_json_has_the_counts_and_the_examples(score, pair):
    found, _ = score(*pair, "--json", "--confusions", 1, "--keep-punctuation")
    assert (found["words"]["error_rate"], found["words"]["marks_only"]) == (0.75, 1)
    (confusion,) = found["confusions"]["words"]
    assert (confusion["reference"], confusion["count"], confusion["examples"][0]["start"]) == ("sows", 1, 1)


def test_disagreements_are_listed_with_their_times(score, pair):
    (found,) = score(*pair, "--disagreements", "--json")[0]["files"][0]["disagreements"]
    assert (found["kind"], found["start"], found["end"]) == ("disagreement", 1, 3)


def test_a_review_file_scores_the_output_that_it_corrects(score, pair, tmp_path):
    talk = written(tmp_path, "talk2.stm", "a 1 Ana 0 2 she soes\na 1 Ana 3 5 we eat\n")
    Desk(talk).type(0, "she sows").edit(marks.set_status, range(1), "checked").close()
    review = talk.with_suffix(".review.json")
    assert score(review, talk, "--json")[0]["words"]["error_rate"] == 0.25
    assert score(review, talk, "--json", "--checked")[0]["words"]["error_rate"] == 0.5
    assert "does not hold corrections" in score(review, pair[1], "--checked", status=1)[1]


def test_folders_are_paired_by_name_and_a_bad_file_does_not_stop_them(score, tmp_path):
    written_folders(
        tmp_path,
        said={"A.txt": "a b c", "b.txt": "d", "bad.txt": "e", "lone.txt": "f"},
        heard={"a.ctm": ctm("a b c"), "b.ctm": ctm("x"), "bad.json": "{"},
    )
    found, complaints = score(tmp_path / "said", tmp_path / "heard", "--json", status=1)
    assert found["words"]["error_rate"] == 0.25  # of all the words, and not the mean of the files
    assert [each["error"] is None and each["words"]["error_rate"] for each in found["files"]] == [0, 1, False]
    assert all(name in complaints for name in ("bad.json", "lone.txt"))


def test_an_empty_reference_has_no_rate(score, pair, tmp_path):
    found, complaints = score(written(tmp_path, "empty.json", {"text": "", "segments": []}), pair[1], "--json")
    assert (found["words"]["error_rate"], found["words"]["insertions"]) == (None, 4)
    assert "no words" in complaints


def test_bad_usage_and_bad_input(score, pair, tmp_path):
    assert "two files or two folders" in score(pair[0], tmp_path, status=2)[1]
    assert "--checked" in score(*pair, "--checked", "--disagreements", status=2)[1]
    assert "gone.txt" in score(tmp_path / "gone.txt", pair[1], status=1)[1]
    (tmp_path / "empty").mkdir()
    assert "no name in common" in score(tmp_path, tmp_path / "empty", status=1)[1]
