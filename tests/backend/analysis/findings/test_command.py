"""The check command, and the reports that it saves."""

import csv
import json
import re
from functools import partial
from xml.etree import ElementTree

import pytest

from tests.backend.analysis.findings.made import FIRST, PHRASE, dump, segment, silence, sound, spliced
from tests.support import written


@pytest.fixture
def check(in_process):
    return partial(in_process, "check")


@pytest.fixture
def corpus(tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    dump(folder, segment(FIRST, 0, 3.5), segment("=1+1 <script>alert(1)</script>", 6, 8), name="b.json")
    spliced(folder, sound(), silence(6), name="b.wav")
    (folder / "more").mkdir()
    dump(folder / "more", segment(PHRASE, 20, 23), name="a.json")
    return folder


def test_a_folder_is_listed_worst_first_and_a_bad_file_does_not_stop_it(check, corpus):
    written(corpus / "more", "0.json", "{")
    told = check(corpus, "--json", status=1)
    got = json.loads(told.out)
    assert [(each["file"][-6:], each["kind"], each["start"]) for each in got["findings"]] == [
        ("b.json", "no_speech", 6),
        ("a.json", "gap", 0),
    ]
    assert [(len(each["audio"]), bool(each["error"])) for each in got["files"]] == [(1, False), (0, True), (0, False)]
    assert "error: " in told.err
    assert "a.json was checked without a recording" in told.err


def test_a_plan_covers_a_folder_and_each_file_gets_a_verdict(check, corpus, tmp_path):
    dump(corpus, segment(PHRASE, 0, 4, sure=0.2), name="c.json")
    written(corpus, "d.srt", f"1\n00:00:00,000 --> 00:00:04,000\n{FIRST}\n")
    assert "plan" not in json.loads(check(corpus, "--json").out)
    got = json.loads(check(corpus, "--plan", "0.1", "--json").out)
    advice = {each["file"][-6:]: each["verdict"] and each["verdict"]["advice"] for each in got["files"]}
    assert (advice["a.json"], advice["c.json"], advice[str(corpus / "d.srt")[-6:]]) == ("correct", "retype", None)
    stops = [(each["file"][-6:], each["start"], each["end"], each["serious"]) for each in got["plan"]["stretches"]]
    assert stops[0] == ("b.json", 6, 8, True)
    assert [(name, is_serious) for name, _, _, is_serious in stops[1:]] == [("c.json", False)] * 2
    assert 0.3 < got["plan"]["share_of_expected_errors"] < 1
    told = check(corpus, "--plan", "0.1", "--report", tmp_path / "report.html")
    assert told.out.splitlines()[-1].startswith("3 stretches · 0:06 of listening")
    assert "c.json: Quicker to type afresh." in told.out
    assert "d.srt: This file has no scores" in told.err
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<td>Failed decoding</td>" in page
    assert "Quicker to type afresh." in page
    for minutes in ("0", "-1", "nan", "1e9", ""):
        assert "no time to plan for" in check(corpus, f"--plan={minutes}", status=2).err


def test_options_choose_what_is_looked_for(check, corpus, tmp_path):
    assert check(corpus / "b.json").out.splitlines()[-1] == "1 high"
    assert check(corpus, "--no-audio", "--skip", "gap").out.splitlines()[-1] == "No findings"
    words = written(
        tmp_path, "words.txt", "\n".join(f"{word}\tbaskets" for word in PHRASE.split() if word != "baskets")
    )
    assert "“baskets” is not in the word list." in check(corpus / "more", "--word-list", words).out


def test_bad_usage_and_bad_input(check, corpus, tmp_path):
    assert "no kind of finding" in check(corpus, "--skip", "typos", status=2).err
    assert "one file" in check(corpus, "--audio", corpus / "b.wav", status=2).err
    assert ".html or .csv" in check(corpus, "--report", tmp_path / "out.pdf", status=2).err
    assert "does not exist" in check(corpus / "b.json", "--audio", tmp_path / "gone.wav", status=1).err
    table = written(tmp_path, "talk.csv", "start,end,text\n0,1,hello")
    assert "transcript itself" in check(table, "--report", table, "--overwrite", status=2).err
    assert "--overwrite" in check(corpus, "--report", table, status=1).err
    assert table.read_text("utf-8").endswith("hello")


def test_reports_keep_text_as_text_and_need_no_other_file(check, corpus, tmp_path):
    check(corpus, "--report", tmp_path / "out.csv")
    first, second = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (first["severity"], first["start"], first["text"]) == ("high", "6.0", "'=1+1 <script>alert(1)</script>")
    assert second["kind"] == "gap"
    check(corpus, "--report", tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text("utf-8")
    assert not re.search(r"<script|src=|url\(|href='[^#]", page)
    picture = ElementTree.fromstring(re.search("<svg.*?</svg>", page)[0])
    assert {"speech", "text", "high"} <= {each.get("class") for each in picture.iter("rect")}
    assert f"<tr id='{picture.find('.//a').get('href')[1:]}'><td class='high'>" in page
