import shutil
import sys
from pathlib import Path

import pytest
from huggingface_hub import constants

import inspector
from inspector.backend.audio.clips import suggested_path
from inspector.backend.base import bundled, folders
from inspector.backend.tokenizer.hub import download

OWN = (folders.data_folder, folders.cache_folder, folders.settings_folder, folders.log_folder)


@pytest.mark.skipif(sys.platform != "linux", reason="these are the places on Linux")
def test_the_folders_are_where_earlier_versions_left_their_files(no_home, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert [str(each().relative_to(tmp_path)) for each in OWN] == [
        ".local/share/token-inspector",
        ".cache/token-inspector",
        ".config/token-inspector",
        ".local/state/token-inspector/log",
    ]


@pytest.mark.parametrize("folder", OWN)
def test_with_no_home_nothing_can_be_written(no_home, folder):
    assert not folder().exists()
    with pytest.raises(NotADirectoryError):
        folder().mkdir(parents=True)


def test_with_no_home_files_are_suggested_in_the_current_folder(no_home):
    assert folders.home_folder() == Path()
    assert suggested_path(bundled.DEMO, 0, 1).parent == Path()


def test_with_no_home_a_recording_is_still_checked(no_home, in_process, tmp_path):
    demo = shutil.copytree(bundled.OFFLINE_DEMO.parent, tmp_path / "demo")
    assert "of speech" in in_process("check", demo / bundled.OFFLINE_DEMO.name).out


def test_with_no_home_a_fault_is_still_a_message(no_home, in_process, monkeypatch):
    monkeypatch.setattr("inspector.cli.tokenizers._spec", lambda *_: 1 / 0)
    printed = in_process("encode", "-t", "any", "a", status=1).err
    assert "(ZeroDivisionError)" in printed
    assert "cannot be kept" in printed
    assert "Traceback" not in printed


def test_with_no_home_nothing_is_fetched_into_the_current_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", "~/.cache/huggingface/hub")
    monkeypatch.setattr(download, "download", lambda *_: pytest.fail("it tried to fetch"))
    with pytest.raises(inspector.InspectorError, match=r"no home folder\. Set HF_HOME"):
        inspector.load_tokenizer("lab/open")
