import json

from PySide6.QtCore import QPoint
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication

from inspector import compare_vocabularies, load_tokenizer
from tests.support import WAV2VEC2, published, stand_in, written


def coloured(edit):
    block, units = edit.document().firstBlock(), edit.document().toRawText().encode("utf-16-le")
    return [
        units[2 * each.start : 2 * (each.start + each.length)].decode("utf-16-le") for each in block.layout().formats()
    ]


def test_either_side_can_be_edited(user, whisper):
    page = user.window.encode
    user.press("Ctrl+4")
    user.type(page.ids.edit, "tensor([83, 134, 108, 64])")
    assert coloured(page.text.edit) == ["t", "ʰ", "a"]
    assert user.column(page.table, 2) == ["74", "CA", "B0", "61"]
    user.type(page.ids.edit, "83 x")
    assert "Item 2" in page.message.text()
    user.type(page.text.edit, "😀\u00a0ẹ̀ <s>")
    assert page.ids.edit.toPlainText() == " ".join(map(str, whisper.encode("😀\u00a0ẹ̀ <s>").ids))
    assert coloured(page.text.edit)[:3] == ["😀", "\u00a0", "ẹ̀"]


def test_whispers_options_reach_the_template_and_the_word_split(user, whisper):
    page = user.window.encode
    user.press("Ctrl+4")
    user.type(page.text.edit, "well-known")
    assert [at for at in range(10) if page.table.isColumnHidden(at)] == [6, 7, 8, 9]
    user.click(page.with_template)
    assert not page.table.isColumnHidden(7)
    user.choose(page.options.controls["language"], "Yoruba")
    assert user.column(page.table, 1)[:3] == ["<|startoftranscript|>", "<|yo|>", "<|transcribe|>"]
    assert user.column(page.table, 7) == ["1", "1", "1", "1", "0", "0", "0", "1"]
    assert "-known" in user.column(page.words, 0)


def test_pointing_at_text_finds_its_token_and_the_reverse(user, whisper):
    page, edit = user.window.encode, user.window.encode.text.edit
    user.press("Ctrl+4")
    user.type(edit, "one two three")
    cursor = QTextCursor(edit.document())
    cursor.setPosition(5)
    user.qtbot.mouseMove(edit.viewport(), edit.cursorRect(cursor).center() + QPoint(3, 0))
    user.qtbot.waitUntil(lambda: page.table.currentIndex().siblingAtColumn(1).data() == "Ġtwo")
    user.click_cell(page.table, 2)
    assert [each.cursor.selectedText() for each in edit.extraSelections()] == [" three"]


def test_a_familys_options_act_at_once(user):
    page, tokenizer = user.window.encode, load_tokenizer(stand_in("cohere_asr"))
    user.drop(stand_in("cohere_asr"))
    user.type(page.text.edit, "the quick brown fox")
    user.click(page.with_pair)
    user.type(page.pair.edit, "<pad>")
    user.click(page.with_template)
    assert user.session.encoder.tokens.table.ids() == tokenizer.encode("the quick brown fox", "<pad>", True).ids
    controls = page.options.controls
    assert controls["do_lower_case"].text() == "do_lower_case (no effect)"
    assert not controls["sample_again"].isVisible()
    user.click(controls["enable_sampling"])
    samples = set()
    for _ in range(12):
        user.click(controls["sample_again"])
        samples.add(page.ids.edit.toPlainText())
    assert len(samples) > 1
    user.choose(controls["family"], "sentencepiece")
    assert (user.session.loaded_tokenizers.current.family, "id_map" in page.options.controls) == ("sentencepiece", True)


def test_the_page_says_whether_ctc_ids_are_frames_or_labels(user):
    page = user.window.encode
    user.drop(published(WAV2VEC2).files.folder)
    user.type(page.ids.edit, "6 7 7 26 26 7")
    assert (page.text.edit.toPlainText(), "read as frames" in page.counts.text()) == ("TAKA", True)
    user.click(page.options.controls["group_tokens"])
    assert (page.text.edit.toPlainText(), "read as labels" in page.counts.text()) == ("TAAKKA", True)


def test_steps_side_by_side_and_copying(user):
    page = user.window.encode
    user.drop(stand_in("whisper"))
    user.drop(stand_in("gpt_sw3"))
    user.type(page.text.edit, "a\u200bb <s>")
    page.tabs.setCurrentWidget(page.steps)
    assert "preprocessing removes “‹U+200B›”" in page.message.text()
    assert "a‹U+200B›b <s>" in page.steps.toPlainText()
    page.tabs.setCurrentIndex(3)
    user.wait()
    assert page.comparison.model().columnCount() == 3
    assert "".join(user.column(page.comparison, 0)) == "a‹U+200B›b␣<s>"
    page.copy_menu.actions()[2].trigger()
    user.wait()
    assert json.loads(QApplication.clipboard().text())[-1]["piece"] == "<s>"


def test_a_long_paste_is_encoded_whole_and_shown_in_parts(user):
    page, text = user.window.encode, "the cat sat " * 10_000
    user.drop(stand_in("sai"))
    user.type(page.text.edit, text)
    assert user.session.encoder.tokens.table.ids() == load_tokenizer(stand_in("sai")).encode(text).ids
    user.click(page.text.forward)
    user.qtbot.keyClicks(page.text.edit, "!")
    user.wait()
    assert len(page.text.edit.toPlainText()) < 13_000
    assert user.session.encoder.text.text.replace("!", "", 1) == text


