import hashlib
import json

import pytest

import inspector
from inspector import InspectorError
from inspector.backend.base.errors import TokenizerNeededError
from inspector.backend.corpus.dataset.report import REPORT_NAME
from inspector.backend.corpus.training_text import read_training_text
from inspector.backend.storage.reading_choice import ReadingChoice
from tests.support import written

SPOKEN = ("ẹ̀tọ́ ọmọ", "ọjọ́, ìbí")
SRT = "1\n00:00:01,000 --> 00:00:02,000\nẹ̀tọ́\nọmọ\n\n2\n00:01:02,500 --> 00:01:04,000\nọjọ́, ìbí\n"


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


FILES = {
    "talk.srt": SRT,
    "story.txt": "\ufeffẹ̀tọ́ ọmọ\r\n\r\nọjọ́, ìbí\r\n",
    "story.md": "\n".join(SPOKEN),
    "train.json": lines({"audio_filepath": "a.wav", "text": each, "pred_text": "eto"} for each in SPOKEN),
    "unlabelled.json": lines({"audio_filepath": "a.wav", "text": "", "pred_text": each} for each in SPOKEN),
    "whisper-cpp.json": json.dumps(
        {
            "transcription": [
                {"offsets": {"from": at, "to": at + 1}, "text": f" {each}"} for at, each in enumerate(SPOKEN)
            ]
        }
    ),
    "metadata.jsonl": lines({"file_name": "a.wav", "transcription": each} for each in SPOKEN),
    "metadata.csv": 'file_name,transcription\na.wav,ẹ̀tọ́ ọmọ\nb.wav,"ọjọ́, ìbí"\n',
    "excel.csv": "File_Name;Transcription\r\na.wav;ẹ̀tọ́ ọmọ\r\n;\r\nb.wav;ọjọ́, ìbí\r\n",
    "sep.csv": "sep=;\nfile_name;transcription\na.wav;ẹ̀tọ́ ọmọ\nb.wav;ọjọ́, ìbí\n",
    "lj.csv": "LJ001-0001|ẹ̀tọ́ ọmọ|eto omo\nLJ001-0002|ọjọ́, ìbí|ojo ibi\n",
    "bare.tsv": "clips/a.wav\tẹ̀tọ́ ọmọ\nclips/b.WAV\tọjọ́, ìbí\n",
    "validated.tsv": "client_id\tpath\tsentence\tage\n1\ta.mp3\tẹ̀tọ́ ọmọ\t\n2\tb.mp3\tọjọ́, ìbí\tteens\n",
    "text": "ana_001 ẹ̀tọ́ ọmọ\nana_002\nana_003 ọjọ́, ìbí\n",
}


@pytest.mark.parametrize("name", FILES)
def test_only_the_speech_is_taken(tmp_path, name):
    path = written(tmp_path, name, FILES[name])
    for given in [path] if name.endswith(".md") else [path, tmp_path]:
        found = read_training_text(given)
        assert (found.utterances, found.warnings) == (SPOKEN, ())
        assert [(file.name, file.sha256) for file in found.files] == [
            (name, hashlib.sha256(path.read_bytes()).hexdigest())
        ]


def test_corrections_count_and_are_hashed(tmp_path):
    path = written(tmp_path, "talk.srt", SRT)
    with inspector.open_review(path) as review:
        review.set_text(0, "ẹ́tọ̀")
    saved = hashlib.sha256((tmp_path / "talk.review.json").read_bytes()).hexdigest()
    found = read_training_text([path, tmp_path])
    assert found.utterances == ("ẹ́tọ̀", SPOKEN[1])
    assert found.files[0].corrections == (("talk.review.json", saved),)
    assert found.place_of(1) == "talk.srt, 1:02.50"


def test_a_tier_can_be_chosen(tmp_path):
    grid = tmp_path / "talk.TextGrid"
    inspector.export_transcript(inspector.open_transcript(written(tmp_path, "talk.srt", SRT)), grid)
    found = read_training_text(grid, ReadingChoice.of(tier="words"))
    assert found.origin == "textgrid, tier words"
    assert found.text.split() == " ".join(SPOKEN).split()


