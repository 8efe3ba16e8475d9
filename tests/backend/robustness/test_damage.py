"""A test for each kind of failure that mutants, re-saved files and the libraries' sources have shown."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

import inspector
from inspector import InspectorError
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.audio import cache, speech
from inspector.backend.audio.samples import AudioReader
from inspector.backend.corpus import survey
from inspector.backend.storage.open_review import OpenRequest
from tests.support import DATA, read, stand_in, texts, written


def changed(folder, name, file, change):
    shutil.copytree(stand_in(name), folder, dirs_exist_ok=True)
    content = json.loads((folder / file).read_bytes())
    change(content)
    written(folder, file, content)
    return folder


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"added_tokens_decoder": {str(10**30): {"content": "<a>"}}}, "past the limit"),
        ({"unk_token": "\ud800"}, "is damaged"),
    ],
)
def test_damaged_tokenizer_settings(tmp_path, settings, message):
    folder = changed(tmp_path, "cohere_asr", "tokenizer_config.json", lambda config: config.update(settings))
    with pytest.raises(InspectorError, match=message):
        inspector.load_tokenizer(folder)


def test_two_special_tokens_with_one_id(tmp_path):
    written(tmp_path, "vocab.json", {"a": 0, "<s>": 1, "</s>": 1})
    with pytest.raises(InspectorError, match="gives the id of its special token '<s>' to another"):
        inspector.load_tokenizer(tmp_path, "ctc")


def test_a_sentencepiece_piece_that_is_not_text(tmp_path):
    model = (stand_in("sai_bare") / "tokenizer.model").read_bytes().replace("▁t".encode(), b"\xe2\x96\xfft", 1)
    with pytest.raises(InspectorError, match="is damaged"):
        inspector.load_tokenizer(written(tmp_path, "a.model", model))


@pytest.mark.parametrize(
    "specials", [{}, {"<s>": {"id": "<s>", "ids": [1], "tokens": []}}], ids=["the library panics", "uneven lists"]
)
def test_a_damaged_template_is_a_message(tmp_path, specials):
    def lose_the_start_token(content):
        start, text = {"SpecialToken": {"id": "<s>", "type_id": 0}}, {"Sequence": {"id": "A", "type_id": 0}}
        template = {"single": [start, text], "pair": [text], "special_tokens": specials}
        content["post_processor"] = {"type": "TemplateProcessing", **template}

    folder = changed(tmp_path, "whisper", "tokenizer.json", lose_the_start_token)
    tokenizer = inspector.load_tokenizer(folder, "tokenizer_json")
    with pytest.raises(InspectorError, match="cannot encode this text"):
        tokenizer.encode("a", add_special_tokens=True)


@pytest.mark.parametrize("merges", [["#version: 0.2", "a b"], [["a", "b"]]])
def test_merges_are_read_past_a_gap_in_the_ids(tmp_path, capfd, merges):
    model = {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 1000}, "merges": merges}
    tokenizer = inspector.load_tokenizer(written(tmp_path, "tokenizer.json", {"model": model}))
    assert (tokenizer.scores(), tokenizer.merged_from("ab")) == ({1000: 0}, ("a", "b"))
    assert capfd.readouterr().out == ""  # the library would print every unused id among our results


def test_a_correction_whose_words_do_not_spell_it(tmp_path):
    review = json.loads((DATA / "reviews/v1-whisper.review.json").read_bytes())
    review["corrections"][0]["becomes"][0]["text"] = "tʰa"
    with pytest.raises(InspectorError, match="the words of “tʰa” do not spell it"):
        read(written(tmp_path, "a.review.json", review))


def test_spaces_at_the_end_of_a_cues_lines_are_not_text(tmp_path):
    path = written(tmp_path, "a.vtt", "WEBVTT \n \n00:03.000 --> 00:03.500 \ntʰa \nkʷa \n")
    assert texts(read(path)["segments"]) == ["tʰa kʷa"]


def test_a_title_in_another_encoding_asks_for_the_encoding(tmp_path):
    path = written(tmp_path, "a.srt", "Día 1\n\n1\n00:00:01,000 --> 00:00:02,000\nha\n".encode("cp1252"))
    with pytest.raises(InspectorError, match="line 1 has the byte ED"):
        read(path)


def test_a_table_that_lacks_a_column_is_not_taken_for_stm(tmp_path):
    rows = "segment\trecording\tspeaker\tstart_s\tend_s\n1\tday\tAna\t0.5\t1.4\n2\tday\tBo\t3\t3.5\n"
    with pytest.raises(InspectorError, match="no header that names start, end and text"):
        read(written(tmp_path, "a.tsv", rows))


def test_a_table_with_no_text_says_so(tmp_path):
    found = read(written(tmp_path, "a.csv", "start_s,end_s,text,notes\n0,1,,tʰa\n"))
    assert found["warnings"] == [
        "Left out: the column “notes”. To read a column as notes, head it “tier: NAME”.",
        "The column “text” is empty in every row.",
    ]


@pytest.fixture
def decoded(tmp_path):
    source = written(tmp_path, "a.m4a", "stands for a recording")
    with cache.adding(place := cache.place_for(source)) as draft:
        soundfile.write(draft, np.random.default_rng(0).uniform(-0.5, 0.5, 80_000), 16000, format="FLAC")
    assert cache.copy_of(source) == place
    return source, place


@pytest.mark.parametrize("size", [0, 20, 50_000])
def test_a_cut_decoded_copy_is_not_used(decoded, size):
    source, place = decoded
    os.truncate(place, size)
    assert cache.copy_of(source) is None


def test_a_decoded_copy_is_dropped_when_damage_is_met(decoded):
    source, place = decoded
    data = place.read_bytes()
    place.write_bytes(data[:30_000] + bytes(9000) + data[39_000:])
    with AudioReader(place) as reader:
        for _ in range(2):  # the waveform asks again
            with pytest.raises(InspectorError, match="Open it again"):
                reader.read(0, reader.info.frames)
    assert cache.copy_of(source) is None


@pytest.mark.parametrize("size", [0, 16, 24])
def test_cut_stretches_of_speech_are_found_again(tmp_path, monkeypatch, size):
    monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(tmp_path))
    chances = np.repeat([0.0, 1, 0, 1, 0], 10)
    monkeypatch.setattr(speech, "measure", lambda *_: speech.Frames(chances, chances, chances))
    soundfile.write(audio := tmp_path / "a.wav", np.zeros(32000), 16000)
    assert len(speech.find_speech(audio).stretches) == 2
    os.truncate(next(tmp_path.glob("speech/*")), size)
    assert len(speech.find_speech(audio).stretches) == 2


@pytest.mark.parametrize("damage", [b"", b"\0" * 50, b'["a", {"words": "many"}]', b'["\xff"'])
def test_a_damaged_corpus_summary_is_made_again(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(tmp_path / "cache"))
    (folder := tmp_path / "corpus").mkdir()
    written(folder, "a.ctm", "day 1 0 1 ha\n")
    request, settings = OpenRequest(folder), CheckSettings()
    members = survey.list_corpus(request, settings)[0].members
    summaries = survey.survey(members, settings, listen=False)
    next(tmp_path.glob("cache/corpus/*.json")).write_bytes(damage)
    assert survey.list_corpus(request, settings)[1] == [None]
    survey.survey(members, settings, listen=False)
    assert survey.list_corpus(request, settings)[1] == summaries


def decode_into(output):
    command = [sys.executable, "-m", "inspector", "decode", "-t", stand_in("whisper"), "9"]
    result = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, encoding="utf-8", timeout=120)
    return result.returncode, result.stderr


def test_a_closed_pipe_ends_a_command_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        assert decode_into(pipe) == (1, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_a_message():
    with Path("/dev/full").open("wb") as full:
        assert decode_into(full) == (1, "error: The output cannot be written: no space left on device.\n")
