import json
import shutil
import tomllib
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inspector
from inspector.backend.analysis.findings.fixes import apply_fix
from inspector.backend.analysis.findings.run import findings_in
from inspector.backend.analysis.findings.settings import CheckSettings, SpellingRule
from inspector.backend.corpus import survey
from inspector.backend.corpus.settings.finding import read_settings, settings_for
from inspector.backend.corpus.settings.model import FILE_NAME, CorpusSettings
from inspector.backend.corpus.settings.reading import composed
from inspector.backend.corpus.settings.writing import save_settings
from inspector.backend.storage.open_review import OpenRequest, open_review
from inspector.backend.storage.store import Store
from tests.support import written

SETTINGS = """\
# Agreed in May
alphabet = "a b d e ʃ ◌́ ◌̀"  # no c
speakers = ["Adé", "Bọ́lá"]
tiers = ["traducción"]
word_list = "lists/wörter.txt"
funder = "ours"

# From the old primer
[[spelling]]
old = "sh"  # as in English
new = "ʃ"
whole_words = false
source = "page 4"

[[spelling]]
old = "dé"
new = "dè"

[archive]
id = 7
"""
EXPECTED = CorpusSettings(
    alphabet="a b d e ʃ ◌́ ◌̀",
    speakers=("Adé", "Bọ́lá"),
    tiers=("traducción",),
    word_list="lists/wörter.txt",
    spelling=(SpellingRule("sh", "ʃ", False), SpellingRule("dé", "dè")),
)


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "corpus"
    written(folder, FILE_NAME, SETTINGS)
    written(folder / "lists", "wörter.txt", "bàbá\n")
    written(folder / "day1", "talk.txt", "bàbá shé bàbá cab bàbá dada\n")
    return folder


@pytest.mark.parametrize(
    "data",
    [
        SETTINGS.encode(),
        nfd(SETTINGS).replace("\n", "\r\n").encode("utf-8-sig"),
        SETTINGS.encode("utf-16"),
        SETTINGS.replace("word_list", "Word-List").replace("lists/", "lists\\\\").encode(),
    ],
    ids=["clean", "Notepad and NFD", "UTF-16", "other spellings"],
)
def test_the_file_reads_alike_however_it_was_saved(corpus, data):
    written(corpus, FILE_NAME, data)
    found = settings_for(corpus / "day1")
    assert (found.settings, found.words, found.warnings) == (EXPECTED, "bàbá", ())


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('"Bọ́lá"', "“Bọ́lá”", "line 3: Invalid value"),
        ('["Adé", "Bọ́lá"]', '"Adé, Bọ́lá"', "line 3: “speakers” must be a list"),
        ("traducción", "words", "line 4: An export has a tier named “words”"),
        ("lists/", "C:/lists/", "line 5: Give the word list's path from this folder"),
        ("lists/", "/lists/", "line 5: Give the word list's path from this folder"),
        ('new = "dè"', "", "line 15: A spelling rule needs two texts"),
        ("false", '"no"', "line 9: “whole_words” must be true or false"),
        ('new = "dè"', 'new = "dè"\nletters = "ŋ"', "line 18: “letters” stands inside a spelling rule"),
        ("id = 7", "id = [", "line 20: "),
        ("id = 7", "id = " + "[" * 5000, "nested too deeply"),
    ],
    ids=range(10),
)
def test_a_damaged_file_is_named_with_its_line_and_left_alone(corpus, old, new, told):
    path = written(corpus, FILE_NAME, SETTINGS.replace(old, new))
    before = path.read_bytes()
    assert told in read_settings(path).damage
    with pytest.raises(inspector.InspectorError, match=FILE_NAME):
        save_settings(path, EXPECTED, EXPECTED._replace(alphabet="a"))
    assert path.read_bytes() == before


def test_a_slip_in_a_key_is_pointed_out(corpus):
    path = written(corpus, FILE_NAME, SETTINGS.replace("alphabet", "alfabet") + 'letters = "ŋ"\n')
    assert [each.partition(", ")[2] for each in read_settings(path).warnings] == [
        "line 2: “alfabet” is not used. Is it meant to be “alphabet”?",
        "line 21: “letters” is not used under [archive]. Move it to the top of the file.",
    ]


def test_saving_changes_only_what_the_user_changed(corpus):
    edited_meanwhile = SETTINGS.replace('"Adé", ', "")
    path = written(corpus, FILE_NAME, edited_meanwhile.replace("\n", "\r\n"))
    rules = SpellingRule("sh", "š", False), SpellingRule("c", "k")
    save_settings(path, EXPECTED, EXPECTED._replace(alphabet="a b", letters="ŋ", spelling=rules))
    text = path.read_bytes().decode()
    wanted = EXPECTED._replace(alphabet="a b", letters="ŋ", spelling=rules, speakers=("Bọ́lá",))
    assert read_settings(path).settings == wanted
    assert text.count("\n") == text.count("\r\n")
    for kept in ("# Agreed in May", "# no c", "# From the old primer", "# as in English", 'source = "page 4"'):
        assert kept in text
    assert (tomllib.loads(text)["funder"], tomllib.loads(text)["archive"]) == ("ours", {"id": 7})


