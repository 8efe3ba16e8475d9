"""Colleagues' review files, conflicted copies, other runs of the recogniser, and the conflicts that they give."""

import shutil

import pytest

import inspector
from tests.backend.sharing.editing_outside import LINES, column, dump, rewrite, talk, texts_in, words
from tests.support import DATA, written


@pytest.fixture
def sources(tmp_path):
    """Mine, and that of a colleague who was given a copy of my folder."""
    with inspector.open_review(mine := talk(tmp_path / "mine"), "A") as review:
        review.set_note(1, "ft", "he went to market")
    return mine, shutil.copytree(mine.parent, tmp_path / "theirs") / mine.name


def state(review):
    return [column(review, name) for name in ("text", "start", "end", "speaker", "status", "notes")]


CLASHES = {
    "text": (("set_text", 1, "ó wá"), ("set_text", 1, "ó sá"), "ó wá", "ó sá"),
    "they delete": (("set_text", 1, "ó wá"), ("delete", 1), "ó wá", ""),
    "we delete": (("delete", 1), ("mark", 1, "checked"), "", LINES[1]),
    "both insert": (("insert", 7, 8, "ah"), ("insert", 7.25, 8, "oh"), "ah", "oh"),
    "times": (("set_times", 1, 10, 15), ("set_times", 1, 10.5, 15), "0:10.000–0:15.000", "0:10.500–0:15.000"),
    "speaker": (("set_speaker", 1, "Adé"), ("set_speaker", 1, "Bísí"), "Adé", "Bísí"),
    "mark": (("mark", 1, "checked"), ("mark", 1, "doubtful"), "checked", "doubtful"),
    "note": (("set_note", 1, "ft", "she went"), ("set_note", 1, "ft", "it went"), "she went", "it went"),
}


@pytest.mark.parametrize("clash", CLASHES)
def test_a_conflict_keeps_both_sides_until_it_is_settled(sources, clash):
    (my_edit, *my_arguments), (their_edit, *their_arguments), *sides = CLASHES[clash]
    with inspector.open_review(sources[1], "B") as other:
        getattr(other, their_edit)(*their_arguments)
    with inspector.open_review(sources[0], "A") as review:
        getattr(review, my_edit)(*my_arguments)
        mine = state(review)
        assert [[each.mine, each.theirs] for each in review.merge(other.path)] == [sides]
    with inspector.open_review(sources[0], "A") as review:
        assert state(review) == mine
        review.keep_mine(*review.conflicts)
        assert (state(review), review.conflicts, review.merge(other.path)) == (mine, [], [])
        review.undo()
        review.keep_theirs(*review.conflicts)
        assert (state(review), review.conflicts) == (state(other), [])
        assert column(review, "author") == column(other, "author")
        assert review.transcript.words.row_id.tolist() == other.transcript.words.row_id.tolist()


@pytest.mark.parametrize("clash", CLASHES)
def test_my_side_stays_when_their_file_comes_back_with_the_conflict_in_it(sources, clash):
    (my_edit, *my_arguments), (their_edit, *their_arguments), *sides = CLASHES[clash]
    with inspector.open_review(sources[0], "A") as review:
        getattr(review, my_edit)(*my_arguments)
        mine = state(review)
    with inspector.open_review(sources[1], "B") as other:
        getattr(other, their_edit)(*their_arguments)
        other.merge(review.path)
    with inspector.open_review(sources[0], "A") as review:
        assert [[each.mine, each.theirs] for each in review.merge(other.path)] == [sides]
        assert state(review) == mine


def test_a_conflict_gives_way_when_they_retype_their_side(sources):
    with inspector.open_review(sources[0]) as review:
        review.set_text(1, "ó wá")
        for text in ("ó sá", "ó sáré"):
            with inspector.open_review(sources[1]) as other:
                other.set_text(1, text)
            review.merge(other.path)
        assert [(each.mine, each.theirs) for each in review.conflicts] == [("ó wá", "ó sáré")]


