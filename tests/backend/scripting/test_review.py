import pytest

import inspector
from inspector import InspectorError
from inspector.backend.base import bundled
from inspector.backend.transcript.build import builder
from tests.support import spans, written

CTM = "a 1 1 1 one\na 1 2 1 two\na 1 3 1 three\na 1 10 1 four\na 1 20 1 five\n"


@pytest.fixture
def source(tmp_path):
    return written(tmp_path, "talk.ctm", CTM)


def rows(path, *names, level="segments"):
    return [tuple(each.get(name) for name in names) for each in inspector.open_review(path).transcript.to_dict()[level]]


def test_each_edit_is_saved_on_leaving_the_block_and_the_source_is_untouched(source):
    with inspector.open_review(source, author="Ana") as review:
        review.split(0, before_word=1)
        review.join(2)
        assert review.insert(5, 6.5, "ŋɔ́ ba") == 2
        review.set_speaker(2, "B")
        review.set_note(2, "ft", "bread")
        review.mark(2, "checked")
        review.set_text(1, "ba bá")
        assert review.replace("ba", "pa") == 2
        review.delete(0)
        assert review.undo() and review.redo() and not review.redo()  # noqa: PT018
    assert rows(source, "text", "start", "end") == [("pa bá", 2, 4), ("ŋɔ́ pa", 5, 6.5), ("four five", 10, 21)]
    assert rows(source, "speaker", "notes", "status", "author")[1] == ("B", {"ft": "bread"}, "checked", "Ana")
    assert source.read_text("utf-8") == CTM


def test_speaker_turns_are_one_step_and_are_saved(source, tmp_path):
    turns = "SPEAKER a 1 1 2 <NA> <NA> Ana <NA> <NA>\nSPEAKER a 1 3 20 <NA> <NA> Bo <NA> <NA>\n"
    with inspector.open_review(source) as review:
        assert "split 1" in review.apply_turns(str(written(tmp_path, "a.rttm", turns)))[0]
        assert [review.undo(), review.undo(), review.redo()] == [True, False, True]
    assert rows(source, "speaker", "text") == [("Ana", "one two"), ("Bo", "three"), ("Bo", "four"), ("Bo", "five")]


def test_without_an_edit_nothing_is_written(source):
    with inspector.open_review(source) as review:
        review.set_text(1, "four")
        review.save()
    assert list(source.parent.iterdir()) == [source]


def test_work_is_saved_when_the_script_fails_or_its_file_was_deleted(source):
    def failing():
        with inspector.open_review(source) as review:
            review.set_text(0, "kept")
            review.save()
            review.path.unlink()
            raise KeyError

    with pytest.raises(KeyError):
        failing()
    assert rows(source, "text")[0] == ("kept",)


def test_times_are_set_exactly_and_move_no_neighbour(source):
    with inspector.open_review(source) as review:
        review.set_times(0, 1.5, 10.5)
        review.set_times(2, 30, 32)
    assert rows(source, "start", "end") == [(1.5, 10.5), (10, 11), (30, 32)]
    assert rows(source, "start", "timing", level="words") == [
        (1.5, "edited"), (2, "source"), (3, "source"), (10, "source"), (30, "estimated"),
    ]  # fmt: skip


def test_an_untimed_segment_can_be_given_times(tmp_path):
    with inspector.open_review(source := written(tmp_path, "talk.txt", "ab cd\nef")) as review:
        review.set_times(0, 1, 2)
    assert rows(source, "start", "end", level="words") == [(1, 1.5), (1.5, 2), (None, None)]
    inspector.export_transcript(review.transcript, tmp_path / "out.TextGrid")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda review: review.set_text(3, "x"), "no segment 3. It has 3 segments"),
        (lambda review: review.delete(-1), "no segment -1"),
        (lambda review: review.delete("0"), "by its number"),
        (lambda review: review.set_text(0, None), "must be a string"),
        (lambda review: review.set_times(0, 2, 1), "the start first"),
        (lambda review: review.set_times(0, float("nan"), 1), "cannot run from nan"),
        (lambda review: review.mark(0, "done"), "not a mark"),
        (lambda review: review.split(0, 3), "has 3 words"),
        (lambda review: review.join(2), "no segment on that side"),
        (lambda review: review.insert(5, 6, " "), "needs some text"),
        (lambda review: review.insert(5, 6, "x", recording="b"), "has a"),
        (lambda review: review.set_note(0, "words", "x"), "another name"),
        (lambda review: review.replace("", "x"), "is empty"),
        (lambda review: (review.close(), review.delete(0)), "is closed"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(source, call, cause):
    with inspector.open_review(source) as review, pytest.raises(InspectorError, match=cause):
        call(review)
    assert list(source.parent.iterdir()) == [source]


def test_a_review_with_earlier_estimates_of_times_still_takes_a_tokenizer(tmp_path, monkeypatch):
    talk = written(tmp_path, "talk.srt", "1\n00:00:00,000 --> 00:00:01,000\nha\u0301 ta\n")
    with monkeypatch.context() as earlier:
        earlier.setattr(builder, "nfc", str)
        with inspector.open_review(talk) as review:
            review.mark(0, "checked")
    review = inspector.open_review(talk, tokenizer=bundled.SAMPLE_TOKENIZER)
    assert review.warnings == []
    assert spans(review.transcript.to_dict()["words"]) == [("ha\u0301", 0, 0.6), ("ta", 0.6, 1)]
    assert len(review.transcript.tokens) > 0
