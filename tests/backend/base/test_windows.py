"""What Windows does differently with files, names and consoles. Most of it must hold on every system."""

import io
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import inspector
from inspector import InspectorError
from inspector.backend.base import bundled, files, windows
from inspector.backend.ctc.stored_arrays import arrays_in
from inspector.cli import wildcards
from tests.support import stand_in, written

only_on_windows = pytest.mark.skipif(sys.platform != "win32", reason="other systems have no such rule")
SRT = "1\n00:00:01,000 --> 00:00:02,000\nŋə̃ 語\n"


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("held", ["talk.review.json", "talk.review.journal"])
def test_saving_waits_for_a_program_that_is_reading_the_file(talk, opened, held):
    opened(talk).type(0, "first").close()
    desk = opened(talk).type(0, "second")
    assert desk.autosave.flush()
    with talk.with_name(held).open("rb") as scanner:
        threading.Timer(0.2, scanner.close).start()
        state = desk.close()
    assert (state.phase, state.path.parent, state.problem) == ("saved", talk.parent, "")
    assert names(talk.parent) == ["talk.json", "talk.review.json"]
    assert opened(talk).texts[0] == "second"


@only_on_windows
def test_corrections_go_elsewhere_while_their_file_stays_open(talk, opened):
    review = opened(talk).type(0, "first").close().path
    with review.open("rb"):
        state = opened(talk).type(0, "second").close()
    assert "it is open in another program" in state.problem
    assert opened(talk).texts[0] == "second"


@only_on_windows
def test_an_export_over_an_open_file_says_so_and_leaves_it_whole(tmp_path):
    table = written(tmp_path, "words.csv", "old")
    with table.open("rb"), pytest.raises(InspectorError, match="it is open in another program"):
        files.write_atomically(table, b"new")
    assert (names(tmp_path), table.read_text("utf-8")) == (["words.csv"], "old")


@pytest.mark.parametrize(("name", "save"), [("a.npy", np.save), ("a.npz", np.savez), ("z.npz", np.savez_compressed)])
def test_logits_that_are_in_use_can_be_replaced(tmp_path, name, save):
    save(tmp_path / name, np.eye(3))
    [array] = arrays_in(tmp_path / name).values()
    row = array[1]
    written(tmp_path, "again", "new").replace(tmp_path / name)
    assert row.tolist() == [0, 1, 0]


def test_a_name_typed_in_another_case_has_the_same_corrections(talk, opened):
    if not (shouted := talk.with_name("TALK.JSON")).exists():
        pytest.skip("this drive tells upper case from lower")
    opened(talk).type(0, "first").close()
    opened(shouted).type(1, "second").close()
    assert opened(talk).texts[:2] == ["first", "second"]
    assert names(talk.parent) == ["talk.json", "talk.review.json"]


@only_on_windows
def test_a_place_elsewhere_is_remembered_in_any_case(talk, opened, tmp_path):
    desk = opened(talk).type(0, "elsewhere")
    desk.autosave.save_now(tmp_path / "kept.review.json")
    desk.type(1, "later").close()
    assert opened(Path(str(talk).lower())).texts[:2] == ["elsewhere", "later"]


def deep_folder(parent, length):
    folder = parent
    while (room := length - len(str(folder)) - 1) > 0:
        folder /= "d" * (room if room < 100 else 50)
    windows.unlimited(folder).mkdir(parents=True)
    return folder


def test_corrections_are_saved_at_a_path_of_300_characters(opened, tmp_path):
    folder = deep_folder(tmp_path, 300)
    if not folder.exists():
        pytest.skip("long paths are turned off on this Windows")
    talk = shutil.copyfile(bundled.OFFLINE_DEMO, folder / "talk.json")
    assert opened(talk).type(0, "deep").close().path.parent == folder
    assert opened(talk).texts[0] == "deep"


@pytest.fixture
def limit_of_260(monkeypatch):
    """Wine has no such limit, and some Windows have turned it off."""

    def limited(function):
        def call(*arguments, **options):
            for path in (os.fspath(each) for each in arguments[:2] if isinstance(each, str | Path)):
                if len(path) > windows.LONGEST_PATH and not path.startswith("\\\\?\\"):
                    raise FileNotFoundError(2, "The system cannot find the path specified", path)
            return function(*arguments, **options)

        return call

    for module, name in ((io, "open"), (os, "stat"), (os, "replace"), (os, "unlink")):
        monkeypatch.setattr(module, name, limited(getattr(module, name)))
    monkeypatch.setattr(windows, "_allows_long_paths", lambda: False)


@only_on_windows
@pytest.mark.parametrize(("length", "is_beside"), [(235, True), (240, False), (247, False)])
def test_corrections_are_kept_close_to_the_limit(opened, tmp_path, limit_of_260, length, is_beside):
    """At these lengths the draft's name is too long, then also the journal's, and then the review file's."""
    talk = shutil.copyfile(bundled.OFFLINE_DEMO, deep_folder(tmp_path, length) / "talk.json")
    state = opened(talk).type(0, "deep").close()
    assert (state.path.parent == talk.parent) is is_beside
    assert ("too long for Windows" in state.problem) is not is_beside
    assert opened(talk).texts[0] == "deep"


@only_on_windows
def test_a_source_past_the_limit_is_not_called_missing(tmp_path, limit_of_260):
    source = deep_folder(tmp_path, 300) / "talk.srt"
    windows.unlimited(source).write_bytes(SRT.encode())
    with pytest.raises(InspectorError, match="too long for Windows, which allows 259 characters"):
        inspector.open_transcript(source)


def test_names_and_text_outside_the_code_page_pass_through_a_command(tmp_path):
    """The streams are those of a Western Windows, when a command's output goes to a file or a pipe."""
    folder = Path(shutil.copytree(stand_in("sai"), tmp_path / "ŋ 語"))
    source = written(tmp_path, "ẹ̀ŋ.srt", SRT)

    def run(*arguments, given=b""):
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        command = [sys.executable, "-m", "inspector", *arguments]
        return subprocess.run(command, input=given, env=environment, capture_output=True, timeout=120)

    assert "ŋə̃ 語" in run("show", source).stdout.decode()
    assert "ẹ̀ŋ.vtt does not exist" in run("show", source.with_suffix(".vtt")).stderr.decode()
    assert '"text":"ŋə̃"' in run("encode", "-t", folder, "--json", "-", given="ŋə̃\r\n".encode()).stdout.decode()


def test_wildcards_choose_files_and_leave_text_alone(tmp_path, monkeypatch, in_process):
    monkeypatch.setattr(wildcards, "_IS_LEFT_TO_US", True)
    monkeypatch.chdir(tmp_path)
    for name in ("a.srt", "ŋ.srt", "other.vtt"):
        written(tmp_path / "day [1]", name, SRT)
    in_process("export", "day [1]/*.srt", "--to", "txt", "-o", "out/")
    assert names(tmp_path / "out") == ["a.txt", "ŋ.txt"]
    assert "*.eaf" in in_process("check", "*.eaf", status=1).err
    assert '"text":"*"' in in_process("encode", "-t", stand_in("whisper"), "--json", "*").out
