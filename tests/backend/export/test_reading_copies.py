import zipfile
from xml.etree import ElementTree

import docx
import numpy as np
import pysubs2
import pytest
import soundfile

import inspector
from inspector.backend.base.errors import InspectorError
from inspector.backend.export.note_kinds import note_kind
from tests.support import read, spans, written

IPA = "“Ŋɔ́ tʼa,” <b>&"
ARABIC = "قال Ana Moss مرحبا!"
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


@pytest.fixture
def talk(tmp_path):
    """Its review file. One speaker follows the other in the source, as channels do."""
    segments = [
        {"start": 1, "end": 2.5, "text": IPA, "speaker": "Ana"},
        {"start": 3661, "end": 3662, "text": "la\x01st", "speaker": "Ana"},
        {"start": 3, "end": 4, "text": ARABIC, "speaker": "Ben"},
    ]
    with inspector.open_review(written(tmp_path, "talk.json", {"segments": segments})) as review:
        review.set_note(0, "translation", "She left.")
        review.set_note(0, "notes", "ask again")
    return review.path


def exported(path, suffix, **options):
    out = path.with_name(f"out{suffix}")
    return out, inspector.export_transcript(inspector.open_transcript(path), out, overwrite=True, **options)


def test_text_has_speakers_and_times_only_when_asked(talk, in_process):
    assert exported(talk, ".txt")[0].read_text("utf-8") == f"{IPA}\nla␁st\n{ARABIC}\n"
    out = talk.with_name("read.txt")
    in_process("export", talk, "-o", out, "--labels", "--translations")
    assert out.read_text("utf-8") == (
        f"Ana\n[00:00:01] {IPA}\n           She left.\n\nBen\n[00:00:03] {ARABIC}\n\nAna\n[01:01:01] la␁st\n"
    )
    again = read(exported(talk, ".txt", labels=True)[0])["segments"]
    assert [(each["speaker"], each["start"]) for each in again] == [("Ana", 1), ("Ben", 3), ("Ana", 3661)]
    _, repairs = exported(talk, ".txt", notes="gloss")
    assert "no tier of notes named “gloss”. Its tiers of notes are “translation” and “notes”." in " ".join(repairs)


@pytest.mark.parametrize("suffix", [".srt", ".vtt"])
def test_subtitles_name_their_speakers_when_asked(talk, suffix):
    assert "Ana:" not in exported(talk, suffix)[0].read_text("utf-8")
    out, repairs = exported(talk, suffix, labels=True, notes=["notes"])
    cues = [each.plaintext.split("\n") for each in pysubs2.load(str(out))]
    assert (cues[0][0][:9], cues[0][1:]) == ("Ana: “Ŋɔ́", ["ask again"])
    assert cues[1:] == [["Ben:", ARABIC], ["Ana: la␁st"]]
    assert not any("speakers" in each for each in repairs)
    with inspector.open_review(talk) as review:
        before = review.transcript.to_dict()["segments"]
        review.export(out, overwrite=True, labels=True, notes=("notes",))
        assert (review.merge(out), review.transcript.to_dict()["segments"]) == ([], before)
    again = read(exported(talk, suffix, labels=True)[0])["segments"]
    assert [(each["speaker"], each["text"]) for each in again[:2]] == [("Ana", IPA), ("Ben", ARABIC)]


def test_a_word_document_has_turns_and_runs_each_script_its_own_way(talk):
    out, repairs = exported(talk, ".docx", translations=True)
    assert [(each.style.name, each.text) for each in docx.Document(out).paragraphs] == [
        ("Title", "talk"),
        ("Speaker", "Ana"),
        ("Speech", f"[00:00:01]\t{IPA}"),
        ("Translation", "She left."),
        ("Speaker", "Ben"),
        ("Speech", f"[00:00:03]\t{ARABIC}"),
        ("Speaker", "Ana"),
        ("Speech", "[01:01:01]\tla␁st"),
    ]
    assert ["U+0001" in each for each in repairs] == [True]
    with zipfile.ZipFile(out) as archive:
        paragraphs = list(ElementTree.fromstring(archive.read("word/document.xml")).iter(f"{W}p"))
    assert [at for at, each in enumerate(paragraphs) if each.find(f".//{W}bidi") is not None] == [4, 5]
    runs = [(run.findtext(f"{W}t"), run.find(f".//{W}rtl") is not None) for run in paragraphs[5].iter(f"{W}r")]
    assert runs[1:] == [("قال ", True), ("Ana Moss", False), (" مرحبا!", True)]