def test_colours_follow_the_scrolling_in_a_long_text(user):
    edit = user.window.encode.text.edit
    user.drop(stand_in("sai"))
    user.type(edit, "ʘ " + "the cat sat " * 800 + "ǃ")
    assert coloured(edit)[-1] == "ǃ"
    edit.verticalScrollBar().setValue(0)
    user.wait()
    assert "ʘ" in "".join(coloured(edit)[:2])


def test_the_vocabulary_searches_filters_sorts_and_saves(user, whisper, tmp_path):
    page = user.window.vocabulary
    user.press("Ctrl+5")
    user.type(page.search.field, "1514")
    assert user.column(page.table, 2)[0] == "‹E7 9A›"
    user.type(page.search.field, "<|ja")
    user.click_cell(page.table, 0)
    assert dict(user.facts(page.facts)["Piece"])["Kind"] == "language"
    user.type(page.search.field, "")
    user.choose(page.kind, "special")
    for _ in range(2):
        user.click(page.table.horizontalHeader().viewport())
    assert user.column(page.table, 1)[0] == "<|notimestamps|>"
    user.click(page.export)
    user.answer(tmp_path / "specials")
    assert len((tmp_path / "specials.csv").read_text("utf-8").splitlines()) == 9


def test_two_vocabularies_stand_side_by_side(user, tmp_path):
    page = user.window.vocabulary
    user.press("Ctrl+5")
    user.drop(stand_in("ctc_nested"))
    user.drop(stand_in("sai"))
    expected = compare_vocabularies(stand_in("ctc_nested"), stand_in("sai"))
    user.click(page.compare)
    page.compare_menu.actions()[-1].trigger()
    page.compare_menu.close()
    user.wait()
    assert page.changes.summary.text() == expected.summary
    user.choose(page.changes.kind, "Removed")
    assert user.column(page.changes.table, 1) == list(expected.removed)
    user.click(page.changes.swap)
    user.click(page.changes.export)
    user.answer(tmp_path / "changes")
    assert (tmp_path / "changes.csv").read_text("utf-8").count("\nremoved,") == len(expected.added)
    user.click(page.changes.closer)
    assert page.table.isVisible()


def test_fit_compares_tokenizers_and_a_cell_opens_in_encode(user, tmp_path):
    page = user.window.fit
    user.press("Ctrl+6")
    user.drop(stand_in("ctc_nested"))
    user.drop(written(tmp_path, "story.txt", "the ʘa and the ǃa"))
    assert page.sample_line.text().startswith("story.txt, read as a text: 5 words")
    assert "has no token for \u2068ʘ\u2069" in page.verdicts.toPlainText()
    assert user.column(page.graphemes, 5)[0] == "unknown"
    user.click_cell(page.graphemes, 0, 5, twice=True)
    assert (
        user.session.navigation.page,
        user.session.loaded_tokenizers.current.family,
        user.window.encode.text.edit.toPlainText(),
    ) == (
        "encode",
        "ctc",
        "ʘ ʘa",
    )


def test_fit_takes_a_folder_of_training_data_and_its_options_are_set_in_place(user, tmp_path):
    page, folder = user.window.fit, tmp_path / "data"
    written(folder, "train.json", {"audio_filepath": "a.wav", "text": "The cat sat", "pred_text": "ʘ"})
    written(folder, "talk.srt", "1\n00:00:01,000 --> 00:00:02,000\nthe hat\n")
    user.press("Ctrl+6")
    user.drop(stand_in("ctc_nested"))
    user.drop(folder)
    assert page.sample_line.text().startswith("data (2 files), read as a text: 5 words")
    assert "try the text in lower case" in page.verdicts.toPlainText()
    user.click(page.lower_case)
    assert "cannot write" not in page.verdicts.toPlainText()
    page.tabs.setCurrentIndex(3)
    page.max_tokens.setValue(10)
    user.qtbot.waitUntil(lambda: "train.json, entry 1" in user.column(page.long_labels, 1))
    user.click(page.options_switch)
    user.choose(page.options.controls["target_lang"], "ipa")
    assert user.session.navigation.page == "fit"
    assert 'family ctc; options: target_lang="ipa"' in user.column(page.sources, 1)


def test_a_toolkits_table_and_a_bare_vocabulary_are_dropped(user, tmp_path):
    page = user.window.encode
    user.drop(written(tmp_path / "lang", "tokens.txt", "<blk> 0\n<unk> 1\n▁ 2\nkp 3\na 4\n"))
    user.type(page.text.edit, "kpa a")
    assert page.ids.edit.toPlainText() == "3 4 2 4"
    vocabulary = written(tmp_path / "bare", "vocab.json", {"<pad>": 0, "<unk>": 1, "tʰ": 2, "a": 3})
    user.drop(vocabulary, written(tmp_path, "frames.json", [2, 2, 0, 3]))
    user.answer("phoneme_ctc")
    assert user.session.loaded_tokenizers.current.family == "phoneme_ctc"
    assert [word["text"] for word in user.session.review.transcript.to_dict()["words"]] == ["tʰ", "a"]
