import json

import pytest

from inspector import compare_vocabularies, load_tokenizer
from inspector.backend.tokenizer.explain.side_by_side import side_by_side
from inspector.backend.tokenizer.loading import TokenizerSpec
from tests.support import XLMR, published, stand_in, written


@pytest.fixture
def ctc(tmp_path):
    def folder(letters):
        pieces = ["<pad>", "<s>", "</s>", "<unk>", "|", *letters]
        written(tmp_path / letters, "vocab.json", {piece: id for id, piece in enumerate(pieces)})
        config = {"tokenizer_class": "Wav2Vec2CTCTokenizer"}
        return written(tmp_path / letters, "tokenizer_config.json", config).parent

    return folder


def test_pieces_are_added_removed_and_renumbered(ctc):
    found = compare_vocabularies(ctc("abc"), ctc("acẹ"))
    assert (found.added, found.removed, found.renumbered) == ({"ẹ": 7}, {"b": 6}, {"c": (7, 6)})
    assert [each.change for each in found] == ["added", "removed", "renumbered"]
    assert (found.unchanged, found.keeps_ids) == (6, False)
    assert (found.rows(search="E").tolist(), found.rows("renumbered", "6").tolist()) == ([0], [2])


def test_only_adding_keeps_the_ids(ctc):
    assert compare_vocabularies(ctc("a"), ctc("ab")).summary.endswith("Every old id is unchanged.")
    same = compare_vocabularies(ctc("a"), ctc("a"))
    assert ("the same 6 pieces" in same.summary, len(same.rows(search="a"))) == (True, 0)


@pytest.mark.parametrize("name", ["whisper", "sai", "cohere_asr", "gpt_sw3", "speech2text"])
def test_the_changes_turn_the_old_vocabulary_into_the_new(name):
    old, new = load_tokenizer(stand_in("ctc_nested")), load_tokenizer(stand_in(name))
    found = compare_vocabularies(old, new)
    rebuilt = old.get_vocab() | {each.piece: each.new_id for each in found}
    assert {piece: id for piece, id in rebuilt.items() if id is not None} == new.get_vocab()


def test_the_command_lists_byte_level_pieces_readably(in_process, ctc):
    arguments = "vocab", "-t", stand_in("whisper"), "--against", ctc("a"), "--search", " the"
    found = json.loads(in_process(*arguments, "--json").out)
    assert ("Ġthe", "␣the") in [(each["piece"], each["text"]) for each in found["changes"]]
    assert f"{found['added']:,} pieces added" in in_process(*arguments).out


def test_side_by_side_marks_what_is_rewritten_and_nothing_else(whisper):
    specs = [TokenizerSpec(each.files.source) for each in (published(XLMR), whisper)]
    found = side_by_side(specs, "tʰa  ẹ̀tọ́ Diné bizaad 日本語 العربية <s>")
    assert [[cell.becomes for cell in cells if cell.becomes or cell.lost] for cells in found.cells] == [["tha"], []]