def test_a_folder_leaves_out_what_is_not_speech_and_counts_a_dataset_once(tmp_path):
    written(tmp_path, "talk.srt", SRT)
    written(tmp_path, "README.txt", "Recorded in Ibadan")
    written(tmp_path, "speakers.csv", "name,age\nAna,30\n")
    (tmp_path / "clips/train").mkdir(parents=True)
    written(tmp_path / "clips", REPORT_NAME, "")
    written(tmp_path / "clips", "nemo_train.jsonl", FILES["train.json"])
    written(tmp_path / "clips/train", "metadata.csv", FILES["metadata.csv"])
    found = read_training_text(tmp_path)
    assert found.utterances == read_training_text(tmp_path / "clips").utterances == SPOKEN
    assert [warning[:22] for warning in found.warnings] == ["Left out: speakers.csv"]


def test_a_dictionary_keeps_its_tabs(tmp_path):
    assert read_training_text(written(tmp_path, "nav.tsv", "taa\ttʰ aː\n")).text == "taa\ttʰ aː"


@pytest.mark.parametrize("content", ['{"name": "\\u1eb9"}', "<?xml version='1.0'?><notes>ẹ</notes>"])
def test_data_of_another_kind_is_not_scored_as_text(tmp_path, content):
    with pytest.raises(InspectorError, match="not a transcript"):
        read_training_text(written(tmp_path, "other.txt", content))


def test_file_names_are_not_scored_as_words(tmp_path):
    path = written(tmp_path, "train.csv", "file_name,yoruba\na.wav,ẹ̀tọ́\n")
    with pytest.raises(InspectorError, match="which column holds their text"):
        read_training_text(path)
    assert len(read_training_text(path, ReadingChoice.of("text")).utterances) == 2


def test_manifests_that_repeat_each_other_count_once(tmp_path):
    written(tmp_path, "train.tsv", "path\tsentence\nclips/a.mp3\tẹja\n")
    written(tmp_path, "validated.tsv", "path\tsentence\nclips/a.mp3\tẹja\nclips/b.mp3\tẹja\nclips/c.mp3\tomi\n")
    rows = [{"audio_filepath": "../clips/c.mp3", "text": "omi"}, {"audio_filepath": "clips/c.mp3", "text": "omi"}]
    written(tmp_path / "with nemo", "all.json", lines(rows))
    written(tmp_path, "x.jsonl", lines([{"audio": {"path": str(tmp_path / "clips/b.mp3")}, "text": "ẹja"}]))
    found = read_training_text(tmp_path)
    assert sorted(found.utterances) == ["omi", "omi", "ẹja", "ẹja"]  # said in other recordings, they are no repeats
    assert (len(found.warnings), found.warnings[0][:20]) == (1, "Counted once: 3 rows")


def test_a_kaldi_subset_counts_once(tmp_path):
    written(tmp_path / "train", "text", "ana_1 ẹja\nana_2 ẹja\n")
    written(tmp_path / "train_1k", "text", "ana_2 ẹja\n")
    assert read_training_text(tmp_path).utterances == ("ẹja", "ẹja")


def test_bare_ids_are_decoded_only_with_a_tokenizer_that_is_named(tmp_path):
    table = written(tmp_path, "tokens.txt", "<unk> 0\n▁ẹ 1\nja 2\n")
    written(dumps := tmp_path / "dumps", "a.json", [1, 2])
    written(dumps, "b.txt", "1\n2\n2\n")
    with pytest.raises(TokenizerNeededError, match=r"only ids in a\.json and b\.txt"):
        read_training_text(dumps)
    written(dumps, "c.srt", SRT)
    assert read_training_text(dumps).warnings == ("Left out, as ids of an unknown tokenizer: a.json and b.txt.",)
    found = read_training_text(dumps, ids_from=inspector.load_tokenizer(table))
    assert found.utterances == ("ẹja", "ẹjaja", *SPOKEN)
    assert "a.json and b.txt were decoded with" in found.warnings[0]
    assert inspector.fit_files(dumps, [table], ids_from=table).to_dict()["utterances"] == 4
