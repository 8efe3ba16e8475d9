import errno
import json
import os
import shutil
import subprocess
import sys

import pytest

import inspector
from inspector import InspectorError
from inspector.backend.base import bundled
from inspector.backend.corrections.edits import marks
from inspector.backend.storage import autosave
from inspector.backend.storage.store import Store
from inspector.backend.storage.writer import SaveState
from tests.support import RECORDINGS, read, written


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def first_line(path):
    return inspector.open_transcript(path).segments.text(0)


@pytest.fixture
def review(talk, opened):
    return opened(talk).type(0, "Ñuqa ẹ̀kọ́").close().path


@pytest.fixture
def never_idle(monkeypatch):
    """So that corrections stay in the journal, as they do while the user keeps typing."""
    monkeypatch.setattr(autosave.Autosave, "_should_compact", lambda *_: False)


def test_nothing_is_written_until_something_changes(talk, opened):
    assert opened(talk).close().phase == "unchanged"
    assert names(talk.parent) == ["talk.json"]


def test_the_review_file_is_readable_and_the_source_is_untouched(talk, review):
    assert names(talk.parent) == ["talk.json", "talk.review.json"]
    assert talk.read_bytes() == bundled.OFFLINE_DEMO.read_bytes()
    assert "Ñuqa ẹ̀kọ́" in review.read_text("utf-8")
    assert json.loads(review.read_bytes())["version"] == 2
    assert first_line(talk).startswith("This is")


def test_it_opens_without_its_source_and_finds_its_audio_after_a_move(talk, opened, tmp_path):
    desk, before = opened(talk), read(talk)
    desk.autosave.link(written(talk.parent, "tape 3.wav", b""))
    desk.type(0, "new").close()
    talk.unlink()
    moved = talk.parent.rename(tmp_path / "elsewhere")
    transcript = inspector.open_transcript(moved / "talk.review.json")
    assert (transcript.segments.text(0), transcript.audio) == ("new", moved / "tape 3.wav")
    assert transcript.original.to_dict() == before


def test_a_second_source_of_that_name_gets_its_own_file(talk, review, opened):
    subtitles = shutil.copyfile(RECORDINGS / "en-silence-long/openai-whisper.tiny.srt", talk.with_suffix(".srt"))
    assert opened(subtitles).type(0, "other").close().path.name == "talk.srt.review.json"
    assert (opened(talk).texts[0], opened(subtitles).texts[0]) == ("Ñuqa ẹ̀kọ́", "other")


def test_corrections_to_the_demo_stay_out_of_the_installation(opened, tmp_path):
    assert opened(bundled.OFFLINE_DEMO).type(0, "new").close().path.parent == Store().fallback_folder
    assert opened(bundled.OFFLINE_DEMO).texts[0] == "new"


@pytest.mark.parametrize("tail", [b"", b'{"corrections":[{"segm', b"\0" * 40 + b"\n"])
def test_every_reader_replays_the_journal_even_if_its_last_line_is_torn(talk, review, opened, never_idle, tail):
    opened(talk).type(0, "in the journal").close()
    with review.with_suffix(".journal").open("ab") as journal:
        journal.write(tail)
    assert "in the journal" not in review.read_text("utf-8")
    assert first_line(review) == "in the journal"
    opened(talk).type(1, "and more").close()
    assert opened(talk).texts[:2] == ["in the journal", "and more"]


def test_the_first_corrections_survive_before_there_is_a_review_file(talk, opened, never_idle):
    opened(talk).type(0, "first").close()
    assert names(talk.parent) == ["talk.json", "talk.review.journal"]
    assert opened(talk).texts[0] == "first"


def test_two_windows_keep_both_versions(talk, review, opened):
    one, two = opened(talk), opened(talk)
    assert one.type(0, "one").close().path == review
    state = two.type(0, "two").close()
    assert "Both are kept" in state.problem
    assert (first_line(review), first_line(state.path)) == ("one", "two")
    assert opened(talk).review.standing.others == (review,)


def test_a_file_that_a_sync_program_replaced_is_not_overwritten(talk, review, opened):
    desk, theirs = opened(talk), review.read_bytes().replace("Ñuqa".encode(), b"Theirs")
    review.write_bytes(theirs)
    state = desk.type(1, "mine").close()
    assert review.read_bytes() == theirs
    assert inspector.open_transcript(state.path).segments.texts()[:2] == ["Ñuqa ẹ̀kọ́", "mine"]


def test_a_file_that_was_only_touched_is_no_conflict(talk, review, opened):
    desk = opened(talk)
    os.utime(review, (1, 1))
    assert desk.type(1, "more").close() == SaveState("saved", review)


def test_a_changed_source_is_named_and_both_are_kept(talk, review, opened):
    shutil.copyfile(RECORDINGS / "ja/whisper-cpp.tiny.full.json", talk)
    earlier = opened(talk)
    assert (earlier.review.standing.source_changed, earlier.texts[0]) == (True, "Ñuqa ẹ̀kọ́")
    newer = opened(talk, exactly=True).type(0, "日本語").close().path
    assert (first_line(review), first_line(newer)) == ("Ñuqa ẹ̀kọ́", "日本語")


