"""Converting a model once, and refusing what is not one."""

import json
import shutil

import numpy as np
import pytest

from inspector import InspectorError
from inspector.backend.base import progress
from inspector.backend.model import library, whisper
from inspector.backend.model.files import convert, model_folder
from inspector.backend.model.files.prepare import prepared
from tests.backend.model.made import VOCABULARY, model_in, safetensors, weights


def edit_json(path, **members):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | members))


@pytest.fixture
def own(tmp_path):
    return model_in(tmp_path / "mine")


@pytest.mark.parametrize("dtype", ["F16", "BF16"])
def test_half_precision_gives_the_same_model(model, tmp_path, scores_of, dtype):
    assert scores_of(model_in(tmp_path / dtype, dtype=dtype)) == scores_of(model)


def test_loading_names_the_model_and_not_the_caches_folder(own):
    ready = prepared(own, may_fetch=False)
    told = []
    with progress.listening(lambda activity, _: told.append(activity)):
        whisper.Whisper(ready)
    assert told == ["Loading mine"]


def test_shards_give_the_same_model(model, own, scores_of):
    (own / "model.safetensors").unlink()
    places = {name: f"model-{number % 2}.safetensors" for number, name in enumerate(weights())}
    for file in set(places.values()):
        (own / file).write_bytes(safetensors({name: each for name, each in weights().items() if places[name] == file}))
    (own / "model.safetensors.index.json").write_text(json.dumps({"weight_map": places}))
    assert scores_of(own) == scores_of(model)
    (own / "model-1.safetensors").unlink()
    with pytest.raises(InspectorError, match=r"mine is damaged: model-1\.safetensors is missing"):
        scores_of(own)


def test_a_slow_tokenizers_files_give_the_same_model(model, own, scores_of):
    fast = json.loads((own / "tokenizer.json").read_bytes())
    (own / "tokenizer.json").unlink()
    merges = (each if isinstance(each, str) else " ".join(each) for each in fast["model"]["merges"])
    (own / "merges.txt").write_text("#version: 0.2\n" + "\n".join(merges) + "\n", "utf-8")
    (own / "vocab.json").write_text(json.dumps(fast["model"]["vocab"]))
    (own / "added_tokens.json").write_text(json.dumps({each["content"]: each["id"] for each in fast["added_tokens"]}))
    assert scores_of(own) == scores_of(model)


def test_a_converted_folder_is_used_where_it_is(model, tmp_path, scores_of):
    converted = shutil.copytree(prepared(model, may_fetch=False).path, tmp_path / "converted")
    assert prepared(converted, may_fetch=False).path == converted
    assert scores_of(converted) == scores_of(model)
    cut = shutil.copytree(converted, tmp_path / "cut")
    (cut / "model.bin").write_bytes((converted / "model.bin").read_bytes()[:5000])
    with pytest.raises(InspectorError, match="The model cut is damaged"):
        scores_of(cut)


def test_a_model_with_128_mel_bins_scores_words(tmp_path, scores_of):
    assert all(0 < each < 1 for each in scores_of(model_in(tmp_path / "v3", bins=128)))


def test_a_language_tag_and_a_letter_that_were_added_in_fine_tuning_are_used(tmp_path, scores_of):
    from tokenizers import Tokenizer

    folder = model_in(tmp_path / "quechua", vocabulary=VOCABULARY + 2)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.add_tokens([f"<|{step * 0.02:.2f}|>" for step in range(1501)])
    tokenizer.add_special_tokens(["<|quz|>"])
    tokenizer.add_tokens(["ʼ"])
    tokenizer.save(str(folder / "tokenizer.json"))
    loaded = whisper.load_model(folder)
    assert loaded.tag_for("quz") == "quz"
    assert loaded.id_of(loaded.rows["ʼ"]) == VOCABULARY + 1
    assert scores_of(folder, ("ʼ",), "quz")[0] > 0
    assert scores_of(folder, language="quz") != scores_of(folder, language="en")