def test_several_recordings_and_no_times_are_laid_out_too(tmp_path):
    stm = written(tmp_path, "all.stm", "a 1 Ana 5.0 6.0 one\nb 1 Ana 1.0 2.0 two\n")
    assert exported(stm, ".txt", labels=True)[0].read_text("utf-8") == (
        "== a ==\n\nAna\n[00:00:05] one\n\n== b ==\n\nAna\n[00:00:01] two\n"
    )
    plain = written(tmp_path, "plain.txt", "one\ntwo\n")
    assert [each.text for each in docx.Document(exported(plain, ".docx")[0]).paragraphs] == ["plain", "one", "two"]
    assert [each["text"] for each in read(exported(plain, ".flextext")[0])["segments"]] == ["one", "two"]


def test_flex_gets_phrases_words_and_translations_that_open_again(talk):
    soundfile.write(talk.with_name("talk.wav"), np.zeros(800), 8000)
    out, _ = exported(talk, ".flextext", language="qaa-x-kal", translation_language="tpi")
    text = ElementTree.parse(out).find("interlinear-text")
    assert [each.attrib for each in text.iter("language")] == [
        {"lang": "qaa-x-kal", "vernacular": "true"},
        {"lang": "tpi"},
    ]
    [medium] = text.iter("media")
    assert medium.get("location").endswith("/talk.wav")
    phrase = text.find(".//phrase")
    assert phrase.attrib == {
        "begin-time-offset": "1000",
        "end-time-offset": "2500",
        "speaker": "Ana",
        "media-file": medium.get("guid"),
    }
    assert [(each.get("type"), each.get("lang"), each.text) for each in phrase.findall("item")] == [
        ("txt", "qaa-x-kal", IPA),
        ("gls", "tpi", "She left."),
        ("note", "tpi", "ask again"),
    ]
    words = [(each.get("type"), each.text) for each in phrase.findall("words/word/item")]
    assert words[:4] == [("punct", "“"), ("txt", "Ŋɔ́"), ("txt", "tʼa"), ("punct", ",”")]
    again = read(out)["segments"]
    assert sorted(spans(again)) == sorted([(IPA, 1, 2.5), (ARABIC, 3, 4), ("la␁st", 3661, 3662)])
    assert (again[0]["speaker"], again[0]["notes"]) == (
        "Ana",
        {"translation tpi": "She left.", "note tpi": "ask again"},
    )
    twice = read(exported(out.rename(out.with_name("flex.flextext")), ".flextext")[0])["segments"]
    assert twice == again
    with pytest.raises(InspectorError, match="no code of a writing system"):
        exported(talk, ".flextext", language="Tok Pisin")


def test_flex_times_are_those_of_the_linked_recording(talk):
    eaf, _ = exported(talk, ".eaf")
    media = '<MEDIA_DESCRIPTOR MEDIA_URL="file:///{}.wav" MIME_TYPE="audio/x-wav" TIME_ORIGIN="{}"/>'
    links = media.format("absent", 0) + media.format("side", 3000)
    eaf.write_text(eaf.read_text("utf-8").replace("<PROPERTY", f"{links}<PROPERTY", 1), "utf-8")
    soundfile.write(talk.with_name("side.wav"), np.zeros(800), 8000)
    out, repairs = exported(eaf, ".flextext")
    assert spans(read(out)["segments"])[0] == (IPA, 4, 5.5)
    assert not any("another of the file's recordings" in each for each in repairs)


def test_flex_keeps_times_without_a_recording_and_a_second_translation_as_a_note(talk):
    with inspector.open_review(talk) as review:
        review.set_note(0, "ft", "Gone.")
    out, repairs = exported(talk, ".flextext")
    document = ElementTree.parse(out)
    assert document.find(".//media").get("location") == "talk.wav"
    assert [each.text for each in document.findall(".//item[@type='note']")] == ["ask again", "ft: Gone."]
    assert all(each in " ".join(repairs) for each in ("writing system “qaa”", "No recording was found", "“ft”"))


@pytest.mark.parametrize(
    ("tier", "kind", "language"),
    [
        ("translation", "translation", None),
        ("ft_es", "translation", "es"),
        ("Translation (French)", "translation", "fr"),
        ("A_phrase-gls-tpi", "translation", "tpi"),
        ("English", "translation", "en"),
        ("literal translation en", "literal", "en"),
        ("glosses en", "note", None),
        ("transliteration", "note", None),
    ],
)
def test_a_tiers_name_says_whether_it_is_a_translation(tier, kind, language):
    assert note_kind(tier) == (kind, language)