def refuse_writes(monkeypatch, under, code):
    """Permissions would not stop root, and a real disk cannot be filled."""
    real = type(under).open

    def guarded(path, mode="r", *args, **options):
        if mode != "rb" and path.is_relative_to(under):
            raise OSError(code, os.strerror(code))
        return real(path, mode, *args, **options)

    monkeypatch.setattr(type(under), "open", guarded)


def test_a_read_only_folder_sends_the_work_to_the_data_folder(talk, opened, monkeypatch, tmp_path):
    refuse_writes(monkeypatch, talk.parent, errno.EROFS)
    state = opened(talk).type(0, "new").close()
    assert (state.phase, state.path.parent) == ("saved", Store().fallback_folder)
    assert "read-only" in state.problem
    assert opened(talk).texts[0] == "new"


def test_a_full_disk_keeps_the_work_until_there_is_room(talk, review, opened, monkeypatch, tmp_path):
    desk, before = opened(talk), review.read_bytes()
    with monkeypatch.context() as full:
        refuse_writes(full, tmp_path.parent, errno.ENOSPC)
        assert not desk.type(1, "kept in memory").autosave.flush()
        assert (desk.autosave.state.phase, review.read_bytes()) == ("failed", before)
        assert "no space left" in desk.autosave.state.problem
    desk.autosave.save_now(stick := tmp_path / "stick.review.json")
    assert desk.close().path == stick
    assert inspector.open_transcript(stick).segments.texts()[:2] == ["Ñuqa ẹ̀kọ́", "kept in memory"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "damaged"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: b"[]", "damaged"),
        (lambda data: data.replace(b'"segment":0', b'"segment":99'), "segment 99"),
        (lambda data: data.replace(b'"version": 2', b'"version": 3'), "newer"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_as_it_is(talk, review, opened, spoil, cause):
    review.write_bytes(spoilt := spoil(review.read_bytes()))
    with pytest.raises(InspectorError, match=f"talk.review.json .*{cause}"):
        inspector.open_transcript(review)
    desk = opened(talk)
    assert cause in desk.review.standing.problems[0]
    assert desk.edit(marks.set_status, [0], "checked").close().path != review
    assert review.read_bytes() == spoilt


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize("fate", ["deleted", "older copy", "another's"])
def test_a_file_that_goes_while_the_window_is_idle_is_saved_again(
    talk, review, opened, monkeypatch, qtbot, fate, edited
):
    monkeypatch.setattr(autosave, "WATCH_S", 0.02)
    older = review.read_bytes()
    desk = opened(talk).type(1, "later")
    if not edited:
        desk.close()
        desk = opened(talk)
    desk.autosave.save_now()
    qtbot.waitUntil(lambda: names(talk.parent) == ["talk.json", "talk.review.json"] and b"later" in review.read_bytes())
    theirs = older.replace("Ñuqa".encode(), b"Theirs")
    if fate == "deleted":
        review.unlink()
    else:
        written(talk.parent, "incoming", older if fate == "older copy" else theirs).replace(review)
    qtbot.waitUntil(lambda: review.name in desk.autosave.state.problem)
    state = desk.autosave.state
    assert inspector.open_transcript(state.path).segments.texts()[:2] == ["Ñuqa ẹ̀kọ́", "later"]
    assert (state.path != review and review.read_bytes() == theirs) if fate == "another's" else state.path == review


def test_an_idle_window_lets_another_carry_on_in_the_same_file(talk, review, opened):
    idle = opened(talk)
    opened(talk).type(1, "carried on").close()
    assert idle.close().is_superseded
    assert names(talk.parent) == ["talk.json", "talk.review.json"]
    assert opened(talk).texts[1] == "carried on"


@pytest.mark.skipif(os.name == "nt", reason="modes and links are Unix's")
def test_saving_keeps_a_files_mode_and_follows_a_link(talk, review, opened, tmp_path):
    target = review.rename(tmp_path / "shared.json")
    target.chmod(0o600)
    review.symlink_to(target)
    desk = opened(talk).type(1, "more")
    desk.autosave._should_compact = lambda closing: closing
    desk.autosave.flush()
    assert review.with_suffix(".journal").stat().st_mode & 0o777 == 0o600
    desk.close()
    assert review.is_symlink()
    assert b"more" in target.read_bytes()
    assert target.stat().st_mode & 0o777 == 0o600


def test_the_next_save_clears_away_what_a_kill_left(talk):
    script = (
        "import os, sys, inspector\n"
        "review = inspector.open_review(sys.argv[1]); review.set_text(0, sys.argv[2])\n"
        "if sys.argv[2] == 'killed': os.replace = lambda *_: os._exit(9)\n"
        "review.close()"
    )
    assert subprocess.run([sys.executable, "-c", script, talk, "killed"], check=False).returncode == 9
    assert [name for name in names(talk.parent) if name.endswith(".tmp")]
    subprocess.run([sys.executable, "-c", script, talk, "whole"], check=True)
    assert names(talk.parent) == ["talk.json", "talk.review.json"]
