"""Segments so long that only a part of them is worked on, shown or saved at a time."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inspector
from inspector.backend.corrections.edits import marks, structure
from inspector.backend.corrections.edits.text import retype
from inspector.backend.storage.open_review import OpenRequest, open_review
from inspector.backend.storage.review_file.journal import read_journal
from inspector.backend.storage.store import Store
from inspector.backend.text.characters import grapheme_edges, spans_in
from inspector.backend.text.paragraphs import LONGEST, paragraphs
from tests.support import read, texts, written

WORDS = [f"w{number}" for number in random.Random(1).sample(range(10_000), 1500)]
TEXT = " ".join(WORDS)


def subtitle(folder, text):
    return written(folder, "talk.srt", f"1\n00:00:00,000 --> 00:10:00,000\n{text}\n")


@pytest.mark.parametrize("text", [TEXT, "ẹ́kọ̀ " * 900, "今日は晴れ。明日は雨" * 400, "น้ำที่นี่" * 500, "👩‍👧" * 900])
def test_paragraphs_are_short_and_keep_letters_whole(text):
    parts = paragraphs(text)
    assert "".join(parts) == text
    assert max(map(len, parts)) <= LONGEST
    assert {len("".join(parts[:at])) for at in range(len(parts))} <= set(grapheme_edges(text))


def test_an_edit_leaves_later_paragraphs_as_they_were():
    assert paragraphs("two more " + TEXT)[-8:] == paragraphs(TEXT)[-8:]


@settings(max_examples=10)
@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "ɓé", "語", "𐐀x", "oui\u00a0?"]), st.sampled_from(["", " ", "\n "])), min_size=1
    )
)
def test_each_word_of_a_long_text_is_found_in_it(pattern):
    pairs = pattern * (2500 // len(pattern) + 1)
    text = "".join(word + space for word, space in pairs)
    words = [word for word, _ in pairs]
    assert [text[start:end] for start, end in spans_in(text, words)] == words


def test_a_long_line_without_spaces_is_cut_into_phrases(tmp_path):
    assert (
        texts(read(subtitle(tmp_path, "今日は晴れ。明日は、雨。" * 20))["words"])
        == ["今日は晴れ。", "明日は、", "雨。"] * 20
    )
    assert texts(read(subtitle(tmp_path, "今日は晴れ。明日は、雨。"))["words"]) == ["今日は晴れ。明日は、雨。"]


@pytest.mark.parametrize("place", [0, 700, 1500])
def test_an_added_word_takes_its_time_from_the_words_near_it(tmp_path, place):
    with inspector.open_review(subtitle(tmp_path, TEXT)) as review:
        before = review.transcript.words.spans()
        review.set_text(0, " ".join(new := [*WORDS[:place], "added", *WORDS[place:]]))
    after = review.transcript.words.spans()
    assert review.transcript.words.texts() == new
    assert all(start < end for start, end in after)
    assert [end for _, end in after[:-1]] == [start for start, _ in after[1:]]
    assert (after[0][0], after[-1][1]) == (before[0][0], before[-1][1])
    assert len(set(before) - set(after)) <= 202


def test_the_journal_holds_a_long_segment_once_and_replays_to_the_same(tmp_path):
    request = OpenRequest(subtitle(tmp_path, TEXT), store=Store(tmp_path / "data"))
    review = open_review(request)
    writer = review.writer()
    journal = tmp_path / "talk.review.journal"

    def edit(function, *arguments):
        review.document.edit("step", lambda now: function(now, *arguments))
        writer.save()
        assert open_review(request).document.corrections == review.document.corrections
        return len(journal.read_bytes().splitlines()[-1])

    edit(marks.type_note, 0, "ft", TEXT)
    assert edit(retype, 0, "é" + TEXT) > 100_000
    assert edit(retype, 0, "éa" + TEXT) < 1000
    assert edit(marks.type_note, 0, "ft", TEXT + "!") < 1000
    edit(structure.split_segment, 0, 4000)
    assert edit(retype, 1, review.transcript.segments.text(1) + "x") < 1000
    assert edit(marks.set_status, range(1), "checked") < 1000
    edit(structure.merge_segments, 0, 1)

    head, *lines = journal.read_text("utf-8").splitlines()
    patching = [line for line in lines if "patches" in json.loads(line)]
    journal.write_text("\n".join([head, *patching, ""]), "utf-8")
    with pytest.raises(inspector.InspectorError, match="no earlier line"):
        read_journal(journal)