def test_their_side_is_found_after_more_edits_here(sources):
    with inspector.open_review(sources[1]) as other:
        other.set_text(1, "ó sá")
    with inspector.open_review(sources[0]) as review:
        review.set_text(1, "ó wá")
        (conflict,) = review.merge(other.path)
        review.split(0, 2)
        review.set_text(2, "ó wá o")
        review.set_speaker(2, "Adé")
        review.keep_theirs(conflict)
        assert column(review, "text") == ["bàbá mi", "wá sílé", "ó sá", LINES[2]]
        assert column(review, "speaker") == [None, None, "Adé", None]


def test_a_conflict_with_only_two_texts_can_be_settled(tmp_path):
    with inspector.open_review(shutil.copy(DATA / "reviews/v2-members.review.json", tmp_path)) as review:
        review.keep_theirs(*review.conflicts)
        assert column(review, "text")[1] == "ó lọ sọ́jà"


def test_edits_follow_their_words_through_the_other_sides_splits_and_joins(sources):
    with inspector.open_review(sources[1], "B") as other:
        other.set_text(0, "bàbá mi wá lánàá")
        other.set_speaker(0, "Adé")
        other.join(1)
    with inspector.open_review(sources[0], "A") as review:
        review.split(0, 2)
        review.set_text(3, "ẹ ṣé púpọ̀")
        review.set_note(3, "ft", "thank you")
        assert review.merge(other.path) == []
        assert state(review) == [
            ["bàbá mi", "wá lánàá", "ó lọ sí ọjà ẹ ṣé púpọ̀"],
            [1, 3, 11],
            [3, 5, 25],
            ["Adé", "Adé", None],
            [None, None, None],
            [{}, {}, {"ft": "he went to market thank you"}],
        ]


def test_work_goes_back_and_forth_with_no_false_conflict(sources):
    for turn in range(4):
        with inspector.open_review(sources[turn % 2]) as review:
            assert review.merge(sources[1 - turn % 2].with_suffix(".review.json")) == []
            review.set_text(0, f"turn {turn}")
    for text in ("later", "later still"):
        with inspector.open_review(sources[1]) as other:
            other.set_text(2, text)
        earlier = shutil.copy(other.path, other.path.parent.parent / f"{text}.review.json")
        with inspector.open_review(sources[0]) as review:
            assert review.merge(other.path) == []
    with inspector.open_review(sources[0]) as review:
        assert review.merge(earlier.with_name("later.review.json")) == []
    assert texts_in(sources[0]) == ["turn 3", LINES[1], "later still"]


def test_a_conflicted_copy_is_reported_just_while_it_is_not_merged(sources):
    mine, theirs = sources
    with inspector.open_review(theirs, "B") as other:
        other.set_text(0, "theirs")
    copy = shutil.copy(other.path, mine.with_name("talk.review (conflicted copy).json"))
    with inspector.open_review(mine) as review:
        review.set_text(2, "mine")
        review.merge(copy)
        assert review.warnings == []
        review.save()
        review.undo()
        assert copy.name in review.warnings[0]
    with inspector.open_review(mine) as review:
        assert copy.name in review.warnings[0]
        review.merge(copy)
    with inspector.open_review(mine) as review:
        assert (review.warnings, column(review, "author")) == ([], ["B", "A", None])


def test_a_second_windows_file(sources):
    with inspector.open_review(sources[0]) as second, inspector.open_review(sources[0]) as first:
        first.set_text(0, "first")
        second.set_text(2, "second")
    assert first.path != second.path
    with inspector.open_review(first.path) as review:
        assert review.merge(second.path) == []
    with inspector.open_review(sources[0]) as review:
        assert (column(review, "text"), review.warnings) == (["first", LINES[1], "second"], [])


def test_a_stray_journal(sources):
    mine, theirs = sources
    other = inspector.open_review(theirs, "B")
    other.set_text(0, "bàbá mi wá o")
    other._writer.save()
    with inspector.open_review(mine) as review:
        review.set_text(0, "ìyá mi wá sílé")
    stray = shutil.copy(other.path.with_suffix(".journal"), mine.with_name("talk.review (copy).journal"))
    with inspector.open_review(mine) as review:
        assert stray.name in review.warnings[0]
        assert review.merge(stray) == []
    with inspector.open_review(mine) as review:
        assert (column(review, "text")[0], review.warnings) == ("ìyá mi wá o", [])


