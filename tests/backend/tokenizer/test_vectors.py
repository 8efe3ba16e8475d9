"""Every family against the answers of its upstream class."""

import functools
import json

import pytest

import inspector
from tests.support import DATA, published, stand_in

pytestmark = pytest.mark.parametrize("name", sorted(path.name for path in (DATA / "tokenizers").iterdir()))


@functools.cache
def vectors(name):
    return json.loads((DATA / "tokenizers" / name / "vectors.json").read_text("utf-8"))


@functools.cache
def loaded(name):
    source, file = vectors(name)["tokenizer"], vectors(name)["file"]
    if source in ("tokenizer", "sample"):
        return inspector.load_tokenizer(stand_in(name if source == "tokenizer" else "whisper"))
    return inspector.load_tokenizer(published(source).files.folder / file) if file else published(source)


def agree(case, **answers):
    got = {field: json.loads(json.dumps(answer())) for field, answer in answers.items() if field in case}
    assert got
    assert got == {field: case[field] for field in got}, case


def test_set_up(name):
    assert loaded(name).family == vectors(name)["family"]
    for case in vectors(name)["setup_cases"]:
        tokenizer = loaded(name).with_options(**case["options"])
        facts = {
            field: functools.partial(getattr, tokenizer, field) for field in case.keys() - {"options", "special_ids"}
        }
        agree(case, **facts)
        assert case.get("special_ids", {}).items() <= tokenizer.special_ids.items()
    for case in vectors(name)["error_cases"]:
        with pytest.raises(inspector.InspectorError, match=case["error"].removeprefix("invalid_")):
            loaded(name).with_options(**case["options"])


def check_encoding(tokenizer, case):
    text = case["text"]
    plain, full = tokenizer.encode(text), tokenizer.encode(text, case.get("text_pair"), add_special_tokens=True)
    agree(
        case,
        ids=lambda: plain.ids,
        pieces=lambda: plain.pieces,
        offsets=lambda: plain.offsets,
        ids_with_specials=lambda: full.ids,
        special_tokens_mask=lambda: full.special_tokens_mask,
        special_id_mask=lambda: full.special_id_mask,
        type_ids=lambda: full.type_ids,
        preprocessed=lambda: tokenizer.preprocess(text),
        ids_fast=lambda: tokenizer.encode_fast(text),
    )


def test_encoding(name):
    for case in vectors(name)["cases"]:
        check_encoding(loaded(name).with_options(**case["options"]), case)


def check_decoding(tokenizer, case, spaces):
    ids = case["ids"]
    agree(
        case,
        text=lambda: tokenizer.decode(ids, False, spaces),
        text_skip_specials=lambda: tokenizer.decode(ids, True, spaces),
        text_fast=lambda: tokenizer.decode_fast(ids),
        text_with_timestamps=lambda: tokenizer.decode_with_timestamps(ids),
        words=lambda: tokenizer.split_words(ids)[0],
        word_tokens=lambda: tokenizer.split_words(ids)[1],
        char_offsets=lambda: tokenizer.char_offsets(ids),
        word_offsets=lambda: tokenizer.word_offsets(ids),
    )


def test_decoding(name):
    for case in vectors(name)["decode_cases"]:
        options = dict(case["options"])
        spaces = options.pop("spaces_between_special_tokens", True)
        check_decoding(loaded(name).with_options(**options), case, spaces)