TEXTS = st.text("aé\"'\\#{[=ب ", min_size=1, max_size=4).map(composed).filter(bool)
NAMES = st.lists(TEXTS, max_size=8, unique=True).map(tuple)
OLD = st.sampled_from(["sh", "dé", "#"])
RULES = st.lists(st.builds(SpellingRule, OLD, TEXTS, st.booleans()), max_size=3).map(tuple)
ANY_SETTINGS = st.builds(CorpusSettings, TEXTS, TEXTS, NAMES, NAMES, NAMES, RULES)


@settings(max_examples=40)
@given(st.lists(ANY_SETTINGS, min_size=1, max_size=3), st.booleans())
def test_whatever_is_saved_is_read_again(tmp_path_factory, versions, by_hand):
    path = tmp_path_factory.mktemp("saved") / FILE_NAME
    if by_hand:
        path.write_text(SETTINGS, "utf-8")
    before = EXPECTED if by_hand else CorpusSettings()
    for version in versions:
        save_settings(path, before, version)
        before = read_settings(path).settings
        assert before == version


def test_a_word_list_from_elsewhere_is_copied_in_and_replaces_nothing(corpus, tmp_path):
    own = written(tmp_path, "words.txt", "dada\n")
    written(corpus, "words.txt", "a transcript\n")
    save_settings(corpus / FILE_NAME, EXPECTED, EXPECTED._replace(word_list=str(own)))
    own.unlink()
    found = settings_for(corpus)
    assert (found.settings.word_list, found.words) == ("words 2.txt", "dada")
    assert (corpus / "words.txt").read_text("utf-8") == "a transcript\n"


def test_check_uses_the_file_wherever_the_folder_is_and_a_flag_wins(corpus, tmp_path, in_process):
    def found(*arguments):
        report = json.loads(in_process("check", *arguments, "--json", "--no-audio").out)
        assert len(report["files"]) == 1  # neither the settings nor the word list is a transcript
        return sorted((each["kind"], each["reason"].split("”")[0][1:]) for each in report["findings"])

    moved = shutil.move(corpus, tmp_path / "elsewhere")
    every = [("alphabet", "cab"), ("spelling", "shé"), ("word_list", "cab"), ("word_list", "dada")]
    assert found(moved) == every
    assert found(moved / "day1" / "talk.txt") == every
    assert found(moved, "--alphabet", "a b c d ◌́ ◌̀") == every[1:]

    (moved / "lists" / "wörter.txt").unlink()
    assert "There is no file" in in_process("check", moved, status=1).err
    assert found(moved, "--word-list", written(tmp_path, "own.txt", "bàbá cab dada")) == every[:2]

    written(moved, "second.txt", "more")
    written(moved, FILE_NAME, "\nalphabet = a b")
    assert in_process("check", moved, status=1).err.count("line 2") == 1


def test_summaries_follow_the_nearest_file(corpus, tmp_path):
    written(corpus / "day2", "talk.txt", "cab\n")
    request = OpenRequest(corpus, store=Store(tmp_path / "data"))
    personal = CheckSettings(alphabet="x y")
    members = survey.list_corpus(request, personal)[0].members
    assert [each.medium for each in survey.survey(members, personal, listen=False)] == [1, 1]
    written(corpus / "day2", FILE_NAME, 'alphabet = "a b c"')
    assert [bool(each) for each in survey.list_corpus(request, personal)[1]] == [True, False]
    assert [each.medium for each in survey.survey(members, personal, listen=False)] == [1, 0]
    written(corpus / "day2", FILE_NAME, "alphabet = a b c")
    for summaries in (survey.survey(members, personal, listen=False), survey.list_corpus(request, personal)[1]):
        assert ["line 1" in each.note for each in summaries] == [False, True]


@pytest.mark.parametrize(
    ("rules", "text", "respelt"),
    [
        ([("ba", "pa")], "Ba, bá baba ba", "Pa, bá baba pa"),
        ([("ɔ", "o", False)], "kɔ́kɔ̀", "kókò"),
        ([("s", "sh", False)], "sha sas Shi", "sha shash Shi"),
        ([("sh", "ʃ", False), ("s", "z", False), ("c", "k", False)], "shacas", "ʃakaz"),
        ([("ana", "Ana")], "ana Ana", "Ana Ana"),
        ([("a to", "ato")], "da a to to", "da ato to"),
        ([("dé", "dè")], nfd("dé de"), nfd("dè de")),
        ([("ẹ", "ɛ", False)], "ẹ́ e", "ɛ́ e"),
        ([("'", "ʼ", False)], "t'anta", "tʼanta"),
        ([("ي", "ی", False)], "علي رفت", "علی رفت"),
    ],
)
def test_fixing_each_old_spelling_ends_with_the_new(tmp_path, rules, text, respelt):
    settings = CheckSettings(spelling=tuple(SpellingRule(*each) for each in rules))
    path = written(tmp_path, "talk.txt", text)
    document = open_review(OpenRequest(path, store=Store(tmp_path / "data"))).document

    def old_spellings():
        return [each for each in findings_in(document.transcript, {}, settings) if each.kind == "spelling"]

    for _ in old_spellings():
        finding = old_spellings()[0]
        assert finding.severity == "low"
        document.edit("fix", lambda transcript, fix=finding.fix: apply_fix(transcript, fix))
    assert (document.transcript.segments.texts(), old_spellings()) == ([respelt], [])
