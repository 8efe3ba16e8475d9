import csv
import os
import shutil
from pathlib import Path

import pytest

from inspector import InspectorError
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.audio import cache
from inspector.backend.base import bundled
from inspector.backend.corpus import listing
from inspector.backend.corpus.concordance import concordance, save_concordance, still_joined
from inspector.backend.corpus.export_all import export_corpus
from inspector.backend.corpus.frequencies import frequencies
from inspector.backend.corpus.inputs import Inputs
from inspector.backend.corpus.members import open_corpus
from inspector.backend.corpus.survey import list_corpus, survey
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import FORMATS
from inspector.backend.storage import chosen_reading
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.store import Store
from inspector.backend.transcript.search import TextQuery
from tests.backend.conftest import Desk
from tests.support import read, texts, written


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "field" / "day 2").mkdir(parents=True)
    return tmp_path / "field"


@pytest.fixture
def request_for():
    return OpenRequest


def touch(folder, names):
    for name in names.split():
        written(folder, name, "")


def test_the_files_of_one_recording_are_one_row(folder):
    touch(folder, "talk.srt Talk.JSON talk.wav talk.srt.review.json tape10.txt tape9.wav.vtt tape9.mp3 lone.flac")
    touch(folder, "notes.pdf .hidden.json tokenizer.json talk.review.journal")
    touch(folder / "day 2", "a.eaf b.review.json audio.m4a")
    assert {
        each.name: [path.name for path in each.files] for each in listing.list_folder(folder, Store().finder())
    } == {
        "day 2/a": ["a.eaf", "audio.m4a"],
        "day 2/b": ["b.review.json", "audio.m4a"],
        "Talk": ["talk.review.journal", "talk.srt.review.json", "Talk.JSON", "talk.srt", "talk.wav"],
        "tape9": ["tape9.wav.vtt", "tape9.mp3"],
        "tape10": ["tape10.txt"],
    }
    assert [path.name for path in Inputs([folder]).files][2:] == [
        "talk.srt.review.json",
        "tape9.wav.vtt",
        "tape10.txt",
    ]


def test_xml_and_html_are_listed_only_if_we_read_them(folder):
    story = '<TEXT id="a"><S id="1"><FORM>ŋa</FORM></S>' + "<S><FORM>ŋa</FORM></S>" * 5000 + "</TEXT>"
    written(folder, "story.XML", story)
    written(folder, "wide.xml", story.encode("utf-16"))
    written(folder, "talk.html", '<html><body><p><a name="ts_0_900_S00">S00: ha</a></p></body></html>')
    written(folder, "talk.txt", "ha")
    written(folder, "index.html", "<html><body><p>Our project</p></body></html>")
    written(folder, "story.imdi.xml", "<METATRANSCRIPT/>")
    written(folder, "broken.xml", b"\0\1\2")
    groups = listing.list_folder(folder, Store().finder())
    assert [[path.name for path in each.sources] for each in groups] == [
        ["story.XML"],
        ["talk.html", "talk.txt"],
        ["wide.xml"],
    ]
    assert [each.title for each in groups] == ["story", "talk.html (also .txt)", "wide"]


def test_a_missing_or_huge_folder_is_refused(folder, monkeypatch):
    with pytest.raises(InspectorError, match="gone cannot be read"):
        listing.list_folder(folder / "gone", Store().finder())
    touch(folder, "a.txt b.txt c.txt")
    monkeypatch.setattr(listing, "MAX_FILES", 3)
    with pytest.raises(InspectorError, match="limit of 3 files"):
        listing.list_folder(folder, Store().finder())


def test_summaries_are_cached_until_a_file_or_a_setting_changes(folder, request_for, tmp_path):
    talk = shutil.copyfile(bundled.OFFLINE_DEMO, folder / "talk.json")
    written(folder, "bad.json", "{")

    def known(settings=CheckSettings()):  # noqa: B008
        return [bool(each) for each in list_corpus(request_for(folder), settings)[1]]

    def surveyed():
        return survey(open_corpus(request_for(folder)).members, CheckSettings(), listen=True)

    assert known() == [False, False]
    bad, good = surveyed()
    assert "bad.json" in bad.note
    assert (good.format, good.language, good.progress, good.has_audio) == ("whisper.cpp", "en", 0, False)
    assert (known(), known(CheckSettings.of(skip="gap"))) == ([True, True], [False, False])
    shutil.copyfile(bundled.resource("demo", "audio.flac"), folder / "talk.flac")
    assert known()[1] is False
    assert surveyed()[1].duration_us == 49_810_625
    Desk(talk).type(0, "one").close()
    assert known()[1] is False
    assert surveyed()[1].words < good.words
    for path in cache.folder().with_name("corpus").iterdir():
        path.write_bytes(b"\xff[")
    assert known() == [False, False]


