import pickle
import shutil

import pytest

from inspector import load_tokenizer
from inspector.backend.tokenizer.explain import vocabulary_search
from inspector.backend.tokenizer.explain.summary import summarise
from inspector.backend.tokenizer.loading import TokenizerSpec, spec_of
from tests.support import stand_in, written

LETTERS = {"<pad>": 0, "<s>": 1, "</s>": 2, "<unk>": 3, "|": 4, "a": 5}


@pytest.mark.parametrize("opened", ["", "vocab.json"])
def test_a_changed_vocabulary_is_loaded_again(tmp_path, opened):
    written(tmp_path, "vocab.json", LETTERS)
    spec = TokenizerSpec(str(tmp_path / opened), "ctc")
    assert len(vocabulary_search.prepare(spec).ids) == 6
    shown = summarise(spec).spec
    assert summarise(spec).spec == shown
    written(tmp_path, "vocab.json", LETTERS | {"ŋ": 6})
    assert summarise(spec).spec != shown  # which tells the pages to ask again
    assert spec.load().encode("ŋ").ids == [6]
    assert len(vocabulary_search.prepare(spec).ids) == 7


def test_a_tokenizer_is_kept_while_its_files_are_unchanged_or_out_of_reach(tmp_path):
    folder = shutil.copytree(stand_in("sai_bare"), tmp_path / "drive")
    spec = TokenizerSpec(str(folder))
    first = spec.load()
    written(folder, "notes.txt", "not part of it")
    assert spec.load() is first
    shutil.rmtree(folder)
    assert spec.load() is first


@pytest.mark.parametrize("family", [None, "sentencepiece"])
def test_a_spec_names_the_family_only_if_the_user_did(family):
    tokenizer = load_tokenizer(stand_in("sai_bare"), family)
    tokenizer.reason = "reworded"
    for each in (tokenizer, tokenizer.with_options(), pickle.loads(pickle.dumps(tokenizer))):
        assert spec_of(each).family == family


@pytest.mark.parametrize("opened", ["", "/tokenizer.json"])
def test_a_copy_in_the_hugging_face_cache_is_named_after_its_model(tmp_path, opened):
    folder = shutil.copytree(stand_in("whisper"), tmp_path / "models--lab--tuned" / "snapshots" / ("a" * 40))
    assert load_tokenizer(f"{folder}{opened}").name == f"lab/tuned{opened}"