def test_a_letter_that_only_the_settings_add_is_kept_in_converting(tmp_path):
    folder = model_in(tmp_path / "quechua", vocabulary=VOCABULARY + 1)
    (folder / "added_tokens.json").write_text(json.dumps({"ʼ": VOCABULARY}))
    assert whisper.load_model(folder).tokenizer.encode("ʼ").ids == [VOCABULARY]


def test_a_model_is_converted_once_and_again_after_damage_or_more_training(own, monkeypatch):
    converted = []
    real = convert.convert
    monkeypatch.setattr(convert, "convert", lambda *arguments: converted.append(real(*arguments)))
    before = sorted(own.iterdir())
    ready = prepared(own, may_fetch=False).path
    assert (prepared(own, may_fetch=False).path, len(converted)) == (ready, 1)

    whole = (ready / "model.bin").read_bytes()
    (ready / "model.bin").write_bytes(whole[:-2000] + bytes(1000) + whole[-1000:])
    assert (prepared(own, may_fetch=False).path / "model.bin").read_bytes() == whole

    model_in(own, dtype="F16")
    assert prepared(own, may_fetch=False).path != ready
    assert not ready.exists()
    assert sorted(own.iterdir()) == before


def test_an_interrupted_conversion_leaves_nothing_that_is_taken_for_a_model(model, own, scores_of, monkeypatch):
    def interrupted(folder, files, out):
        (out / "model.bin").write_bytes(b"half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(convert, "convert", interrupted)
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)  # as when the process is killed
        with pytest.raises(KeyboardInterrupt):
            prepared(own, may_fetch=False)
    assert scores_of(own) == scores_of(model)


def _with_weights(data):
    return lambda folder: (folder / "model.safetensors").write_bytes(data())


def _renamed(name):
    return lambda folder: (folder / "model.safetensors").rename(folder / name)


NOT_A_NUMBER = {"model.encoder.conv1.bias": np.full(8, np.nan, "<f4")}
FAULTS = {
    "only in pytorch_model.bin, a pickle": _renamed("pytorch_model.bin"),
    "only an adapter": _renamed("adapter_config.json"),
    "holds no model": _renamed("notes.txt"),
    "its kind is 'wav2vec2'": lambda folder: edit_json(folder / "config.json", model_type="wav2vec2"),
    "does not fit its config.json": lambda folder: edit_json(folder / "config.json", d_model=16),
    "not those of a Whisper": lambda folder: edit_json(folder / "config.json", encoder_attention_heads=3),
    "config.json is not valid JSON": lambda folder: (folder / "config.json").write_text("{"),
    "config.json is missing": lambda folder: (folder / "config.json").unlink(),
    "no tokenizer.json": lambda folder: (folder / "tokenizer.json").unlink(),
    "is cut off": _with_weights(lambda: safetensors(weights())[:-10]),
    "not a safetensors file": _with_weights(lambda: b"<html>Sign in</html>"),
    "Git LFS": _with_weights(lambda: b"version https://git-lfs.github.com/spec/v1\n"),
    "weights lack encoder.conv1.weight": _with_weights(lambda: safetensors({})),
    "not numbers": _with_weights(lambda: safetensors(weights() | NOT_A_NUMBER)),
    "quantised already": _with_weights(lambda: safetensors(weights(), "I8")),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_wrong_or_damaged_model_is_named(own, message):
    FAULTS[message](own)
    with pytest.raises(InspectorError, match=f"mine.*{message}"):
        whisper.load_model(own)


def test_an_oversized_model_a_file_and_a_missing_folder_are_named(own, monkeypatch):
    with pytest.raises(InspectorError, match=r"config\.json is a file, and a model is a folder"):
        whisper.load_model(own / "config.json")
    with pytest.raises(InspectorError, match="gone does not exist"):
        whisper.load_model(own / "gone")
    monkeypatch.setattr(model_folder, "MAX_MODEL_BYTES", 1000)
    with pytest.raises(InspectorError, match=r"mine takes .* past the limit"):
        whisper.load_model(own)


def test_without_the_extra_the_message_says_what_to_install(model, monkeypatch):
    monkeypatch.setattr(library, "find_spec", lambda _: None)
    with pytest.raises(InspectorError, match=r'pip install "\.\[model\]"'):
        whisper.load_model(model)
