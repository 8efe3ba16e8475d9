"""The user's choice of format, tiers and encoding, and the corrections that each reading has."""

import json

import pytest

import inspector
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.corpus import survey
from inspector.backend.corpus.inputs import Inputs
from inspector.backend.storage import chosen_reading
from inspector.backend.storage.open_review import OpenRequest, open_and_remember, open_review
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.storage.store import Store
from inspector.backend.tasks.compare_folders import FolderRequest, score_folders
from tests.support import written
from tests.tiered import PAID, SPOKEN, TRANSLATED, corrected_earlier, story

FT = ("ft@Ana", "ft@Ben")


def texts(path):
    return inspector.open_review(path).transcript.segments.texts()


def correct(path, text, **options):
    with inspector.open_review(path, **options) as review:
        review.set_text(0, text)
    return review.path


def choose(path, **matters):
    return open_and_remember(OpenRequest(path, choice=ReadingChoice(**matters)))


def rows(folder, choice=NO_CHOICE):
    corpus, _ = survey.list_corpus(OpenRequest(folder, choice=choice), CheckSettings())
    summaries = survey.survey(corpus.members, CheckSettings(), listen=False)
    return {member.group.name: each for member, each in zip(corpus.members, summaries, strict=True)}


def first_lines(folder):
    inputs = Inputs([folder])
    return {name: inputs.read(path).segments.text(0) for name, path in inputs.by_name.items()}


def test_a_named_format_settles_a_file_and_its_review_file_remembers_it(tmp_path):
    source = written(tmp_path, "paid.txt", PAID)
    assert inspector.open_transcript(source, format="ctm").words.texts() == ["then", "more"]
    review = correct(source, "he paid", format="Text")
    assert json.loads(review.read_text("utf-8"))["source"]["format"] == "text"
    assert texts(source) == ["he paid", "she paid 3.50 4.50 more"]


def test_a_choice_is_remembered_away_from_the_source_and_only_for_reviewing(tmp_path):
    source = written(tmp_path / "field", "a.eaf", story().encode("cp1252"))
    choose(source, encoding="windows-1252")
    choose(source, tier=FT)
    assert texts(source) == TRANSLATED
    assert list(source.parent.iterdir()) == [source]
    assert inspector.open_transcript(source, encoding="cp1252").segments.texts() == SPOKEN
    assert Inputs([source]).read(source, choice=ReadingChoice(encoding="cp1252")).segments.texts() == SPOKEN


def test_a_choice_that_fails_is_not_remembered_and_a_damaged_record_is_none(tmp_path):
    source = written(tmp_path, "a.eaf", story())
    with pytest.raises(inspector.InspectorError, match="no tier “mb”"):
        choose(source, tier=("mb",))
    assert not Store().choices().of(source)
    choose(source, tier=FT)
    [record] = (Store().folder / "readings").iterdir()
    record.write_text('{"path": "a", "choice": {"tier": 3}}')
    assert texts(source) == SPOKEN


def test_each_choice_of_tiers_has_its_own_corrections_and_names_the_others(tmp_path):
    source = written(tmp_path, "a.eaf", story())
    correct(source, "spoken")
    assert "other corrections in a.review.json" in choose(source, tier=FT).warnings()[-1]
    assert correct(source, "translated").name == "a.eaf.review.json"
    assert choose(source, tier=("tx@Ben", "tx@Ana")).transcript.segments.text(0) == "spoken"
    assert "a.eaf.review.json" in inspector.open_review(source).warnings[0]
    assert choose(source, tier=FT).transcript.segments.text(0) == "translated"


def test_an_export_of_the_chosen_tiers_reopens_corrected_under_the_folders_choice(tmp_path):
    source = written(tmp_path / "field", "a.eaf", story())
    rows(source.parent, ReadingChoice(tier=("ft",)))
    correct(source, "la rivière monta")
    inspector.export_transcript(inspector.open_review(source).transcript, source.with_name("sent.eaf"))
    assert texts(source.with_name("sent.eaf")) == ["la rivière monta", TRANSLATED[1]]


