"""What holds for all of the field's formats."""

import msgspec
import pytest

import inspector
from inspector import InspectorError
from inspector.backend.audio.find_recording import find_recording
from inspector.backend.corpus.listing import list_folder
from inspector.backend.storage.review_file.original_columns import decode_original, encode_original
from inspector.backend.storage.store import Store
from tests.backend.formats.fieldwork.samples import FIELDWORK, SAID, chat, pangloss, trs
from tests.support import read, spans, texts, written

TRANSLATIONS = {
    "talk.cha": "Ana - %eng",
    "talk.exb": "Ana - en",
    "talk.flextext": "Ana - translation en",
    "pangloss.xml": "Ana - translation en",
    "elan.txt": "ft@Ana",
}
XML = ["talk.trs", "talk.exb", "talk.flextext", "pangloss.xml"]


def opened(folder, name, **options):
    return inspector.open_transcript(written(folder, name, FIELDWORK[name]), **options)


def contents(transcript):
    return [(each["text"], each["speaker"], each.get("notes", {})) for each in transcript.to_dict()["segments"]]


@pytest.mark.parametrize("name", FIELDWORK)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n")])
def test_speech_times_and_speakers(tmp_path, name, encoding, line_end):
    found = read(written(tmp_path, name, FIELDWORK[name].replace("\n", line_end).encode(encoding)))
    assert spans(found["segments"]) == SAID
    assert texts(found["words"]) == ["ha", "tʰé", "kʷa"]
    assert [each["speaker"] for each in found["segments"]] == ["Ana", "Bo"]


@pytest.mark.parametrize("name", FIELDWORK)
def test_an_exported_eaf_says_the_same(tmp_path, name):
    transcript = opened(tmp_path, name)
    inspector.export_transcript(transcript, tmp_path / "out.eaf")
    again = inspector.open_transcript(tmp_path / "out.eaf")
    assert contents(again) == contents(transcript)
    assert spans(again.to_dict()["segments"]) == SAID
    assert [tier.info for tier in again.tiers] == [tier.info for tier in transcript.tiers]
    assert inspector.score_transcript(transcript, again).error_rate == 0


@pytest.mark.parametrize(("name", "tier"), TRANSLATIONS.items())
def test_a_translation_is_a_note_and_can_be_chosen_as_the_speech(tmp_path, name, tier):
    transcript = opened(tmp_path, name)
    assert "the river" in transcript.notes(0).values()
    assert next(each.info.relation for each in transcript.tiers if each.name == tier) == "associated"
    assert spans(opened(tmp_path, name, tier=tier).to_dict()["segments"]) == [("the river", 0.5, 1.4)]
    with pytest.raises(InspectorError, match=f"has no tier “other”.*“{tier}”"):
        opened(tmp_path, name, tier="other")


@pytest.mark.parametrize("name", [name for name in FIELDWORK if name != "mfa.csv"])
def test_the_named_recording_is_found_also_from_a_review_file(tmp_path, name):
    for recording in ("day 1.wav", "day 2.wav"):
        written(tmp_path, recording, b"")
    transcript = opened(tmp_path, name)
    saved = decode_original(msgspec.Raw(encode_original(transcript)), transcript.path)
    assert find_recording(transcript) == find_recording(saved) == tmp_path / "day 1.wav"


def test_a_folder_lists_them(tmp_path):
    paths = [written(tmp_path, f"{at}{suffix}", "") for at, suffix in enumerate((".cha", ".trs", ".exb", ".flextext"))]
    assert [group.path for group in list_folder(tmp_path, Store().finder())] == paths


def test_an_untimed_file_keeps_its_order_and_notes_through_an_export(tmp_path):
    body = "*Ana:\tha .\n%eng:\tone\n*Bo:\tkʷa .\n*Ana:\ttʰé .\n%eng:\tthree\n"
    transcript = inspector.open_transcript(written(tmp_path, "a.cha", chat(body)))
    expected = [("ha.", "Ana", {"%eng": "one"}), ("kʷa.", "Bo", {}), ("tʰé.", "Ana", {"%eng": "three"})]
    assert not transcript.is_timed
    assert contents(transcript) == expected
    repair, _about_recording = inspector.export_transcript(transcript, tmp_path / "out.eaf")
    assert "has no times" in repair
    assert contents(inspector.open_transcript(tmp_path / "out.eaf")) == expected


def test_speech_that_overlaps_the_speakers_own_survives_an_export(tmp_path):
    body = "*Ana:\tha . ~0_2000~\n%eng:\tone\n*Ana:\tkʷa . ~0_2000~\n%eng:\ttwo\n*Ana:\ttʰé . ~1999_3000~\n"
    transcript = inspector.open_transcript(written(tmp_path, "a.cha", chat(body)))
    [repair] = inspector.export_transcript(transcript, tmp_path / "out.eaf")
    assert "linked as day 1.wav" in repair
    again = inspector.open_transcript(tmp_path / "out.eaf")
    assert contents(again) == [("ha.", "Ana", {"%eng": "one"}), ("kʷa.", "Ana", {"%eng": "two"}), ("tʰé.", "Ana", {})]


@pytest.mark.parametrize("name", XML)
def test_xml_that_is_cut_off_is_refused(tmp_path, name):
    with pytest.raises(InspectorError, match=r"damaged or cut off: .*line \d"):
        read(written(tmp_path, name, FIELDWORK[name][:-30]))


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "ISO-8859-15", "windows-1252", "CP1252"])
def test_the_declared_encoding_is_used(tmp_path, encoding):
    content = trs('<Turn startTime="0" endTime="1">été</Turn>', encoding).encode(encoding)
    assert texts(read(written(tmp_path, "a.trs", content))["words"]) == ["été"]


def test_an_unknown_declared_encoding_names_the_file(tmp_path):
    with pytest.raises(InspectorError, match=r"a\.trs cannot be read: 'ISO-9' is not a known encoding"):
        read(written(tmp_path, "a.trs", trs("", "ISO-9")))


def test_entities_are_never_expanded(tmp_path):
    secret = written(tmp_path, "secret", "ha")
    content = pangloss("<S><FORM>&e;</FORM></S>").replace("[<!", f'[<!ENTITY e SYSTEM "{secret.as_uri()}"><!')
    with pytest.raises(InspectorError, match="XML entities"):
        read(written(tmp_path, "a.xml", content))
