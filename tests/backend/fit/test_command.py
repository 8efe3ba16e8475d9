import json

import pytest

from tests.support import stand_in, written

# How the reports of version 0.1.0 start.
EARLIER = {
    "out.csv": "\ufefftokenizer,section,item,code_points,count,result,ids,example\r\n,summary,sample,,1,",
    "out.html": "<!doctype html><html lang='en'><meta charset='utf-8'><title>Tokenizer fit</title><style>\nbody{",
}


@pytest.fixture
def fit(in_process, tmp_path):
    sample = written(tmp_path, "sample.csv", "kuna")
    return lambda *options, status=0: in_process("fit", "-t", stand_in("whisper"), sample, *options, status=status)


@pytest.mark.parametrize("name", EARLIER)
@pytest.mark.parametrize("flag", ["--overwrite", "--force"])
def test_another_file_is_replaced_only_when_told(fit, tmp_path, name, flag):
    output = written(tmp_path, name, "a year of fieldwork")
    assert "Give --overwrite" in fit("-o", output, status=1).err
    assert output.read_bytes() == b"a year of fieldwork"
    fit("-o", output, flag)
    assert b"kuna" in output.read_bytes()


@pytest.mark.parametrize("name", EARLIER)
def test_an_earlier_report_is_replaced(fit, tmp_path, name):
    output = written(tmp_path, name, EARLIER[name])
    fit("-o", output)
    assert b"kuna" in output.read_bytes()
    fit("-o", output)


def test_a_report_with_a_column_of_the_users_own_is_kept(fit, tmp_path):
    output = written(tmp_path, "out.csv", EARLIER["out.csv"].replace("example", "example,my notes"))
    assert "not a fit report" in fit("-o", output, status=1).err


def test_the_sample_is_never_replaced(fit, tmp_path):
    assert "the sample itself" in fit("-o", tmp_path / "sample.csv", "--overwrite", status=1).err
    assert (tmp_path / "sample.csv").read_bytes() == b"kuna"


def test_several_files_follow_several_tokenizers(in_process, tmp_path):
    files = [written(tmp_path, "a.txt", "kuna"), written(tmp_path, "b.json", {"audio_filepath": "b", "text": "ẹtọ"})]
    found = json.loads(in_process("fit", "-t", stand_in("whisper"), stand_in("sai"), *files, "--json").out)
    assert (len(found["tokenizers"]), found["words"], found["sample"]) == (2, 2, "a.txt and b.json")
    assert "gone.eaf does not exist" in in_process("fit", "-t", stand_in("sai"), "gone.eaf", files[0], status=1).err


def test_a_file_in_the_samples_folder_is_never_replaced(in_process, tmp_path):
    manifest = written(tmp_path, "metadata.csv", "file_name,transcription\na.wav,kuna\n")
    in_process("fit", "-t", stand_in("whisper"), tmp_path, "-o", manifest, "--overwrite", status=1)
    assert manifest.read_text("utf-8").endswith("kuna\n")