def test_an_empty_output_is_listened_to_and_a_text_with_no_times_says_why_it_is_not(folder, request_for):
    shutil.copyfile(bundled.resource("demo", "audio.flac"), folder / "audio.flac")
    written(folder, "empty.json", {"text": "", "segments": [], "language": "en"})
    written(folder, "plain.txt", "This is the second recording")
    empty, plain = survey(open_corpus(request_for(folder)).members, CheckSettings(), listen=True)
    assert (empty.words, empty.high > 0, empty.has_audio) == (0, True, True)
    assert (plain.high, plain.note) == (0, "No times, so checked without sound")


def test_corrections_that_are_saved_while_the_file_is_read_are_not_lost(folder, request_for, tmp_path, monkeypatch):
    desk, plain = Desk(written(folder, "talk.txt", "one")), chosen_reading.read_source

    def saving_meanwhile(*arguments):
        desk.type(0, "one two").close()
        return plain(*arguments)

    corpus = open_corpus(request_for(folder))
    monkeypatch.setattr(chosen_reading, "read_source", saving_meanwhile)
    assert survey(corpus.members, CheckSettings(), listen=False)[0].words == 2


def test_arabic_letters_stay_joined_only_where_the_word_joins_them():
    assert still_joined("عا", "لَ", "م") == ["عا", "لَ\u200d", "\u200dم"]
    assert still_joined("ع", "ا", "لم") == ["ع\u200d", "\u200dا", "لم"]
    assert still_joined("بكم ", "يا", " عالم") == ["بكم ", "يا", " عالم"]


@pytest.fixture
def corpus(folder, request_for):
    written(folder, "a.stm", "a 1 Ana 1 3 Ọmọ náà, ọmọdé =t'anta.\n")
    written(folder / "day 2", "b.txt", "omo t\n日本語です\nọmọ")
    written(folder, "bad.json", "{")
    return open_corpus(request_for(folder))


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        (TextQuery("omo", whole_words=True), ["Ọmọ", "omo", "ọmọ"]),
        (TextQuery("ọmọ", match_accents=True, match_case=True), ["ọmọ", "ọmọ"]),
        (TextQuery("t", whole_words=True), ["t"]),
        (TextQuery("本語", whole_words=True), ["本語"]),
        (TextQuery(r"n\w+|t'.+a", is_regex=True, whole_words=True), ["náà", "t'anta"]),
    ],
)
def test_the_concordance(corpus, query, matches):
    found = concordance(corpus, query, "text")
    assert ([line.match for line in found.lines], found.unread) == (matches, ["bad"])


def test_a_concordance_is_saved_as_text(corpus, tmp_path):
    save_concordance(corpus, concordance(corpus, TextQuery("=t"), "text").lines, tmp_path / "out.csv")
    _, line = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert line[2:] == ["Ana", "Ọmọ náà, ọmọdé ", "'=t", "'anta.", ""]


def test_tokens_are_found_by_text_or_id_unless_their_word_was_corrected(folder, request_for, tmp_path):
    talk = shutil.copyfile(bundled.OFFLINE_DEMO, folder / "talk.json")
    id = next(each["id"] for each in read(talk)["tokens"] if each["bytes"] == b"ize".hex().upper())

    def found(text):
        return [line.match for line in concordance(open_corpus(request_for(folder)), TextQuery(text), "token").lines]

    assert found("ize") == found(f"#{id}") == ["maize", "maize."]
    Desk(talk).type(1, "corn").close()
    assert found("ize") == ["maize."]


def test_frequencies_ignore_case_and_punctuation_but_not_marks(corpus):
    found = frequencies(corpus)
    assert found[0] == ("ọmọ", 2, 2)
    assert {("omo", 1, 1), ("náà", 1, 1)} < set(found)


def test_an_export_mirrors_the_folders_and_replaces_nothing(corpus, folder, request_for, tmp_path):
    results = export_corpus(corpus, tmp_path / "out", FORMATS["json"], ExportOptions())
    assert [bool(each.error) for each in results] == [False, True, False]
    assert texts(read(tmp_path / "out" / "day 2" / "b.json")["segments"])[0] == "omo t"
    written(folder, "a.txt", "a note")
    again = export_corpus(open_corpus(request_for(folder)), folder, FORMATS["txt"], ExportOptions())
    assert (again[0].path.name, (folder / "a.txt").read_text("utf-8")) == ("a.stm.txt", "a note")


def test_a_subfolder_that_cannot_be_read_is_told_of(folder, monkeypatch):
    written(folder, "talk.txt", "one")
    written(folder / "day 2", "hidden.txt", "one")
    (folder / "lost+found").mkdir()
    scandir = os.scandir

    def refusing(path):  # permissions would not stop root, or Windows
        if Path(path).name in ("day 2", "lost+found"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        corpus = open_corpus(OpenRequest(folder))
        notes = [each.note for each in survey(corpus.members, CheckSettings(), listen=False)]
        unread = concordance(corpus, TextQuery("one"), "text").unread
    assert notes == [f"{folder / 'day 2'} cannot be read: permission denied.", ""]
    assert unread == ["day 2"]