def test_a_folders_choice_reaches_the_files_that_it_suits(tmp_path):
    folder = tmp_path / "field"
    written(folder, "lacking.eaf", story("fte"))
    written(folder / "day 2", "a.eaf", story())
    written(folder, "paid.txt", PAID)
    written(folder, "timed.ctm", "r 1 0.5 0.5 hello\n")
    correct(written(folder, "cues.srt", "1\n00:00:01,000 --> 00:00:02,000\nhi\n"), "mine")
    assert "Choose its format" in rows(folder)["paid"].note
    found = rows(folder, ReadingChoice(format="text", tier=FT))
    assert [name for name, row in found.items() if row.has_warnings] == ["lacking"]
    assert "has no tier “ft@Ana”" in found["lacking"].note
    assert first_lines(folder) == {
        "cues": "mine",
        "day 2/a": TRANSLATED[0],
        "lacking": SPOKEN[0],
        "paid": "he paid 1.50 2.50 then",
        "timed": "hello",
    }


def test_the_later_of_a_files_and_a_folders_choice_holds_and_corrections_are_named(tmp_path):
    source = written(tmp_path / "field", "a.eaf", story())
    correct(source, "mine")
    assert "other corrections in a.review.json" in rows(source.parent, ReadingChoice(tier=FT))["a"].note
    references = written(tmp_path / "references", "a.txt", " ".join(TRANSLATED)).parent
    [scored] = score_folders(FolderRequest(references, source.parent, Store())).files
    assert (scored.rates.words.error_rate, scored.pair.hypothesis) == (0, source)
    choose(source, tier=("tx@Ben",))
    assert first_lines(source.parent) == {"a": SPOKEN[1]}
    rows(source.parent, ReadingChoice(tier=()))
    assert first_lines(source.parent) == {"a": "mine"}


def test_cached_figures_go_with_a_choice_or_a_new_edition_of_the_readers(tmp_path, monkeypatch):
    source = written(tmp_path / "field", "a.eaf", story())

    def cached():
        return survey.list_corpus(OpenRequest(source.parent), CheckSettings())[1]

    assert [rows(source.parent)["a"]] == cached()
    choose(source, tier=FT)
    assert cached() == [None]
    rows(source.parent)
    monkeypatch.setattr(survey, "EDITION", survey.EDITION + 1)
    monkeypatch.setattr(survey, "_basis", survey._basis.__wrapped__)  # a new release starts with nothing remembered
    assert cached() == [None]


@pytest.mark.parametrize(
    ("name", "said"),
    [("zoom.vtt", "now read differently"), ("vibe.json", "now read differently"), ("turns.rttm", "now be refused")],
)
def test_earlier_corrections_stay_attached_also_once_saved_again(tmp_path, name, said):
    source = corrected_earlier(tmp_path, name)
    for first in ("Ñuqa corrected", "again"):
        with inspector.open_review(source) as review:
            assert review.transcript.segments.text(0) == first
            assert [said in each for each in review.warnings] == [True]
            review.set_text(0, "again")


def test_a_refused_file_keeps_its_corrections_under_any_wider_choice(tmp_path):
    source = corrected_earlier(tmp_path / "field", "turns.rttm")
    rows(source.parent, ReadingChoice(format="whisper", tier=FT, encoding="windows-1252"))
    assert texts(source)[0] == "Ñuqa corrected"


def test_a_file_that_reads_the_same_is_not_mentioned_nor_read_once_saved_again(tmp_path, monkeypatch):
    source = corrected_earlier(tmp_path, "same.srt")
    assert inspector.open_review(source).warnings == []
    assert correct(source, "again").name == "same.review.json"
    monkeypatch.delattr(chosen_reading, "read_source")
    review = open_review(OpenRequest(source))
    assert (review.transcript.segments.text(0), review.warnings()) == ("again", [])


def test_the_new_readings_corrections_are_preferred_on_another_computer_too(tmp_path):
    source = corrected_earlier(tmp_path / "field", "zoom.vtt")
    earlier = source.with_name("zoom.review.json").read_bytes()
    assert choose(source, edition=1).transcript.segments.text(0) == "the river rose"
    assert correct(source, "new").name == "zoom.vtt.review.json"
    elsewhere = open_review(OpenRequest(source, store=Store(tmp_path / "other")))
    assert elsewhere.transcript.segments.text(0) == "new"
    assert [each.read_bytes() for each in elsewhere.standing.others] == [earlier]


def test_corrections_that_were_undone_are_no_other_corrections(tmp_path):
    source = written(tmp_path / "field", "a.eaf", story())
    with inspector.open_review(source) as review:
        review.set_text(0, "the river fell")
        review.save()
        review.undo()
    assert review.path.exists()
    assert rows(source.parent, ReadingChoice(tier=("ft",)))["a"].note == ""