@pytest.mark.parametrize("name", ["v1-whisper", "v1-eaf", "v1-recordings"])
def test_a_file_of_version_1(tmp_path, name):
    old = DATA / "reviews" / f"{name}.review.json"
    with inspector.open_review(shutil.copy(old, tmp_path)) as review:
        expected = column(review, "text")
        review.set_text(0, expected[0] + " more")
        assert (review.merge(old), column(review, "text")[0]) == ([], expected[0] + " more")
    original = inspector.open_transcript(old).original
    inspector.export_transcript(original, again := tmp_path / "again.json")
    with inspector.open_review(again) as review:
        assert review.merge(old) == []
        assert column(review, "text") == expected


def test_corrections_are_carried_onto_a_new_run_by_time_and_text(tmp_path):
    with inspector.open_review(talk(tmp_path), "A") as old:
        old.set_text(0, "bàbá wa wá sílé")
        old.set_note(1, "ft", "he went to market")
        old.mark(1, "checked")
        old.set_speaker(2, "Adé")
        old.insert(7, 8, "hẹ̀n")
    run = dump(["bàbá mi wá nílé", "ó lọ si ọjà", "ẹ ṣé gan ni"], shift=0.25)
    first, *rest = run["segments"]
    halves = [first["words"][:2], first["words"][2:]]
    parts = [{"words": half, "text": "".join(word["word"] for word in half)} for half in halves]
    with inspector.open_review(written(tmp_path, "large.json", {"segments": [*parts, *rest]})) as review:
        assert review.merge(old.path) == []
        assert column(review, "text") == ["bàbá wa", "wá nílé", "hẹ̀n", LINES[1], "ẹ ṣé gan ni"]
        assert column(review, "status") == [None, None, None, "checked", None]
        assert column(review, "speaker")[4] == "Adé"
        assert column(review, "notes")[3] == {"ft": "he went to market"}
        assert column(review, "author") == ["A", None, "A", "A", "A"]
        assert [(text, score) for text, _, _, score in words(review, 3)] == [
            ("ó", 0.25),
            ("lọ", 0.25),
            ("sí", None),
            ("ọjà", 0.25),
        ]


def test_a_deleted_invention_does_not_take_the_new_runs_real_speech_with_it(tmp_path):
    with inspector.open_review(written(tmp_path, "tiny.json", dump([*LINES[:2], "thanks for watching"]))) as old:
        old.delete(2)
        old.delete(0)
    with inspector.open_review(talk(tmp_path)) as review:
        review.merge(old.path)
        assert column(review, "text") == LINES[1:]


def test_runs_with_no_text_in_common_are_known_by_their_recording(tmp_path):
    audio = written(tmp_path, "talk.flac", b"fLaC")
    with inspector.open_review(written(tmp_path, "tiny.json", dump(["baa baa me was", "all or sea"]))) as old:
        old.set_speaker(1, "Adé")
        old._writer.link(audio)
    with inspector.open_review(talk(tmp_path)) as review:
        review.merge(old.path)
        assert (column(review, "text"), column(review, "speaker")) == (LINES, [None, "Adé", None])


def test_a_conflict_that_does_not_fit_its_original_is_damage(sources):
    with inspector.open_review(sources[0]) as review, inspector.open_review(sources[1]) as other:
        review.set_text(1, "ó wá")
        other.set_text(1, "ó sá")
        review.save()
        other.merge(review.path)
    rewrite(other.path, '"original":4', '"original":400')
    with inspector.open_review(sources[0]) as review, pytest.raises(inspector.InspectorError, match="damaged"):
        review.merge(other.path)


def test_a_damaged_or_unrelated_review_file_is_refused_by_name(sources, tmp_path):
    with inspector.open_review(written(tmp_path, "rain.json", dump(["it rained all day", "and all night"]))) as other:
        other.set_text(0, "it poured all day")
    damaged = written(tmp_path, "cut.review.json", other.path.read_bytes()[:400])
    saved = sources[0].with_suffix(".review.json").read_bytes()
    with inspector.open_review(sources[0]) as review:
        for path in (other.path, damaged):
            with pytest.raises(inspector.InspectorError, match=path.name):
                review.merge(path)
    assert review.path.read_bytes() == saved
